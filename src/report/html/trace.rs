//! Google's trace: its start, and then only the lines that something on the page points to. The
//! lines between those can be read, but are not traced.

use std::collections::BTreeSet;

use super::full_text::{FullText, Reader};
use crate::document::Document;
use crate::jobs::trace::{self, Effect, Step};
use crate::parser::{Reach, SIZE_LIMIT};
use crate::report::fold::{Folded, fold};
use crate::report::trace::describe;
use crate::span::Span;
use crate::words;

/// How many rows are shown before the rest is thinned out.
const HEAD: usize = 300;

/// How many rows are shown beside the bytes of a span.
const BESIDE_BYTES: usize = 6;

pub struct Trace {
    pub rows: Vec<Row>,
    /// The lines after the last row.
    pub tail: Option<Gap>,
}

/// Lines that are in no row.
pub struct Gap {
    pub lines: usize,
    pub text: FullText,
}

pub struct Row {
    /// The numbers of its first and last lines.
    pub first: usize,
    pub last: usize,
    /// Its bytes, with the line's ending.
    span: Span,
    pub text: String,
    /// Whether it has text that `text` does not show.
    is_cut: bool,
    pub full_text: Option<FullText>,
    /// `kept`, `idle`, `dropped` or `stretch`.
    pub effect: &'static str,
    pub kind: String,
    pub remarks: Vec<String>,
    /// The lines between the previous row and this one.
    pub gap: Option<Gap>,
    /// Whether it is the first row that Google never reaches.
    pub follows_limit: bool,
}

impl Trace {
    /// The line that each `wanted` span is about gets a row.
    pub fn new(document: &Document<'_>, wanted: &[Span], reader: &mut Reader<'_>) -> Self {
        let (mut rows, lines) = rows(document, wanted);
        rows.dedup_by(|row, previous| previous.absorb(row, document.body));
        if let Some(row) = rows.iter_mut().find(|row| row.span.start >= SIZE_LIMIT) {
            row.follows_limit = true;
        }
        let (mut last, mut end) = (0, 0);
        for row in &mut rows {
            row.gap = Gap::new(
                row.first.saturating_sub(last + 1),
                Span::new(end, row.span.start),
                reader,
            );
            row.full_text = row.is_cut.then(|| reader.read([row.span]).anchored_after(row.first));
            (last, end) = (row.last, row.span.end);
        }
        let rest = Span::new(end, document.whole_lines().len());
        Self { rows, tail: Gap::new(lines.saturating_sub(last), rest, reader) }
    }

    /// How many lines are in no row.
    pub fn omitted(&self) -> usize {
        let gaps = self.rows.iter().flat_map(|row| &row.gap).chain(&self.tail);
        gaps.map(|gap| gap.lines).sum()
    }

    /// Whether a link to the line leads somewhere.
    pub fn has_anchor(&self, number: usize) -> bool {
        let row = self.rows.get(self.rows.partition_point(|row| row.first < number));
        let gap = row.map_or(&self.tail, |row| &row.gap);
        let mut lines = gap.iter().flat_map(|gap| &gap.text.lines);
        row.is_some_and(|row| row.first == number) || lines.any(|line| line.number == number)
    }

    /// The first rows that `span` touches. Directives are preferred to other lines, and single
    /// lines to stretches.
    pub fn rows_in(&self, body: &[u8], span: Span) -> Vec<&Row> {
        let start = subject(body, span);
        let span = Span::new(start, span.end.max(start + 1));
        let later = self.rows.iter().skip(self.rows.partition_point(|row| row.span.end <= start));
        let mut rows: Vec<&Row> = later.take_while(|row| row.span.overlaps(span)).collect();
        for lesser in ["stretch", "idle"] {
            if rows.iter().any(|row| row.effect != lesser) {
                rows.retain(|row| row.effect != lesser);
            }
        }
        rows.truncate(BESIDE_BYTES);
        rows
    }
}

impl Gap {
    fn new(lines: usize, span: Span, reader: &mut Reader<'_>) -> Option<Self> {
        (lines > 0).then(|| Self { lines, text: reader.read([span]).anchored_after(0) })
    }
}

/// The rows, and the number of lines in the body.
fn rows(document: &Document<'_>, wanted: &[Span]) -> (Vec<Row>, usize) {
    let (body, policy) = (document.whole_lines(), &document.policy);
    let head = trace::trace(document, policy).filter_map(|row| Row::new(document, row));
    let mut rows: Vec<Row> = head.take(HEAD).collect();
    let mut lines = rows.last().map_or(0, |row| row.last);
    if rows.len() == HEAD {
        let starts: BTreeSet<usize> = wanted.iter().map(|&span| subject(body, span)).collect();
        let mut starts = starts.into_iter().peekable();
        for line in policy.profile.lines(body).skip(lines) {
            lines = line.number;
            while starts.next_if(|&start| start < line.span.start).is_some() {}
            let is_wanted = starts.peek().is_some_and(|&start| start < line.next_start());
            if is_wanted || line.reach == Reach::Across {
                rows.push(Row::of_step(body, trace::step(body, policy, line)));
            }
        }
    }
    (rows, lines)
}

/// The first byte of `span` that is no line break, if there is one.
fn subject(body: &[u8], span: Span) -> usize {
    span.start + span.of(body).iter().position(|byte| !matches!(byte, b'\n' | b'\r')).unwrap_or(0)
}

impl Row {
    fn new(document: &Document<'_>, row: trace::Row) -> Option<Self> {
        match row {
            trace::Row::Line(step) => Some(Self::of_step(document.body, *step)),
            trace::Row::Stretch(stretch) => Some(Self {
                first: stretch.first,
                last: stretch.last,
                span: stretch.span,
                text: describe(document, stretch),
                is_cut: !stretch.kind.is_opaque(),
                full_text: None,
                effect: "stretch",
                kind: "no directive".to_owned(),
                remarks: Vec::new(),
                gap: None,
                follows_limit: false,
            }),
            trace::Row::Limit(_) => None,
        }
    }

    fn of_step(body: &[u8], Step { line, effect, kind, remarks }: Step) -> Self {
        let bytes = line.span.of(body);
        // An escaped byte is four characters wide.
        let is_text = bytes.iter().take(120).all(|byte| matches!(byte, b'\t' | b' '..=b'~'));
        let Folded { text, is_cut } = fold(bytes, if is_text { 120 } else { 48 });
        Self {
            first: line.number,
            last: line.number,
            span: Span::new(line.span.start, line.next_start()),
            text,
            is_cut,
            full_text: None,
            effect: match effect {
                Effect::Kept => "kept",
                Effect::Idle => "idle",
                Effect::Dropped => "dropped",
            },
            kind,
            remarks,
            gap: None,
            follows_limit: false,
        }
    }

    /// Takes in the `next` row if it is the next line, and the same again.
    fn absorb(&mut self, next: &Self, body: &[u8]) -> bool {
        let is_repeat = next.first == self.last + 1
            && next.effect != "stretch"
            && (&next.text, &next.kind, &next.remarks) == (&self.text, &self.kind, &self.remarks)
            && self.span.of(body).ends_with(next.span.of(body));
        if is_repeat {
            (self.last, self.span) = (next.last, self.span.join(next.span));
        }
        is_repeat
    }

    /// `4`, or `9–212`.
    pub fn numbers(&self) -> String {
        let (first, last) = (words::number(self.first), words::number(self.last));
        if self.first == self.last { first.to_string() } else { format!("{first}–{last}") }
    }
}
