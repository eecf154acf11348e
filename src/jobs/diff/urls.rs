//! Which of the user's own URLs change their verdict.

use std::collections::{HashMap, HashSet};

use super::verdicts::{Change, Served};
use super::{Diff, served};
use crate::Report;
use crate::http::urls::redact;
use crate::jobs::check;
use crate::policy::Visit;

/// A URL to try on both files.
#[derive(Clone, Copy, Debug)]
pub struct Probe<'a> {
    /// A URL, or a path that starts with `/`.
    pub url: &'a str,
    /// Who asks. By default, everyone for whom any verdict changes.
    pub agent: Option<&'a str>,
}

/// What became of some [`Probe`]s.
#[derive(Clone, Debug, Default)]
pub struct Flips {
    /// How many were tried.
    pub tried: usize,
    /// How many of them have another verdict for some agent.
    pub flipped: usize,
    /// In the order of the probes.
    pub changes: Vec<Flip>,
}

/// A URL whose verdict changes in the same way for some agents.
#[derive(Clone, Debug)]
pub struct Flip {
    /// Not escaped.
    pub agents: Vec<String>,
    /// The URL, and its two verdicts.
    pub change: Change,
}

/// The agents that follow the same rules as each other in both files.
struct Audience<'p> {
    agents: Vec<String>,
    visits: [Visit<'p>; 2],
}

/// Tries each probe on both files. `diff` must be theirs.
pub fn flips(old: &Report<'_>, new: &Report<'_>, diff: &Diff<'_>, probes: &[Probe<'_>]) -> Flips {
    let files = [served(old), served(new)];
    let affected = audiences(files, affected_agents(diff));
    let mut named = HashMap::new();
    let mut flips = Flips { tried: probes.len(), ..Flips::default() };
    for probe in probes {
        let audiences = match probe.agent {
            Some(list) => &*named.entry(list).or_insert_with(|| {
                audiences(files, check::agents(list, &new.document).into_iter())
            }),
            None => &affected,
        };
        let before = flips.changes.len();
        flips
            .changes
            .extend(audiences.iter().filter_map(|audience| audience.flip(files, probe.url)));
        flips.flipped += usize::from(flips.changes.len() > before);
    }
    flips
}

fn affected_agents<'d>(diff: &'d Diff<'_>) -> impl Iterator<Item = &'d str> {
    let shifts = diff.raw.shifts.iter().chain(&diff.crawlers.shifts);
    let names = shifts.flat_map(|shift| {
        shift.agents.iter().map(String::as_str).chain(shift.followers.iter().copied())
    });
    let mut seen = HashSet::new();
    names.filter(move |name| seen.insert(name.to_ascii_lowercase()))
}

fn audiences<'p, 'a>(
    files: [Served<'p>; 2],
    agents: impl Iterator<Item = &'a str>,
) -> Vec<Audience<'p>> {
    let mut all: Vec<Audience<'p>> = Vec::new();
    for agent in agents {
        let visits = files.map(|file| file.visit(agent));
        let is_alike = |other: &&mut Audience<'p>| {
            other.visits.iter().zip(&visits).all(|(theirs, ours)| theirs.follows_same_rules(ours))
        };
        match all.iter_mut().find(is_alike) {
            Some(audience) => audience.agents.push(agent.to_owned()),
            None => all.push(Audience { agents: vec![agent.to_owned()], visits }),
        }
    }
    all
}

impl Audience<'_> {
    fn flip(&self, files: [Served<'_>; 2], url: &str) -> Option<Flip> {
        let [old, new] = [self.visits[0].ask(url).ok()?, self.visits[1].ask(url).ok()?];
        (old.verdict != new.verdict).then(|| Flip {
            agents: self.agents.clone(),
            change: Change {
                url: redact(url),
                old: files[0].outcome(old, &self.visits[0].selection),
                new: files[1].outcome(new, &self.visits[1].selection),
            },
        })
    }
}
