//! Findings with their line numbers and their tried fixes.

use crate::analysis::Report;
use crate::checks::{Finding, Tally};
use crate::edit::{Applicability, Edit};
use crate::jobs::suggest::{Effect, Suggester, Suggestion};
use crate::limits::Truncation;
use crate::policy::Verdict;

/// How many of a fix's changed verdicts are listed.
const MAX_CHANGES: usize = 20;

/// The findings of one report that are shown.
#[derive(Debug)]
pub(crate) struct FindingList<'a> {
    pub shown: Vec<FindingView<'a>>,
    untried_fixes: usize,
}

#[derive(Debug)]
pub(crate) struct FindingView<'a> {
    pub finding: &'a Finding,
    /// The line on which it starts; `None` if it is about the response.
    pub line: Option<usize>,
    /// The best comes first.
    pub fixes: Vec<FixView<'a>>,
}

/// The findings of one code and severity.
pub(crate) struct FindingGroup<'v> {
    pub tally: Tally,
    pub shown: Vec<&'v FindingView<'v>>,
}

#[derive(Debug)]
pub(crate) struct FixView<'a> {
    pub title: &'a str,
    pub applicability: Applicability,
    pub edits: &'a [Edit],
    pub effect: EffectView,
    /// Whether `fix` can be made to apply it. Of the fixes that it may apply, it takes the first.
    pub is_automatic: bool,
}

#[derive(Debug)]
pub(crate) struct EffectView {
    /// A clause, escaped: ``closes `/admin/` to `*` ``.
    pub clause: String,
    pub changes: Vec<ChangeView>,
    pub omitted: usize,
}

/// A URL whose verdict a fix changes. Neither it nor the agent is escaped.
#[derive(Debug)]
pub(crate) struct ChangeView {
    pub agent: String,
    pub url: String,
    pub old: Verdict,
    pub new: Verdict,
}

impl<'a> FindingList<'a> {
    /// Tries the fixes of these findings of `report` in order, within one bound on the work.
    pub fn new(report: &Report<'_>, findings: impl IntoIterator<Item = &'a Finding>) -> Self {
        let mut suggester = Suggester::new(report);
        let mut numbers = report.document.line_numbers();
        let shown = findings.into_iter().map(|finding| FindingView {
            finding,
            line: finding.span.map(|span| numbers.at(span.start)),
            fixes: fix_views(&suggester.fixes(finding)),
        });
        Self { shown: shown.collect(), untried_fixes: suggester.untried() }
    }

    /// How many fixes were left out untried, if any were.
    pub fn truncation(&self) -> Option<Truncation> {
        Truncation::of_fixes(self.untried_fixes)
    }

    /// The groups, in the order of their first findings.
    pub(super) fn groups(&self, tallies: &[Tally]) -> Vec<FindingGroup<'_>> {
        let group = |&tally: &Tally| {
            let belongs = |view: &&FindingView<'_>| {
                view.finding.code == tally.code && view.finding.severity == tally.severity
            };
            FindingGroup { tally, shown: self.shown.iter().filter(belongs).collect() }
        };
        let mut groups: Vec<_> = tallies.iter().map(group).collect();
        groups.retain(|group| !group.shown.is_empty());
        groups.sort_by_key(|group| self.shown.element_offset(group.shown.first()?));
        groups
    }
}

impl<'v> FindingGroup<'v> {
    /// How many of its findings are not shown.
    pub fn omitted(&self) -> usize {
        self.tally.count - self.shown.len()
    }

    /// The advice of the first finding, or else that of the code. A fix takes its place.
    pub fn help(&self) -> Option<&'v str> {
        let own = self.shown.first()?.finding.lead.next_step.as_deref();
        let has_no_fix = self.shown.iter().all(|view| view.fixes.is_empty());
        has_no_fix.then(|| own.unwrap_or(self.tally.code.help))
    }

    /// Each finding, with those of its notes that the one before it did not have.
    pub fn with_new_notes(&self) -> impl Iterator<Item = (&'v FindingView<'v>, Vec<&'v str>)> {
        let mut previous: &[String] = &[];
        self.shown.iter().map(move |&view| {
            let notes = view.finding.notes.iter().filter(|note| !previous.contains(note));
            let notes = notes.map(String::as_str).collect();
            previous = &view.finding.notes;
            (view, notes)
        })
    }
}

impl FixView<'_> {
    /// Its title and effect: ``write `Disallow: /admin/`, which closes `/admin/` to `*` ``.
    pub fn description(&self) -> String {
        format!("{}, which {}", self.title, self.effect.clause)
    }
}

fn fix_views<'a>(suggestions: &[Suggestion<'a>]) -> Vec<FixView<'a>> {
    let view = |(index, fix): (usize, &Suggestion<'a>)| {
        let mut earlier = suggestions.iter().take(index);
        FixView {
            title: fix.title,
            applicability: fix.applicability,
            edits: fix.edits,
            effect: EffectView::new(&fix.effect),
            is_automatic: earlier.all(|other| other.applicability > fix.applicability),
        }
    };
    suggestions.iter().enumerate().map(view).collect()
}

impl EffectView {
    fn new(effect: &Effect) -> Self {
        let changes = effect.verdicts.each().take(MAX_CHANGES).map(|(agent, change)| ChangeView {
            agent: agent.to_owned(),
            url: change.url.clone(),
            old: change.old.verdict,
            new: change.new.verdict,
        });
        Self {
            clause: effect.to_string(),
            changes: changes.collect(),
            omitted: effect.verdicts.count().saturating_sub(MAX_CHANGES),
        }
    }
}
