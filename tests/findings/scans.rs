//! The surveys that tell wide text, noise and markup from the lines of a robots.txt.

use proptest::prelude::*;
use robotscope::encoding::{self, ByteClasses, EncodingScan, Evidence, Guess, Wide, WideEncoding};
use robotscope::markup::{self, Markup, MarkupKind};
use robotscope::span::Span;

const RULES: &str = "User-agent: *\r\nDisallow: /vault\r\n";
const WIDE: [WideEncoding; 4] =
    [WideEncoding::Utf16Le, WideEncoding::Utf16Be, WideEncoding::Utf32Le, WideEncoding::Utf32Be];

fn scan(body: &[u8]) -> EncodingScan {
    encoding::scan(body, ByteClasses::of(body), &[])
}

fn markup(body: &str) -> Markup {
    markup::scan(body.as_bytes(), ByteClasses::of(body.as_bytes()), &[])
}

fn blocks(body: &str) -> Vec<&str> {
    markup(body).spans.iter().map(|span| &body[span.start..span.end]).collect()
}

fn widen(text: &str, encoding: WideEncoding) -> Vec<u8> {
    match encoding {
        WideEncoding::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        WideEncoding::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        WideEncoding::Utf32Le => text.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
        WideEncoding::Utf32Be => text.chars().flat_map(|c| u32::from(c).to_be_bytes()).collect(),
    }
}

