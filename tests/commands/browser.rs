//! The Browser line, against what the real Chromium does with the grid in `tests/browser/grid`.

use std::process::Command;
use std::sync::Arc;

use base64::prelude::*;
use robotscope::http::{Browser, Message, Trigger};
use robotscope::input::fetch::Fetcher;
use serde_json::{Value, json};

use crate::common::{in_package, in_shared, items, json_lines, robotscope_with_stdin, text};
use crate::server::{Direct, RULES, Server, path};

fn recorded() -> Vec<Value> {
    let lines = std::fs::read_to_string(in_package("tests/data/chromium.jsonl"));
    json_lines(&lines.expect("it is readable"))
}

/// The response of a case, in which each character stands for a byte.
fn wire(case: &Value) -> Vec<u8> {
    let response = format!("HTTP/1.1 {}\r\n\r\n{}", text(case, "head"), text(case, "body"));
    response.chars().map(|it| u8::try_from(it).expect("a byte")).collect()
}

/// Whether we say what Chromium did. "May run" agrees with either outcome.
fn agrees(ours: Option<Browser>, action: &str, ran: bool) -> bool {
    ours.map_or("nothing", |it| it.action.name()) == action
        && match ours.and_then(|it| it.script) {
            None => !ran,
            Some(script) => ran || script.trigger != Trigger::Load,
        }
}

#[test]
fn we_say_what_chromium_did() {
    let cases = recorded();
    let responses: Vec<_> = cases.iter().map(wire).collect();
    let server = Server::scripted(move |request, out| {
        out.write_all(&responses[path(request)[1..].parse::<usize>().unwrap()])
    });
    let fetcher = Fetcher { network: Arc::new(Direct), ..Fetcher::default() };
    let (mut mismatches, mut doubts) = (Vec::new(), 0);
    for (index, case) in cases.iter().enumerate() {
        let capture = fetcher.fetch(&server.url(&format!("/{index}"))).unwrap();
        let Message { response, body } = capture.to_message(1 << 20).unwrap();
        let ours = response.browser(&body);
        let script = ours.and_then(|it| it.script);
        assert!(script.is_none_or(|it| !it.span.is_empty() && it.span.end <= body.len()), "{case}");
        doubts += usize::from(script.is_some_and(|it| it.trigger != Trigger::Load));
        if !agrees(ours, text(case, "action"), case["ran"] == true) {
            mismatches.push(format!("{case}\n    we say {ours:?}"));
        }
    }
    println!("{} responses, {} mismatches, {doubts} may run", cases.len(), mismatches.len());
    assert!(mismatches.is_empty(), "\n{}", mismatches.join("\n"));
    assert!(doubts * 8 < cases.len(), "{doubts} answers are only \"may run\"");
}

