//! Where the author's text is not certain, `fix --revive` says so.

use robotscope::parser::GOOGLE;
use robotscope::policy::{Policy, Verdict};

use super::{
    MEANT, Options, Refusal, Revive, analyze, codes, fix, gzip, json, kinds, revive, utf16,
};

#[test]
fn a_doubtful_reading_is_never_a_clean_result() {
    let closed = "User-agent: *\nDisallow: /private/\nDisallow: /b\n";
    let mut with_lost_byte = utf16(closed);
    with_lost_byte.remove(2 + 2 * "User-agent: *\nDisallow: /".len());
    let stream = gzip(MEANT.as_bytes());
    for body in [
        &with_lost_byte[..],
        &stream[..stream.len() - 12],
        b"19\r\nUser-agent: *\nDisallow: /\r\n",
        br"'User-agent: *\nDisallow: /a\?b\n'",
        b"# To close it, write Disallow: / User-agent: * Disallow: /a",
        b"User-agent: * Disallow: /a Welcome robots Disallow: /b",
        b"User-agent: *\nDisallow: /a?b&c\nDisallow: /d?e&amp;f\n",
        b"User-agent: *\nDisallow: /\xe0\xe1/\n",
        "User-agent: *\nDisallow: /b\u{fffd}cher/\n".as_bytes(),
        "User-agent: *\nDisallow: /bÃ¼cher/\nDisallow: /voilÃ¢?Ã/\n".as_bytes(),
        "User-agent: *\nDisallow: /voilÃ /\n".as_bytes(),
        "User-agent: *\nDisallow: /Ð¿Ð¾Ð¸ÑÐº/\n".as_bytes(),
        &utf16(closed)[..=2 + 2 * "User-agent: *\nDisallow: /".len()],
        br#""User-agent: *\nDisallow: /a\nDisallow: /"#,
        br#"{"live": "User-agent: *\nAllow: /", "staging": "User-agent: *\nDisallow: /"}"#,
        b"User-agent: *\nDisallow: /a\n# &#10;Disallow: /\n",
        b"User-agent: *\nAllow: /b\nDisallow: /a # was \\nDisallow: /\n",
        b"User-agent: *nDisallow: /adminnDisallow: /tmpn",
        br"User-agent: *\nDisallow: /*\.php$\nDisallow: /caf\u00e9",
        b"<p>User-agent: *<br>Disallow: /a<span style=\"left:-999px\"><br>Allow: /a/b</span></p>",
        b"# Copyright \xa9 2020 Acme\nUser-agent: *\nDisallow: /zam\xf3wie\xf1/\n",
        b"User-agent: *\nDisallow: /\xb9\xdc\xc0\xed/\nSitemap: https://example.io/s.xml\n",
        "User-agent: *\nDisallow: /┼¢lub/\n".as_bytes(),
    ] {
        let Ok(repair) = revive(body) else { continue };
        assert!(repair.needs_attention(), "{}: {:?}", body.escape_ascii(), repair.text);
        let bans_all = |text: &[u8]| {
            Policy::parse(&GOOGLE, text).decide("a", "/open").verdict == Verdict::Disallow
        };
        assert!(bans_all(body) || !bans_all(repair.text.as_bytes()), "{:?}", repair.text);
    }
}

#[test]
fn naming_the_line_takes_the_likeliest_reading() {
    let body = br#""User-agent: *\nDisallow: /a\n"#;
    assert!(matches!(revive(body), Err(Refusal::Doubtful(_))));
    let options = Options { revive: Revive::Lines([1].into()), ..Options::default() };
    assert_eq!(fix(body, None, &options).unwrap().text, "User-agent: *\nDisallow: /a\n");
}

#[test]
fn only_a_file_in_another_format_is_decoded_unasked() {
    let plain = |body: &str| fix(body.as_bytes(), None, &Options::default()).unwrap();
    assert_eq!(plain(&json(MEANT)).text, MEANT);
    for body in [format!("-e {MEANT}"), MEANT.replace('&', "&amp;"), MEANT.replace("/a", "/Ã¼")] {
        let repair = plain(&body);
        assert!(repair.text == body && repair.needs_attention(), "{body}");
    }
}

#[test]
fn text_past_the_size_limit_is_not_passed_as_searched() {
    let body = utf16(&format!("{MEANT}# {}\n", "管理 ".repeat(100)));
    let limits = robotscope::limits::Limits { max_size: 200, ..Default::default() };
    assert!(!robotscope::Report::new(&body, None, limits).is_exhaustive());
    assert!(analyze(&body, None).is_exhaustive() && codes(&body) == ["wide-encoding"]);
}

#[test]
fn nothing_is_no_layer() {
    for body in ["", "\n", " \r\n\r\n", "\u{feff}", "\"\"", "''", "0\r\n\r\n", "<p></p>"] {
        assert_eq!(kinds(body.as_bytes()), [""; 0], "{body:?}");
    }
}

#[test]
fn a_star_with_the_remains_of_an_unknown_layer_is_never_a_clean_result() {
    for remains in ["=0A", r"\par", "%0D", "@@", "\u{b6}", "n"] {
        let body = format!("User-agent: *{remains}\nDisallow: /a\n");
        assert_eq!(codes(body.as_bytes()), ["invalid-agent"], "{remains}");
    }
}
