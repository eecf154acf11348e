//! `history`: what changed and when, and what cannot be said.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::common::{Run, items, robotscope_in, robotscope_with_stdin, text};
#[cfg(unix)]
use crate::recipe::{recipe, shell};
use crate::server::{self, Server};

const CLEAN: &str = "User-agent: *\nDisallow: /a\n";
const LINK: &str = "<div style=\"display:none\"><a href=\"https://spam.example/\">x</a></div>\n";
const SITE: &str = "https://example.com";

fn hacked() -> String {
    format!("{CLEAN}{LINK}")
}

/// A record from this day of January; day 0 has no date.
fn record(site: &str, day: u8, response: &str) -> String {
    let date = format!("WARC-Date: 2026-01-{day:02}T00:00:00Z\r\n");
    format!(
        "WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: {site}/robots.txt\r\n{}\
         Content-Length: {}\r\n\r\n{response}\r\n\r\n",
        if day == 0 { "" } else { &date },
        response.len()
    )
}

fn served(day: u8, body: &str) -> String {
    record(SITE, day, &server::plain(body))
}

fn run(records: &[String], format: &str) -> Run {
    let args = ["history", "-", "--input=warc", "--format", format];
    robotscope_with_stdin(args, records.concat().as_bytes())
}

/// The exit code, and the history of the only site.
fn history(records: &[String]) -> (i32, Value) {
    let run = run(records, "json");
    let [site] = run.json().try_into().unwrap_or_else(|_| panic!("{run:?}"));
    (run.code, site)
}

fn states(site: &Value) -> String {
    let states: Vec<_> = items(site, "snapshots").iter().map(|it| text(it, "state")).collect();
    states.join(" ")
}

/// For each finding with the code: the last clean, first, last and first later clean snapshot.
fn dates(site: &Value, code: &str) -> Value {
    let findings = items(site, "findings").iter().filter(|it| it["code"] == code);
    let fields = ["last_clean", "first_seen", "last_seen", "gone"];
    findings.map(|it| json!(fields.map(|field| &it[field]["index"]))).collect()
}

#[test]
fn records_are_taken_by_time_and_each_change_is_shown_once() {
    let records = [served(4, &hacked()), served(1, CLEAN), served(5, CLEAN)];
    let records = [&records[..], &[served(3, &hacked()), served(2, CLEAN)]].concat();
    let (code, site) = history(&records);
    assert_eq!((code, states(&site).as_str()), (1, "first same changed same changed"));
    assert_eq!(dates(&site, "hidden-links"), json!([[1, 2, 3, 4]]));
    assert_eq!(site["findings"][0]["last_clean"]["captured"], "2026-01-02T00:00:00Z");
    assert_eq!(site["snapshots"][2]["diff"]["text"]["added"][0]["value"], LINK.trim());
    let page = run(&records, "text").stdout;
    assert_eq!(page.matches("+ <div").count(), 1, "{page}");
    assert!(page.ends_with("2 changes in 5 snapshots. 1 error appeared.\n"), "{page}");
}

#[test]
fn each_site_has_its_own_history() {
    let other = |day, body: &str| record("https://Other.example:443", day, &server::plain(body));
    let run = run(&[served(1, CLEAN), other(2, "# x\n"), served(3, CLEAN), other(4, "")], "json");
    let sites: Vec<_> = run.json().iter().map(|it| json!([it["site"], states(it)])).collect();
    assert_eq!(
        sites,
        [json!([SITE, "first same"]), json!(["https://other.example", "first changed"])]
    );
    assert_eq!(run.code, 0);
}

#[test]
fn a_capture_without_the_file_is_neither_clean_nor_a_change() {
    let cut = format!("HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n{CLEAN}");
    for (response, state, code_if_clean) in [
        (server::response("404 Not Found", ""), "no-file", 0),
        (server::response("503 Unavailable", ""), "no-file", 1),
        (server::response("304 Not Modified", ""), "unknown", 2),
        (server::redirect("https://elsewhere.example/"), "unknown", 2),
        (cut, "unknown", 2),
    ] {
        let gap = |day| record(SITE, day, &response);
        let (code, site) = history(&[served(1, CLEAN), gap(2), served(3, &hacked()), gap(4)]);
        assert_eq!((code, states(&site)), (1, format!("first {state} changed {state}")));
        assert_eq!(dates(&site, "hidden-links"), json!([[0, 2, 2, null]]));
        assert_eq!(site["snapshots"][2]["diff"]["changes"], json!([]));

        let records = [served(1, CLEAN), gap(2), served(3, CLEAN)];
        let (code, site) = history(&records);
        assert_eq!((code, states(&site)), (code_if_clean, format!("first {state} same")));
        assert!(run(&records, "text").stdout.contains(text(&site["snapshots"][1], "reason")));
    }
}

