//! The verdicts on the URLs that the user tests.

use std::slice;

use askama::Template;

use super::editor::{Layout, Range};
use super::request::Form;
use crate::analysis::Report;
use crate::http::urls;
use crate::jobs::check::{self, ExplainedVerdict, Obstacle, Question};
use crate::parser::Profile;
use crate::policy::Verdict;
use crate::words;

/// How many rows are listed. All are counted.
const MAX_ROWS: usize = 3000;

#[derive(Default, Template)]
#[template(path = "verdicts.html", config = "src/report/html/askama.toml")]
pub struct Verdicts {
    rows: Vec<Row>,
    /// Which groups applied and why: a sentence each.
    context: Vec<String>,
    warnings: Vec<String>,
    /// Why there are no verdicts at all.
    problem: Option<String>,
}

struct Row {
    /// A URL on another site has none, nor has text that is no URL.
    verdict: Option<Verdict>,
    url: String,
    /// Who asks, if several do.
    agent: Option<String>,
    reason: String,
    remark: Option<String>,
    /// The deciding rule.
    range: Option<Range>,
}

impl Verdicts {
    pub fn new(form: &Form, report: &Report<'_>, layout: &Layout) -> Self {
        let mut verdicts = Self::ask(form, report, layout)
            .unwrap_or_else(|problem| Self { problem: Some(problem), ..Self::default() });
        if verdicts.rows.len() > MAX_ROWS {
            verdicts.rows.sort_by_key(|row| row.verdict == Some(Verdict::Allow));
        }
        verdicts
    }

    fn ask(form: &Form, report: &Report<'_>, layout: &Layout) -> Result<Self, String> {
        let parser = Some(form.parser.as_str()).filter(|name| !name.is_empty());
        let parser = parser.map(Profile::named).transpose().map_err(|it| it.to_string())?;
        let mut agents = check::agents(form.agents.trim(), &report.document);
        // While a list is typed, it ends with a comma.
        if agents.len() > 1 {
            agents.pop_if(|last| last.is_empty());
        }
        let mut verdicts = Self::default();
        let urls = verdicts.own_urls(&form.urls, report);
        let mut columns = Vec::new();
        for &agent in &agents {
            let question =
                Question { agent, urls: &urls, parser, is_raw: false, trusts_status: false };
            let answers = check::check(report, question).map_err(|it| it.to_string())?;
            add_new(&mut verdicts.context, answers.context);
            add_new(&mut verdicts.warnings, answers.warnings);
            columns.push(((agents.len() > 1).then_some(agent), answers.verdicts.into_iter()));
        }
        for url in &urls {
            for (agent, results) in &mut columns {
                verdicts.rows.extend(results.next().map(|result| match result {
                    Ok(explained) => Row::new(explained, *agent, layout),
                    Err(error) => Row::without_verdict(url, error.to_string()),
                }));
            }
        }
        Ok(verdicts)
    }

    /// The URLs that the file governs. Each of the others gets a row that says so.
    fn own_urls(&mut self, lines: &str, Report { document, .. }: &Report<'_>) -> Vec<String> {
        let mut own = Vec::new();
        for url in lines.lines().map(str::trim).filter(|it| !it.is_empty()).map(urls::redact) {
            match document.response.and_then(|it| Obstacle::foreign(it, slice::from_ref(&url))) {
                Some(foreign) => self.rows.push(Row::without_verdict(&url, foreign.to_string())),
                None => own.push(url),
            }
        }
        own
    }

    /// Such as `2 allowed and 1 disallowed`.
    pub fn totals(&self) -> String {
        let kinds = [
            (Some(Verdict::Allow), "allowed"),
            (Some(Verdict::Disallow), "disallowed"),
            (Some(Verdict::Error), "with an exception"),
            (None, "with no verdict"),
        ];
        let parts = kinds.into_iter().filter_map(|(verdict, word)| {
            let count = self.rows.iter().filter(|row| row.verdict == verdict).count();
            (count > 0).then(|| format!("{} {word}", words::number(count)))
        });
        if self.problem.is_some() { "no verdict".to_owned() } else { words::list(parts) }
    }
}

impl Row {
    fn new(explained: ExplainedVerdict, agent: Option<&str>, layout: &Layout) -> Self {
        let ExplainedVerdict { url, verdict, span, reason, remark, .. } = explained;
        let (agent, range) = (agent.map(str::to_owned), span.map(|span| layout.range(span)));
        Self { verdict: Some(verdict), url, agent, reason, remark, range }
    }

    fn without_verdict(url: &str, reason: String) -> Self {
        Self { verdict: None, url: url.to_owned(), agent: None, reason, remark: None, range: None }
    }
}

fn add_new(sentences: &mut Vec<String>, more: Vec<String>) {
    for sentence in more {
        if !sentences.contains(&sentence) {
            sentences.push(sentence);
        }
    }
}
