//! Verdicts in a time that depends on the URL, and hardly on the number of rules.
//!
//! A rule can match only if the path starts with the rule's first literal and holds each of the
//! others. So each rule is filed under one literal, the one that the fewest rules share, and a
//! lookup tries only the rules filed under what the path has.

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::pattern::split_anchor;
use super::trie::{Prefilter, Trie};
use super::{Decision, Policy, Rule, Selection};
use crate::parser::Precedence;

/// How many of a rule's literals are considered, which bounds the memory for counting them.
const LITERALS_CONSIDERED: usize = 8;

/// Building an index costs about as much as trying every rule on this many URLs.
const BREAK_EVEN: usize = 32;

/// A [`Selection`] indexed for many questions. Its decisions are the same, deciding rule included.
///
/// ```
/// use robotscope::parser::GOOGLE;
/// use robotscope::policy::{Policy, Verdict};
///
/// let policy = Policy::parse(&GOOGLE, b"User-agent: *\nDisallow: /*.pdf$\n");
/// let matcher = policy.select("ExampleBot").index();
/// assert_eq!(matcher.decide("/a.pdf").verdict, Verdict::Disallow);
/// ```
#[derive(Clone, Debug)]
pub struct Matcher<'p> {
    policy: &'p Policy<'p>,
    index: Index,
    ban: Option<&'p Rule<'p>>,
}

/// Positions in [`Policy::rules`], filed by literal. It borrows nothing, so it can be stored
/// beside its policy.
#[derive(Clone, Debug)]
pub(super) struct Index {
    /// Rules by what the path must start with.
    leading: Trie<usize>,
    /// Rules by what the path must contain somewhere.
    floating: Trie<usize>,
    /// `None` if `floating` has no keys.
    prefilter: Option<Prefilter>,
}

/// A run of a pattern between stars.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Literal<'p> {
    Leading(&'p [u8]),
    Floating(&'p [u8]),
}

impl<'p> Selection<'p> {
    /// Indexes the rules, which saves time from a few dozen URLs on.
    pub fn index(&self) -> Matcher<'p> {
        let positions = self.groups.iter().flat_map(|group| group.rules.clone());
        Matcher { policy: self.policy, index: Index::new(self.policy, positions), ban: self.ban }
    }
}

impl Index {
    /// Indexes the rules of `policy` at these `positions`, which are in file order.
    pub fn new(policy: &Policy<'_>, positions: impl Iterator<Item = usize>) -> Self {
        let positions = without_repeated_patterns(policy, positions.collect());
        let rules = positions.iter().map(|&position| (position, &policy.rules[position]));
        let mut sharers = foldhash::HashMap::<Literal<'_>, usize>::default();
        for (_, rule) in rules.clone().filter(|(_, rule)| rule.pattern.contains(&b'*')) {
            literals(rule).for_each(|literal| *sharers.entry(literal).or_default() += 1);
        }
        let (mut leading, mut floating) = (Vec::with_capacity(rules.len()), Vec::new());
        for (position, rule) in rules {
            let rarest = literals(rule).reduce(|best, literal| {
                std::cmp::min_by_key(best, literal, |literal| sharers.get(literal))
            });
            match rarest {
                Some(Literal::Leading(key)) => leading.push((key, position)),
                Some(Literal::Floating(key)) => floating.push((key, position)),
                None => {}
            }
        }
        let keys = floating.iter().map(|&(key, _)| key);
        let prefilter = (!floating.is_empty()).then(|| Prefilter::new(keys));
        Self { leading: Trie::new(leading), floating: Trie::new(floating), prefilter }
    }

