//! Stored responses that are cut at any byte.

use std::io::Read;
use std::ops::Range;

use flate2::Compression;
use flate2::read::{DeflateEncoder, GzEncoder, ZlibEncoder};
use robotscope::http::capture::{Capture, Exchange};
use robotscope::http::{Access, Message};

use super::{HEAD, assert_all_exit, gates_on};

const RULES: &[u8] = b"# Rules for example.com\nUser-agent: *\nDisallow: /private/\n\
    Disallow: /search\n\nSitemap: https://example.com/sitemap.xml\n";

struct Stored {
    name: &'static str,
    bytes: Vec<u8>,
    /// The bytes at the end that may go without any loss, such as the empty line after a record.
    padding: usize,
    /// The lengths at which the rest is a whole response too, so that no cut can be detected.
    undetectable: Range<usize>,
}

impl Stored {
    fn new(name: &'static str, bytes: Vec<u8>, padding: usize) -> Self {
        Self { name, bytes, padding, undetectable: 0..0 }
    }

    /// A response with no length. Cut within `blind` bytes of its head, it passes for a short file.
    fn unsized_http(fields: &str, body: &[u8], blind: usize, padding: usize) -> Self {
        let bytes = response(fields, body);
        let head = bytes.len() - body.len();
        Self { undetectable: head..head + blind + 1, ..Self::new("a.http", bytes, padding) }
    }

    fn cuts(&self) -> Vec<usize> {
        (0..self.bytes.len() - self.padding).filter(|at| !self.undetectable.contains(at)).collect()
    }
}

fn encoded(mut encoder: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    encoder.read_to_end(&mut bytes).expect("memory is readable");
    bytes
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    encoded(GzEncoder::new(bytes, Compression::default()))
}

/// Each content coding with the rules in it. Brotli and Zstandard hold one stored block.
fn codings() -> [(&'static str, Vec<u8>); 5] {
    let size = u32::try_from(RULES.len()).expect("a small file");
    let brotli_header = (0x80_000b | (size - 1) << 7).to_le_bytes();
    let zstd_header = (1 | size << 3).to_le_bytes();
    [
        ("gzip", gzip(RULES)),
        ("deflate", encoded(ZlibEncoder::new(RULES, Compression::default()))),
        ("deflate", encoded(DeflateEncoder::new(RULES, Compression::default()))),
        ("br", [&brotli_header[..3], RULES, b"\x03"].concat()),
        ("zstd", [b"\x28\xb5\x2f\xfd\x00\x58", &zstd_header[..3], RULES].concat()),
    ]
}

fn response(fields: &str, body: &[u8]) -> Vec<u8> {
    [format!("{HEAD}{fields}\r\n").as_bytes(), body].concat()
}

fn sized(fields: &str, body: &[u8]) -> Vec<u8> {
    response(&format!("{fields}Content-Length: {}\r\n", body.len()), body)
}

fn chunked(body: &[u8]) -> Vec<u8> {
    let frame =
        |chunk: &[u8]| [format!("{:02x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat();
    body.chunks(60).flat_map(frame).chain(*b"0\r\n\r\n").collect()
}

/// A redirect, then a response that has no length of its own.
fn capture() -> Vec<u8> {
    let exchange = |url: &str, answer| Exchange {
        url: url.to_owned(),
        time: "2026-03-01T10:00:00.000Z".to_owned(),
        address: None,
        user_agent: "robotscope".to_owned(),
        variant: None,
        answer: Ok(answer),
        interruption: None,
    };
    let moved = b"HTTP/1.1 301 Moved\r\nLocation: https://example.com/robots.txt\r\n\r\n";
    let exchanges = vec![
        exchange("http://example.com/robots.txt", moved.to_vec()),
        exchange("https://example.com/robots.txt", response("", RULES)),
    ];
    Capture { exchanges }.to_bytes()
}

fn warc() -> Vec<u8> {
    let block = response("", RULES);
    let fields = format!(
        "WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: https://example.com/robots.txt\r\n\
         Content-Length: {}\r\n\r\n",
        block.len()
    );
    [fields.as_bytes(), &block, b"\r\n\r\n"].concat()
}

fn responses() -> Vec<Stored> {
    let is_chunked = "Transfer-Encoding: chunked\r\n";
    let is_both = format!("{is_chunked}Content-Encoding: gzip\r\n");
    let early_hints = b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n";
    let mut all = vec![
        Stored::new("a.http", sized("", RULES), 0),
        Stored::new("a.http", [early_hints, &*sized("", RULES)].concat(), 0),
        Stored::new("a.http", capture(), 4),
        // The digits of the first chunk's size could be a body from which curl took the framing.
        Stored::unsized_http(is_chunked, &chunked(RULES), 2, 2),
        Stored::unsized_http(&is_both, &chunked(&gzip(RULES)), 2, 2),
    ];
    for (coding, body) in codings() {
        let field = format!("Content-Encoding: {coding}\r\n");
        all.push(Stored::new("a.http", sized(&field, &body), 0));
        all.push(Stored::unsized_http(&field, &body, 0, 0));
    }
    all
}

#[test]
fn every_cut_of_a_response_is_an_error_or_marked() {
    for stored in responses() {
        let whole = Message::from_saved(&stored.bytes, 1 << 20).unwrap();
        assert_eq!((&*whole.body, whole.response.cut()), (RULES, None));
        for part in stored.cuts().into_iter().map(|at| &stored.bytes[..at]) {
            if let Ok(Message { response, body }) = Message::from_saved(part, 1 << 20) {
                let is_marked = response.is_cut() && response.access() == Access::Success;
                assert!(is_marked && RULES.starts_with(&body), "{}", part.escape_ascii());
                let report = robotscope::analyze(&body, Some(&response));
                crate::common::invariants::assert_accounts_for_every_byte(&report);
                crate::common::invariants::assert_renders_safely(&report);
                assert_eq!(report.conformance(), None);
            }
        }
    }
}

#[test]
fn no_gate_passes_on_a_random_cut() {
    let archives = [Stored::new("a.warc", warc(), 4), Stored::new("a.warc.gz", gzip(&warc()), 10)];
    let mut rng = fastrand::Rng::with_seed(9309);
    for stored in responses().into_iter().chain(archives) {
        assert_all_exit(0, &gates_on(stored.name, &stored.bytes), "whole");
        for at in rng.choose_multiple(stored.cuts(), 5) {
            let part = &stored.bytes[..at];
            assert_all_exit(2, &gates_on(stored.name, part), &part.escape_ascii().to_string());
        }
    }
}
