//! Saved responses, in the forms that curl writes, and what they mean.

use std::io::Write;

use flate2::Compression;
use flate2::write::{DeflateEncoder, GzEncoder, ZlibEncoder};
use proptest::prelude::*;
use robotscope::http::{Access, Decoding, Error, Loss, Message};

const RULES: &str = "User-agent: *\nDisallow: /vault\n";

fn read(head: &str, body: impl AsRef<[u8]>) -> Message {
    let file = [head.as_bytes(), b"\r\n\r\n", body.as_ref()].concat();
    Message::from_saved(&file, 1 << 20).expect("a response")
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("gzip")
}

#[test]
fn the_last_of_several_heads_is_the_response() {
    let heads = "HTTP/1.1 200 Connection established\r\n\r\n\
                 HTTP/2 301 \r\nlocation: https://u:secret@b.test/a/b\r\ncontent-length: 162\r\n\r\n\
                 HTTP/1.1 302 Found\nLocation: ../robots.txt\n\n\
                 HTTP/1.1 100 Continue\r\n\r\n\
                 HTTP/2 200 \r\ncontent-type: text/plain";
    let Message { response, body } = read(heads, RULES);
    assert_eq!(body, RULES.as_bytes());
    assert_eq!(response.url.as_deref(), Some("https://b.test/robots.txt"));
    assert_eq!(response.redirects.iter().map(|hop| hop.status).collect::<Vec<_>>(), [301, 302]);
    assert_eq!(response.is_text_plain(), Some(true));
    assert!(!format!("{response:?}").contains("secret"));
}

#[test]
fn the_first_of_several_locations_is_followed() {
    let Message { response, .. } = read("HTTP/1.1 302 Found\r\nLocation: /a\r\nLocation: /b", "");
    assert_eq!(response.next_url().as_deref(), Some("/a"));
}

#[test]
fn a_body_cannot_pose_as_a_head() {
    let forged = "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n\r\nAllow: /\n";
    let redirect =
        format!("HTTP/1.1 301 Moved\r\nLocation: /a\r\nContent-Length: {}", forged.len());
    let posing_as_a_proxy = "HTTP/1.1 200 Connection established\r\nContent-Type: text/html";
    for head in ["HTTP/1.1 200 OK", "HTTP/2 404", "HTTP/2 302", &redirect, posing_as_a_proxy] {
        assert_eq!(read(head, forged).body, forged.as_bytes(), "{head}");
    }
}

#[test]
fn a_bad_line_is_kept_and_the_rest_is_read() {
    let head = "HTTP/1.1 200 OK\r\nX-Content-Type-Options; nosniff\r\nContent-Type:\r\n\taudio/wav";
    let response = read(head, "").response;
    assert_eq!(response.malformed, [b"X-Content-Type-Options; nosniff"]);
    assert_eq!(response.header("content-type"), Some(&b"audio/wav"[..]));
}

#[test]
fn a_head_with_other_line_ends_is_refused_rather_than_misread() {
    for end in ["\r", "\r\r\n"] {
        let file = ["HTTP/1.1 200 OK", "Server: a", "", RULES].join(end);
        assert_eq!(Message::from_saved(file.as_bytes(), 100), Err(Error::NoHead));
    }
}

#[test]
fn chunk_framing_may_be_there_or_gone() {
    let head = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked";
    let framed = "e;x=y\r\nUser-agent: *\n\r\n11\r\nDisallow: /vault\n\r\n";
    assert_eq!(read(head, format!("{framed}0\r\n\r\n")).body, RULES.as_bytes());
    assert_eq!(read(head, framed).response.loss, Some(Loss::Unfinished));
    for unframed in [RULES, "0\r\nDisallow: /\r\n\r\n", "face\nDisallow: /\n", "404\n", "1\na"] {
        assert_eq!(read(head, unframed).body, unframed.as_bytes());
    }
}

#[test]
fn content_codings_are_undone_unless_curl_did_it() {
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::default());
    let mut bare = DeflateEncoder::new(Vec::new(), Compression::default());
    zlib.write_all(RULES.as_bytes()).and_then(|()| bare.write_all(RULES.as_bytes())).unwrap();
    let encoded = [
        ("gzip", gzip(RULES.as_bytes())),
        ("x-gzip, identity, GZIP", gzip(&gzip(RULES.as_bytes()))),
        ("deflate", zlib.finish().unwrap()),
        ("deflate", bare.finish().unwrap()),
        ("br", [b"\x0f\x0f\x80", RULES.as_bytes(), b"\x03"].concat()),
        ("zstd", [b"\x28\xb5\x2f\xfd\x00\x58\xf9\x00\x00", RULES.as_bytes()].concat()),
    ];
    for (coding, bytes) in encoded {
        let head = format!("HTTP/2 200\r\ncontent-encoding: {coding}");
        let decoded = read(&head, &bytes);
        assert_eq!(decoded.body, RULES.as_bytes(), "{coding}");
        assert_eq!(decoded.response.decoding, Decoding::Decoded(bytes.len()));
        let plain = read(&format!("{head}\r\ncontent-length: 51"), RULES);
        assert_eq!(plain.body, RULES.as_bytes(), "{coding}");
        assert_eq!((plain.response.decoding, plain.response.loss), (Decoding::NotEncoded, None));
    }
}

#[test]
fn a_bomb_stops_at_the_limit() {
    let file = [&b"HTTP/2 200\ncontent-encoding: gzip\n\n"[..], &gzip(&vec![0; 100_000])].concat();
    assert_eq!(Message::from_saved(&file, 99_999), Err(Error::TooLarge(99_999)));
}

#[test]
fn statuses_mean_what_google_documents() {
    let access = |head: &str| read(head, "").response.access();
    assert_eq!(access("HTTP/2 204"), Access::Success);
    assert_eq!(access("HTTP/2 403"), Access::Unavailable);
    assert_eq!(access("HTTP/2 429"), Access::Unreachable);
    assert_eq!(access("HTTP/2 503"), Access::Unreachable);
    assert_eq!(access("HTTP/2 301\nlocation: /a"), Access::Elsewhere);
    let hops = |n| access(&("HTTP/2 301\nlocation: /a\n\n".repeat(n) + "HTTP/2 200"));
    assert_eq!((hops(5), hops(6)), (Access::Success, Access::Unavailable));
}

#[test]
fn the_log_of_wget_is_refused_rather_than_misread() {
    let log = format!("  HTTP/1.1 301 Moved\n  Location: /a\n  HTTP/1.1 200 OK\n{RULES}");
    assert_eq!(Message::from_saved(log.as_bytes(), 100), Err(Error::NoHead));
    assert_eq!(read("\u{feff}\r\n\r\nHTTP/1.1 200 OK", RULES).body, RULES.as_bytes());
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_body_of_a_final_response_is_kept_whole(body in "(HTTP/1.1 200 OK|a: b|\r|\n|0|.){0,20}") {
        prop_assert_eq!(read("HTTP/1.1 200 OK", &body).body, body.as_bytes());
    }
}

#[test]
fn a_response_without_content_needs_no_media_type() {
    let Message { response, body } = read("HTTP/2 204", "");
    assert!(robotscope::analyze(&body, Some(&response)).conforms());
}
