//! Lines that are not what they seem.

mod html_page;
mod invalid_agent;
mod invalid_path;
mod invalid_record;
mod invalid_sitemap;
mod merged_group;
mod missing_colon;
mod misspelt_key;
mod orphan_rule;
mod prose_directive;
mod run_together;
mod stray_text;
mod unencoded_path;
mod unknown_directive;
mod unrendered_source;
mod unsupported_directive;
mod withheld_directive;

pub(super) static CHECKS: &[&super::Check] = &[
    &html_page::CHECK,
    &unrendered_source::CHECK,
    &stray_text::CHECK,
    &misspelt_key::CHECK,
    &missing_colon::CHECK,
    &prose_directive::CHECK,
    &run_together::CHECK,
    &orphan_rule::CHECK,
    &merged_group::CHECK,
    &invalid_agent::CHECK,
    &invalid_path::CHECK,
    &unencoded_path::CHECK,
    &invalid_sitemap::CHECK,
    &invalid_record::CHECK,
    &unsupported_directive::CHECK,
    &unknown_directive::CHECK,
    &withheld_directive::CHECK,
];
