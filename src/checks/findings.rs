//! Where a check puts what it finds. Superseded findings are dropped here, and only then does the
//! cap apply.

use std::hash::Hash;

use super::finding::Description;
use super::{Code, Family, Finding, Results, Severity};
use crate::bytes::is_blank;
use crate::digest::hash;
use crate::document::Document;
use crate::edit::Fix;
use crate::limits::Limits;
use crate::span::{Span, SpanSet};
use crate::words;

/// How many ranges of lines a finding lists besides its own line.
const MAX_LISTED_RANGES: usize = 12;

/// How many lines one fix of a grouped finding covers.
const MAX_FIXED_LINES: usize = 10_000;

/// The bytes on which one check supersedes others.
struct Claim {
    family: Family,
    supersedes: &'static [&'static str],
    spans: SpanSet,
}

/// Collects the findings of one check after another.
pub(super) struct Findings<'r> {
    results: Results,
    document: &'r Document<'r>,
    claims: Vec<Claim>,
    /// The code of the check that is running.
    code: &'static Code,
    /// The codes that it supersedes.
    supersedes: &'static [&'static str],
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
    /// `code` is that of the first check to run.
    pub fn new(document: &'r Document<'r>, code: &'static Code) -> Self {
        Self {
            results: Results::new(document.limits.findings_per_code),
            document,
            claims: Vec::new(),
            code,
            supersedes: &[],
            claimed: Vec::new(),
            groups: Vec::new(),
        }
    }

    /// Runs one check, whose findings have this `code`.
    pub fn collect(
        &mut self,
        code: &'static Code,
        supersedes: &'static [&'static str],
        run: fn(&Document<'_>, &mut Findings<'_>),
    ) {
        self.code = code;
        self.supersedes = supersedes;
        run(self.document, self);
        if !self.groups.is_empty() {
            self.finish_groups();
        }
        if !self.claimed.is_empty() {
            self.finish_claim();
        }
    }

    pub fn into_results(self) -> Results {
        self.results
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
        let finding = self.results.add(self.code, severity, span, describe);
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
        let Some(finding) = self.results.add(self.code, severity, span, describe) else {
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
        self.claims.push(Claim { family: self.code.family, supersedes: self.supersedes, spans });
    }

    /// Records the bytes of a finding, and returns whether the finding stands.
    fn claim(&mut self, span: Span, severity: Severity) -> bool {
        if !self.supersedes.is_empty() && self.claimed.last() != Some(&span) {
            self.claimed.push(span);
        }
        // A harmless cause never explains hostile content away.
        let is_hostile = self.code.family == Family::Security && severity == Severity::Error;
        self.claims_on(span).all(|claim| is_hostile && claim.family != Family::Security)
    }

    /// The claims that supersede this check on `span`.
    fn claims_on(&self, span: Span) -> impl Iterator<Item = &Claim> {
        let claims = self.claims.iter();
        claims.filter(move |it| it.spans.overlaps(span) && it.supersedes.contains(&self.code.name))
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
