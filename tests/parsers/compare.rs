//! `compare`: the causes that it names, that it misses nothing, and its bounds.

use std::collections::HashMap;
use std::fmt::Write;

use crate::common::{cases, in_package, items, oracle, robotscope_with_stdin, text};
use crate::hostile::{Dice, is_full, is_sendable};
use robotscope::jobs::compare::{Cause, Comparison, compare};
use robotscope::parser::{LINE_LIMIT, REAL_PARSERS, SIZE_LIMIT, WGET};
use robotscope::policy::{Policy, Verdict};

/// Each cause but the one about `/robots.txt`, with the bytes responsible for it.
fn causes(body: &[u8]) -> Vec<(&'static str, &[u8])> {
    let found =
        compare(body, None).disagreements.into_iter().filter(|d| d.cause != Cause::RobotsTxt);
    found.map(|found| (found.cause.name(), found.span.of(body))).collect()
}

#[track_caller]
fn assert_causes(body: &[u8], expected: &[(&str, &[u8])]) {
    let show = |causes: &[(&str, &[u8])]| -> Vec<String> {
        causes.iter().map(|(name, bytes)| format!("{name} {}", bytes.escape_ascii())).collect()
    };
    assert_eq!(show(&causes(body)), show(expected), "{}", body.escape_ascii());
}

#[track_caller]
fn assert_in_group(lines: &[u8], expected: &[(&str, &[u8])]) {
    assert_causes(&[b"User-agent: *\n", lines].concat(), expected);
}

#[test]
fn points_at_the_bytes_on_which_two_readings_of_a_line_differ() {
    assert_causes(b"\xef\xbb\xbfUser-agent: *\nDisallow: /a\n", &[("bom", b"\xef\xbb\xbf")]);
    assert_causes(b"User-agent: *\rDisallow: /a\r", &[("lone-cr", b"\r")]);
    assert_in_group(b"# note\x0cDisallow: /a\n", &[("line-separator", b"\x0c")]);
    assert_in_group(b"Disallow: /a\0b\n", &[("nul-byte", b"\0")]);
    assert_in_group(b"\xc2\xa0Disallow: /a\n", &[("white-space", b"\xc2\xa0")]);
    assert_in_group(b"Disallow: /a\xc2\xa0\n", &[("white-space", b"\xc2\xa0")]);
    assert_in_group(b"Disallow: /a#b\n", &[("glued-comment", b"#")]);
    assert_in_group(b"Disallow /a\n", &[("missing-colon", b"Disallow /a")]);
    assert_in_group(b"Disalow: /a\n", &[("misspelt-key", b"Disalow")]);
    assert_in_group(b"Crawl-delay: \xc2\xb2\n", &[("value-raises", b"Crawl-delay: \xc2\xb2")]);
}

#[test]
fn a_legacy_encoding_closes_the_whole_site_for_scrapy() {
    let (body, word) =
        (b"User-agent: *\nDisallow: /\xe0\xf0\xf5\xe8\xe2\n", &b"\xe0\xf0\xf5\xe8\xe2"[..]);
    let names = ["invalid-utf8-raises", "invalid-utf8-deleted", "invalid-utf8-replaced"];
    assert_causes(body, &names.map(|name| (name, word)));
    let deleted = &compare(body, None).disagreements[1];
    let closers: Vec<_> = deleted.parsers_that_say(Verdict::Disallow).map(|p| p.name).collect();
    assert_eq!((&*deleted.url, closers), ("/", vec!["protego"]));
}

#[test]
fn points_at_what_googles_limits_cut_off() {
    let long = format!("{}Disallow: /abc\n", " ".repeat(LINE_LIMIT - 12));
    assert_in_group(long.as_bytes(), &[("long-line", b"bc")]);
    let late = format!("{}\nDisallow: /a\n", "#".repeat(SIZE_LIMIT));
    assert_in_group(late.as_bytes(), &[("size-limit", b"Disallow: /a")]);
}

