//! Verdicts for a crawler, with the reason for each and all that could make them mislead.

use std::borrow::Cow;

use url::Url;

use crate::analysis::Report;
use crate::checks::{Family, Severity};
use crate::document::Document;
use crate::escape::{self, quoted};
use crate::http::{Access, Loss, Provenance, Refusal, Response, urls};
use crate::parser::{AgentMatch, Profile, SIZE_LIMIT};
use crate::policy::crawlers::{CRAWLERS, Crawler, Obedience, Purpose};
use crate::policy::memory_estimate::TooDense;
use crate::policy::{
    AccessLevel, Answer, Basis, Chosen, Circumstances, Policy, Selection, Verdict, Visit,
};

/// A verdict, in words that a report can show as they are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ruling {
    /// The URL as it was given. Not escaped.
    pub url: String,
    /// The answer.
    pub verdict: Verdict,
    /// The number of the deciding line.
    pub line: Option<usize>,
    /// What decided.
    pub reason: String,
}

impl Ruling {
    /// Puts an answer that `selection` gave about `body` into words.
    pub fn new(url: String, answer: Answer<'_>, selection: &Selection<'_>, body: &[u8]) -> Self {
        let exception = selection.policy().exception;
        let reason = match answer.basis {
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
            Basis::Status(status @ (429 | 500..)) if answer.verdict == Verdict::Disallow => {
                format!("status {status} closes the site; the ban is temporary")
            }
            Basis::Status(status) if answer.verdict == Verdict::Disallow => {
                format!("status {status} closes the site")
            }
            Basis::Status(status) => format!("status {status} counts as no robots.txt"),
            Basis::TooLargeForYandex => "Yandex ignores a file over 500 KB".to_owned(),
            Basis::IgnoresFile => "this fetcher is documented to ignore robots.txt".to_owned(),
        };
        Self { url, verdict: answer.verdict, line: answer.rule().map(|rule| rule.line), reason }
    }
}

/// What `parser` recovers from the body. The reading already holds Google's policy.
pub fn policy_of<'r, 'a>(
    parser: &'static Profile,
    document: &'r Document<'a>,
) -> Result<Cow<'r, Policy<'a>>, TooDense> {
    if parser == document.policy.profile {
        return Ok(Cow::Borrowed(&document.policy));
    }
    Policy::try_parse(parser, document.whole_lines()).map(Cow::Owned)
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
pub fn obstacles(
    response: &Response,
    body: &[u8],
    asked: &[String],
) -> impl Iterator<Item = Obstacle> {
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
        return vec![report.summary().headline];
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

/// The standing of each search and AI crawler that does not ignore the file, by Google's parser.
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
    // Most crawlers follow the same groups, which need judging only once.
    let mut judged: Vec<(Visit<'_>, AccessLevel)> = Vec::new();
    let mut level_of = |crawler: &Crawler| {
        let visit = Visit::new(&document.policy, crawler.token, circumstances);
        if let Some((_, access_level)) =
            judged.iter().find(|(seen, _)| seen.follows_same_rules(&visit))
        {
            return *access_level;
        }
        let access_level = visit.access_level();
        judged.push((visit, access_level));
        access_level
    };
    shown.map(|crawler| (crawler, level_of(crawler))).collect()
}
