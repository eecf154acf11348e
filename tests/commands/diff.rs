//! `diff` and `fix` as commands.

use crate::common::oracle::Oracle;
use crate::common::{Run, items, robotscope, robotscope_with_stdin, text};
use robotscope::parser::Profile;
use serde_json::{Value, json};

const BASE: &str = "User-agent: *\nDisallow: /a\n";

/// Runs `diff` on two files whose names end in `extension`.
fn run(extension: &str, old: impl AsRef<[u8]>, new: impl AsRef<[u8]>, flags: &[&str]) -> Run {
    let folder = tempfile::tempdir().expect("a folder");
    let paths = [("old", old.as_ref()), ("new", new.as_ref())].map(|(name, body)| {
        let path = folder.path().join(name).with_extension(extension);
        std::fs::write(&path, body).expect("a file");
        path.to_string_lossy().into_owned()
    });
    robotscope([&["diff", &paths[0], &paths[1]], flags].concat())
}

fn diff(old: impl AsRef<[u8]>, new: impl AsRef<[u8]>) -> (i32, Value) {
    let run = run("txt", old, new, &["--format", "json"]);
    (run.code, run.json().remove(0))
}

fn rows(report: &Value, list: &str) -> Vec<String> {
    let row = |change| ["agent", "url", "old", "new"].map(|field| text(change, field)).join(" ");
    items(report, list).iter().map(row).collect()
}

#[test]
fn order_comments_and_spelling_are_no_change() {
    let old = "User-agent: a\nUser-agent: b\nDisallow: /x\nAllow: /x/y\nCrawl-delay: 1\n\nUser-agent: *\nDisallow: /é\n";
    let new = "# new\r\nuser-agent: *\r\nDisallow: /%C3%A9\r\nUser-agent: B\r\nUser-agent: a\r\nCrawl-delay: 1\r\nAllow: /x/y\r\nDisallow: /x\r\n";
    let (code, report) = diff(old, new);
    assert_eq!((code, &report["equivalent"]), (0, &json!(true)));
    assert_eq!(report["records"], json!({ "added": [], "removed": [] }));
}

#[test]
fn added_and_removed_text_is_shown_and_is_not_called_equivalent() {
    let old = format!("# kept\n# old note\n{BASE}");
    let new = "User-agent: *\r\nDisallow: /a # why\r\n  # kept\r\n# new \u{202e}note\r\n";
    let (_, report) = diff(&old, new);
    let line = |value, line, start: usize| json!({ "value": value, "line": line, "start": start, "end": start + str::len(value) });
    let added = [line("# why", 2, 28), line("# new \u{202e}note", 4, 45)];
    assert_eq!(report["text"], json!({ "added": added, "removed": [line("# old note", 2, 7)] }));
    let page = run("txt", &old, new, &[]).stdout;
    for (side, body) in [("old_sha256", old.as_str()), ("new_sha256", new)] {
        assert_eq!(report[side], robotscope::digest::sha256(body.as_bytes()));
        assert!(page.contains(text(&report, side)));
    }
    assert!(page.contains(r"+ # new \u{202e}note  (line 4)") && page.contains("- # old note"));

    let run = run("txt", BASE, format!("{BASE}# a note\n"), &[]);
    assert!(run.stdout.contains("The text changed: 1 line added."), "{run:?}");
    assert!(run.code == 0 && !run.stdout.contains("Equivalent"));
}

#[test]
fn a_line_that_changes_no_verdict_is_listed() {
    let closed = "User-agent: *\nDisallow: /\n";
    for (old, line) in [
        (BASE, "Allow: /Hacked-by-MrX"),
        (closed, "Disallow: /owned-by-XX"),
        (BASE, "Disallow: /a"),
        (BASE, "User-agent: *"),
    ] {
        let new = format!("{old}{line}\n");
        assert_eq!(diff(old, &new).1["directives"]["added"][0]["value"], line);
        let page = run("txt", &new, old, &[]).stdout;
        assert!(page.contains(&format!("- {line}  (line 3)")), "{page}");
        assert!(page.contains("The bytes differ: 1 directive removed."), "{page}");
    }
    let (_, report) = diff(BASE, format!("{BASE}Disallow: /b\nAllow: /x\nCrawl-delay: 1\n"));
    let added: Vec<_> =
        items(&report["directives"], "added").iter().map(|it| text(it, "value")).collect();
    assert_eq!(added, ["Allow: /x"]);
}

