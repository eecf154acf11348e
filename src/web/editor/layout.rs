//! From the bytes of a body to the rows and columns of the editor.

use std::fmt;

use serde::Serialize;

use super::charset::Charset;
use super::escapes;
use crate::document::LineNumbers;
use crate::span::Span;

/// Where the rows of a text lie in the body that it stands for.
pub struct Layout {
    /// There is at least one.
    rows: Vec<PlacedRow>,
    has_escapes: bool,
}

pub(super) struct PlacedRow {
    pub text: String,
    pub start: usize,
    /// A fold has none.
    pub charset: Option<Charset>,
}

/// A part of the text. Each end is a row and a column, from 0, in UTF-16 units as a browser counts.
/// It displays as JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Range {
    pub from: [usize; 2],
    pub to: [usize; 2],
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

impl Layout {
    pub(super) const fn new(rows: Vec<PlacedRow>, has_escapes: bool) -> Self {
        Self { rows, has_escapes }
    }

    /// Moves the rows after `offset`, as the body goes from one length to another there.
    pub(super) fn shift(&mut self, offset: usize, old_len: usize, new_len: usize) {
        for row in self.rows.iter_mut().filter(|row| row.start > offset) {
            row.start = row.start + new_len - old_len;
        }
    }

    pub fn range(&self, span: Span) -> Range {
        let (first, last) = (self.row_at(span.start), self.row_at(span.end.saturating_sub(1)));
        let last = last.max(first);
        Range {
            from: [first, self.column(first, span.start)],
            to: [last, self.column(last, span.end)],
        }
    }

    /// The number of the line that holds the byte at `offset`.
    pub fn line(&self, body: &[u8], offset: usize) -> usize {
        if self.is_wide() { self.row_at(offset) + 1 } else { LineNumbers::of(body).at(offset) }
    }

    /// Each row whose line number does not follow that of the row before, with that number.
    /// A fold holds any number of lines, and the row after it may go on with the last of them.
    pub fn renumbered_rows(&self, body: &[u8]) -> Vec<[usize; 2]> {
        let (mut numbers, mut previous) = (LineNumbers::of(body), 0);
        let rows = self.rows.iter().enumerate().filter(|_| !self.is_wide());
        let renumbered = rows.filter_map(|(index, row)| {
            let number = numbers.at(row.start);
            (std::mem::replace(&mut previous, number) + 1 != number).then_some([index, number])
        });
        renumbered.collect()
    }

    /// Whether its rows are numbered as they come. Google takes a wide CRLF for two line ends.
    fn is_wide(&self) -> bool {
        self.rows.first().is_some_and(|row| matches!(row.charset, Some(Charset::Wide(_))))
    }

    fn row_at(&self, offset: usize) -> usize {
        self.rows.partition_point(|row| row.start <= offset).saturating_sub(1)
    }

    fn column(&self, row: usize, offset: usize) -> usize {
        let PlacedRow { text, start, charset } = &self.rows[row];
        let wanted = offset.saturating_sub(*start);
        let Some(charset) = charset else {
            return if wanted == 0 { 0 } else { text.encode_utf16().count() };
        };
        if *charset == Charset::Utf8 && !self.has_escapes && text.is_ascii() {
            return wanted.min(text.len());
        }
        let mut bytes = Vec::new();
        let before = escapes::units(text, self.has_escapes).take_while(|&(_, unit)| {
            bytes.len() < wanted && charset.encode_unit(unit, &mut bytes).is_ok()
        });
        before.map(|(spelling, _)| spelling.encode_utf16().count()).sum()
    }
}
