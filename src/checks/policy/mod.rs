//! What the rules add up to.

mod blocked_assets;
mod blocked_sitemap;
mod blocks_everything;
mod overridden_rule;
mod shadowed_rules;

pub(super) static CHECKS: &[&super::Check] = &[
    &blocks_everything::CHECK,
    &overridden_rule::CHECK,
    &shadowed_rules::CHECK,
    &blocked_assets::CHECK,
    &blocked_sitemap::CHECK,
];
