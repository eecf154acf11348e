//! The report as the analyser's page embeds it.

use std::fs;

use super::*;
use crate::checks::codes;
use crate::http::Message;

fn assert_names_no_command(name: &str, text: &str) {
    let command = regex::Regex::new(r"robotscope [a-z]|[ `>]--[a-z]").unwrap();
    assert_eq!(command.find(text).map(|found| found.as_str()), None, "{name}: {text}");
}

#[test]
fn no_help_names_a_command() {
    for code in codes() {
        assert_names_no_command(code.name, Medium::Served.advice(code.help));
        assert_names_no_command(code.name, code.source);
    }
}

#[test]
fn no_sample_names_a_command() {
    let samples = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/samples")).unwrap();
    let paths = samples.map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|it| it != "md")) {
        let bytes = fs::read(&path).unwrap();
        let saved = Message::from_saved(&bytes, usize::MAX).ok();
        let report = match &saved {
            Some(Message { response, body }) => crate::analyze(body, Some(response)),
            None => crate::analyze(&bytes, None),
        };
        let view = view("robots.txt".into(), &report);
        let (answer, details) =
            (Answer::new(&view, Medium::Served), Details::new(&view, Medium::Served));
        assert_names_no_command(&path.to_string_lossy(), &format!("{answer}{details}"));
    }
}
