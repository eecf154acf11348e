//! Small inputs modelled on bug reports and real files, through the real command. The findings
//! are model-labelled; the verdicts come from Google's library or from crawlers' documentation.

use crate::common::{in_package, items, robotscope, text};
use serde_json::Value;

fn cases() -> Vec<(String, Value)> {
    let expected =
        std::fs::read(in_package("tests/data/field-cases/expected.json")).expect("the file");
    let expected: serde_json::Map<String, Value> = serde_json::from_slice(&expected).expect("JSON");
    assert_eq!(expected.len(), 36);
    expected
        .into_iter()
        .map(|(name, case)| (format!("tests/data/field-cases/{name}"), case))
        .collect()
}

#[test]
fn findings_are_as_expected() {
    let rank = |severity: &str| ["note", "warning", "error"].iter().position(|s| *s == severity);
    let mut wrong = Vec::new();
    for (path, case) in cases() {
        let report = robotscope(["scan", &path, "--format", "json"]).json().remove(0);
        let findings = items(&report, "findings");
        let has = |code: &&Value| findings.iter().any(|finding| finding["code"] == **code);
        let missing = items(&case, "findings").iter().filter(|code| !has(code));
        wrong.extend(missing.map(|code| format!("{path} lacks {code}")));
        wrong.extend(
            items(&case, "not_findings")
                .iter()
                .filter(has)
                .map(|code| format!("{path} has {code}")),
        );
        let at_most = rank(case["at_most"].as_str().unwrap_or("error"));
        let too_bad = findings.iter().filter(|finding| rank(text(finding, "severity")) > at_most);
        wrong.extend(too_bad.map(|finding| format!("{path} overrates {}", finding["code"])));
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn verdicts_are_as_expected() {
    for (path, case) in cases() {
        for check in items(&case, "checks") {
            let (agent, url) = (text(check, "agent"), text(check, "url"));
            let run = robotscope(["check", &path, agent, url, "--format", "json"]);
            assert_eq!(run.json()[0]["verdict"], check["verdict"], "{path}: {check}");
            assert_eq!(run.code, i32::from(check["verdict"] != "allow"), "{path}: {check}");
        }
    }
}
