//! What release 0.1.0 wrote and documented still works. Its program made the files that say what.

use serde_json::Value;

use crate::common::{in_package, items, robotscope, robotscope_in, text};

const FOLDER: &str = "tests/data/released-0.1.0";

fn recorded(name: &str) -> Value {
    let bytes = std::fs::read(in_package(FOLDER).join(name)).expect("the file");
    serde_json::from_slice(&bytes).expect("JSON")
}

/// Every field and item of `old` is in `new`, with the same value. Only the wording may differ.
fn is_kept(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => old.iter().all(|(name, old)| {
            new.get(name).is_some_and(|new| match name.as_str() {
                "message" => new.is_string(),
                "notes" => new.is_array(),
                _ => is_kept(old, new),
            })
        }),
        (Value::Array(old), Value::Array(new)) => {
            old.iter().all(|old| new.iter().any(|new| is_kept(old, new)))
        }
        _ => old == new,
    }
}

#[test]
fn its_capture_opens_whole_and_gives_every_field() {
    let scan = ["scan", "capture.http", "--format=json"];
    let report = &robotscope_in(&in_package(FOLDER), scan, b"").json()[0];
    for (name, old) in recorded("scan.json").as_object().unwrap() {
        assert!(report.get(name).is_some_and(|new| is_kept(old, new)), "{name}: {}", report[name]);
    }
    assert_eq!(report["exhaustive"], true);
    assert!(items(report, "findings").iter().all(|it| text(it, "code") != "incomplete-body"));
}

#[test]
fn its_commands_have_every_flag() {
    for (command, flags) in recorded("names.json")["flags"].as_object().unwrap() {
        let help = robotscope([command, "--help"]).stdout;
        let options = help.lines().map(str::trim_start).filter(|line| line.starts_with('-'));
        let known: Vec<&str> = options.flat_map(|line| line.split([' ', '[']).take(2)).collect();
        for flag in flags.as_array().unwrap() {
            assert!(known.contains(&flag.as_str().unwrap()), "{command} {flag}");
        }
    }
}

#[test]
fn its_codes_and_lessons_are_still_explained() {
    let names = recorded("names.json");
    assert_eq!(items(&names, "explain").len(), 73);
    for name in items(&names, "explain") {
        assert_eq!(robotscope(["explain", name.as_str().unwrap()]).code, 0, "{name}");
    }
}
