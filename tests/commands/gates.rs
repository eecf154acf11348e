//! `check` and `diff --urls` as gates, and what the first screen tells their user.

use robotscope::jobs::diff::{BadProbe, Probe, diff, flips};

use crate::common::{Run, in_package, items, robotscope_in};

const RULES: &str = "User-agent: *\nContent-Signal: ai-train=no\nDisallow: /private/\n\n\
    User-agent: Bingbot\nAllow: /\n";

/// Runs a command in a folder that has `robots.txt` and the other `files`.
fn run(command: &str, files: &[(&str, &str)]) -> Run {
    let folder = tempfile::tempdir().expect("a folder");
    for (name, text) in [("robots.txt", RULES)].iter().chain(files) {
        std::fs::write(folder.path().join(name), text).expect("room for a file");
    }
    robotscope_in(folder.path(), command.split(' '), b"")
}

#[track_caller]
fn assert_says(run: &Run, code: i32, parts: &[&str]) {
    assert_eq!(run.code, code, "{run:?}");
    for part in parts {
        assert!(run.stdout.contains(part) || run.stderr.contains(part), "{part}: {run:?}");
    }
}

#[test]
fn any_verdict_that_is_not_expected_fails() {
    let passed = run("check robots.txt Googlebot,GPTBot /private/a --expect disallow", &[]);
    assert_says(&passed, 0, &["2 verdicts: 2 disallowed; all as expected."]);
    let failed = run("check robots.txt Googlebot,Bingbot /private/a --expect disallow", &[]);
    assert_says(
        &failed,
        1,
        &["FAIL, expected disallow", "`*` would be refused by line 3", "1 not as"],
    );
    assert_says(&run("check robots.txt Googlebot, /a", &[]), 2, &["the agent is empty"]);
}

#[test]
fn a_whole_header_is_one_agent() {
    let args =
        ["check", "-", "Mozilla/5.0 (KHTML, like Gecko; compatible; bingbot/2.0)", "/private/"];
    let run = robotscope_in(&in_package("."), args, RULES.as_bytes());
    assert_says(&run, 0, &["Bingbot follows"]);
}

#[test]
fn a_table_gives_agents_and_expectations() {
    let table = "Agent,URL,Expect\nGPTBot,/private/a,Disallow\n,/a,\n";
    let command = "check robots.txt Bingbot --urls t.csv --expect allow --format csv";
    let run = run(command, &[("t.csv", table)]);
    assert_eq!(
        (run.code, run.stdout.as_str()),
        (
            0,
            "url,agent,parser,verdict,expected,line,reason,remark\n\
             /private/a,GPTBot,google,disallow,disallow,3,line 3: Disallow: /private/,\n\
             /a,Bingbot,google,allow,allow,6,line 6: Allow: /,\n"
        )
    );
}

#[test]
fn a_cell_that_says_nothing_is_an_error() {
    for (table, cause) in [
        ("url,agent,expect\n/a,GPTBot,maybe\n", "line 2: `maybe` is not a verdict"),
        ("url,agent,expect\n/a,GPTBot,allow\n/b,GPTBot,\n", "line 3: `expect` is empty"),
        ("url,agent\n/a,GPTBot\n/b,\n", "line 3: the agent is empty"),
        ("url,agent,user-agent\n/a,GPTBot,CCBot\n", "mean the same"),
        ("url\n/a\n", "name an agent"),
    ] {
        assert_says(&run("check robots.txt --urls t.csv", &[("t.csv", table)]), 2, &[cause]);
    }
}

#[test]
fn check_says_what_its_answer_rests_on() {
    let run_for = |agent: &str| run(&format!("check robots.txt {agent} /a"), &[]);
    let signal = "`Content-Signal: ai-train=no`";
    assert_says(&run_for("GPTBot"), 0, &[signal, "assumes that GPTBot reads the file as Google"]);
    assert!(!run_for("Bingbot").stdout.contains(signal));
    assert!(!run_for("Googlebot").stdout.contains("assumes"));
    assert_says(&run_for("Gogglebot"), 0, &["did you mean `Googlebot`?"]);
    assert_eq!(run_for("ExampleBot").stderr, "");
    let cut =
        robotscope_in(&in_package("samples"), "check past-limit.txt Googlebot /a".split(' '), b"");
    assert_says(&cut, 1, &["assumes that it keeps the start of the line"]);
}

#[test]
fn diff_shows_which_urls_flip() {
    let new = RULES.replace("/private/", "/p");
    let files = [("new.txt", &*new), ("urls.txt", "/private/a\n/press\n/about\n")];
    let text = run("diff robots.txt new.txt --urls urls.txt", &files);
    assert_says(&text, 1, &["Your URLs: 1 of 3 changed", "allow → disallow  /press  for *"]);
    let json =
        run("diff robots.txt new.txt --urls urls.txt --format json", &files).json().remove(0);
    let [flip] = items(&json["urls"], "changes") else { panic!("{json}") };
    let agents = items(flip, "agents");
    assert!(agents.contains(&"Googlebot".into()) && !agents.contains(&"Bingbot".into()));
}

