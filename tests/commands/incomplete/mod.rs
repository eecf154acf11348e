//! A part of a body is not the file.

mod cuts;
mod live;

use std::path::Path;

use serde_json::{Value, json};

use crate::common::{Run, items, robotscope_in, robotscope_with_stdin, text};

const HEAD: &str = "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n";
const LOG: &str = "192.0.2.1 - - [01/Oct/2026:08:00:01 +0000] \"GET /open HTTP/1.1\" 200 12 \"-\" \
                   \"Mozilla/5.0 (compatible; Googlebot/2.1)\"\n";

/// Runs each command that people use as a gate. On a whole, plain file they all exit with 0.
fn gates(folder: &Path, input: &str) -> Vec<(String, Run)> {
    let commands: [&[&str]; 7] = [
        &["check", input, "Googlebot", "/open"],
        &["check", input, "Googlebot", "/open", "--raw"],
        &["compare", input, "--ignore-gaps", "--agent", "Googlebot"],
        &["diff", input, input],
        &["fix", input, "-o", "-"],
        &["logs", input, "-"],
        &["scan", input, "--fail-on", "error", "--only", "bom"],
    ];
    commands.map(|args| (args.join(" "), robotscope_in(folder, args, LOG.as_bytes()))).into()
}

/// The same, for a file with this name and these bytes.
fn gates_on(name: &str, bytes: &[u8]) -> Vec<(String, Run)> {
    let folder = tempfile::tempdir().expect("a folder");
    std::fs::write(folder.path().join(name), bytes).expect("a file");
    gates(folder.path(), name)
}

#[track_caller]
fn assert_all_exit(code: i32, runs: &[(String, Run)], case: &str) {
    for (command, run) in runs {
        assert_eq!(run.code, code, "{case}: {command}: {run:?}");
    }
}

fn scan(response: impl AsRef<[u8]>) -> Value {
    let args = ["scan", "-", "--input=http", "--format=json"];
    robotscope_with_stdin(args, response.as_ref()).json().remove(0)
}

fn codes(report: &Value) -> Vec<&str> {
    items(report, "findings").iter().map(|finding| text(finding, "code")).collect()
}

fn short(body: &[u8]) -> Vec<u8> {
    [HEAD.as_bytes(), b"Content-Length: 900\r\n\r\n", body].concat()
}

#[test]
fn the_head_or_the_archive_can_show_that_a_body_is_incomplete() {
    let rules = "User-agent: *\nDisallow: /a\n";
    let http = |head: &str| format!("HTTP/1.1 {head}\r\nContent-Type: text/plain\r\n\r\n{rules}");
    let warc = |field: &str| {
        let block = http("200 OK");
        format!(
            "WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: https://a/robots.txt\r\n\
             {field}\r\nContent-Length: {}\r\n\r\n{block}\r\n\r\n",
            block.len()
        )
    };
    let har = |size: usize, error: Value| {
        let content = json!({"size": size, "mimeType": "text/plain", "text": rules});
        let response = json!({"status": 200, "content": content, "_error": error});
        let entry = json!({"request": {"url": "https://a/robots.txt"}, "response": response});
        json!({"log": {"entries": [entry]}}).to_string()
    };
    let cases = [
        ("a.http", http("206\r\nContent-Range: bytes 0-26/27"), 0),
        ("a.http", http("206\r\nContent-Range: bytes 0-26/900"), 2),
        ("a.http", http("206\r\nContent-Range: bytes 0-26/*"), 2),
        ("a.http", http("206\r\nContent-Range: bytes 3-29/30"), 2),
        ("a.http", http("206\r\nContent-Range: bytes 0-899/900"), 2),
        ("a.http", http("200\r\nContent-Length: 27\r\nContent-Length: 27, 27"), 0),
        ("a.http", http("200\r\nContent-Length: 14\r\nContent-Length: 27"), 2),
        ("a.http", http("200\r\nContent-Length: 27, 14"), 2),
        ("a.http", http("200\r\nTransfer-Encoding: identity\r\nContent-Length: 27"), 0),
        ("a.http", http("200\r\nTransfer-Encoding: identity\r\nContent-Length: 28"), 2),
        // gzip makes 47 bytes of these 27, and `curl --compressed` keeps that length.
        ("a.http", http("200\r\nContent-Encoding: gzip\r\nContent-Length: 47"), 0),
        ("a.http", http("200\r\nContent-Encoding: gzip\r\nContent-Length: 90"), 2),
        ("a.warc", warc("WARC-IP-Address: 192.0.2.1"), 0),
        ("a.warc", warc("WARC-Truncated: time"), 2),
        ("a.warc", warc("WARC-Segment-Number: 1"), 2),
        ("a.har", har(27, Value::Null), 0),
        ("a.har", har(30, Value::Null), 0),
        ("a.har", har(900, Value::Null), 2),
        ("a.har", har(27, json!("net::ERR_CONNECTION_RESET")), 2),
    ];
    for (name, file, code) in cases {
        assert_all_exit(code, &gates_on(name, file.as_bytes()), &file);
    }
}

