//! The renderers. Each writes to a [`Write`](std::io::Write), and escapes all evidence.

pub mod csv;
pub mod html;
pub mod json;
pub mod sarif;
pub mod style;
pub mod text;

pub(crate) mod check;
pub(crate) mod compare;
pub(crate) mod diff;
mod evidence;
pub(crate) mod fix;
mod fold;
mod hex_rows;
#[cfg(feature = "cli")]
pub(crate) mod history;
mod labels;
mod layers;
pub(crate) mod logs;

// Not part of the API: these are public for the tests and the fuzzers.
#[doc(hidden)]
pub mod bulk;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod hex;
#[doc(hidden)]
pub mod lessons;
#[doc(hidden)]
pub mod reference;
#[doc(hidden)]
pub mod trace;

pub use crate::view::Origin;