#[test]
fn an_incomplete_capture_can_be_the_first_to_show_a_finding() {
    let cut = format!("HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n{}", hacked());
    let (code, site) = history(&[served(1, CLEAN), record(SITE, 2, &cut), served(3, &hacked())]);
    assert_eq!((code, dates(&site, "hidden-links")), (1, json!([[0, 1, 2, null]])));
}

#[test]
fn a_redirect_that_was_followed_counts_for_the_site_that_was_asked() {
    let hop = record(SITE, 2, &server::redirect("https://evil.example/robots.txt"));
    let target = record("https://evil.example", 2, &server::plain(&hacked()));
    let (code, site) = history(&[served(1, CLEAN), hop, target]);
    assert_eq!((code, text(&site, "site"), states(&site).as_str()), (1, SITE, "first changed"));

    let hop = record("http://example.com", 2, &server::redirect(&format!("{SITE}/robots.txt")));
    let sites = run(&[served(1, CLEAN), hop, served(2, &hacked())], "json").json();
    assert_eq!(sites.iter().map(states).collect::<Vec<_>>(), ["first", "first changed"]);
}

#[test]
fn a_revisit_has_the_body_of_its_original() {
    let with_digest = |record: String, kind: &str, digest: &str| {
        record.replace("Type: response", &format!("Type: {kind}\r\nWARC-Payload-Digest: {digest}"))
    };
    let head = server::plain(CLEAN).replace(CLEAN, "");
    let revisit =
        |day, block: &str, digest| with_digest(record(SITE, day, block), "revisit", digest);
    let records = [
        revisit(2, &head, "sha1:A"),
        with_digest(served(1, CLEAN), "response", "sha1:A"),
        served(3, &hacked()),
        revisit(4, "", "sha1:A"),
    ];
    let (_, site) = history(&records);
    assert_eq!(states(&site), "first same changed changed");
    assert_eq!(dates(&site, "hidden-links"), json!([[1, 2, 2, 3]]));

    let run = run(&[served(1, CLEAN), revisit(2, &head, "sha1:B")], "text");
    assert!(run.code == 2 && run.stderr.contains("not among the inputs"), "{run:?}");
}

#[test]
fn ties_and_missing_times_keep_the_order_given_and_say_so() {
    let records = [served(2, "# b\n"), served(0, "# c\n"), served(2, "# d\n"), served(1, "# a\n")];
    let (_, site) = history(&records);
    let added = items(&site, "snapshots").iter().map(|it| &it["diff"]["text"]["added"][0]["value"]);
    assert_eq!(json!(added.collect::<Vec<_>>()), json!([null, "# c", "# b", "# d"]));
    assert_eq!([&site["untimed"], &site["tied"]], [1, 1]);
    let said = "in the order given for 1 with no time and 1 with the time of the one before";
    assert!(run(&records, "text").stdout.contains(said));
}

#[test]
fn a_file_with_other_spam_is_not_clean() {
    let other = hacked().replace("spam", "pills");
    let (_, site) = history(&[served(1, CLEAN), served(2, &hacked()), served(3, &other)]);
    assert_eq!(dates(&site, "hidden-links"), json!([[0, 1, 1, 2], [0, 2, 2, null]]));
    assert_eq!(site["findings"][1]["last_without"]["index"], 1);
}

#[test]
fn an_error_that_only_moves_does_not_appear_and_one_that_spreads_does() {
    let flawed = |day, paths: &[&str]| {
        served(day, &format!("{CLEAN}Disallop: {}\n", paths.join("\nDisallop: ")))
    };
    let records = [flawed(1, &["/x", "/y"]), flawed(2, &["/y", "/x"])];
    let (code, site) = history(&records);
    assert_eq!((code, dates(&site, "misspelt-key")), (0, json!([[null, 0, 1, null]])));
    assert!(run(&records, "text").stdout.contains("The history starts with 1 error."));
    assert_eq!(history(&[flawed(1, &["/x"]), flawed(2, &["/x", "/y"])]).0, 1);
}

