//! `secret`, `defacement`, `spam` and `covert-data`, and a set of whole files.

use std::collections::BTreeMap;

use robotscope::checks::Severity::{Error, Note, Warning};
use robotscope::jobs::fix::{Options, fix};

use super::{RULES, assert_found, assert_harmless, assert_says, findings};
use crate::common::{cases, in_package, text};

const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

fn random(len: usize, seed: u64) -> String {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..len).map(|_| char::from(DIGITS.as_bytes()[rng.usize(..DIGITS.len())])).collect()
}

fn bits(text: &str, zero: char, one: char) -> String {
    let bits = text.bytes().flat_map(|byte| (0..8).rev().map(move |bit| byte >> bit & 1));
    bits.map(|bit| if bit == 0 { zero } else { one }).collect()
}

#[test]
fn secrets() {
    let (value, key) = (format!("{}7", random(35, 1)), ["PRIVATE", "KEY"].join(" "));
    assert_found(
        "secret",
        Error,
        &[
            format!("# -----BEGIN EC {key}-----\n# {value}\n# {value}\n# -----END EC {key}-----"),
            format!("# {}{}", "AKIA", value[..16].to_uppercase()),
            format!("# Shop\n⟦# {}_{value}⟧\n# Blog", "ghp"),
            format!("STRIPE_SECRET={value}"),
            format!("# define('DB_PASSWORD', '{value}')"),
            format!("# Passwort: {value}"),
            format!("# 密码：{value}"),
            format!("# mysql://shop:{value}@db.example.com/shop"),
            format!("Sitemap: https://shop:{value}@example.com/sitemap.xml"),
            format!("Disallow: /export?api_key={value}"),
            format!("# suspicious: Sitemap: https://shop:{value}@example.com/sitemap.xml"),
        ],
    );
    assert_harmless(&[
        "# Password: required\n# Forgotten password: /account/reset\n# The password is secret.",
        "# API_KEY=<your key>\n# DB_PASSWORD=${DB_PASSWORD}\n# https://user:password@example.com",
        "# Token: 2024-01-15-release-build\n# Pass: 2024-03-01\n# login page: see ticket:ABC-1234",
        "Disallow: /*?password=\nDisallow: /*?token=*\nDisallow: /user/password/",
        &format!("# google-site-verification={value}\n# build {value}"),
    ]);
}

#[test]
fn a_value_that_looks_secret_near_a_telling_word() {
    let value = format!("q{}Z7", random(10, 4));
    assert_found(
        "secret",
        Warning,
        &[
            format!("# salasana testipalvelimelle {value}"),
            format!("# The archive opens with {value}!x"),
            format!("# To log in, type\n⟦# {value}⟧"),
            format!("# token of the nightly import: {value}{value}"),
        ],
    );
    assert_harmless(&[
        "# Password reset pages (added in Sprint42)\n# password policy: min12chars",
        "# Ski pass Winter2024 campaign\n# Basic rules-for-2024-crawlers",
        &format!("# token pages, see commit {value}{value}\n# CACHE_KEY={value}{value}"),
    ]);
}

#[test]
fn two_weak_signs_make_a_defacement() {
    assert_found(
        "defacement",
        Warning,
        &[
            "# We took this server.\n# Better luck next time.",
            "# We hold all your customer records. Tox: 1234",
            "# Strona przejęta",
        ],
    );
    assert_harmless(&[
        "# Better luck next time.",
        "# We own this domain and its content. You have been warned.",
        "# This site was hacked last year.\n# Сайт был взломан, закрываем мусор",
    ]);
}

#[test]
fn defacements() {
    assert_found(
        "defacement",
        Error,
        &[
            "# Shop\n\n⟦# Hacked by Nobody\n# Contact us for a patch⟧\n\n# Blog",
            "# ~~ 0wn3d by n0b0dy ~~",
            "# | P W N E D  B Y  N O B O D Y |",
            "Сайт взломан",
            "# Your files are encrypted.\n# Pay 2 BTC within 48 hours.",
            "User-agent: Defaced-by-Nobody",
        ],
    );
    assert_harmless(&[
        "# We were hacked by spammers in 2019, so these stay blocked",
        "# Hackers wanted! Hacked together by the web team",
        "# This site is owned by Example Ltd. Donations in Bitcoin are welcome.",
        "Disallow: /news/bank-hacked-by-thieves\nDisallow: /*hacked-by*",
    ]);
    let page = "<html><head><title>Hacked by Nobody</title></head><body></body></html>";
    assert_eq!(findings(page)[0].code.name, "defacement");
}

