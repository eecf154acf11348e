//! Layers: that each is named, undone exactly, and not seen where there is none.

mod code_pages;
mod doubts;
mod sources;

use std::io::Write;

use flate2::write::GzEncoder;
use proptest::prelude::*;
use robotscope::analyze;
use robotscope::checks::Severity;
use robotscope::jobs::fix::{Options, Refusal, Repair, Revive, fix};
use robotscope::span::Span;

use crate::common;

const MEANT: &str = "User-agent: *\nDisallow: /a?b=1&c=\nAllow: /*.css$\n";

fn kinds(body: &[u8]) -> Vec<String> {
    analyze(body, None).document.layers().map(robotscope::decode::Layer::kind).collect()
}

fn codes(body: &[u8]) -> Vec<&'static str> {
    let findings = analyze(body, None).findings;
    findings.iter().filter(|it| it.severity > Severity::Note).map(|it| it.code.name).collect()
}

fn revive(body: &[u8]) -> Result<Repair, Refusal> {
    fix(body, None, &Options { revive: Revive::All, ..Options::default() })
}

fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).expect("a vector takes any bytes");
    encoder.finish().expect("a vector takes any bytes")
}

fn json(text: &str) -> String {
    serde_json::json!(text).to_string()
}

fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

fn each_line(before: &str, after: &str) -> Vec<u8> {
    MEANT.lines().flat_map(|line| [before, line, after]).collect::<String>().into()
}

/// [`MEANT`] under each kind of layer, with the kinds and the code.
fn damaged() -> Vec<(Vec<u8>, &'static [&'static str], &'static str)> {
    let escaped = MEANT.replace('&', "&amp;");
    let ftp = bstr::ByteSlice::replace(utf16(MEANT).as_slice(), "\n", "\r\n");
    // From `iconv -t IBM037` and `iconv -t UTF-7`.
    let ebcdic = b"\xe4\xa2\x85\x99\x60\x81\x87\x85\x95\xa3\x7a\x40\x5c\x25\xc4\x89\xa2\x81\x93\x93\x96\xa6\x7a\x40\x61\x81\
        \x6f\x82\x7e\xf1\x50\x83\x7e\x25\xc1\x93\x93\x96\xa6\x7a\x40\x61\x5c\x4b\x83\xa2\xa2\x5b\x25";
    let utf7 = "User-agent: +ACo\nDisallow: /a?b+AD0-1+ACY-c+AD0\nAllow: /+ACo.css+ACQ\n";
    let lines: Vec<&str> = MEANT.lines().collect();
    vec![
        (utf16(MEANT), &["utf-16le"], "wide-encoding"),
        (ftp, &["text-mode-transfer", "utf-16le"], "wide-encoding"),
        (ebcdic.to_vec(), &["ebcdic"], "foreign-encoding"),
        (utf7.into(), &["utf-7"], "foreign-encoding"),
        (gzip(&gzip(MEANT.as_bytes())), &["gzip", "gzip"], "compressed-body"),
        (json(MEANT).into(), &["json-string"], "escaped-text"),
        (serde_json::json!(lines).to_string().into(), &["json-string"], "escaped-text"),
        (
            format!(r#"{{"status":200,"body":{}}}"#, json(MEANT)).into(),
            &["json-string"],
            "escaped-text",
        ),
        (
            br"b'User-agent: \x2a\nDisallow: /a?b=1\46c=\nAllow: /*.css$\n'".into(),
            &["python-string"],
            "escaped-text",
        ),
        (
            br"'User-agent: \u{2a}\n' + 'Disallow: \/a?b=1\u0026c=\nAllow: /*.css$\n';".into(),
            &["quoted-string"],
            "escaped-text",
        ),
        (format!("-e {MEANT}").into(), &["echo-output"], "escaped-text"),
        (each_line("\"", "\"\n"), &["quotation-marks"], "escaped-text"),
        (each_line("“", "”\n"), &["typographic-quotes"], "escaped-text"),
        (escaped.clone().into(), &["html-entities"], "escaped-text"),
        (escaped.replace('\n', "<br />\n").into(), &["html-line-breaks"], "escaped-text"),
        (each_line("<p>", "</p>"), &["html-line-breaks"], "escaped-text"),
        (
            format!("19\r\n{}\r\n18\r\n{}\r\n0\r\n\r\n", &MEANT[..25], &MEANT[25..]).into(),
            &["chunk-framing"],
            "escaped-text",
        ),
        (
            base64::Engine::encode(&base64::prelude::BASE64_STANDARD, MEANT).into(),
            &["base64"],
            "escaped-text",
        ),
        (each_line("", r"\r\n"), &["written-out-line-breaks"], "run-together"),
        (each_line("", r"\u000a"), &["written-out-line-breaks"], "run-together"),
        (each_line("", "^M"), &["written-out-line-breaks"], "run-together"),
        (each_line("", "`n"), &["written-out-line-breaks"], "run-together"),
        (each_line("", " "), &["lost-line-breaks"], "run-together"),
        (each_line("", ""), &["lost-line-breaks"], "run-together"),
    ]
}

