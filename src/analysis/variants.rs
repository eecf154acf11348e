//! What the security checks find in the answers that other user agents got.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use crate::checks::{self, Severity};
use crate::document::Document;
use crate::http::{Message, Variant};

/// For each variant of the response, the security codes that it has and `ours` lacks.
pub(super) fn security_codes(ours: &Document<'_>) -> Vec<Vec<&'static str>> {
    let Some(response) = ours.response else { return Vec::new() };
    let our_codes = LazyCell::new(|| serious_codes(ours));
    let added_codes = |variant: &Variant| {
        let Ok(Message { response, body }) = &variant.outcome else { return Vec::new() };
        if ours.is_served() && body == ours.body {
            return Vec::new();
        }
        let theirs = Document::new(body, Some(response), ours.limits);
        if !theirs.is_served() {
            return Vec::new();
        }
        serious_codes(&theirs).difference(&our_codes).copied().collect()
    };
    response.variants.iter().map(added_codes).collect()
}

/// The security codes that are a warning or an error in this body.
fn serious_codes(document: &Document<'_>) -> BTreeSet<&'static str> {
    let tallies = checks::run_security(document).tallies;
    let serious = tallies.iter().filter(|tally| tally.severity > Severity::Note);
    serious.map(|tally| tally.code.name).collect()
}
