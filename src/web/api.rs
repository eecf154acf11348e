//! The questions that the page asks. The library answers each, and templates put it into words.

use askama::Template;
use serde::Serialize;
use serde_json::json;

use super::address::Address;
use super::editor::wav;
use super::findings::{self, FindingList, Mark};
use super::pages::NumberedLesson;
use super::reply::{Problem, Reply};
use super::request::Request;
use super::verdicts::Verdicts;
use crate::http::urls;
use crate::jobs::fix::{self, Repair, Revive};
use crate::report::html::{self, Medium};
use crate::{edit, escape, report, words};

/// Answers the request in `bytes`. `max_size` is the largest body that is read.
pub fn answer(job: &str, bytes: &[u8], max_size: usize) -> Result<Reply, Problem> {
    let handler = match job {
        "address" => return address(bytes),
        "open" => open,
        "scan" => scan,
        "details" => details,
        "report" => offline_report,
        "body" => body,
        "sound" => sound,
        "fix" => apply_fix,
        "repair" => repair,
        _ => return Err(Problem::NotFound),
    };
    handler(&Request::parse(bytes, max_size)?)
}

/// What would be fetched, and tested, for what is typed into the site box.
fn address(typed: &[u8]) -> Result<Reply, Problem> {
    let Address { robots_txt, page } = Address::parse(typed)?;
    let robots_txt = urls::public(robots_txt);
    Reply::json(&json!({ "robotsTxt": robots_txt.as_str(), "page": page.map(String::from) }))
}

/// The base as text for the editor, and what the server said of the file.
fn open(request: &Request<'_>) -> Result<Reply, Problem> {
    let (editor, response) = (request.editor(), request.observed.as_ref());
    let media_type = response.and_then(|response| response.header("content-type"));
    Reply::json(&json!({
        "text": editor.text(),
        "notation": editor.description(),
        "observed": {
            "status": response.map(|response| response.status.to_string()),
            "mediaType": media_type.map(|value| escape::excerpt(value, 100).to_string()),
        },
    }))
}

#[derive(Template)]
#[template(path = "summary.html", config = "src/report/html/askama.toml")]
struct Summary<'a> {
    lesson: Option<NumberedLesson>,
    answer: html::Answer<'a>,
    cautions: Vec<String>,
    /// The noun for a sound that can be played.
    sound: Option<&'static str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Scanned<'a> {
    summary: String,
    findings: String,
    finding_count: String,
    verdicts: String,
    verdict_totals: String,
    marks: Vec<Mark<'a>>,
    renumbered_rows: Vec<[usize; 2]>,
}

/// All that follows a keystroke.
fn scan(request: &Request<'_>) -> Result<Reply, Problem> {
    let input = request.input()?;
    let (report, layout) = (input.report(), &input.layout);
    let view = findings::view(&request.source, &report);
    let summary = Summary {
        lesson: request.form.lesson.as_deref().and_then(NumberedLesson::named),
        answer: html::Answer::new(&view, Medium::Served),
        cautions: request.cautions(&input, &report),
        sound: wav::playable(&report.document.inventory).map(|sound| sound.format.noun),
    };
    let verdicts = Verdicts::new(&request.form, &report, layout);
    Reply::json(&Scanned {
        summary: summary.render()?,
        findings: FindingList { view: &view, layout }.render()?,
        finding_count: words::number(report.tallies.iter().map(|it| it.count).sum()).to_string(),
        verdicts: verdicts.render()?,
        verdict_totals: verdicts.totals(),
        marks: findings::marks(&view, layout),
        renumbered_rows: layout.renumbered_rows(&input.body),
    })
}

/// The rest of the report, for the page.
fn details(request: &Request<'_>) -> Result<Reply, Problem> {
    let input = request.input()?;
    let report = input.report();
    let view = html::view(request.source.as_str().into(), &report);
    Reply::json(&html::Details::new(&view, Medium::Served).render()?)
}

/// The report as a file.
fn offline_report(request: &Request<'_>) -> Result<Reply, Problem> {
    let (input, mut file) = (request.input()?, Vec::new());
    html::write(&mut file, request.source.as_str().into(), &input.report())
        .map_err(Problem::internal)?;
    Ok(Reply::bytes(file))
}

/// The body, with any edits. It can be saved whatever is wrong in the other fields.
fn body(request: &Request<'_>) -> Result<Reply, Problem> {
    let (body, _) = request.edited_body(&request.editor())?;
    Ok(Reply::bytes(body))
}

/// The first sound in the body whose structure is whole.
fn sound(request: &Request<'_>) -> Result<Reply, Problem> {
    let input = request.input()?;
    let document = input.report().document;
    let sound = wav::playable(&document.inventory).ok_or_else(Problem::malformed)?;
    Ok(Reply::bytes(sound.bytes(&input.body).to_vec()))
}

/// The body with one fix applied.
fn apply_fix(request: &Request<'_>) -> Result<Reply, Problem> {
    let input = request.input()?;
    let report = input.report();
    let view = findings::view(&request.source, &report);
    let chosen = |[finding, fix]: [usize; 2]| view.findings.shown.get(finding)?.fixes.get(fix);
    let fix = request.form.fix.and_then(chosen).ok_or_else(Problem::malformed)?;
    let fixed = edit::apply(&input.body, fix.edits);
    let resized = wav::resize(&input.body, &report.document.inventory, &fixed);
    Ok(Reply::bytes(resized.map_or(fixed, |resized| resized.body)))
}

/// The file as `fix` repairs it, and the account of the repair.
fn repair(request: &Request<'_>) -> Result<Reply, Problem> {
    let input = request.input()?;
    let revive = if request.form.revives { Revive::All } else { Revive::Nothing };
    let max_size = Some(request.max_size);
    let options = fix::Options { revive, max_size, ..fix::Options::default() };
    let repair = fix::fix(&input.body, input.response.as_ref(), &options).map_err(|refusal| {
        // A refusal may end with the flag that overcomes it.
        let refusal = refusal.to_string();
        let reason = refusal.rsplit_once("; --").map_or(refusal.as_str(), |(reason, _)| reason);
        Problem::bad(format!("Not repaired: {reason}."))
    })?;
    // What is left to do is in the page's own list, with buttons in place of flags.
    let repair = Repair { remaining: Vec::new(), rules: 0, ..repair };
    let options = report::text::Options { all: true, ..Default::default() };
    let mut account = Vec::new();
    report::fix::write(&mut account, &request.source, &repair, options)
        .map_err(Problem::internal)?;
    Reply::json(&json!({ "text": repair.text, "account": String::from_utf8_lossy(&account) }))
}
