//! The command line against servers on loopback, and against what curl, wget and nginx really do.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command};
use std::time::Duration;

use crate::common::{Run, in_package, items, robotscope, text};
use crate::server::{RULES, Server, path, plain, redirect, response};
use robotscope::digest::sha256;
use robotscope::http::Message;

fn codes(run: &Run) -> Vec<String> {
    let reports = run.json();
    let findings = reports.iter().flat_map(|report| items(report, "findings"));
    findings.map(|finding| text(finding, "code").to_owned()).collect()
}

#[test]
fn a_saved_fetch_gives_the_same_report() {
    let server = Server::answering(|request| match path(request) {
        "/robots.txt" => redirect("/real"),
        _ if request.contains("Googlebot") => plain("User-agent: *\nAllow: /\n"),
        _ => response("200 OK\r\nContent-Type: text/html\r\nX-Frame-Options DENY", RULES),
    });
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("site.http").display().to_string();
    let url = format!("http://me:secret@{}", server.address);
    let fetch = ["scan", &url, "--format=json", "--cloaking", "--save", &file];
    let (live, saved) = (robotscope(fetch), robotscope(["scan", &file, "--format=json"]));
    assert_eq!(codes(&live), ["content-type", "cloaking", "malformed-header", "redirect"]);
    assert_eq!(
        live.stdout.replace(&server.url("/robots.txt"), ""),
        saved.stdout.replace(&file, "").replace(&server.url("/robots.txt"), "")
    );
    assert!(!(live.stdout + &fs::read_to_string(&file).unwrap()).contains("secret"));

    let check =
        |variant: &[&str]| robotscope([&["check", &file, "Googlebot", "/vault"], variant].concat());
    assert_eq!((check(&[]).code, check(&["--variant=googlebot"]).code), (1, 0));
    assert_eq!(robotscope(fetch).code, 2);
    assert_eq!(robotscope([&fetch[..], &["--force"]].concat()).code, 0);
}

#[test]
fn another_path_is_fetched_as_given_and_the_right_one_is_named() {
    let server = Server::answering(|_| plain(RULES));
    let output = robotscope([&server.url("/blog/robots.txt"), "--user-agent=Mine/1\r"]).stdout;
    assert!(output.contains(&format!("crawlers look at {},", server.url("/robots.txt"))));
    assert!(output.contains("cloaking not tested"));
    assert!(server.requests()[0].contains("user-agent: Mine/1"));
    let run = robotscope([&server.url(""), "--user-agent=a\nb"]);
    assert!(run.code == 2 && run.stderr.contains("--user-agent holds"), "{run:?}");
}

#[test]
fn check_asks_the_site_of_a_url_and_no_other() {
    let server = Server::answering(|_| plain(RULES));
    assert_eq!(robotscope(["check", &server.url("/vault/key")]).code, 1);
    assert_eq!(path(&server.requests()[0]), "/robots.txt");
    let foreign = robotscope(["check", &server.url(""), "Googlebot", "https://example.com/"]);
    assert!(foreign.code == 2 && foreign.stderr.contains("is outside"));
}

#[test]
fn a_refusal_is_no_verdict_unless_it_is_trusted() {
    let server = Server::answering(|_| response("403 Forbidden", "no"));
    assert!(robotscope([server.url("")]).stdout.contains("We were refused"));
    assert_eq!(robotscope(["check", &server.url("/a")]).code, 2);
    assert_eq!(robotscope(["check", &server.url("/a"), "--trust-status"]).code, 0);
    let diff = ["diff", &server.url(""), &server.url("")];
    let run = robotscope(diff);
    assert!(run.code == 2 && run.stderr.contains("we were refused (status 403)"), "{run:?}");
    assert_eq!(robotscope([&diff[..], &["--trust-status"]].concat()).code, 0);
}

#[test]
fn a_saved_fetch_replaces_no_input_and_no_report_replaces_it() {
    let server = Server::answering(|_| plain(RULES));
    let folder = tempfile::tempdir().unwrap();
    let [own, saved] =
        ["own.txt", "site.http"].map(|it| folder.path().join(it).display().to_string());
    let url = server.url("");
    for (command, content) in [
        (&["check", &url, "a", "--urls"][..], "/page\n"),
        (&["logs", &url], RULES),
        (&["diff", &url], RULES),
    ] {
        fs::write(&own, content).unwrap();
        let run = robotscope([command, &[&own, "--save", &own, "--force"]].concat());
        assert!(run.code == 2 && run.stderr.contains("is an input"), "{run:?}");
        assert_eq!(fs::read_to_string(&own).unwrap(), content);
    }

    assert!(robotscope(["diff", &url, &url, "--save", &saved]).stderr.contains("just one"));
    assert_eq!(robotscope(["diff", &own, &url, "--save", &saved]).code, 0);
    assert_eq!(robotscope(["scan", &url, "--save", &saved, "-o", &saved, "--force"]).code, 2);
    assert_eq!(robotscope(["diff", &own, &saved]).code, 0);
    let carved = folder.path().join("carved").display().to_string();
    assert_eq!(robotscope(["extract", &url, "-o", &carved, "--save", &saved, "--force"]).code, 0);
}

#[test]
fn a_failed_fetch_is_an_error_and_not_a_finding() {
    let server = Server::answering(|_| String::new());
    for password in ["secret", "sec/ret#"] {
        let run = robotscope([
            format!("http://me:{password}@{}", server.address),
            "--format=json".into(),
        ]);
        assert!(run.code == 2 && run.json()[0]["error"].is_string() && codes(&run).is_empty());
        assert!(!run.stdout.contains("sec") && !run.stderr.contains("sec"), "{run:?}");
    }
}

