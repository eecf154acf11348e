//! What the checks of this family share, and how a fault that repeats becomes one finding.

use super::judge::Judge;
use crate::checks::{Code, Detail, Results, Severity};
use crate::parser::Line;
use crate::reading::Reading;
use crate::span::Span;
use crate::words;

/// How many kinds of fault are watched for repeats. Any more are reported line by line.
const MAX_KINDS: usize = 32;
/// How many stretches of lines a finding lists besides its own.
const MAX_LISTED: usize = 12;

pub(super) struct Audit<'r> {
    pub reading: &'r Reading<'r>,
    pub body: &'r [u8],
    pub findings: &'r mut Results,
    pending: Vec<Pending<'r>>,
    pub judge: Judge<'r>,
}

/// Faults that are equal have one cause, and share a finding.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Fault<'r> {
    pub code: &'static Code,
    pub severity: Severity,
    /// What tells it from other faults of the same code.
    pub kind: &'r [u8],
}

impl Code {
    pub(super) fn fault<'r>(
        &'static self,
        severity: Severity,
        kind: &'r (impl AsRef<[u8]> + ?Sized),
    ) -> Fault<'r> {
        Fault { code: self, severity, kind: kind.as_ref() }
    }
}

struct Pending<'r> {
    fault: Fault<'r>,
    span: Span,
    detail: Detail,
    repeats: Repeats,
}

impl<'r> Audit<'r> {
    pub fn new(reading: &'r Reading<'r>, findings: &'r mut Results) -> Self {
        let judge = Judge::new(&reading.policy);
        Self { reading, body: reading.body, findings, pending: Vec::new(), judge }
    }

    /// Reports a fault of a line. Only the first of its kind is put into words.
    pub fn report(&mut self, fault: Fault<'r>, line: &Line, detail: impl FnOnce() -> Detail) {
        self.report_at(fault, line.number, line.content, detail);
    }

    /// The same, for the bytes that start on line `number`.
    pub fn report_at(
        &mut self,
        fault: Fault<'r>,
        number: usize,
        span: Span,
        detail: impl FnOnce() -> Detail,
    ) {
        match self.pending.iter_mut().find(|first| first.fault == fault) {
            Some(first) => first.repeats.add(number),
            None => self.report_first(fault, span, detail),
        }
    }

    #[cold]
    fn report_first(&mut self, fault: Fault<'r>, span: Span, detail: impl FnOnce() -> Detail) {
        if self.pending.len() < MAX_KINDS {
            let (detail, repeats) = (detail(), Repeats::default());
            self.pending.push(Pending { fault, span, detail, repeats });
        } else {
            self.findings.add(fault.code, fault.severity, span, detail);
        }
    }

    pub fn has_reported(&self, fault: Fault<'_>) -> bool {
        self.pending.iter().any(|first| first.fault == fault)
    }

    pub fn finish(self) {
        self.findings.omit("verdicts of faulty lines", self.judge.unanswered);
        for Pending { fault, span, detail, repeats } in self.pending {
            let detail = || detail.repeats(repeats.count).notes(repeats.sentence());
            self.findings.add(fault.code, fault.severity, span, detail);
        }
    }
}

/// An error where a verdict changes, and otherwise a warning.
pub(super) const fn error_if(changes_verdict: bool) -> Severity {
    if changes_verdict { Severity::Error } else { Severity::Warning }
}

/// A warning where it matters, and otherwise a note.
pub(super) const fn warning_if(matters: bool) -> Severity {
    if matters { Severity::Warning } else { Severity::Note }
}

/// The further lines that have a fault.
#[derive(Default)]
struct Repeats {
    count: usize,
    /// The first and last number of each stretch.
    listed: Vec<(usize, usize)>,
    has_unlisted: bool,
}

impl Repeats {
    fn add(&mut self, number: usize) {
        self.count += 1;
        let has_room = self.listed.len() < MAX_LISTED;
        match self.listed.last_mut() {
            Some((_, last)) if *last + 1 == number => *last = number,
            _ if has_room => self.listed.push((number, number)),
            _ => self.has_unlisted = true,
        }
    }

    fn sentence(&self) -> Option<String> {
        let stretch = |&(a, b): &_| if a == b { format!("{a}") } else { format!("{a}-{b}") };
        let lines = self.listed.iter().map(stretch).reduce(|all, next| all + ", " + &next)?;
        let end = if self.has_unlisted { " and so on" } else { "" };
        Some(match self.count {
            1 => format!("Line {lines} has the same fault."),
            n => format!("{} more lines have the same fault: {lines}{end}.", words::number(n)),
        })
    }
}
