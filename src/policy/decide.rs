//! Which rule decides a URL.

use super::{Failure, Policy, Rule, Selection, pattern};
use crate::parser::{Precedence, Profile};

/// Whether a URL may be fetched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// The URL may be fetched.
    Allow,
    /// It may not.
    Disallow,
    /// The parser raises an exception.
    Error,
}

impl Verdict {
    /// `allow`, `disallow` or `error`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Disallow => "disallow",
            Self::Error => "error",
        }
    }
}

/// A verdict, and the reason for it.
#[derive(Clone, Copy, Debug)]
pub struct Decision<'p> {
    /// Whether the URL may be fetched.
    pub verdict: Verdict,
    /// What decided.
    pub basis: Basis<'p>,
}

/// What decided a [`Decision`].
#[derive(Clone, Copy, Debug)]
pub enum Basis<'p> {
    /// This rule.
    Rule(&'p Rule<'p>),
    /// This `Crawl-delay`, which is longer than the parser accepts.
    LongDelay(&'p Rule<'p>),
    /// No rule matches.
    NoRule,
    /// The parser raises an exception.
    Exception,
    /// `/robots.txt` itself is always allowed (RFC 9309 §2.2.2).
    RobotsTxt,
    /// The file came with this status.
    Status(u16),
    /// The client gives up on the fetch.
    Failure(Failure),
    /// Yandex takes a file over 500 KB for no file.
    TooLargeForYandex,
    /// The crawler is documented to ignore robots.txt.
    IgnoresFile,
}

impl<'p> Decision<'p> {
    /// The deciding rule, if a rule decided.
    pub fn rule(&self) -> Option<&'p Rule<'p>> {
        if let Basis::Rule(rule) | Basis::LongDelay(rule) = self.basis { Some(rule) } else { None }
    }

    /// The line number of the deciding rule.
    pub fn line(&self) -> Option<usize> {
        self.rule().map(|rule| rule.line)
    }

    pub(super) const fn allow(basis: Basis<'p>) -> Self {
        Self { verdict: Verdict::Allow, basis }
    }

    pub(super) const fn by_delay(ban: &'p Rule<'p>) -> Self {
        Self { verdict: Verdict::Disallow, basis: Basis::LongDelay(ban) }
    }

    fn by(rule: Option<&'p Rule<'p>>) -> Self {
        let allows = rule.is_none_or(|rule| rule.allows);
        let verdict = if allows { Verdict::Allow } else { Verdict::Disallow };
        Self { verdict, basis: rule.map_or(Basis::NoRule, Basis::Rule) }
    }
}

impl Policy<'_> {
    /// The parser's own decision. It gets `agent` and `url` exactly as they are given.
    pub fn decide(&self, agent: &str, url: &str) -> Decision<'_> {
        self.select(agent).decide(url)
    }

    /// Everything that the parser does for a URL, around the search for the best rule.
    pub(super) fn decide_with<'p>(
        &self,
        url: &str,
        best_rule: impl FnOnce(&[u8]) -> Option<&'p Rule<'p>>,
    ) -> Decision<'p> {
        let escapes = self.profile.escapes;
        let Some(path) = escapes.rewrite_url(url).filter(|_| self.exception.is_none()) else {
            return Decision { verdict: Verdict::Error, basis: Basis::Exception };
        };
        let is_exempt = self.profile.allows_robots_txt && escapes.is_robots_txt(url, &path);
        Decision::by(if is_exempt { None } else { best_rule(&path) })
    }
}

impl<'p> Selection<'p> {
    /// The parser's own decision for `url`, found by trying each rule.
    pub fn decide(&self, url: &str) -> Decision<'p> {
        if let Some(ban) = self.ban {
            return Decision::by_delay(ban);
        }
        self.policy.decide_with(url, |path| self.policy.profile.best(self.rules(), path))
    }
}

impl Profile {
    /// Whether this parser matches a pattern and a path that it has rewritten.
    #[inline]
    pub(crate) fn matches(&self, pattern: &[u8], path: &[u8]) -> bool {
        pattern::matches(pattern, path)
            && (self.backtracks || !pattern::needs_backtracking(pattern, path))
    }

    /// The winner among those of `rules` that match. Of equals, the first in the file is named.
    #[inline]
    pub(super) fn best<'p>(
        &self,
        rules: impl Iterator<Item = &'p Rule<'p>>,
        path: &[u8],
    ) -> Option<&'p Rule<'p>> {
        let matching = rules.filter(|rule| self.matches(&rule.pattern, path));
        matching.max_by_key(|rule| {
            let rank = match self.precedence {
                Precedence::LongestPattern => (rule.pattern.len(), rule.allows),
                Precedence::LongestMatch => {
                    (pattern::reach(&rule.pattern, path).unwrap_or(0), rule.allows)
                }
                Precedence::FirstMatch => (0, false),
            };
            (rank, std::cmp::Reverse(rule.line))
        })
    }
}
