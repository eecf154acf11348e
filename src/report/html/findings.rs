//! The findings, with those of one code and severity together.

use super::Medium;
use super::full_text::{FullText, Reader};
use super::inspector::Hex;
use crate::checks::{Confidence, Family, Finding, Tally};
use crate::report::evidence::{Evidence, MarkedLine};
use crate::report::hex_rows::whole_rows;
use crate::report::labels::{command_for, how_to_apply};
use crate::span::Span;
use crate::view::{FindingGroup, FindingView, FixView, ReportView};

pub struct Kind<'a> {
    pub tally: Tally,
    pub cases: Vec<Case<'a>>,
    pub omitted: usize,
    pub help: Option<&'a str>,
    /// The lines of all its findings, if they may be an intruder's and the cases do not show them.
    pub full_text: Option<FullText>,
}

pub struct Case<'a> {
    pub finding: &'a Finding,
    /// Its notes, but for those that the case before it had too.
    pub notes: Vec<&'a str>,
    pub exhibit: Exhibit,
    /// Each fix with its effect and how to apply it.
    pub fixes: Vec<String>,
}

/// The bytes of a finding, in one of two forms. One about the response has neither.
#[derive(Default)]
pub struct Exhibit {
    pub hex: Option<Hex>,
    pub lines: Vec<MarkedLine>,
    /// The last line, if it is not among `lines`.
    pub last: Option<usize>,
}

impl Exhibit {
    fn is_cut(&self) -> bool {
        self.last.is_some() || self.lines.iter().any(|line| line.is_cut)
    }
}

impl Kind<'_> {
    pub fn spans(&self) -> impl Iterator<Item = Span> {
        self.cases.iter().filter_map(|case| case.finding.span)
    }
}

impl Case<'_> {
    /// How sure the finding is, unless it is certain.
    pub fn doubt(&self) -> Option<&'static str> {
        let confidence = self.finding.confidence;
        (confidence != Confidence::Certain).then(|| confidence.name())
    }
}

pub fn kinds<'a>(
    view: &'a ReportView<'a>,
    medium: Medium,
    reader: &mut Reader<'_>,
) -> Vec<Kind<'a>> {
    let document = &view.report.document;
    let mut numbers = document.line_numbers();
    let mut exhibit = |span| match Evidence::of(document, span, &mut numbers) {
        Evidence::Lines(lines, last) => Exhibit { hex: None, lines, last },
        Evidence::Hex(window) => Exhibit {
            hex: Some(Hex::new(document.body, whole_rows(window), span)),
            ..Exhibit::default()
        },
    };
    let kind = |group: FindingGroup<'a>| {
        let cases = group.with_new_notes().map(|(shown, notes)| Case {
            finding: shown.finding,
            notes,
            exhibit: shown.finding.span.map(&mut exhibit).unwrap_or_default(),
            fixes: shown.fixes.iter().map(|fix| describe(shown, fix, medium)).collect(),
        });
        let cases: Vec<Case<'_>> = cases.collect();
        let is_cut = group.omitted() > 0 || cases.iter().any(|case| case.exhibit.is_cut());
        let is_wanted = is_cut && group.tally.code.family == Family::Security;
        let full_text = is_wanted.then(|| reader.read(spans_of(view, group.tally)));
        let help = group.help().map(|help| medium.advice(help));
        Kind { tally: group.tally, cases, omitted: group.omitted(), help, full_text }
    };
    view.groups().into_iter().map(kind).collect()
}

fn spans_of(view: &ReportView<'_>, Tally { code, severity, .. }: Tally) -> Vec<Span> {
    let alike = view.report.findings.iter().filter(|it| it.code == code && it.severity == severity);
    Span::coalesce(alike.filter_map(|finding| finding.span).collect(), |_| false)
}

/// A fix with its effect, and how the reader can apply it.
pub fn describe(shown: &FindingView<'_>, fix: &FixView<'_>, medium: Medium) -> String {
    let (description, line) =
        (fix.description(), shown.line.filter(|_| shown.finding.repeats == 0));
    match medium {
        Medium::File if fix.is_automatic => {
            format!("{description} (`robotscope {}`)", command_for(fix.applicability, line))
        }
        Medium::File => format!("{description} ({})", how_to_apply(shown, fix)),
        Medium::Served => description,
    }
}
