//! `scan --format sarif`.

use std::process::Command;

use crate::common::{items, robotscope, robotscope_with_stdin, text};
use crate::server::{Server, response};
use base64::prelude::*;
use serde_json::{Value, json};

fn the_run(stdout: &str) -> Value {
    let mut log: Value = serde_json::from_str(stdout).expect("one JSON document");
    assert_eq!((&log["version"], items(&log, "runs").len()), (&json!("2.1.0"), 1));
    log["runs"][0].take()
}

fn result_for(body: &str, code: &str) -> Value {
    let run =
        robotscope_with_stdin(["scan", "-", "--format=sarif", "--only", code], body.as_bytes());
    the_run(&run.stdout)["results"][0].take()
}

#[test]
fn many_inputs_make_one_run_with_the_findings_of_the_json() {
    let run = the_run(&robotscope(["scan", "samples", "--format=sarif"]).stdout);
    let results = items(&run, "results").iter().map(|result| {
        let rule = &run["tool"]["driver"]["rules"]
            [result["ruleIndex"].as_u64().map_or(0, |n| usize::try_from(n).expect("small"))];
        assert_eq!(rule["id"], result["ruleId"]);
        let place = &result["locations"][0]["physicalLocation"];
        let region = &place["region"];
        json!([
            place["artifactLocation"]["uri"],
            rule["id"],
            result["level"],
            region["byteOffset"],
            region["startLine"]
        ])
    });
    let reports = robotscope(["scan", "samples", "--format=json"]).json();
    let findings = reports.iter().flat_map(|report| {
        let brief = |it: &Value| {
            let line = it["line"].as_u64().unwrap_or(1);
            json!([report["source"], it["code"], it["severity"], it["start"], line])
        };
        items(report, "findings").iter().map(brief)
    });
    assert!(results.len() > 30);
    assert_eq!(results.collect::<Vec<_>>(), findings.collect::<Vec<_>>());
    assert_eq!(run["invocations"][0]["executionSuccessful"], true);
}

#[test]
fn a_region_has_lines_columns_and_bytes() {
    let result = result_for("User-agent: *\r\n# é <?php eval($a);\r\n# ?> b\r\n", "script-code");
    let expected = json!({
        "byteOffset": 20, "byteLength": 21, "startLine": 2, "startColumn": 5, "endLine": 3, "endColumn": 5,
    });
    assert_eq!(result["locations"][0]["physicalLocation"]["region"], expected);
}

#[test]
fn a_fix_replaces_bytes_of_the_file() {
    let body = "# é\r\nUser-agent: *\r\nDisallow: admin/\r\n";
    let fix = result_for(body, "invalid-path")["fixes"][0].take();
    assert!(text(&fix["description"], "text").ends_with("closes `/admin/` to `*` (intended)."));
    let mut fixed = body.as_bytes().to_vec();
    for replacement in items(&fix["artifactChanges"][0], "replacements").iter().rev() {
        let [start, length]: [usize; 2] = ["byteOffset", "byteLength"]
            .map(|it| serde_json::from_value(replacement["deletedRegion"][it].clone()).unwrap());
        let inserted = BASE64_STANDARD.decode(text(&replacement["insertedContent"], "binary"));
        fixed.splice(start..start + length, inserted.unwrap());
    }
    assert_eq!(fixed, body.replace("admin", "/admin").as_bytes());
}

#[test]
fn a_saved_response_gets_no_fix() {
    let saved = "HTTP/1.1 200 OK\r\n\r\nUser-agent: *\nDisallow: admin/\n";
    let args = ["scan", "-", "--input=http", "--format=sarif", "--only=invalid-path"];
    let result =
        the_run(&robotscope_with_stdin(args, saved.as_bytes()).stdout)["results"][0].take();
    assert_eq!((text(&result, "ruleId"), result.get("fixes")), ("invalid-path", None));
}

/// GitHub refuses a whole log if one location has another scheme than `file`.
#[test]
fn a_url_becomes_a_relative_location_with_a_line() {
    let site = Server::answering(|_| response("503 Service Unavailable", ""));
    let url = site.url("/robots.txt?a=b:c");
    let run = the_run(&robotscope(["scan", &url, "--format=sarif"]).stdout);
    let place = &run["results"][0]["locations"][0]["physicalLocation"];
    let (artifact, uri) = (&place["artifactLocation"], text(&place["artifactLocation"], "uri"));
    assert!(uri.starts_with("127.0.0.1%3A") && uri.ends_with("/robots.txt%3Fa%3Db%3Ac"), "{uri}");
    assert_eq!(artifact["properties"]["url"], url);
    assert_eq!(place["region"], json!({ "startLine": 1 }));
    assert_eq!(&run["artifacts"][0]["location"], artifact);
}

#[test]
fn evidence_is_no_placeholder_and_no_link() {
    let result = result_for("# <?php f('{0} [a](b) \\[c\\](d) \u{202e}'); ?>\n", "script-code");
    let message = text(&result["message"], "text");
    assert!(message.contains(r"{{0}} \[a\](b) \\\[c\\\](d) \u{{202e}}"), "{message}");
}

#[test]
fn a_clean_file_has_no_results_and_passes_the_gate() {
    let args = ["scan", "-", "--format=sarif", "--fail-on=note"];
    let run = robotscope_with_stdin(args, b"User-agent: *\nDisallow: /a\n");
    assert_eq!((run.code, &the_run(&run.stdout)["results"]), (0, &json!([])));
    assert_eq!(robotscope_with_stdin(args, b"<script>go()</script>\nUser-agent: *\n").code, 1);
}

#[test]
fn an_unreadable_input_is_a_notification() {
    for others in [&[][..], &["samples/bom.txt"]] {
        let run = robotscope(["scan", "--format=sarif", "./no such: file#1"].iter().chain(others));
        let invocation = &the_run(&run.stdout)["invocations"][0];
        assert_eq!((run.code, &invocation["executionSuccessful"]), (2, &json!(false)));
        let place =
            &invocation["toolExecutionNotifications"][0]["locations"][0]["physicalLocation"];
        assert_eq!(place["artifactLocation"]["uri"], "no%20such%3A%20file%231");
    }
}

#[test]
#[ignore = "needs Python's jsonschema, the schema in ROBOTSCOPE_SARIF_SCHEMA, and Common Crawl's archive"]
fn the_official_schema_admits_the_log() {
    const VALIDATE: &str = "import json, sys, jsonschema\n\
        schema, log = (json.load(open(path, 'rb')) for path in sys.argv[1:])\n\
        jsonschema.validate(log, schema, format_checker=jsonschema.FormatChecker())";
    let schema = std::env::var_os("ROBOTSCOPE_SARIF_SCHEMA").expect("the path of the schema");
    let folder = tempfile::tempdir().expect("a folder");
    let (log, archive) =
        (folder.path().join("log"), crate::common::in_shared("data/common-crawl-2023.warc.gz"));
    let args =
        ["scan", "--format=sarif", "samples", "tests/data/field-cases", "missing"].map(Into::into);
    assert_eq!(robotscope(args.into_iter().chain([archive, "-o".into(), log.clone()])).code, 2);
    let check = Command::new("python3").args(["-c", VALIDATE]).arg(schema).arg(log).output();
    let check = check.expect("Python runs");
    assert!(check.status.success(), "{}", String::from_utf8_lossy(&check.stderr));
}
