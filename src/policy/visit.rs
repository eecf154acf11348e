//! The crawler around the parser: it picks its token, heeds the status, and escapes the URL.

use super::crawlers::{Crawler, Obedience, product_token};
use super::url::{NotAUrl, request_target};
use super::{Chosen, Decision, LazyMatcher, Policy, Rule, Selection, Verdict};
use crate::http::{MAX_REDIRECTS, Response};
use crate::parser::{AgentMatch, SIZE_LIMIT, Statuses};

/// What a crawler knows besides the rules.
#[derive(Clone, Copy, Debug, Default)]
pub struct Circumstances {
    /// The final HTTP status, if there was a response. A 3xx stands for redirects that reach no file.
    pub status: Option<u16>,
    /// The size of the body.
    pub size: usize,
    /// Whether the user asked for this very parser. If not, it only stands in for the crawler's
    /// own, and a crawler that is not Google's is found under its whole token.
    pub parser_named: bool,
}

impl Circumstances {
    /// Those of a body and its response, with no parser named.
    pub fn of(body: &[u8], response: Option<&Response>) -> Self {
        let status = response.map(|response| {
            let one_too_many = response.redirects.get(MAX_REDIRECTS);
            one_too_many.map_or(response.status, |redirect| redirect.status)
        });
        Self { status, size: body.len(), parser_named: false }
    }
}

/// One crawler with the file in hand, ready to be asked about URLs.
#[derive(Clone, Debug)]
pub struct Visit<'p> {
    /// Its row in the table, if it has one.
    pub crawler: Option<&'static Crawler>,
    /// The token that it goes by.
    pub token: String,
    /// The token under which it found its groups, if that is another.
    pub fallback: Option<&'static str>,
    /// The groups that it follows.
    pub selection: Selection<'p>,
    /// The answer for every URL, where the rules do not come into it.
    pub blanket: Option<Answer<'p>>,
    matcher: LazyMatcher<'p>,
}

/// What a crawler does about a URL, and why.
#[derive(Clone, Copy, Debug)]
pub struct Answer<'p> {
    /// Whether it may fetch.
    pub verdict: Verdict,
    /// What decided.
    pub basis: Basis<'p>,
}

/// What decided an [`Answer`].
#[derive(Clone, Copy, Debug)]
pub enum Basis<'p> {
    /// This rule.
    Rule(&'p Rule<'p>),
    /// No rule matches.
    NoRule,
    /// The parser raises an exception.
    Exception,
    /// `/robots.txt` itself is always allowed (RFC 9309 §2.2.2).
    RobotsTxt,
    /// The file came with this status.
    Status(u16),
    /// Yandex takes a file over 500 KB for no file.
    TooLargeForYandex,
    /// The crawler is documented to ignore robots.txt.
    IgnoresFile,
}

impl<'p> Answer<'p> {
    /// The deciding rule, if one decided.
    pub fn rule(&self) -> Option<&'p Rule<'p>> {
        if let Basis::Rule(rule) = self.basis { Some(rule) } else { None }
    }

    const fn allow(basis: Basis<'p>) -> Self {
        Self { verdict: Verdict::Allow, basis }
    }
}

impl<'p> Visit<'p> {
    /// A visit by `agent`, which is a token or a whole `User-Agent` header.
    pub fn new(policy: &'p Policy<'p>, agent: &str, circumstances: Circumstances) -> Self {
        let token = product_token(agent);
        let crawler = Crawler::governing(token);
        let method = match policy.profile.agent_match {
            AgentMatch::LettersOnly
                if !circumstances.parser_named && !crawler.is_some_and(Crawler::is_googles) =>
            {
                AgentMatch::WholeToken
            }
            own => own,
        };
        let is_named = |selection: &Selection<'_>| matches!(selection.chosen, Chosen::ByName(_));
        let (mut selection, mut fallback) = (policy.select_by(method, token), None);
        if let Some(crawler) = crawler.filter(|_| !is_named(&selection)) {
            let mut others = crawler.fallbacks.iter().map(|&t| (policy.select_by(method, t), t));
            if let Some((found, token)) = others.find(|(found, _)| is_named(found)) {
                (selection, fallback) = (found, Some(token));
            } else if !crawler.obeys_star {
                selection = policy.select_nothing();
            }
        }
        let blanket = blanket(policy, crawler, circumstances);
        let matcher = LazyMatcher::default();
        Self { crawler, token: token.to_owned(), fallback, selection, blanket, matcher }
    }

