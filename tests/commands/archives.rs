//! WARC and HAR files, whole and damaged.

use std::io::Write;
use std::ops::ControlFlow;

use crate::common::robotscope_with_stdin;
use flate2::Compression;
use flate2::write::GzEncoder;
use robotscope::http::Loss;
use robotscope::input::{Failure, LoadedInput, Loader};
use serde_json::json;

const HEAD: &str = "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n";

fn record(kind: &str, url: &str, block: &str) -> Vec<u8> {
    let length = block.len();
    format!(
        "WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\n\
         Content-Length: {length}\r\n\r\n{block}\r\n\r\n"
    )
    .into_bytes()
}

/// The record of a robots.txt whose body is the name of its host.
pub fn site(host: &str) -> Vec<u8> {
    record("response", &format!("http://{host}/robots.txt"), &format!("{HEAD}\r\n{host}"))
}

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes.as_ref()).and_then(|()| encoder.finish()).expect("gzip")
}

pub fn read(name: &str, bytes: &[u8]) -> Vec<Result<LoadedInput, Failure>> {
    let folder = tempfile::tempdir().expect("a folder");
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).expect("a file");
    let mut items = Vec::new();
    Loader::default().each(path.as_os_str(), &mut |item| {
        items.push(item);
        ControlFlow::Continue(())
    });
    items
}

