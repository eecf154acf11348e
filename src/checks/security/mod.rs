//! The `security` family: content that someone put in the file to do harm, or that leaked into it.

mod agent_instructions;
mod costly_pattern;
mod covert_data;
mod defacement;
mod hidden_links;
mod script_code;
mod secret;
mod sensitive_path;
mod server_error;
mod signature;
mod spam;
mod suspicious_sitemap;
mod terminal_escape;
#[cfg(test)]
mod tests;

use super::Check;

pub(super) static CHECKS: &[&Check] = &[
    &secret::CHECK,
    &defacement::CHECK,
    &script_code::CHECK,
    &hidden_links::CHECK,
    &spam::CHECK,
    &covert_data::CHECK,
    &server_error::CHECK,
    &suspicious_sitemap::CHECK,
    &terminal_escape::CHECK,
    &agent_instructions::CHECK,
    &sensitive_path::CHECK,
    &costly_pattern::CHECK,
    &signature::CHECK,
];
