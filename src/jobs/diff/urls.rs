//! Which of the user's own URLs change their verdict.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use super::Diff;
use super::served::{Reparsed, Served};
use super::unmasked::Unmasked;
use super::verdicts::Change;
use crate::Report;
use crate::escape::quoted;
use crate::http::urls::redact;
use crate::jobs::check;
use crate::parser::CRAWLER_COMMONS;
use crate::policy::Visit;
use crate::policy::crawlers::{CRAWLERS, Crawler};
use crate::policy::url::{NotAUrl, request_target};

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

/// Why a [`Probe`] cannot be tried.
#[derive(Debug, thiserror::Error)]
pub enum BadProbe {
    /// Its URL is none.
    #[error(transparent)]
    Url(#[from] NotAUrl),
    /// Its list of agents has an empty name.
    #[error("{} has an empty agent; name a crawler, such as Googlebot", quoted(.0))]
    EmptyAgent(String),
}

/// Tries each probe on both files. `diff` must be theirs.
pub fn flips(
    old: &Report<'_>,
    new: &Report<'_>,
    diff: &Diff<'_>,
    probes: &[Probe<'_>],
) -> Result<Flips, BadProbe> {
    let unmasked = Unmasked::of([&old.document, &new.document]);
    let files = unmasked.files();
    let own = Reparsed::by(&CRAWLER_COMMONS, files);
    let own = own.as_ref().map_or(files, Reparsed::files);
    let affected = audiences(files, own, affected_agents(diff));
    let mut named = HashMap::new();
    let mut flips = Flips { tried: probes.len(), ..Flips::default() };
    for probe in probes {
        // Even if there is nobody to ask about it.
        request_target(&redact(probe.url))?;
        let audiences = match probe.agent.map(|list| named.entry(list)) {
            Some(Entry::Occupied(known)) => &*known.into_mut(),
            Some(Entry::Vacant(place)) => {
                let agents = check::agents(place.key(), &new.document);
                if agents.contains(&"") {
                    return Err(BadProbe::EmptyAgent(place.into_key().to_owned()));
                }
                &*place.insert(audiences(files, own, agents.into_iter()))
            }
            None => &affected,
        };
        let before = flips.changes.len();
        for audience in audiences {
            let Some(flip) = audience.flip(files, probe.url)? else { continue };
            match flips.changes[before..].iter_mut().find(|it| it.change == flip.change) {
                Some(same) => same.agents.extend(flip.agents),
                None => flips.changes.push(flip),
            }
        }
        flips.flipped += usize::from(flips.changes.len() > before);
    }
    Ok(flips)
}

fn affected_agents<'d>(diff: &'d Diff<'_>) -> impl Iterator<Item = &'d str> {
    let shifts = diff.raw.shifts.iter().chain(&diff.crawlers.shifts);
    let names = shifts.flat_map(|shift| {
        shift.agents.iter().map(String::as_str).chain(shift.followers.iter().copied())
    });
    // A search that stopped early may have missed a change for any of these.
    let major = ["*"].into_iter().chain(CRAWLERS.iter().map(|crawler| -> &str { crawler.token }));
    let mut seen = HashSet::new();
    names
        .chain(major.filter(|_| !diff.is_complete()))
        .filter(move |name| seen.insert(name.to_ascii_lowercase()))
}

/// `own` are the files as crawler-commons reads them, for the crawlers that run it.
fn audiences<'p, 'a>(
    files: [Served<'p>; 2],
    own: [Served<'p>; 2],
    agents: impl Iterator<Item = &'a str>,
) -> Vec<Audience<'p>> {
    let mut all: Vec<Audience<'p>> = Vec::new();
    for agent in agents {
        let files = if *Crawler::parser_for(agent) == CRAWLER_COMMONS { own } else { files };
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
    fn flip(&self, files: [Served<'_>; 2], url: &str) -> Result<Option<Flip>, NotAUrl> {
        let [old, new] = [self.visits[0].ask(url)?, self.visits[1].ask(url)?];
        Ok((old.verdict != new.verdict).then(|| Flip {
            agents: self.agents.clone(),
            change: Change {
                url: redact(url),
                old: files[0].outcome(old, &self.visits[0].selection),
                new: files[1].outcome(new, &self.visits[1].selection),
            },
        }))
    }
}
