//! `check`: may this crawler fetch these URLs?

use std::ffi::{OsStr, OsString};

use anyhow::{Context, Result, bail, ensure};
use url::Url;

use super::{Exit, Format, Output, SourceArgs, Trust, complain, parser_names, trust};
use crate::escape::quoted;
use crate::http::urls;
use crate::input;
use crate::input::list::{Column, Content, List};
use crate::jobs::check::{Answers, Question, Unanswerable, check};
use crate::parser::Profile;
use crate::policy::Verdict;
use crate::policy::url::request_target;
use crate::report::check::CheckReport;

/// Say whether a crawler may fetch a URL, and which line decides
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Exits with 1 if any URL is disallowed, or if the parser would raise an exception.

Examples:
  robotscope check robots.txt Googlebot /drafts/plan.html
  robotscope check robots.txt GPTBot --urls list.txt --format json
  robotscope check https://example.com/private/page")]
pub struct Args {
    /// A file, a URL, or `-`. A URL alone is checked for Googlebot against its site's robots.txt
    #[arg(value_name = "INPUT")]
    input: OsString,

    /// A product token such as Googlebot, or a whole User-Agent header
    agent: Option<String>,

    /// URLs of any scheme, or paths that start with `/`
    #[arg(value_name = "URL")]
    urls: Vec<String>,

    /// A file with more URLs: one to a line, a CSV or TSV table, or a sitemap
    #[arg(long = "urls", value_name = "FILE")]
    list: Option<OsString>,

    /// Read that file as a table, and take the column with this heading or number
    #[arg(long, requires = "list")]
    column: Option<Column>,

    /// Whose reading to use [default: google, finding other crawlers under their whole token]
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

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let (input, agent, urls) = self.question()?;
        let inputs: Vec<&OsStr> =
            [Some(&*input), self.list.as_deref()].into_iter().flatten().collect();
        let loaded = self.source.load_beside(&input, &inputs, &self.output)?;
        let report = self.source.analyze(&loaded);
        let question = Question {
            agent,
            urls: &urls,
            parser: self.parser,
            is_raw: self.raw,
            trusts_status: self.trust.trust_status,
        };
        let Answers { profile, verdicts, context, warnings } =
            check(&report, question).map_err(|error| match error {
                Unanswerable::Obstacle(obstacle) => trust::explain(obstacle, &loaded.source),
                other => other.into(),
            })?;
        let verdicts = verdicts.into_iter().collect::<Result<Vec<_>, _>>()?;
        for warning in warnings {
            complain("warning", format_args!("{}: {warning}", loaded.source));
        }
        let is_refused = verdicts.iter().any(|explained| explained.verdict != Verdict::Allow);
        let result = CheckReport { agent, profile, context, verdicts };
        self.output.write(&inputs, |out, palette| match self.format {
            Format::Text => result.write_text(out, palette),
            Format::Json => result.write_json(out),
        })?;
        Ok(Exit::flagged_if(is_refused))
    }

    /// Which file to read, who asks, and about what.
    fn question(&self) -> Result<(OsString, &str, Vec<String>)> {
        let mut urls = self.urls.clone();
        if let Some(list) = &self.list {
            ensure!(
                list != "-" || self.input != "-",
                "INPUT and --urls cannot both be standard input"
            );
            urls.extend(self.read_list(list)?);
        }
        let agent = self.agent.as_deref();
        if let Some(agent) =
            agent.filter(|agent| !self.raw && (agent.starts_with('/') || urls::is_http(agent)))
        {
            bail!("the agent comes before the URLs: check INPUT Googlebot {}", urls::redact(agent));
        }
        match (input::as_url(&self.input), agent) {
            (Some(page), _) if urls.is_empty() => {
                let file = Url::parse(page).and_then(|page| page.join(urls::ROBOTS_PATH));
                let file =
                    file.with_context(|| format!("{} is not a URL", quoted(&urls::redact(page))))?;
                Ok((String::from(file).into(), agent.unwrap_or("Googlebot"), vec![page.to_owned()]))
            }
            (_, Some(agent)) if !urls.is_empty() => Ok((self.input.clone(), agent, urls)),
            (_, None) if self.list.is_some() => {
                bail!("name an agent: check {} Googlebot --urls FILE", input::name(&self.input))
            }
            _ => bail!(
                "name an agent and a URL: check {} Googlebot /some/page",
                input::name(&self.input)
            ),
        }
    }

    fn read_list(&self, file: &OsStr) -> Result<Vec<String>> {
        let List { entries, assumptions } = List::read(file, Content::Urls, self.column.as_ref())?;
        let name = input::name(file);
        ensure!(!entries.is_empty(), "{name} lists no URL");
        if !self.raw {
            for entry in &entries {
                request_target(&urls::redact(&entry.text))
                    .with_context(|| format!("{name}: line {}", entry.line))?;
            }
        }
        for assumption in assumptions {
            complain("warning", assumption);
        }
        Ok(entries.into_iter().map(|entry| entry.text).collect())
    }
}
