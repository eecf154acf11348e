//! Choosing fixes that can be applied together, and that do no more than their applicability allows.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::checks::Finding;
use crate::edit::{self, Applicability, Edit, Fix};
use crate::jobs::suggest::Effect;
use crate::parser::GOOGLE_UNLIMITED;
use crate::policy::Policy;
use crate::policy::witness::Budget;
use crate::span::Span;

/// What parsing one byte costs.
const STEPS_PER_BYTE: usize = 1;

/// The fix that a finding would get in this round.
pub(super) struct Candidate<'r> {
    pub finding: &'r Finding,
    pub fix: &'r Fix,
    /// The lines of the input that the finding comes from.
    pub lines: RangeInclusive<usize>,
    /// That of the fix, or higher if an earlier trial has shown it to be.
    pub applicability: Applicability,
}

/// Drops the candidates that touch the bytes of another. They get their turn in a later round, if
/// their finding is still there. Larger fixes win, since they remove what the smaller would repair.
pub(super) fn without_conflicts(mut candidates: Vec<Candidate<'_>>) -> Vec<Candidate<'_>> {
    let size = |candidate: &Candidate<'_>| {
        candidate.fix.edits.iter().map(|edit| edit.span.len()).sum::<usize>()
    };
    candidates.sort_by_cached_key(|candidate| std::cmp::Reverse(size(candidate)));
    let mut taken: BTreeMap<Span, &Edit> = BTreeMap::new();
    candidates.retain(|candidate| {
        let is_free = |edit: &Edit| {
            let mut earlier = taken.range(..=Span::new(edit.span.end, usize::MAX)).rev();
            let mut near = earlier.by_ref().take_while(|(span, _)| span.end >= edit.span.start);
            taken.get(&edit.span) == Some(&edit)
                || !near.any(|(&span, _)| conflict(span, edit.span))
        };
        let fits = candidate.fix.edits.iter().all(is_free);
        if fits {
            taken.extend(candidate.fix.edits.iter().map(|edit| (edit.span, edit)));
        }
        fits
    });
    candidates
}

/// Whether edits of two spans that at least touch cannot both be made. Beside an insertion, it
/// would be unclear which comes first.
fn conflict(a: Span, b: Span) -> bool {
    a.overlaps(b) || a.is_empty() || b.is_empty()
}

/// The edits of all these fixes, in order. Findings with one cause may share an edit.
pub(super) fn edits_of<'c, 'r: 'c>(
    candidates: impl IntoIterator<Item = &'c Candidate<'r>>,
) -> Vec<&'r Edit> {
    let mut edits: Vec<&Edit> =
        candidates.into_iter().flat_map(|candidate| &candidate.fix.edits).collect();
    edits.sort_by_key(|edit| edit.span);
    edits.dedup();
    edits
}

/// Tries candidates on the text, as many at a time as it can.
pub(super) struct Trial<'t, 'r> {
    text: &'t [u8],
    budget: &'t mut Budget,
    pub accepted: Vec<&'t Candidate<'r>>,
    pub rejected: Vec<&'t Candidate<'r>>,
}

impl<'t, 'r> Trial<'t, 'r> {
    pub fn run(
        text: &'t [u8],
        candidates: &'t mut [Candidate<'r>],
        budget: &'t mut Budget,
    ) -> Self {
        // Verbatim fixes are tried first. If a site closes only with a further fix, that one is
        // then rejected, since the ban is not the author's own.
        let kind =
            |candidate: &Candidate<'_>| (candidate.applicability, !candidate.fix.is_verbatim);
        candidates.sort_by_key(|candidate| (kind(candidate), *candidate.lines.start()));
        let mut trial = Self { text, budget, accepted: Vec::new(), rejected: Vec::new() };
        for batch in candidates.chunk_by(|a, b| kind(a) == kind(b)) {
            trial.try_batch(batch);
        }
        trial
    }

    /// Accepts the batch if it does no more than is allowed, and otherwise tries each half.
    fn try_batch(&mut self, batch: &'t [Candidate<'r>]) {
        if self.is_allowed(batch) {
            self.accepted.extend(batch);
        } else if batch.len() == 1 || self.budget.ran_out() {
            self.rejected.extend(batch);
        } else {
            let (first, second) = batch.split_at(batch.len() / 2);
            self.try_batch(first);
            self.try_batch(second);
        }
    }

    fn is_allowed(&mut self, batch: &[Candidate<'r>]) -> bool {
        let Candidate { applicability, fix, .. } = &batch[0];
        if *applicability == Applicability::Choice {
            return true;
        }
        if !self.budget.spend(2 * self.text.len() * STEPS_PER_BYTE) {
            return false;
        }
        let accepted = self.accepted.iter().copied();
        let before = edit::apply(self.text, edits_of(accepted.clone()));
        let after = edit::apply(self.text, edits_of(accepted.chain(batch)));
        let (Ok(old), Ok(new)) = (
            Policy::try_parse(&GOOGLE_UNLIMITED, &before),
            Policy::try_parse(&GOOGLE_UNLIMITED, &after),
        ) else {
            return false;
        };
        Effect::between((&old, &before), (&new, &after), self.budget).applicability(fix.is_verbatim)
            <= *applicability
    }
}
