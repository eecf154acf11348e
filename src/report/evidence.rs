//! Which bytes to show for a span: its lines if they are text, or else a few rows of hex.

use memchr::memchr2;

use super::fold::{Folded, MAX_LINE, fold};
use crate::bytes::{first_line, from, line_start, until};
use crate::document::{Document, LineNumbers};
use crate::escape;
use crate::span::Span;

const LINES: usize = 3;
/// The characters shown of the span, and on either side of it.
const MARKED: usize = 72;
const CONTEXT: usize = 32;
const HEX_BYTES: usize = 33;

pub(super) enum Evidence {
    /// The window to show in hex.
    Hex(Span),
    /// The first lines, and the number of the last if there are more.
    Lines(Vec<MarkedLine>, Option<usize>),
}

/// A line in three escaped parts, of which the middle one is in the span.
pub(super) struct MarkedLine {
    pub number: usize,
    pub before: String,
    pub marked: String,
    pub after: String,
    /// Whether some of the line is left out.
    pub is_cut: bool,
}

impl Evidence {
    pub fn of(document: &Document<'_>, span: Span, numbers: &mut LineNumbers<'_>) -> Self {
        let start = Span::at(span.start, span.len().min(MARKED)).of(document.body);
        let is_legible =
            start.iter().all(|&byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
        let is_opaque = document.is_wrapped()
            || document.foreign_at(span.start).is_some_and(|region| region.kind.is_opaque());
        let starts_line =
            span.start == 0 || matches!(document.body.get(span.start - 1), Some(b'\n' | b'\r'));
        if is_opaque && !(is_legible && starts_line) {
            // Show what a legible span is glued to.
            let before = if is_legible { 8 } else { 0 };
            let len = HEX_BYTES.min(span.len() + before);
            return Self::Hex(Span::at(span.start.saturating_sub(before), len));
        }
        let (mut lines, mut rest) = (Vec::new(), span);
        // One line more takes no more room than saying that it is left out.
        for _ in 0..=LINES {
            let len = memchr2(b'\n', b'\r', rest.of(document.body)).unwrap_or(rest.len());
            // A span that starts at a line break is about that break.
            let piece = Span::at(rest.start, len.max(1).min(rest.len()));
            lines.push(MarkedLine::new(document.body, piece, numbers.at(piece.start)));
            let after = Span::new(piece.end, span.end);
            let breaks =
                after.of(document.body).iter().take_while(|byte| matches!(byte, b'\n' | b'\r'));
            rest = Span::new(after.start + breaks.count(), span.end);
            if rest.is_empty() {
                return Self::Lines(lines, None);
            }
        }
        lines.truncate(LINES);
        Self::Lines(lines, Some(numbers.at(span.end - 1)))
    }
}

impl MarkedLine {
    fn new(body: &[u8], piece: Span, number: usize) -> Self {
        let marked = fold(piece.of(body), MARKED);
        let rest =
            if marked.is_cut { &[] } else { first_line(until(from(body, piece.end), MAX_LINE)) };
        let (before, after) = (context_before(until(body, piece.start)), fold(rest, CONTEXT));
        let is_cut = before.is_cut || marked.is_cut || after.is_cut;
        Self { number, before: before.text, marked: marked.text, after: after.text, is_cut }
    }
}

/// The last line of `text`, or its end.
fn context_before(text: &[u8]) -> Folded {
    let near = from(text, text.len().saturating_sub(MAX_LINE));
    let line = from(near, line_start(near, near.len()));
    let whole = fold(line, CONTEXT);
    if !whole.is_cut && line.len() < MAX_LINE {
        return whole;
    }
    let end = from(line, line.len().saturating_sub(CONTEXT));
    let partial = end.iter().take(3).take_while(|&&byte| byte & 0xc0 == 0x80).count();
    Folded { text: format!("…{}", escape::text(from(end, partial))), is_cut: true }
}
