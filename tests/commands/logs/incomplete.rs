//! No all-clear when much could not be judged.

use super::*;

const COMMON: &str = "192.0.2.1 - - [10/Oct/2026:23:30:00 -0700] \"GET /a HTTP/1.0\" 200 5\n";

fn harmless(requests: usize) -> String {
    line("192.0.2.1", "/", GOOGLEBOT).repeat(requests)
}

/// Checks the exit code, and that each format names the cause.
fn assert_incomplete(log: impl AsRef<[u8]>, flags: &[&str], cause: &str) {
    for format in ["text", "json", "csv"] {
        let args = ["logs", RULES, "-", "--format", format];
        let run = robotscope_with_stdin(args.iter().chain(flags), log.as_ref());
        assert!(run.code == 2 && run.stdout.contains(cause), "{run:?}");
        assert!(run.stderr.contains(cause) && !run.stdout.contains("No crawler"), "{run:?}");
    }
    assert_eq!(report(&replay(RULES, log, flags))["complete"], false);
}

#[test]
fn a_tenth_of_the_lines_is_too_many() {
    assert_incomplete(harmless(9) + "junk\n", &[], "1 of 10 lines did not parse");
    assert_incomplete(harmless(9) + COMMON, &[], "not found for 1 of 10 requests");
    for extra in ["junk\n", COMMON] {
        let run = robotscope_with_stdin(["logs", RULES, "-"], (harmless(10) + extra).as_bytes());
        assert!(run.code == 0 && run.stdout.contains("lines that could be judged"), "{run:?}");
    }
}

#[test]
fn a_log_without_agents_is_incomplete() {
    let with_tail = |tail: &str| COMMON.replace('\n', tail);
    for log in [
        COMMON.to_owned(),
        with_tail(r#" "-" "-""#),
        with_tail(r#" "-" "example.com""#),
        with_tail(r#" "https://example.com/" "192.0.2.7""#),
        with_tail(r#" "-" "-" 7 "chatbot@docker" "http://10.0.0.2:80" 3ms"#),
        r#"{"time": 1790834401, "remote_addr": "::1", "request_uri": "/", "who": "GPTBot"}"#.into(),
        "#Fields: date time c-ip cs-uri-stem\n2026-10-01 06:00:01 ::1 /".into(),
    ] {
        assert_incomplete(log, &[], "User-Agent was not found");
    }
}

#[test]
fn a_request_whose_url_cannot_be_read_is_counted() {
    let json = r#"{"ts": 1790834401, "ip": "::1", "url": "example.com/drafts/", "status": 404}"#;
    for unread in [format!("{json}\n"), line("192.0.2.1", "drafts", GOOGLEBOT)] {
        assert_incomplete(harmless(1) + &unread, &[], "1 of 2 lines did not parse");
    }
    let refused = line("192.0.2.1", "garbage", GOOGLEBOT).replace(" 200 ", " 400 ");
    assert_eq!(replay(RULES, refused + &line("::1", "*", GOOGLEBOT), &[]).code, 0);
}

#[test]
fn clients_may_send_no_agent() {
    assert_eq!(replay(RULES, line("192.0.2.2", "/", "-").repeat(5) + &harmless(1), &[]).code, 0);
}

#[test]
fn bait_needs_no_agent() {
    let bait = ["--bait", "/trap/"];
    assert_eq!(replay(RULES, COMMON, &bait).code, 0);
    assert_eq!(replay(RULES, COMMON.replace("/a", "/trap/"), &bait).code, 1);
    assert_incomplete(harmless(1) + COMMON, &bait, "User-Agent was not found");
    let ranges = ["--bait", "/trap/", "--ranges", "Googlebot=samples/logs/googlebot.json"];
    assert_incomplete(COMMON, &ranges, "User-Agent was not found");
}

#[test]
fn a_missing_query_matters_if_a_rule_depends_on_it() {
    let log =
        "#Fields: date time c-ip cs-uri-stem cs(User-Agent)\n2026-10-01 06:00:01 ::1 / Foobot";
    assert_eq!(replay(RULES, log, &[]).code, 0);
    let run = replay_under("User-agent: *\nDisallow: /*?sort\n", log, &[]);
    assert!(run.code == 2 && run.stdout.contains("query is not logged"), "{run:?}");
}

#[test]
fn one_query_shows_that_a_log_keeps_them() {
    let request = |uri| {
        format!(r#"{{"msec": 1790834401, "ip": "::1", "uri": "{uri}", "ua": "Foobot"}}"#) + "\n"
    };
    let rules = "User-agent: *\nDisallow: /*?sort\n";
    assert_eq!(replay_under(rules, request("/"), &[]).code, 2);
    assert_eq!(replay_under(rules, request("/") + &request("/?page=2"), &[]).code, 0);
}

#[test]
fn an_empty_period_is_incomplete() {
    assert_incomplete(harmless(1), &["--since", "2027-01-01"], "No request falls within");
}

#[test]
fn a_cut_log_keeps_its_lines_and_the_other_logs() {
    let log = line("192.0.2.250", "/drafts/", GOOGLEBOT) + &harmless(50);
    let gzipped = gzip(&log);
    let mut bad_checksum = gzipped.clone();
    bad_checksum[gzipped.len() - 6] ^= 1;
    for (bytes, cause) in [
        (&gzipped[..gzipped.len() - 12], "stops early"),
        (&bad_checksum[..], "is damaged"),
        (&log.as_bytes()[..log.len() - 9], "ends in the middle of line 51"),
    ] {
        assert_incomplete(bytes, &[SAMPLE], cause);
        let violations = column(&replay(RULES, bytes, &[SAMPLE]), "violations");
        let total: usize = violations.split(' ').map(|n| n.parse::<usize>().unwrap()).sum();
        assert_eq!(total, 4, "one here and three in the sample");
    }
}

#[test]
fn an_unreadable_log_keeps_the_others_and_an_empty_one_is_no_error() {
    assert_incomplete(harmless(50), &["absent.log"], "absent.log: no such file");
    with_file("junk\n", |path| assert_incomplete(harmless(50), &[path], "no line has"));
    assert_eq!(with_file("", |path| replay(RULES, harmless(1), &[path])).code, 0);
}
