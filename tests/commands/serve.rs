//! `serve`: its guards and its answers over a socket, and its page in a real browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use crate::common::{in_package, robotscope, text};
use crate::server::{RULES, Server, plain};
use serde_json::Value;

/// The real binary, on a free port of loopback.
struct Served {
    child: Child,
    host: String,
}

struct Answer {
    status: u16,
    head: String,
    body: Vec<u8>,
}

impl Served {
    fn start(flags: &[&str]) -> Self {
        let mut child = Command::new(env!("CARGO_BIN_EXE_robotscope"))
            .args(["serve", "--port", "0"].iter().chain(flags))
            .envs([("NO_PROXY", "*"), ("no_proxy", "*")])
            .stdout(Stdio::piped())
            .spawn()
            .expect("the binary starts");
        let mut line = String::new();
        BufReader::new(child.stdout.take().expect("a pipe")).read_line(&mut line).expect("a line");
        Self { child, host: line.split('/').nth(2).expect("an address").to_owned() }
    }

    fn send(&self, head: &str, body: &[u8]) -> Answer {
        let mut stream = TcpStream::connect(&self.host).expect("the server listens");
        stream.write_all(&[head.as_bytes(), b"\r\n\r\n", body].concat()).expect("it reads");
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).expect("it answers");
        let end = memchr::memmem::find(&bytes, b"\r\n\r\n").expect("a head");
        let head = String::from_utf8_lossy(&bytes[..end]).into_owned();
        Answer {
            status: head[9..12].parse().expect("a status"),
            head,
            body: bytes.split_off(end + 4),
        }
    }

    fn get(&self, path: &str) -> Answer {
        self.send(&format!("GET {path} HTTP/1.1\r\nHost: {}", self.host), b"")
    }

    fn post(&self, job: &str, body: impl AsRef<[u8]>) -> Answer {
        let (host, length) = (&self.host, body.as_ref().len());
        let head = format!("POST /api/{job} HTTP/1.1\r\nHost: {host}\r\nContent-Length: {length}");
        self.send(&head, body.as_ref())
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Answer {
    #[track_caller]
    fn says(&self, status: u16, words: &str) {
        let body = String::from_utf8_lossy(&self.body);
        assert!(self.status == status && body.contains(words), "{} {body}", self.status);
    }

    fn json(&self) -> Value {
        serde_json::from_slice(&self.body).expect("JSON")
    }
}

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(in_package("samples").join(name)).expect("the sample is readable")
}

#[test]
fn it_answers_only_its_own_page_under_its_own_name() {
    let served = Served::start(&[]);
    assert!(served.host.starts_with("127.0.0.1:"));
    let status =
        |fields: &str| served.send(&format!("POST /api/scan HTTP/1.1\r\n{fields}"), b"").status;
    assert_eq!(status("Host: localhost:1\r\nOrigin: http://localhost:1"), 200);
    for fields in [
        "Accept: */*",
        "Host: rebound.example",
        "Host: 127.0.0.1.rebound.example",
        "Host: localhost:1\r\nOrigin: https://other.example",
        "Host: localhost:1\r\nOrigin: http://localhost:2",
        "Host: localhost:1\r\nOrigin: null",
    ] {
        assert_eq!(status(fields), 403, "{fields}");
    }
    assert_eq!(
        (served.get("/api/scan").status, served.get("/samples/../Cargo.toml").status),
        (405, 404)
    );
    let head = served.get("/").head;
    assert!(head.contains("default-src 'none'") && head.contains("nosniff"), "{head}");
    assert!(served.get("/samples/poem.txt").head.contains("application/octet-stream"));
}

#[test]
fn the_url_box_reaches_loopback_only_when_allowed() {
    let site = Server::answering(|_| plain(RULES));
    Served::start(&[]).post("fetch", site.url("/")).says(400, "--allow-private");
    assert!(site.requests().is_empty());

    let served = Served::start(&["--allow-private"]);
    let capture = served.post("fetch", site.url("/")).body;
    served.post("scan?fetched=1", &capture).says(200, &site.url("/robots.txt"));
    served.post("check?fetched=1&agent=a&urls=/vault", &capture).says(200, "line 2: Disallow");
    served
        .post("check?fetched=1&agent=a&urls=https://b.example/", &capture)
        .says(400, "is outside");
}

#[test]
fn size_and_time_are_limited_and_a_taken_port_is_named() {
    let served = Served::start(&["--max-size", "1KiB", "--timeout", "1"]);
    for size in [1025, 8 << 20] {
        served.post("scan", vec![b'#'; size]).says(413, "larger than 1.0 KiB; raise --max-size");
    }
    let stalled = "POST /api/scan HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9";
    served.send(stalled, b"#").says(408, "took over 1s");

    let (_, port) = served.host.split_once(':').unwrap();
    let second = robotscope(["serve", "--port", port]);
    assert_eq!(second.code, 2);
    assert!(second.stderr.contains(&format!("port {port} is taken")), "{}", second.stderr);
}

