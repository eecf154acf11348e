//! What all checks have found: the findings that were kept, in order, and counts of all.

use std::cmp::Reverse;

use super::finding::Description;
use super::{Code, Finding, Severity, Tally};
use crate::document::Document;
use crate::limits::Truncation;
use crate::span::Span;

#[derive(Default)]
pub(crate) struct Results {
    pub kept: Vec<Finding>,
    pub tallies: Vec<Tally>,
    pub truncated: Vec<Truncation>,
    /// How many findings of one code and severity are kept.
    cap: usize,
}

impl Results {
    pub(super) fn new(cap: usize) -> Self {
        Self { cap, ..Self::default() }
    }

    /// Counts a finding, and keeps it unless it is over the cap. Each severity has its own cap, so
    /// that notes never crowd out an error.
    pub(super) fn add<D: Into<Description>>(
        &mut self,
        code: &'static Code,
        severity: Severity,
        span: impl Into<Option<Span>>,
        describe: impl FnOnce() -> D,
    ) -> Option<&mut Finding> {
        if self.count(code, severity) > self.cap {
            return None;
        }
        self.kept.push(describe().into().into_finding(code, severity, span.into()));
        self.kept.last_mut()
    }

    /// Puts the findings worst first and then in file order, whatever order the checks ran in.
    pub(super) fn sort(&mut self) {
        let place =
            |finding: &Finding| (Reverse(finding.severity), finding.span.map(|it| it.start));
        let rank = |code| super::codes().position(|other| other == code);
        self.kept
            .sort_by(|a, b| place(a).cmp(&place(b)).then_with(|| rank(a.code).cmp(&rank(b.code))));
        self.tallies.sort_by_key(|tally| (tally.code.family, tally.code.name, tally.severity));
        self.truncated.sort_by(|a, b| a.what.cmp(&b.what));
    }

    /// Lets each cause lead in place of its symptom. Call it after [`sort`](Self::sort).
    pub(super) fn put_causes_first(&mut self) {
        for index in 0..self.kept.len() {
            let symptom = &self.kept[index];
            let Some(bytes) = symptom.lead.cause else { continue };
            let is_cause = |other: &Finding| {
                other.code != symptom.code
                    && other.severity > Severity::Note
                    && other.harm() < symptom.harm()
                    && other.span.is_some_and(|span| span.overlaps(bytes))
            };
            let causes = self.kept.iter().enumerate().filter(|(_, other)| is_cause(other));
            if let Some((cause, _)) = causes.min_by_key(|(_, other)| other.span.map(Span::len))
                && let Ok([cause, symptom]) = self.kept.get_disjoint_mut([cause, index])
            {
                cause.lead_for(symptom);
                symptom.yield_lead();
            }
        }
    }

    /// Says of each finding in a managed block who wrote it.
    pub(super) fn name_managers(&mut self, document: &Document<'_>) {
        if self.kept.iter().all(|finding| finding.severity == Severity::Note) {
            return;
        }
        let blocks = document.managed_blocks();
        for finding in &mut self.kept {
            let block = finding.span.and_then(|span| blocks.iter().find(|it| it.span.covers(span)));
            finding.notes.extend(block.map(|block| {
                format!("{} writes these lines: {}.", block.manager.name, block.manager.advice)
            }));
        }
    }

    pub(super) fn omit(&mut self, what: &str, omitted: usize) {
        self.truncated.extend((omitted > 0).then(|| Truncation { what: what.to_owned(), omitted }));
    }

    fn count(&mut self, code: &'static Code, severity: Severity) -> usize {
        let mut tallies = self.tallies.iter_mut().rev();
        if let Some(tally) = tallies.find(|tally| tally.code == code && tally.severity == severity)
        {
            tally.count += 1;
            return tally.count;
        }
        self.tallies.push(Tally { code, severity, count: 1 });
        1
    }
}
