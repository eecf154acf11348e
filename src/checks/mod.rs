//! The checks: a folder for each family, and in it a file for each code.
//!
//! A check is a function from the [`Document`] to findings. It sees no other finding and imports no
//! other check. Where two describe the same bytes, the cause declares that it supersedes the
//! symptom.

mod check;
mod code;
mod finding;
mod findings;
mod results;
mod support;

mod encoding;
mod http;
mod limits;
mod payload;
mod policy;
mod security;
mod syntax;

use std::sync::LazyLock;

pub use crate::severity::Severity;
pub use code::{Code, Family, UnknownCode};
pub use finding::{Confidence, Finding, Harm, Tally};
pub(crate) use results::Results;

use crate::document::Document;
use check::{Check, Scope};
use finding::Description;
use findings::Findings;

fn all() -> impl Iterator<Item = &'static Check> {
    [
        encoding::CHECKS,
        payload::CHECKS,
        limits::CHECKS,
        http::CHECKS,
        security::CHECKS,
        syntax::CHECKS,
        policy::CHECKS,
    ]
    .into_iter()
    .flatten()
    .copied()
}

/// Every code, family by family.
pub fn codes() -> impl Iterator<Item = &'static Code> {
    all().map(|check| &check.code)
}

/// Runs every check that applies to the body.
pub(crate) fn run(document: &Document<'_>) -> Results {
    static ORDERED: LazyLock<Vec<&Check>> = LazyLock::new(|| check::causes_first(all().collect()));
    run_in_order(document, &ORDERED)
}

/// The codes whose checks have what they need in this document, so that to find none means that
/// there is none.
pub(crate) fn able_to_run(document: &Document<'_>) -> impl Iterator<Item = &'static Code> {
    let scope = Scope::of(document);
    let codes = all().filter(move |check| check.scope >= scope).map(|check| &check.code);
    codes.filter(|code| code.family != Family::Http || http::has_evidence(code, document.response))
}

/// Runs only the checks of the `security` family.
pub(crate) fn run_security(document: &Document<'_>) -> Results {
    run_in_order(document, &check::causes_first(security::CHECKS.to_vec()))
}

fn run_in_order(document: &Document<'_>, checks: &[&'static Check]) -> Results {
    let scope = Scope::of(document);
    let mut results =
        check::run_all(document, checks.iter().copied().filter(|it| it.scope >= scope));
    let is_verbatim = |finding: &Finding| finding.fixes.iter().any(|fix| fix.is_verbatim);
    if results.kept.iter().any(is_verbatim) && document.has_unreadable_agent() {
        // No ban is then known to be the author's own for the agent that it would bind.
        results
            .kept
            .iter_mut()
            .flat_map(|it| &mut it.fixes)
            .for_each(|fix| fix.is_verbatim = false);
    }
    results.sort();
    results.put_causes_first();
    results.name_managers(document);
    results
}

#[cfg(test)]
mod tests;
