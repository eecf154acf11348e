//! Verdicts for a crawler, with the reason for each and all that could make them mislead.

use std::borrow::Cow;

use url::Url;

use crate::analysis::Report;
use crate::bytes::until;
use crate::checks::{Family, Severity};
use crate::document::Document;
use crate::escape::{self, quoted};
use crate::http::{Access, Loss, Provenance, Refusal, Response, urls};
use crate::parser::{AgentMatch, GOOGLE, Profile, SIZE_LIMIT};
use crate::policy::crawlers::{CRAWLERS, Crawler, Obedience, Purpose, product_token};
use crate::policy::memory_estimate::TooDense;
use crate::policy::url::NotAUrl;
use crate::policy::{
    AccessLevel, Basis, Chosen, Circumstances, Decision, LazyMatcher, Policy, Selection, Verdict,
    Visit,
};
use crate::span::Span;

/// Who asks about which URLs.
#[derive(Clone, Copy, Debug)]
pub struct Question<'q> {
    /// A product token, or a whole `User-Agent` header.
    pub agent: &'q str,
    /// URLs, or paths that start with `/`.
    pub urls: &'q [String],
    /// Which parser to use. By default it is Google's, with other crawlers found by whole token.
    pub parser: Option<&'static Profile>,
    /// Whether to hand the agent and URLs to the parser untouched, and ignore the status.
    pub is_raw: bool,
    /// Whether to take a refusal for what crawlers get too.
    pub trusts_status: bool,
}

/// The answers to a [`Question`].
#[derive(Debug)]
pub struct Answers {
    /// Whose verdicts they are.
    pub profile: &'static Profile,
    /// One for each URL.
    pub verdicts: Vec<Result<ExplainedVerdict, NotAUrl>>,
    /// Which group applied and why: a sentence each, escaped.
    pub context: Vec<String>,
    /// Why the verdicts may not be those that the author meant: a line each, escaped.
    pub warnings: Vec<String>,
}

/// Why a [`Question`] has no answer.
#[derive(Debug, thiserror::Error)]
pub enum Unanswerable {
    /// The response does not say which rules crawlers have.
    #[error(transparent)]
    Obstacle(#[from] Obstacle),
    /// The parser would need too much memory.
    #[error(transparent)]
    TooDense(#[from] TooDense),
    /// The agent has no product token.
    #[error("the agent is empty; name a crawler, such as Googlebot")]
    EmptyAgent,
    /// The agent names several crawlers.
    #[error("{} is a list; check one crawler at a time", quoted(.0))]
    AgentList(String),
}

/// Says whether the agent may fetch each URL.
pub fn check(report: &Report<'_>, question: Question<'_>) -> Result<Answers, Unanswerable> {
    let document = &report.document;
    let urls: Vec<String> = question.urls.iter().map(|url| urls::redact(url)).collect();
    let obstacle = document.response.and_then(|response| {
        if question.is_raw {
            Obstacle::incomplete(response, document.body)
        } else {
            Obstacle::first(response, document.body, &urls, question.trusts_status)
        }
    });
    if let Some(obstacle) = obstacle {
        return Err(obstacle.into());
    }
    let profile = question.parser.unwrap_or(&GOOGLE);
    let policy = policy_of(profile, document)?;
    let (verdicts, context) = if question.is_raw {
        ask_parser(&policy, document, question)
    } else {
        let visit = visit(&policy, document, question)?;
        let verdicts = urls.into_iter().map(|url| {
            let decision = visit.ask(&url)?;
            Ok(ExplainedVerdict::new(url, decision, &visit.selection, document.body))
        });
        (verdicts.collect(), visit_sentences(&visit, document))
    };
    Ok(Answers { profile, verdicts, context, warnings: damage(report) })
}

fn visit<'p>(
    policy: &'p Policy<'p>,
    document: &Document<'_>,
    Question { agent, parser, .. }: Question<'_>,
) -> Result<Visit<'p>, Unanswerable> {
    let token = product_token(agent);
    if token.is_empty() {
        return Err(Unanswerable::EmptyAgent);
    }
    // Such a list would pass for one crawler that has no group, unless the file has it too.
    let is_written = policy.agents.iter().any(|it| it.name.eq_ignore_ascii_case(token.as_bytes()));
    if token.contains(',') && !is_written {
        return Err(Unanswerable::AgentList(token.to_owned()));
    }
    let circumstances = Circumstances {
        parser_named: parser.is_some(),
        ..Circumstances::of(document.body, document.response)
    };
    Ok(Visit::new(policy, agent, circumstances))
}

