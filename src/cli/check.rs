//! `check`: may this crawler fetch these URLs?

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};

use anyhow::{Context, Result, bail, ensure};
use url::Url;

use super::url_list::UrlList;
use super::{Exit, Output, SourceArgs, Trust, complain, ensure_one_stdin, parser_names, trust};
use crate::Report;
use crate::escape::quoted;
use crate::http::urls;
use crate::input::{self, list::Entry};
use crate::jobs::check::{Answers, Question, Unanswerable, agents, check};
use crate::parser::Profile;
use crate::policy::Verdict;
use crate::report::check::{CheckReport, Row};

/// Say whether a crawler may fetch a URL, and which line decides
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Exits with 1 if any URL is disallowed, or if the parser would raise an exception. With --expect, or an \
`expect` column in the table, it exits with 1 if any verdict is not the expected one.

Examples:
  robotscope check robots.txt Googlebot /drafts/plan.html
  robotscope check robots.txt GPTBot --urls list.txt --format json
  robotscope check robots.txt Googlebot,Bingbot /admin/ --expect disallow
  robotscope check robots.txt --urls expectations.csv --format csv
  robotscope check https://example.com/private/page")]
pub struct Args {
    /// A file, a URL, or `-`. A URL alone is checked for Googlebot against its site's robots.txt
    #[arg(value_name = "INPUT")]
    input: OsString,

    /// A product token such as Googlebot, several separated by commas, or a whole User-Agent header
    agent: Option<String>,

    /// URLs of any scheme, or paths that start with `/`
    #[arg(value_name = "URL")]
    urls: Vec<String>,

    #[command(flatten)]
    list: UrlList,

    /// The verdict that each URL must have, unless the table's `expect` column gives one
    #[arg(long, value_name = "VERDICT", value_parser = parse_expectation)]
    expect: Option<Verdict>,

    /// The parser to answer with [default: `crawler-commons` for `CCBot`, and otherwise `google`]
    #[arg(long, value_parser = parser_names())]
    parser: Option<&'static Profile>,

    /// Hand the agent and URLs to the parser untouched, and ignore the HTTP status
    #[arg(long)]
    raw: bool,

    #[command(flatten)]
    trust: Trust,

    /// The form of the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    source: SourceArgs,

    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Csv,
}