#[test]
fn an_edit_changes_only_the_bytes_that_were_edited() {
    let served = Served::start(&[]);
    for name in ["wav-polyglot.http", "compressed-body.txt", "wide-encoding.txt", "bom.txt"] {
        let file = sample(name);
        let body = served.post(&format!("body?name={name}"), &file).body;
        assert!(!body.is_empty() && file.ends_with(&body), "{name}");

        let opened = served.post(&format!("open?name={name}"), &file).json();
        let [text, notation] = [0, 1].map(|index| opened["editable"][index].as_str().unwrap());
        let job = format!("body?name={name}&edit={}&notation={notation}", file.len());
        let edited = served.post(&job, [&file, text.as_bytes(), b"#"].concat()).body;
        assert_eq!(edited, [&body[..], b"#"].concat(), "{name}");
    }
}

#[test]
fn the_status_the_media_type_and_the_parser_can_be_set() {
    let served = Served::start(&[]);
    served.post("check?agent=a&urls=/&status=503", RULES).says(200, "status 503 closes the site");
    served.post("scan?status=99", RULES).says(400, "from 200 to 599");
    served.post("scan?name=a.warc.gz", RULES).says(400, "an archive holds many");
    served.post("scan?name=a.http", RULES).says(400, "does not start with an HTTP head");
    let wav = sample("wav-polyglot.http");
    let relabelled = served.post("scan?name=a.http&type=text/plain", &wav).json();
    assert!(text(&relabelled, "answer").contains("does not conform: not UTF-8<"));
    assert!(text(&relabelled, "details").contains("nosniff"));
    served.post("check?name=a.http&agent=a&urls=/&parser=urllib-legacy", &wav).says(200, "raises");
}

#[test]
fn an_incomplete_body_gets_a_report_but_no_verdict_or_repair() {
    let (served, cut) = (Served::start(&[]), sample("incomplete-body.http"));
    served.post("scan?name=a.http", &cut).says(200, "An incomplete file");
    served.post("check?name=a.http&agent=a&urls=/", &cut).says(400, "the body is incomplete");
    served.post("check?status=206&agent=a&urls=/", RULES).says(400, "the body is incomplete");
    served.post("fix?name=a.http", &cut).says(400, "Not repaired");
}

#[test]
fn every_lesson_is_listed_and_shown() {
    let served = Served::start(&[]);
    let course = served.get("/lessons");
    for lesson in robotscope::lessons::LESSONS {
        let path = format!("/lessons/{}", lesson.name);
        course.says(200, &path);
        let sample = lesson.experiments[0].sample;
        served.get(&path).says(200, &format!("/?sample={}", sample.name));
        assert_eq!(served.get(&format!("/samples/{}", sample.name)).body, sample.bytes());
    }
}

#[test]
fn two_hundred_clients_at_once_are_all_answered() {
    let (served, start) = (Served::start(&[]), std::sync::Barrier::new(200));
    std::thread::scope(|scope| {
        for _ in 0..200 {
            scope.spawn(|| {
                start.wait();
                served.post("scan", RULES).says(200, "Google recovers the rule");
            });
        }
    });
}

#[test]
#[ignore = "needs Node.js, playwright-core and Chromium"]
fn a_browser_can_use_the_page_and_the_report() {
    let (served, site) = (Served::start(&["--allow-private"]), Server::answering(|_| plain(RULES)));
    let status = Command::new("node")
        .args(["--test", "tests/browser/page.js"])
        .current_dir(in_package(""))
        .env("ROBOTSCOPE", env!("CARGO_BIN_EXE_robotscope"))
        .envs([("PAGE", format!("http://{}", served.host)), ("SITE", site.url("/"))])
        .status()
        .expect("node is on PATH");
    assert!(status.success());
}

#[test]
fn a_fix_names_no_flag() {
    let served = Served::start(&[]);
    let scanned = served.post("scan", "User-agent: *\nDisallow: admin/\n").json();
    let details = text(&scanned, "details");
    assert!(details.contains("<dt>Fix</dt>") && !details.contains("--revive"));
}

#[test]
fn verdicts_come_with_the_refusals_and_warnings_of_check() {
    let served = Served::start(&[]);
    served.post("check?agent=a,b&urls=/", RULES).says(400, "is a list");
    served
        .post("check?agent=a&urls=/", "User-agent: *\nDisallow: admin/\n")
        .says(200, "[invalid-path]");
}
