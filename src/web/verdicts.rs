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
use crate::report::check::count_verdicts;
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
        // A list that is still being typed may have an extra comma.
        if agents.iter().any(|agent| !agent.is_empty()) {
            agents.retain(|agent| !agent.is_empty());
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
            let mut problem = None;
            for (agent, results) in &mut columns {
                match results.next() {
                    Some(Ok(explained)) => verdicts.rows.push(Row::new(explained, *agent, layout)),
                    Some(Err(error)) => problem = Some(error.to_string()),
                    None => {}
                }
            }
            verdicts.rows.extend(problem.map(|reason| Row::without_verdict(url, reason)));
        }
        Ok(verdicts)
    }

    /// The URLs that the file governs. Each other line gets a row that says why it has no verdict.
    fn own_urls(&mut self, lines: &str, Report { document, .. }: &Report<'_>) -> Vec<String> {
        let mut own = Vec::new();
        for url in lines.lines().map(str::trim).filter(|it| !it.is_empty()).map(urls::redact) {
            let foreign =
                document.response.and_then(|it| Obstacle::foreign(it, slice::from_ref(&url)));
            if has_several_urls(&url) {
                let reason = "this line has several URLs; put each on its own line".to_owned();
                self.rows.push(Row::without_verdict(&url, reason));
            } else if let Some(foreign) = foreign {
                self.rows.push(Row::without_verdict(&url, foreign.to_string()));
            } else {
                own.push(url);
            }
        }
        own
    }

    /// Such as `2 allowed and 1 disallowed`.
    pub fn totals(&self) -> String {
        if self.problem.is_some() {
            return "no verdict".to_owned();
        }
        count_verdicts(self.rows.iter().map(|row| row.verdict))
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

/// Whether the line lists several URLs. Tested as one path, only the first could match a rule.
fn has_several_urls(line: &str) -> bool {
    line.split_whitespace().skip(1).any(|word| word.starts_with('/') || urls::is_http(word))
}

fn add_new(sentences: &mut Vec<String>, more: Vec<String>) {
    for sentence in more {
        if !sentences.contains(&sentence) {
            sentences.push(sentence);
        }
    }
}