/// A URL, with who asks about it and what is expected.
struct Request {
    url: String,
    /// One agent, or several separated by commas.
    agents: String,
    expected: Option<Verdict>,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let inputs: Vec<&OsStr> =
            [Some(&*self.input), self.list.path()].into_iter().flatten().collect();
        ensure_one_stdin(&inputs)?;
        let (input, requests) = self.requests()?;
        let loaded = self.source.load_beside(&input, &inputs, &self.output)?;
        let result = self.answer(&self.source.analyze(&loaded), &loaded.source, &requests)?;
        self.output.write(&inputs, |out, palette| match self.format {
            Format::Text => result.write_text(out, palette),
            Format::Json => result.write_json(out),
            Format::Csv => result.write_csv(out),
        })?;
        Ok(Exit::flagged_if(result.rows.iter().any(Row::fails)))
    }

    /// Asks once for each agent, and gives the verdicts in the order of the requests.
    fn answer<'r>(
        &self,
        report: &Report<'_>,
        source: &str,
        requests: &'r [Request],
    ) -> Result<CheckReport<'r>> {
        let (mut rows, mut contexts, mut warned) = (Vec::new(), HashMap::new(), HashSet::new());
        for (agent, indices) in self.requests_by_agent(report, requests) {
            let urls: Vec<String> = indices.iter().map(|&it| requests[it].url.clone()).collect();
            let question = Question {
                agent,
                urls: &urls,
                parser: self.parser,
                is_raw: self.raw,
                trusts_status: self.trust.trust_status,
            };
            let Answers { verdicts, context, warnings } =
                check(report, question).map_err(|error| match error {
                    Unanswerable::Obstacle(obstacle) => trust::explain(obstacle, source),
                    other => other.into(),
                })?;
            for (index, explained) in indices.into_iter().zip(verdicts) {
                let expected = requests[index].expected;
                rows.push((
                    index,
                    Row { agent, parser: question.profile(), explained: explained?, expected },
                ));
            }
            for warning in warnings.into_iter().filter(|it| warned.insert(it.clone())) {
                complain("warning", format_args!("{source}: {warning}"));
            }
            contexts.insert(agent, context);
        }
        rows.sort_by_key(|&(index, _)| index);
        let rows = rows.into_iter().map(|(_, row)| row).collect();
        let overrides = report.document.overrides();
        Ok(CheckReport { rows, contexts, overrides })
    }

    /// Each agent in the order of its first mention, with the indices of its requests.
    fn requests_by_agent<'r>(
        &self,
        report: &Report<'_>,
        requests: &'r [Request],
    ) -> Vec<(&'r str, Vec<usize>)> {
        let (mut all, mut places) = (Vec::<(&str, Vec<usize>)>::new(), HashMap::new());
        for (index, request) in requests.iter().enumerate() {
            let list = request.agents.as_str();
            let agents = if self.raw { vec![list] } else { agents(list, &report.document) };
            for agent in agents {
                let place = *places.entry(agent).or_insert_with(|| {
                    all.push((agent, Vec::new()));
                    all.len() - 1
                });
                all[place].1.push(index);
            }
        }
        all
    }

    /// Which file to read, and what to ask.
    fn requests(&self) -> Result<(OsString, Vec<Request>)> {
        let entries = self.list.read(self.raw)?;
        let agent = self.agent.as_deref();
        if let Some(agent) =
            agent.filter(|agent| !self.raw && (agent.starts_with('/') || urls::is_http(agent)))
        {
            bail!("the agent comes before the URLs: check INPUT Googlebot {}", urls::redact(agent));
        }
        let request = |url: &str| Request {
            url: url.to_owned(),
            agents: agent.unwrap_or("Googlebot").to_owned(),
            expected: self.expect,
        };
        if self.urls.is_empty() && entries.is_empty() {
            let Some(page) = input::as_url(&self.input) else {
                bail!(
                    "name an agent and a URL: check {} Googlebot /some/page",
                    input::name(&self.input)
                )
            };
            let file = Url::parse(page).and_then(|page| page.join(urls::ROBOTS_PATH));
            let file =
                file.with_context(|| format!("{} is not a URL", quoted(&urls::redact(page))))?;
            return Ok((String::from(file).into(), vec![request(page)]));
        }
        let has_own_agent = |entry: &Entry| entry.agent.as_ref().is_some_and(|it| !it.is_empty());
        ensure!(
            agent.is_some() || entries.iter().any(has_own_agent),
            "name an agent: check {} Googlebot --urls FILE",
            input::name(&self.input)
        );
        if agent.is_some() && self.urls.is_empty() && entries.iter().all(has_own_agent) {
            complain("warning", "each row of the table names its agent, so AGENT is not used");
        }
        let name = self.list.path().map(input::name).unwrap_or_default();
        let listed = entries.into_iter().map(|entry| {
            let line = entry.line;
            self.listed_request(entry).with_context(|| format!("{name}: line {line}"))
        });
        let requests = self.urls.iter().map(|url| Ok(request(url))).chain(listed);
        Ok((self.input.clone(), requests.collect::<Result<_>>()?))
    }

    /// An empty cell takes its value from the command line.
    fn listed_request(&self, entry: Entry) -> Result<Request> {
        let agents = entry.agent.filter(|cell| !cell.is_empty()).or_else(|| self.agent.clone());
        let agents = agents.context("the agent is empty; fill it in, or name one after INPUT")?;
        ensure!(!agents.contains('\u{fffd}'), "the agent is not UTF-8; save the list as UTF-8");
        let expected = match entry.expect.as_deref() {
            None => self.expect,
            Some("") => {
                Some(self.expect.context("`expect` is empty; fill it in, or add --expect")?)
            }
            Some(cell) => Some(parse_expectation(cell)?),
        };
        Ok(Request { url: entry.text, agents, expected })
    }
}

fn parse_expectation(text: &str) -> Result<Verdict> {
    match text.to_ascii_lowercase().as_str() {
        "allow" | "allowed" => Ok(Verdict::Allow),
        "disallow" | "disallowed" | "blocked" => Ok(Verdict::Disallow),
        _ => bail!("{} is not a verdict; write `allow` or `disallow`", quoted(text)),
    }
}
