//! What can be done with a report or a policy. Like the analysis, every job is pure.

pub mod check;
pub mod compare;
pub mod diff;
pub mod embed;
pub mod extract;
pub mod fix;
pub mod replay;
pub mod suggest;
pub mod trace;
