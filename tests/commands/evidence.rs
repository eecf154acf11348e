//! What ties a report to its evidence, and what it lists for a reviewer to judge.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::common::{items, robotscope, robotscope_in, robotscope_with_stdin, text};

const RULES: &str = "User-agent: *\nDisallow: /a\n";
const SERIES: &str = "tests/data/command-cases/series.warc";

fn scan(body: impl AsRef<[u8]>, flags: &[&str]) -> String {
    robotscope_with_stdin([&["scan", "-"], flags].concat(), body.as_ref()).stdout
}

fn report(body: impl AsRef<[u8]>, flags: &[&str]) -> Value {
    serde_json::from_str(&scan(body, &[flags, &["--format=json"]].concat())).expect("one object")
}

#[test]
fn every_format_has_the_version_the_hash_the_time_and_the_address() {
    // By `sha256sum`, of the body of the first record.
    let hash = "fa2dea94624f41b73b6bd0aba529717795dfb007842c0fba6a590a86e128d4dd";
    let version = env!("CARGO_PKG_VERSION");
    let formats = ["json", "csv", "sarif", "html"].map(|format| format!("--format={format}"));
    for flag in formats.iter().map(String::as_str).chain(["--full"]) {
        let page = robotscope(["scan", SERIES, flag]).stdout;
        for fact in [version, hash, "2026-01-05T10:00:00Z", "192.0.2.10"] {
            assert!(page.contains(fact), "{flag} lacks {fact}");
        }
    }
    let lines = robotscope(["scan", SERIES]).stdout;
    assert!(lines.contains("captured 2026-03-05T10:00:00Z from 192.0.2.10"), "{lines}");
}

#[test]
fn compare_has_them_too() {
    let warc = format!(
        "WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: https://example.com/robots.txt\r\n\
         WARC-Date: 2026-01-05T10:00:00Z\r\nWARC-IP-Address: 192.0.2.10\r\nContent-Length: {}\r\n\r\n\
         HTTP/1.1 200 OK\r\n\r\n{RULES}\r\n\r\n",
        19 + RULES.len()
    );
    let hash = robotscope::digest::sha256(RULES.as_bytes());
    for format in ["--format=text", "--format=json"] {
        let run = robotscope_with_stdin(["compare", "-", "--input=warc", format], warc.as_bytes());
        for fact in [env!("CARGO_PKG_VERSION"), &hash, "2026-01-05T10:00:00Z", "192.0.2.10"] {
            assert!(run.stdout.contains(fact), "{run:?} lacks {fact}");
        }
    }
}

#[test]
fn extract_keeps_the_head_of_an_unknown_file_that_reads_like_text() {
    let noise: Vec<u8> = (0..=255).rev().collect();
    let deb = b"!<arch>\ndebian-binary   1342943816  0     0     100644  4         `\n2.0\n";
    for (before, head) in [("# ", &b"Rar!\x1a\x07\x01\x00"[..]), ("", deb), ("# see ", deb)] {
        let (folder, file) = (tempfile::tempdir().unwrap(), [head, &noise].concat());
        let body = [RULES.as_bytes(), before.as_bytes(), &file].concat();
        let run = robotscope_in(folder.path(), ["extract", "-", "-o", "."], &body);
        let name = run.stdout.split(' ').next().unwrap();
        assert_eq!(std::fs::read(folder.path().join(name)).unwrap(), file, "{run:?}");
    }
}

#[test]
fn a_har_entry_has_its_time_in_utc_and_its_address() {
    let har = |started: Value, address: Value| {
        let response = json!({ "status": 200, "content": { "text": RULES } });
        let entry = json!({
            "startedDateTime": started,
            "serverIPAddress": address,
            "request": { "url": "https://example.com/robots.txt" },
            "response": response,
        });
        let report = report(json!({ "log": { "entries": [entry] } }).to_string(), &["--input=har"]);
        json!([report["size"], report["captured"], report["address"]])
    };
    assert_eq!(
        har(json!("2026-07-24T19:20:30.45+01:00"), json!("[2001:db8::1]")),
        json!([RULES.len(), "2026-07-24T18:20:30.45Z", "2001:db8::1"])
    );
    assert_eq!(har(json!(7), json!("")), json!([RULES.len(), null, null]));
}

#[test]
fn a_capture_of_the_first_release_has_a_time_and_no_address() {
    let path = "tests/data/released-0.1.0/capture.http";
    let report = &robotscope(["scan", path, "--format=json"]).json()[0];
    assert_eq!(report["captured"], "2027-01-02T12:00:57.514Z");
    assert_eq!(report.get("address"), None);
    let page = robotscope(["scan", path, "--format=html"]).stdout;
    assert!(page.contains("captured 2027-01-02T12:00:57.514Z"));
}