#[test]
fn each_damage_is_one_finding_and_is_undone() {
    for (body, expected, code) in damaged() {
        let shown = body.escape_ascii();
        assert_eq!(kinds(&body), expected, "{shown}");
        assert_eq!(codes(&body), [code], "{shown}");
        let repair = revive(&body).unwrap();
        assert!(repair.text.trim().lines().eq(MEANT.lines()), "{shown}: {:?}", repair.text);
        assert!(!repair.needs_attention(), "{shown}");
    }
}

#[test]
fn a_written_break_after_a_wildcard_goes_with_those_of_the_other_lines() {
    let repair = revive(b"User-agent: *\\n\nDisallow: /a/*\\n\n").unwrap();
    assert_eq!(repair.text, "User-agent: *\n\nDisallow: /a/*\n\n");
}

#[test]
fn an_empty_rule_is_parted_from_the_agent_that_it_is_glued_to() {
    let repair =
        revive(b"User-agent: aDisallow:User-agent: *Disallow: /bHost: example.com").unwrap();
    assert_eq!(
        repair.text,
        "User-agent: a\nDisallow:\nUser-agent: *\nDisallow: /b\nHost: example.com"
    );
}

#[test]
fn nothing_is_lost_or_added_at_the_edges_of_a_layer() {
    let appended = [b"User-agent: *\nDisallow: /a", &utf16("Disallow: /b\n")[2..]].concat();
    let mut without_returns = utf16("User-agent: *\r\nDisallow: /a\r\nDisallow: /b # 上海\r\n");
    without_returns.retain(|&byte| byte != b'\r');
    for body in [
        &appended[..],
        &without_returns,
        b"1a\r\nUser-agent: *\nDisallow: /a\r\n0\r\nDigest: a\r\n\r\nDisallow: /b\n",
        b"1b\r\nUser-agent: *\nDisallow: /a\n\r\n0\r\nDisallow: /b\n",
        br#"{"lines": ["User-agent: *", "Disallow: /a", "Disallow: /b"], "note": "a longer text than those"}"#,
        b"User-agent: *<br />\nDisallow: /a<br />\n<br />\n# more\nDisallow: /b\n",
b"<p>User-agent: *</p>\n<p>Disallow: /a<br>Disallow:\n  /b</p>",
        b"<p>User-agent: *</p><p>Disallow: /a</p><!--<p>Disallow: /</p>--><p>Disallow: /b</p>",
    ] {
        let text = revive(body).unwrap().text;
        let lines = text.lines().filter_map(|line| line.split('#').next()).map(str::trim);
        let directives: Vec<&str> = lines.filter(|line| !line.is_empty()).collect();
        assert_eq!(directives, ["User-agent: *", "Disallow: /a", "Disallow: /b"], "{}", body.escape_ascii());
        assert!(text.is_ascii() || text.contains("上海"), "{text}");
    }
}

#[test]
fn a_zero_above_the_rules_is_no_chunk_framing() {
    assert!(kinds(format!("0\n{MEANT}").as_bytes()).is_empty());
}

#[test]
fn layers_stack_to_a_depth_of_four() {
    let escaped = MEANT.replace('&', "&amp;");
    let four = gzip(&utf16(&json(&escaped)));
    assert_eq!(kinds(&four), ["gzip", "utf-16le", "json-string", "html-entities"]);
    assert_eq!(revive(&four).unwrap().text, MEANT);
    assert_eq!(kinds(latin1(&utf16(MEANT)).as_bytes()), ["mojibake", "utf-16le"]);

    let five = (0..5).fold(MEANT.to_owned(), |text, _| json(&text));
    assert_eq!(kinds(five.as_bytes()).len(), 4);
    assert!(!analyze(five.as_bytes(), None).is_exhaustive());
    assert_eq!(revive(five.as_bytes()).unwrap().text, MEANT);
}

#[test]
fn the_headline_names_the_cause_and_what_google_loses() {
    let summary = |body: &[u8]| analyze(body, None).summary();
    let headline = summary(&utf16(&json(MEANT))).headline;
    assert!(headline.starts_with(
        "The rules were sent as a JSON string, then saved as UTF-16LE, so Google reads none"
    ));
    let utf7 = summary(b"User-agent: +ACo-\nDisallow: /a\nDisallow: /b\n");
    assert!(utf7.headline.ends_with("the whole site is open."), "{}", utf7.headline);
    assert_eq!((utf7.rules.live, utf7.rules.lost), (0, 2));
}

#[test]
fn offsets_lead_back_through_every_layer() {
    let body = utf16(&json("# é🤖\nUser-agent: *\nDisallow: /x&amp;y\n"));
    let report = analyze(&body, None);
    let rule = report.document.directives().last().unwrap();
    assert_eq!(
        (rule.value, rule.span.of(&body)),
        (&b"/x&y"[..], &utf16("Disallow: /x&amp;y")[2..])
    );
    assert_eq!(report.document.layers().last().unwrap().span.of(&body), &utf16("&amp;")[2..]);
}

