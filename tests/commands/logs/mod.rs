//! `logs`, through the real binary.

mod formats;
mod identity;
mod incomplete;
mod reading;
mod real;
mod verdicts;

use std::io::Write;

use flate2::write::GzEncoder;

use crate::common::{Run, items, robotscope_with_stdin, text};
use serde_json::Value;

/// Closes `/drafts/` and `/trap/` to all, and everything to `GPTBot`.
const RULES: &str = "samples/logs/robots.txt";
const SAMPLE: &str = "samples/logs/access.log";

const GOOGLEBOT: &str = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)";
const FIREFOX: &str = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0";

/// A line of a combined log.
fn line(address: &str, target: &str, header: &str) -> String {
    let time = "10/Oct/2026:23:30:00 -0700";
    format!("{address} - - [{time}] \"GET {target} HTTP/1.1\" 200 5 \"-\" \"{header}\"\n")
}

/// A log of one request per header, from 192.0.2.1 up.
fn log_of(requests: &[(&str, &str)]) -> String {
    let numbered = requests.iter().zip(1..);
    numbered.map(|((target, header), n)| line(&format!("192.0.2.{n}"), target, header)).collect()
}

/// Replays a log from standard input, as JSON.
fn replay(rules: &str, log: impl AsRef<[u8]>, flags: &[&str]) -> Run {
    let args = ["logs", rules, "-", "--format", "json"];
    robotscope_with_stdin(args.iter().chain(flags), log.as_ref())
}

/// The same, under rules that are given as text.
fn replay_under(rules: &str, log: impl AsRef<[u8]>, flags: &[&str]) -> Run {
    with_file(rules, |path| replay(path, log, flags))
}

fn with_file<T>(content: &str, job: impl FnOnce(&str) -> T) -> T {
    let file = tempfile::NamedTempFile::new().expect("a temporary file");
    std::fs::write(&file, content).expect("it is writable");
    job(file.path().to_str().expect("a plain path"))
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(text.as_bytes()).and_then(|()| encoder.finish()).expect("gzip in memory")
}

fn report(run: &Run) -> Value {
    run.json().pop().unwrap_or_else(|| panic!("no report: {}", run.stderr))
}

/// One field of every client, in the order of the addresses as text, joined by spaces.
fn column(run: &Run, field: &str) -> String {
    let mut clients = items(&report(run), "clients").to_vec();
    clients.sort_by_key(|client| text(client, "address").to_owned());
    let cells: Vec<_> = clients.iter().map(|client| client[field].to_string()).collect();
    cells.join(" ").replace('"', "")
}

fn assert_refused(run: &Run, cause: &str) {
    assert_eq!((run.code, run.stdout.as_str(), run.stderr.lines().count()), (2, "", 1), "{run:?}");
    assert!(run.stderr.contains(cause), "{}", run.stderr);
}