#[test]
fn other_bytes_are_never_passed_over() {
    let notes = |count| format!("{BASE}{}", "# x\n".repeat(count));
    assert!(run("txt", notes(1), notes(500), &[]).stdout.contains("499 lines added"));
    assert!(run("txt", BASE, BASE.replace('\n', "\r\n"), &[]).stdout.contains("The bytes differ."));
    assert!(!run("txt", BASE, BASE, &[]).stdout.contains("differ"));
    assert_eq!(diff(BASE, BASE).1["identical"], true);
}

#[test]
fn the_part_of_a_long_line_that_changed_is_shown() {
    for start in ["# ", "Disallow: /", "Sitemap: https://example.com/"] {
        let file = |end| format!("{BASE}{start}{}{end}\n", "long".repeat(100));
        let page = run("txt", file("good"), file("evil"), &[]).stdout;
        assert!(page.contains("longgood  (line") && page.contains("longevil  (line"), "{page}");
    }
}

#[test]
fn the_text_of_a_page_is_compared_too() {
    let page = |words| format!("<!DOCTYPE html>\n<html><body>\n{words}\n</body></html>\n");
    assert_eq!(diff(page("Welcome"), page("Goodbye")).1["text"]["added"][0]["value"], "Goodbye");
}

/// Edits that keep Google's verdicts, each with a parser for which it changes one.
const EDITS_FOR_OTHER_PARSERS: [(&str, &str, &str, &str); 6] = [
    (BASE, "User-agent: *\nDisallow: /a*\n", "wget", "Wget /a disallow allow"),
    (BASE, "User-agent: *\n\nDisallow: /a\n", "urllib-legacy", "* /a disallow allow"),
    (BASE, "User-agent: *\nDisallow /a\n", "robots-parser", "* /a disallow allow"),
    (
        BASE,
        "User-agent: *\nDisallow: /a\n#\u{2028}Disallow: /b\n",
        "protego",
        "* /b allow disallow",
    ),
    (
        "User-agent: *\nAllow: /a/b\nDisallow: /a\n",
        "User-agent: *\nAllow: /a/b\nDisallow: /a*\n",
        "urllib",
        "* /a/bZ allow disallow",
    ),
    (
        "User-agent: FooBot\nDisallow: /a\n\nUser-agent: Bot\nDisallow:\n",
        "User-agent: Bot\nDisallow:\n\nUser-agent: FooBot\nDisallow: /a\n",
        "urllib-legacy",
        "FooBot /a disallow allow",
    ),
];

fn other_parser<'a>(report: &'a Value, name: &str) -> &'a Value {
    items(report, "other_parsers").iter().find(|it| it["parser"] == name).expect("an entry")
}

#[test]
fn a_change_for_another_parser_has_a_witness() {
    for (old, new, parser, row) in EDITS_FOR_OTHER_PARSERS {
        let (_, report) = diff(old, new);
        let entry = other_parser(&report, parser);
        assert_eq!((&report["equivalent"], &entry["changed"]), (&json!(true), &json!(true)));
        assert!(rows(entry, "changes").contains(&row.to_owned()), "{entry}");
    }
}

#[test]
#[ignore = "needs the real parsers"]
fn the_real_parsers_confirm_their_changes() {
    let reports = EDITS_FOR_OTHER_PARSERS.map(|(old, new, ..)| (old, new, diff(old, new).1));
    for name in ["urllib", "urllib-legacy", "protego", "robots-parser", "wget"] {
        let (mut oracle, mut confirmed) = (Oracle::start(Profile::named(name).unwrap()), 0);
        for (old, new, report) in &reports {
            for change in items(other_parser(report, name), "changes") {
                let query = [(text(change, "agent"), text(change, "url"))];
                let real = [old, new].map(|body| oracle.ask(body.as_bytes(), &query)[0].name());
                assert_eq!(real, [text(change, "old"), text(change, "new")], "{name}: {change}");
                confirmed += 1;
            }
        }
        assert!(confirmed > 0, "{name}");
    }
}

#[test]
fn the_text_says_whose_verdicts_are_proved_and_whose_change() {
    let run = run("txt", BASE, "User-agent: *\nDisallow: /a*\n", &[]);
    assert_eq!(run.code, 0);
    for expected in [
        "Changed verdicts (wget)",
        "Equivalent for Google's parser",
        "Verdicts change for urllib-legacy and wget.",
        "No change was found for urllib, protego, robots-parser and crawler-commons.",
    ] {
        assert!(run.stdout.contains(expected), "{}", run.stdout);
    }
}

