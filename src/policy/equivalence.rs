//! Whether two sets of rules give every URL the same verdict.
//!
//! Take a URL on which they differ, and the rule that wins it on each side. One of the two is
//! missing from the other side, or the same rule would win on both. The [witness]
//! that stands for that URL among those which match both rules is matched by no further rule, so
//! it has the same two winners. It is therefore enough to try the filled form of each changed rule,
//! and what it has in common with each opposite rule of the other side.
//!
//! That is a proof wherever a rule's rank does not depend on the URL. For
//! `Precedence::LongestMatch` it is a search that may miss a difference.

use foldhash::{HashSet, HashSetExt};

use super::url::{is_robots_txt, request_target};
use super::witness::{self, Budget};
use super::{Decision, LazyMatcher, Rule, Selection};
use crate::parser::Precedence;

/// The most that one pair of patterns may cost, so that it leaves room for the others.
const STEPS_PER_PAIR: usize = 1 << 20;

/// What keeping a byte of a witness costs. This makes the budget a bound on memory too.
const STEPS_PER_KEPT_BYTE: usize = 64;

/// What a comparison of two sets of rules found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Differences {
    /// Paths that get different verdicts, no two of them by the same two lines.
    pub witnesses: Vec<String>,
    /// Whether the search came to its end. If so, having no witness proves the two equivalent.
    pub complete: bool,
}

/// Compares what one parser selected from two files.
///
/// ```
/// use robotscope::parser::GOOGLE;
/// use robotscope::policy::witness::Budget;
/// use robotscope::policy::{Policy, equivalence};
///
/// let old = Policy::parse(&GOOGLE, b"User-agent: *\nDisallow: /a\n");
/// let new = Policy::parse(&GOOGLE, b"User-agent: *\nDisallow: /a$\n");
/// let found = equivalence::compare(&old.select("*"), &new.select("*"), &mut Budget::new(10_000));
/// assert_eq!(found.witnesses, ["/aZ"]);
/// ```
pub fn compare<'p>(old: &Selection<'p>, new: &Selection<'p>, budget: &mut Budget) -> Differences {
    compare_with([old, new], &Default::default(), budget, usize::MAX)
}

/// The same, for a caller that goes on to ask the `matchers` about the witnesses. The search stops,
/// incomplete, at the first witness beyond `max_witnesses`.
pub(crate) fn compare_with<'p>(
    [old, new]: [&Selection<'p>; 2],
    matchers: &[LazyMatcher<'p>; 2],
    budget: &mut Budget,
    max_witnesses: usize,
) -> Differences {
    let found = Differences { witnesses: Vec::new(), complete: true };
    if budget.spend(8 * old.rules().count())
        && old.rules().map(meaning).eq(new.rules().map(meaning))
    {
        return found;
    }
    if !budget.spend(old.rules().chain(new.rules()).map(|rule| 64 + rule.pattern.len()).sum()) {
        return Differences { complete: false, ..found };
    }
    let sides = [Side::new(old, &matchers[0]), Side::new(new, &matchers[1])];
    let rules = || sides.iter().flat_map(|side| &side.rules);
    let mut search = Search {
        sides: &sides,
        precedence: old.policy.profile.precedence,
        free: witness::free_character(rules().map(|rule| &*rule.pattern)),
        starred: rules().filter(|rule| rule.pattern.contains(&b'*')).count(),
        budget,
        max_witnesses,
        seen_lines: HashSet::new(),
        found,
    };
    search.run();
    search.found
}

/// A path as a URL. A parser would take the start of `//a` for a host.
pub fn with_origin(path: &str) -> String {
    format!("https://example.com{path}")
}

/// All that matters about a rule.
type Meaning<'p> = (&'p [u8], bool);

fn meaning<'p>(rule: &'p Rule<'_>) -> Meaning<'p> {
    (&rule.pattern, rule.allows)
}

struct Side<'s, 'p> {
    selection: &'s Selection<'p>,
    /// In file order, without repeats.
    rules: Vec<&'p Rule<'p>>,
    meanings: HashSet<Meaning<'p>>,
    matcher: &'s LazyMatcher<'p>,
}

impl<'s, 'p> Side<'s, 'p> {
    fn new(selection: &'s Selection<'p>, matcher: &'s LazyMatcher<'p>) -> Self {
        let mut meanings = HashSet::with_capacity(selection.rules().count());
        let rules = selection.rules().filter(|rule| meanings.insert(meaning(rule))).collect();
        Self { selection, rules, meanings, matcher }
    }

    fn shared_with(&self, other: &Self) -> impl Iterator<Item = Meaning<'p>> {
        self.rules.iter().map(|rule| meaning(rule)).filter(|rule| other.meanings.contains(rule))
    }
}

/// A changed rule that makes no difference on its own, but may where it overlaps another.
struct Candidate<'p> {
    rule: &'p Rule<'p>,
    /// The side that lacks it.
    other: usize,
    /// The rank of a rule there that gives the same verdict to all that it matches.
    covered_up_to: Option<Rank>,
}

