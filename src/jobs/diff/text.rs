//! The lines that one file has more often than the other.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, RandomState};

use crate::document::{Document, FreeText};
use crate::span::Span;

/// The most lines that are kept of each file.
const MAX_LINES: usize = 100_000;

/// The text that was added and removed. Its order and indentation do not count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TextDelta {
    /// What only the old file has.
    pub removed: TextLines,
    /// What only the new file has.
    pub added: TextLines,
}

/// Lines of one file, in its order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TextLines {
    /// The first 100,000.
    pub lines: Vec<TextLine>,
    /// How many more there are.
    pub omitted: usize,
}

/// A directive, a line that is none, or the part of a line that follows one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextLine {
    /// After any decoding. Not escaped.
    pub text: Vec<u8>,
    /// The number of the body's line on which it starts.
    pub line: usize,
    /// The bytes of the body that it is, or that it was decoded from.
    pub span: Span,
}

impl TextLines {
    /// How many there are in all.
    pub fn count(&self) -> usize {
        self.lines.len() + self.omitted
    }

    pub(super) fn push(&mut self, line: impl FnOnce() -> TextLine) {
        if self.lines.len() < MAX_LINES {
            self.lines.push(line());
        } else {
            self.omitted += 1;
        }
    }
}

/// How often a file has each line. With a random key, no file can be made to hide a line behind
/// another's hash.
#[derive(Default)]
pub(super) struct Counts {
    hasher: RandomState,
    counts: HashMap<u64, usize>,
}

impl Counts {
    pub fn add(&mut self, line: impl Hash) {
        *self.counts.entry(self.hasher.hash_one(line)).or_default() += 1;
    }

    /// Removes one such line, and says whether one was left.
    pub fn take(&mut self, line: impl Hash) -> bool {
        let count = self.counts.get_mut(&self.hasher.hash_one(line));
        count.filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    }
}

pub(super) fn compare(old: &Document<'_>, new: &Document<'_>) -> TextDelta {
    TextDelta { removed: only_in(old, new), added: only_in(new, old) }
}

fn only_in(own: &Document<'_>, other: &Document<'_>) -> TextLines {
    let mut known = Counts::default();
    for_each_line(other, |text, line| known.add(text.get(line)));
    let (mut found, mut numbers) = (TextLines::default(), own.line_numbers());
    for_each_line(own, |text, line| {
        if !known.take(text.get(line)) {
            found.push(|| {
                let span = text.view.to_body(line);
                TextLine { text: text.get(line).to_vec(), line: numbers.at(span.start), span }
            });
        }
    });
    found
}

/// Calls `each` with every line of free text, without the white space around it.
fn for_each_line(document: &Document<'_>, mut each: impl FnMut(&FreeText<'_>, Span)) {
    for text in document.page_view().map(FreeText::whole).into_iter().chain(document.free_text()) {
        for line in text.lines(text.span) {
            let indented = text.get(line).trim_ascii_start();
            each(&text, Span::at(line.end - indented.len(), indented.trim_ascii_end().len()));
        }
    }
}
