//! Google's trace: its start, and then only the lines that something on the page points to.

use std::collections::BTreeSet;

use crate::document::Document;
use crate::jobs::trace::{self, Effect, Step};
use crate::parser::{Reach, SIZE_LIMIT};
use crate::report::trace::describe;
use crate::span::Span;
use crate::{escape, words};

/// How many rows are shown before the rest is thinned out.
const HEAD: usize = 300;

pub struct Trace {
    pub rows: Vec<Row>,
    /// How many lines are in no row.
    pub omitted: usize,
}

pub struct Row {
    /// The numbers of its first and last lines.
    pub first: usize,
    pub last: usize,
    /// Its bytes, with the line's ending.
    span: Span,
    pub text: String,
    /// `kept`, `idle`, `dropped` or `stretch`.
    pub effect: &'static str,
    pub kind: String,
    pub remarks: Vec<String>,
    /// How many lines were left out before it.
    pub gap: usize,
    /// Whether it is the first row that Google never reaches.
    pub follows_limit: bool,
}

impl Trace {
    /// The line that each `wanted` span is about gets a row.
    pub fn new(document: &Document<'_>, wanted: &[Span]) -> Self {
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
        let mut previous = 0;
        for row in &mut rows {
            row.gap = row.first.saturating_sub(previous + 1);
            previous = row.last;
        }
        if let Some(row) = rows.iter_mut().find(|row| row.span.start >= SIZE_LIMIT) {
            row.follows_limit = true;
        }
        let gaps: usize = rows.iter().map(|row| row.gap).sum();
        Self { rows, omitted: gaps + lines.saturating_sub(previous) }
    }

    /// The row that `span` is about.
    pub fn row_of(&self, body: &[u8], span: Span) -> Option<&Row> {
        let offset = subject(body, span);
        let row = self.rows.get(self.rows.partition_point(|row| row.span.end <= offset))?;
        row.span.contains(offset).then_some(row)
    }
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
                effect: "stretch",
                kind: "no directive".to_owned(),
                remarks: Vec::new(),
                gap: 0,
                follows_limit: false,
            }),
            trace::Row::Limit(_) => None,
        }
    }

    fn of_step(body: &[u8], Step { line, effect, kind, remarks }: Step) -> Self {
        let bytes = line.span.of(body);
        // An escaped byte is four characters wide.
        let room =
            if bytes.iter().take(120).all(|byte| matches!(byte, b' '..=b'~')) { 120 } else { 48 };
        Self {
            first: line.number,
            last: line.number,
            span: Span::new(line.span.start, line.next_start()),
            text: escape::excerpt(bytes, room).to_string(),
            effect: match effect {
                Effect::Kept => "kept",
                Effect::Idle => "idle",
                Effect::Dropped => "dropped",
            },
            kind,
            remarks,
            gap: 0,
            follows_limit: false,
        }
    }

    /// `4`, or `9–212`.
    pub fn numbers(&self) -> String {
        let (first, last) = (words::number(self.first), words::number(self.last));
        if self.first == self.last { first.to_string() } else { format!("{first}–{last}") }
    }
}