    /// The decision of `policy`, which must be the one that was indexed. `watch` is called with
    /// each rule that is tried, so that a search can count its work.
    #[inline]
    pub fn decide<'p>(
        &self,
        policy: &'p Policy<'p>,
        url: &str,
        mut watch: impl FnMut(&Rule<'_>),
    ) -> Decision<'p> {
        policy.decide_with(url, |path| {
            let rules = self.candidates(path).map(|position| &policy.rules[position]);
            policy.profile.best(rules.inspect(|rule| watch(rule)), path)
        })
    }

    /// The rules that may match a path that the parser has already rewritten.
    #[inline]
    fn candidates<'m>(&'m self, path: &'m [u8]) -> impl Iterator<Item = usize> {
        // A map, because a path may contain the same literal many times.
        let mut contained = BTreeMap::new();
        if let Some(prefilter) = &self.prefilter {
            let suffixes = (0..path.len()).map(|at| &path[at..]);
            for suffix in suffixes.filter(|suffix| prefilter.passes(suffix)) {
                contained.extend(self.floating.prefixes_of(suffix));
            }
        }
        self.leading.prefixes_of(path).chain(contained).flat_map(|(_, rules)| rules).copied()
    }
}

/// Of the rules with one pattern, keeps only the one that would win.
fn without_repeated_patterns(policy: &Policy<'_>, mut positions: Vec<usize>) -> Vec<usize> {
    let allow_wins = policy.profile.precedence != Precedence::FirstMatch;
    positions.sort_by_key(|&position| {
        let rule = &policy.rules[position];
        (&rule.pattern, allow_wins && !rule.allows)
    });
    positions.dedup_by_key(|&mut position| &policy.rules[position].pattern);
    positions
}

fn literals<'p>(rule: &'p Rule<'p>) -> impl Iterator<Item = Literal<'p>> {
    let mut runs = split_anchor(&rule.pattern).0.split(|&byte| byte == b'*');
    let leading = runs.next().map(Literal::Leading);
    let floating = runs.filter(|run| !run.is_empty()).map(Literal::Floating);
    leading.into_iter().chain(floating).take(LITERALS_CONSIDERED)
}

impl<'p> Matcher<'p> {
    /// The parser's own decision for `url`.
    pub fn decide(&self, url: &str) -> Decision<'p> {
        self.decide_watching(url, |_| {})
    }

    /// Like [`decide`](Self::decide), and calls `watch` with each rule that it tries.
    #[inline]
    pub(crate) fn decide_watching(&self, url: &str, watch: impl FnMut(&Rule<'_>)) -> Decision<'p> {
        self.ban.map_or_else(|| self.index.decide(self.policy, url, watch), Decision::by_delay)
    }
}

/// An index that is built only once enough questions have been asked to pay for it.
#[derive(Debug, Default)]
pub(crate) struct LazyMatcher<'p> {
    questions: AtomicUsize,
    matcher: OnceLock<Matcher<'p>>,
}

impl<'p> LazyMatcher<'p> {
    /// Counts questions that are about to be asked, so that the index can be built before them.
    pub fn expect(&self, questions: usize) {
        self.questions.fetch_add(questions, Ordering::Relaxed);
    }

    /// What `selection` decides. It must be the same selection every time.
    pub fn decide(&self, selection: &Selection<'p>, url: &str) -> Decision<'p> {
        self.decide_watching(selection, url, |_| {})
    }

    /// Like [`decide`](Self::decide), and calls `watch` with each rule that the index makes it try.
    #[inline]
    pub fn decide_watching(
        &self,
        selection: &Selection<'p>,
        url: &str,
        watch: impl FnMut(&Rule<'_>),
    ) -> Decision<'p> {
        let is_early = || self.questions.fetch_add(1, Ordering::Relaxed) < BREAK_EVEN;
        if self.matcher.get().is_none() && is_early() {
            return selection.decide(url);
        }
        self.matcher.get_or_init(|| selection.index()).decide_watching(url, watch)
    }
}

impl Clone for LazyMatcher<'_> {
    fn clone(&self) -> Self {
        Self { questions: AtomicUsize::new(0), matcher: self.matcher.clone() }
    }
}
