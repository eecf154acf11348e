//! The models of the clients against what the real ones did with the sites of a grid.

use std::process::Command;

use crate::common::{in_package, json_lines, robotscope_with_stdin, text};
use base64::prelude::*;
use robotscope::analyze;
use robotscope::http::capture::{self, Capture, Exchange};
use robotscope::jobs::check::{Question, check};
use robotscope::parser::Profile;
use serde_json::Value;

const ORIGIN: &str = "http://example.com";
const PATHS: [&str; 3] = ["/a", "/b", "/%C3%A9"];

fn recorded() -> Vec<Value> {
    json_lines(
        &std::fs::read_to_string(in_package("tests/data/fetch-cases.jsonl")).expect("a file"),
    )
}

/// The evidence that our own fetch collects from a site.
fn fetch(site: &Value) -> Capture {
    let exchange = |url: String, variant: Option<&str>| {
        let path = url.strip_prefix(ORIGIN).expect("the same site");
        let plain = site["plain"][path].as_str().filter(|_| variant.is_some());
        let answer = plain.unwrap_or_else(|| text(&site["responses"], path));
        Exchange {
            answer: Ok(BASE64_STANDARD.decode(answer).expect("base64")),
            url,
            time: "2026-10-01T09:00:00Z".to_owned(),
            address: None,
            user_agent: "robotscope".to_owned(),
            variant: variant.map(str::to_owned),
            interruption: None,
        }
    };
    let mut exchanges = vec![exchange(format!("{ORIGIN}/robots.txt"), None)];
    while let Some(url) = capture::next_url(&exchanges) {
        exchanges.push(exchange(url.into(), None));
    }
    let repeated = capture::url_to_repeat(&exchanges);
    exchanges.extend(repeated.map(|url| exchange(url.into(), Some(capture::UNNEGOTIATED))));
    Capture { exchanges }
}

/// Checks that `check` gives each client's verdicts or none. Returns how often it gave each.
fn replay(sites: &[Value]) -> (usize, usize) {
    let (mut agreed, mut declined, mut wrong) = (0, 0, Vec::new());
    let urls = PATHS.map(str::to_owned);
    for site in sites {
        let message = fetch(site).to_message(1 << 20).expect("a response");
        let report = analyze(&message.body, Some(&message.response));
        for (client, real) in site["verdicts"].as_object().expect("verdicts") {
            let parser = Some(Profile::named(client).expect("a parser"));
            let question =
                Question { agent: "Wget", urls: &urls, parser, is_raw: false, trusts_status: true };
            let Ok(answers) = check(&report, question) else {
                println!("{}: no answer for {client}", site["name"]);
                declined += 1;
                continue;
            };
            let initials = answers.verdicts.iter().flatten().map(|it| &it.verdict.name()[..1]);
            match initials.collect::<String>().to_uppercase() {
                ours if *real == ours => agreed += 1,
                ours => wrong.push(format!("{}: {client} says {real}, not {ours}", site["name"])),
            }
        }
    }
    assert!(wrong.is_empty(), "{agreed} agree, {declined} declined, but:\n{}", wrong.join("\n"));
    (agreed, declined)
}

#[test]
fn every_recorded_fetch() {
    assert_eq!(replay(&recorded()), (1_167, 38));
}

#[test]
#[ignore = "needs the real clients"]
fn the_real_clients_still_do_as_recorded() {
    let mut oracle = Command::new("python3");
    oracle.arg(in_package("tests/oracles/fetch_oracle.py")).env("PYTHONDONTWRITEBYTECODE", "1");
    let output = oracle.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let live = json_lines(&String::from_utf8(output.stdout).unwrap());
    assert_eq!(replay(&live), replay(&recorded()));
}

fn run_on(name: &str, args: &[&str]) -> crate::common::Run {
    let site = recorded().into_iter().find(|site| site["name"] == name).expect("a site");
    robotscope_with_stdin(
        [&[args[0], "-", "--input=http"], &args[1..]].concat(),
        &fetch(&site).to_bytes(),
    )
}

