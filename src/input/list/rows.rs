//! From the text of a table to its rows, and which delimiter separates their cells.

use std::cmp::Reverse;

use anyhow::{Result, ensure};
use csv::{ReaderBuilder, StringRecord};
use ureq::http::StatusCode;

use super::remark::ends_like_url;
use super::{Content, inside_quotes};

/// The delimiters that are tried.
pub const DELIMITERS: [u8; 3] = *b";,\t";

/// How many rows are looked at to find the delimiter and the header.
pub const SAMPLE: usize = 100;

/// A row that is not empty.
#[derive(Clone, Debug)]
pub struct Row {
    /// The line on which it starts, from 1.
    pub line: usize,
    record: StringRecord,
    has_quotes: bool,
}

impl Row {
    /// The cells, without padding.
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.record.iter().map(unpadded)
    }

    /// One cell, which is empty if the row is too short.
    pub fn cell(&self, index: usize) -> &str {
        self.record.get(index).map_or("", unpadded)
    }

    /// The number of cells.
    pub fn width(&self) -> usize {
        self.record.len()
    }

    /// Whether any cell is certainly an entry.
    pub fn has_entry(&self, content: Content) -> bool {
        self.cells().any(|cell| content.is_entry(cell))
    }

    /// Whether it has several cells, and is hardly one URL with the delimiter in it.
    pub fn has_evident_columns(&self, content: Content) -> bool {
        let (first, Some(second)) = (self.cell(0), self.record.get(1)) else { return false };
        let continues_url = second.contains('=') || ends_like_url(second);
        self.has_quotes
            || !content.is_url(first)
            || self.record.as_slice().contains(' ')
            || is_other_cell(second)
            || ends_like_url(first) && !continues_url
    }
}

/// A cell without the white space and quotes around it. The crate leaves the quotes on a cell that
/// has a space before them.
fn unpadded(cell: &str) -> &str {
    let cell = cell.trim();
    inside_quotes(cell).unwrap_or(cell)
}

/// The rows that are not empty. Every line of `text` must end with LF.
pub fn read(text: &str, delimiter: u8) -> impl Iterator<Item = Result<Row>> {
    let mut reader = ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut next_row = move || {
        let (start, mut record) = (reader.position().clone(), StringRecord::new());
        if !reader.read_record(&mut record)? {
            return Ok(None);
        }
        let range = usize::try_from(start.byte())?..usize::try_from(reader.position().byte())?;
        let source = text.get(range).unwrap_or_default();
        let blank_lines = source.bytes().take_while(|&byte| byte == b'\n').count();
        let line = usize::try_from(start.line())? + blank_lines;
        ensure!(closes_its_quotes(&record, source), "line {line}: a quote is not closed");
        Ok(Some(Row { line, record, has_quotes: source.contains('"') }))
    };
    let is_empty = |row: &Row| row.cells().all(str::is_empty);
    std::iter::from_fn(move || next_row().transpose())
        .filter(move |row| !row.as_ref().is_ok_and(is_empty))
}

/// The crate accepts a quote that is never closed, and the cell then takes in the rows after it.
fn closes_its_quotes(record: &StringRecord, mut source: &str) -> bool {
    record.iter().filter(|cell| cell.contains('\n')).all(|cell| {
        let written = format!("\"{}\"", cell.replace('"', "\"\""));
        source.split_once(&written).map(|(_, rest)| source = rest).is_some()
    })
}

/// The candidate that best splits the first rows. The others may occur inside cells, as in
/// `text/html; charset=utf-8` and `0,5`.
pub fn delimiter(text: &str, candidates: &[u8], content: Content) -> u8 {
    let score = |&delimiter: &u8| {
        let rows: Vec<Row> = read(text, delimiter).take(SAMPLE).flatten().collect();
        let is_split = |row: &Row| row.width() > 1 && row.has_entry(content);
        let has_header = rows.array_windows().any(|[above, row]| {
            is_split(row) && above.width() == row.width() && !above.has_entry(content)
        });
        let split = rows.iter().filter(|row| is_split(row)).count();
        let entries = rows.iter().flat_map(Row::cells).filter(|cell| content.is_entry(cell));
        let unsplit = entries.filter(|cell| cell.contains([',', ';'])).count();
        (split, has_header, delimiter == b'\t' && split > 0, Reverse(unsplit))
    };
    candidates.iter().copied().max_by_key(score).unwrap_or(b',')
}

/// Whether this is much likelier a cell of an export than a piece of a URL.
pub fn is_other_cell(text: &str) -> bool {
    let is_status = text.parse::<StatusCode>().is_ok_and(|it| it.canonical_reason().is_some());
    is_status || text.is_empty() || text.starts_with([' ', '"'])
}
