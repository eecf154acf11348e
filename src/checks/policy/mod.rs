//! What the rules add up to.

mod blocks_everything;
mod overridden_rule;

pub(super) static CHECKS: &[&super::Check] = &[&blocks_everything::CHECK, &overridden_rule::CHECK];