#[test]
fn points_at_the_line_at_which_groups_differ() {
    assert_in_group(b"Disallow: /a\n\nDisallow: /b\n", &[("empty-line", b"\n")]);
    assert_in_group(
        b"Crawl-delay: 5\nUser-agent: FooBot\nDisallow: /a\n",
        &[("record-between-agents", b"Crawl-delay: 5")],
    );
    assert_in_group(
        b"Disallow: /a\nUser-agent: FooBot\n",
        &[("empty-group", b"User-agent: FooBot")],
    );
    assert_in_group(
        b"Disallow: /a\nUser-agent: *\nDisallow: /b\n",
        &[("repeated-group", b"User-agent: *")],
    );
    assert_in_group(
        b"Disallow: /a\nUseragent: FooBot\nDisallow: /b\n",
        &[("misspelt-key", b"Useragent")],
    );
    assert_in_group(
        b"Disallow: /a\nUser-agent: *\nUser-agent: FooBot\nDisallow: /a\nDisallow: /b\n",
        &[("repeated-group", b"User-agent: *"), ("shared-with-star", b"User-agent: FooBot")],
    );
    assert_causes(b"User-agent: MJ12bot\nDisallow: /a\n", &[("invalid-agent", b"MJ12bot")]);
    assert_causes(b"User-agent: bot\nDisallow: /a\n", &[("partial-name", b"bot")]);
}

#[test]
fn points_at_the_part_of_a_rule_that_is_matched_in_different_ways() {
    assert_in_group(b"Disallow: //a\n", &[("double-slash", b"//")]);
    assert_in_group(b"Disallow: /*q=\n", &[("no-wildcards", b"/*q="), ("query-marks", b"/*q=")]);
    assert_in_group(b"Disallow: /%\n", &[("percent-escape", b"%"), ("invalid-uri", b"/%")]);
    assert_in_group(b"Disallow: admin\n", &[("invalid-path", b"admin")]);
    assert_in_group(b"Disallow: /a$b\n", &[("inner-dollar", b"$")]);
    assert_in_group(b"Disallow: /%7Ea\n", &[("percent-escape", b"%7E")]);
    assert_in_group(b"Disallow: /a b\n", &[("unescaped-character", b" ")]);
    assert_in_group(b"Disallow: /?\n", &[("empty-url-part", b"?"), ("no-query", b"/?")]);
    assert_in_group(b"Disallow: /*.pdf$\n", &[("no-wildcards", b"/*.pdf$")]);
    assert_in_group(b"Allow: /d/index.html\nDisallow: /d\n", &[("index-page", b"/d/index.html")]);
}

#[test]
fn names_precedence_when_both_parsers_match_both_rules() {
    assert_in_group(b"Disallow:\nDisallow: /a\n", &[("empty-rule", b"Disallow:")]);
    assert_in_group(b"Allow: /\nDisallow: /a\n", &[("first-match", b"Allow: /")]);
    // Only a URL that matches both rules shows this.
    assert_in_group(
        b"Disallow: /private/\nAllow: /*.css\n",
        &[("longest-match", b"Allow: /*.css")],
    );
}

#[test]
fn names_what_only_crawler_commons_does() {
    let wide: Vec<u8> =
        "\u{feff}User-agent: *\nDisallow: /a\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_causes(&wide, &[("invalid-utf8-raises", b"\xff\xfe"), ("wide-encoding", b"\xff\xfe")]);
    assert_in_group(b"<body>\n<p>Disallow: /a\n", &[("html-tags", b"<p>")]);
    assert_in_group(b"Crawl-delay: 301\n", &[("long-delay", b"Crawl-delay: 301")]);
    assert_in_group(b"Crawl-delay: 301\nDisallow: /\n", &[]);
    assert_in_group(b"Crawl-delay: 300\n", &[]);
    assert_in_group(b"Dsallow: /a\n", &[("misspelt-key", b"Dsallow")]);
    assert_in_group(b"Disallow: /d/index.html\n", &[("index-page", b"/d/index.html")]);
    assert_in_group(b"Disallow: /a{\n", &[("invalid-uri", b"/a{")]);
}

