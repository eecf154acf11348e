//! Running an experiment through the same code that answers the commands.

use std::convert::Infallible;

use super::{AGENT, Experiment, Question, Sample};
use crate::analysis::{Summary, analyze};
use crate::checks::{Code, Severity};
use crate::document::Document;
use crate::http::Message;
use crate::jobs::check::{ExplainedVerdict, delivered};
use crate::jobs::replay::{Entry, Ranges, Replay, Scope, Verifier};
use crate::limits::DEFAULT_MAX_SIZE;
use crate::parser::{PROFILES, Profile};
use crate::policy::crawlers::Crawler;
use crate::policy::{Circumstances, Verdict, Visit};
use crate::words;

/// The result of an experiment.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The short answer for its sample.
    pub summary: Summary,
    /// The share of the sample that groups and rules take up, from 0 to 1.
    pub directive_share: f64,
    /// The codes of the findings, worst first.
    pub findings: Vec<(&'static Code, Severity)>,
    /// The question, as a sentence.
    pub question: String,
    /// The answers. Parsers that give the same one for the same reason share a row.
    pub observations: Vec<Observation>,
    /// The arguments that make `robotscope` show it, in the folder of the samples.
    pub command: Vec<String>,
}

/// One answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Observation {
    /// The parsers, the crawler or the client.
    pub who: String,
    /// The verdict, if the question was about a URL.
    pub verdict: Option<Verdict>,
    /// The answer in a word.
    pub outcome: &'static str,
    /// What decided.
    pub reason: String,
}

impl Experiment {
    /// Analyses the sample, and asks the question.
    pub fn run(&self) -> Outcome {
        let bytes = self.sample.bytes();
        let is_saved = self.sample.name.rsplit('.').next() == Some("http");
        let saved = is_saved.then(|| Message::from_saved(&bytes, DEFAULT_MAX_SIZE).ok()).flatten();
        let report = match &saved {
            Some(message) => analyze(&message.body, Some(&message.response)),
            None => analyze(&bytes, None),
        };
        let (document, file) = (&report.document, self.sample.name);
        let (question, observations, command) = match self.question {
            Question::Parsers(url) => (
                format!("May {url} be fetched?"),
                ask_parsers(document, AGENT, url),
                format!("check {file} {AGENT} {url} --parser google"),
            ),
            Question::ParsersAs(agent, url) => (
                format!("May {agent} fetch {url}?"),
                ask_parsers(document, agent, url),
                format!("check {file} {agent} {url} --parser google"),
            ),
            Question::Crawlers(agents, url) => (
                format!("May {url} be fetched, by each crawler's documentation?"),
                agents.iter().filter_map(|agent| ask(document, None, agent, url)).collect(),
                format!("check {file} {} {url}", agents.last().unwrap_or(&AGENT)),
            ),
            Question::Log { log, ranges, bait } => (
                format!("Who in {} is what it says?", log.name),
                replay(document, log, ranges, bait).unwrap_or_default(),
                format!(
                    "logs {file} {} --bait {bait} --ranges Googlebot={}",
                    log.name, ranges.name
                ),
            ),
        };
        let groups = report.grouped_findings();
        let findings = groups.iter().map(|(tally, _)| (tally.code, tally.severity)).collect();
        Outcome {
            summary: report.summary(),
            directive_share: report.directive_share(),
            findings,
            question,
            observations,
            command: command.split(' ').map(str::to_owned).collect(),
        }
    }
}

fn ask_parsers(document: &Document<'_>, agent: &str, url: &str) -> Vec<Observation> {
    let mut rows: Vec<Observation> = Vec::new();
    let parsers = PROFILES.into_iter().filter(|parser| parser.can_ask_as(agent));
    for answer in parsers.filter_map(|parser| ask(document, Some(parser), agent, url)) {
        match rows.iter_mut().find(|row| row.reason == answer.reason) {
            Some(row) => row.who.extend([", ", &answer.who]),
            None => rows.push(answer),
        }
    }
    rows
}

fn ask(
    document: &Document<'_>,
    parser: Option<&'static Profile>,
    agent: &str,
    url: &str,
) -> Option<Observation> {
    let (delivery, policy) =
        delivered(parser.unwrap_or(Crawler::parser_for(agent)), document).ok()?;
    let visit = Visit::new(
        &policy,
        agent,
        Circumstances { parser_named: parser.is_some(), ..delivery.circumstances },
    );
    let ExplainedVerdict { verdict, reason, .. } = ExplainedVerdict::new(
        url.to_owned(),
        visit.ask(url).ok()?,
        &visit.selection,
        document.body,
    );
    let who = parser.map_or(agent, |parser| parser.name).to_owned();
    Some(Observation { who, verdict: Some(verdict), outcome: verdict.name(), reason })
}

fn replay(
    document: &Document<'_>,
    log: &Sample,
    ranges: &Sample,
    bait: &str,
) -> Option<Vec<Observation>> {
    let scope = Scope { baits: vec![bait.to_owned()], ..Scope::default() };
    let mut replay = Replay::new(&document.policy, Circumstances::default(), scope).ok()?;
    for entry in log.bytes().split(|&byte| byte == b'\n').filter_map(Entry::parse) {
        replay.add(&entry).ok()?;
    }
    let mut clients = replay.finish().ok()?.clients;
    let ranges = Ranges::parse(&String::from_utf8_lossy(&ranges.bytes())).ok()?;
    let verifier =
        Verifier { lists: vec![("Googlebot".to_owned(), ranges)], ..Verifier::default() };
    let Ok(()) = verifier.verify(&mut clients, |_| Ok::<_, Infallible>(Vec::new()));
    let observations = clients.iter().map(|client| Observation {
        who: format!("{} at {}", client.agent.name, client.address),
        verdict: None,
        outcome: client.identity().name(),
        reason: format!(
            "{}, {} of them for the bait",
            words::count(client.tally.requests, "request"),
            client.tally.bait_hits
        ),
    });
    Some(observations.collect())
}
