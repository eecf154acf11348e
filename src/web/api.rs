//! The questions that the page asks. The library answers each, and templates put it into words.

use askama::Template;
use serde::Serialize;

use super::editor::{self, Notation};
use super::reply::{Problem, Reply};
use super::upload::Query;
use crate::analysis::Report;
use crate::escape;
use crate::input::LoadedInput;
use crate::input::fetch::Fetcher;
use crate::jobs::check::{Answers, Question, check};
use crate::jobs::fix::{self, Revive};
use crate::limits::Limits;
use crate::parser::Profile;
use crate::report::{self, html};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    /// The evidence of fetching the URL in the request's body.
    Fetch,
    /// The body as text for the editor.
    Open,
    /// The report, in two parts for the page.
    Scan,
    /// The report as a file.
    Report,
    /// The verdicts on some URLs.
    Check,
    /// The repaired file, and the account of the repair.
    Fix,
    /// The body, with any edits.
    Body,
}

#[derive(Serialize)]
struct Opened {
    /// `None` if the body is too large to edit.
    editable: Option<(String, Notation)>,
    status: Option<u16>,
    media_type: Option<String>,
}

#[derive(Serialize)]
struct Scanned {
    answer: String,
    details: String,
}

#[derive(Serialize)]
struct Repaired {
    text: String,
    account: String,
}

#[derive(Template)]
#[template(path = "verdicts.html", config = "src/report/html/askama.toml")]
struct Verdicts {
    answers: Answers,
}

impl Job {
    pub fn at(path: &str) -> Option<Self> {
        Some(match path.strip_prefix("/api/")? {
            "fetch" => Self::Fetch,
            "open" => Self::Open,
            "scan" => Self::Scan,
            "report" => Self::Report,
            "check" => Self::Check,
            "fix" => Self::Fix,
            "body" => Self::Body,
            _ => return None,
        })
    }

    pub fn run(self, query: &Query, bytes: &[u8], fetcher: &Fetcher) -> Result<Reply, Problem> {
        let max_size = fetcher.max_size;
        let loaded = || query.loaded(bytes, max_size);
        match self {
            Self::Fetch => fetch(&String::from_utf8_lossy(bytes), fetcher),
            Self::Open => Reply::json(&open(&loaded()?)),
            Self::Scan => scan(&loaded()?, max_size),
            Self::Report => offline_report(&loaded()?, max_size),
            Self::Check => ask(query, &analyze(&loaded()?, max_size)),
            Self::Fix => repair(query, &loaded()?, max_size),
            Self::Body => Ok(Reply::bytes(loaded()?.body)),
        }
    }
}

fn analyze(loaded: &LoadedInput, max_size: usize) -> Report<'_> {
    loaded.report(Limits { max_size, ..Limits::default() }, None)
}

fn fetch(typed: &str, fetcher: &Fetcher) -> Result<Reply, Problem> {
    let typed = typed.trim();
    let url = if typed.contains("://") { typed.to_owned() } else { format!("https://{typed}") };
    let capture = fetcher.fetch(&url).map_err(|error| {
        let (name, error) = (crate::input::name(url.as_ref()), format!("{error:#}"));
        let is_guarded = fetcher.public_only && error.ends_with("not a public address");
        let hint = if is_guarded { "; serve --allow-private permits it" } else { "" };
        Problem::bad(format!("{}: {error}{hint}.", escape::excerpt(&name, 200)))
    })?;
    Ok(Reply::bytes(capture.to_bytes()))
}

fn open(LoadedInput { body, response, .. }: &LoadedInput) -> Opened {
    let media_type = response.as_ref().and_then(|response| response.header("content-type"));
    Opened {
        editable: editor::to_text(body),
        status: response.as_ref().map(|response| response.status),
        media_type: media_type.map(|value| escape::excerpt(value, 100).to_string()),
    }
}

fn scan(loaded: &LoadedInput, max_size: usize) -> Result<Reply, Problem> {
    let report = analyze(loaded, max_size);
    let view = html::view(loaded.origin(), &report);
    let answer = html::Answer::new(&view, html::Medium::Served).render()?;
    let details = html::Details::new(&view, html::Medium::Served).render()?;
    Reply::json(&Scanned { answer, details })
}

fn offline_report(loaded: &LoadedInput, max_size: usize) -> Result<Reply, Problem> {
    let mut file = Vec::new();
    html::write(&mut file, loaded.origin(), &analyze(loaded, max_size))
        .map_err(Problem::internal)?;
    Ok(Reply::bytes(file))
}

fn ask(query: &Query, report: &Report<'_>) -> Result<Reply, Problem> {
    let agent =
        query.get("agent").ok_or_else(|| Problem::bad("Name a crawler, such as Googlebot."))?;
    let parser = query.get("parser").map(Profile::named).transpose().map_err(Problem::bad)?;
    let urls = query.get("urls").unwrap_or_default().lines().map(str::trim);
    let urls: Vec<String> = urls.filter(|url| !url.is_empty()).map(str::to_owned).collect();
    let question = Question { agent, urls: &urls, parser, is_raw: false, trusts_status: false };
    let answers =
        check(report, question).map_err(|error| Problem::bad(format!("No verdict: {error}.")))?;
    Reply::json(&Verdicts { answers }.render()?)
}

fn repair(query: &Query, loaded: &LoadedInput, max_size: usize) -> Result<Reply, Problem> {
    let revive = if query.get("revive").is_some() { Revive::All } else { Revive::Nothing };
    let options = fix::Options { revive, max_size: Some(max_size), ..fix::Options::default() };
    let repair = fix::fix(&loaded.body, loaded.response.as_ref(), &options)
        .map_err(|refusal| Problem::bad(format!("Not repaired: {refusal}.")))?;
    let mut account = Vec::new();
    report::fix::write(&mut account, &loaded.source, &repair, report::text::Options::default())
        .map_err(Problem::internal)?;
    let account = String::from_utf8_lossy(&account).into_owned();
    Reply::json(&Repaired { text: repair.text, account })
}
