//! Verdicts for a crawler, with the reason for each and all that could make them mislead.

mod access_levels;
mod context;
mod explained;
mod obstacle;

use std::borrow::Cow;

pub use access_levels::access_levels;
pub use context::{damage, damage_for, delivery_sentence, group_sentence, visit_sentences};
pub use explained::ExplainedVerdict;
pub use obstacle::Obstacle;

use crate::analysis::Report;
use crate::bytes::until;
use crate::document::Document;
use crate::escape::quoted;
use crate::http::urls;
use crate::parser::{GOOGLE, Profile};
use crate::policy::crawlers::{Crawler, product_token};
use crate::policy::memory_estimate::TooDense;
use crate::policy::url::NotAUrl;
use crate::policy::{
    Basis, Chosen, Circumstances, Decision, Delivery, LazyMatcher, Policy, Verdict, Visit,
};

/// Who asks about which URLs.
#[derive(Clone, Copy, Debug)]
pub struct Question<'q> {
    /// A product token, or a whole `User-Agent` header.
    pub agent: &'q str,
    /// URLs, or paths that start with `/`.
    pub urls: &'q [String],
    /// Which parser to use. By default it is the crawler's own if that is known, or else Google's,
    /// with other crawlers found by whole token.
    pub parser: Option<&'static Profile>,
    /// Whether to hand the agent and URLs to the parser untouched, and ignore the status.
    pub is_raw: bool,
    /// Whether to take a refusal for what crawlers get too.
    pub trusts_status: bool,
}

impl Question<'_> {
    /// The parser that answers it.
    pub fn profile(&self) -> &'static Profile {
        let default = || if self.is_raw { &GOOGLE } else { Crawler::parser_for(self.agent) };
        self.parser.unwrap_or_else(default)
    }
}

/// The answers to a [`Question`].
#[derive(Debug)]
pub struct Answers {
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
    if question.is_raw {
        return ask_parser(report, question);
    }
    let profile = question.profile();
    let obstacle = document.response.and_then(|response| {
        Obstacle::first(profile, response, document.body, &urls, question.trusts_status)
    });
    if let Some(obstacle) = obstacle {
        return Err(obstacle.into());
    }
    let (delivery, policy) = delivered(profile, document)?;
    let visit = visit(&policy, delivery.circumstances, question)?;
    let mut warnings = damage_for(report, &delivery);
    let mut context = visit_sentences(&visit, document);
    context.extend(delivery_sentence(&delivery));
    if delivery.other_bytes.is_none() {
        context.extend(context::preferences(&visit, document, &urls));
    }
    context.extend(context::assumption(&visit, document).filter(|_| question.parser.is_none()));
    warnings.extend(context::typo_warning(&visit));
    let has_own_group = matches!(visit.selection.chosen, Chosen::ByName(_));
    let star = has_own_group.then(|| Visit::of_parser(policy.select("*")));
    let verdicts = urls.into_iter().map(|url| {
        let decision = visit.ask(&url)?;
        let remark = remark(document, decision, star.as_ref(), &url);
        let explained = ExplainedVerdict::new(
            url,
            decision,
            &visit.selection,
            delivery.quotable(document.body),
        );
        Ok(ExplainedVerdict { remark, ..explained })
    });
    Ok(Answers { verdicts: verdicts.collect(), context, warnings })
}

/// The agents in a list separated by commas. Spaces, `;` and `|` separate only known tokens. A whole
/// header is one agent, and so is a name with commas that the file has.
pub fn agents<'a>(list: &'a str, document: &Document<'_>) -> Vec<&'a str> {
    if list.contains([' ', ';', '|']) && Crawler::by_token(list).is_none() {
        let words: Vec<&str> =
            list.split([' ', ';', '|', ',']).filter(|it| !it.is_empty()).collect();
        if words.len() > 1 && words.iter().all(|word| Crawler::by_token(word).is_some()) {
            return words;
        }
    }
    if list.contains(['(', ';']) || is_written(&document.policy, list) {
        return vec![list];
    }
    list.split(',').map(str::trim).collect()
}

fn is_written(policy: &Policy<'_>, name: &str) -> bool {
    policy.agents.iter().any(|agent| agent.name.eq_ignore_ascii_case(name.as_bytes()))
}

/// Why a decision may surprise. `star` has the groups for `*`, if the crawler follows others.
fn remark(
    document: &Document<'_>,
    decision: Decision<'_>,
    star: Option<&Visit<'_>>,
    url: &str,
) -> Option<String> {
    let cut = document.rule_cut_by_limit();
    if cut.zip(decision.rule()).is_some_and(|(cut, deciding)| cut.span == deciding.span) {
        return Some(
            "this assumes that it keeps the start of the line that 500 KiB cuts".to_owned(),
        );
    }
    let is_by_rules = matches!(decision.basis, Basis::Rule(_) | Basis::NoRule);
    let star = star.filter(|_| is_by_rules && decision.verdict == Verdict::Allow)?;
    let refusing = star.ask(url).ok()?.rule().filter(|rule| !rule.allows)?;
    Some(format!("`*` would be refused by line {}, but a named group replaces it", refusing.line))
}

fn visit<'p>(
    policy: &'p Policy<'p>,
    circumstances: Circumstances,
    Question { agent, parser, .. }: Question<'_>,
) -> Result<Visit<'p>, Unanswerable> {
    let token = product_token(agent);
    if token.is_empty() {
        return Err(Unanswerable::EmptyAgent);
    }
    // Such a list would pass for one crawler that has no group, unless the file has it too.
    if token.contains(',') && !is_written(policy, token) {
        return Err(Unanswerable::AgentList(token.to_owned()));
    }
    let circumstances = Circumstances { parser_named: parser.is_some(), ..circumstances };
    Ok(Visit::new(policy, agent, circumstances))
}

/// The parser's own verdicts on the body.
fn ask_parser(report: &Report<'_>, question: Question<'_>) -> Result<Answers, Unanswerable> {
    let (document, Question { agent, urls, .. }) = (&report.document, question);
    if let Some(obstacle) = document.response.and_then(|it| Obstacle::incomplete(it, document.body))
    {
        return Err(obstacle.into());
    }
    let policy = policy_of(question.profile(), document)?;
    let (selection, matcher) = (policy.select(agent), LazyMatcher::default());
    let verdicts = urls.iter().map(|url| {
        let decision = matcher.decide(&selection, url);
        Ok(ExplainedVerdict::new(urls::redact(url), decision, &selection, document.body))
    });
    let context =
        Vec::from_iter(policy.exception.is_none().then(|| group_sentence(agent, &selection)));
    Ok(Answers { verdicts: verdicts.collect(), context, warnings: damage(report) })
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

/// What the client of `parser` hands to it, and what it recovers from that.
pub fn delivered<'r, 'a>(
    parser: &'static Profile,
    document: &'r Document<'a>,
) -> Result<(Delivery<'a>, Cow<'r, Policy<'a>>), TooDense> {
    let delivery = Delivery::to(parser, document.unmasked_body(), document.response);
    let policy = match delivery.other_bytes {
        Some(bytes) => Cow::Owned(Policy::try_parse(delivery.parser, bytes)?),
        None => policy_of(delivery.parser, document)?,
    };
    Ok((delivery, policy))
}
