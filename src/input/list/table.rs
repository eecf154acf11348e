//! A CSV or TSV export: title rows, perhaps a header, and a column of URLs.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use super::remark::without_comment;
use super::rows::{self, Row, SAMPLE};
use super::{Column, Content, Entry, List, column, shown};

const AGENT_HEADINGS: &[&str] =
    &["agent", "agents", "useragent", "useragents", "crawler", "crawlers", "bot", "bots", "robot"];
const EXPECT_HEADINGS: &[&str] =
    &["expect", "expected", "expectation", "expectedresult", "expectedverdict"];

/// Reads the entries in the `wanted` column, or else in the one that evidently holds them.
pub fn read(
    text: &str,
    delimiters: &[u8],
    content: Content,
    wanted: Option<&Column>,
) -> Result<List> {
    // Excel's `sep=;` line is cut off before its line break, so that line numbers stay right.
    let (stated, text) = match text.as_bytes() {
        [b's', b'e', b'p', b'=', stated, b'\n', ..] => {
            (Some(*stated), text.get(5..).unwrap_or_default())
        }
        _ => (None, text),
    };
    let delimiter = stated.unwrap_or_else(|| rows::delimiter(text, delimiters, content));
    let table = Table { text, delimiter, content, wanted };
    let sample: Vec<Row> = table.rows().take(SAMPLE).collect::<Result<_>>()?;
    if sample.is_empty() {
        return Ok(List::default());
    }
    let header = table.header(&sample);
    if stated.is_none()
        && let Some(line) = table.may_be_one_column(header)
    {
        if header.is_some_and(|header| table.is_heading(header.cell(0))) {
            // No URL has a tab in it, so this keeps each line whole.
            return read(text, b"\t", content, wanted);
        }
        ensure!(
            wanted.is_some(),
            "line {line}: the `{}` may separate two columns or belong to the URL; add --column 1 \
             to read the first column, or a first line `URL` to read whole lines",
            char::from(delimiter)
        );
    }
    let mut assumptions = Vec::new();
    let index = if let Some(column) = wanted {
        column.index(header)?
    } else {
        let candidates = table.columns_with_entries(header)?;
        let index = column::choose(&candidates, header)?;
        let is_named = |index| header.is_some_and(|it| column::is_url_heading(it.cell(index)));
        let has_rival = (0..header.map_or(0, Row::width)).any(is_named) && !is_named(index);
        if candidates.len() > 1 || has_rival {
            let label = column::label(index, header);
            assumptions.push(format!("column {label} was read; --column chooses another"));
        }
        index
    };
    let mut list = table.entries(header, index)?;
    list.assumptions.append(&mut assumptions);
    Ok(list)
}

struct Table<'a> {
    text: &'a str,
    delimiter: u8,
    content: Content,
    wanted: Option<&'a Column>,
}

