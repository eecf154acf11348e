//! Where a check puts what it finds. Superseded findings are dropped here, and only then does the
//! cap apply.

use std::cmp::Reverse;
use std::hash::Hash;

use super::Check;
use super::finding::Description;
use super::{Code, Family, Finding, Severity, Tally};
use crate::bytes::is_blank;
use crate::digest::hash;
use crate::document::Document;
use crate::edit::Fix;
use crate::limits::{Limits, Truncation};
use crate::span::{Span, SpanSet};
use crate::words;

/// How many ranges of lines a finding lists besides its own line.
const MAX_LISTED_RANGES: usize = 12;

/// How many lines one fix of a grouped finding covers.
const MAX_FIXED_LINES: usize = 10_000;

/// What all checks have found.
#[derive(Default)]
pub(crate) struct Results {
    pub kept: Vec<Finding>,
    pub tallies: Vec<Tally>,
    pub truncated: Vec<Truncation>,
    claims: Vec<Claim>,
    cap: usize,
}

/// The bytes on which one check supersedes others.
struct Claim {
    by: &'static Check,
    spans: SpanSet,
}

/// Collects the findings of one check after another.
pub(super) struct Findings<'r> {
    results: Results,
    document: &'r Document<'r>,
    /// The check that is running.
    check: &'static Check,
    /// The spans of all findings so far, if this check supersedes another.
    claimed: Vec<Span>,
    groups: Vec<Group>,
}

/// Faults of one kind and severity, which share a finding.
struct Group {
    kind: u64,
    /// The index of the finding in [`Results::kept`].
    index: usize,
    /// Where the faults after the first start.
    repeats: Vec<usize>,
    fixed_lines: usize,
}

/// A finding that was just added, to which fixes can be attached.
pub(super) enum Added<'f> {
    /// It is superseded or over the cap.
    Dropped,
    New(&'f mut Finding),
    /// It is one more line of this grouped finding, whose fixes cover this many lines.
    Repeat(&'f mut Finding, &'f mut usize),
}

impl<'r> Findings<'r> {
    /// Runs `checks` in this order.
    pub fn collect(
        document: &'r Document<'r>,
        checks: impl Iterator<Item = &'static Check>,
    ) -> Results {
        let mut checks = checks.peekable();
        let results = Results { cap: document.limits.findings_per_code, ..Results::default() };
        let Some(&check) = checks.peek() else { return results };
        let mut findings =
            Self { results, document, check, claimed: Vec::new(), groups: Vec::new() };
        for check in checks {
            findings.check = check;
            (check.run)(document, &mut findings);
            if !findings.groups.is_empty() {
                findings.finish_groups();
            }
            if !findings.claimed.is_empty() {
                findings.finish_claim();
            }
        }
        findings.results
    }

