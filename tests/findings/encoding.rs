//! The `encoding` and `limits` findings: where each points, and that its severity is its effect.

use robotscope::analyze;
use robotscope::checks::Severity::{self, Error, Note, Warning};
use robotscope::checks::{Family, Finding};

fn findings(body: &[u8]) -> Vec<Finding> {
    let mut found = analyze(body, None).findings;
    found.retain(|finding| matches!(finding.code.family, Family::Encoding | Family::Limits));
    found
}

fn codes(body: &[u8]) -> Vec<(&'static str, Severity)> {
    findings(body).iter().map(|finding| (finding.code.name, finding.severity)).collect()
}

fn words(body: &[u8]) -> String {
    let all = findings(body).into_iter().flat_map(|f| [f.message].into_iter().chain(f.notes));
    all.collect::<Vec<_>>().join("\n")
}

/// Checks that the body gives just this finding, on the bytes between `«` and `»»`.
#[track_caller]
fn assert_only(marked: &str, code: &str, severity: Severity) {
    let (before, rest) = marked.split_once('«').expect("a start mark");
    let (cause, after) = rest.split_once("»»").expect("an end mark");
    let body = [before, cause, after].concat();
    assert_eq!(codes(body.as_bytes()), [(code, severity)], "{body:?}");
    let span = (before.len()..before.len() + cause.len()).into();
    assert_eq!(findings(body.as_bytes())[0].span, Some(span), "{body:?}");
}

#[track_caller]
fn assert_says(body: impl AsRef<[u8]>, phrase: &str) {
    let words = words(body.as_ref());
    assert!(words.contains(phrase), "{phrase:?} is not in {words:?}");
}

fn in_group(line: &str) -> String {
    format!("User-agent: *\n{line}\n")
}

/// A file in which the size limit falls between `kept` and `lost`.
fn across_the_limit(kept: &str, lost: &str) -> Vec<u8> {
    let mut body = b"User-agent: *\nDisallow: /early\n".to_vec();
    body.resize(512_000 - kept.len(), b'\n');
    [&body, kept.as_bytes(), lost.as_bytes()].concat()
}

#[test]
fn severity_follows_the_effect() {
    for (line, code, severity) in [
        ("«\u{200b}»»Disallow: /a", "invisible-character", Error),
        ("Disallow: /a«\u{200b}\u{200b}»»", "invisible-character", Error),
        ("Disallow: /商品«\u{200b}»»", "invisible-character", Error),
        ("Disallow:«\u{a0}»»/a", "invisible-character", Error),
        ("Disallow«\u{200b}»»: /a", "invisible-character", Warning),
        ("Disallow: /a«\u{a0}»»b", "invisible-character", Warning),
        ("User-agent: Googlebot«\u{200b}»»", "invisible-character", Warning),
        ("User-agent: Google«\u{ad}»»bot", "invisible-character", Error),
        ("User-agent: *«\u{a0}»»", "invisible-character", Error),
        ("Disallow: /שלום«\u{200e}»»", "invisible-character", Error),
        ("Disallow: /a # b«\u{200b}»»", "invisible-character", Note),
        ("# «\u{202e}»»/ :wollasiD", "invisible-character", Warning),
        ("«\u{a0}»»", "invisible-character", Note),
        ("Disallow: /«\0»»a", "nul-byte", Error),
        ("Disallow: /a«\0»»Disallow: /b", "nul-byte", Error),
        ("Disallow: /a«\0\0»»", "nul-byte", Warning),
        ("# a«\0»»Disallow: /b", "nul-byte", Note),
        ("Disallow: /a«\x1a»»", "control-character", Error),
        ("# a«\x08»»b", "control-character", Note),
        ("«\x1a»»", "control-character", Note),
        ("«\u{feff}»»Disallow: /a", "stray-bom", Error),
        ("Disallow: /a«\u{feff}»»User-agent: b", "stray-bom", Error),
        ("«\u{feff}»»# a", "stray-bom", Note),
        ("«Dis\u{430}llow:»» /a", "confusable", Error),
        ("«Disallow：»»/a", "confusable", Error),
        ("«Disallow：»» /a", "confusable", Warning),
        (" «User–agent :»» b", "confusable", Error),
        ("«ＡＬＬＯＷ:»» /a", "confusable", Error),
        ("Disallow: /a«\u{2028}»»Disallow: /b", "line-separator", Error),
        ("# a«\u{85}»»Disallow: /b", "line-separator", Warning),
        ("«\x0c»»\nDisallow: /b", "line-separator", Warning),
        ("Disallow: /b\n«\x0c»»", "line-separator", Note),
        ("Disallow: /a«\r»»Disallow: /b", "line-separator", Warning),
        ("Disallow: /a«\r»»\r\nDisallow: /b", "line-separator", Warning),
        ("# a«\r»»# b", "line-separator", Note),
    ] {
        assert_only(&in_group(line), code, severity);
    }
}

