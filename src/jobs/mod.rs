//! What can be done with a report or a policy. Like the analysis, every job is pure.

pub mod compare;
pub mod diff;
pub mod fix;
pub mod suggest;

#[cfg(feature = "cli")]
pub(crate) mod extract;
#[cfg(feature = "cli")]
pub(crate) mod history;
#[cfg(feature = "report")]
pub(crate) mod trace;

// Not part of the API: these are public for the tests and the fuzzers.
#[doc(hidden)]
pub mod check;
#[doc(hidden)]
pub mod embed;
#[doc(hidden)]
pub mod meant;
pub mod replay;
