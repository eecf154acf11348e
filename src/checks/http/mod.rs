//! The `http` family: what the response says, and what crawlers and browsers make of it.

mod active_content;
mod cache_lifetime;
mod charset;
mod cloaking;
mod content_encoding;
mod content_type;
mod incomplete_body;
mod location;
mod malformed_header;
mod redirect;
mod status;

use super::Code;
use crate::http::{Provenance, Response};

pub(super) static CHECKS: &[&super::Check] = &[
    &content_type::CHECK,
    &charset::CHECK,
    &content_encoding::CHECK,
    &incomplete_body::CHECK,
    &active_content::CHECK,
    &malformed_header::CHECK,
    &cache_lifetime::CHECK,
    &status::CHECK,
    &redirect::CHECK,
    &location::CHECK,
    &cloaking::CHECK,
];

/// Whether `response` has what the check of `code` looks at.
pub(super) fn has_evidence(code: &Code, response: Option<&Response>) -> bool {
    let Some(response) = response else { return false };
    if *code == cloaking::CHECK.code {
        let variants = &response.variants;
        return !variants.is_empty() && variants.iter().all(|variant| variant.outcome.is_ok());
    }
    response.provenance != Provenance::Described || !response.headers.is_empty()
}
