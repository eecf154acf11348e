//! Comparing each parser with Google's, within a budget that the agents share.
//!
//! The parsers take turns, so that only two are in memory at a time.

use std::collections::{HashMap, HashSet};

use super::agent_search::{AgentSearch, Seen, Spellings};
use super::excerpt::Excerpt;
use super::parsed::{ParsedFile, ParserView};
use super::witnesses::Witnesses;
use super::{Cause, Extent, agents};
use crate::parser::{GOOGLE, REAL_PARSERS};
use crate::policy::Selection;
use crate::policy::witness::Budget;

// A step is a few nanoseconds.
const STEPS_PER_NAME: usize = 10;
const STEPS_PER_RULE: usize = 100;

/// Finds a witness for each cause, apart from exceptions.
pub fn run(
    excerpt: &Excerpt<'_>,
    agent: Option<&str>,
    steps_per_parser: usize,
) -> (Witnesses, Extent) {
    let google = ParsedFile::new(&GOOGLE, excerpt);
    let others = REAL_PARSERS.into_iter().filter(|&parser| *parser != GOOGLE);
    let mut budgets: Vec<_> = others.map(|parser| (parser, steps_per_parser)).collect();
    let mut progress = Progress::default();
    for spellings in [Spellings::Ordinary, Spellings::Unusual] {
        for (parser, steps_left) in &mut budgets {
            let other = ParsedFile::new(parser, excerpt);
            if other.policy.exception.is_some() || agent.is_some_and(|it| !parser.can_ask_as(it)) {
                continue;
            }
            progress.skipped_bytes = progress.skipped_bytes.max(other.skipped_bytes);
            let files = [&google, &other];
            let mut agents =
                agent.map_or_else(|| agents::suggested_by(&files), |one| vec![one.to_owned()]);
            agents.retain(|agent| parser.can_ask_as(agent));
            let (progress, finished_pairs) = (&mut progress, Seen::default());
            ParserSearch { files, spellings, steps_left, finished_pairs, progress }.run(&agents);
        }
        // Nearly any file has an unusual URL that shows something, which would bury the rest.
        if progress.has_disagreement() {
            break;
        }
    }
    let extent = progress.extent();
    (progress.witnesses, extent)
}

/// What the search has from all parsers so far.
#[derive(Default)]
struct Progress {
    witnesses: Witnesses,
    /// For each agent that was tried, the most paths that one parser was asked about, by spelling.
    paths_tried: HashMap<String, [usize; 2]>,
    unfinished_agents: HashSet<String>,
    /// The most that one parser left out in rules that are too long.
    skipped_bytes: usize,
}

impl Progress {
    fn has_disagreement(&self) -> bool {
        self.witnesses.iter().any(|(witness, _)| witness.diagnosis.cause != Cause::RobotsTxt)
    }

    fn extent(&self) -> Extent {
        Extent {
            agents: self.paths_tried.len(),
            unfinished_agents: self.unfinished_agents.len(),
            urls: self.paths_tried.values().flatten().sum(),
            unsearched_bytes: self.skipped_bytes,
            unknown_fetches: 0,
        }
    }
}

/// The search for one parser.
struct ParserSearch<'s> {
    /// As Google's parser reads it, and as the other does.
    files: [&'s ParsedFile<'s>; 2],
    spellings: Spellings,
    steps_left: &'s mut usize,
    finished_pairs: Seen,
    progress: &'s mut Progress,
}

impl<'s> ParserSearch<'s> {
    /// Each agent first gets an equal share of an eighth of the steps, so that a costly one cannot use up
    /// those of the others. The agents that need more then share the rest.
    fn run(&mut self, agents: &[String]) {
        let reserve = *self.steps_left / 8 * 7;
        let (mut seen_groups, mut postponed) = (Seen::default(), Vec::new());
        for (index, agent) in agents.iter().enumerate() {
            let Some(free) = self.steps_left.checked_sub(reserve).filter(|&free| free > 0) else {
                postponed.push((index, agent));
                continue;
            };
            self.progress.paths_tried.entry(agent.clone()).or_default();
            let (selections, share) = (self.select(agent), free / (agents.len() - index).max(16));
            // Agents that follow the same groups get the same verdicts.
            let is_new = seen_groups.insert(self.group_starts(&selections));
            if is_new && !self.search_agent((index, agent), selections, share) {
                postponed.push((index, agent));
            }
        }
        for (done, &(index, agent)) in postponed.iter().enumerate() {
            let share = *self.steps_left / (postponed.len() - done).min(2);
            let is_complete = share > 0 && {
                let selections = self.select(agent);
                self.search_agent((index, agent), selections, share)
            };
            if !is_complete {
                self.progress.unfinished_agents.insert(agent.clone());
            }
        }
    }

    fn spend(&mut self, steps: usize) {
        *self.steps_left = self.steps_left.saturating_sub(steps);
    }

    fn select(&mut self, agent: &str) -> [Selection<'s>; 2] {
        self.spend(self.files.iter().map(|file| STEPS_PER_NAME * file.policy.agents.len()).sum());
        self.files.map(|file| file.policy.select(agent))
    }

    fn group_starts(&self, selections: &[Selection<'_>; 2]) -> [Vec<usize>; 2] {
        [0, 1].map(|side| {
            let starts =
                selections[side].groups.iter().map(|group| self.files[side].start_of(group));
            starts.chain(selections[side].ban.map(|ban| ban.span.start)).collect()
        })
    }

    /// Returns whether `share` steps were enough for all of the agent's paths.
    fn search_agent(
        &mut self,
        (agent_index, agent): (usize, &str),
        selections: [Selection<'s>; 2],
        share: usize,
    ) -> bool {
        let mut budget = Budget::new(share);
        let rules = selections.iter().flat_map(Selection::rules);
        if !rules.map(|rule| STEPS_PER_RULE + rule.pattern.len()).all(|cost| budget.spend(cost)) {
            self.spend(share / STEPS_PER_RULE);
            return false;
        }
        let [google, other] = selections;
        let mut search = AgentSearch {
            agent,
            agent_index,
            views: &[ParserView::new(self.files[0], google), ParserView::new(self.files[1], other)],
            spellings: self.spellings,
            budget,
            seen_paths: Seen::default(),
            paths_tried: 0,
            finished_pairs: &mut self.finished_pairs,
            witnesses: &mut self.progress.witnesses,
        };
        let is_complete = search.run();
        let AgentSearch { budget, paths_tried, .. } = search;
        let counts = self.progress.paths_tried.entry(agent.to_owned()).or_default();
        let count = &mut counts[self.spellings as usize];
        *count = paths_tried.max(*count);
        self.spend(share - budget.left());
        is_complete
    }
}