#[test]
fn marks_at_the_start() {
    assert_only("«\u{feff}»»User-agent: *\n", "bom", Warning);
    assert_only("«\u{feff}»»# hello\nUser-agent: *\n", "bom", Note);
    assert_only("«ï»¿»»User-agent: *\n", "stray-bom", Error);
    assert_only("«+/v8-»»User-agent: *\n", "stray-bom", Error);
    assert_says("\u{feff}User-agent: *\n", "urllib, urllib-legacy and wget");
    let doubled = "\u{feff}\u{feff}User-agent: *\n";
    assert_eq!(codes(doubled.as_bytes()), [("stray-bom", Error)]);
    assert_says(doubled, "Google drops the line");
    for mark in [&b"\xef\xbb"[..], b"\xef", b"\xff\xfe", b"\xfe\xff"] {
        assert_eq!(codes(&[mark, b"User-agent: *\n"].concat()), [("stray-bom", Error)]);
    }
}

#[test]
fn ordinary_writing_is_left_alone() {
    for line in [
        "# 👩\u{200d}💻 ❤\u{fe0f} 1\u{fe0f}\u{20e3} 🏳\u{fe0f}\u{200d}🌈",
        "# 🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
        "# Attention\u{a0}: accès\u{202f}!",
        "# می\u{200c}خواهم",
        "# אין להשתמש\u{200e}",
        "# \u{202b}ممنوع Googlebot\u{202c}",
        "Disallow: /کتاب\u{200c}ها",
        "Disallow: /à/商品\u{3000}一覧",
        "# Привет: это комментарий",
        "Привет: мир",
        "# \x1b[31mred\x1b]0;title\x07",
    ] {
        assert_eq!(codes(in_group(line).as_bytes()), [], "{line:?}");
    }
}

#[test]
fn hidden_text_is_shown() {
    let tags = |text: &str| -> String {
        text.chars().filter_map(|c| char::from_u32(0xe0000 + u32::from(c))).collect()
    };
    // A longer message is `covert-data`.
    let body = in_group(&format!("# a{}b{}", tags("o"), tags("k")));
    assert_eq!(codes(body.as_bytes()), [("invisible-character", Warning)]);
    assert_says(body, "`ok`");
    assert_says(in_group("Dis\0allow: /a"), "looks like `Disallow: /a`");
    assert_says(in_group(&format!("Allow: /{}z\u{200b}", "a".repeat(99))), r"az\u{200b}`");
    assert_says(in_group("Disallow: /\0a"), "like `Disallow: /a`, but Google reads `Disallow: /`");
}

#[test]
fn legacy_text_is_a_few_findings_with_its_meaning() {
    let text = in_group(&"# Закрыто от роботов\nDisallow: /черновики/\n".repeat(2500));
    let body = encoding_rs::WINDOWS_1251.encode(&text).0;
    assert_eq!(codes(&body), [("invalid-utf8", Error); 2]);
    for phrase in ["windows-1251", "`Disallow: /черновики/`", "2,499 more lines", "Yandex"]
    {
        assert_says(&body, phrase);
    }
    assert_says(b"User-agent: *\xa0\nDisallow: /\n", "not that agent");
    assert_says(b"User-agent: *\n\x95Disallow: /\n", "Google drops the line");
    assert_says(b"# \x95\x5c\x8e\xa6\nSitemap: https://example.jp/map.xml\n", "`# 表示`");
    assert_says(b"# caf\xe9\nUser-agent: *\n", "Google is not affected");
    assert_says(["# Привет, м".as_bytes(), b"\xd0"].concat(), "a broken UTF-8 character");
}

#[test]
fn cyrillic_matters_only_to_yandex() {
    assert_only("# «Привет»», мир\nUser-agent: YandexBot\nDisallow: /a\n", "cyrillic-text", Note);
}

#[test]
fn one_cause_is_one_finding() {
    let wide =
        "\u{feff}User-agent: *\r\nDisallow: /é\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    let wide: Vec<u8> = wide.collect();
    assert_eq!(codes(&wide), [("wide-encoding", Error)]);
    assert_eq!(
        codes(&[b"Allow: /\n", &wide[2..], b"Allow: /\n"].concat()),
        [("wide-encoding", Error)]
    );
    assert_says(&wide, "`User-agent: *` and `Disallow: /é`");

    let page = format!("\u{feff}<html>\u{200b}\0\r{}</html>", "<p>\u{a0}</p>".repeat(60_000));
    assert_eq!(codes(page.as_bytes()), []);
    assert_eq!(codes(b"<html>caf\xe9\nth\xe9</html>"), [("invalid-utf8", Note)]);

    for seed in 0..200 {
        let mut noise = vec![0; 3000];
        fastrand::Rng::with_seed(seed).fill(&mut noise);
        let body = [b"User-agent: *\n", &noise[..], b"\nDisallow: /a\n"].concat();
        assert_eq!(codes(&body), [], "seed {seed}");
    }
}