#[test]
#[ignore = "needs Node.js, puppeteer-core and Chromium"]
fn chromium_still_does_what_was_recorded() {
    const STEP: usize = 7;
    let output = Command::new("node")
        .args(["tests/browser/chromium.js", &STEP.to_string()])
        .current_dir(in_package(""))
        .output()
        .expect("node is on PATH");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let live = json_lines(str::from_utf8(&output.stdout).unwrap());
    let recorded: Vec<_> = recorded().into_iter().step_by(STEP).collect();
    assert_eq!(live.len(), recorded.len());
    for (live, recorded) in live.iter().zip(&recorded) {
        // Compressed bodies differ between versions of Node.js.
        for field in ["head", "action", "ran"] {
            assert_eq!(live[field], recorded[field], "{recorded}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn we_agree_with_responses_that_were_recorded_elsewhere() {
    let lines = std::fs::read_to_string(in_shared("data/browser-cases.jsonl")).unwrap();
    for case in json_lines(&lines) {
        let saved = BASE64_STANDARD.decode(text(&case, "response_b64")).unwrap();
        let ours = &scan(&saved)["browser"];
        for field in ["action", "runs_script"] {
            assert_eq!(ours[field], case[field], "{}", case["name"]);
        }
    }
}

fn scan(saved: &[u8]) -> Value {
    robotscope_with_stdin(["scan", "-", "--input=http", "--format=json"], saved).json().remove(0)
}

fn saved(media_type: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    [format!("HTTP/2 200\ncontent-type: {media_type}\n\n").as_bytes(), body.as_ref()].concat()
}

#[test]
fn the_line_names_chromium_and_says_where_the_standard_differs() {
    let wav = "RIFF\0\0\0\0WAVEfmt ";
    let cases = [
        ("text/plain", wav, "downloads it"),
        (
            "text/plain; charset=utf-8",
            wav,
            "downloads it; by the WHATWG standard, a browser shows it as text",
        ),
        ("", wav, "downloads it; by the WHATWG standard, a browser plays it as audio"),
        (
            "",
            "<pre><script>go()</script>",
            "renders it as a page, and runs its scripts; \
             by the WHATWG standard, a browser shows it as text",
        ),
        ("text/html", "<p onclick=go()>", "renders it as a page, and may run a script"),
    ];
    for (media_type, body, expected) in cases {
        let Message { response, body } = Message::from_saved(&saved(media_type, body), 99).unwrap();
        assert_eq!(response.browser(&body).unwrap().to_string(), format!("Chromium {expected}"));
    }
}

/// As Chromium 156 does.
#[test]
fn a_redirect_that_chromium_does_not_follow_is_rendered() {
    let runs_script = |status| {
        let head = format!("HTTP/1.1 {status}\nLocation: /a\nContent-Type: text/html");
        scan(format!("{head}\n\n<script>go()</script>").as_bytes())["browser"]["runs_script"].take()
    };
    assert_eq!([300, 305, 306, 399].map(runs_script), [true; 4]);
    assert_eq!(runs_script(302), Value::Null);
}

#[test]
fn rules_in_a_page_do_not_excuse_its_script() {
    let report =
        scan(b"HTTP/2 200\n\n<pre>User-agent: *<br>Disallow: /a</pre><script>go()</script>");
    assert!(items(&report, "findings").iter().any(|it| it["code"] == "active-content"), "{report}");
}

#[test]
fn json_tells_a_doubt_from_an_all_clear() {
    let browser = |body| scan(&saved("text/html", body))["browser"].take();
    let page = |runs, certain| json!({"action": "page", "runs_script": runs, "certain": certain});
    assert_eq!(browser("<p>"), page(false, true));
    assert_eq!(browser("<script src=/a.js></script>"), page(true, false));
    assert_eq!(browser("<p onclick=go()><script>go()</script>"), page(true, true));
    let raw = robotscope_with_stdin(["scan", "-", "--format=json"], RULES.as_bytes());
    assert_eq!(raw.json()[0].get("browser"), Some(&Value::Null));
}

/// The `active-content` finding of a response.
fn finding(saved: &[u8]) -> Option<Value> {
    items(&scan(saved), "findings").iter().find(|it| it["code"] == "active-content").cloned()
}

#[test]
fn a_style_sheet_depends_on_the_browser() {
    for (content, severity) in [(RULES, "error"), ("", "warning")] {
        let xml = format!("<?xml-stylesheet type='text/xsl' href='/a.xsl'?><a>\n{content}</a>");
        let found = finding(&saved("text/xml", xml)).unwrap();
        assert_eq!(found["severity"], severity);
        assert!(found.to_string().contains("depends on the browser"), "{found}");
    }
}

#[test]
fn a_script_in_wide_text_is_found_at_its_bytes() {
    let page = format!("\u{feff}{RULES}# \u{1f916}<script>go()</script>");
    let wide: Vec<u8> = page.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let Message { response, body } = Message::from_saved(&saved("text/html", wide), 999).unwrap();
    let span = response.browser(&body).unwrap().script.unwrap().span;
    assert_eq!(span.of(&body), b"<\0s\0c\0r\0i\0p\0t\0>\0");
}
