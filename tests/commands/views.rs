//! What text, HTML and JSON agree on: which rules are live, and the fixes.

use crate::common::{items, robotscope, robotscope_with_stdin, text};
use robotscope::view::ReportView;
use serde_json::{Value, json};

const NO_SLASH: &str = "User-agent: *\nDisallow: admin/\n";

fn scan(body: &str, flags: &[&str]) -> String {
    robotscope_with_stdin([&["scan", "-"], flags].concat(), body.as_bytes()).stdout
}

fn parsed(json: &str) -> Value {
    serde_json::from_str(json).expect("JSON")
}

#[test]
fn the_rules_in_a_404_are_live_in_no_format() {
    let body = "User-agent: *\nDisallow: /a\n";
    for (status, is_live) in [("--status=200", true), ("--status=404", false)] {
        for format in ["--format=text", "--format=html"] {
            let report = scan(body, &[status, "--all", format]);
            assert_eq!(report.contains("1 live rule"), is_live, "{report}");
        }
        let report = parsed(&scan(body, &[status, "--format=json"]));
        assert_eq!(report["directives"][1]["live"], is_live);
    }
}

#[test]
fn the_library_gives_the_json_of_scan() {
    let report = robotscope::analyze(NO_SLASH.as_bytes(), None);
    let printed = scan(NO_SLASH, &["--format=json"]);
    let source = parsed(&printed);
    let view = ReportView::new(text(&source, "source"), &report);
    assert_eq!(serde_json::to_string(&view).unwrap(), printed.trim_end());
}

#[test]
fn json_has_each_fix_with_its_edits_and_effect() {
    let finding = parsed(&scan(NO_SLASH, &["--format=json", "--brief"]))["findings"][0].take();
    let fix = &finding["fixes"][0];
    assert_eq!((&finding["repeats"], text(fix, "applicability")), (&json!(0), "intended"));
    let effect = json!({
        "summary": "It closes `/admin/` to `*`.",
        "changes": [{ "agent": "*", "url": "/admin/", "old": "allow", "new": "disallow" }],
        "omitted": 0,
    });
    assert_eq!(fix["effect"], effect);
    let mut fixed = NO_SLASH.to_owned();
    for edit in items(fix, "edits").iter().rev() {
        let [start, end] =
            ["start", "end"].map(|it| serde_json::from_value::<usize>(edit[it].clone()).unwrap());
        fixed.replace_range(start..end, text(edit, "text"));
    }
    assert_eq!(fixed, "User-agent: *\nDisallow: /admin/\n");

    let diff = ["diff", "samples/bom.txt", "-", "--format=json"];
    let diff = parsed(&robotscope_with_stdin(diff, NO_SLASH.as_bytes()).stdout);
    assert_eq!(diff["new_findings"][0], finding);
}

#[test]
fn a_fix_takes_the_place_of_the_general_advice() {
    let report = scan(NO_SLASH, &[]);
    let fix = "fix: write `Disallow: /admin/`, which closes `/admin/` to `*` (fix --revive)";
    assert!(report.contains(fix) && !report.contains("help:"), "{report}");
    let page = scan(NO_SLASH, &["--format=html"]);
    assert!(page.contains(
        "which closes <code>/admin/</code> to <code>*</code> (<code>robotscope fix --revive</code>)"
    ));
    assert_eq!(page.matches("<dt>Fix</dt>").count(), 1);
    assert!(robotscope(["scan", "samples/incomplete-body.http"]).stdout.contains("help:"));
}

#[test]
fn a_long_list_of_changes_is_cut_with_a_count() {
    let agents: Vec<_> = (1..=30).map(|n| format!("User-agent: {}\n", "b".repeat(n))).collect();
    let report = parsed(&scan(&(agents.concat() + "Disallow: admin/\n"), &["--format=json"]));
    let effect = &report["findings"][0]["fixes"][0]["effect"];
    assert_eq!((items(effect, "changes").len(), &effect["omitted"]), (20, &json!(10)));
}
