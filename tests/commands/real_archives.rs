//! Archives that real crawlers wrote, against FastWARC's reading of them.

use std::process::Command;

use crate::common::{Run, in_package, in_shared, json_lines, robotscope};
use serde_json::{Value, json};

fn scan(name: &str, flags: &[&str]) -> Run {
    let path = in_shared("data").join(name).display().to_string();
    robotscope([&["scan", "--format=json", "--brief", &path], flags].concat())
}

/// The URL, offset, status and hash of every response.
fn ours(name: &str) -> Vec<Value> {
    let essence =
        |it: &Value| json!([it["source"], it["offset"], it["http"]["status"], it["sha256"]]);
    let run = scan(name, &["--all-records"]);
    assert_eq!(run.code, 0, "{name}: {}", run.stderr);
    run.json().iter().map(essence).collect()
}

fn fastwarc(name: &str) -> Vec<Value> {
    let mut python = Command::new("python3");
    python.arg(in_package("tests/oracles/fastwarc_oracle.py")).arg(in_shared("data").join(name));
    let output = python.output().expect("python3 is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    json_lines(&String::from_utf8_lossy(&output.stdout))
}

#[test]
#[ignore = "needs the shared data and FastWARC"]
fn real_archives_read_as_in_fastwarc() {
    let archives = [
        ("common-crawl-2023.warc.gz", 1024),
        ("warc-forms/IAH-urls-wget.warc.gz", 16),
        ("warc-forms/example-iana.org-chunked.warc", 1),
        ("warc-forms/example-space-in-target-uri.warc.gz", 0),
        ("warc-forms/example-wget-bad-target-uri.warc.gz", 1),
        ("warc-forms/example.warc", 1),
        ("warc-forms/example.warc.gz", 1),
        ("warc-forms/gzip_extra_sl.warc.gz", 0),
    ];
    for (name, responses) in archives {
        let found = ours(name);
        assert_eq!(found.len(), responses, "{name}");
        assert_eq!(found, fastwarc(name), "{name}");
    }
}

#[test]
#[ignore = "needs the shared data"]
fn faulty_copies_give_the_same_body() {
    let whole = ours("warc-forms/example.warc");
    assert_eq!(ours("warc-forms/example-bad-non-chunked.warc.gz"), whole);
    // Its response is two bytes longer than the record says.
    let cut = scan("warc-forms/example-trunc.warc", &["--all-records"]);
    let reports = cut.json();
    assert_eq!((cut.code, reports.len(), &reports[0]["sha256"]), (2, 2, &whole[0][3]));
    assert!(reports[1]["error"].is_string());
}

#[test]
#[ignore = "needs the shared data"]
fn a_redirect_that_wget_followed_is_followed() {
    let reports = scan("warc-forms/IAH-urls-wget.warc.gz", &[]).json();
    assert_eq!(reports.len(), 2);
    assert_eq!(reports[1]["http"]["redirects"][0]["from"], "http://www.archive.org/robots.txt");
}
