//! Orphans, merged groups, bans and cancelled rules.

use std::fmt::Write;

use proptest::prelude::*;
use robotscope::analyze;

use super::{assert_cases, assert_lines};

#[test]
fn orphans_are_one_finding() {
    assert_cases(&[
        ("Disallow: /a\nDisallow: /b\nUser-agent: *", "error orphan-rule", "2 rules come before"),
        ("#User-agent: *\nDisallow: /a", "error orphan-rule", "line 1 is commented out"),
        ("Disallow: /a\nUser-agent: *\nDisallow: /a", "note orphan-rule", "no verdict"),
        ("Allow: /\nDisallow:", "note orphan-rule", ""),
        ("Disalow: /a", "error orphan-rule, warning misspelt-key", ""),
        (
            "{\\rtf1\\ansi\n\\cf0 User-agent: *\\\nDisallow: /a}",
            "error word-processor",
            "saved as rich text",
        ),
    ]);
}

#[test]
fn only_a_rule_parts_agents() {
    let delay = "note unsupported-directive";
    assert_cases(&[
        (
            "User-agent: *\nCrawl-delay: 5\nUser-agent: a\nDisallow: /",
            &format!("error merged-group, error blocks-everything, {delay}"),
            "`*` also gets the `Disallow: /` under `a`",
        ),
        (
            "User-agent: a\nSitemap: https://example.com/s\nUser-agent: b\nDisallow: /x",
            "warning merged-group",
            "except in robots-parser",
        ),
        ("User-agent: a\n\nUser-agent: b\nDisallow: /", "note merged-group", "urllib-legacy"),
        (
            "User-agent: *\nHost: a\nUser-agent: a\nDisallow: /\nUser-agent: *\nAllow: /*",
            &format!("error overridden-rule, warning merged-group, {delay}"),
            "for `*`",
        ),
        ("User-agent: a # one\n# two\nUser-agent: b\nDisallow: /", "", ""),
        ("User-agent: a\nCrawl-delay: 5\nUser-agent: b\nCrawl-delay: 9", delay, ""),
    ]);
}

#[test]
fn a_ban_that_was_written_as_such_is_no_error() {
    let (warning, note) = ("warning blocks-everything", "note blocks-everything");
    assert_cases(&[
        ("User-agent: *\nDisallow: /", warning, "No search engine"),
        ("User-agent: *\nDisallow: *", warning, ""),
        ("User-agent: googlebot\nDisallow: /*", warning, "to Googlebot and Applebot"),
        ("User-agent: Yandex\nDisallow: /", note, "to YandexBot"),
        (
            "User-agent: Googlebot\nUser-agent: Bingbot\nDisallow:\nUser-agent: *\nDisallow: /",
            note,
            "leaves Googlebot, Bingbot and Applebot",
        ),
        ("User-agent: GPTBot\nUser-agent: Googlebot-Image\nDisallow: /", "", ""),
        ("User-agent: *\nDisallow: /\nAllow: /$", "", ""),
    ]);
}

#[test]
fn an_equal_allow_cancels_a_disallow() {
    assert_lines(&[
        ("Disallow: /a\nAllow: /a", "warning overridden-rule", "`Allow: /a` on line 3 cancels"),
        ("Allow: /a*\nDisallow: /a", "warning overridden-rule", ""),
        ("Allow: /a\nDisallow: /a*", "", ""),
        ("Allow: /\nUser-agent: a\nDisallow: /", "", ""),
        (
            "Allow: /\nUser-agent: GPTBot\nDisallow: /a\nUser-agent: GPTBot\nAllow: /a",
            "warning overridden-rule",
            "for `GPTBot`",
        ),
    ]);
    let managed = "# BEGIN Cloudflare Managed content\nUser-Agent: *\n\
        Content-Signal: search=yes,ai-train=no\nAllow: /\n\nUser-agent: GPTBot\nDisallow: /\n\
        # END Cloudflare Managed Content\n\nUser-agent: *\n";
    assert_cases(&[
        (&format!("{managed}Disallow: /"), "error overridden-rule", "Cloudflare"),
        (&format!("{managed}Disallow: /drafts/"), "", ""),
    ]);
}

proptest! {
    #![proptest_config(crate::common::seeded(300))]

    /// With more crawlers than are compared at a time.
    #[test]
    fn cancelled_rules_are_those_that_every_pair_shows(
        groups in prop::collection::vec((prop::collection::vec("[a-l]{2}", 1..9), any::<bool>(), "/[ab]"), 1..40),
    ) {
        let mut body = String::new();
        for (names, allows, path) in &groups {
            names.iter().try_for_each(|name| writeln!(body, "User-agent: {name}")).unwrap();
            writeln!(body, "{}: {path}", if *allows { "Allow" } else { "Disallow" }).unwrap();
        }
        let cancelled = groups.iter().filter(|(names, allows, path)| {
            !allows && groups.iter().any(|(others, allows, same)| {
                *allows && same == path && others.iter().any(|name| names.contains(name))
            })
        });
        let findings = analyze(body.as_bytes(), None).findings;
        let found = findings.iter().filter(|finding| finding.code.name == "overridden-rule");
        prop_assert_eq!(found.count(), cancelled.count());
    }
}
