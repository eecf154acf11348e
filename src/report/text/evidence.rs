//! The bytes behind a finding, with carets under them.

use std::fmt::Display;
use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use crate::document::{Document, LineNumbers};
use crate::escape;
use crate::report::evidence::{Evidence, MarkedLine};
use crate::report::hex::{self, Mark};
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
        Evidence::Hex(window) => {
            let mark = Mark { span, stroke: '^', tone, label: String::new() };
            return hex::write_rows(out, document.body, window, &[mark], "  ", palette);
        }
    };
    let gutter = |label: &dyn Display| palette.paint(Tone::Faint, format!("{label:>6} │"));
    for MarkedLine { number, before, marked, after } in &lines {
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

/// Writes a paragraph under the evidence.
pub(in crate::report) fn write_remark(
    out: &mut dyn Write,
    text: &str,
    palette: Palette,
) -> io::Result<()> {
    let lines = wrapped(&escape::text(text).to_string(), 96);
    writeln!(out, "  {} {}", palette.paint(Tone::Faint, "="), lines.join("\n    "))
}