/// Each body, or `!` for a failure, with its offset.
pub fn outline(warc: &[u8]) -> String {
    let describe = |item: Result<LoadedInput, Failure>| {
        let (text, place) =
            item.map_or_else(|it| (b"!".into(), it.place), |it| (it.body, it.place));
        format!("{}@{}", text.escape_ascii(), place.expect("a place").offset)
    };
    read("a.warc", warc).into_iter().map(describe).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_packing_gives_the_same_responses() {
    let records = [site("a"), record("request", "http://b/robots.txt", "GET"), site("b")];
    let (plain, members) = (records.concat(), records.each_ref().map(gzip));
    let expected = format!("a@0 b@{}", plain.len() - records[2].len());
    assert_eq!(outline(&plain), expected);
    assert_eq!(outline(&gzip(&plain)), expected);
    assert_eq!(outline(&plain.chunks(7).flat_map(gzip).collect::<Vec<_>>()).len(), expected.len());
    assert_eq!(
        outline(&members.concat()),
        format!("a@0 b@{}", members[0].len() + members[1].len())
    );
}

#[test]
fn only_robots_txt_and_where_it_leads_are_taken() {
    let page = |url| record("response", url, &format!("{HEAD}\r\n"));
    let moved =
        |from, to| record("response", from, &format!("HTTP/1.1 301\r\nLocation: {to}\r\n\r\n"));
    let warc = [
        moved("<http://me:secret@a/robots.txt>", "//b/one"),
        moved("http://a/page", "/other"),
        page("http://a/other"),
        moved("http://b/one", "two"),
        page("http://b/two"),
        page("dns:a"),
    ];
    let documents: Vec<_> = read("a.warc", &warc.concat()).into_iter().flatten().collect();
    let sources: Vec<_> = documents.iter().map(|loaded| &loaded.source).collect();
    assert_eq!(sources, ["http://a/robots.txt", "http://b/one", "http://b/two"]);
    assert_eq!(
        documents[2].response.as_ref().unwrap().requested_url(),
        Some("http://a/robots.txt")
    );
}

#[test]
fn no_redirect_target_is_forgotten() {
    let target = |n| format!("http://www.site{n}.example/{}/rules.txt", "long".repeat(20));
    let moved = |n| {
        let block = format!("HTTP/1.1 301\r\nLocation: {}\r\n\r\n", target(n));
        record("response", &format!("http://site{n}.example/robots.txt"), &block)
    };
    let files = [0, 29_999].map(|n| record("response", &target(n), &format!("{HEAD}\r\nfound")));
    let warc: Vec<u8> = (0..30_000).map(moved).chain(files).flatten().collect();
    let documents = read("a.warc", &warc).into_iter().flatten();
    let found = documents.filter(|loaded| loaded.body == b"found");
    let hops: Vec<_> = found.map(|loaded| loaded.response.unwrap().redirects.len()).collect();
    assert_eq!(hops, [1, 1]);
}

#[test]
fn skipped_records_are_counted() {
    let page = record("response", "http://a/page", &format!("{HEAD}\r\n"));
    let revisit = record("revisit", "http://b/robots.txt", &format!("{HEAD}\r\n"));
    let warc = [site("a"), page.clone(), revisit, page].concat();
    for jobs in ["-j1", "-j2"] {
        let stderr = robotscope_with_stdin(["scan", "-", "--input=warc", jobs], &warc).stderr;
        assert!(stderr.contains("skipped 2 responses"), "{stderr}");
        assert!(stderr.contains("skipped 1 `revisit` record"), "{stderr}");
    }
}

#[test]
fn every_command_counts_the_records_that_may_be_another_file() {
    for kind in ["revisit", "resource"] {
        let warc = [site("a"), record(kind, "http://b/robots.txt", "")].concat();
        for command in [&["scan", "-"][..], &["check", "-", "Googlebot", "/"]] {
            let run = robotscope_with_stdin([command, &["--input=warc"]].concat(), &warc);
            assert!(run.stderr.contains(&format!("skipped 1 `{kind}` record")), "{run:?}");
        }
    }
}

#[test]
fn what_the_crawler_did_is_honoured() {
    let block =
        format!("{HEAD}X-Crawler-Content-Encoding: gzip\r\nX-Crawler-Content-Length: 9\r\n\r\nab");
    let whole = record("response", "http://a/robots.txt", &block);
    let cut = record("response\r\nWARC-Truncated: length", "http://a/robots.txt", &block);
    let documents = read("a.warc", &[whole, cut].concat()).into_iter().flatten();
    let losses: Vec<_> = documents.map(|loaded| loaded.response.unwrap().loss).collect();
    assert_eq!(losses, [None, Some(Loss::Truncated("length".into()))]);
}

#[test]
fn damage_to_any_byte_of_a_member_costs_only_that_member() {
    let members = ["a", "b", "c"].map(|host| gzip(site(host)));
    let (whole, second, third) = (members.concat(), members[0].len(), members[..2].concat().len());
    let intact = outline(&whole);
    for at in second..third {
        let mut flipped = whole.clone();
        flipped[at] ^= 0x55;
        let found = outline(&flipped);
        assert!(found == intact || found == format!("a@0 !@{second} c@{third}"), "{at}: {found}");
        let found = outline(&[&whole[..at], &members[2]].concat());
        assert!(found.starts_with("a@0 ") && found.ends_with(&format!(" c@{at}")), "{at}: {found}");
        assert_eq!(found.contains('!'), at > second, "{at}: {found}");
    }
}

#[test]
fn a_wrong_length_is_reported_and_the_rest_is_read() {
    let with_length = |length| String::from_utf8(site("a")).unwrap().replace(": 46", length);
    let long = gzip(with_length(": 9999"));
    assert_eq!(outline(&[long.clone(), gzip(site("b"))].concat()), format!("!@0 b@{}", long.len()));
    let unreadable = with_length(": xx").into_bytes();
    assert_eq!(outline(&[unreadable, site("b")].concat()), format!("!@0 b@{}", site("a").len()));
    assert_eq!(outline(&site("a")[..100]), "!@0");
    assert!(read("a.warc", b"")[0].is_err());
    assert_eq!(outline(b"User-agent: *\nDisallow: /\n"), "!@0");
}

#[test]
fn a_har_says_when_it_lost_the_bytes() {
    let entry = |content| {
        let headers = [json!({"name": "content-encoding", "value": "br"})];
        let response = json!({"status": 200, "headers": headers, "content": content});
        json!({"request": {"url": "https://a/robots.txt"}, "response": response})
    };
    let entries = [
        entry(json!({"size": 2, "text": "/wA=", "encoding": "base64"})),
        entry(json!({"size": 2, "text": "ab"})),
        entry(json!({"size": 5, "text": "ab"})),
        entry(json!({"size": 1, "text": "é"})),
        entry(json!({"size": 5})),
        entry(json!("damaged")),
        json!({"request": {"url": "https://a/favicon.ico"}}),
    ];
    let har = format!("\u{feff}{}", json!({"log": {"entries": entries, "version": "1.2"}}));
    let found: Vec<_> = read("a.har", har.as_bytes())
        .into_iter()
        .map(|item| item.ok().map(|it| (it.body, it.response.unwrap().loss.is_some())))
        .collect();
    let body = |bytes: &[u8], lost| Some((bytes.to_vec(), lost));
    let texts = [body(b"ab", false), body(b"ab", true), body("é".as_bytes(), true)];
    assert_eq!(found, [&[body(b"\xff\0", false)], &texts[..], &[None, None]].concat());
    assert!(read("a.har", b"{}")[0].as_ref().is_err_and(|it| it.error.contains("`log`")));
}

#[test]
fn a_har_gives_no_empty_file_that_was_not_one_and_no_cookie() {
    let entry = |method, url, response| json!({"request": {"method": method, "url": url}, "response": response});
    let header = |name, value| json!([{"name": name, "value": value}]);
    let bodiless =
        json!({"status": 200, "headers": header("Content-Length", "2"), "content": {"size": 0}});
    let moved = json!({"status": 301, "redirectURL": "https://a/real"});
    let real = json!({"status": 200, "headers": header("Set-Cookie", "id=secret"), "content": {"text": "ab"}});
    let entries = [
        entry("HEAD", "https://a/robots.txt", &bodiless),
        entry("GET", "https://a/robots.txt", &bodiless),
        entry("GET", "https://a/robots.txt", &moved),
        entry("GET", "https://a/real", &real),
    ];
    let found = read("a.har", json!({"log": {"entries": entries}}).to_string().as_bytes());
    let [Err(lost), Ok(_), Ok(file)] = &found[..] else { panic!("{found:?}") };
    assert!(lost.error.contains("without this body"));
    assert_eq!(file.response.as_ref().unwrap().header("set-cookie").unwrap(), b"id=(hidden)");
}

#[test]
fn half_a_character_in_another_response_spoils_no_har() {
    let entry = |path, text| {
        let response = json!({"status": 200, "content": {"text": text}});
        json!({"request": {"url": format!("https://a/{path}")}, "response": response})
    };
    let har = json!({"log": {"entries": [entry("app.js", "HALF"), entry("robots.txt", "ab")]}});
    let found = read("a.har", har.to_string().replace("HALF", r"\ud83d").as_bytes());
    assert!(matches!(&found[..], [Ok(file)] if file.body == b"ab"), "{found:?}");
}

#[test]
fn a_304_with_the_cached_body_holds_the_rules() {
    let check = |content: serde_json::Value, pack: fn(String) -> Vec<u8>| {
        let headers =
            json!([{"name": "ETag", "value": "1"}, {"name": "Content-Length", "value": "99"}]);
        let response = json!({"status": 304, "headers": headers, "content": content});
        let entry = json!({"request": {"url": "http://a/robots.txt"}, "response": response});
        let har = pack(json!({"log": {"entries": [entry]}}).to_string());
        let scan = robotscope_with_stdin(["scan", "-", "--input=har", "--fail-on=warning"], &har);
        let check = robotscope_with_stdin(["check", "-", "--input=har", "a", "/vault"], &har);
        (scan.code, check.code)
    };
    let text = "User-agent: *\nDisallow: /vault\n";
    for media in ["text/plain", "x-unknown"] {
        assert_eq!(check(json!({"size": 31, "mimeType": media, "text": text}), Into::into), (0, 1));
    }
    assert_eq!(check(json!({"text": text}), gzip), (0, 1));
    assert_eq!(check(json!({"size": 40, "text": text}), Into::into).1, 2);
    assert_eq!(check(json!({"size": 31}), Into::into).1, 2);
}

fn har_of(body: &str) -> String {
    let response = json!({"status": 200, "content": {"text": body}});
    let entry = json!({"request": {"url": "http://a/robots.txt"}, "response": response});
    json!({"log": {"entries": [entry]}}).to_string()
}

#[test]
fn a_har_may_start_with_a_bom() {
    let text = format!("\u{feff}{}\r\n", har_of("ab"));
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for har in [text.as_bytes(), &utf16] {
        let found = read("a.har", har);
        assert!(matches!(&found[..], [Ok(file)] if file.body == b"ab"), "{found:?}");
    }
}

#[test]
fn what_follows_the_log_in_a_har_is_not_skipped_in_silence() {
    let found = read("a.har", (har_of("ab") + &har_of("cd")).as_bytes());
    assert!(matches!(&found[..], [Ok(_), Err(it)] if it.error.contains("trailing")), "{found:?}");
}

#[test]
fn an_archive_is_followed_through_as_many_redirects_as_wget_follows() {
    let url =
        |n| format!("http://a/{}", if n == 0 { "robots.txt".to_owned() } else { format!("{n}") });
    let moved =
        |n| record("response", &url(n), &format!("HTTP/1.1 301\r\nLocation: /{}\r\n\r\n", n + 1));
    let file = record("response", &url(20), &format!("{HEAD}\r\nfound"));
    let warc: Vec<u8> = (0..20).map(moved).chain([file]).flatten().collect();
    let last = read("a.warc", &warc).pop().unwrap().unwrap();
    assert_eq!((&last.body[..], last.response.unwrap().redirects.len()), (&b"found"[..], 20));
}
