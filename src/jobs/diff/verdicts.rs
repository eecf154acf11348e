//! Which URLs changed verdict, and for whom.

use crate::policy::Verdict;

/// The changed verdicts between two files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdicts {
    /// Those for `*` come first, and the rest in the order in which the files name the agents.
    pub shifts: Vec<Shift>,
    /// Whether the search came to its end.
    pub complete: bool,
}

/// What changed for agents that follow the same groups.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shift {
    /// Their names. Not escaped.
    pub agents: Vec<String>,
    /// The known crawlers that follow these groups without being named in them.
    pub followers: Vec<&'static str>,
    /// A URL for each pair of lines that now decide differently. Never empty.
    pub changes: Vec<Change>,
    pub(super) route: Route,
}

/// A URL whose verdict changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// A path. Not escaped.
    pub url: String,
    /// What it was.
    pub old: Outcome,
    /// What it is.
    pub new: Outcome,
}

/// A verdict, and what decided it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// The answer.
    pub verdict: Verdict,
    /// The number of the deciding line.
    pub line: Option<usize>,
    /// That line, or what decided in place of one. Escaped.
    pub reason: String,
}

/// Where an agent's verdicts come from, before and after.
pub(super) type Route = [Source; 2];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Source {
    /// The groups for `*`.
    Star,
    /// The groups that open at these offsets.
    Groups(Vec<usize>),
    /// The rules that a crawler's own parser finds, which differ from Google's.
    OwnParser,
    /// One answer for every URL, for this reason.
    Blanket(Verdict, String),
}

impl Verdicts {
    /// Whether every URL has the same verdict for every agent; `None` if that was not proved.
    pub fn equivalent(&self) -> Option<bool> {
        if self.shifts.is_empty() { self.complete.then_some(true) } else { Some(false) }
    }

    /// How many pairs [`each`](Self::each) gives.
    pub(crate) fn count(&self) -> usize {
        self.shifts.iter().map(|shift| shift.agents.len() * shift.changes.len()).sum()
    }

    /// Each agent with each of its changes.
    pub fn each(&self) -> impl Iterator<Item = (&str, &Change)> {
        self.shifts.iter().flat_map(|shift| {
            let agents = shift.agents.iter();
            agents.flat_map(|agent| shift.changes.iter().map(move |change| (&**agent, change)))
        })
    }
}