/// A pattern's length, and whether it allows. Under `Precedence::LongestPattern` the highest wins.
type Rank = (usize, bool);

fn rank(rule: &Rule<'_>) -> Rank {
    (rule.pattern.len(), rule.allows)
}

struct Search<'s, 'p> {
    sides: &'s [Side<'s, 'p>; 2],
    precedence: Precedence,
    free: u8,
    /// How many rules of both sides have a `*`.
    starred: usize,
    budget: &'s mut Budget,
    max_witnesses: usize,
    seen_lines: HashSet<[Option<usize>; 2]>,
    found: Differences,
}

impl<'p> Search<'_, 'p> {
    fn run(&mut self) {
        let [old, new] = self.sides;
        let reordered = self.precedence == Precedence::FirstMatch
            && !old.shared_with(new).eq(new.shared_with(old));
        let mut changed = Vec::new();
        for (own, other) in [(0, 1), (1, 0)] {
            let lacks = |rule| reordered || !self.sides[other].meanings.contains(&meaning(rule));
            let rules = self.sides[own].rules.iter().filter(|rule| lacks(rule));
            changed.extend(rules.map(|&rule| (rule, own, other)));
        }
        self.sides.iter().for_each(|side| side.matcher.expect(changed.len()));
        // Single rules come first: they are cheap, and show nearly every real change.
        let alone = |(rule, own, other)| self.try_alone(rule, own, other);
        let candidates: Vec<_> = changed.into_iter().filter_map(alone).collect();
        for candidate in &candidates {
            self.try_in_pairs(candidate);
        }
        self.found.complete &= !self.budget.ran_out();
    }

    fn try_alone(&mut self, rule: &'p Rule<'p>, own: usize, other: usize) -> Option<Candidate<'p>> {
        let mut covers = Vec::new();
        for path in witness::filled(&rule.pattern, self.free) {
            let decisions = self.decide(&path)?;
            let is_outranked = self.precedence == Precedence::LongestPattern
                && decisions[own].rule().map(rank) > Some(rank(rule));
            if is_outranked {
                continue;
            }
            if self.keep_if_witness(path, decisions) {
                return None;
            }
            covers.push(decisions[other].rule().map(rank));
        }
        Some(Candidate { rule, other, covered_up_to: covers.into_iter().min()? })
    }

    fn try_in_pairs(&mut self, &Candidate { rule, other, covered_up_to }: &Candidate<'p>) {
        let (opposing, precedence) = (&self.sides[other].rules, self.precedence);
        // An opposing rule that outranks the rule wins on both sides, or is itself a changed rule.
        let can_matter = |opponent: &Rule<'_>| {
            precedence != Precedence::LongestPattern
                || (covered_up_to < Some(rank(opponent)) && rank(opponent) < rank(rule))
        };
        if !self.budget.spend(opposing.len()) {
            return;
        }
        for opponent in opposing
            .iter()
            .filter(|opponent| opponent.allows != rule.allows && can_matter(opponent))
        {
            if witness::start_alike(&rule.pattern, &opponent.pattern) {
                self.try_pair(&rule.pattern, &opponent.pattern);
            }
        }
    }

    fn try_pair(&mut self, first: &[u8], second: &[u8]) {
        if !self.budget.spend(64 + first.len() + second.len()) {
            return;
        }
        let mut share = Budget::new(STEPS_PER_PAIR);
        for path in witness::common(first, second, self.free, &mut share) {
            if self.decide(&path).is_none_or(|decisions| self.keep_if_witness(path, decisions)) {
                break;
            }
        }
        self.found.complete &= !share.ran_out();
        self.budget.spend(STEPS_PER_PAIR - share.left());
    }

    /// Both sides' decisions; `None` once the budget has run out.
    fn decide(&mut self, path: &str) -> Option<[Decision<'p>; 2]> {
        // The index finds a plain rule at once, but may have to try every rule with a star.
        self.budget.spend(64 + 4 * path.len() + self.starred * (1 + path.len() / 64)).then(|| {
            let url = with_origin(path);
            self.sides.each_ref().map(|side| side.matcher.decide(side.selection, &url))
        })
    }

    fn keep_if_witness(&mut self, mut path: String, decisions: [Decision<'p>; 2]) -> bool {
        let outcome = |decisions: [Decision<'_>; 2]| decisions.map(|d| (d.verdict, d.line()));
        let [(old, old_line), (new, new_line)] = outcome(decisions);
        if old != new && self.seen_lines.insert([old_line, new_line]) {
            if self.found.witnesses.len() == self.max_witnesses {
                self.budget.exhaust();
                return true;
            }
            // `/drafts/` reads better than `/drafts/Z`, where it shows the same.
            if let Some(short) = path.strip_suffix(char::from(self.free))
                && !is_robots_txt(short)
                && request_target(short).is_ok_and(|target| target == short)
                && self.decide(short).map(outcome) == Some(outcome(decisions))
            {
                path.pop();
            }
            self.budget.spend(path.len() * STEPS_PER_KEPT_BYTE);
            self.found.witnesses.push(path);
        }
        old != new
    }
}
