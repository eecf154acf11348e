//! The crawler around the parser: it picks its token, acts on the status, and escapes the URL.

use std::borrow::Cow;

use super::crawlers::{self, Crawler, Obedience, product_token};
use super::escapes::crawler_commons::as_java_uri;
use super::failure::{Failure, end_of_redirects};
use super::url::{NotAUrl, request_target};
use super::{Basis, Chosen, Decision, LazyMatcher, Policy, Rule, Selection, Verdict};
use crate::bytes::starts_with_ignore_case;
use crate::http::Response;
use crate::parser::{AgentMatch, Escapes, GOOGLE, Profile, SIZE_LIMIT};

/// What a crawler knows besides the rules.
#[derive(Clone, Copy, Debug, Default)]
pub struct Circumstances {
    /// The final HTTP status, if there was a response. A 3xx stands for redirects that reach no file.
    pub status: Option<u16>,
    /// Set if the client gives up on the fetch.
    pub failure: Option<Failure>,
    /// The size of the body.
    pub size: usize,
    /// Whether the user asked for this very parser. If not, it only stands in for the crawler's
    /// own, and a crawler that is not Google's is found under its whole token.
    pub parser_named: bool,
}

impl Circumstances {
    /// The circumstances of a body and its response for Google's client, with no parser named.
    /// [`Delivery`](super::Delivery) has them for any other.
    pub fn of(body: &[u8], response: Option<&Response>) -> Self {
        let (status, failure) = response.map(|it| end_of_redirects(&GOOGLE.client, it)).unzip();
        Self { status, failure: failure.flatten(), size: body.len(), parser_named: false }
    }

    /// The decision for every URL, if the client of `parser` does not hand it the body.
    pub(crate) fn blanket(self, parser: &Profile) -> Option<Decision<'static>> {
        if let Some(failure) = self.failure {
            let verdict =
                if parser.client.failure_closes { Verdict::Disallow } else { Verdict::Allow };
            return Some(Decision { verdict, basis: Basis::Failure(failure) });
        }
        let status = self.status?;
        Some(Decision {
            verdict: parser.client.statuses.verdict(status)?,
            basis: Basis::Status(status),
        })
    }
}

/// One crawler that has fetched the file, and can be asked about URLs.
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
    /// The decision for every URL, if the crawler does not look at the rules.
    pub blanket: Option<Decision<'static>>,
    matcher: LazyMatcher<'p>,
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

    /// A visit that follows the parser's selection, with no fallback token and no status.
    pub(crate) fn of_parser(selection: Selection<'p>) -> Self {
        let (token, matcher) = (String::new(), LazyMatcher::default());
        Self { crawler: None, token, fallback: None, selection, blanket: None, matcher }
    }

    /// What the crawler does about a URL of any scheme, or a bare path.
    pub fn ask(&self, url: &str) -> Result<Decision<'p>, NotAUrl> {
        decide_as_crawler(self.selection.policy, self.blanket, url, |url| {
            self.matcher.decide(&self.selection, url)
        })
    }

    /// The rule that closes the home page to it.
    pub(crate) fn rule_closing_home(&self) -> Option<&'p Rule<'p>> {
        self.blanket.unwrap_or_else(|| self.decide("/")).rule().filter(|rule| !rule.allows)
    }

    /// Whether both visits come to the same verdict for every URL, for the same reason.
    pub(crate) fn follows_same_rules(&self, other: &Self) -> bool {
        let verdict = |visit: &Self| visit.blanket.map(|decision| decision.verdict);
        verdict(self) == verdict(other) && self.selection.has_same_groups(&other.selection)
    }

    /// What the rules say about a path.
    pub(super) fn decide(&self, target: &str) -> Decision<'p> {
        self.matcher.decide(&self.selection, &for_parser(self.selection.policy, target))
    }
}

impl Policy<'_> {
    /// The crawlers of the major operators, and any other known one that a line may name.
    pub(crate) fn relevant_crawlers(
        &self,
        wanted: fn(&Crawler) -> bool,
    ) -> impl Iterator<Item = &'static Crawler> {
        let is_named = |token: &str| {
            self.agents.iter().any(|agent| starts_with_ignore_case(agent.name, token.as_bytes()))
        };
        crawlers::known().filter(move |it| wanted(it) && (it.is_major() || is_named(it.token)))
    }
}

/// What a crawler does about `url`. It calls `ask_parser` only if the rules decide.
pub(super) fn decide_as_crawler<'p>(
    policy: &Policy<'_>,
    blanket: Option<Decision<'p>>,
    url: &str,
    ask_parser: impl FnOnce(&str) -> Decision<'p>,
) -> Result<Decision<'p>, NotAUrl> {
    let target = request_target(url)?;
    let raises = blanket.is_none() && policy.exception.is_some();
    if target == "/robots.txt" && !raises {
        return Ok(Decision::allow(Basis::RobotsTxt));
    }
    Ok(blanket.unwrap_or_else(|| ask_parser(&for_parser(policy, &target))))
}

/// Parsers expect a whole URL, and would take the start of the path `//a` for a host.
fn for_parser<'t>(policy: &Policy<'_>, target: &'t str) -> Cow<'t, str> {
    if policy.profile.escapes == Escapes::CrawlerCommons {
        return format!("http://host{}", as_java_uri(target)).into();
    }
    if target.starts_with("//") { format!("http://host{target}").into() } else { target.into() }
}

fn blanket(
    policy: &Policy<'_>,
    crawler: Option<&Crawler>,
    circumstances: Circumstances,
) -> Option<Decision<'static>> {
    let Circumstances { status, size, parser_named, .. } = circumstances;
    if crawler.is_some_and(|crawler| crawler.obedience == Obedience::Ignores) {
        return Some(Decision::allow(Basis::IgnoresFile));
    }
    let status = status.unwrap_or(200);
    if !parser_named && crawler.is_some_and(Crawler::is_yandexs) {
        // Its "500 KB" may be 500,000 bytes; only above 512,000 is the file surely too large.
        return match status {
            200 => (size > SIZE_LIMIT).then_some(Decision::allow(Basis::TooLargeForYandex)),
            _ => Some(Decision::allow(Basis::Status(status))),
        };
    }
    circumstances.blanket(policy.profile)
}