/// The parser's own verdicts, and their context.
fn ask_parser(
    policy: &Policy<'_>,
    document: &Document<'_>,
    Question { agent, urls, .. }: Question<'_>,
) -> (Vec<Result<ExplainedVerdict, NotAUrl>>, Vec<String>) {
    let (selection, matcher) = (policy.select(agent), LazyMatcher::default());
    let verdicts = urls.iter().map(|url| {
        let decision = matcher.decide(&selection, url);
        Ok(ExplainedVerdict::new(urls::redact(url), decision, &selection, document.body))
    });
    let context = policy.exception.is_none().then(|| group_sentence(agent, &selection));
    (verdicts.collect(), context.into_iter().collect())
}

/// A verdict, in words that a report can show as they are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExplainedVerdict {
    /// The URL as it was given. Not escaped.
    pub url: String,
    /// The answer.
    pub verdict: Verdict,
    /// The number of the deciding line.
    pub line: Option<usize>,
    /// The bytes of the deciding rule.
    pub span: Option<Span>,
    /// What decided.
    pub reason: String,
}

impl ExplainedVerdict {
    /// Puts a decision that `selection` made about `body` into words.
    pub fn new(
        url: String,
        decision: Decision<'_>,
        selection: &Selection<'_>,
        body: &[u8],
    ) -> Self {
        let exception = selection.policy().exception;
        let reason = match decision.basis {
            Basis::Rule(rule) => {
                let written = escape::excerpt(rule.span.of(body), 120);
                let implied =
                    rule.implied.then(|| format!(", which also matches {}", quoted(&rule.pattern)));
                format!("line {}: {written}{}", rule.line, implied.unwrap_or_default())
            }
            Basis::NoRule => "no rule matches".to_owned(),
            Basis::Exception => match exception {
                Some(exception) => {
                    format!("the parser raises {} on line {}", exception.name, exception.line)
                }
                None => "the parser raises ValueError on this URL".to_owned(),
            },
            Basis::RobotsTxt => "/robots.txt itself is always allowed".to_owned(),
            Basis::Status(status @ (429 | 500..)) if decision.verdict == Verdict::Disallow => {
                format!("status {status} closes the site; the ban is temporary")
            }
            Basis::Status(status) if decision.verdict == Verdict::Disallow => {
                format!("status {status} closes the site")
            }
            Basis::Status(status) => format!("status {status} counts as no robots.txt"),
            Basis::TooLargeForYandex => "Yandex ignores a file over 500 KB".to_owned(),
            Basis::IgnoresFile => "this fetcher is documented to ignore robots.txt".to_owned(),
        };
        let (line, span) = decision.rule().map(|rule| (rule.line, rule.span)).unzip();
        Self { url, verdict: decision.verdict, line, span, reason }
    }
}

/// What `parser` recovers from the unmasked body. The document already holds Google's policy.
pub fn policy_of<'r, 'a>(
    parser: &'static Profile,
    document: &'r Document<'a>,
) -> Result<Cow<'r, Policy<'a>>, TooDense> {
    let unmasked = document.unmasked_body();
    if parser == document.policy.profile && !document.is_masked() {
        return Ok(Cow::Borrowed(&document.policy));
    }
    Policy::try_parse(parser, until(unmasked, document.whole_lines().len())).map(Cow::Owned)
}