#[test]
fn spam() {
    let list = |line: fn(usize) -> String| (0..8).map(line).collect::<Vec<_>>().join("\n");
    assert_found(
        "spam",
        Error,
        &[
            "[url=https://shop.example/]shoes[/url]",
            "# [cheap viagra](https://a.example/) [cialis](https://b.example/)",
            "# 在线赌场 百家乐 https://a.example/",
            "# backlinks and guest posts, Telegram @nobody",
        ],
    );
    let stuffed = format!("# cheap plumber | best plumber{}", " | plumber here".repeat(5));
    let keywords = "# slot gacor, togel, judi bola, situs maxwin".to_owned();
    assert_found(
        "spam",
        Warning,
        &[keywords, stuffed, list(|n| format!("# https://shoes{n}.example/"))],
    );
    assert_harmless(&[
        "# casino, poker, roulette, baccarat\nDisallow: /casino/account/",
        "Allow: /casino/\nAllow: /poker/\nAllow: /slots/",
        "# Block viagra, casino and payday spam\nDisallow: /*viagra",
        &list(|n| format!("# https://search{n}.example/bot.html")),
    ]);
}

#[test]
fn covert_data() {
    let selector = |byte: u8| char::from_u32(0xe_0100 + u32::from(byte) - 16).expect("a selector");
    let message = "meet at noon";
    for case in [
        format!("# Hi⟦{}⟧", bits(message, '\u{200b}', '\u{200c}')),
        format!("# 😀⟦{}⟧", message.bytes().map(selector).collect::<String>()),
        format!("# Hi⟦{}⟧", bits(message, ' ', '\t')),
    ] {
        assert_found("covert-data", Error, &[&case]);
        assert_says(&case.replace(['⟦', '⟧'], ""), "It decodes to `meet at noon`.");
    }
    assert_found(
        "covert-data",
        Warning,
        &[
            format!("# {}\n# {}\n# {}", random(76, 1), random(76, 2), random(76, 3)),
            format!("{}⟦Allow: /a⟧", "\n".repeat(300)),
            format!("# Shop{}⟦more⟧", " ".repeat(400)),
        ],
    );
    assert_harmless(&[
        &format!("# {}", "👨\u{200d}👩\u{200d}👧 ❤\u{fe0f} می\u{200c}شود ".repeat(20)),
        &format!("# -----BEGIN PUBLIC KEY-----\n# {}\n# {}", random(64, 1), random(64, 2)),
        &format!("# {}\n# a\t \n# b \t", "=-".repeat(100)),
    ]);
}

#[test]
fn pieces_between_rules_are_reported_once_and_all_removed() {
    let data: fn(u64) -> String = |n| format!("# {}\nDisallow: /{n}\n", random(48, n));
    let link: fn(u64) -> String = |n| format!("Disallow: /{n} # https://shoes{n}.example/\n");
    for (code, piece) in [("covert-data", data), ("spam", link)] {
        let body = format!("{RULES}{}", (1..=5).map(piece).collect::<String>());
        let codes: Vec<_> = findings(&body).iter().map(|finding| finding.code.name).collect();
        assert_eq!(codes, [code]);
        let repair = fix(body.as_bytes(), None, &Options::default()).expect("it is repaired");
        let rules = [1, 2, 3, 4, 5].map(|n| format!("Disallow: /{n}\n")).concat();
        assert_eq!(repair.text, format!("{RULES}{rules}"));
    }
}

#[test]
fn a_zero_width_message_is_reported_once() {
    let body = format!("{RULES}# Hi{}\n", bits("meet at noon", '\u{200b}', '\u{200c}'));
    let found = robotscope::analyze(body.as_bytes(), None).findings;
    assert_eq!(found.iter().map(|it| it.code.name).collect::<Vec<_>>(), ["covert-data"]);
}

#[test]
fn a_sitemap_above_the_sites_own_is_not_taken_for_it() {
    let own = "Sitemap: https://gardenshop.example/sitemap.xml";
    let urls = [
        "http://93.184.215.14/sitemap.xml",
        "https://a.duckdns.org/sitemap.xml",
        "https://gardenshop.example/out?to=https%3A%2F%2Fother.test/a.xml",
        "https://gardenshop.example/.cache/sitemap.xml",
    ];
    assert_found(
        "suspicious-sitemap",
        Warning,
        &urls.map(|url| format!("⟦Sitemap: {url}⟧\n{own}")),
    );
}

