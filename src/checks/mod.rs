//! The checks: a folder for each family, and in it a file for each code.
//!
//! A check is a function from the [`Document`] to findings. It sees no other finding and imports no
//! other check. Where two describe the same bytes, the cause declares that it supersedes the
//! symptom.

mod check;
mod code;
mod finding;
mod findings;
mod support;

mod encoding;
mod http;
mod limits;
mod payload;
mod policy;
mod security;
mod syntax;

use std::sync::LazyLock;

pub use code::{Code, Family, UnknownCode};
pub use finding::{Confidence, Finding, Severity, Tally};
pub(crate) use findings::Results;

use crate::document::Document;
use check::{Check, Scope};
use finding::Description;
use findings::Findings;

struct Checks {
    codes: &'static [&'static Code],
    run: fn(&Document<'_>, &mut Results),
    judges_error_pages: bool,
}

static FAMILIES: [&Checks; 1] = [&http::CHECKS];

fn all() -> impl Iterator<Item = &'static Check> {
    [
        encoding::CHECKS,
        payload::CHECKS,
        limits::CHECKS,
        syntax::CHECKS,
        policy::CHECKS,
        security::CHECKS,
    ]
    .into_iter()
    .flatten()
    .copied()
}

/// Every code, family by family.
pub fn codes() -> impl Iterator<Item = &'static Code> {
    all().map(|check| &check.code).chain(FAMILIES.iter().flat_map(|family| family.codes).copied())
}

/// Runs every check that applies to the body.
pub(crate) fn run(document: &Document<'_>) -> Results {
    static ORDERED: LazyLock<Vec<&Check>> = LazyLock::new(|| check::causes_first(all().collect()));
    run_in_order(document, &ORDERED)
}

fn run_in_order(document: &Document<'_>, checks: &[&'static Check]) -> Results {
    let mut results = Results::new(document.limits.findings_per_code);
    run_each(checks, document, &mut results);
    for family in FAMILIES.iter().filter(|family| document.is_served() || family.judges_error_pages)
    {
        (family.run)(document, &mut results);
    }
    results.sort();
    results
}

fn run_each(checks: &[&'static Check], document: &Document<'_>, results: &mut Results) {
    let scope = Scope::of(document);
    for check in checks.iter().filter(|check| check.scope >= scope) {
        let mut findings = Findings::new(check, document, results);
        (check.run)(document, &mut findings);
        findings.finish();
    }
}

#[cfg(test)]
mod tests;