/// Why a response does not say what a crawler would do about a URL.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    /// The answer may be meant for us alone.
    #[error("we were refused ({0}), and crawlers may see something else")]
    Refused(Refusal),
    /// It is a redirect, with this status, that was not followed.
    #[error("status {0} points elsewhere, so the rules are not in this response")]
    Elsewhere(u16),
    /// It had a body, and the evidence has none of it.
    #[error("the body is missing from this response; `curl -I` saves none, and `curl -i` does")]
    NoBody,
    /// The evidence has only a part of the body.
    #[error("the body is incomplete: {0} [incomplete-body]")]
    Incomplete(Loss),
    /// The URL is on another site.
    #[error("{url} is outside {site}, the only origin that this file governs")]
    Foreign {
        /// The URL, without credentials.
        url: String,
        /// The origin of the file.
        site: String,
    },
}

impl Obstacle {
    /// The first obstacle to a verdict on the URLs that are `asked` about. A refusal is none if
    /// the caller `trusts_status`.
    pub fn first(
        response: &Response,
        body: &[u8],
        asked: &[String],
        trusts_status: bool,
    ) -> Option<Self> {
        obstacles(response, body, asked)
            .find(|it| !(trusts_status && matches!(it, Self::Refused(_))))
    }

    /// The obstacle, if the body is incomplete.
    pub fn incomplete(response: &Response, body: &[u8]) -> Option<Self> {
        let is_saved = response.provenance == Provenance::Saved;
        Some(match response.cut()? {
            Loss::Short { received: 0, .. } if is_saved && body.is_empty() => Self::NoBody,
            loss => Self::Incomplete(loss),
        })
    }
}

/// All that stands in the way of a verdict on the URLs that are `asked` about.
fn obstacles(response: &Response, body: &[u8], asked: &[String]) -> impl Iterator<Item = Obstacle> {
    let origin = |url: &str| Url::parse(url).ok().map(|url| url.origin());
    let foreign = response.requested_url().and_then(origin).and_then(|site| {
        let url = asked.iter().find(|url| origin(url).is_some_and(|other| other != site))?;
        Some(Obstacle::Foreign { url: urls::redact(url), site: site.ascii_serialization() })
    });
    let refused = response.refusal(body).map(Obstacle::Refused);
    let is_elsewhere = response.access() == Access::Elsewhere;
    let is_file = response.access() == Access::Success;
    refused
        .into_iter()
        .chain(is_elsewhere.then_some(Obstacle::Elsewhere(response.status)))
        .chain(Obstacle::incomplete(response, body).filter(|_| is_file))
        .chain(foreign)
}

/// Which group the parser applies to `agent`, as a sentence.
pub fn group_sentence(agent: &str, selection: &Selection<'_>) -> String {
    let is_wget = selection.policy().profile.agent_match == AgentMatch::Wget;
    let agent = match agent {
        _ if is_wget => "Wget, the only name that wget asks under,",
        "*" => "A crawler that the file does not name",
        named => named,
    };
    let agent = escape::excerpt(agent, 80);
    let place = |name: &[u8], line| match selection.groups.len() {
        1 => format!("the group for {} (line {line})", quoted(name)),
        groups => format!("{groups} groups for {} (from line {line})", quoted(name)),
    };
    match selection.chosen {
        Chosen::ByName(by) => format!("{agent} follows {}.", place(by.name, by.line)),
        Chosen::ByStar(by) => {
            format!("{agent} has no group of its own, so it follows {}.", place(by.name, by.line))
        }
        Chosen::Nothing => format!("{agent} has no group, and there is none for `*`."),
    }
}

/// Which group a crawler follows and why, then what else its operator documents: a sentence each.
pub fn visit_sentences(visit: &Visit<'_>, document: &Document<'_>) -> Vec<String> {
    let token = escape::excerpt(&visit.token, 80);
    let is_unselected = matches!(visit.selection.chosen, Chosen::Nothing);
    let ignores_star = is_unselected && visit.crawler.is_some_and(|crawler| !crawler.obeys_star);
    let is_moot = visit.blanket.is_some() || visit.selection.policy().exception.is_some();
    let mut sentences = Vec::new();
    match visit.fallback {
        _ if is_moot => {}
        Some(fallback) => {
            sentences
                .push(format!("{token} has no group of its own, and falls back to `{fallback}`."));
            sentences.push(group_sentence(fallback, &visit.selection));
        }
        None if ignores_star => {
            sentences.push(format!("{token} has no group of its own, and ignores `*`."));
        }
        None => sentences.push(group_sentence(&visit.token, &visit.selection)),
    }
    if let Some(crawler) = visit.crawler {
        sentences.extend(caveats(crawler, document));
        if ignores_star
            || visit.fallback.is_some()
            || (visit.blanket.is_some() && document.is_served())
        {
            let how = if crawler.first_hand { "" } else { ", at second hand" };
            sentences.push(format!("Known from documents only{how}: {}", crawler.source));
        }
    }
    let is_googles = visit.crawler.is_some_and(Crawler::is_googles);
    let is_yandexs = visit.crawler.is_some_and(Crawler::is_yandexs);
    if !document.is_served() && !is_googles && !is_yandexs {
        sentences.push(format!("How {token} itself treats this status is unconfirmed."));
    }
    sentences
}

