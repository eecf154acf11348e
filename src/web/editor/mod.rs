//! Bytes as text that a browser can edit, and back, with none lost.
//!
//! A text box holds only Unicode, and turns every CR into LF. So a body is cut into rows, each of
//! which remembers its bytes, its charset and its line end. An edited text is compared with those
//! rows: one that is unchanged gets its bytes back, and any other is written as its neighbour was.

mod charset;
mod escapes;
mod folds;
mod layout;
mod rows;
#[cfg(test)]
mod tests;
pub mod wav;

use imara_diff::{Algorithm, Diff, InternedInput};
use serde::Deserialize;

pub use self::layout::{Layout, Range};

use self::charset::{Charset, Unwritable};
use self::layout::PlacedRow;
use self::rows::{Row, Rows};
use crate::encoding::ByteClasses;
use crate::http::Response;
use crate::payload::{self, Inventory};
use crate::words;

/// How a body is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum View {
    /// As its author typed it, with binary data folded.
    #[default]
    Text,
    /// With every byte but printable ASCII, tabs and LF as `\xNN`.
    Bytes,
}

/// Why a text stands for no bytes.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("{0}. Take it out, or first apply the fix that converts the file to UTF-8.")]
    Unwritable(#[from] Unwritable),
    #[error(
        "A line in ⟦brackets⟧ stands for bytes that are not shown. It can be moved or deleted, \
         but not changed: undo that edit."
    )]
    ChangedFold,
}

/// A body, as the editor first shows it.
pub struct Editor<'a> {
    body: &'a [u8],
    pub inventory: Inventory,
    rows: Rows<'a>,
}

/// A row of an edited text.
struct EditedRow<'t> {
    text: &'t str,
    /// The index of the row that it is, or else of the one that it is written like.
    model: usize,
    is_changed: bool,
}

impl<'a> Editor<'a> {
    pub fn new(body: &'a [u8], response: Option<&Response>, view: View, max_size: usize) -> Self {
        let classes = ByteClasses::of(body);
        let inventory = payload::find_by_classes(body, classes, max_size);
        let rows = match view {
            View::Text => Rows::of_text(body, classes, &inventory, response),
            View::Bytes => Rows::of_bytes(body),
        };
        Self { body, inventory, rows }
    }

    pub fn text(&self) -> String {
        self.rows.list.iter().map(|row| &*row.text).collect::<Vec<_>>().join("\n")
    }

    /// What the text does not show: `UTF-8 with a BOM · CRLF`.
    pub fn description(&self) -> String {
        let Rows { list, bom, has_escapes } = &self.rows;
        let charsets = distinct(list.iter().filter_map(|row| row.charset).map(Charset::name));
        let endings = distinct(list.iter().filter_map(|row| row.ending).map(rows::ending_name));
        let bom = if bom.is_empty() { "" } else { " with a BOM" };
        let escapes = if *has_escapes { r"\xNN is a byte, \u{NNNN} a character" } else { "" };
        let mut parts = vec![charsets + bom, endings, escapes.to_owned()];
        parts.retain(|part| !part.is_empty());
        parts.join(" · ")
    }

    /// The body that an edited text stands for, and where its rows lie in it.
    pub fn read(&self, text: &str) -> Result<(Vec<u8>, Layout), Error> {
        let edited = self.match_rows(text)?;
        let usual_ending = self.rows.list.iter().find_map(|row| row.ending).unwrap_or("\n");
        let mut body = self.rows.bom.to_vec();
        let mut placed = Vec::with_capacity(edited.len());
        for (index, row) in edited.iter().enumerate() {
            let (start, model) = (body.len(), self.model(row));
            let charset = model.charset.unwrap_or(Charset::Utf8);
            if row.is_changed {
                escapes::read(row.text, self.rows.has_escapes, charset, &mut body)?;
            } else {
                body.extend(model.span.of(self.body));
            }
            if edited.get(index + 1).is_some_and(|next| !self.are_joined(row, next)) {
                charset.encode(model.ending.unwrap_or(usual_ending), &mut body)?;
            }
            let charset = (!self.is_fold(row)).then_some(charset);
            placed.push(PlacedRow { text: row.text.to_owned(), start, charset });
        }
        let mut layout = Layout::new(placed, self.rows.has_escapes);
        if let Some(resized) = wav::resize(self.body, &self.inventory, &body) {
            layout.shift(resized.tail, body.len(), resized.body.len());
            body = resized.body;
        }
        Ok((body, layout))
    }

    fn match_rows<'t>(&self, text: &'t str) -> Result<Vec<EditedRow<'t>>, Error> {
        let texts: Vec<&str> = text.split('\n').collect();
        let mut input = InternedInput::default();
        input.update_before(self.rows.list.iter().map(|row| &*row.text));
        input.update_after(texts.iter().copied());
        let diff = Diff::compute(Algorithm::Myers, &input);
        let is_removed = |old: usize| {
            old < input.before.len() && u32::try_from(old).is_ok_and(|old| diff.is_removed(old))
        };
        // The first row of the old text that has not been passed yet.
        let mut old = 0;
        let mut rows = Vec::with_capacity(texts.len());
        for (new, text) in (0..).zip(texts) {
            if diff.is_added(new) {
                old += usize::from(is_removed(old));
                rows.push(self.added_row(text, old.saturating_sub(1))?);
            } else {
                while is_removed(old) {
                    old += 1;
                }
                rows.push(EditedRow { text, model: old, is_changed: false });
                old += 1;
            }
        }
        Ok(rows)
    }

    /// A row that takes the place of `model`, or follows it. It may be a fold that was moved.
    fn added_row<'t>(&self, text: &'t str, model: usize) -> Result<EditedRow<'t>, Error> {
        let rows = &self.rows.list;
        if !text.contains(folds::BRACKETS) || !rows.iter().any(Row::is_fold) {
            return Ok(EditedRow { text, model, is_changed: true });
        }
        let model = rows.iter().position(|row| row.text == text).ok_or(Error::ChangedFold)?;
        Ok(EditedRow { text, model, is_changed: false })
    }

    /// Whether no line end separates two rows: one is a fold, or the charset changes within a line.
    fn are_joined(&self, row: &EditedRow<'_>, next: &EditedRow<'_>) -> bool {
        let model = self.model(row);
        let had_no_ending = model.ending.is_none() && !model.is_fold();
        self.is_fold(row) || had_no_ending && (self.is_fold(next) || next.model > row.model)
    }

    fn is_fold(&self, row: &EditedRow<'_>) -> bool {
        !row.is_changed && self.model(row).is_fold()
    }

    fn model(&self, row: &EditedRow<'_>) -> &Row<'a> {
        &self.rows.list[row.model]
    }
}

/// The names as a list, each once.
fn distinct(names: impl Iterator<Item = &'static str>) -> String {
    let mut seen = Vec::new();
    for name in names {
        if !seen.contains(&name) {
            seen.push(name);
        }
    }
    words::list(seen)
}
