//! Applying fixes until none is left. Removing one thing can uncover another.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;

use super::draft::Draft;
use super::selection::{self, Candidate, Trial};
use super::{Applied, Refusal, Remaining, Revive, stage};
use crate::Report;
use crate::checks::{Family, Finding, Severity};
use crate::document::{Document, Secrets};
use crate::edit::{Applicability, Edit, Fix};
use crate::http::Response;
use crate::limits::Limits;
use crate::policy::witness::Budget;

/// How many bytes all rounds together may analyse. A small file gets more rounds than a large one.
const MAX_ANALYSED_BYTES: usize = 128 << 20;

/// About four seconds of work, for trying fixes in all rounds together.
const MAX_STEPS: usize = 1_600_000_000;

/// A fix, in terms that last from one round to the next: its code, its line and a hash of what it
/// replaces with what.
type FixId = (&'static str, usize, u64);

pub(super) struct Rounds<'a> {
    response: Option<&'a Response>,
    limits: Limits,
    revive: &'a Revive,
    /// How many more rounds there may be.
    left: usize,
    budget: Budget,
    /// The fixes that were found to do more than they declared, each with the next level to try.
    raised: HashMap<FixId, Applicability>,
    /// The lines that the user named, and that no fix has dealt with so far.
    unused_lines: BTreeSet<usize>,
    /// The named lines that have had no more than safe fixes so far. Naming a line allows only one
    /// fix that is a choice.
    undecided_lines: BTreeSet<usize>,
    /// The allowed fixes that had to wait for an earlier stage, by line and code. Each keeps the
    /// consent that it had.
    postponed: BTreeMap<(usize, &'static str), Applicability>,
    /// The findings in payloads and pages whose fix was not allowed in some round, by line and code.
    waiting: BTreeMap<(usize, &'static str), Finding>,
    /// The secrets that any round has seen.
    pub secrets: Secrets,
}

impl<'a> Rounds<'a> {
    pub fn new(
        response: Option<&'a Response>,
        limits: Limits,
        revive: &'a Revive,
        size: usize,
    ) -> Self {
        let named_lines = match revive {
            Revive::Lines(lines) | Revive::AllAndLines(lines) => lines.clone(),
            Revive::Nothing | Revive::All => BTreeSet::new(),
        };
        Self {
            response,
            limits,
            revive,
            left: (MAX_ANALYSED_BYTES / size.max(1)).clamp(6, 100),
            budget: Budget::new(MAX_STEPS),
            raised: HashMap::new(),
            unused_lines: named_lines.clone(),
            undecided_lines: named_lines,
            postponed: BTreeMap::new(),
            waiting: BTreeMap::new(),
            secrets: Secrets::default(),
        }
    }

    /// One round with only the fixes that remove or decode payloads, wide text and binary data.
    pub fn remove_binary(&mut self, draft: &mut Draft<'_>) -> Result<(), Refusal> {
        let is_wanted = |document: &Document<'_>, fix: &Fix| {
            fix.edits.iter().any(|edit| document.is_opaque(edit.span))
        };
        self.round(draft, is_wanted).map(drop)
    }

    /// As many rounds as it takes.
    pub fn run(&mut self, draft: &mut Draft<'_>) -> Result<(), Refusal> {
        while self.round(draft, |_, _| true)? {}
        Ok(())
    }

    /// Returns whether there was any fix to try.
    fn round(
        &mut self,
        draft: &mut Draft<'_>,
        is_wanted: impl Fn(&Document<'_>, &Fix) -> bool,
    ) -> Result<bool, Refusal> {
        let report = Report::new(draft.text(), self.response, self.limits);
        self.secrets.add_those_of(&report.document);
        let mut candidates = self.candidates(&report, draft);
        candidates.retain(|candidate| is_wanted(&report.document, candidate.fix));
        if candidates.is_empty() {
            return Ok(false);
        }
        self.spend_round(&report, &candidates)?;

        let (candidates, later) = stage::split_earliest(candidates, &report.document.policy);
        for Candidate { finding, lines, applicability, .. } in later {
            self.postponed.insert((*lines.start(), finding.code.name), applicability);
        }
        let mut candidates = selection::without_conflicts(candidates);
        let Trial { accepted, rejected, .. } =
            Trial::run(draft.text(), &mut candidates, &mut self.budget);
        for Candidate { finding, fix, lines, applicability } in rejected {
            let next = if *applicability == Applicability::Safe {
                Applicability::Intended
            } else {
                Applicability::Choice
            };
            self.raised.insert(fix_id(&report.document, finding, fix, lines), next);
        }
        let edits: Vec<Edit> =
            selection::edits_of(accepted.iter().copied()).into_iter().cloned().collect();
        let mut applied = Vec::new();
        for &Candidate { finding, fix, ref lines, applicability } in accepted {
            let line = *lines.start();
            self.postponed.remove(&(line, finding.code.name));
            self.unused_lines.retain(|line| !lines.contains(line));
            if applicability > Applicability::Safe {
                self.undecided_lines.retain(|line| !lines.contains(line));
                self.waiting.retain(|(line, _), _| !lines.contains(line));
            }
            applied.push(Applied {
                line,
                code: Some(finding.code),
                title: fix.title.clone(),
                applicability,
            });
        }
        drop(candidates);
        drop(report);
        draft.apply(&edits, applied);
        Ok(true)
    }

    /// For each finding, the first fix that the user allows.
    fn candidates<'r>(&mut self, report: &'r Report<'_>, draft: &Draft<'_>) -> Vec<Candidate<'r>> {
        let mut origins = draft.origins();
        let mut candidates = Vec::new();
        // `size_limit` deals with the limits once all else is done.
        for finding in report.findings.iter().filter(|it| it.code.family != Family::Limits) {
            let Some(span) = finding.span.filter(|_| !finding.fixes.is_empty()) else { continue };
            let lines = origins.lines(span);
            let postponed = self.postponed.get(&(*lines.start(), finding.code.name));
            let consent =
                self.consent(&lines).max(postponed.copied().unwrap_or(Applicability::Safe));
            let mut fixes = finding.fixes.iter().map(|fix| {
                let raised = self.raised.get(&fix_id(&report.document, finding, fix, &lines));
                (fix, raised.copied().unwrap_or(fix.applicability))
            });
            if let Some((fix, applicability)) = fixes.find(|&(_, needed)| needed <= consent) {
                candidates.push(Candidate { finding, fix, lines, applicability });
            } else if is_in_container(&report.document, finding) {
                self.waiting
                    .entry((*lines.start(), finding.code.name))
                    .or_insert_with(|| finding.clone());
            }
        }
        candidates
    }

    fn consent(&self, lines: &RangeInclusive<usize>) -> Applicability {
        let is_among = |named: &BTreeSet<usize>| named.iter().any(|line| lines.contains(line));
        match self.revive {
            _ if is_among(&self.undecided_lines) => Applicability::Choice,
            Revive::Lines(named) if is_among(named) => Applicability::Intended,
            Revive::All | Revive::AllAndLines(_) => Applicability::Intended,
            Revive::Lines(_) | Revive::Nothing => Applicability::Safe,
        }
    }

    /// Counts a round, and refuses at once if the rounds that are left cannot be enough.
    fn spend_round(
        &mut self,
        report: &Report<'_>,
        candidates: &[Candidate<'_>],
    ) -> Result<(), Refusal> {
        let capacity = self.left * self.limits.findings_per_code;
        let mut floods = report.tallies.iter().filter(|tally| tally.count > capacity);
        if floods.any(|tally| candidates.iter().any(|it| it.finding.code == tally.code)) {
            return Err(Refusal::TooManyFaults);
        }
        self.left -= 1;
        Ok(())
    }

    /// Refuses if the user named a line for which nothing was done. A line that became live without
    /// a fix of its own is fine, such as a rule below a repaired `User-agent`.
    pub fn check_named_lines(&self, draft: &Draft<'_>) -> Result<(), Refusal> {
        if self.unused_lines.is_empty() {
            return Ok(());
        }
        let (before, after) = (Draft::new(draft.source()).live_lines(), draft.live_lines());
        let is_revived = |line: &usize| after.contains(line) && !before.contains(line);
        let unused = self.unused_lines.iter().find(|line| !is_revived(line));
        match unused {
            None => Ok(()),
            Some(&line) if self.postponed.keys().any(|&(start, _)| start == line) => {
                Err(Refusal::NoLongerApplies(line))
            }
            Some(&line) => Err(Refusal::NothingToRevive(line)),
        }
    }

    /// The unfixed findings that a scan no longer reports, although their line is still live. For
    /// instance, crawlers still obey an example rule after the page around it has been removed.
    pub fn vanished(self, draft: &Draft<'_>, remaining: &[Remaining]) -> Vec<Remaining> {
        let mut open = self.waiting;
        let reported: HashSet<usize> =
            remaining.iter().filter(|it| it.needs_attention()).filter_map(|it| it.line).collect();
        open.retain(|(line, _), _| !reported.contains(line));
        if open.is_empty() {
            return Vec::new();
        }
        let live = draft.live_lines();
        let still_live = open.into_iter().filter(|((line, _), _)| live.contains(line));
        still_live
            .map(|((line, _), finding)| Remaining { finding, line: Some(line), suggestion: None })
            .collect()
    }
}

fn fix_id(
    document: &Document<'_>,
    finding: &Finding,
    fix: &Fix,
    lines: &RangeInclusive<usize>,
) -> FixId {
    let mut hasher = DefaultHasher::new();
    for edit in &fix.edits {
        (edit.span.of(document.body), &edit.text).hash(&mut hasher);
    }
    (finding.code.name, *lines.start(), hasher.finish())
}

/// Whether the finding is about a directive in a payload or page, and so would vanish with that.
fn is_in_container(document: &Document<'_>, finding: &Finding) -> bool {
    finding.code.family == Family::Payload
        && finding.severity > Severity::Note
        && finding.span.is_some_and(|span| document.foreign_at(span.start).is_some())
}