#[test]
fn many_inputs_are_ranked_by_harm() {
    let names = ["embedded-executable.txt", "merged-group.txt", "orphan-rule.txt", "html-page.txt"];
    let args = ["scan"].into_iter().chain(names.into_iter().rev());
    let run = robotscope_in(&in_package("samples"), args, b"");
    let (_, ranking) = run.stdout.split_once("Look at these first").expect("a ranking");
    assert!(names.map(|name| ranking.find(name).expect("it is listed")).is_sorted(), "{ranking}");
}

#[test]
fn no_green_tick_stands_beside_bad_news() {
    let closed = [("closed.txt", "User-agent: *\nDisallow: /\n")];
    let page = run("scan closed.txt --format html", &closed).stdout;
    assert!(
        page.contains("closed to search engines") && !page.contains(r#"<dd class="sign good""#)
    );
}

#[test]
fn a_refusal_in_an_archive_was_not_sent_to_google() {
    let response = "HTTP/1.1 429 Too Many Requests\r\nContent-Length: 0\r\n\r\n";
    let record = format!(
        "WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: https://example.com/robots.txt\r\n\
         Content-Type: application/http; msgtype=response\r\nContent-Length: {}\r\n\r\n{response}\r\n\r\n",
        response.len()
    );
    let run = run("scan a.warc --full", &[("a.warc", &record)]);
    assert_says(&run, 0, &["warning[status]", "sent to the archive's crawler"]);
}

#[test]
fn known_agents_are_a_list_whatever_parts_them() {
    for list in ["Bingbot Googlebot", "Bingbot;Googlebot", "Bingbot | Googlebot"] {
        let args = ["check", "-", list, "/private/", "--expect", "allow"];
        let run = robotscope_in(&in_package("."), args, RULES.as_bytes());
        assert_says(&run, 1, &["2 verdicts: 1 allowed and 1 disallowed"]);
    }
}

#[test]
fn other_usual_headings_count() {
    let table = [("a.csv", "URL,Crawler,Expected result\n/private/,Bingbot,disallow\n")];
    assert_says(&run("check robots.txt --urls a.csv", &table), 1, &["FAIL, expected disallow"]);
}

#[test]
fn no_probe_is_skipped() {
    let old = robotscope::analyze(RULES.as_bytes(), None);
    let new = robotscope::analyze(b"User-agent: *\nDisallow: /p\n", None);
    let mut changes = diff(&old, &new);
    let probe = |url, agent| [Probe { url, agent }];
    let not_a_url = flips(&old, &new, &changes, &probe("press", None));
    assert!(matches!(not_a_url, Err(BadProbe::Url(_))));
    let no_agent = flips(&old, &new, &changes, &probe("/press", Some("Googlebot,")));
    assert!(matches!(no_agent, Err(BadProbe::EmptyAgent(_))));

    // As if the search had stopped before it found anything.
    changes.raw.shifts.clear();
    changes.crawlers.shifts.clear();
    changes.raw.complete = false;
    let found = flips(&old, &new, &changes, &probe("/press", None)).expect("a good probe");
    assert_eq!(found.flipped, 1);
}

#[test]
fn json_has_the_headline_and_the_next_step() {
    let scan = |body| run("scan a.txt --format json --brief", &[("a.txt", body)]).json().remove(0);
    let closed = scan("User-agent: *\nDisallow: /\n");
    assert_eq!(closed["headline"], "The whole site is closed to search engines (line 2).");
    assert_eq!(closed["next_step"], "if the site should be found, narrow the rule or remove it");
    let clean = scan("User-agent: *\nDisallow: /a\n");
    assert_eq!(clean.get("next_step"), Some(&serde_json::Value::Null));
}

#[test]
fn the_next_step_does_not_give_up_a_rule() {
    let managed = "# BEGIN Cloudflare Managed content\nUser-agent: *\nAllow: /\n\
        # END Cloudflare Managed Content\nUser-agent: *\nDisallow: /\n";
    let joined = "User-agent: *\nDisallow: /a\u{2028}Disallow: /b\n";
    for (body, step) in [
        (managed, "for line 6 to count, change or turn off the block that Cloudflare writes"),
        (joined, "give each its own line: `Disallow: /a` and `Disallow: /b`"),
    ] {
        let report = run("scan a.txt --format json", &[("a.txt", body)]).json().remove(0);
        assert_eq!(report["next_step"], step);
    }
}