#[test]
fn a_clean_file_is_no_alarm_however_it_was_saved() {
    let clean = "# Hello\nUser-agent: *\nAllow: /a/b\nDisallow: /a\nDisallow: /müsli\n\n\
        User-agent: Googlebot\nDisallow: /\n\nSitemap: https://example.com/s.xml\n";
    for body in [clean, &clean.replace('\n', "\r\n"), &format!("\u{feff}{clean}\n\n"), ""] {
        assert_causes(body.as_bytes(), &[]);
    }
}

#[test]
fn finds_a_disagreement_in_every_recorded_case_that_has_one() {
    for (case, body) in cases(&in_package("tests/data/parser-cases.jsonl")) {
        for query in items(&case, "queries") {
            let verdicts = query["verdicts"].as_object().unwrap();
            if verdicts.values().any(|verdict| *verdict != verdicts["google"]) {
                for agent in [None, Some(text(query, "agent"))] {
                    assert!(!compare(&body, agent).disagreements.is_empty(), "{}", case["name"]);
                }
            }
        }
    }
}

fn assert_sound(name: &str, body: &[u8], comparison: &Comparison) {
    for found in &comparison.disagreements {
        let verdicts = [Verdict::Allow, Verdict::Disallow, Verdict::Error].into_iter();
        let said =
            verdicts.filter(|&v| found.parsers_that_say(v).any(|p| REAL_PARSERS.contains(&p)));
        assert!(said.count() > 1 && is_sendable(&found.url), "{name}: {found:?}");
        assert!(!found.span.is_empty() && found.span.end <= body.len(), "{name}: {found:?}");
    }
}

/// Wherever a question near the rules shows a disagreement, `compare` has one too.
fn assert_misses_nothing(name: &str, body: &[u8], dice: &mut Dice) {
    let policies = REAL_PARSERS.map(|profile| Policy::parse(profile, body));
    let unprompted = compare(body, None);
    assert_sound(name, body, &unprompted);
    // The agent that it tries first needs no prompting.
    let mut found_for = HashMap::from([("Wget".to_owned(), unprompted)]);
    for (agent, path) in dice.plain_queries(body, 12) {
        let asked = policies.iter().filter(|policy| *policy.profile != WGET || agent == "Wget");
        let said: Vec<_> = asked.map(|p| p.decide(&agent, &oracle::url(&path)).verdict).collect();
        if said.iter().any(|&verdict| verdict != said[0]) {
            let found =
                found_for.entry(agent.clone()).or_insert_with(|| compare(body, Some(&agent)));
            assert_sound(name, body, found);
            let body = robotscope::escape::excerpt(body, 400);
            let is_found =
                found.differs() || (path == "/robots.txt" && !found.disagreements.is_empty());
            assert!(is_found, "{name}: missed {agent:?} {path} {said:?} in {body}");
        }
    }
}

fn assert_misses_nothing_in_hostile_files(seeds: std::ops::Range<u64>) {
    for seed in seeds {
        let mut dice = Dice::new(seed);
        assert_misses_nothing(&format!("seed {seed}"), &dice.file(), &mut dice);
    }
}

#[test]
fn misses_nothing_in_hostile_files() {
    assert_misses_nothing_in_hostile_files(0..300);
}

#[test]
#[ignore = "needs a corpus, and a release build"]
fn misses_nothing_in_real_files_or_many_hostile_ones() {
    assert_misses_nothing_in_hostile_files(300..if is_full() { 20_000 } else { 5_000 });
    let step = if is_full() { 1 } else { 3 };
    for ((name, body), seed) in crate::common::corpus().into_iter().zip(0..).step_by(step) {
        assert_misses_nothing(&name, &body, &mut Dice::new(seed));
    }
}