    /// Adds a finding. `describe` is called only if the finding is kept.
    #[cold]
    pub fn add<D: Into<Description>>(
        &mut self,
        severity: Severity,
        span: impl Into<Option<Span>>,
        describe: impl FnOnce() -> D,
    ) -> Added<'_> {
        let span = span.into();
        if span.is_some_and(|span| !self.claim(span, severity)) {
            return Added::Dropped;
        }
        let finding = self.results.add(&self.check.code, severity, span, describe);
        finding.map_or(Added::Dropped, Added::New)
    }

    /// Like [`add`](Self::add), but faults of the same `kind` and severity share one finding, which
    /// lists their lines. Add them in file order.
    #[cold]
    pub fn add_grouped<D: Into<Description>>(
        &mut self,
        kind: impl Hash,
        severity: Severity,
        span: Span,
        describe: impl FnOnce() -> D,
    ) -> Added<'_> {
        let Limits { groups_repeats, .. } = self.document.limits;
        if !groups_repeats {
            return self.add(severity, span, describe);
        }
        if !self.claim(span, severity) {
            return Added::Dropped;
        }
        let kind = hash((kind, severity));
        if let Some(position) = self.groups.iter().position(|group| group.kind == kind) {
            let group = &mut self.groups[position];
            let finding = &mut self.results.kept[group.index];
            finding.repeats += 1;
            if finding.repeats >= MAX_FIXED_LINES {
                return Added::Dropped;
            }
            group.repeats.push(span.start);
            return Added::Repeat(finding, &mut group.fixed_lines);
        }
        let index = self.results.kept.len();
        let Some(finding) = self.results.add(&self.check.code, severity, span, describe) else {
            return Added::Dropped;
        };
        self.groups.push(Group { kind, index, repeats: Vec::new(), fixed_lines: 1 });
        Added::New(finding)
    }

    /// Drops the `pieces` that are superseded, and joins the others where only white space lies
    /// between them. A check that reports runs of lines uses this, so that a finding on one line
    /// does not supersede the whole run.
    pub fn runs(&self, pieces: impl IntoIterator<Item = Span>) -> Vec<Span> {
        let kept = pieces.into_iter().filter(|&piece| self.claims_on(piece).next().is_none());
        Span::coalesce(kept.collect(), |gap| is_blank(gap.of(self.document.body)))
    }

    /// Lets this check supersede others on more bytes than its findings point at.
    pub fn explain(&mut self, spans: impl IntoIterator<Item = Span>) {
        self.claimed.extend(spans);
    }

    /// The bytes of this check's findings so far. Only a check that supersedes another has them.
    pub fn claimed(&self) -> SpanSet {
        SpanSet::new(self.claimed.clone())
    }

    /// Records that the check reached a bound, if it left anything out.
    pub fn omit(&mut self, what: &str, omitted: usize) {
        self.results.omit(what, omitted);
    }

    fn finish_groups(&mut self) {
        for group in self.groups.drain(..).filter(|group| !group.repeats.is_empty()) {
            let finding = &mut self.results.kept[group.index];
            finding.notes.push(describe_repeats(self.document, &group.repeats, finding.repeats));
            for fix in finding.fixes.iter_mut().filter(|_| group.fixed_lines > 1) {
                fix.edits.sort_unstable();
                fix.edits.dedup();
                let more = words::count(group.fixed_lines - 1, "more line");
                fix.title = format!("{}, and likewise for {more}", fix.title);
            }
        }
    }

    fn finish_claim(&mut self) {
        let spans = SpanSet::new(std::mem::take(&mut self.claimed));
        self.results.claims.push(Claim { by: self.check, spans });
    }

    /// Records the bytes of a finding, and returns whether the finding stands.
    fn claim(&mut self, span: Span, severity: Severity) -> bool {
        if !self.check.supersedes.is_empty() && self.claimed.last() != Some(&span) {
            self.claimed.push(span);
        }
        // A harmless cause never explains hostile content away.
        let is_hostile = self.check.code.family == Family::Security && severity == Severity::Error;
        self.claims_on(span).all(|claim| is_hostile && claim.by.code.family != Family::Security)
    }

    /// The claims that supersede this check on `span`.
    fn claims_on(&self, span: Span) -> impl Iterator<Item = &Claim> {
        let claims = self.results.claims.iter();
        claims.filter(move |it| it.spans.overlaps(span) && it.by.supersedes(self.check))
    }
}

impl Added<'_> {
    /// Attaches the ways to deal with the finding, the best first. `propose` is called only if the
    /// finding is kept.
    pub fn fixes<F: IntoIterator<Item = Fix>>(self, propose: impl FnOnce() -> F) {
        match self {
            Self::Dropped => {}
            Self::New(finding) => finding.fixes.extend(propose()),
            Self::Repeat(finding, fixed_lines) => {
                let mut more = propose().into_iter().peekable();
                *fixed_lines += usize::from(more.peek().is_some());
                finding.fixes.iter_mut().zip(more).for_each(|(fix, more)| fix.merge(more));
            }
        }
    }

    /// [`fixes`](Self::fixes), where there is just one.
    pub fn fix(self, propose: impl FnOnce() -> Fix) {
        self.fixes(|| [propose()]);
    }
}

impl Results {
    /// Counts a finding, and keeps it unless it is over the cap. Each severity has its own cap, so
    /// that notes never crowd out an error.
    fn add<D: Into<Description>>(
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

    fn omit(&mut self, what: &str, omitted: usize) {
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

/// A sentence that lists the lines at `offsets`, which are the first of `count`.
fn describe_repeats(document: &Document<'_>, offsets: &[usize], count: usize) -> String {
    let mut line_numbers = document.line_numbers();
    let numbers: Vec<usize> = offsets.iter().map(|&offset| line_numbers.at(offset)).collect();
    let mut ranges = numbers.chunk_by(|a, b| *b <= a + 1).map(|range| match range {
        [first, .., last] if first != last => format!("{first}-{last}"),
        _ => range[0].to_string(),
    });
    let listed = ranges.by_ref().take(MAX_LISTED_RANGES).collect::<Vec<_>>().join(", ");
    let end = if ranges.next().is_some() || count > offsets.len() { " and so on" } else { "" };
    match count {
        1 => format!("Line {listed} has the same fault."),
        _ => format!("{} more lines have the same fault: {listed}{end}.", words::number(count)),
    }
}