#[test]
fn a_search_that_stopped_early_for_another_parser_says_so() {
    let rules: Vec<_> = (0..1500).map(|n| format!("Disallow: /{n}/\n")).collect();
    let [old, new] = ["", "\n"].map(|gap| format!("User-agent: *\n{gap}{}", rules.concat()));
    let (code, report) = diff(&old, &new);
    let complete = [&report, other_parser(&report, "urllib-legacy")].map(|it| &it["complete"]);
    assert_eq!((code, complete), (0, [&json!(true), &json!(false)]));
    assert!(run("txt", old, new, &[]).stdout.contains("stopped early for urllib-legacy"));
}

#[test]
fn the_status_counts_for_other_parsers() {
    let response = |status| format!("HTTP/1.1 {status} X\r\n\r\n{BASE}");
    let report = run("http", response(200), response(404), &["--format", "json"]).json().remove(0);
    let change = &other_parser(&report, "urllib")["changes"][0];
    assert_eq!(change["new_reason"], "status 404 counts as no robots.txt");
    // Scrapy parses the body whatever the status.
    assert_eq!(other_parser(&report, "protego")["changed"], false);
}

#[test]
fn a_change_has_a_witness_and_its_lines() {
    let (code, report) = diff(BASE, format!("{BASE}Allow: /a/b\n"));
    assert_eq!((code, &report["equivalent"]), (1, &json!(false)));
    assert_eq!(rows(&report, "changes"), ["* /a/b disallow allow"]);
    let change = &report["changes"][0];
    assert_eq!((&change["old_line"], &change["new_line"]), (&json!(2), &json!(3)));
    assert!(rows(&report, "crawler_changes").is_empty());
}

#[test]
fn a_group_of_its_own_frees_a_crawler_and_those_that_fall_back_to_it() {
    let (_, report) = diff(BASE, format!("{BASE}User-agent: Googlebot\nDisallow:\n"));
    assert_eq!(rows(&report, "changes"), ["Googlebot /a disallow allow"]);
    assert!(rows(&report, "crawler_changes").contains(&"Applebot /a disallow allow".to_owned()));
}

#[test]
fn some_changes_show_only_for_a_crawler() {
    let (code, report) = diff(format!("User-agent: AdsBot-Google\n{BASE}"), BASE);
    assert_eq!((code, &report["equivalent"]), (1, &json!(true)));
    assert_eq!(rows(&report, "crawler_changes"), ["AdsBot-Google /a disallow allow"]);

    let (code, report) = diff(BASE, format!("{BASE}User-agent: 360Spider\nDisallow: /\n"));
    assert_eq!((code, &report["equivalent"]), (1, &json!(true)));
    assert_eq!(rows(&report, "crawler_changes"), ["360Spider / allow disallow"]);
}

#[test]
fn the_status_counts() {
    let response =
        |status| format!("HTTP/1.1 {status} X\r\nContent-Type: text/plain\r\n\r\n{BASE}");
    for (status, row) in [(503, "Googlebot / allow disallow"), (404, "Googlebot /a disallow allow")]
    {
        let run = run("http", response(200), response(status), &["--format", "json"]);
        assert_eq!(run.code, 1);
        assert!(
            rows(&run.json()[0], "crawler_changes").contains(&row.to_owned()),
            "{}",
            run.stdout
        );
    }
}

#[test]
fn a_sitemap_fails_the_gate_and_another_record_is_only_listed() {
    let (code, report) = diff(BASE, format!("{BASE}Sitemap: https://example.com/s.xml\n"));
    assert_eq!(
        (code, text(&report["sitemaps"]["added"][0], "value")),
        (1, "https://example.com/s.xml")
    );
    let (code, report) = diff(format!("{BASE}Crawl-delay: 1\n"), format!("{BASE}Crawl-delay: 9\n"));
    assert_eq!((code, text(&report["records"]["removed"][0], "value")), (0, "1"));
}

#[test]
fn a_finding_that_moved_is_not_new() {
    let flawed = [b"# caf\xe9\n", BASE.as_bytes()].concat();
    let (code, report) = diff(BASE, &flawed);
    assert_eq!((code, text(&report["new_findings"][0], "code")), (1, "invalid-utf8"));
    let (code, report) = diff(&flawed, [BASE.as_bytes(), b"\n# caf\xe9\n"].concat());
    assert_eq!((code, &report["new_findings"]), (0, &json!([])));
}

