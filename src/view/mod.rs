//! A report as it is shown. Text, HTML, SARIF and JSON all take their facts from here.
//!
//! A [`ReportView`] serialises as the JSON of `robotscope scan`:
//!
//! ```
//! use robotscope::view::ReportView;
//!
//! let report = robotscope::analyze(b"User-agent: *\nDisallow: admin/\n", None);
//! let json = serde_json::to_value(ReportView::new("robots.txt", &report))?;
//! assert_eq!(json["schema"], 1);
//! assert_eq!(json["findings"][0]["fixes"][0]["title"], "write `Disallow: /admin/`");
//! # Ok::<(), serde_json::Error>(())
//! ```

mod findings;
#[cfg(feature = "report")]
mod first_screen;
mod indicators;
pub(crate) mod json;
mod next_step;
mod origin;
mod rules;

pub(crate) use findings::{FindingGroup, FindingList, FindingView, FixView};
#[cfg(feature = "report")]
pub(crate) use first_screen::{FirstScreen, Sign};
pub(crate) use indicators::Mention;
#[cfg(feature = "report")]
pub(crate) use next_step::NextStep;
pub use origin::Origin;
pub(crate) use rules::RulesView;

use std::cmp::Reverse;

use crate::analysis::Report;
use crate::checks::{Finding, Severity};
use crate::limits::Truncation;

/// A report with its fixes tried, ready to be serialised. Regions and directives are read from the
/// body as they are written, so their number takes no memory.
#[derive(Debug)]
pub struct ReportView<'a> {
    pub(crate) origin: Origin<'a>,
    pub(crate) report: &'a Report<'a>,
    pub(crate) findings: FindingList<'a>,
    pub(crate) rules: RulesView<'a>,
    is_brief: bool,
}

impl<'a> ReportView<'a> {
    /// The view of all findings. `origin` is the path or URL of the input.
    pub fn new(origin: impl Into<Origin<'a>>, report: &'a Report<'a>) -> Self {
        Self::showing(origin.into(), report, &report.findings)
    }

    /// Sets whether the JSON leaves out `regions`, `directives`, `indicators` and `crawlers`.
    pub fn brief(self, is_brief: bool) -> Self {
        Self { is_brief, ..self }
    }

    /// The view of the first `per_group` findings of each code and severity, from `least` up.
    /// The most harmful come first, and the fixes of the others are not tried.
    pub(crate) fn abridged(
        origin: Origin<'a>,
        report: &'a Report<'a>,
        least: Severity,
        per_group: usize,
    ) -> Self {
        let mut groups = report.grouped_findings();
        groups.retain(|(tally, _)| tally.severity >= least);
        for (_, findings) in &mut groups {
            findings.sort_by_key(|finding| Reverse(finding.harm()));
        }
        groups.sort_by_key(|(_, findings)| Reverse(findings.first().map(|first| first.rank())));
        let shown =
            groups.into_iter().flat_map(|(_, findings)| findings.into_iter().take(per_group));
        Self::showing(origin, report, shown)
    }

    fn showing(
        origin: Origin<'a>,
        report: &'a Report<'a>,
        shown: impl IntoIterator<Item = &'a Finding>,
    ) -> Self {
        let (findings, rules) = (FindingList::new(report, shown), RulesView::new(&report.document));
        Self { origin, report, findings, rules, is_brief: false }
    }

    /// The findings that are shown, with those of one code and severity together.
    pub(crate) fn groups(&self) -> Vec<FindingGroup<'_>> {
        self.findings.groups(&self.report.tallies)
    }

    /// The caps that the analysis hit, and then the bound on trying fixes.
    pub(crate) fn truncations(&self) -> impl Iterator<Item = Truncation> {
        self.report.truncations().chain(self.findings.truncation())
    }
}
