//! Logs as they really come, and text that must stay text.

use proptest::prelude::*;
use robotscope::jobs::replay::Entry;

use super::*;
use crate::common::{in_package, seeded};

fn sample() -> String {
    std::fs::read_to_string(in_package(SAMPLE)).expect("the sample is readable")
}

#[test]
fn the_form_of_a_log_changes_nothing() {
    let (log, clean) = (sample(), replay(RULES, sample(), &[]).stdout);
    let (first, second) = log.split_at(500);
    for form in [
        format!("\u{feff}{}\r\n\r\n", log.replace('\n', "\r\n")).into_bytes(),
        log.trim_end().into(),
        format!("\u{feff}{log}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        log.replace('\n', "\r").into_bytes(),
        log.replace('\n', " \"10.0.0.1\" 0.003\n").into_bytes(),
        [gzip(first), gzip(second)].concat(),
    ] {
        assert_eq!(replay(RULES, form, &[]).stdout, clean);
    }
}

#[test]
fn bad_lines_are_counted_and_the_first_is_shown() {
    let long = line("192.0.2.1", "/", "x").replace('\n', &" ".repeat(3 << 20));
    let report = report(&replay(RULES, format!("\r\nrotated\n{long}\n{}", sample()), &[]));
    assert_eq!((report["lines"].as_u64(), report["unparsed"].as_u64()), (Some(14), Some(2)));
    assert_eq!(report["notes"][0], "2 lines did not parse. The first is -:2: rotated");
}

#[test]
fn what_is_no_log_is_refused() {
    assert_refused(&replay(RULES, "{\"status\": 200}\n", &[]), "common or combined");
    assert_refused(&replay(RULES, "\n", &[]), "empty");
    assert_refused(&replay(RULES, &gzip(&sample())[..30], &[]), "stops early");
    assert_refused(&replay("-", "", &[]), "standard input");
}

#[test]
fn log_text_stays_text() {
    let log = line("=cmd\u{1b}[2K", "/trap/\u{9b}\\x1b", "@evil\\x1b[2K\\n,bot") + "\u{1b}[2J\n";
    let log = log + &line("192.0.2.1", "/trap/", "=1,\u{202e}");
    for format in ["text", "json", "csv"] {
        let args = ["logs", RULES, "-", "--bait", "/trap/", "--format", format];
        let run = robotscope_with_stdin(args, log.as_bytes());
        let all = run.stdout + &run.stderr;
        assert!(run.code == 2 && !all.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{all}");
        assert!(format != "csv" || all.contains(",'=cmd") && all.contains("\n'=1,"), "{all}");
    }
}

#[test]
fn a_csv_row_has_what_json_has() {
    let csv = robotscope_with_stdin(["logs", RULES, SAMPLE, "--format", "csv"], b"").stdout;
    let mut rows = csv.lines().map(|row| row.split(','));
    let (names, cells) = (rows.next().unwrap(), rows.next().unwrap());
    let mut client = report(&replay(RULES, sample(), &[]))["clients"][0].take();
    (client["evidence"], client["example"], client["line"]) = ("".into(), "/".into(), 6.into());
    client["error"] = "".into();
    assert_eq!(names.clone().count(), cells.clone().count());
    for (name, cell) in names.zip(cells) {
        assert_eq!(client[name].to_string().trim_matches('"'), cell, "{name}");
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_damaged_line_gives_an_ascii_target_or_nothing(
        edits in prop::collection::vec((0..90_usize, prop::sample::select(&b"\"\\[] ,:-x\xc3\0"[..])), 1..6),
    ) {
        let mut line = line("a.example:80 192.0.2.1", "/a\\x22", "Foobot/1.0").into_bytes();
        for (at, byte) in edits {
            line[at] = byte;
        }
        prop_assert!(Entry::parse(&line).is_none_or(|entry| entry.target.is_ascii()));
    }
}
