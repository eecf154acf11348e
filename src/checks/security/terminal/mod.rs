//! `terminal-escape`: bytes that make a terminal show something other than the file.

mod screen;

pub(crate) use screen::sequence_len;

use memchr::{memchr, memchr_iter, memchr2, memchr3, memrchr};

use super::codes::TERMINAL_ESCAPE;
use super::passage::{is_blank, is_comment};
use crate::checks::{Confidence, Detail, Results, Severity};
use crate::encoding::text::{from, opens_directive, until};
use crate::escape;
use crate::parser::buried_records;
use crate::span::Span;
use screen::{Effect, Screen};

pub(super) fn check(text: &[u8], findings: &mut Results) {
    let (mut done, mut has_harmless) = (0, false);
    while let Some(sequence) = next_sequence(text, done) {
        let row = row_at(text, sequence.start);
        done = row.end;
        let screen = Screen::print(row.of(text));
        let is_in_comment = Span::new(row.start, sequence.start).of(text).contains(&b'#');
        let severity = match screen.effect {
            Effect::Shift | Effect::Colour if is_in_comment => Severity::Note,
            Effect::Shift | Effect::Colour | Effect::Unknown => Severity::Warning,
            _ => Severity::Error,
        };
        // Coloured art is one cause, however many lines it has.
        if severity == Severity::Note {
            if !has_harmless {
                findings.add(&TERMINAL_ESCAPE, severity, sequence, || describe(screen.effect));
            }
            has_harmless = true;
            continue;
        }
        for span in injected(text, row, screen.effect > Effect::Colour) {
            findings.add(&TERMINAL_ESCAPE, severity, span, || {
                compare(describe(screen.effect), &screen, row.of(text))
            });
        }
    }
    check_returns(text, findings);
}

fn describe(effect: Effect) -> Detail {
    Detail::new(format!("a control sequence {}", effect.describe()))
}

fn compare(detail: Detail, screen: &Screen, row: &[u8]) -> Detail {
    let detail = match screen.shown().as_str() {
        "" => detail.note("`cat` shows an empty line."),
        shown => detail.note(format!("`cat` shows `{}`.", escape::excerpt(shown, 200))),
    };
    detail.note(format!("Crawlers read `{}`.", escape::excerpt(row, 200)))
}

/// The first sequence at or after `start`.
fn next_sequence(text: &[u8], mut start: usize) -> Option<Span> {
    loop {
        let at = start + memchr3(0x1b, 0x08, 0xc2, from(text, start))?;
        // In text that was encoded twice, a C1 control follows another letter.
        let is_garbled =
            text.get(at) == Some(&0xc2) && !until(text, at).last().is_none_or(u8::is_ascii);
        if !is_garbled && let Some(len) = sequence_len(from(text, at)) {
            return Some(Span::at(at, len));
        }
        start = at + 1;
    }
}

/// The line that holds `offset`, as a terminal parts lines: at line feeds alone.
fn row_at(text: &[u8], offset: usize) -> Span {
    let start = memrchr(b'\n', until(text, offset)).map_or(0, |at| at + 1);
    let end = memchr(b'\n', from(text, offset)).map_or(text.len(), |at| offset + at);
    Span::new(start, end - usize::from(until(text, end).ends_with(b"\r")))
}

/// The sequences in a row and, if it `deceives`, the text that they print in place of the real one.
fn injected(text: &[u8], row: Span, deceives: bool) -> impl Iterator<Item = Span> {
    let text = until(text, row.end);
    let mut done = row.start;
    std::iter::from_fn(move || {
        let mut span = next_sequence(text, done)?;
        let before = Span::new(done, span.start).of(text);
        let line_start = done + memrchr(b'\r', before).map_or(0, |at| at + 1);
        let lead = Span::new(line_start, span.start).of(text);
        while let Some(len) = sequence_len(from(text, span.end)) {
            span.end += len;
        }
        let rest = from(text, span.end);
        // A directive that starts its line but for the sequences was meant to be there.
        let is_alone = !deceives || (is_blank(lead) && opens_directive(rest));
        if !is_alone {
            span.end += memchr(b'\r', rest).unwrap_or(rest.len());
        }
        if is_blank(lead) && !is_alone {
            let glued =
                buried_records(text, span).next().filter(|_| !span.of(text).contains(&b'#'));
            span.end = glued.map_or(span.end, |record| record.spelling.start);
        }
        let mark = lead
            .trim_ascii_end()
            .strip_suffix(b"#")
            .filter(|own| !is_alone && !own.contains(&b'#'));
        span.start = mark.map_or(span.start, |own| line_start + own.len());
        done = span.end;
        Some(span)
    })
}

fn check_returns(text: &[u8], findings: &mut Results) {
    for at in overprinting_returns(text) {
        let row = row_at(text, at);
        findings.add(&TERMINAL_ESCAPE, Severity::Error, Span::new(at + 1, row.end), || {
            let detail = Detail::new("a carriage return lets other text print over a directive");
            let hidden = Span::new(row.start, at).of(text);
            compare(detail, &Screen::print(row.of(text)), hidden).confidence(Confidence::Likely)
        });
    }
}

/// The carriage returns after which a comment or blanks print over a directive. In a file that
/// ends its lines that way, they are only line breaks.
pub(in crate::checks) fn overprinting_returns(text: &[u8]) -> impl Iterator<Item = usize> {
    let mut done = 0;
    memchr_iter(b'\r', text).filter(move |&at| {
        if at < done || matches!(text.get(at + 1), None | Some(b'\n' | b'\r')) {
            return false;
        }
        let row = row_at(text, at);
        done = row.end;
        let hidden = Span::new(row.start, at).of(text);
        let cover = Span::new(at + 1, row.end).of(text);
        opens_directive(hidden)
            && (is_comment(cover) || is_blank(cover))
            && cover.len() >= hidden.trim_ascii_end().len().saturating_sub(2)
            && memchr2(b'\r', 0x1b, cover).is_none()
            && !hidden.contains(&0x1b)
    })
}