#[test]
fn chunks_that_break_off_are_incomplete() {
    for tail in ["zz\r\n", "2\r\nDisallow: /a\r\n", "0\r\nDisallow: /a\r\n\r\n"] {
        let file =
            format!("{HEAD}Transfer-Encoding: chunked\r\n\r\ne\r\nUser-agent: *\n\r\n{tail}");
        assert_all_exit(2, &gates_on("a.http", file.as_bytes()), tail);
    }
}

#[test]
fn an_empty_body_in_a_warc_needs_its_framing() {
    for (rest, code) in [
        ("Transfer-Encoding: chunked\r\n\r\n", 2),
        ("Transfer-Encoding: chunked\r\n\r\n0\r\n\r\n", 0),
        ("Content-Encoding: gzip\r\n\r\n", 2),
        ("Content-Encoding: gzip\r\nContent-Length: 0\r\n\r\n", 0),
    ] {
        let warc = format!(
            "WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: https://a/robots.txt\r\n\
             Content-Length: {}\r\n\r\n{HEAD}{rest}\r\n\r\n",
            HEAD.len() + rest.len()
        );
        let args = ["check", "-", "Googlebot", "/", "--input=warc"];
        assert_eq!(robotscope_with_stdin(args, warc.as_bytes()).code, code, "{rest}");
    }
}

#[test]
fn a_har_that_lost_a_bom_needs_no_final_line_break() {
    let content = json!({"size": 29, "text": "User-agent: *\nDisallow: /a"});
    let response = json!({"status": 200, "content": content});
    let entry = json!({"request": {"url": "https://a/robots.txt"}, "response": response});
    let har = json!({"log": {"entries": [entry]}}).to_string();
    let args = ["check", "-", "Googlebot", "/a", "--input=har"];
    assert_eq!(robotscope_with_stdin(args, har.as_bytes()).code, 1);
}

#[test]
fn nothing_is_concluded_from_the_cut_line() {
    let tails: [&[u8]; 6] =
        [b"Disallow: /", b"Disal", b"Sitemap: htt", b"Disallow: /caf\xc3", b"Allow: /b\r", b""];
    for tail in tails {
        let body = [b"User-agent: *\r\nDisallow: /a\r\n", tail].concat();
        let report = scan(short(&body));
        assert_eq!(codes(&report), ["incomplete-body"], "{}", tail.escape_ascii());
        assert_eq!((&report["conforms"], &report["crawlers"]), (&Value::Null, &json!([])));
        assert_eq!(items(&report, "directives").len(), 2);
        assert_eq!(report["size"], body.len());
        assert_eq!(items(&report, "regions").last().unwrap()["end"], body.len());
    }
}

#[test]
fn the_summary_of_a_part_gives_no_all_clear() {
    for format in ["text", "html"] {
        let args = ["scan", "-", "--input=http", "--format", format];
        let report = robotscope_with_stdin(args, &short(b"User-agent: *\nDisallow: /")).stdout;
        assert!(report.contains("An incomplete file: only 25 of 900 bytes arrived."), "{report}");
        for claim in ["conforms", "everything is allowed", "Search and AI crawlers"] {
            assert!(!report.contains(claim), "{claim} in {report}");
        }
    }
}

#[test]
fn conformance_is_known_only_for_a_file() {
    for head in ["404", "503", "301\r\nLocation: /a"] {
        assert_eq!(scan(format!("HTTP/1.1 {head}\r\n\r\n"))["conforms"], Value::Null, "{head}");
    }
    assert_eq!(scan(short(b"stray text\nUser-ag"))["conforms"], false);
    assert_eq!(scan(format!("{HEAD}\r\nUser-agent: *\n"))["conforms"], true);
    let csv = robotscope_with_stdin(["scan", "-", "--status=404", "--format=csv"], b"").stdout;
    assert_eq!(csv.lines().nth(1).unwrap().split(',').nth(6), Some(""), "{csv}");
}

#[test]
fn commands_that_show_bytes_say_that_some_are_missing() {
    let folder = tempfile::tempdir().unwrap();
    for command in [&["trace"][..], &["hex"], &["extract", "-o", "out"]] {
        let args = [command, &["-", "--input=http"]].concat();
        let run = robotscope_in(folder.path(), args, &short(b"User-agent: *\nDisallow: /"));
        assert!(run.code == 0 && run.stderr.contains("the body is incomplete"), "{run:?}");
    }
}
