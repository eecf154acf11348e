//! Violations and bait.

use super::*;
use crate::common::robotscope;

#[test]
fn the_manual_shows_what_the_sample_gives() {
    let ranges = "Googlebot=samples/logs/googlebot.json";
    let run = robotscope(["logs", RULES, SAMPLE, "--bait", "/trap/", "--ranges", ranges]);
    assert_eq!(run.code, 1);
    assert!(run.stdout.contains("false Googlebot: 1 of 1 request"), "{}", run.stdout);
    assert!(include_str!("../../../docs/logs.md").contains(&run.stdout), "{}", run.stdout);
}

#[test]
fn only_a_crawler_can_violate() {
    let headers = [
        FIREFOX,
        "-",
        "curl/8.5.0",
        "Tiny Tiny RSS/1.11 (http://tt-rss.org/)",
        "Feedfetcher-Google; (+http://www.google.com/feedfetcher.html)",
        "ChatGPT-User/1.0",
        "AdsBot-Google (+http://www.google.com/adsbot.html)",
    ];
    let run = replay(RULES, log_of(&headers.map(|header| ("/drafts/a", header))), &[]);
    assert_eq!((run.code, column(&run, "violations").as_str()), (0, "0 0 0 0 0 0 0"));
    assert_eq!(column(&run, "disallowed"), "1 1 1 1 0 1 0");
}

#[test]
fn each_crawler_is_judged_by_its_own_group() {
    let rules = "User-agent: Googlebot\nUser-agent: MJ12bot\nUser-agent: Wget\nDisallow: /a\n\
                 User-agent: *\nDisallow: /b\n";
    let headers =
        ["Googlebot-Image/1.0", "Googlebot-Mobile/2.1", "MJ12bot/v1", "Wget/1.21", "Foobot"];
    let under = |target| replay_under(rules, log_of(&headers.map(|header| (target, header))), &[]);
    assert_eq!(column(&under("/a"), "violations"), "1 1 1 1 0");
    assert_eq!(column(&under("/b"), "violations"), "0 0 0 0 1");
    let example = &report(&under("/b"))["clients"][0]["examples"][0];
    assert_eq!((example["line"].as_u64(), text(example, "rule")), (Some(6), "Disallow: /b"));
}

#[test]
fn only_a_url_other_than_the_file_can_be_disallowed() {
    let targets =
        ["/robots.txt", "/robots.txt?v=2", "*", "example.com:443", "http://example.com/a"];
    let run = replay(RULES, log_of(&targets.map(|target| (target, "GPTBot/1.2"))), &[]);
    assert_eq!(column(&run, "violations"), "0 0 0 0 1");
    assert_eq!(column(&run, "fetched_robots_txt"), "true true false false false");
}

#[test]
fn raw_and_escaped_bytes_meet_the_same_rule() {
    let targets = ["/ü", "/%c3%bc", r"/\xC3\xBC", "/u"];
    let log = log_of(&targets.map(|target| (target, GOOGLEBOT)));
    let run = replay_under("User-agent: *\nDisallow: /ü\n", log, &[]);
    assert_eq!(column(&run, "violations"), "1 1 1 0");
}

#[test]
fn an_example_shows_no_credentials() {
    let run = replay(RULES, line("192.0.2.1", "http://me:secret@example.com/a", "GPTBot"), &[]);
    assert!(
        run.stdout.contains("http://example.com/a") && !run.stdout.contains("secret"),
        "{run:?}"
    );
}

#[test]
fn a_bait_catches_any_name() {
    let log = log_of(&[
        ("/trap", FIREFOX),
        ("/trap/a", "-"),
        ("/trap?a", "Feedfetcher-Google"),
        ("/trapeze", FIREFOX),
    ]);
    let run = replay_under("User-agent: *\nDisallow: /trap\n", log, &["--bait", "/trap"]);
    assert_eq!((run.code, column(&run, "bait_hits").as_str()), (1, "1 1 1 0"));
    assert_eq!(column(&run, "bait_allowed"), "0 0 0 0");
}

