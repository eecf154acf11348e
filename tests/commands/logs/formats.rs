//! Every format gives the same request.

use proptest::prelude::*;
use robotscope::jobs::replay::{Entry, Line, LogParser};
use serde_json::json;

use super::*;
use crate::common::{in_package, seeded};

const FORMATS: [&str; 11] = [
    "alb",
    "caddy",
    "classic-elb",
    "cloudflare",
    "cloudfront",
    "docker-caddy",
    "docker-combined",
    "host-first",
    "iis",
    "nginx",
    "traefik",
];

fn log_in(format: &str) -> Vec<u8> {
    std::fs::read(in_package(&format!("tests/data/logs/{format}.log"))).expect("a sample")
}

/// A combined line for `/drafts/` with these quoted fields.
fn with_fields(fields: &[&str]) -> String {
    let start = "192.0.2.1 - - [10/Oct/2026:23:30:00 -0700] \"GET /drafts/ HTTP/1.1\" 200 5";
    format!("{start} \"{}\"\n", fields.join("\" \""))
}

#[test]
fn every_format_gives_the_same_request() {
    let example = json!([{
        "url": "/drafts/a%20b~c?x=1", "time": "2026-10-01T06:00:01+00:00", "status": 200,
        "user_agent": GOOGLEBOT, "line": 2, "rule": "Disallow: /drafts/",
    }]);
    for format in FORMATS {
        let run = replay(RULES, log_in(format), &[]);
        let client = &report(&run)["clients"][0];
        assert_eq!((run.code, &client["examples"]), (1, &example), "{format}");
        assert_eq!((text(client, "address"), client["requests"].as_u64()), ("192.0.2.1", Some(1)));
        assert_refused(&replay(RULES, log_in(format), &["--host", "b.example"]), "`example.com`");
    }
}

#[test]
fn formats_may_be_mixed() {
    let run = replay(RULES, FORMATS.map(log_in).concat(), &[]);
    assert_eq!((run.code, report(&run)["unparsed"].as_u64()), (1, Some(0)));
    assert_eq!(column(&run, "violations"), "11");
}

#[test]
fn json_times_may_have_any_form_that_caddy_or_cloudflare_writes() {
    for time in [
        json!(1_790_834_401),
        json!(1_790_834_401_500.25),
        json!("1790834401.500"),
        json!("2026-10-01T06:00:01.500+0000"),
        json!("2026/10/01 06:00:01"),
        json!("2026/10/01 06:00:01.500"),
    ] {
        let line = json!({"ts": time, "request": {"remote_ip": "::1", "uri": "/"}}).to_string();
        let parsed = Entry::parse(line.as_bytes()).map(|entry| entry.time.to_string());
        assert_eq!(parsed.as_deref(), Some("2026-10-01T06:00:01+00:00"), "{time}");
    }
}

#[test]
fn a_status_may_be_a_float_or_absent() {
    for (status, code) in [(json!(404.0), Some(404)), (json!(null), None)] {
        let line = json!({"msec": 1_790_834_401, "ip": "::1", "uri": "/", "status": status});
        assert_eq!(Entry::parse(line.to_string().as_bytes()).unwrap().status, code);
    }
}

#[test]
fn cloudfront_may_follow_iis() {
    let run = replay(RULES, [log_in("iis"), log_in("cloudfront")].concat(), &[]);
    assert_eq!(items(&report(&run)["clients"][0], "examples").len(), 1, "both have the same URL");
    assert_eq!(column(&run, "violations"), "2");
}

#[test]
fn a_load_balancer_writes_ipv6_without_brackets() {
    let log = String::from_utf8(log_in("alb")).unwrap().replace("192.0.2.1", "2001:db8::1");
    assert_eq!(column(&replay(RULES, log, &[]), "address"), "2001:db8::1");
}

#[test]
fn quoted_fields_may_come_in_any_order() {
    for order in (0..256).map(|n: usize| [n & 3, n >> 2 & 3, n >> 4 & 3, n >> 6]) {
        if !(0..4).all(|field| order.contains(&field)) {
            continue;
        }
        let lines = [
            ["robots.example", "10.0.0.1, ::1", "https://a.example/bot/1", GOOGLEBOT],
            ["robots.example", "-", "-", "ia_archiver"],
            ["robots.example", "-", "https://a.example/", "-"],
        ];
        let mut parser = LogParser::default();
        for fields in lines {
            let line = with_fields(&order.map(|at| fields[at]));
            let Line::Request(entry) = parser.parse(line.as_bytes()) else { panic!("{line}") };
            assert_eq!(entry.user_agent.as_bytes(), fields[3].as_bytes(), "{line}");
            assert_eq!(entry.host.as_deref(), Some("robots.example"), "{line}");
        }
    }
}

#[test]
fn two_possible_agents_need_the_flag() {
    let log = with_fields(&["-", FIREFOX, GOOGLEBOT]);
    let run = replay(RULES, &log, &[]);
    assert_eq!((run.code, run.stdout.contains("--agent-field")), (2, true));
    assert_eq!(replay(RULES, &log, &["--agent-field", "2"]).code, 0);
    assert_eq!(replay(RULES, &log, &["--agent-field", "3"]).code, 1);
    assert_eq!(replay(RULES, &log, &["--agent-field", "4"]).code, 2);
}

#[test]
fn a_forged_referrer_hides_no_crawler() {
    let log = with_fields(&["a.example", GOOGLEBOT]) + &with_fields(&[FIREFOX, GOOGLEBOT]);
    assert_eq!(column(&replay(RULES, log, &[]), "violations"), "2");
}

#[test]
fn a_referrer_without_a_scheme_hides_no_crawler() {
    let crawler = |referrer| with_fields(&[referrer, GOOGLEBOT, "-"]);
    let log = crawler("example.com/blog/2024") + &crawler(FIREFOX);
    assert_eq!(column(&replay(RULES, log, &[]), "violations"), "2");
}

#[test]
fn a_bare_word_is_an_agent_if_the_log_shows_the_order() {
    let word = with_fields(&["-", "HIT"]);
    assert_eq!(replay(RULES, &word, &[]).code, 2);
    assert_eq!(replay(RULES, &word, &["--agent-field", "2"]).code, 0);
    assert_eq!(replay(RULES, word + &with_fields(&["-", FIREFOX]), &[]).code, 0);
}

#[test]
fn other_json_fields_hide_no_request() {
    for (name, value) in [("request", "a1b2c3"), ("request", "GET"), ("logger", "http")] {
        let line = json!({
            "level": "info", "ts": 1_790_834_401, "ip": "::1", "uri": "/drafts/", "ua": GOOGLEBOT,
            name: value,
        });
        assert_eq!(replay(RULES, line.to_string(), &[]).code, 1, "{line}");
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_damaged_log_of_any_format_gives_ascii_targets(
        format in prop::sample::select(&FORMATS[..]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&b"\"\\%+#{\t :-\xc3"[..])), 1..6),
    ) {
        let mut log = log_in(format);
        for (at, byte) in edits {
            *at.get_mut(&mut log) = byte;
        }
        let mut parser = LogParser::default();
        for line in log.split(|&byte| byte == b'\n') {
            if let Line::Request(entry) = parser.parse(line) {
                prop_assert!(entry.target.is_ascii());
            }
        }
    }
}
