//! What lies beyond the bytes that a crawler reads.

mod cut_by_limit;
mod long_line;
mod oversize;
mod past_limit;

pub(super) static CHECKS: &[&super::Check] =
    &[&past_limit::CHECK, &cut_by_limit::CHECK, &oversize::CHECK, &long_line::CHECK];