fn noise(seed: u64, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

#[test]
fn wide_text_is_found_to_the_byte() {
    let texts = [
        RULES.to_owned(),
        "User-agent: *\nDisallow: /".to_owned(),
        format!("# Привет, робот\r\n{RULES}# до свидания\r\n"),
        format!("#こんにちは、ロボット上\n{RULES}Disallow: /商品/🤖\n"),
        "<html>\n中文页面内容\n</html>\n".to_owned(),
    ];
    let neighbours = ["", "Allow: /narrow\n", "# a comment\r\n\r\n"];
    for (text, encoding) in texts.iter().flat_map(|text| WIDE.map(|encoding| (text, encoding))) {
        for (bom, before) in ["", "\u{feff}"].iter().flat_map(|bom| neighbours.map(|n| (bom, n))) {
            for after in neighbours.iter().filter(|after| after.is_empty() || text.ends_with('\n'))
            {
                let wide = widen(&format!("{bom}{text}"), encoding);
                let body = [before.as_bytes(), &wide, after.as_bytes()].concat();
                let found = scan(&body);
                let text_of = |wide: &Wide| wide.chars(&body).map(|(_, c)| c).collect::<String>();
                let found: Vec<_> = found
                    .wide
                    .iter()
                    .map(|w| (w.span, w.encoding, w.has_bom, text_of(w)))
                    .collect();
                let expected =
                    (Span::at(before.len(), wide.len()), encoding, !bom.is_empty(), text.clone());
                assert_eq!(found, [expected], "between {before:?} and {after:?}");
            }
        }
    }
}

#[test]
fn damaged_wide_text_is_still_one_stretch() {
    let whole = widen(&format!("\u{feff}{RULES}"), WideEncoding::Utf16Le);
    let bodies = [
        whole[..whole.len() - 1].to_vec(),
        whole[2..whole.len() - 1].to_vec(),
        [&whole[..], b"\n"].concat(),
        [&whole[..], b"\0\0"].concat(),
        [&whole[..], b"\0\xd8", &whole[2..]].concat(),
        [&whole[..], &whole].concat(),
    ];
    for body in bodies {
        let found = scan(&body);
        let wide: Vec<_> = found.wide.iter().map(|wide| (wide.span, wide.encoding)).collect();
        assert_eq!(wide, [(Span::at(0, body.len()), WideEncoding::Utf16Le)]);
        assert_eq!(found.binary, []);
    }
}

#[test]
fn noise_is_one_span_and_leaves_the_rules_out() {
    for seed in 0..300 {
        let noise = noise(seed, 200 + 37 * usize::try_from(seed).unwrap());
        let body = [RULES.as_bytes(), &noise, b"\n", RULES.as_bytes()].concat();
        let found = scan(&body);
        assert_eq!((found.wide.len(), found.binary.len()), (0, 1), "seed {seed}");
        let (span, truth) = (found.binary[0], Span::at(RULES.len(), noise.len()));
        assert!(truth.covers(span) && span.len() + 16 > truth.len(), "{seed}: {span} in {truth}");
    }
}

#[test]
fn a_rule_in_noise_splits_it() {
    let body = [&noise(1, 999)[..], b"\x01Allow: /\n\x02", &noise(2, 999)].concat();
    assert_eq!(scan(&body).binary, [Span::new(0, 1000), Span::new(1009, body.len())]);
}

#[test]
fn text_with_faults_is_not_noise() {
    let padded = [RULES.as_bytes(), &[0; 4096]].concat();
    let coloured = "# \x1b[31mred\x1b[0m \x1b[1mbold\x1b[0m\x07\n".repeat(40);
    let strays = "Disallow: /a\0\x01\x02\n".repeat(40);
    let legacy = b"# \xcf\xf0\xe8\xe2\xe5\xf2 \x83\x8d\x83\x7b\n\x1a".repeat(40);
    for body in [&padded, coloured.as_bytes(), strays.as_bytes(), &legacy, b"\xff\xfeAllow: /\n"] {
        assert_eq!(scan(body), EncodingScan::default(), "{}", body.escape_ascii());
    }
}

#[test]
fn entropy_is_in_bits_per_byte() {
    let every_byte: Vec<u8> = (0..=255).collect();
    for (bytes, bits) in [(&b""[..], 0.0), (b"aaaa", 0.0), (b"abab", 1.0), (&every_byte, 8.0)] {
        assert!((encoding::entropy(bytes) - bits).abs() < 1e-9);
    }
}

#[test]
fn legacy_text_is_guessed_and_decoded() {
    let texts = [
        (encoding_rs::WINDOWS_1251, "# Закрыто от поисковых роботов"),
        (encoding_rs::SHIFT_JIS, "# このサイトはクロールしないでください"),
        (encoding_rs::GBK, "# 禁止搜索引擎抓取后台目录"),
        (encoding_rs::WINDOWS_1252, "# Accès réservé"),
    ];
    for (encoding, text) in texts {
        let bytes = encoding.encode(text).0;
        let guess =
            Guess::of(Evidence { lines: &bytes, host: Some("EXAMPLE.COM"), utf8_text: "" }).page;
        assert_eq!((guess.name(), guess.decode(&bytes).as_str()), (encoding.name(), text));
    }
}

#[test]
fn documents_are_recognised() {
    let pages = [
        "\u{feff} <!-- hi -->\n<!DOCTYPE html><HTML><body>Not found</BODY></HTML>\n<script>x</script>",
        "<?xml version=\"1.0\"?>\n<!DOCTYPE html PUBLIC \"x\">\n<html></html>",
        "<br />\n<b>Warning</b>: oops in <b>/a.php</b><br />\n<html><p>unclosed",
        "Notice: undefined index\n<!doctype html><title>404</title>",
        "<meta name=\"viewport\"><style>\n#a { color: red }\n</style><iframe src=\"/\"></iframe>",
        "<h1>Not Found</h1>\nThe page is gone.\n",
        "<pre>\nUser-agent: *\n</pre>",
    ];
    for page in pages {
        assert_eq!((markup(page).kind, blocks(page)), (Some(MarkupKind::Html), vec![page]));
    }
    for xml in ["<?xml version=\"1.0\"?><Error><Code>Denied</Code></Error>", "<urlset></urlset>"] {
        assert_eq!((markup(xml).kind, blocks(xml)), (Some(MarkupKind::Xml), vec![xml]));
    }
    let followed = format!("<html></html>\n{RULES}");
    assert_eq!(
        (markup(&followed).kind, blocks(&followed)),
        (Some(MarkupKind::Html), vec!["<html></html>"])
    );
}

#[test]
fn injected_blocks_leave_the_rules_out() {
    let injected = [
        "<div style=\"display:none\">\n<div><a href=\"#\">x</a></div>\n</div>",
        "<br />\n<b>Warning</b>: oops on line <b>3</b><br />",
        "<!-- cached\nat noon -->",
        "<script src=\"/x.js\"></script>",
        "<?xml version=\"1.0\"?>",
    ];
    for block in injected {
        let body = format!("{block}{RULES}{block}\nSitemap: /map.xml{block}");
        assert_eq!(markup(&body).kind, None);
        assert_eq!(blocks(&body)[..2], [block; 2]);
    }
    assert_eq!(blocks("Disallow: /a<!-- cached -->"), ["<!-- cached -->"]);
    assert_eq!(blocks("Allow: /\n<html>\n</html>\n"), ["<html>\n</html>"]);
}

#[test]
fn angle_brackets_in_rules_and_comments_are_not_markup() {
    let body = "# <html> <b>hi</b>\nDisallow: /*<*\nDisallow: /*<script>\nAllow: /<id>/ # <p>x</p>\n\
        Disallow: /*</script>\n<your rules here>\n<?php echo 1 ?>\nDisallow: /*<!--\n";
    assert_eq!(markup(body), Markup::default());
}

#[test]
fn offsets_are_placed_in_their_element() {
    let page = "<html>@<!-- <p>@ --><script>'<i>@'</script><body><PRE><b></b><br>@</pre>@</html>\n\
        Allow: /@";
    let xml = "<?xml version=\"1.0\"?><robots-txt><![CDATA[<a>@]]></robots-txt>";
    let places = |body: &str| -> Vec<String> {
        let markup = markup(body);
        let mut cursor = markup.cursor(body.as_bytes());
        body.match_indices('@').map(|(at, _)| cursor.inside(at).unwrap_or_default()).collect()
    };
    assert_eq!(places(page), ["html", "html/comment", "html/script", "html/pre", "html/body", ""]);
    assert_eq!(places(xml), ["xml/robots-txt"]);
}

fn hostile() -> impl Strategy<Value = Vec<u8>> {
    let words = "<html>|</html>|<p>|</p>|<!--|-->|<|>|#|\n|\r|\r\n|\0|Allow: /|a\0l\0l\0o\0w\0:\0";
    let piece = prop_oneof![
        prop::sample::select(words.split('|').map(Vec::from).collect::<Vec<_>>()),
        prop::sample::select(WIDE.map(|encoding| widen("\u{feff}# hello\n", encoding)).to_vec()),
        prop::collection::vec(any::<u8>(), 0..60),
    ];
    prop::collection::vec(piece, 0..16).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(crate::common::seeded(1000))]

    #[test]
    fn the_census_agrees_with_its_definition(body in hostile()) {
        let expected = ByteClasses {
            non_ascii: !body.is_ascii(),
            invalid_utf8: str::from_utf8(&body).is_err(),
            control: body.iter().any(|b| b.is_ascii_control() && !b"\t\n\r".contains(b)),
            nul: body.contains(&0),
            lone_cr: (0..body.len()).any(|at| body[at] == b'\r' && body.get(at + 1) != Some(&b'\n')),
            angle: body.contains(&b'<'),
        };
        prop_assert_eq!(ByteClasses::of(&body), expected);
    }

    #[test]
    fn surveyed_spans_are_disjoint_and_in_bounds(body in hostile(), at in 0..200_usize) {
        let (byte_classes, whole) = (ByteClasses::of(&body), Span::at(0, body.len()));
        let mut spans: Vec<Span> = whole.without([Span::at(0, at), Span::at(at + 9, 9999)]).collect();
        let found = encoding::scan(&body, byte_classes, &spans);
        spans.extend(found.wide.iter().map(|wide| wide.span).chain(found.binary));
        spans.sort();
        spans.extend(markup::scan(&body, byte_classes, &spans).spans);
        spans.sort();
        prop_assert!(spans.iter().all(|&span| whole.covers(span) && !span.is_empty()));
        prop_assert!(spans.windows(2).all(|pair| pair[0].end <= pair[1].start));
    }
}
