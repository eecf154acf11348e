//! A filter, a cap or an entry that a walk leaves out never reads as "nothing is wrong".

use serde_json::json;

use crate::common::{Run, robotscope, robotscope_with_stdin};

const RULES: &str = "User-agent: *\nDisallow: /vault\n";
const FORMATS: [&str; 5] = ["text", "html", "json", "csv", "sarif"];

#[track_caller]
fn assert_no_all_clear(run: &Run) {
    for words in ["No findings", "with no findings", ">clean<", "No errors or warnings in 2"] {
        assert!(!run.stdout.contains(words), "{words}: {run:?}");
    }
}

#[test]
fn every_format_names_the_filter() {
    let bom = "samples/bom.txt";
    for (flag, code) in [("only", "polyglot"), ("only", "bom"), ("ignore", "bom")] {
        for format in FORMATS {
            for inputs in [&[bom][..], &[bom, bom]] {
                let flags = ["scan", &format!("--{flag}"), code, "--format", format];
                let run = robotscope([&flags, inputs].concat());
                assert_no_all_clear(&run);
                let is_dropped = code == "polyglot" && ["json", "csv"].contains(&format);
                let (output, name) = match format {
                    _ if is_dropped => (&run.stderr, format!("--{flag} {code}")),
                    "json" => (&run.stdout, format!(r#""{flag}":["{code}"]"#)),
                    _ => (&run.stdout, format!("{flag} {code}")),
                };
                assert!(output.contains(&name), "{name}: {run:?}");
            }
        }
    }
    let report = &robotscope(["scan", bom, "--ignore=bom", "--format=json"]).json()[0];
    assert_eq!(report["filter"], json!({ "only": [], "ignore": ["bom"], "hidden": 1 }));
}

fn scan(body: &str, flags: &[&str]) -> Run {
    robotscope_with_stdin([&["scan", "-"], flags].concat(), body.as_bytes())
}

#[test]
fn a_search_that_stopped_early_passes_no_gate() {
    let body = format!("User-agent: *\n{}", "<p>a</p>\nDisallow: /a\n".repeat(1100));
    let report = &scan(&body, &["--format=json"]).json()[0];
    assert_eq!(report["exhaustive"], false, "{}", report["truncated"]);
    assert_eq!(scan(&body, &[]).code, 0);
    assert_eq!(scan(&body, &["--fail-on=note"]).code, 1);
    for format in FORMATS {
        for more in [&[][..], &["samples/bom.txt"]] {
            let flags = ["--fail-on=error", "--only=polyglot", "--format", format];
            let run = scan(&body, &[&flags, more].concat());
            assert!(run.code == 2 && run.stderr.contains("only in part"), "{run:?}");
        }
    }
}

#[test]
fn a_report_that_is_not_exhaustive_does_not_say_no_findings() {
    use robotscope::report::{Origin, bulk, html, style::Palette, text};

    let body = format!("User-agent: *\n{}", "<p>a</p>\nDisallow: /a\n".repeat(1100));
    let mut report = robotscope::analyze(body.as_bytes(), None);
    report.findings.clear();
    report.tallies.clear();
    let (origin, mut out) = (Origin { source: "a", archive: None }, Vec::new());
    let (mut totals, mut listing) = (bulk::Totals::default(), html::Listing::default());
    totals.add(origin, &report);
    listing.add(origin, &report);
    text::write(&mut out, "a", &report, text::Options::default()).unwrap();
    html::write(&mut out, origin, &report).unwrap();
    totals.write(&mut out, Palette::default()).unwrap();
    listing.write(&mut out, &totals).unwrap();
    let stdout = String::from_utf8(out).unwrap();
    assert_eq!(stdout.matches("from the part that was analysed").count(), 2);
    assert_eq!(stdout.matches("analysed only in part").count(), 3);
    assert_no_all_clear(&Run { code: 0, stdout, stderr: String::new() });
}

#[test]
fn a_list_that_is_only_shortened_changes_nothing() {
    let body = format!("{RULES}{}", "# a\nDisallow: /a\n".repeat(6000));
    let run = scan(&body, &["--fail-on=error", "--format=json"]);
    let report = &run.json()[0];
    assert_eq!(report["truncated"][0]["what"], "regions");
    assert_eq!((run.code, &report["exhaustive"]), (0, &json!(true)));
}

#[test]
#[cfg(unix)]
fn a_walk_follows_links_to_files_and_reports_the_rest() {
    use std::os::unix::fs::symlink;

    let (root, outside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (name, path) = (root.path().to_str().unwrap(), |name| root.path().join(name));
    let gate = |more: &[&str]| robotscope([&["scan", name, "--fail-on=error"], more].concat());
    std::fs::write(outside.path().join("file"), RULES).unwrap();
    symlink(outside.path().join("file"), path("robots.txt")).unwrap();
    symlink(".", path("loop")).unwrap();
    let _socket = std::os::unix::net::UnixListener::bind(path("socket")).unwrap();
    let run = gate(&[]);
    assert_eq!((run.code, run.stderr.matches("left out").count()), (0, 2));
    assert!(run.stdout.ends_with("Scanned 1 input: 1 with no findings; 2 left out\n"), "{run:?}");
    assert!(gate(&["--format=sarif"]).stdout.contains("pipe, socket or device"));

    symlink(outside.path(), path("elsewhere")).unwrap();
    assert_eq!((gate(&[]).code, gate(&["--glob=robots.txt"]).code), (2, 2));
    assert_eq!(gate(&[outside.path().to_str().unwrap()]).code, 0);
    assert_eq!(robotscope(["scan", name]).code, 0);

    symlink("missing", path("broken")).unwrap();
    let run = robotscope(["scan", name]);
    assert!(run.code == 2 && run.stderr.contains("broken: it is a broken link"), "{run:?}");
    assert_eq!(robotscope(["scan", name, "--glob=robots.txt"]).code, 0);
}

#[test]
fn diff_does_not_pass_a_changed_file_that_was_searched_only_in_part() {
    let body = format!("User-agent: *\n{}", "<p>a</p>\nDisallow: /a\n".repeat(1100));
    let old = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&old, &body).unwrap();
    let diff = |new: &str| {
        robotscope_with_stdin(["diff", old.path().to_str().unwrap(), "-"], new.as_bytes())
    };
    assert_eq!(diff(&body).code, 0);
    let run = diff(&format!("{body}# more\n"));
    assert!(run.code == 2 && run.stderr.contains("only in part"), "{run:?}");
}

#[test]
fn no_crawler_is_called_open_if_the_rules_are_elsewhere() {
    let crawlers = |head: &str| {
        let saved = format!("HTTP/1.1 {head}\r\n\r\n");
        let run =
            robotscope_with_stdin(["scan", "-", "--input=http", "--format=json"], saved.as_bytes());
        run.json()[0]["crawlers"].as_array().unwrap().len()
    };
    assert_eq!([crawlers("304 Not Modified"), crawlers("301 Moved\r\nLocation: /a")], [0, 0]);
    assert!(crawlers("404 Not Found") > 0);
}
