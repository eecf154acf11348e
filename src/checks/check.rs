//! What a check declares about itself, and the order in which checks run.

use super::{Code, Findings, Results};
use crate::document::Document;

/// All that there is to one finding code.
pub(super) struct Check {
    pub code: Code,
    pub scope: Scope,
    /// The codes that only describe a symptom where they share a byte with a finding of this code.
    pub supersedes: &'static [&'static str],
    pub run: fn(&Document<'_>, &mut Findings<'_>),
}

/// The bodies that a check is run on, from the fewest to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scope {
    /// Those that are meant as a robots.txt.
    RobotsTxt,
    /// Also a web page that is served in place of the file, or a file in another format.
    Served,
    /// Also a body that crawlers do not read, such as that of a 404.
    Any,
}

impl Scope {
    /// The narrowest scope that this body is in.
    pub fn of(document: &Document<'_>) -> Self {
        if !document.is_served() {
            Self::Any
        } else if document.is_page() || document.is_wrapped() {
            Self::Served
        } else {
            Self::RobotsTxt
        }
    }
}

impl Check {
    pub fn supersedes(&self, other: &Self) -> bool {
        self.supersedes.contains(&other.code.name)
    }
}

/// Runs `checks` in this order.
pub(super) fn run_all(
    document: &Document<'_>,
    checks: impl Iterator<Item = &'static Check>,
) -> Results {
    let mut checks = checks.peekable();
    let Some(&first) = checks.peek() else { return Results::default() };
    let mut findings = Findings::new(document, &first.code);
    for check in checks {
        findings.collect(&check.code, check.supersedes, check.run);
    }
    findings.into_results()
}

/// The checks in an order in which each comes after all that supersede it. Knowing the causes
/// first means that their symptoms never have to be stored.
pub(super) fn causes_first(mut waiting: Vec<&'static Check>) -> Vec<&'static Check> {
    let mut ordered = Vec::with_capacity(waiting.len());
    while !waiting.is_empty() {
        let is_ready = |check: &&Check| !waiting.iter().any(|other| other.supersedes(check));
        // No check is ready only if codes supersede each other in a circle, which a test rules out.
        let next = waiting.iter().position(is_ready).unwrap_or(0);
        ordered.push(waiting.remove(next));
    }
    ordered
}
