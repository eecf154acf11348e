//! UTF-16 and UTF-32, with the rules that were meant.

use super::codes::WIDE_ENCODING;
use crate::checks::{Detail, Results, Severity};
use crate::encoding::Wide;
use crate::parser::GOOGLE;
use crate::reading::Reading;
use crate::{escape, words};

/// How many directives a finding quotes.
const QUOTED: usize = 3;

pub(super) fn check(reading: &Reading<'_>, findings: &mut Results) {
    for wide in &reading.survey.wide {
        findings.add(&WIDE_ENCODING, Severity::Error, wide.span, || describe(reading, wide));
    }
}

fn describe(reading: &Reading<'_>, wide: &Wide) -> Detail {
    let is_whole = wide.span.len() == reading.body.len();
    let detail = Detail::new(format!(
        "{} is {}{}, which no crawler reads",
        if is_whole { "the file" } else { "a part of the file" },
        wide.encoding.name(),
        if wide.has_bom { "" } else { " without a BOM" },
    ));
    let text = wide.text.as_bytes();
    let mut meant = GOOGLE.lines(text).filter(|line| line.key().is_some());
    let mut quoted: Vec<String> = (meant.by_ref().take(QUOTED))
        .map(|line| escape::quoted(line.content.of(text)).to_string())
        .collect();
    if quoted.is_empty() {
        let words = escape::quoted(wide.text.trim());
        return detail.note(format!("It holds no directive, and reads {words}."));
    }
    let more = meant.count();
    quoted.extend((more > 0).then(|| words::count(more, "more directive").to_string()));
    detail
        .note(format!("The author meant {}.", words::list(quoted)))
        .note("Crawlers see a NUL beside every letter, and find no key in these bytes.")
}