#[test]
fn the_security_checks_read_the_decoded_text_once() {
    let text = format!("{MEANT}# <?php eval($_GET[1]); ?>\n");
    let in_other_member =
        format!(r#"{{"note":"<?php eval($_GET[1]); ?>","body":{}}}"#, json(MEANT));
    let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    for body in [
        utf16(&json(&text)),
        escaped.into(),
        in_other_member.into(),
        text.replace('\n', r"\n").into(),
    ] {
        let found = codes(&body).into_iter().filter(|&code| code == "script-code");
        assert_eq!(found.count(), 1, "{}", body.escape_ascii());
        assert!(!revive(&body).unwrap().text.contains("eval"));
    }
}

#[test]
fn a_layer_hides_no_other_fault() {
    let body =
        "# fÃ¼r alle\nUser-agent: *\nDisallow: admin # fÃ¼r\nDisallow: /a&amp;b\nDisalllow: /c\n";
    let mut found = codes(body.as_bytes());
    found.sort_unstable();
    assert_eq!(found, ["escaped-text", "invalid-path", "misspelt-key"]);
}

#[test]
fn documents_that_libreoffice_saved_give_the_typed_text() {
    let read = |extension| {
        std::fs::read(common::in_package("tests/data/documents/typed").with_extension(extension))
            .unwrap()
    };
    for extension in ["docx", "odt", "rtf"] {
        let body = read(extension);
        assert_eq!(
            (kinds(&body), codes(&body)),
            (vec![extension.to_owned()], vec!["word-processor"])
        );
        assert_eq!(analyze(&body, None).document.decoded[0].text(), read("txt"), "{extension}");
    }
}

#[test]
fn what_only_looks_like_a_layer_is_none() {
    for line in [
        "Disallow: /*&amp;*",
        r"Disallow: /*\n",
        "Disallow: /gas+BBQ-grills\nDisallow: /a+Category-b",
        "Disallow: /a?b&c\nDisallow: /a?b&amp;c",
        "Disallow: /a?b=1&copy=2;c",
        "Disallow: /c++/\nDisallow: /search+foo-bar",
        r"Disallow: \new\reports",
        r"# printf 'User-agent: *\nDisallow: /' > robots.txt",
        "# R&amp;D &copy; 2026",
        "For example:\n\"Disallow: /\"",
        "Disallow: /Ні/\nDisallow: /目录/\nDisallow: /É»",
        "# \x1b(B\x1b[m",
        "Disallow: /b<br>",
    ] {
        assert_eq!(kinds(format!("{MEANT}{line}\n").as_bytes()), [""; 0], "{line}");
    }
    let article = "<html><body><p>To close a site, write:</p><p>User-agent: *<br>Disallow: /</p></body></html>";
    let spam =
        "<p>User-agent: *</p><p>Disallow: /a</p><a href=\"https://pills.example/\">Allow: /</a>";
    for body in [article, spam, r#"{"error": "no such file"}"#, "\"Not found\"", "abcd"] {
        assert_eq!(kinds(body.as_bytes()), [""; 0], "{body}");
    }
}

#[test]
#[ignore = "needs the real files that ROBOTSCOPE_CORPUS names, and the shared archive"]
fn the_only_real_files_with_a_layer_are_damaged() {
    let with_layers = |bodies: Vec<(String, Vec<u8>)>| -> Vec<String> {
        let outermost =
            |(name, body): &(String, Vec<u8>)| Some(format!("{name} {}", kinds(body).first()?));
        bodies.iter().filter_map(outermost).collect()
    };
    assert_eq!(
        with_layers(common::corpus()),
        [
            "store.usps.com utf-16le",
            "www.24hourfitness.com html-entities",
            "www.dignitymemorial.com mojibake",
            "www.europarl.europa.eu windows-1252",
            "www.koreanair.com iso-8859-7",
            "www.mathworks.com html-entities",
            "www.myvue.com utf-16le",
            "www.niceincontact.com mojibake",
            "www.nj.com html-entities",
            "www.opentext.com html-entities",
            "www.turktelekom.com.tr windows-1254",
            "www.wacom.com lost-line-breaks",
            "www.wsop.com windows-1252",
        ]
    );
    // Both have an ideographic space in GBK.
    assert_eq!(with_layers(common::archived_bodies()).len(), 2);
}

proptest! {
    #![proptest_config(common::seeded(600))]

    #[test]
    fn a_damaged_layer_stays_in_bounds(index in 0..damaged().len(), edits in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>(), 0..3_usize), 1..4)) {
        let mut body = damaged().swap_remove(index).0;
        for (at, byte, removed) in edits {
            let at = at.index(body.len());
            body.splice(at..(at + removed).min(body.len()), [byte]);
        }
        let report = analyze(&body, None);
        common::invariants::assert_accounts_for_every_byte(&report);
        common::invariants::assert_renders_safely(&report);
        prop_assert!(report.document.layers().all(|layer| Span::at(0, body.len()).covers(layer.span)));
    }
}