impl Table<'_> {
    /// The rows but for `#` comments. A first column of `#`, `#1`, `#2` does not make comments,
    /// nor does a title such as `# of pages` beside an entry.
    fn rows(&self) -> impl Iterator<Item = Result<Row>> {
        let is_comment = |row: &Row| {
            row.cell(0).strip_prefix('#').is_some_and(|rest| {
                row.width() == 1 || rest.starts_with(' ') || self.content.is_url(rest)
            }) && !row.has_entry(self.content)
        };
        rows::read(self.text, self.delimiter).filter(move |row| !row.as_ref().is_ok_and(is_comment))
    }

    fn is_heading(&self, cell: &str) -> bool {
        column::is_url_heading(cell) || self.wanted.is_some_and(|it| it.has_heading(cell))
    }

    /// The row with a known heading above an entry, or else the row above the first entry.
    fn header<'r>(&self, sample: &'r [Row]) -> Option<&'r Row> {
        let is_named = |row: &&Row| {
            row.cells().any(|cell| self.is_heading(cell)) && !row.has_entry(self.content)
        };
        let first_entry = sample.iter().position(|row| row.has_entry(self.content));
        let (above, below) = sample.split_at(first_entry.unwrap_or(0));
        let last_above = above.last().filter(|row| !row.cells().any(looks_like_address));
        // A title may hold a URL too, such as that of the site.
        above.iter().rfind(is_named).or_else(|| below.iter().find(is_named)).or(last_above)
    }

    /// The first line that the delimiter splits, unless the header or a row shows several columns.
    fn may_be_one_column(&self, header: Option<&Row>) -> Option<usize> {
        if self.delimiter == b'\t' || header.is_some_and(|header| header.width() > 1) {
            return None;
        }
        let split = || self.rows().flatten().filter(|row| row.width() > 1);
        let has_columns = split().any(|row| row.has_evident_columns(self.content));
        split().next().filter(|_| !has_columns).map(|row| row.line)
    }

    /// Whether a quoted cell has a line that is a row itself, as two stray quotes make it.
    fn holds_other_rows(&self, row: &Row) -> bool {
        let delimiter = char::from(self.delimiter);
        let lines = row.cells().filter(|cell| cell.contains('\n')).flat_map(str::lines);
        let mut cells =
            lines.filter(|it| it.contains(delimiter)).flat_map(|it| it.split(delimiter));
        cells.any(|cell| self.content.is_entry(cell))
    }

    fn columns_with_entries(&self, header: Option<&Row>) -> Result<BTreeSet<usize>> {
        let mut columns = BTreeSet::new();
        for row in self.rows() {
            let row = row?;
            if header.is_none_or(|header| row.line > header.line) {
                let cells = row.cells().enumerate();
                columns.extend(cells.filter(|(_, it)| self.content.is_entry(it)).map(|it| it.0));
            }
        }
        Ok(columns)
    }

    /// The cells of one column. Every row gives an entry, an assumption or an error.
    fn entries(&self, header: Option<&Row>, index: usize) -> Result<List> {
        let (mut entries, mut titles) = (Vec::new(), Vec::new());
        let mut first_row = None;
        let others = match self.content {
            Content::Urls => {
                [column::find(AGENT_HEADINGS, header)?, column::find(EXPECT_HEADINGS, header)?]
            }
            Content::Inputs => [None; 2],
        };
        for row in self.rows() {
            let row = row?;
            let (line, cell) = (row.line, row.cell(index));
            ensure!(
                !self.holds_other_rows(&row),
                "line {line}: a quote is not closed until a later row; close it or remove it"
            );
            let is_header = header.is_some_and(|header| header.cells().eq(row.cells()));
            if is_header && self.is_heading(cell) {
                continue;
            }
            let is_above = header.is_some_and(|header| line <= header.line);
            if is_above && !self.content.is_entry(cell) {
                titles.push(line);
                continue;
            }
            let label = || column::label(index, header);
            ensure!(!cell.is_empty(), "line {line}: column {} is empty", label());
            ensure!(
                !cell.contains(['\t', '\n']),
                "line {line}: {} has a tab or a line break in it",
                shown(cell)
            );
            if !is_above {
                self.ensure_fits(&row, header, first_row.get_or_insert_with(|| row.clone()))?;
            }
            let text = if self.content.is_url(cell) { without_comment(cell) } else { cell };
            let [agent, expect] = others.map(|index| index.map(|it| row.cell(it).to_owned()));
            entries.push(Entry { agent, expect, ..Entry::new(line, text) });
        }
        let skipped = match titles.as_slice() {
            [] => None,
            [only] => Some(format!("line {only} was skipped as a title or header")),
            [first, .., last] => {
                Some(format!("the text of lines {first}-{last} was skipped as a title or header"))
            }
        };
        Ok(List { entries, assumptions: skipped.into_iter().collect() })
    }

    /// An extra cell may be the end of a URL that has the delimiter in it and no quotes.
    fn ensure_fits(&self, row: &Row, header: Option<&Row>, first_row: &Row) -> Result<()> {
        let header = header.filter(|it| it.width() > 1 || self.is_heading(it.cell(0)));
        let fits = match header {
            Some(header) => row.cells().skip(header.width()).all(str::is_empty),
            None => row.width() == first_row.width(),
        };
        let model = header.unwrap_or(first_row);
        ensure!(
            fits || self.delimiter == b'\t',
            "line {}: the number of cells is {}, but {} on line {}; put quotes around a cell that \
             has a `{}` in it",
            row.line,
            row.width(),
            model.width(),
            model.line,
            char::from(self.delimiter)
        );
        Ok(())
    }
}

/// Whether this may be a mistyped entry, such as `example.com/a`, and so is no heading.
fn looks_like_address(cell: &str) -> bool {
    let has_dot = cell.split('.').skip(1).any(|rest| rest.starts_with(char::is_alphabetic));
    has_dot && !cell.contains(' ')
}
