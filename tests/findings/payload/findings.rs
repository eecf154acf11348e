//! The `payload` family: one finding for each cause.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::ZlibEncoder;
use robotscope::checks::Severity::{Error, Note, Warning};
use robotscope::checks::{Family, Finding, Severity};

use super::RULES;
use super::make::{self, tiny};

pub fn findings(body: &[u8]) -> Vec<Finding> {
    let mut findings = robotscope::analyze(body, None).findings;
    findings.retain(|finding| finding.code.family == Family::Payload);
    findings
}

#[track_caller]
fn assert_codes(body: &[u8], expected: &[(&str, Severity)]) {
    let found = findings(body);
    let mut codes: Vec<_> = found.iter().map(|it| (it.code.name, it.severity)).collect();
    codes.sort_unstable();
    assert_eq!(codes, expected, "{found:#?}");
}

/// The messages of the `glued-directive` findings.
fn glued(body: &[u8]) -> Vec<String> {
    let found = findings(body).into_iter().filter(|it| it.code.name == "glued-directive");
    found.map(|finding| finding.message).collect()
}

fn guarded() -> Vec<u8> {
    [b"\n", RULES, b"# Disallow: /old/\n"].concat()
}

#[test]
fn a_file_beside_the_rules_is_one_finding() {
    for (format, file) in make::every_format() {
        let code = if matches!(format, "elf" | "pe" | "macho" | "wasm") {
            "embedded-executable"
        } else {
            "embedded-payload"
        };
        let severity = if matches!(format, "pdf" | "rtf") { Warning } else { Error };
        assert_codes(&[RULES, &file, b"\n", RULES].concat(), &[(code, severity)]);
    }
}

#[test]
fn guarded_rules_in_a_chunk_are_a_polyglot_and_nothing_worse() {
    for body in [make::wav_with(&guarded()), make::gif_with(&guarded(), 255)] {
        assert_codes(&body, &[("embedded-payload", Note), ("polyglot", Error)]);
        assert_eq!(robotscope::analyze(&body, None).summary().rules.lost, 0);
    }
}

#[test]
fn bytes_before_a_key_lose_it() {
    let lost = |source| [format!("`User-agent: *` is lost: {source} come before it on its line")];
    assert_eq!(glued(&make::wav_with(RULES)), lost("bytes of the WAV file"));
    assert_eq!(glued(&make::gif_with(RULES, 255)), lost("bytes of the GIF image"));
    assert_eq!(glued(&[&tiny("png"), RULES].concat()), lost("bytes of the PNG image"));
    assert_eq!(glued(&[&make::noise(300, 1), RULES].concat()), lost("binary bytes"));
}

#[test]
fn bytes_after_a_value_alter_it_unless_a_nul_comes_first() {
    let altered =
        |rule, noun| [format!("`{rule}` is altered: bytes of the {noun} follow it on its line")];
    let (even, odd) = (b"\nUser-agent: *\nDisallow: /a/b/", b"\nUser-agent: *\nDisallow: /a/b");
    assert_eq!(glued(&make::wav_with(even)), altered("Disallow: /a/b/", "WAV file"));
    assert_eq!(glued(&[odd, &tiny("png")[..]].concat()), altered("Disallow: /a/b", "PNG image"));
    assert_eq!(glued(&make::wav_with(odd)), [""; 0]);
}

#[test]
fn a_length_byte_breaks_the_rule_that_it_falls_in() {
    let comment = |filler| [b"\n#", &vec![b'-'; filler][..], b"\n", RULES, &[b'#'; 300]].concat();
    // The second block starts at the key, inside it, or inside the value.
    for filler in [238, 235, 224] {
        let broken = "a length byte of the GIF image breaks `Disallow: /private/`";
        assert_eq!(glued(&make::gif_with(&comment(filler), 255)), [broken], "{filler}");
    }
    assert_eq!(glued(&make::gif_with(&comment(10), 255)), [""; 0]);
}

#[test]
fn samples_that_spell_a_rule_are_an_accident() {
    let body = [RULES, &make::wav(b"", b"\x01\x02\nDisallow: /\n\x03\x04\x05")].concat();
    assert_codes(&body, &[("accidental-directive", Error), ("embedded-payload", Error)]);
}

#[test]
fn a_program_is_an_error_wherever_it_sits() {
    let body = make::wav_with(&make::gzip(&tiny("pe")));
    assert_codes(&body, &[("embedded-executable", Error), ("embedded-payload", Error)]);
    let page =
        format!("<!doctype html><a href='data:;base64,{}'>", BASE64_STANDARD.encode(tiny("pe")));
    assert_codes(page.as_bytes(), &[("embedded-executable", Error), ("encoded-payload", Error)]);
}

#[test]
fn an_encoded_picture_is_a_warning_except_in_a_page() {
    let image =
        format!("<img src='data:image/png;base64,{}'>", BASE64_STANDARD.encode(tiny("png")));
    assert_codes(&[RULES, b"# ", image.as_bytes()].concat(), &[("encoded-payload", Warning)]);
    assert_codes(format!("<!doctype html>\n{image}").as_bytes(), &[]);
}

#[test]
fn compressed_rules_are_shown_but_not_live() {
    let mut zlib = Vec::new();
    ZlibEncoder::new(RULES, Compression::default()).read_to_end(&mut zlib).unwrap();
    for body in [make::gzip(RULES), zlib] {
        assert_codes(&body, &[("compressed-body", Error)]);
        let rules = robotscope::analyze(&body, None).summary().rules;
        assert_eq!((rules.live, rules.lost), (0, 1));
    }
}

#[test]
fn noise_is_one_finding_with_its_entropy() {
    let body = [RULES, &make::noise(1 << 16, 3)].concat();
    assert_codes(&body, &[("unknown-binary", Error)]);
    assert!(findings(&body)[0].message.contains("entropy 8.0"));
}

#[test]
fn a_format_that_is_not_walked_is_named_by_its_magic_number() {
    let body = [b"7z\xbc\xaf\x27\x1c\0\x04", &make::noise(500, 4)[..]].concat();
    assert!(findings(&body)[0].notes[0].contains(".7z"));
}