#[test]
fn a_bait_is_no_fault_where_the_file_allows_it() {
    let rules = "User-agent: *\nDisallow: /trap/\n\nUser-agent: Googlebot\nDisallow: /other\n";
    let log = log_of(&[("/trap/", GOOGLEBOT)]);
    let run = replay_under(rules, &log, &["--bait", "/trap/"]);
    assert_eq!((run.code, column(&run, "bait_allowed").as_str()), (0, "1"));
    assert_refused(&replay_under(rules, &log, &["--bait", "/open"]), "does not disallow");
    assert_refused(&replay_under(rules, &log, &["--bait", "trap"]), "neither a URL nor a path");
}

#[test]
fn a_period_leaves_other_times_out() {
    let log = log_of(&[("/", "GPTBot")]);
    assert_eq!(replay(RULES, &log, &["--since", "2026-10-11T06:00Z"]).code, 1);
    assert_eq!(replay(RULES, &log, &["--until", "2026-10-10"]).code, 1);
    let run = replay(RULES, &log, &["--since", "2026-10-11"]);
    assert_eq!((run.code, report(&run)["other_times"].as_u64()), (2, Some(1)));
    let shown =
        robotscope_with_stdin(["logs", RULES, "-", "--since", "2026-10-11"], log.as_ref()).stdout;
    assert!(shown.contains("No request falls within"), "{shown}");
    let backwards = ["--since", "2026-10-11", "--until", "2026-10-01"];
    assert_refused(&replay(RULES, &log, &backwards), "--since is later than --until");
}

#[test]
fn the_file_covers_one_virtual_host() {
    let log = [("a.example:80", "/"), ("A.example:443", "/"), ("b.example:443", "/drafts/")]
        .map(|(host, target)| line(&format!("{host} 192.0.2.1"), target, GOOGLEBOT))
        .concat();
    assert_refused(&replay(RULES, &log, &[]), "choose with --host");
    assert_refused(&replay(RULES, &log, &["--host", "c.example"]), "`a.example`");
    let run = replay(RULES, &log, &["--host", "a.example"]);
    assert_eq!((run.code, column(&run, "requests").as_str()), (0, "2"));
    assert_eq!(replay(RULES, &log, &["--host", "*"]).code, 1);
}

#[test]
fn a_status_overrides_the_rules() {
    let log = log_of(&[("/drafts/", GOOGLEBOT), ("/", GOOGLEBOT)]);
    let missing = replay(RULES, &log, &["--status", "404"]);
    assert_eq!((missing.code, missing.stderr.contains("404")), (0, true));
    assert_refused(&replay(RULES, &log, &["--status", "503"]), "temporary");
    assert_refused(&replay(RULES, &log, &["--status", "301"]), "elsewhere");
    let outage = replay(RULES, &log, &["--status", "503", "--since", "2026-10-10"]);
    assert_eq!(column(&outage, "violations"), "1 1");
}

#[test]
fn damaged_rules_get_a_warning() {
    let run = replay("samples/wide-encoding.txt", log_of(&[("/", GOOGLEBOT)]), &[]);
    assert!(run.stderr.contains("[wide-encoding]"), "{}", run.stderr);
}

#[test]
fn the_cap_on_names_changes_no_verdict() {
    let names = (0..10_500).map(|n| format!("bot{n}")).chain(["Latebot".to_owned()]);
    let log: String = names.map(|name| line("192.0.2.1", "/a", &name)).collect();
    let run = replay_under("User-agent: *\nDisallow: /\nUser-agent: Latebot\nAllow: /\n", log, &[]);
    let report = report(&run);
    let clients = items(&report, "clients");
    assert_eq!((clients.len(), text(&clients[0], "agent")), (10_002, "(others)"));
    assert_eq!(clients.iter().filter_map(|it| it["violations"].as_u64()).sum::<u64>(), 10_500);
}