#[test]
#[ignore = "needs a release build"]
fn half_a_mebibyte_of_wildcards_is_bounded_and_says_so() {
    let mut body = "User-agent: *\n".to_owned();
    for n in (0_u32..).take(SIZE_LIMIT / 42) {
        let stars = format!("{n:016b}").replace('0', "*a").replace('1', "*b");
        writeln!(body, "{}: /{stars}", ["Allow", "Disallow"][n as usize % 2]).unwrap();
    }
    let run = robotscope_with_stdin(["compare", "-"], body.as_bytes());
    assert_eq!(run.code, 1);
    assert!(run.stdout.contains("no wildcards") && run.stdout.contains("stopped early"), "{run:?}");
}

#[test]
#[ignore = "needs a corpus, and a release build"]
fn finishes_on_every_real_file() {
    let corpus = crate::common::corpus();
    let cut = corpus.iter().filter(|(_, body)| compare(body, None).extent.is_bounded());
    let names: Vec<_> = cut.map(|(name, _)| name).collect();
    assert!(!corpus.is_empty() && names.is_empty(), "{names:?}");
}

#[test]
fn finds_an_allow_after_twelve_thousand_rules() {
    let mut body = "User-agent: *\n".to_owned();
    (0..12_000).for_each(|n| writeln!(body, "Disallow: /p{n:05}/").unwrap());
    body += "Allow: /p11999/open\n";
    let found = compare(body.as_bytes(), None);
    let witnesses: Vec<_> = found.disagreements.iter().map(|it| (it.cause, &*it.url)).collect();
    assert_eq!(witnesses, [(Cause::FirstMatch, "/p11999/open")]);
    assert!(!found.extent.is_bounded());
}

#[test]
fn finishes_on_rules_that_count_directory_levels() {
    let levels = "/*".repeat(10);
    let body = format!("User-agent: *\nDisallow: {levels}?page=\nAllow: {levels}.js?v=\n");
    assert!(!compare(body.as_bytes(), None).extent.is_bounded());
}

#[test]
fn a_search_that_stopped_early_does_not_pass() {
    // This rule is too long to search, and all that Google keeps of it has the same meaning.
    let rule = format!("User-agent: *\nDisallow: /a{}\n", "*".repeat(5 * LINE_LIMIT));
    let run = |body: &str, flags: &[&str]| {
        let args = [&["compare", "-", "--agent", "ExampleBot"], flags].concat();
        robotscope_with_stdin(args, body.as_bytes())
    };
    let covered = format!("{rule}Disallow: /a\n");
    let shown = run(&covered, &[]);
    assert!(shown.code == 2 && shown.stdout.contains("Inconclusive"), "{shown:?}");

    let with_limitation = format!("{covered}Disallow: /*.pdf\n");
    for (body, flags, code) in [
        (&covered, &["--format=json"][..], 2),
        (&with_limitation, &["--format=json"], 1),
        (&with_limitation, &["--format=json", "--ignore-gaps"], 2),
    ] {
        let run = run(body, flags);
        let report = &run.json()[0];
        assert_eq!((run.code, &report["inconclusive"]), (code, &(code == 2).into()), "{report}");
        assert_eq!(report["search"]["bounded"], true);
    }
}

#[test]
fn the_questions_grow_with_the_rules_and_not_with_their_pairs() {
    let mut body = "User-agent: *\n".to_owned();
    (0..300).for_each(|n| writeln!(body, "Allow: /open/{n}/\nDisallow: /*shut{n}.").unwrap());
    // Only where this meets a plain rule does it decide anything.
    body += "Allowed: /open/7/*.css\nDisallow: /open/7/style\n";
    let found = compare(body.as_bytes(), None);
    assert!(found.extent.urls < 10_000 && !found.extent.is_bounded(), "{:?}", found.extent);
    let causes: Vec<_> = found.disagreements.iter().map(|found| found.cause.name()).collect();
    assert_eq!(causes, ["misspelt-key", "no-wildcards", "first-match", "longest-match"]);
}

