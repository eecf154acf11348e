//! The checks: a module per family, each with the records of its codes.
//!
//! A check looks at a [`Reading`] and adds findings. It never prints. Only `syntax` sees the
//! findings before its own, so that text which has been named is not called stray as well.

mod check;
mod code;
mod encoding;
mod finding;
mod findings;
mod http;
mod limits;
mod payload;
mod policy;
mod security;
mod syntax;

use check::{Check, Scope};
pub use code::{Code, Family, UnknownCode};
pub(crate) use encoding::{Disguise, legacy_encoding};
use finding::Detail;
pub use finding::{Confidence, Finding, Severity, Tally};
use findings::Findings;
pub(crate) use findings::Results;
pub(crate) use syntax::Meant;

use crate::reading::Reading;

/// The codes of one family, and the function that looks for them.
struct Checks {
    codes: &'static [&'static Code],
    run: fn(&Reading<'_>, &mut Results),
    /// Whether it has anything to say of a body that crawlers do not read, such as a 404 page.
    judges_error_pages: bool,
}

static FAMILIES: [&Checks; 6] = [
    &encoding::CHECKS,
    &payload::CHECKS,
    &limits::CHECKS,
    &http::CHECKS,
    &syntax::CHECKS,
    &policy::CHECKS,
];

/// The checks that have a file of their own.
static CHECKS: [&[&Check]; 1] = [security::CHECKS];

/// Every code, family by family.
pub fn codes() -> impl Iterator<Item = &'static Code> {
    let own = CHECKS.into_iter().flatten().map(|check| &check.code);
    FAMILIES.iter().flat_map(|family| family.codes).copied().chain(own)
}

pub(crate) fn run(reading: &Reading<'_>) -> Results {
    let mut results = Results::new(reading.limits.findings_per_code);
    static ORDER: std::sync::LazyLock<Vec<&Check>> =
        std::sync::LazyLock::new(|| check::causes_first(&CHECKS.concat()));
    run_each(&ORDER, reading, &mut results);
    let is_served = reading.is_served();
    for family in FAMILIES.iter().filter(|family| is_served || family.judges_error_pages) {
        (family.run)(reading, &mut results);
    }
    results
}

fn run_each(checks: &[&'static Check], reading: &Reading<'_>, results: &mut Results) {
    let scope = Scope::of(reading);
    for check in checks.iter().filter(|check| check.scope >= scope) {
        let mut findings = Findings::new(check, reading, results);
        (check.run)(reading, &mut findings);
        findings.finish();
    }
}