#[test]
fn the_size_limit_is_exact() {
    let oversize = ("oversize", Warning);
    for (kept, lost, expected) in [
        ("Disallow: /a", "", &[("oversize", Note)][..]),
        ("Disallow: /a", "\n", &[oversize]),
        ("Disallow: /a # b", "c\n", &[oversize]),
        ("Disallow: /", "a\n", &[("cut-by-limit", Error), oversize]),
        ("Disal", "low: /a\n", &[("cut-by-limit", Error), oversize]),
        ("", "Disallow: /a\n", &[("past-limit", Error), oversize]),
        ("", "Disallow:\n", &[("past-limit", Warning), oversize]),
        ("", "Disallow:\nUser-agent: a\nDisallow:\n", &[("past-limit", Error), oversize]),
        ("", "Sitemap: https://example.com/a.xml\n", &[("past-limit", Warning), oversize]),
    ] {
        assert_eq!(codes(&across_the_limit(kept, lost)), expected, "{kept}|{lost}");
    }
    assert_says(across_the_limit("Disallow: /", "a\n"), "closes the whole site");
    assert_says(across_the_limit("Disallow: /", "a\n"), "assumes");
}

#[test]
fn the_line_limit_is_exact() {
    let line = |start: &str, len: usize| in_group(&format!("{start:a<len$}"));
    assert_eq!(codes(line("Disallow: /", 16_663).as_bytes()), []);
    assert_eq!(codes(line("Disallow: /", 16_664).as_bytes()), [("long-line", Error)]);
    assert_eq!(codes(line("Disallow: / # ", 16_664).as_bytes()), [("long-line", Note)]);
}

#[test]
#[ignore = "needs the real files that ROBOTSCOPE_CORPUS names"]
fn real_files_get_the_findings_that_they_are_known_for() {
    let corpus = crate::common::corpus();
    for (site, expected) in [
        ("store.usps.com", &["wide-encoding"][..]),
        ("www.turktelekom.com.tr", &["invalid-utf8"]),
        ("www.opentext.com", &["escaped-text", "invalid-utf8"]),
        ("www.toryburch.com", &["invisible-character"]),
        ("docs.oracle.com", &["cut-by-limit", "past-limit", "oversize"]),
        ("www.hermes.com", &[]),
        ("www.pch.com", &[]),
    ] {
        let (_, body) = corpus.iter().find(|(name, _)| name == site).expect(site);
        let mut found: Vec<_> = codes(body).into_iter().map(|(code, _)| code).collect();
        found.dedup();
        assert_eq!(found, expected, "{site}");
    }
}

#[test]
fn any_mix_of_oddities_gives_spans_in_bounds_and_safe_words() {
    let pieces = "User-agent:|Disallow:|Dis|allow：| |/|*|#|\n|\r|\0|\x0c|\x1b|\u{feff}|\u{a0}|\u{200b}|\
        \u{2028}|\u{202e}|\u{e0041}|ï»¿|я|<p>|</p>|+/v8";
    let mut pieces: Vec<&[u8]> = pieces.split('|').map(str::as_bytes).collect();
    pieces.extend([&b"\xef"[..], b"\xef\xbb", b"\xff\xfe", b"\xa0", b"\x84\x31\x95\x33"]);
    let mut rng = fastrand::Rng::with_seed(9309);
    for _ in 0..5000 {
        let body: Vec<u8> =
            (0..rng.usize(..12)).flat_map(|_| pieces[rng.usize(..pieces.len())]).copied().collect();
        let spans = findings(&body).into_iter().filter_map(|finding| finding.span);
        for span in spans {
            assert!(span.start < span.end && span.end <= body.len(), "{}", body.escape_ascii());
        }
        assert!(!words(&body).contains(|c| c != '\n' && robotscope::escape::is_hidden(c)));
    }
}

#[test]
fn a_long_line_of_two_byte_characters_keeps_its_encoding() {
    let prose = "这个文件用于告诉搜索引擎哪些页面可以抓取，哪些页面不可以抓取。".repeat(6);
    for lead in ["#", "# "] {
        let text = format!("{lead}{prose}\n");
        let body = encoding_rs::GBK.encode(&text).0;
        let findings = robotscope::analyze(&body, None).findings;
        assert!(findings[0].message.ends_with("probably GBK"), "{}", findings[0].message);
    }
}
