//! The findings beside the editor, and their marks in it.

use askama::Template;
use serde::Serialize;

use super::editor::{Layout, Range};
use crate::analysis::Report;
use crate::checks::{Confidence, Finding, Severity};
use crate::edit::Applicability;
use crate::report::html::Medium;
use crate::view::{FindingGroup, FindingView, ReportView};
use crate::words;

/// How many findings of one code and severity are listed.
const PER_GROUP: usize = 8;

/// How many lines are marked for the repeats of one finding.
const MAX_REPEATS: usize = 500;

/// The findings that are listed, in the order that the page counts them in.
pub fn view<'a>(source: &'a str, report: &'a Report<'a>) -> ReportView<'a> {
    ReportView::abridged(source.into(), report, Severity::Note, PER_GROUP)
}

#[derive(Template)]
#[template(path = "finding-list.html", config = "src/report/html/askama.toml")]
pub struct FindingList<'a> {
    pub view: &'a ReportView<'a>,
    pub layout: &'a Layout,
}

impl FindingList<'_> {
    fn index(&self, shown: &FindingView<'_>) -> usize {
        self.view.findings.shown.iter().take_while(|it| !std::ptr::eq(*it, shown)).count()
    }

    /// The number of a finding's line, and its part of the text.
    fn place(&self, finding: &Finding) -> Option<(usize, Range)> {
        let (span, body) = (finding.span?, self.view.report.document.body);
        Some((self.layout.line(body, span.start), self.layout.range(span)))
    }

    fn has_fix(&self, applicability: Applicability) -> bool {
        let mut fixes = self.view.findings.shown.iter().flat_map(|shown| &shown.fixes);
        fixes.any(|fix| fix.applicability == applicability)
    }
}

fn help<'v>(group: &FindingGroup<'v>) -> Option<&'v str> {
    group.help().map(|help| Medium::Served.advice(help))
}

/// A part of the text that a finding is about.
#[derive(Serialize)]
pub struct Mark<'a> {
    #[serde(flatten)]
    range: Range,
    severity: &'static str,
    message: &'a str,
    /// The index of the finding, if it is listed.
    finding: Option<usize>,
}

/// The marks of all findings, the worst first. The lines that repeat a fault are those that its
/// fix would edit.
pub fn marks<'a>(view: &ReportView<'a>, layout: &Layout) -> Vec<Mark<'a>> {
    let mut marks = Vec::new();
    for finding in &view.report.findings {
        let index = view.findings.shown.iter().position(|it| std::ptr::eq(it.finding, finding));
        let fix = finding.fixes.first().filter(|_| finding.repeats > 0);
        let repeats = fix.into_iter().flat_map(|fix| &fix.edits).map(|edit| edit.span);
        let spans = finding.span.into_iter().chain(repeats.take(MAX_REPEATS));
        let mut ranges: Vec<Range> = spans.map(|span| layout.range(span)).collect();
        ranges.dedup_by_key(|range| range.from[0]);
        marks.extend(ranges.into_iter().map(|range| Mark {
            range,
            severity: finding.severity.name(),
            message: &finding.message,
            finding: index,
        }));
    }
    marks
}