#[test]
fn the_proxy_variable_of_the_scheme_is_used() {
    let (site, proxy) = (Server::answering(|_| plain("")), Server::answering(|_| plain("")));
    for variable in ["https_proxy", "http_proxy"] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_robotscope"));
        for name in ["all_proxy", "http_proxy", "no_proxy"] {
            command.env_remove(name).env_remove(name.to_uppercase());
        }
        assert!(
            command
                .env(variable, proxy.url(""))
                .arg(site.url(""))
                .output()
                .unwrap()
                .status
                .success()
        );
    }
    assert_eq!((site.requests().len(), proxy.requests().len()), (1, 1));
}

/// nginx on loopback, serving the WAV sample one redirect away, gzipped and chunked.
struct Nginx {
    process: Child,
    folder: tempfile::TempDir,
    url: String,
    sha256: String,
}

impl Nginx {
    fn start() -> std::io::Result<Self> {
        let sample = fs::read(in_package("samples/wav-polyglot.http"))?;
        let wav = Message::from_saved(&sample, usize::MAX).expect("a response").body;
        let (folder, address) =
            (tempfile::tempdir()?, TcpListener::bind("127.0.0.1:0")?.local_addr()?);
        let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
        let temporary = temporary.map(|kind| format!("{kind}_temp_path tmp;")).concat();
        let configuration = format!(
            "daemon off; master_process off; pid pid; events {{}}
            http {{ access_log off; {temporary} default_type audio/wav; gzip on; gzip_types *;
                server {{ listen {address}; root .; location = /robots.txt {{ return 301 /sound; }} }}
            }}"
        );
        fs::write(folder.path().join("nginx.conf"), configuration)?;
        fs::write(folder.path().join("sound"), &wav)?;
        let flags = ["-e", "stderr", "-c", "nginx.conf", "-p"];
        let process = Command::new("nginx").args(flags).arg(folder.path()).spawn()?;
        for _ in (0..200).take_while(|_| TcpStream::connect(address).is_err()) {
            std::thread::sleep(Duration::from_millis(25));
        }
        Ok(Self {
            process,
            folder,
            url: format!("http://{address}/robots.txt"),
            sha256: sha256(&wav),
        })
    }

    /// Has a client fetch the file, and returns the path of what it `wrote`.
    fn fetch_with(&self, command: &str, wrote: &str) -> String {
        let (program, flags) = command.split_once(' ').expect("flags");
        let mut client = Command::new(program);
        client.args(flags.split(' ')).arg(&self.url).current_dir(&self.folder);
        assert!(client.status().expect("the client is installed").success(), "{command}");
        self.folder.path().join(wrote).display().to_string()
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

#[test]
#[ignore = "needs nginx, curl and wget"]
fn every_way_of_fetching_from_nginx_gives_the_same_wav() {
    let nginx = Nginx::start().unwrap();
    let curl = |flags, file| nginx.fetch_with(&format!("curl --noproxy * -o {file} {flags}"), file);
    let wget = |flags, file| nginx.fetch_with(&format!("wget --no-proxy -q -O out {flags}"), file);
    let inputs = [
        nginx.url.clone(),
        curl("-siL", "plain.http"),
        curl("-siL --compressed", "decoded.http"),
        curl("-siL -H Accept-Encoding:gzip", "gzipped.http"),
        curl("-siL --raw -H Accept-Encoding:gzip", "chunked.http"),
        wget("--warc-file=a --header=Accept-Encoding:gzip", "a.warc.gz"),
        wget("--warc-file=b --no-warc-compression", "b.warc"),
    ];
    for input in inputs {
        let run = robotscope(["scan", &input, "--format=json"]);
        assert_eq!(run.json().last().unwrap()["sha256"], nginx.sha256, "{input}");
        let codes = codes(&run);
        let has = |code: &str| codes.iter().any(|found| found == code);
        assert!(has("polyglot") && has("content-type") && has("redirect"), "{input}: {codes:?}");
        assert!(!has("incomplete-body") && !has("location"), "{input}: {codes:?}");
        assert_eq!(robotscope(["check", &input, "Googlebot", "/"]).code, 0, "{input}");
    }
}

#[test]
fn a_gate_cannot_pass_on_answers_that_were_compared_only_in_part() {
    let groups: Vec<_> =
        (1..300).map(|n| format!("User-agent: {}\nDisallow: /a\n", "b".repeat(n))).collect();
    let rules = groups.concat();
    let server = Server::answering(move |request| {
        let comment = if request.contains("Googlebot") { "# for Google\n" } else { "" };
        plain(&format!("{rules}{comment}"))
    });
    let run = robotscope(["scan", &server.url(""), "--cloaking", "--fail-on=error"]);
    assert_eq!(run.code, 2, "{run:?}");
    assert!(run.stdout.contains("The cap on cloaking comparisons was hit"), "{run:?}");
}

#[test]
fn a_second_request_shows_whether_a_coding_is_negotiated() {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    std::io::Write::write_all(&mut encoder, RULES.repeat(9).as_bytes()).unwrap();
    let packed = encoder.finish().unwrap();
    for (negotiates, expected) in [(true, "disallow"), (false, "allow")] {
        let packed = packed.clone();
        let server = Server::scripted(move |request, out| {
            if negotiates && !request.contains("gzip") {
                return out.write_all(plain(&RULES.repeat(9)).as_bytes());
            }
            let size = packed.len();
            write!(
                out,
                "HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nContent-Length: {size}\r\n\r\n"
            )?;
            out.write_all(&packed)
        });
        let url = server.url("/robots.txt");
        let run = robotscope(["check", &url, "Wget", "/vault", "--parser=wget"]);
        assert!(run.stdout.starts_with(expected) && !run.stdout.contains("assumes"), "{run:?}");
        assert_eq!(server.requests().len(), 2);
    }
}
