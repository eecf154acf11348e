//! The lines of comments and other text that only one of the files has.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use crate::document::{Document, FreeText};
use crate::span::Span;

/// The most lines that are kept of each file.
const MAX_LINES: usize = 100_000;

/// The text that was added and removed. Its order, indentation and repetition do not count.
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

/// A line that is no directive, or the part of one that follows a directive.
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
}

pub(super) fn compare(old: &Document<'_>, new: &Document<'_>) -> TextDelta {
    TextDelta { removed: only_in(old, new), added: only_in(new, old) }
}

fn only_in(own: &Document<'_>, other: &Document<'_>) -> TextLines {
    // With a random key, no file can be made to hide a line behind another's hash.
    let (hasher, mut known) = (RandomState::new(), HashSet::new());
    for_each_line(other, |text, line| {
        known.insert(hasher.hash_one(text.get(line)));
    });
    let (mut found, mut numbers) = (TextLines::default(), own.line_numbers());
    for_each_line(own, |text, line| {
        if known.contains(&hasher.hash_one(text.get(line))) {
            return;
        }
        if found.lines.len() == MAX_LINES {
            found.omitted += 1;
            return;
        }
        let span = text.view.to_body(line);
        let text = text.get(line).to_vec();
        found.lines.push(TextLine { text, line: numbers.at(span.start), span });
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
