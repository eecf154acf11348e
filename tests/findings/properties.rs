//! What holds for any bytes at all.

use crate::common::invariants::{assert_accounts_for_every_byte, assert_renders_safely};
use crate::common::{corpus, files_in, in_package, seeded};
use proptest::prelude::*;
use robotscope::analyze;
use robotscope::parser::{GOOGLE, LineKind, PROFILES, RFC9309};

#[rustfmt::skip]
const PIECES: &[&[u8]] = &[
    b"User-agent: *\n", b"User-agent: ", b"useragent:", b"Disallow: /", b"Disallow:", b"Allow: /",
    b"Disalow ", b"Sitemap: ", b"https://example.com/", b"Crawl-delay: ", b"Googlebot", b"a", b"7",
    b"\n", b"\n", b"\n", b"\r\n", b"\r", b" ", b"\t", b":", b"#", b"*", b"$", b"/", b"%2f", b"\0",
    b"\x0c", b"\x1b[2K", b"\x7f", b"\xef\xbb\xbf", b"\xef", b"\xff\xfe", b"\xc2\xa0", b"\xc2\x9b",
    b"\xe2\x80\x8b", b"\xe2\x80\xa8", b"\xe2\x80\xae", b"\xc3\xbc", b"\xd0\xb0", b"\xe9",
    b"D\0i\0s\0a\0l\0l\0o\0w\0:\0 \0/\0\n\0", b"<html>", b"</html>", b"<!--", b"-->", b"<pre>",
    b"<div hidden><a href=//x.example>", b"</div>", b"<?php eval($_GET[1]);", b"<script>",
    b"RIFF\x24\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x22\x56\0\0\x44\xac\0\0\x02\0\x10\0data\0\0\0\0",
];

fn hostile_text() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(prop::sample::select(PIECES), 0..24).prop_map(|pieces| pieces.concat())
}

/// A small sample with a stretch replaced by hostile text.
fn mutated_sample() -> impl Strategy<Value = Vec<u8>> {
    let samples = files_in(&in_package("samples")).into_iter().map(|(_, bytes)| bytes);
    let samples: Vec<_> = samples.filter(|bytes| bytes.len() < 8192).collect();
    (prop::sample::select(samples), any::<prop::sample::Index>(), 0..8_usize, hostile_text())
        .prop_map(|(mut bytes, at, len, text)| {
            let start = at.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + len), text);
            bytes
        })
}

fn any_body() -> impl Strategy<Value = Vec<u8>> {
    prop_oneof![4 => hostile_text(), 2 => mutated_sample(), 1 => prop::collection::vec(any::<u8>(), 0..600)]
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn regions_tile_the_body_and_spans_are_in_bounds(body in any_body()) {
        assert_accounts_for_every_byte(&analyze(&body, None));
    }

    #[test]
    fn every_parser_accounts_for_every_byte(body in any_body()) {
        for profile in PROFILES {
            let end = profile.lines(&body).fold(0, |end, line| {
                assert_eq!(line.span.start, end);
                assert!(line.span.covers(line.seen) && line.seen.covers(line.content), "{line:?}");
                assert!(line.record.is_none_or(|record| line.content.covers(record.span())), "{line:?}");
                line.next_start()
            });
            prop_assert_eq!(end, body.len());
        }
    }

    /// The analysis takes short cuts for routine lines. They must never change the answer.
    #[test]
    fn a_file_conforms_exactly_if_the_grammar_admits_it(body in hostile_text()) {
        let is_admitted = RFC9309.lines(&body).all(|line| !matches!(line.kind, LineKind::OffGrammar | LineKind::Orphan));
        prop_assert_eq!(analyze(&body, None).conforms(), is_admitted);
    }

    #[test]
    fn line_numbers_are_googles(body in hostile_text()) {
        let report = analyze(&body, None);
        let mut numbers = report.document.line_numbers();
        let lines: Vec<_> = GOOGLE.lines(&body).collect();
        for line in lines.iter().chain(lines.iter().rev()) {
            prop_assert_eq!(numbers.at(line.next_start() - 1), line.number);
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_hidden_character_reaches_the_terminal(body in any_body()) {
        assert_renders_safely(&analyze(&body, None));
    }
}

#[test]
fn a_cap_on_findings_never_hides_the_worst() {
    let body = "User-agent: *\n".to_owned() + &"Disallow: /ü\n".repeat(9000) + "Disallow: /a\0b\n";
    let report = analyze(body.as_bytes(), None);
    assert!(report.findings.iter().any(|finding| finding.code.name == "nul-byte"));
    assert!(report.findings.len() < 200);
}

#[test]
#[ignore = "needs the real files in ROBOTSCOPE_CORPUS"]
fn every_real_file_gives_a_whole_report() {
    let files = corpus();
    assert!(files.len() > 4000);
    for (_, body) in files {
        let report = analyze(&body, None);
        assert_accounts_for_every_byte(&report);
        assert_renders_safely(&report);
    }
}
