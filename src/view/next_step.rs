//! What to do about the finding behind the headline.

use std::fmt;

use super::{FindingView, FixView, ReportView};
use crate::checks::Family;
use crate::edit::Applicability;

/// It is shown as an order, escaped.
#[derive(Debug)]
pub(crate) enum NextStep<'v> {
    Advice(&'v str),
    /// The first fix of this finding.
    Fix(&'v FindingView<'v>),
    /// Two fixes, between which only the owner can choose.
    Either([&'v FixView<'v>; 2]),
}

impl ReportView<'_> {
    /// There is none if there are only notes.
    pub(crate) fn next_step(&self) -> Option<NextStep<'_>> {
        let finding = self.report.leading_finding()?;
        let blocks = self.report.document.managed_blocks();
        let is_managed =
            finding.span.is_some_and(|span| blocks.iter().any(|it| it.span.covers(span)));
        // An intruder can write the markers too.
        if is_managed && finding.code.family != Family::Security {
            return Some(NextStep::Advice(
                "change the lines where they are managed, and not in the file",
            ));
        }
        if let Some(step) = &finding.lead.next_step {
            return Some(NextStep::Advice(step));
        }
        let shown = self.findings.shown.iter().find(|view| std::ptr::eq(view.finding, finding));
        let is_choice = |fix: &FixView<'_>| fix.applicability == Applicability::Choice;
        Some(match shown.map(|view| (view, view.fixes.as_slice())) {
            None | Some((_, [])) => NextStep::Advice(finding.code.help),
            Some((_, [first, second, ..])) if is_choice(first) && is_choice(second) => {
                NextStep::Either([first, second])
            }
            Some((view, _)) => NextStep::Fix(view),
        })
    }
}

impl fmt::Display for NextStep<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Advice(advice) => f.write_str(advice),
            Self::Fix(view) => f.write_str(view.fixes.first().map_or("", |fix| fix.title)),
            Self::Either([first, second]) => {
                write!(f, "either {}, or {}", first.title, second.title)
            }
        }
    }
}