#[test]
#[ignore = "needs a release build"]
fn the_size_limit_shows_in_a_file_too_dense_to_search_whole() {
    let mut body = "User-agent: *\n".to_owned();
    (0..60_000).for_each(|n| writeln!(body, "Disallow: /{n}/").unwrap());
    let found = compare(body.as_bytes(), None);
    assert!(found.extent.unsearched_bytes > 0 && found.disagreements[0].cause == Cause::SizeLimit);
}

#[test]
fn every_printed_verdict_reproduces_with_check() {
    let body =
        b"\xef\xbb\xbfUser-agent: *\nDisallow: /*.pdf$\n\nUser-agent: MJ12bot\nDisallow: /a b\n";
    let run = robotscope_with_stdin(["compare", "-", "--format", "json"], body);
    let report = &run.json()[0];
    assert_eq!((run.code, &report["search"]["bounded"]), (1, &false.into()));
    assert_eq!(report["disagreements"][0]["cause"], "bom");
    for found in items(report, "disagreements") {
        for (parser, verdict) in found["verdicts"].as_object().unwrap() {
            let (agent, url) = (text(found, "agent"), text(found, "url"));
            let args = ["check", "-", agent, url, "--raw", "--parser", parser, "--format", "json"];
            assert_eq!(&robotscope_with_stdin(args, body).json()[0]["verdict"], verdict);
        }
    }
}

#[test]
fn the_exit_code_says_whether_a_url_that_crawlers_ask_about_differs() {
    let code = |rule: &str, flags: &[&str]| {
        let body = format!("User-agent: *\n{rule}\n");
        robotscope_with_stdin([&["compare", "-"], flags].concat(), body.as_bytes()).code
    };
    assert_eq!(code("Disallow: /a", &[]), 0);
    assert_eq!(code("Disallow: /", &[]), 0);
    assert_eq!(code("Disallow: /*.pdf", &[]), 1);
    assert_eq!(code("Disallow: /*.pdf", &["--ignore-gaps"]), 0);
    assert_eq!(code("Disalow: /a", &["--ignore-gaps"]), 1);
    assert_eq!(code("Disallow: /a#b", &["--agent", "GPTBot"]), 0);
}

#[test]
fn the_text_puts_faults_above_known_limitations_and_says_how_far_it_looked() {
    let body = b"User-agent: *\nDisallow: /*.pdf\n# \x1b[2J\x0cDisallow: /drafts\n";
    let shown = robotscope_with_stdin(["compare", "-"], body).stdout;
    let order = [
        "1 group, 2 rules",
        "[line-separator]",
        "Wget asks for /drafts",
        "no wildcards",
        "Tried 2 agents",
    ];
    let places = order.map(|part| shown.find(part));
    assert!(places[0].is_some() && places.is_sorted() && !shown.contains('\x1b'), "{shown}");
}

#[test]
fn a_fault_is_found_wherever_it_lies_among_many_rules() {
    let rules = |range: std::ops::Range<usize>| {
        range.map(|n| format!("Disallow: /{}\n", n % 100)).collect::<Vec<_>>().concat()
    };
    let (before, after) = (rules(0..35_000), rules(35_000..36_000));
    for (line, url) in [
        ("Disalow: /drafts", "/drafts"),
        ("Disallow: /*.pdf$", "/Z.pdf"),
        ("\nDisallow: /after-a-gap", "/after-a-gap"),
    ] {
        let body = format!("User-agent: *\n{before}{line}\n{after}");
        let found = compare(body.as_bytes(), Some("ExampleBot"));
        assert!(found.extent.unsearched_bytes > 0);
        assert!(found.disagreements.iter().any(|it| it.url == url), "{line}: {found:?}");
    }
}
