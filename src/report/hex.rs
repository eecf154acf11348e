//! Hex rows by hexyl, with marks under the bytes that matter.

use std::io::{self, Write};

use super::hex_rows::{ROW, carets, columns, whole_rows};
use super::labels::{region_label, write_overrides};
use super::style::{Palette, Tone};
use crate::analysis::Report;
use crate::span::Span;
use crate::{escape, words};

/// Up to this size, a body is shown whole.
const SHOWN_WHOLE: usize = 4096;

/// A span to point out under the rows.
struct Mark {
    span: Span,
    /// A finding is underlined; of a region, only the start is marked.
    is_finding: bool,
    tone: Tone,
    label: String,
}

/// Writes the hex view of `range`. Without one, a large body is shown around the start of each
/// region and finding.
pub fn write(
    out: &mut dyn Write,
    report: &Report<'_>,
    range: Option<Span>,
    palette: Palette,
) -> io::Result<()> {
    let document = &report.document;
    write_overrides(out, document, palette)?;
    let whole = Span::new(0, document.body.len());
    let regions = document.regions.iter().map(|region| {
        let (kind, detail) = region_label(document, region);
        let label = format!("{kind}  {detail}").trim_end().to_owned()
            + &format!("  ({})", words::size(region.span.len()));
        Mark { span: region.span, is_finding: false, tone: Tone::Faint, label }
    });
    let findings = report.findings.iter().filter_map(|finding| {
        let (severity, code) = (finding.severity.name(), finding.code.name);
        let label = format!("{severity}[{code}]: {}", escape::excerpt(&finding.message, 100));
        Some(Mark { span: finding.span?, is_finding: true, tone: finding.severity.into(), label })
    });
    let mut marks: Vec<Mark> = regions.chain(findings).collect();
    marks.sort_by_key(|mark| mark.span.start);

    let windows = match range {
        Some(range) => vec![range.clip(whole)],
        None if whole.len() <= SHOWN_WHOLE => vec![whole],
        None => around(&marks, whole),
    };
    let mut shown = range.map_or(0, |range| range.start);
    for window in windows {
        write_gap(out, Span::new(shown, window.start), palette)?;
        write_rows(out, document.body, window, &marks, palette)?;
        shown = window.end;
    }
    write_gap(out, Span::new(shown, if range.is_some() { shown } else { whole.end }), palette)
}

/// The rows from the start of each mark on, merged where they meet.
fn around(marks: &[Mark], whole: Span) -> Vec<Span> {
    let mut windows: Vec<Span> = Vec::new();
    for mark in marks {
        let window =
            whole_rows(Span::at(mark.span.start, mark.span.len().clamp(1, 16 * ROW))).clip(whole);
        match windows.last_mut() {
            Some(last) if window.start <= last.end + ROW => *last = last.join(window),
            _ => windows.push(window),
        }
    }
    windows
}

fn write_gap(out: &mut dyn Write, gap: Span, palette: Palette) -> io::Result<()> {
    if gap.is_empty() {
        return Ok(());
    }
    let text = format!("    … {} not shown (--range {gap})", words::size(gap.len()));
    writeln!(out, "{}", palette.paint(Tone::Faint, text))
}

/// Writes the rows that hold `window`. `marks` must be sorted by their start.
fn write_rows(
    out: &mut dyn Write,
    body: &[u8],
    window: Span,
    marks: &[Mark],
    palette: Palette,
) -> io::Result<()> {
    const BLOCK: usize = 1024 * ROW;
    let window = whole_rows(window).clip(Span::new(0, body.len()));
    let mut marks = marks
        .iter()
        .filter(|mark| mark.span.end > window.start || mark.span.start >= window.start)
        .peekable();
    let mut unfinished: Vec<&Mark> = Vec::new();
    for start in (window.start..window.end).step_by(BLOCK) {
        let text = hexyl_rows(Span::at(start, BLOCK).clip(window).of(body), start, palette)?;
        // The first and last lines are hexyl's frame.
        let rows = text.lines().skip(1).zip((start..window.end.min(start + BLOCK)).step_by(ROW));
        for (text, start) in rows {
            let row = Span::at(start, ROW);
            writeln!(out, "{text}")?;
            for mark in &unfinished {
                writeln!(out, "{}", palette.paint(mark.tone, mark.strokes(row)))?;
            }
            while let Some(mark) = marks.next_if(|mark| mark.span.start < row.end) {
                let line = format!("{} {}", mark.strokes(row), mark.label);
                writeln!(out, "{}", palette.paint(mark.tone, line.trim_end()))?;
                // A short finding is underlined to its end; for the rest, the start must do.
                unfinished.extend((mark.is_finding && mark.span.len() <= 4 * ROW).then_some(mark));
            }
            unfinished.retain(|mark| mark.span.end > row.end);
        }
    }
    Ok(())
}

fn hexyl_rows(bytes: &[u8], offset: usize, palette: Palette) -> io::Result<String> {
    let mut text = Vec::new();
    // A printer remembers the length of its last row, so each window gets its own.
    hexyl::PrinterBuilder::new(&mut text)
        .show_color(palette.colour)
        .enable_squeezing(false)
        .build()
        .display_offset(offset as u64)
        .print_all(bytes)?;
    String::from_utf8(text).map_err(io::Error::other)
}

impl Mark {
    /// The line that points at its bytes in `row`.
    fn strokes(&self, row: Span) -> String {
        if self.is_finding {
            return carets(self.span, row);
        }
        let corner = if row.contains(self.span.start) { '└' } else { '─' };
        format!("{}{corner}─", " ".repeat(columns(self.span, row).start))
    }
}
