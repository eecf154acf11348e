//! The renderers. Each writes to a [`Write`](std::io::Write), and escapes all evidence.

pub mod bulk;
pub mod check;
pub mod compare;
pub mod csv;
pub mod diff;
mod evidence;
pub mod fix;
pub mod hex;
pub mod html;
pub mod json;
mod labels;
pub mod lessons;
pub mod logs;
pub mod reference;
pub mod sarif;
pub mod style;
pub mod text;
pub mod trace;

pub use crate::view::Origin;