fn caveats(crawler: &Crawler, document: &Document<'_>) -> Vec<String> {
    let token = crawler.token;
    let mut caveats = Vec::new();
    if !crawler.fetches {
        caveats.push(format!(
            "{token} is a token for robots.txt, not a crawler: it sends no request."
        ));
    }
    match crawler.obedience {
        Obedience::MayIgnore => {
            caveats.push(format!("Its operator says that {token} may not obey."));
        }
        Obedience::Unstated => caveats.push(format!("Whether {token} obeys is unconfirmed.")),
        Obedience::Obeys | Obedience::Ignores => {}
    }
    caveats.extend(crawler.remark.map(|remark| format!("About {token}: {remark}.")));
    if crawler.is_yandexs() {
        if (500_001..=SIZE_LIMIT).contains(&document.body.len()) {
            caveats.push("Yandex ignores a file over 500 KB; whether that is 500,000 or 512,000 bytes is unconfirmed, and this file lies between.".to_owned());
        }
        let mut chars = document.body.utf8_chunks().flat_map(|chunk| chunk.valid().chars());
        if document.byte_classes.non_ascii && chars.any(|c| matches!(c, '\u{400}'..='\u{4ff}')) {
            caveats.push("Yandex forbids Cyrillic anywhere in the file, comments included; what it does with this one is unconfirmed.".to_owned());
        }
    }
    caveats
}

/// Why verdicts from this file may not be the ones that its author meant: a line each.
pub fn damage(report: &Report<'_>) -> Vec<String> {
    if !report.document.is_served() {
        return vec![report.summary().description];
    }
    let mut codes = Vec::new();
    let damaging = report.findings.iter().filter(|finding| match finding.code.family {
        Family::Policy | Family::Security => false,
        _ => {
            finding.severity == Severity::Error
                || ["html-page", "incomplete-body"].contains(&finding.code.name)
        }
    });
    let first_of_each = damaging.filter(|finding| {
        let is_new = !codes.contains(&finding.code);
        codes.extend(is_new.then_some(finding.code));
        is_new
    });
    first_of_each.map(|finding| format!("{} [{}]", finding.message, finding.code.name)).collect()
}

/// The access level of each search and AI crawler that does not ignore the file, by Google's parser.
/// An incomplete file gives none.
pub fn access_levels(document: &Document<'_>) -> Vec<(&'static Crawler, AccessLevel)> {
    if document.cut.is_some() {
        return Vec::new();
    }
    let circumstances = Circumstances::of(document.body, document.response);
    let shown = CRAWLERS.iter().filter(|crawler| {
        matches!(
            crawler.purpose,
            Purpose::Search | Purpose::AiTraining | Purpose::AiSearch | Purpose::AiUser
        ) && crawler.obedience != Obedience::Ignores
    });
    // Most crawlers follow the same groups, whose level is worked out only once.
    let mut known: Vec<(Visit<'_>, AccessLevel)> = Vec::new();
    let mut level_of = |crawler: &Crawler| {
        let visit = Visit::new(&document.policy, crawler.token, circumstances);
        if let Some((_, access_level)) =
            known.iter().find(|(seen, _)| seen.follows_same_rules(&visit))
        {
            return *access_level;
        }
        let access_level = visit.access_level();
        known.push((visit, access_level));
        access_level
    };
    shown.map(|crawler| (crawler, level_of(crawler))).collect()
}