#[test]
fn compare_names_the_cause_in_the_response() {
    for (name, expected) in [
        ("5 redirects", &[][..]),
        ("6 redirects", &["redirects"]),
        ("a loop of three", &["redirects"]),
        ("status 404, empty", &[]),
        ("status 404 with rules", &["status"]),
        ("status 503, empty", &["status"]),
        ("gzip, if asked", &[]),
        ("gzip, unasked", &["content-encoding"]),
        ("plain text labelled gzip", &["content-encoding"]),
        ("rules as text/html", &[]),
    ] {
        let run = run_on(name, &["compare", "--format=json"]);
        let found = run.json()[0]["disagreements"].as_array().unwrap().clone();
        let causes: Vec<_> = found.iter().map(|it| text(it, "cause")).collect();
        assert_eq!((&causes[..], run.code), (expected, (!expected.is_empty()).into()), "{name}");
        for found in &found {
            let (agent, url) = (text(found, "agent"), text(found, "url"));
            for (parser, verdict) in found["verdicts"].as_object().unwrap() {
                let run = run_on(name, &["check", agent, url, "--parser", parser, "--format=json"]);
                assert_eq!(&run.json()[0]["verdict"], verdict, "{name}: {parser}");
            }
        }
    }
}

#[test]
fn what_the_evidence_does_not_show_is_said() {
    let unfollowed = b"HTTP/1.1 301 Moved\r\nLocation: /r\r\n\r\n";
    assert_eq!(robotscope_with_stdin(["compare", "-", "--input=http"], unfollowed).code, 2);

    let site = recorded().into_iter().find(|site| site["name"] == "gzip, unasked").unwrap();
    let saved = fetch(&site).exchanges.remove(0).answer.unwrap();
    let run = robotscope_with_stdin(
        ["check", "-", "Wget", "/a", "--parser=wget", "--input=http"],
        &saved,
    );
    assert!(run.code == 1 && run.stdout.contains("only for clients that ask"), "{run:?}");
}

#[test]
fn scan_does_not_say_that_google_recovers_a_mislabelled_body() {
    for name in ["plain text labelled gzip", "plain text labelled `compress`", "gzip labelled br"] {
        let shown = run_on(name, &["scan"]).stdout;
        assert!(!shown.contains("Google recovers") && shown.contains("unknown:"), "{shown}");
    }
    assert!(run_on("gzip, unasked", &["scan"]).stdout.contains("accepts no coding"));
    assert!(!run_on("gzip, if asked", &["scan"]).stdout.contains("content-encoding"));
}

fn compare_saved(head: &str, body: &[u8]) -> (Vec<String>, i32) {
    let saved = [format!("HTTP/1.1 {head}\r\n\r\n").as_bytes(), body].concat();
    let run = robotscope_with_stdin(["compare", "-", "--input=http", "--format=json"], &saved);
    let found = run.json()[0]["disagreements"].as_array().expect("a list").clone();
    (found.iter().map(|it| text(it, "cause").to_owned()).collect(), run.code)
}

#[test]
fn a_fault_in_the_body_counts_only_for_the_parsers_that_get_the_body() {
    let latin1 = b"<html>P\xe1gina no encontrada</html>";
    assert_eq!(compare_saved("200 OK", latin1), (vec!["invalid-utf8-raises".to_owned()], 1));
    assert_eq!(compare_saved("404 Not Found", latin1), (vec![], 0));
    assert_eq!(compare_saved("301 Moved\r\nLocation: /r", latin1), (vec![], 2));
    // Only Google's parser knows this key, and Google does not parse a 404.
    assert_eq!(compare_saved("404 Not Found", b"User-agent: *\nDisallowed: /a\n"), (vec![], 0));
    // Scrapy and Crawlee do, and both trim a no-break space.
    let (causes, _) =
        compare_saved("404 Not Found", "User-agent: *\n\u{a0}Disallow: /a\n".as_bytes());
    assert_eq!(causes, ["status", "white-space"]);
}

#[test]
fn compare_says_that_it_only_assumes_what_google_gets_from_a_mislabelled_body() {
    let shown = run_on("plain text labelled gzip", &["compare"]).stdout;
    assert!(shown.contains("1 rule (assumed)") && shown.contains("is unconfirmed"), "{shown}");
    let json = run_on("plain text labelled gzip", &["compare", "--format=json"]).json();
    let parsers = json[0]["parsers"].as_array().unwrap().iter();
    let assumed: Vec<_> =
        parsers.filter(|it| it["assumed"] == true).map(|it| &it["parser"]).collect();
    assert_eq!(assumed, ["google", "rfc9309", "crawler-commons"]);
}
