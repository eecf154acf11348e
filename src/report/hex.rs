//! Hex rows by hexyl, with marks under the bytes that matter.

use std::io::{self, Write};

use super::labels::region_label;
use super::style::{Palette, Tone};
use crate::analysis::Report;
use crate::span::Span;
use crate::{escape, words};

const ROW: usize = 16;

/// Up to this size, a body is shown whole.
const SHOWN_WHOLE: usize = 4096;

/// A span to point out under the rows.
pub(super) struct Mark {
    pub span: Span,
    /// What is drawn under each of its bytes in the row where it starts.
    pub stroke: char,
    pub tone: Tone,
    pub label: String,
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
    let whole = Span::new(0, document.body.len());
    let regions = document.regions.iter().map(|region| {
        let (kind, detail) = region_label(document, region);
        let label = format!("{kind}  {detail}").trim_end().to_owned()
            + &format!("  ({})", words::size(region.span.len()));
        Mark { span: region.span, stroke: '─', tone: Tone::Faint, label }
    });
    let findings = report.findings.iter().filter_map(|finding| {
        let (severity, code) = (finding.severity.name(), finding.code.name);
        let label = format!("{severity}[{code}]: {}", escape::excerpt(&finding.message, 100));
        Some(Mark { span: finding.span?, stroke: '^', tone: finding.severity.into(), label })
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
        write_rows(out, document.body, window, &marks, "", palette)?;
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

pub(super) fn whole_rows(span: Span) -> Span {
    Span::new(span.start - span.start % ROW, span.end.next_multiple_of(ROW))
}

fn write_gap(out: &mut dyn Write, gap: Span, palette: Palette) -> io::Result<()> {
    if gap.is_empty() {
        return Ok(());
    }
    let text = format!("    … {} not shown (--range {gap})", words::size(gap.len()));
    writeln!(out, "{}", palette.paint(Tone::Faint, text))
}

/// Writes the rows that hold `window`. `marks` must be sorted by their start.
pub(super) fn write_rows(
    out: &mut dyn Write,
    body: &[u8],
    window: Span,
    marks: &[Mark],
    indent: &str,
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
            writeln!(out, "{indent}{text}")?;
            for mark in &unfinished {
                writeln!(out, "{indent}{}", palette.paint(mark.tone, strokes(mark, row)))?;
            }
            while let Some(mark) = marks.next_if(|mark| mark.span.start < row.end) {
                let line = format!("{} {}", strokes(mark, row), mark.label);
                writeln!(out, "{indent}{}", palette.paint(mark.tone, line.trim_end()))?;
                // A short finding is underlined to its end; for the rest, the start must do.
                unfinished
                    .extend((mark.stroke == '^' && mark.span.len() <= 4 * ROW).then_some(mark));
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

/// The line that underlines the bytes of `mark` in `row`.
fn strokes(mark: &Mark, row: Span) -> String {
    // After the offset, each byte takes three columns, and the middle border two more.
    let column = |offset: usize| {
        11 + 3 * (offset - row.start) + 2 * usize::from(offset - row.start >= ROW / 2)
    };
    let span = mark.span.clip(row);
    let (first, last) =
        (column(span.start), column(span.end.saturating_sub(1).max(span.start)) + 2);
    let head =
        if mark.stroke == '─' && row.contains(mark.span.start) { '└' } else { mark.stroke };
    let line = std::iter::repeat_n(' ', first).chain([head]);
    line.chain(std::iter::repeat_n(
        mark.stroke,
        if mark.stroke == '^' { last - first - 1 } else { 1 },
    ))
    .collect()
}
