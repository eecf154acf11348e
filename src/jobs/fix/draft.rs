//! The file while it is being repaired, and where each of its bytes comes from.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::{Applied, Refusal};
use crate::bytes::first_line;
use crate::document::LineNumbers;
use crate::edit::{self, Edit};
use crate::parser::{GOOGLE, Line};
use crate::span::Span;

pub(super) struct Draft<'s> {
    source: &'s [u8],
    text: Cow<'s, [u8]>,
    /// For each step so far, what it replaced.
    steps: Vec<Vec<Replacement>>,
    applied: Vec<Applied>,
}

/// The bytes of one edit, before and after its step.
struct Replacement {
    old: Span,
    new: Span,
}

impl<'s> Draft<'s> {
    pub fn new(source: &'s [u8]) -> Self {
        Self { source, text: source.into(), steps: Vec::new(), applied: Vec::new() }
    }

    pub const fn source(&self) -> &'s [u8] {
        self.source
    }

    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// Applies `edits`, which are in order and do not overlap, and adds to the account.
    pub fn apply(&mut self, edits: &[Edit], applied: impl IntoIterator<Item = Applied>) {
        self.applied.extend(applied);
        if edits.is_empty() {
            return;
        }
        let (mut old_end, mut new_end) = (0, 0);
        let replacements = edits.iter().map(|edit| {
            let new = Span::at(new_end + edit.span.start.saturating_sub(old_end), edit.text.len());
            (old_end, new_end) = (edit.span.end, new.end);
            Replacement { old: edit.span, new }
        });
        self.steps.push(replacements.collect());
        self.text = edit::apply(&self.text, edits).into();
    }

    pub fn origins(&self) -> Origins<'_> {
        Origins { draft: self, line_numbers: LineNumbers::of(self.source) }
    }

    /// The lines of the input that Google acts on in the draft.
    pub fn live_lines(&self) -> HashSet<usize> {
        let mut origins = self.origins();
        GOOGLE.lines(self.text()).filter(Line::is_live).map(|line| origins.line(&line)).collect()
    }

    /// The text and the account, by line.
    pub fn finish(mut self) -> Result<(String, Vec<Applied>), Refusal> {
        if let Err(error) = str::from_utf8(&self.text) {
            return Err(Refusal::NotUtf8(
                *self.origins().lines(Span::at(error.valid_up_to(), 1)).start(),
            ));
        }
        self.applied.sort_by_key(|applied| applied.line);
        Ok((String::from_utf8(self.text.into_owned()).unwrap_or_default(), self.applied))
    }
}

/// Maps the draft back to the input. A call costs the distance from the previous one.
pub(super) struct Origins<'d> {
    draft: &'d Draft<'d>,
    line_numbers: LineNumbers<'d>,
}

impl Origins<'_> {
    /// The offset in the input of the byte at `offset`. New text has that of what it replaced.
    pub fn offset(&self, offset: usize) -> usize {
        self.draft.steps.iter().rev().fold(offset, |offset, step| {
            let passed = step.partition_point(|replacement| replacement.new.start <= offset);
            match passed.checked_sub(1).map(|index| &step[index]) {
                Some(Replacement { old, new }) if new.contains(offset) => old.start,
                Some(Replacement { old, new }) => old.end + (offset - new.end),
                None => offset,
            }
        })
    }

    /// The numbers of the input's lines that `span` comes from. A line is traced by its last
    /// byte, because its first may be text that a fix added.
    pub fn lines(&mut self, span: Span) -> RangeInclusive<usize> {
        let first_len = first_line(span.of(self.draft.text())).len();
        let first = self.offset(span.start + first_len.saturating_sub(1));
        let last = self.offset(span.end.saturating_sub(1).max(span.start));
        self.line_numbers.at(first)..=self.line_numbers.at(last)
    }

    /// The number in the input of a line of the draft.
    pub fn line(&mut self, line: &Line) -> usize {
        *self.lines(line.span).start()
    }
}
