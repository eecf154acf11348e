//! The whole analysis: bytes in, [`Report`] out. Pure, deterministic, and it never fails.

mod conformance;
mod description;
mod filter;
mod headline;
mod summary;
mod variants;

use std::sync::OnceLock;

pub use conformance::Nonconformance;
pub use description::RuleCount;
pub use filter::Filter;
pub use summary::Summary;

use crate::checks::{self, Code, Finding, Severity, Tally};
use crate::document::{Document, Secrets};
use crate::http::Response;
use crate::limits::{Limits, Truncation};
use crate::signatures::Signatures;
use crate::span::Span;

/// Analyses a body, and the response that carried it if that is known.
///
/// ```
/// let report = robotscope::analyze(b"\xef\xbb\xbfUser-agent: *\nDisallow: /drafts/\n", None);
/// assert!(!report.conforms());
/// assert_eq!(report.document.policy.rules.len(), 1);
/// ```
pub fn analyze<'a>(body: &'a [u8], response: Option<&'a Response>) -> Report<'a> {
    Report::new(body, response, Limits::default())
}

/// What is in a body, and what is wrong with it.
#[derive(Clone, Debug)]
pub struct Report<'a> {
    /// The facts: regions, payloads, directives and Google's policy.
    pub document: Document<'a>,
    /// The findings, worst first and then in file order, up to [`Limits::findings_per_code`].
    pub findings: Vec<Finding>,
    /// How many there are of each code and severity, over the cap too.
    pub tallies: Vec<Tally>,
    /// How many findings [`retain`](Self::retain) has removed.
    pub filtered: usize,
    /// What [`apply`](Self::apply) was given, for the report to name.
    pub filter: Filter,
    truncated: Vec<Truncation>,
}

impl<'a> Report<'a> {
    /// [`analyze`], within other limits than the default.
    pub fn new(body: &'a [u8], response: Option<&'a Response>, limits: Limits) -> Self {
        Self::of(Document::new(body, response, limits), None)
    }

    /// Like [`new`](Self::new), and also reports the matches of the caller's own `signatures`.
    pub fn with_signatures(
        body: &'a [u8],
        response: Option<&'a Response>,
        limits: Limits,
        signatures: &'a Signatures,
    ) -> Self {
        let mut document = Document::new(body, response, limits);
        document.own_hits = document.search(signatures);
        Self::of(document, None)
    }

    /// The report as it may be passed on: its body and findings have `xxxx` in place of each
    /// secret. If there is one, the copy of the body is kept in `store`. Call it before any filter.
    pub fn masked(self, store: &'a OnceLock<Vec<u8>>) -> Self {
        let secrets = Secrets::of(&self.document);
        if secrets.is_empty() {
            return self;
        }
        let body = store.get_or_init(|| secrets.masked_body(self.document.body));
        Self::of(self.document, Some((&secrets, body)))
    }

    fn of(mut document: Document<'a>, masks: Option<(&Secrets, &'a [u8])>) -> Self {
        document.variant_security_codes = variants::security_codes(&document);
        let mut whole_lines = document.without_cut_line();
        if let Some((secrets, body)) = masks {
            whole_lines = whole_lines.map(|lines| lines.masked(secrets, body));
            document = document.masked(secrets, body);
        }
        let checks::Results { kept: findings, tallies, truncated, .. } =
            checks::run(whole_lines.as_ref().unwrap_or(&document));
        Self { document, findings, tallies, filtered: 0, filter: Filter::default(), truncated }
    }

    /// Whether the file conforms to RFC 9309. This is strict, and apart from severity. It judges
    /// whatever bytes there are; [`conformance`](Self::conformance) also asks if they are the file.
    pub fn conforms(&self) -> bool {
        self.nonconformances().next().is_none()
    }

    /// Whether the file conforms to RFC 9309. `None` if no file was served, or if it is incomplete
    /// and nothing that arrived breaks the RFC.
    pub fn conformance(&self) -> Option<bool> {
        let conforms = self.conforms();
        let is_known = self.document.is_served() && !(conforms && self.document.cut.is_some());
        is_known.then_some(conforms)
    }

    /// The share of the body, from 0 to 1, that live groups and rules take up.
    pub fn directive_share(&self) -> f64 {
        if !self.document.is_served() {
            return 0.0;
        }
        let policy = &self.document.policy;
        let rules = policy.written_rules().map(|rule| rule.span);
        let spans = rules.chain(policy.agents.iter().map(|agent| agent.span));
        spans.map(Span::len).sum::<usize>() as f64 / self.document.body.len().max(1) as f64
    }

    /// The worst severity among the findings.
    pub fn worst(&self) -> Option<Severity> {
        self.tallies.iter().map(|tally| tally.severity).max()
    }

    /// How many findings have this severity, over the cap too.
    pub fn count(&self, severity: Severity) -> usize {
        self.tallies
            .iter()
            .filter(|tally| tally.severity == severity)
            .map(|tally| tally.count)
            .sum()
    }

    /// Each tally with the findings that were kept of it, in the order of the findings.
    pub fn grouped_findings(&self) -> Vec<(Tally, Vec<&Finding>)> {
        let with_findings = |&tally: &Tally| {
            let belongs = |it: &&Finding| it.code == tally.code && it.severity == tally.severity;
            (tally, self.findings.iter().filter(belongs).collect::<Vec<_>>())
        };
        let mut groups: Vec<_> = self.tallies.iter().map(with_findings).collect();
        groups.sort_by_key(|(_, alike)| self.findings.element_offset(alike.first()?));
        groups
    }

    /// Keeps only the findings whose code passes `keep`.
    pub fn retain(&mut self, keep: impl Fn(&'static Code) -> bool) {
        self.findings.retain(|finding| keep(finding.code));
        let removed = self.tallies.extract_if(.., |tally| !keep(tally.code));
        self.filtered += removed.map(|tally| tally.count).sum::<usize>();
    }

    /// Keeps only the findings that pass `filter`, and records it.
    pub fn apply(&mut self, filter: Filter) {
        self.retain(|code| filter.keeps(code));
        self.filter = filter;
    }

    /// Whether all of the file arrived and was searched, so that no finding can have been missed.
    pub fn is_exhaustive(&self) -> bool {
        self.document.cut.is_none() && !self.truncations().any(|cut| cut.stopped_search())
    }

    /// Whether to have no findings would mean that nothing is wrong.
    pub fn is_unqualified(&self) -> bool {
        self.is_exhaustive() && !self.filter.is_active() && self.filtered == 0
    }

    /// The caps that were hit.
    pub fn truncations(&self) -> impl Iterator<Item = Truncation> {
        let cap = self.document.limits.findings_per_code;
        let over = self.tallies.iter().filter(move |tally| tally.count > cap);
        self.document.truncations().chain(self.truncated.iter().cloned()).chain(over.map(
            move |tally| Truncation {
                what: format!("findings:{}", tally.code.name),
                omitted: tally.count - cap,
            },
        ))
    }
}
