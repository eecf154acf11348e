//! `serve`: its guards and its answers over a socket. `tests/browser` uses its page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use crate::common::{files_in, in_package, items, robotscope, text};
use crate::server::{RULES, Server, plain};
use serde_json::{Value, json};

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

    /// A request as the page sends it.
    fn ask(&self, job: &str, form: &Value, file: impl AsRef<[u8]>) -> Answer {
        self.post(job, [format!("{form}\n").as_bytes(), file.as_ref()].concat())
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
    let status = |fields: &str| {
        let head = format!("POST /api/scan HTTP/1.1\r\nContent-Length: 3\r\n{fields}");
        served.send(&head, b"{}\n").status
    };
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
fn size_and_time_are_limited_and_a_taken_port_is_named() {
    let served = Served::start(&["--max-size", "1KiB", "--timeout", "1"]);
    for size in [1025, 9 << 20] {
        served.ask("scan", &json!({}), vec![b'#'; size]).says(413, "larger than 1.0 KiB");
    }
    let stalled = "POST /api/scan HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9";
    served.send(stalled, b"#").says(408, "took over 1s");

    let (_, port) = served.host.split_once(':').unwrap();
    let second = robotscope(["serve", "--port", port]);
    assert_eq!(second.code, 2);
    assert!(second.stderr.contains(&format!("port {port} is taken")), "{}", second.stderr);
}

#[test]
fn two_hundred_clients_at_once_are_all_answered() {
    let (served, start) = (Served::start(&[]), std::sync::Barrier::new(200));
    std::thread::scope(|scope| {
        for _ in 0..200 {
            scope.spawn(|| {
                start.wait();
                served.ask("scan", &json!({}), RULES).says(200, "Google recovers the rule");
            });
        }
    });
}

#[test]
fn the_site_box_reaches_loopback_only_when_allowed() {
    let site = Server::answering(|_| plain(RULES));
    Served::start(&[]).post("fetch", site.url("/")).says(400, "--allow-private");
    assert!(site.requests().is_empty());

    let served = Served::start(&["--allow-private"]);
    let capture = served.post("fetch", site.url("/shop/?utm=x")).body;
    assert!(site.requests()[0].starts_with("GET /robots.txt "));
    let urls = "https://b.example/\n/vault";
    let form = json!({"isFetched": true, "agents": "a", "urls": urls});
    let scanned = served.ask("scan", &form, &capture);
    for words in [&site.url("/robots.txt"), "line 2: Disallow", "https://b.example/ is outside"] {
        scanned.says(200, words);
    }
    assert_eq!(scanned.json()["verdictTotals"], "1 disallowed and 1 with no verdict");
}

#[test]
fn a_request_that_the_page_would_not_send_is_refused() {
    let served = Served::start(&[]);
    for request in ["", RULES, "{\"baseOffset\": 9}\n", "{\"fix\": [0, 0]}\n"] {
        served.post("fix", request).says(400, "reload the page");
    }
    served.post("guess", "{}\n").says(404, "no such page");
}

#[test]
fn only_what_the_user_changed_is_marked() {
    let served = Served::start(&[]);
    let saved = plain(RULES);
    let report = |form: Value| served.ask("report", &form, &saved).body;
    let is_marked = |form| memchr::memmem::find(&report(form), b"Not as observed").is_some();
    assert!(!is_marked(json!({"name": "a.http", "text": RULES, "status": " "})));
    assert!(!is_marked(json!({"text": "pasted"})));
    for name in ["a.http", "a.txt"] {
        let form = json!({"name": name, "text": "# new", "status": "503"});
        for job in ["scan", "report"] {
            served.ask(job, &form, &saved).says(200, "the user edited the body and set the status");
        }
    }
}

#[test]
fn the_status_the_media_type_and_the_parser_can_be_set() {
    let served = Served::start(&[]);
    let scan = |form: Value, file: &[u8]| served.ask("scan", &form, file);
    let rules = RULES.as_bytes();
    scan(json!({"agents": "a", "urls": "/", "status": "503"}), rules).says(200, "closes the site");
    scan(json!({"status": "99"}), rules).says(400, "from 200 to 599");
    scan(json!({"name": "a.warc.gz"}), rules).says(400, "an archive holds many");
    scan(json!({"name": "a.http"}), rules).says(400, "does not start with an HTTP head");
    scan(json!({"name": "a.txt"}), plain(RULES).as_bytes()).says(200, "like a saved response");
    let wav = sample("wav-polyglot.http");
    let relabelled = json!({"name": "a.http", "mediaType": "text/plain"});
    served.ask("details", &relabelled, &wav).says(200, "nosniff");
    scan(relabelled, &wav).says(200, "does not conform: not UTF-8<");
    let form = json!({"name": "a.http", "agents": "a", "urls": "/", "parser": "urllib-legacy"});
    assert_eq!(scan(form, &wav).json()["verdictTotals"], "1 with an exception");
}

#[test]
fn the_text_can_be_saved_while_the_status_is_invalid() {
    let saved = Served::start(&[]).ask("body", &json!({"text": RULES, "status": "5"}), "");
    assert_eq!((saved.status, saved.body), (200, RULES.into()));
}

#[test]
fn text_that_is_not_judged_as_the_user_expects_says_why() {
    let (served, missing) = (Served::start(&[]), "HTTP/1.1 404 Not Found\r\n\r\n");
    let drafted = |status| {
        let form = json!({"name": "a.http", "text": RULES, "status": status});
        text(&served.ask("scan", &form, missing).json(), "summary").contains("set Status to 200")
    };
    assert_eq!([drafted(""), drafted("200")], [true, false]);
    let url = json!({"text": "https://a.example/robots.txt\n"});
    served.ask("scan", &url, "").says(200, "the site has not been checked");
}

#[test]
fn an_incomplete_body_gets_a_report_but_no_verdict_or_repair() {
    let (served, cut) = (Served::start(&[]), sample("incomplete-body.http"));
    let form = json!({"name": "a.http", "agents": "a", "urls": "/"});
    let scanned = served.ask("scan", &form, &cut);
    scanned.says(200, "An incomplete file");
    scanned.says(200, "No verdict: the body is incomplete");
    served.ask("repair", &form, &cut).says(400, "Not repaired");
    for start in ["", "User-agent: *\n"] {
        let cut = format!("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{start}Disal");
        let report = String::from_utf8(served.ask("report", &form, cut).body).unwrap();
        assert!(report.contains("the file may have more rules"));
        assert!(!report.contains("everything is allowed") && !report.contains("forbids nothing"));
    }
    let edited = json!({"name": "a.http", "text": RULES});
    served.ask("scan", &edited, &cut).says(200, "was incomplete before the edit");
}

#[test]
fn each_crawler_of_a_list_gets_a_verdict_on_each_url() {
    let served = Served::start(&[]);
    let rules = "User-agent: GPTBot\nDisallow: /\nUser-agent: *\nDisallow: admin/\n";
    let urls = "/a\n".repeat(4000) + "nowhere\n/a, /b";
    let form = json!({"agents": "Googlebot,, GPTBot,", "urls": urls});
    let scanned = served.ask("scan", &form, rules).json();
    assert_eq!(scanned["verdictTotals"], "4,000 allowed, 4,000 disallowed and 2 with no verdict");
    for words in ["for GPTBot", "[invalid-path]", "5,002 more", "has several URLs"] {
        assert!(text(&scanned, "verdicts").contains(words), "{words}");
    }
}

#[test]
fn every_line_that_repeats_a_fault_is_marked_and_fixed() {
    let served = Served::start(&[]);
    let typed = "User-agent: *\nDisalow: /a\nAllow: /b\nDisalow: /c\n";
    let scanned = served.ask("scan", &json!({"text": typed}), "").json();
    let rows: Vec<_> = items(&scanned, "marks").iter().map(|mark| &mark["from"][0]).collect();
    assert_eq!(rows, [1, 3]);
    let fixed = served.ask("fix", &json!({"text": typed, "fix": [0, 0]}), "").body;
    assert_eq!(fixed, typed.replace("Disalow", "Disallow").as_bytes());
}

#[test]
fn a_sound_that_an_edit_breaks_says_why() {
    let (served, wav) = (Served::start(&[]), sample("wav-polyglot.http"));
    let opened = served.ask("open", &json!({"name": "a.http"}), &wav).json();
    let (start, _) = text(&opened, "text").rsplit_once('\n').unwrap();
    let form = json!({"name": "a.http", "text": start});
    served.ask("scan", &form, &wav).says(200, "The WAV file may no longer play: ");
}

#[test]
fn no_answer_about_a_sample_names_a_flag() {
    let served = Served::start(&[]);
    let flag = regex::Regex::new(r"[ `>(]--[a-z]|robotscope [a-z]").unwrap();
    let samples = files_in(&in_package("samples"));
    for (name, file) in samples.iter().filter(|(name, _)| name != "README.md") {
        for job in ["scan", "repair"] {
            let answer = served.ask(job, &json!({"name": name, "agents": "a", "urls": "/"}), file);
            let answer = String::from_utf8_lossy(&answer.body);
            assert!(!flag.is_match(&answer), "{job} {name}: {answer}");
        }
    }
}

#[test]
fn every_lesson_is_listed_and_shown() {
    let served = Served::start(&[]);
    let course = served.get("/lessons.html");
    for (number, lesson) in (1..).zip(robotscope::lessons::LESSONS) {
        let path = format!("lesson-{}.html", lesson.name);
        course.says(200, &path);
        let (page, sample) = (served.get(&format!("/{path}")), lesson.experiments[0].sample);
        page.says(200, &format!("Lesson {number} of"));
        page.says(200, &format!("index.html?sample={}", sample.name));
        assert_eq!(served.get(&format!("/samples/{}", sample.name)).body, sample.bytes());
    }
}
