//! Yandex's ban on Cyrillic.

use memchr::memchr2;

use super::codes::CYRILLIC_TEXT;
use super::is_explained;
use crate::checks::{Detail, Results, Severity};
use crate::encoding::text::{from, opens_with};
use crate::parser::Line;
use crate::reading::Reading;
use crate::span::Span;
use crate::words;

pub(super) const YANDEX_FORBIDS: &str =
    "Yandex's documentation forbids Cyrillic anywhere in the file, in any encoding.";

pub(super) const fn is_cyrillic(c: char) -> bool {
    matches!(c, 'Ѐ'..='ѿ')
}

pub(super) fn check(reading: &Reading<'_>, findings: &mut Results) {
    let body = reading.body;
    let lines = reading.notable_lines_with(|byte| byte | 1 == 0xd1);
    let mut words = lines.filter_map(|line| first_word(reading, &line));
    let Some(first) = words.next() else { return };
    let addresses_yandex = reading.policy.agents.iter().any(|a| opens_with(a.name, b"yandex"))
        || reading.notable_lines().any(|line| opens_with(line.content.of(body), b"clean-param"));
    if addresses_yandex {
        findings.add(&CYRILLIC_TEXT, Severity::Note, first, || {
            let lines = words::count(1 + words.count(), "line");
            Detail::new(format!("Cyrillic on {lines} of a file that addresses Yandex"))
                .note("What Yandex does with such lines is not documented.")
        });
    }
}

fn first_word(reading: &Reading<'_>, line: &Line) -> Option<Span> {
    let text = line.span.of(reading.body);
    // In UTF-8, the Cyrillic letters are the characters that start with these bytes.
    let start = memchr2(0xd0, 0xd1, text)?;
    let rest = str::from_utf8(from(text, start)).ok()?;
    let len = rest.find(|c| !is_cyrillic(c)).unwrap_or(rest.len());
    (!is_explained(reading, line.span)).then_some(Span::at(line.span.start + start, len))
}
