//! The hex view beside the report. Every window is written ahead, so links alone can select one.

use askama::Template;

use crate::document::Document;
use crate::report::labels::breadcrumbs;
use crate::report::style::offsets;
use crate::span::Span;

/// Few enough bytes for a row to fit a phone.
const ROW: usize = 8;

/// How many bytes of a span are shown.
const SHOWN: usize = 16 * ROW;

pub struct Window {
    pub span: Span,
    /// The file or markup that holds it.
    pub inside: Option<String>,
    pub hex: Hex,
    /// The part of the span that `hex` does not reach.
    pub rest: Option<Span>,
}

pub fn windows(document: &Document<'_>, spans: &[Span]) -> Vec<Window> {
    let mut locate = document.locator();
    let windows = spans.iter().map(|&span| {
        let shown = Span::at(span.start, span.len().min(SHOWN));
        let start = (shown.start - shown.start % ROW).saturating_sub(ROW);
        let rows = Span::new(start, shown.end.next_multiple_of(ROW) + ROW);
        Window {
            span,
            inside: locate(span).map(|path| breadcrumbs(&path)),
            hex: Hex::new(document.body, rows, span),
            rest: (rows.end < span.end).then_some(Span::new(rows.end, span.end)),
        }
    });
    windows.collect()
}

/// Rows of bytes, with a span marked.
#[derive(Template)]
#[template(path = "hex.html", config = "src/report/html/askama.toml")]
pub struct Hex {
    rows: Vec<Row>,
}

/// Each column is in three parts: before, within and after the mark.
struct Row {
    offset: String,
    digits: [String; 3],
    letters: [String; 3],
}

impl Hex {
    pub fn new(body: &[u8], window: Span, mark: Span) -> Self {
        let (window, offset) = (window.clip(Span::at(0, body.len())), offsets(body.len()));
        let rows = (window.start..window.end).step_by(ROW).map(|start| {
            let row = Span::at(start, ROW).clip(window);
            let marked = mark.clip(row);
            let parts = [Span::new(start, marked.start), marked, Span::new(marked.end, row.end)];
            let parts = parts.map(|part| part.of(body));
            Row { offset: offset(start), digits: digits(parts), letters: parts.map(letters) }
        });
        Self { rows: rows.collect() }
    }
}

fn digits(parts: [&[u8]; 3]) -> [String; 3] {
    let spaced = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>();
    let [mut before, marked, mut after] = parts.map(|bytes| spaced(bytes).join(" "));
    // The spaces between the parts stay outside the mark.
    if !before.is_empty() && !marked.is_empty() {
        before.push(' ');
    }
    if !after.is_empty() && before.len() + marked.len() > 0 {
        after.insert(0, ' ');
    }
    [before, marked, after]
}

fn letters(bytes: &[u8]) -> String {
    let letter = |&byte: &u8| if matches!(byte, b' '..=b'~') { char::from(byte) } else { '·' };
    bytes.iter().map(letter).collect()
}