    /// A visit that follows the parser's selection, with nothing of a crawler around it.
    pub(crate) fn of_parser(selection: Selection<'p>) -> Self {
        let (token, matcher) = (String::new(), LazyMatcher::default());
        Self { crawler: None, token, fallback: None, selection, blanket: None, matcher }
    }

    /// What the crawler does about a URL of any scheme, or a bare path.
    pub fn ask(&self, url: &str) -> Result<Answer<'p>, NotAUrl> {
        let target = request_target(url)?;
        let raises = self.blanket.is_none() && self.selection.policy.exception.is_some();
        if target == "/robots.txt" && !raises {
            return Ok(Answer::allow(Basis::RobotsTxt));
        }
        Ok(self.blanket.unwrap_or_else(|| self.decide(&target).into()))
    }

    /// Whether both visits come to the same answer for every URL, for the same reason.
    pub(crate) fn follows_same_rules(&self, other: &Self) -> bool {
        let groups =
            |visit: &Self| visit.selection.groups.clone().into_iter().map(std::ptr::from_ref);
        let verdict = |visit: &Self| visit.blanket.map(|answer| answer.verdict);
        verdict(self) == verdict(other) && groups(self).eq(groups(other))
    }

    /// What the rules say about a path.
    pub(super) fn decide(&self, target: &str) -> Decision<'p> {
        // Parsers expect a whole URL, and would take `//a` for a host.
        if target.starts_with("//") {
            self.matcher.decide(&self.selection, &format!("http://host{target}"))
        } else {
            self.matcher.decide(&self.selection, target)
        }
    }
}

impl<'p> From<Decision<'p>> for Answer<'p> {
    fn from(Decision { verdict, rule }: Decision<'p>) -> Self {
        let unruled = if verdict == Verdict::Error { Basis::Exception } else { Basis::NoRule };
        Self { verdict, basis: rule.map_or(unruled, Basis::Rule) }
    }
}

fn blanket(
    policy: &Policy<'_>,
    crawler: Option<&Crawler>,
    Circumstances { status, size, parser_named }: Circumstances,
) -> Option<Answer<'static>> {
    if crawler.is_some_and(|crawler| crawler.obedience == Obedience::Ignores) {
        return Some(Answer::allow(Basis::IgnoresFile));
    }
    let status = status.unwrap_or(200);
    if !parser_named && crawler.is_some_and(Crawler::is_yandexs) {
        // Its "500 KB" may be 500,000 bytes; only above 512,000 is the file surely too large.
        return match status {
            200 => (size > SIZE_LIMIT).then_some(Answer::allow(Basis::TooLargeForYandex)),
            _ => Some(Answer::allow(Basis::Status(status))),
        };
    }
    let verdict = policy.profile.statuses.verdict(status)?;
    Some(Answer { verdict, basis: Basis::Status(status) })
}

impl Statuses {
    /// The verdict on every URL that a final `status` leads to; `None` if the rules are read.
    pub const fn verdict(self, status: u16) -> Option<Verdict> {
        match (self, status) {
            (Self::Ignored, _) | (_, 200..=299) => None,
            (Self::Urllib, ..=399 | 401 | 403 | 500..)
            | (Self::Google, 429 | 500..)
            | (Self::Rfc9309, 500..) => Some(Verdict::Disallow),
            _ => Some(Verdict::Allow),
        }
    }
}
