//! The cases in `tests/data/command-cases/expected.json`: a command, and what it must give.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

use crate::common::{Run, in_package, items, robotscope_in, text};

const FOLDER: &str = "tests/data/command-cases";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    topic: String,
    about: String,
    /// The arguments, with paths relative to the folder.
    run: Vec<String>,
    /// The exit codes that are right; by default 0 and 1.
    exit: Option<Vec<i32>>,
    /// Text that must be in standard output, and text that must not.
    has: Vec<String>,
    lacks: Vec<String>,
    /// Codes that must be a warning or an error, and codes that must not.
    findings: Vec<String>,
    not_findings: Vec<String>,
    /// Whether no code may be a warning or an error.
    quiet: bool,
    /// The verdicts of `check`, in order.
    verdicts: Option<Vec<String>>,
    /// The sum over the clients of `logs`.
    violations: Option<u64>,
    /// An agent, a path and its verdict by `check --raw` on what `fix` wrote.
    then: Vec<[String; 3]>,
}

impl Case {
    /// Runs the command, and says what is wrong with the outcome.
    fn faults(&self) -> Vec<String> {
        let format = if self.needs_json() { &["--format", "json"][..] } else { &[] };
        let args = self.run.iter().map(String::as_str).chain(format.iter().copied());
        let run = robotscope_in(&in_package(FOLDER), args, b"");
        let mut faults = self.output_faults(&run);
        if self.needs_json() {
            faults.extend(self.json_faults(&run.json()));
        }
        if run.code != 2 {
            faults.extend(self.repair_faults(&run.stdout));
        }
        faults
    }

    fn needs_json(&self) -> bool {
        self.quiet
            || !self.findings.is_empty()
            || !self.not_findings.is_empty()
            || self.verdicts.is_some()
            || self.violations.is_some()
    }

    fn output_faults(&self, run: &Run) -> Vec<String> {
        let mut faults = Vec::new();
        if !self.exit.as_deref().unwrap_or(&[0, 1]).contains(&run.code) {
            faults.push(format!("exit {} {}", run.code, run.stderr.trim()));
        }
        let missing = self.has.iter().filter(|part| !run.stdout.contains(*part));
        faults.extend(missing.map(|part| format!("lacks {part:?}")));
        let unwanted = self.lacks.iter().filter(|part| run.stdout.contains(*part));
        faults.extend(unwanted.map(|part| format!("has {part:?}")));
        faults
    }

    fn json_faults(&self, rows: &[Value]) -> Vec<String> {
        let findings = rows.iter().flat_map(|row| items(row, "findings"));
        let serious = findings.filter(|finding| finding["severity"] != "note");
        let codes: BTreeSet<String> = serious.map(|finding| text(finding, "code").into()).collect();
        let missing = self.findings.iter().filter(|code| !codes.contains(*code));
        let mut faults: Vec<String> = missing.map(|code| format!("no {code}")).collect();
        let unwanted = codes.iter().filter(|code| self.quiet || self.not_findings.contains(code));
        faults.extend(unwanted.map(|code| format!("reports {code}")));

        let verdicts: Vec<&str> = rows.iter().filter_map(|row| row["verdict"].as_str()).collect();
        if self.verdicts.as_ref().is_some_and(|expected| *expected != verdicts) {
            faults.push(format!("verdicts {verdicts:?}"));
        }
        let clients = rows.iter().flat_map(|row| items(row, "clients"));
        let violations: u64 = clients.filter_map(|client| client["violations"].as_u64()).sum();
        if self.violations.is_some_and(|expected| expected != violations) {
            faults.push(format!("{violations} violations"));
        }
        faults
    }

    fn repair_faults(&self, repaired: &str) -> Vec<String> {
        let is_wrong = |[agent, path, verdict]: &&[String; 3]| {
            let args = ["check", "-", agent, &format!("https://example.com{path}"), "--raw"];
            let run = robotscope_in(&in_package(FOLDER), args, repaired.as_bytes());
            (run.code == 0) != (verdict == "allow")
        };
        let wrong = self.then.iter().filter(is_wrong);
        wrong.map(|[agent, path, verdict]| format!("{agent} {path} is not {verdict}")).collect()
    }
}

fn assert_topic_passes(topic: &str) {
    let json = std::fs::read(in_package(FOLDER).join("expected.json")).expect("it is readable");
    let mut cases: BTreeMap<String, Case> = serde_json::from_slice(&json).expect("valid cases");
    cases.retain(|_, case| case.topic == topic);
    assert!(!cases.is_empty(), "no case has the topic {topic}");
    let failures = cases.iter().filter_map(|(name, case)| {
        let faults = case.faults();
        (!faults.is_empty()).then(|| format!("{name}: {} ({})", faults.join("; "), case.about))
    });
    let failures: Vec<String> = failures.collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn evidence() {
    assert_topic_passes("evidence");
}

#[test]
fn audit() {
    assert_topic_passes("audit");
}

#[test]
fn inputs() {
    assert_topic_passes("inputs");
}

#[test]
fn repair() {
    assert_topic_passes("repair");
}

#[test]
fn security() {
    assert_topic_passes("security");
}

#[test]
fn wire() {
    assert_topic_passes("wire");
}
