//! The order of fixes that build on each other.
//!
//! A fix that adds, removes or copies rules is worked out from the rules as they are. It would be
//! stale if another fix of its round changed those, so a round takes only the earliest stage.

use super::selection::Candidate;
use crate::checks::Family;
use crate::policy::Policy;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    /// Lets parsers read what is written.
    Text,
    /// Settles a conflict between rules, or adds an exception to one.
    Rules,
    /// Splits `*` off a merged group, which changes the rules for `*`.
    StarGroup,
    /// Splits other agents off, each with a copy of the rules for `*`.
    OtherGroups,
    /// Copies the rules for `*` that a group still lacks.
    MissingRules,
}

/// Separates the candidates of the earliest stage from those that must wait for them.
pub(super) fn split_earliest<'r>(
    candidates: Vec<Candidate<'r>>,
    policy: &Policy<'_>,
) -> (Vec<Candidate<'r>>, Vec<Candidate<'r>>) {
    let earliest = candidates.iter().map(|candidate| Stage::of(candidate, policy)).min();
    candidates.into_iter().partition(|candidate| Some(Stage::of(candidate, policy)) == earliest)
}

impl Stage {
    fn of(candidate: &Candidate<'_>, policy: &Policy<'_>) -> Self {
        let code = candidate.finding.code;
        match code.name {
            "shadowed-rules" => Self::MissingRules,
            "merged-group" if splits_off_star(candidate, policy) => Self::StarGroup,
            "merged-group" => Self::OtherGroups,
            _ if code.family == Family::Policy => Self::Rules,
            _ => Self::Text,
        }
    }
}

/// Whether `*` comes before the last place at which the fix ends its group.
fn splits_off_star(candidate: &Candidate<'_>, policy: &Policy<'_>) -> bool {
    let Some(end) = candidate.fix.edits.last().map(|edit| edit.span.start) else { return false };
    policy.group_at(end).is_some_and(|group| {
        let agents = policy.agents_of(&policy.groups[group]);
        agents.iter().any(|agent| agent.is_star() && agent.span.start < end)
    })
}
