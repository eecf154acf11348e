//! Comparing two parsers' verdicts on the paths that matter for one agent.

use std::collections::HashSet;
use std::hash::Hash;

use super::cause::Cause;
use super::diagnosis::Diagnoser;
use super::parsed::ParserView;
use super::paths::{Pairs, Patterns, as_sent};
use super::witnesses::{Witness, Witnesses};
use crate::digest::hash;
use crate::parser::Precedence;
use crate::policy::Verdict;
use crate::policy::equivalence::with_origin;
use crate::policy::witness::{self, Budget};

const STEPS_PER_PAIR: usize = 16;
const STEPS_PER_PATH: usize = 80;
const STEPS_PER_DIAGNOSIS: usize = 100;
/// The most that one pair of patterns may take, so that it leaves steps for the others.
const MAX_STEPS_PER_PAIR: usize = 1 << 18;

/// Which paths to try.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spellings {
    Ordinary,
    Unusual,
}

/// Hashes of work that need not be repeated. It stops growing at a fixed size, to bound memory.
#[derive(Default)]
pub struct Seen(HashSet<u64>);

impl Seen {
    const MAX_LEN: usize = 100_000;

    fn contains(&self, value: impl Hash) -> bool {
        self.0.contains(&hash(value))
    }

    /// Returns whether `value` is new.
    pub fn insert(&mut self, value: impl Hash) -> bool {
        if self.0.len() < Self::MAX_LEN {
            self.0.insert(hash(value))
        } else {
            !self.contains(value)
        }
    }
}

/// The search for one agent.
pub struct AgentSearch<'s, 'r> {
    pub agent: &'s str,
    pub agent_index: usize,
    /// Google's parser, then the other.
    pub views: &'s [ParserView<'r>; 2],
    pub spellings: Spellings,
    pub budget: Budget,
    pub seen_paths: Seen,
    pub paths_tried: usize,
    /// Shared by all agents.
    pub finished_pairs: &'s mut Seen,
    pub witnesses: &'s mut Witnesses,
}

impl AgentSearch<'_, '_> {
    /// Returns whether every path was tried.
    pub fn run(&mut self) -> bool {
        let patterns = Patterns::of(self.views);
        let filler = patterns.filler;
        if self.spellings == Spellings::Unusual {
            return self.try_paths(patterns.unusual(), filler);
        }
        let mut is_complete = self.try_paths(["/robots.txt".to_owned()], filler)
            && self.try_paths(patterns.ordinary(), filler);
        for pairs in [Pairs::Other, Pairs::Plain] {
            for (allow, disallow) in patterns.pairs(pairs) {
                if pairs == Pairs::Plain && !self.needs_plain_pairs() {
                    break;
                }
                if !self.budget.spend(2 + allow.len().min(disallow.len()) / 16) {
                    return false;
                }
                if witness::start_alike(allow, disallow) {
                    is_complete &= self.try_pair(allow, disallow, filler);
                }
            }
        }
        is_complete
    }

    /// Two plain rules can show only one cause, which depends on how the parser ranks rules. Once
    /// it has a witness, skipping the remaining pairs keeps the search from being quadratic.
    fn needs_plain_pairs(&self) -> bool {
        let [_, other] = self.views;
        match other.file.profile().precedence {
            Precedence::LongestPattern => false,
            Precedence::FirstMatch => !self.witnesses.has(Cause::NoWildcards),
            Precedence::LongestMatch => !self.witnesses.has(Cause::LongestMatch),
        }
    }

    /// Tries the paths that match both rules, and returns whether it got through them. A pair shows
    /// how the parsers rank two rules, so it is tried for only one agent.
    fn try_pair(&mut self, allow: &[u8], disallow: &[u8], filler: u8) -> bool {
        self.budget.spend(STEPS_PER_PAIR + allow.len() + disallow.len());
        if self.finished_pairs.contains((allow, disallow)) {
            return true;
        }
        let mut share = Budget::new(MAX_STEPS_PER_PAIR);
        let common = witness::common(allow, disallow, filler, &mut share);
        let is_complete =
            self.try_paths(common.filter_map(|path| as_sent(&path)), filler) && !share.ran_out();
        self.budget.spend(STEPS_PER_PATH + MAX_STEPS_PER_PAIR - share.left());
        if is_complete {
            self.finished_pairs.insert((allow, disallow));
        }
        is_complete
    }

    /// Returns whether the budget lasted.
    fn try_paths(&mut self, paths: impl IntoIterator<Item = String>, filler: u8) -> bool {
        paths.into_iter().all(|path| {
            // `/drafts/` reads better than `/drafts/Z`, where it shows the same.
            if self.try_path(&path)
                && let Some(short) = path.strip_suffix(char::from(filler)).and_then(as_sent)
            {
                self.try_path(&short);
            }
            self.budget.spend(STEPS_PER_PATH + path.len())
        })
    }

    /// Returns whether `path` is a new witness.
    fn try_path(&mut self, path: &str) -> bool {
        if !self.seen_paths.insert(path) {
            return false;
        }
        self.paths_tried += 1;
        let (url, mut steps) = (with_origin(path), 0);
        let [google, other] = self.views.each_ref().map(|view| {
            steps += STEPS_PER_PATH + 2 * path.len();
            let decision =
                view.matcher.decide_watching(&url, |rule| steps += rule.pattern.len() + path.len());
            (view, decision)
        });
        self.budget.spend(steps);
        if google.1.verdict == other.1.verdict {
            return false;
        }
        let google_disallows = google.1.verdict == Verdict::Disallow;
        let (strict, lenient) = if google_disallows { (google, other) } else { (other, google) };
        self.budget.spend(STEPS_PER_DIAGNOSIS + 2 * path.len());
        let mut diagnoser = Diagnoser { agent: self.agent, path, budget: &mut self.budget };
        let Some(diagnosis) = diagnoser.diagnose(strict, lenient) else { return false };
        // A crawler escapes such a URL before it asks.
        if diagnosis.cause == Cause::InvalidUri && self.spellings == Spellings::Ordinary {
            return false;
        }
        self.witnesses.add(Witness {
            agent: self.agent.to_owned(),
            agent_index: self.agent_index,
            path: path.to_owned(),
            parser: other.0.file.profile(),
            diagnosis,
        });
        true
    }
}
