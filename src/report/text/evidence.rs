//! The bytes behind a finding, with carets under them.

use std::fmt::Display;
use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use crate::document::{Document, LineNumbers};
use crate::escape;
use crate::report::evidence::{Evidence, MarkedLine};
use crate::report::hex_rows::{ROW, carets, plain_row, whole_rows};
use crate::report::style::{Palette, Tone, wrapped};
use crate::span::Span;

pub(in crate::report) fn write_evidence(
    out: &mut dyn Write,
    document: &Document<'_>,
    span: Span,
    tone: Tone,
    numbers: &mut LineNumbers<'_>,
    palette: Palette,
) -> io::Result<()> {
    let (lines, last) = match Evidence::of(document, span, numbers) {
        Evidence::Lines(lines, last) => (lines, last),
        Evidence::Hex(window) => return write_hex(out, document.body, window, span, tone, palette),
    };
    let gutter = |label: &dyn Display| palette.paint(Tone::Faint, format!("{label:>6} │"));
    for MarkedLine { number, before, marked, after, .. } in &lines {
        writeln!(out, "{} {before}{}{after}", gutter(number), palette.paint(tone, marked))?;
        // Carets under a whole line would say nothing.
        if !(before.is_empty() && after.is_empty()) {
            let carets = palette.paint(tone, "^".repeat(marked.width().max(1)));
            writeln!(out, "{} {}{carets}", gutter(&""), " ".repeat(before.width()))?;
        }
    }
    let Some(last) = last else { return Ok(()) };
    writeln!(out, "{}", palette.paint(Tone::Faint, format!("{:>6} │ to line {last}", "…")))
}

/// Writes the rows that hold `window`. Of a long `span`, only the first row is underlined.
fn write_hex(
    out: &mut dyn Write,
    body: &[u8],
    window: Span,
    span: Span,
    tone: Tone,
    palette: Palette,
) -> io::Result<()> {
    let window = whole_rows(window);
    for start in (window.start..window.end.min(body.len())).step_by(ROW) {
        writeln!(out, "  {}", plain_row(body, start))?;
        let row = Span::at(start, ROW);
        if row.contains(span.start) || (span.contains(start) && span.len() <= 4 * ROW) {
            writeln!(out, "  {}", palette.paint(tone, carets(span, row)))?;
        }
    }
    Ok(())
}

/// Writes a paragraph under the evidence.
pub(in crate::report) fn write_remark(
    out: &mut dyn Write,
    text: &str,
    palette: Palette,
) -> io::Result<()> {
    let lines = wrapped(&escape::text(text).to_string(), 96);
    writeln!(out, "  {} {}", palette.paint(Tone::Faint, "="), lines.join("\n    "))
}
