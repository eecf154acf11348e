//! The parser models, against the real libraries and against each other.

#[path = "../common/mod.rs"]
mod common;

mod compare;
mod differential;
mod equivalence;
mod hostile;
mod index;
mod recorded_verdicts;
mod robots;