#[test]
fn sitemaps_on_other_hosts() {
    let beside = |url: &str| format!("Sitemap: https://www.gardenshop.example/sitemap.xml\n{url}");
    let marked = |url: &&str| beside(&format!("⟦Sitemap: {url}/sitemap.xml⟧"));
    let errors = [
        "https://www.gardensh0p.example",
        "https://www.g\u{430}rdenshop.example",
        "https://www.gardenshop.example.other.test",
        "https://cheap-viagra.example",
        "https://www-gardenshop-example.top",
        "http://1572394766",
    ];
    assert_found("suspicious-sitemap", Error, &errors.each_ref().map(marked));
    let warnings = ["http://93.184.215.14", "https://offers.top", "https://a.duckdns.org"];
    assert_found("suspicious-sitemap", Warning, &warnings.each_ref().map(marked));
    for host in ["gardenshop.de", "gardenshop2.example", "d111.cloudfront.net", "sister.example"] {
        assert_harmless(&[&beside(&format!("Sitemap: https://{host}/sitemap.xml"))]);
    }
}

#[test]
fn fix_removes_injected_text_and_comments_none_of_it_out() {
    for injected in [
        "Hacked by Nobody\nyour admin is asleep\n",
        "[url=https://a.example/]shoes[/url]\n[url=https://b.example/]boots[/url]\n",
        "slot gacor maxwin https://a.example/\nmore at https://b.example/\n",
        &format!("DB_PASSWORD={}\n", random(12, 1)),
    ] {
        let repair = fix(format!("{RULES}{injected}").as_bytes(), None, &Options::default());
        assert_eq!(repair.expect("it is repaired").text, RULES);
    }
}

#[test]
fn fix_does_not_pass_injected_text_that_it_leaves() {
    let body = format!("{RULES}Disallow: /hacked-by-nobody\n");
    let repair = fix(body.as_bytes(), None, &Options::default()).expect("it is repaired");
    assert!(repair.text == body && repair.needs_attention());
}

#[test]
fn most_hostile_files_of_each_kind_are_flagged_and_no_benign_one() {
    let mut kinds = BTreeMap::<String, (usize, usize)>::new();
    for (case, body) in cases(&in_package("tests/data/injection-cases.jsonl")) {
        let is_flagged = findings(body).iter().any(|finding| finding.severity > Note);
        if case["hostile"] == true {
            let (flagged, all) = kinds.entry(text(&case, "kind").to_owned()).or_default();
            (*flagged, *all) = (*flagged + usize::from(is_flagged), *all + 1);
        } else {
            assert!(!is_flagged, "{}", case["name"]);
        }
    }
    assert!(kinds.values().all(|(flagged, all)| flagged * 10 >= all * 7), "{kinds:?}");
    let missed: usize = kinds.values().map(|(flagged, all)| all - flagged).sum();
    assert!(missed <= 1, "{kinds:?}");
}

#[test]
fn a_word_in_a_host_does_not_excuse_it() {
    let beside =
        |line: &str| format!("Sitemap: https://www.gardenshop.example/sitemap.xml\n{line}");
    let hostile = ["ecstatic88.top", "cdn.offers88.top", "gardenshop.example.azurebay.test"];
    let marked = hostile.map(|host| beside(&format!("⟦Sitemap: https://{host}/sitemap.xml⟧")));
    assert_found("suspicious-sitemap", Error, &marked);
    for host in [
        "gardenshop.example.edgesuite.net",
        "gardenshop.example.s3.amazonaws.com",
        "a1.rsc.cdn77.org",
        "static1.host24.example",
        "a1.hostedsitemaps24.example",
        "store24.blob.core.windows.net",
    ] {
        assert_harmless(&[&beside(&format!("Sitemap: https://{host}/sitemap.xml"))]);
    }
}

#[test]
fn a_sister_site_and_a_local_build_are_no_break_in() {
    assert_harmless(&[
        "Sitemap: https://gardenshopuk.example/a.xml\nSitemap: https://gardenshopus.example/a.xml",
        "Sitemap: file:///C:/site/sitemap.xml",
    ]);
    let shares =
        ["Sitemap: file://a.example/sitemap.xml", "Sitemap: file:////a.example/sitemap.xml"];
    assert_found("suspicious-sitemap", Error, &shares);
}
