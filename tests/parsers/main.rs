//! The parser models, against the real libraries and against each other.

#[path = "../common/mod.rs"]
mod common;

mod compare;
mod crawler_commons;
mod differential;
mod equivalence;
mod fetching;
mod hostile;
mod index;
mod recorded_verdicts;
mod robots;
