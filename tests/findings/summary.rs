//! The first lines of a report, and the rules that it counts as written but lost.

use std::io::Read;

use robotscope::analyze;

const GROUP: &str = "User-agent: *\nDisallow: /a\n";

fn crawlers(body: impl AsRef<[u8]>) -> String {
    analyze(body.as_ref(), None).summary().crawlers
}

fn lost(line: &str) -> Vec<String> {
    let body = format!("{GROUP}{line}\n");
    let report = analyze(body.as_bytes(), None);
    report.document.lost_directives().map(|it| it.name().into_owned()).collect()
}

#[test]
fn a_recovered_rule_that_does_not_work_is_not_passed_as_well() {
    for line in [
        "Disallow: /b\u{200b}c",
        "Disallow: /\0b",
        "Disallow: b/",
        "Disallow: ／b",
        "Disallow: /b<br>",
        "Disallw: /b",
        "Dsiallow: /b",
        "Dis\u{430}llow: /b",
    ] {
        let said = crawlers(format!("{GROUP}{line}\n"));
        assert!(said.ends_with(", but line 3 does not do what it seems to"), "{line}: {said}");
    }
    assert_eq!(
        crawlers(format!("{GROUP}Disallow: b/\nDisallow: c/\n")),
        "Google recovers all 3 rules, but line 3 and others do not do what they seem to"
    );
    assert!(crawlers(b"User-agent: *\xa0\nDisallow: /a\n").contains("but line 1 does not"));
}

#[test]
fn an_error_that_leaves_google_alone_adds_no_caveat() {
    let group = GROUP.as_bytes();
    for body in [[b"# caf\xe9\n", group], [b"\xef\xbb", group], [group, b"# <?php eval($_GET[1]);"]]
    {
        let said = crawlers(body.concat());
        assert_eq!(said.split(';').next(), Some("Google recovers the rule"));
    }
}

#[test]
fn a_line_that_was_commented_out_in_another_language_is_no_lost_rule() {
    for line in ["// Disallow: /", "; Disallow: /", "/* Disallow: / */", "<!-- Disallow: / -->"] {
        assert!(lost(line).is_empty(), "{line}");
    }
    for line in ["<!-- cached -->Disallow: /b", "/* old */ Disallow: /b"] {
        assert_eq!(lost(line), ["disallow"], "{line}");
    }
}

#[test]
fn a_ban_in_other_words_is_no_lost_allow() {
    for key in ["Dsiallow", "Dis allow", "Dis-Allow", "Dis\u{ad}allow", "Do not allow", "Noallow"] {
        assert!(lost(&format!("{key}: /b")).is_empty(), "{key}");
    }
    assert_eq!(lost("Disallow: /ids Allow: /ids/b"), ["allow"]);
}

#[test]
fn rules_that_were_compressed_twice_are_counted() {
    let gzip = |bytes: &[u8]| {
        let mut packed = Vec::new();
        let mut encoder = flate2::read::GzEncoder::new(bytes, flate2::Compression::best());
        encoder.read_to_end(&mut packed).expect("it is in memory");
        packed
    };
    let body = gzip(&gzip(GROUP.as_bytes()));
    assert_eq!(analyze(&body, None).summary().description, "A gzip stream with 1 rule.");
}

#[test]
fn a_sitemap_line_without_a_url_is_no_sitemap() {
    let body = format!("{GROUP}Sitemap:\n");
    assert_eq!(analyze(body.as_bytes(), None).summary().description, "A text file with 1 rule.");
}

#[test]
fn a_group_that_misses_everyone_is_not_passed_as_well() {
    let said = |name| crawlers(format!("User-agent: {name}\nDisallow: /a\n"));
    for name in ["\"*\"", "*;", "**", r"\*", "all", "Google bot"] {
        assert!(said(name).ends_with("but line 1 does not do what it seems to"), "{name}");
    }
    for name in ["* (all)", "Googlebot/2.1", "MJ12bot"] {
        assert_eq!(said(name), "Google recovers the rule", "{name}");
    }
}

fn headline(body: impl AsRef<[u8]>) -> String {
    analyze(body.as_ref(), None).summary().headline
}

#[test]
fn the_headline_is_the_worst_harm_with_its_line() {
    assert_eq!(headline(GROUP), "No problems found. A text file with 1 rule.");
    assert_eq!(
        headline("User-agent: *\nDisallow: a/\nUser-agent: Googlebot\nDisallow: /\n"),
        "The whole site is closed to Googlebot and Applebot (line 4)."
    );
}

#[test]
fn a_site_that_is_closed_or_in_effect_open_says_so() {
    let closed = headline("# <?php eval($_GET[1]); ?>\nUser-agent: *\nDisallow: /\n");
    assert!(closed.contains("closed"), "{closed}");
    assert!(headline("Disallow: /a\n").ends_with("In effect, the whole site is open."));
    assert!(!headline("Disallow: /a\nUser-agent: a\nDisallow: /\n").contains("open"));
}

#[test]
fn a_rule_whose_key_the_limit_cuts_is_the_first_that_is_lost() {
    for kept in ["D", "Disal", "Disallow", "Disallow:", "Disallow: "] {
        let padding = "#\n".repeat(300_000);
        let mut body = format!("{GROUP}{padding}");
        body.truncate(512_000 - kept.len() - 1);
        body += "\nDisallow: /first\nDisallow: /second\n";
        let report = analyze(body.as_bytes(), None);
        let rules = report.summary().rules;
        assert_eq!((rules.live, rules.lost), (1, 2), "{kept}");
        let past = report.findings.iter().find(|it| it.code.name == "past-limit").expect("a loss");
        assert!(past.notes[0].contains("/first"), "{kept}: {:?}", past.notes);
    }
}