#[test]
fn every_indicator_is_listed_uncut_with_its_bytes() {
    let urls: Vec<_> =
        (0..500).map(|n| format!("https://s{n}.example/{}", "x".repeat(n))).collect();
    let body = format!("{RULES}# {}\n# me@example.org 192.0.2.7\n", urls.join("\n# "));
    let report = report(&body, &[]);
    let of_kind = |kind: &str| -> Vec<&str> {
        let all = items(&report, "indicators").iter().filter(|it| it["kind"] == kind);
        all.map(|it| {
            let [start, end] = ["start", "end"].map(|key| it[key].to_string().parse().unwrap());
            assert_eq!(&body[start..end], text(it, "value"));
            text(it, "value")
        })
        .collect()
    };
    assert_eq!(of_kind("url"), urls);
    assert_eq!(of_kind("host").len(), 501);
    assert_eq!([of_kind("email"), of_kind("address")], [["me@example.org"], ["192.0.2.7"]]);
    assert!(scan(&body, &[]).contains("… and 492 more hosts (--all lists them)"));
    assert!(scan(&body, &["--all"]).contains(&urls[499]));
}

#[test]
fn indicators_are_found_under_every_layer() {
    let url = "https://hidden.example/a";
    let note = format!("# please have a look at {url} some day\n");
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    gzip.write_all(note.repeat(3).as_bytes()).unwrap();
    let comment = |text: &str| format!("{RULES}# {}\n", BASE64_STANDARD.encode(text)).into_bytes();
    for body in [
        format!("\u{feff}{RULES}{note}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [RULES.as_bytes(), &gzip.finish().unwrap()].concat(),
        comment(&note),
        json!(format!("{RULES}{note}")).to_string().replace('/', r"\/").into_bytes(),
        comment(&format!("<?php eval(file_get_contents('{url}')); ?>")),
    ] {
        let found = &report(&body, &[])["indicators"][0];
        assert_eq!([&found["value"], &found["decoded"]], [&json!(url), &json!(true)]);
    }
    let noise: Vec<u8> = (0..=255).rev().collect();
    let page = format!("<!DOCTYPE html><html><body><a href=\"{url}\">x</a></body></html>");
    for body in [[&noise, &b" "[..], url.as_bytes(), b"\0", &noise].concat(), page.into_bytes()] {
        assert_eq!(report(&body, &[])["indicators"][0]["value"], url);
    }
}

#[test]
fn sitemaps_and_outside_hosts_are_shown_but_not_linked() {
    let capture = format!(
        "HTTP/1.1 301 Moved\r\nLocation: https://www.example.co.uk/robots.txt\r\n\r\n\
         HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n\r\n{RULES}\
         # by cdn.example.co.uk and other.co.uk, OTHER.co.uk\nSitemap: https://maps.example/s.xml\n"
    );
    let page = scan(&capture, &["--input=http"]);
    let lists = "Sitemaps\n  line 4     https://maps.example/s.xml\n\n\
        Outside hosts in comments and other text\n  line 3     other.co.uk\n\n";
    assert!(page.contains(lists), "{page}");
    let page = scan(&capture, &["--input=http", "--format=html"]);
    assert!(page.contains("<li>other.co.uk ") && page.contains("<li>https://maps.example/s.xml "));
    assert!(!page.contains("href=\"https://maps.example"));
}

#[test]
fn a_password_is_masked_in_every_list_and_the_hash_is_that_of_the_real_bytes() {
    let password = ["Tr0ub4", "dor-7731"].concat();
    let url = format!("https://deploy:{password}@staging.example.com/s.xml");
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("old"), RULES).unwrap();
    let plain = format!("{RULES}# copied from {url}\nSitemap: {url}\n");
    let wide = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let encoded = format!("{RULES}# {}\n", BASE64_STANDARD.encode(format!("copied from {url}")));
    for body in [plain.into_bytes(), wide, encoded.into_bytes()] {
        std::fs::write(folder.path().join("new"), &body).unwrap();
        for command in [
            "scan new --all",
            "scan new --format=json",
            "diff old new --all",
            "diff new old --format=json",
            "history old new old --all",
            "history old new old --format=json",
        ] {
            let page = robotscope_in(folder.path(), command.split(' '), b"").stdout;
            assert!(!page.contains(&password) && page.contains("@staging.example.com"), "{page}");
            assert!(page.contains(&robotscope::digest::sha256(&body)), "{command}");
        }
        let page = robotscope_in(folder.path(), ["scan", "new", "--format=html"], b"").stdout;
        assert!(!page.contains(&password) && page.contains("<li>staging.example.com "));
    }
}
