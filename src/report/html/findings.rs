//! The findings, with those of one code and severity together.

use super::inspector::Hex;
use crate::analysis::Report;
use crate::checks::{Confidence, Finding, Tally};
use crate::report::evidence::{Evidence, MarkedLine};
use crate::report::hex::whole_rows;
use crate::span::Span;

/// How many findings of one kind are shown.
const PER_KIND: usize = 5;

pub struct Kind<'a> {
    pub tally: Tally,
    pub cases: Vec<Case<'a>>,
    pub omitted: usize,
}

pub struct Case<'a> {
    pub finding: &'a Finding,
    /// Its notes, but for those that the case before it had too.
    pub notes: Vec<&'a String>,
    pub exhibit: Exhibit,
}

/// The bytes of a finding, in one of two forms. One about the response has neither.
#[derive(Default)]
pub struct Exhibit {
    pub hex: Option<Hex>,
    pub lines: Vec<MarkedLine>,
    /// The last line, if it is not among `lines`.
    pub last: Option<usize>,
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

pub fn kinds<'a>(report: &'a Report<'a>) -> Vec<Kind<'a>> {
    let (document, mut numbers) = (&report.document, report.document.line_numbers());
    let mut exhibit = |span| match Evidence::of(document, span, &mut numbers) {
        Evidence::Lines(lines, last) => Exhibit { hex: None, lines, last },
        Evidence::Hex(window) => Exhibit {
            hex: Some(Hex::new(document.body, whole_rows(window), span)),
            ..Exhibit::default()
        },
    };
    let kinds = report.grouped_findings().into_iter().map(|(tally, alike)| {
        let mut said: &[String] = &[];
        let cases = alike.into_iter().take(PER_KIND).map(|finding| {
            let notes = finding.notes.iter().filter(|note| !said.contains(note)).collect();
            said = &finding.notes;
            Case { finding, notes, exhibit: finding.span.map(&mut exhibit).unwrap_or_default() }
        });
        let cases: Vec<Case<'_>> = cases.collect();
        Kind { tally, omitted: tally.count - cases.len(), cases }
    });
    kinds.collect()
}