#[test]
fn a_new_error_counts_however_many_there_were() {
    let flawed = |count| format!("{BASE}{}", "Disallow: /a\u{200b}\n".repeat(count));
    assert_eq!(diff(flawed(2500), flawed(2501)).0, 1);
    assert_eq!(diff(flawed(2501), flawed(2500)).0, 0);
}

#[test]
fn a_repeated_fault_is_new_only_if_it_is_commoner() {
    let flawed = |paths: &[&str]| {
        paths.iter().fold(BASE.to_owned(), |file, path| file + "Disalllow: " + path + "\n")
    };
    assert_eq!(diff(flawed(&["/x", "/y"]), flawed(&["/y", "/x"])).0, 0);
    assert_eq!(diff(flawed(&["/x", "/y"]), flawed(&["/y"])).0, 0);
    assert_eq!(diff(flawed(&["/x", "/y"]), flawed(&["/x", "/y", "/z"])).0, 1);
    assert_eq!(diff(flawed(&["/x"]), flawed(&["/z"])).0, 1);
}

#[test]
fn a_new_payload_is_listed() {
    let with_image =
        std::fs::read(crate::common::in_package("samples/embedded-payload.txt")).unwrap();
    assert_eq!(text(&diff(BASE, &with_image).1["new_payloads"][0], "format"), "png");
    assert_eq!(diff(&with_image, [b"# moved\n", &with_image[..]].concat()).0, 0);
}

#[test]
fn what_is_not_proved_does_not_pass() {
    let [a, b] = ["*a", "*b"].map(|part| part.repeat(30));
    let old = format!("User-agent: *\nDisallow: /{a}\nAllow: /{a}***\n");
    let run = run("txt", &old, format!("{old}Allow: /{b}*\n"), &[]);
    assert!(run.stdout.contains("Not proved"), "{}", run.stdout);
    assert_eq!(run.code, 2);
}

#[test]
fn the_text_names_who_is_affected_and_escapes_the_evidence() {
    let run = run(
        "txt",
        BASE,
        format!("{BASE}Allow: /a\u{202e}\nSitemap: https://example.com/\x1b[2K\n"),
        &[],
    );
    for expected in [
        "For *, and so for Googlebot",
        "disallow → allow  /a%E2%80%AE",
        "old  line 2: Disallow: /a",
    ] {
        assert!(run.stdout.contains(expected), "{}", run.stdout);
    }
    assert!(!run.stdout.contains(['\x1b', '\u{202e}']));
}

#[test]
fn fix_writes_the_file_and_exits_1_while_directives_await() {
    let body = format!("\u{200d}{BASE}");
    let run = robotscope_with_stdin(["fix", "-", "-o", "-"], body.as_bytes());
    assert!(run.code == 1 && run.stderr.contains("--revive"), "{run:?}");
    for flag in ["--revive", "--revive=1,2"] {
        let run = robotscope_with_stdin(["fix", flag, "-", "-o", "-"], body.as_bytes());
        assert_eq!((run.code, &*run.stdout), (0, BASE));
        assert!(
            run.stderr.contains("allow → disallow  /a") && run.stderr.contains("kept as found")
        );
    }
}

#[test]
fn fix_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let [input, output] =
        ["in.txt", "out.txt"].map(|n| folder.path().join(n).display().to_string());
    let flawed = format!("\u{feff}{BASE}");
    std::fs::write(&input, &flawed).unwrap();
    assert_eq!(robotscope(["fix", &input, "-o", &input, "--force"]).code, 2);
    for refused in ["fallback-page.txt", "server-down.http"] {
        let run = robotscope(["fix", &format!("tests/data/field-cases/{refused}"), "-o", &output]);
        assert_eq!((run.code, run.stderr.lines().count()), (2, 1));
    }
    assert_eq!(
        crate::common::files_in(folder.path()),
        [("in.txt".to_owned(), flawed.into_bytes())]
    );
    let codes = [&[][..], &[], &["--force"]]
        .map(|flags| robotscope([&["fix", &input, "-o", &output], flags].concat()).code);
    assert_eq!((codes, std::fs::read_to_string(&output).unwrap()), ([0, 2, 0], BASE.to_owned()));
}