#[test]
fn an_unreadable_input_is_never_an_all_clear() {
    let run = robotscope_with_stdin(["history", "-", "missing.txt"], CLEAN.as_bytes());
    assert!(run.code == 2 && run.stdout.contains("1 more could not be read"), "{run:?}");
    assert!(run.stderr.contains("missing.txt: no such file"));
}

/// Each site with the states of its snapshots.
fn sites(records: &[String]) -> Value {
    run(records, "json").json().iter().map(|it| json!([it["site"], states(it)])).collect()
}

#[test]
fn a_redirect_is_not_joined_to_a_later_fetch_of_its_target() {
    let other = "https://other.example";
    let hop = record(SITE, 2, &server::redirect(&format!("{other}/robots.txt")));
    let spam = |day| record(other, day, &server::plain(&hacked()));
    assert_eq!(
        sites(&[served(1, CLEAN), hop.clone(), spam(20)]),
        json!([[SITE, "first unknown"], [other, "first"]])
    );
    assert_eq!(
        sites(&[hop.clone(), served(2, CLEAN), spam(2)]),
        json!([[SITE, "unknown first"], [other, "first"]])
    );
    assert_eq!(sites(&[hop, spam(2).replace("T00:00", "T00:04")]), json!([[SITE, "first"]]));
}

#[test]
fn fetches_that_share_their_hops_are_each_followed() {
    let hop = |from, to| record(from, 1, &server::redirect(&format!("{to}/robots.txt")));
    let (a, b, via) = ("http://a.example", "http://b.example", "http://via.example");
    let hops = [hop(a, via), hop(b, via), hop(via, SITE), hop(via, SITE)];
    let records = [&hops[..], &[served(1, CLEAN), served(1, CLEAN)]].concat();
    assert_eq!(sites(&records), json!([[a, "first"], [b, "first"]]));
}

/// The history of files with these names and contents, in a directory.
fn of_files(files: &[(&str, &str)]) -> Value {
    let folder = tempfile::tempdir().expect("a folder");
    for (name, content) in files {
        std::fs::write(folder.path().join(name), content).expect("a file");
    }
    robotscope_in(folder.path(), ["history", ".", "--format=json"], b"").json().remove(0)
}

#[test]
fn a_file_without_headers_says_nothing_about_them() {
    let html = served(1, CLEAN).replace("text/plain", "text/html ");
    let site =
        of_files(&[("1.txt", CLEAN), ("2.warc", &html), ("3.txt", CLEAN), ("4.warc", &html)]);
    assert_eq!(dates(&site, "content-type"), json!([[null, 1, 3, null]]));
}

#[test]
fn a_capture_without_variants_says_nothing_about_cloaking() {
    let server = Server::answering(|request| {
        server::plain(if request.contains("Googlebot") {
            "User-agent: *\nDisallow: /\n"
        } else {
            CLEAN
        })
    });
    let (folder, url) = (tempfile::tempdir().unwrap(), server.url(""));
    for flags in ["--save 1.http", "--save 2.http --cloaking", "--save 3.http"] {
        robotscope_in(folder.path(), ["scan", &url].into_iter().chain(flags.split(' ')), b"");
    }
    let site = &robotscope_in(folder.path(), ["history", ".", "--format=json"], b"").json()[0];
    assert_eq!(dates(site, "cloaking"), json!([[null, 1, 1, null]]));
}

#[test]
fn a_change_in_how_the_file_is_served_is_a_change() {
    let target = record("https://evil.example", 2, &server::plain(CLEAN));
    let moved = record(SITE, 2, &server::redirect("https://evil.example/robots.txt")) + &target;
    for (second, what, new) in [
        (moved, "location", "https://evil.example"),
        (served(2, CLEAN).replace("text/plain", "text/html "), "content type", "text/html"),
        (record(SITE, 2, &server::response("404 Not Found", "")), "answer", "status 404"),
    ] {
        let records = [served(1, CLEAN), second, served(3, CLEAN), served(4, CLEAN)];
        let change = &history(&records).1["snapshots"][1]["serving"][0];
        assert!(change["what"] == what && text(change, "new").starts_with(new), "{change}");
        let page = run(&records, "text").stdout;
        assert!(page.contains("2 changes in 4") && page.contains("The same in 1 more"), "{page}");
    }
}

