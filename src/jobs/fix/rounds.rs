//! Applying fixes until none is left. Removing one thing can uncover another.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::RangeInclusive;

use super::draft::Draft;
use super::selection::{self, Candidate, Trial};
use super::{Applied, Refusal, Remaining, Revive};
use crate::Report;
use crate::checks::{Family, Finding, Severity};
use crate::document::Document;
use crate::edit::{Applicability, Edit, Fix};
use crate::http::Response;
use crate::limits::Limits;
use crate::parser::{GOOGLE, Line};
use crate::policy::witness::Budget;

/// How many bytes all rounds together may analyse. A small file gets more rounds than a large one.
const MAX_ANALYSED_BYTES: usize = 128 << 20;

/// About four seconds of work, for trying fixes in all rounds together.
const MAX_STEPS: usize = 1_600_000_000;

/// A fix, in terms that last from one round to the next: its code, line and title.
type FixId = (&'static str, usize, String);

pub(super) struct Rounds<'a> {
    response: Option<&'a Response>,
    limits: Limits,
    revive: &'a Revive,
    /// How many more rounds there may be.
    left: usize,
    budget: Budget,
    /// The fixes that were found to do more than the user allows.
    rejected: HashSet<FixId>,
    /// The lines that the user named, and that no fix has dealt with so far.
    unused_lines: BTreeSet<usize>,
    /// The named lines on which no choice has been made so far. One choice does not consent to the next.
    undecided_lines: BTreeSet<usize>,
    /// The findings whose fix was not allowed in some round, by line and code.
    waiting: BTreeMap<(usize, &'static str), Finding>,
}

impl<'a> Rounds<'a> {
    pub fn new(
        response: Option<&'a Response>,
        limits: Limits,
        revive: &'a Revive,
        size: usize,
    ) -> Self {
        let named_lines =
            if let Revive::Lines(lines) = revive { lines.clone() } else { BTreeSet::new() };
        Self {
            response,
            limits,
            revive,
            left: (MAX_ANALYSED_BYTES / size.max(1)).clamp(6, 100),
            budget: Budget::new(MAX_STEPS),
            rejected: HashSet::new(),
            unused_lines: named_lines.clone(),
            undecided_lines: named_lines,
            waiting: BTreeMap::new(),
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
        let mut candidates = self.candidates(&report, draft);
        candidates.retain(|candidate| is_wanted(&report.document, candidate.fix));
        if candidates.is_empty() {
            return Ok(false);
        }
        self.spend_round(&report, &candidates)?;

        let mut candidates = selection::without_conflicts(candidates);
        let Trial { accepted, rejected, .. } =
            Trial::run(draft.text(), &mut candidates, &mut self.budget);
        self.rejected.extend(rejected.iter().map(|it| fix_id(it.finding, it.fix, &it.lines)));
        let edits: Vec<Edit> =
            selection::edits_of(accepted.iter().copied()).into_iter().cloned().collect();
        let mut applied = Vec::new();
        for Candidate { finding, fix, lines, .. } in accepted {
            let line = *lines.start();
            self.unused_lines.retain(|line| !lines.contains(line));
            if fix.applicability > Applicability::Safe {
                self.undecided_lines.retain(|line| !lines.contains(line));
                self.waiting.retain(|(line, _), _| !lines.contains(line));
            }
            applied.push(Applied {
                line,
                code: Some(finding.code),
                title: fix.title.clone(),
                applicability: fix.applicability,
            });
        }
        drop(candidates);
        drop(report);
        draft.apply(&edits, applied);
        Ok(true)
    }

    /// For each finding, the first fix that the user allows and that has not been rejected.
    fn candidates<'r>(&mut self, report: &'r Report<'_>, draft: &Draft<'_>) -> Vec<Candidate<'r>> {
        let mut origins = draft.origins();
        let mut candidates = Vec::new();
        // `size_limit` deals with the limits once all else is done.
        for finding in report.findings.iter().filter(|it| it.code.family != Family::Limits) {
            let Some(span) = finding.span.filter(|_| !finding.fixes.is_empty()) else { continue };
            let lines = origins.lines(span);
            let consent = self.consent(&lines);
            let is_allowed = |fix: &&Fix| {
                fix.applicability <= consent
                    && !self.rejected.contains(&fix_id(finding, fix, &lines))
            };
            if let Some(fix) = finding.fixes.iter().find(is_allowed) {
                candidates.push(Candidate { finding, fix, lines, consent });
            } else if finding.severity > Severity::Note {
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
            Revive::Lines(_) if is_among(&self.undecided_lines) => Applicability::Choice,
            Revive::Lines(named) if is_among(named) => Applicability::Intended,
            Revive::All => Applicability::Intended,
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

    pub fn check_named_lines(&self) -> Result<(), Refusal> {
        self.unused_lines.first().map_or(Ok(()), |&line| Err(Refusal::NothingToRevive(line)))
    }

    /// The findings whose fix was not allowed and that no longer show, although their line is still live. An
    /// example on a page is still obeyed once the page around it has been removed.
    pub fn vanished(self, draft: &Draft<'_>, remaining: &[Remaining]) -> Vec<Remaining> {
        let mut open = self.waiting;
        let reported: HashSet<usize> =
            remaining.iter().filter(|it| it.needs_attention()).filter_map(|it| it.line).collect();
        open.retain(|(line, _), _| !reported.contains(line));
        if open.is_empty() {
            return Vec::new();
        }
        let mut origins = draft.origins();
        let live = GOOGLE.lines(draft.text()).filter(Line::is_live);
        let live: HashSet<usize> = live.map(|line| origins.line(&line)).collect();
        let still_live = open.into_iter().filter(|((line, _), _)| live.contains(line));
        still_live
            .map(|((line, _), finding)| Remaining { finding, line: Some(line), suggestion: None })
            .collect()
    }
}

fn fix_id(finding: &Finding, fix: &Fix, lines: &RangeInclusive<usize>) -> FixId {
    (finding.code.name, *lines.start(), fix.title.clone())
}