#[test]
fn another_status_ends_an_outage() {
    let status = |day, status| record(SITE, day, &server::response(status, ""));
    let (code, site) = history(&[status(1, "503 x"), status(2, "404 x"), status(3, "503 x")]);
    let errors = items(&site, "findings").iter().filter(|it| it["severity"] == "error");
    let errors: Value =
        errors.map(|it| json!([it["first_seen"]["index"], it["gone"]["index"]])).collect();
    assert_eq!((code, errors), (1, json!([[0, 1], [2, null]])));
}

#[test]
fn a_changed_link_at_the_end_of_a_farm_is_a_new_finding() {
    let farm: String = (0..400).map(|n| LINK.replace("spam", &format!("p{n}"))).collect();
    let old = format!("{CLEAN}{farm}");
    let (code, site) = history(&[served(1, &old), served(2, &old.replace("p399", "evil"))]);
    assert_eq!(
        (code, dates(&site, "hidden-links")),
        (1, json!([[null, 0, 0, 1], [null, 1, 1, null]]))
    );
}

#[test]
fn a_resource_record_is_unreadable_and_the_history_incomplete() {
    let resource = record(SITE, 2, &hacked()).replace("Type: response", "Type: resource");
    let run = run(&[served(1, CLEAN), resource], "json");
    assert_eq!((run.code, &run.json()[0]["complete"]), (2, &json!(false)));
    assert!(run.stderr.contains("`resource` record"), "{run:?}");
}

#[test]
fn a_date_that_cannot_be_read_is_named() {
    let run = run(&[served(1, CLEAN).replace("T00:00:00Z", " noon")], "text");
    assert!(run.stderr.contains("its date, `2026-01-01 noon`,"), "{run:?}");
}

#[test]
fn numbers_in_the_names_of_a_directory_sort_by_value() {
    let site = of_files(&[("r.10.txt", &hacked()), ("r.9.txt", CLEAN), ("r.008.txt", "")]);
    assert_eq!(dates(&site, "hidden-links"), json!([[1, 2, 2, null]]));
}

#[test]
#[cfg(unix)]
fn the_recipe_for_git_names_the_commit() {
    let folder = tempfile::tempdir().unwrap();
    let git = "git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false";
    assert_eq!(shell(folder.path(), "git init -q && mkdir public").0, Some(0));
    // More than nine commits, all in the same second or so, of which one deletes the file.
    for number in 0..12 {
        let body = format!("# {number}\n{}", if number < 11 { CLEAN.to_owned() } else { hacked() });
        let path = folder.path().join("public/robots.txt");
        if number == 5 { std::fs::remove_file(path) } else { std::fs::write(path, body) }.unwrap();
        assert_eq!(shell(folder.path(), &format!("git add -A && {git} commit -qm x")).0, Some(0));
    }
    let (_, culprit) = shell(folder.path(), "git rev-parse --short HEAD");
    let (code, page) = shell(folder.path(), &recipe("docs/evidence.md", "git log"));
    let first_seen = page.lines().find(|line| line.contains("first seen"));
    assert!(code == Some(1) && first_seen.is_some_and(|it| it.contains(culprit.trim())), "{page}");
    assert!(page.contains("10 changes in 11 snapshots"), "{page}");
}

#[test]
#[cfg(unix)]
fn the_recipe_for_scheduled_captures_dates_the_injection() {
    let requests = AtomicUsize::new(0);
    let server = Server::answering(move |_| match requests.fetch_add(1, Ordering::Relaxed) {
        0 => server::plain(CLEAN),
        1 => server::response("404 Not Found", ""),
        _ => server::plain(&hacked()),
    });
    let folder = tempfile::tempdir().unwrap();
    let fetch = recipe("docs/evidence.md", "--save").replace(SITE, &server.url(""));
    for _ in 0..3 {
        // The names of the captures count in seconds.
        let (code, output) = shell(folder.path(), &format!("{fetch}\nsleep 1"));
        assert_eq!(code, Some(0), "{output}");
    }
    let (code, page) = shell(folder.path(), &recipe("docs/evidence.md", "history captures"));
    assert!(code == Some(1) && page.contains("3 snapshots, by time"), "{page}");
    let site =
        &robotscope_in(folder.path(), ["history", "captures", "--format=json"], b"").json()[0];
    assert_eq!(dates(site, "hidden-links"), json!([[0, 2, 2, null]]));
    assert_eq!(site["snapshots"][2]["address"], "127.0.0.1");
}
