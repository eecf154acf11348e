//! From offsets to line numbers, without storing the lines.

use crate::parser::Breaks;
use crate::span::Span;

/// Numbers lines as Google does. A call costs the distance from the previous one.
#[derive(Clone, Debug)]
pub struct LineNumbers<'a> {
    body: &'a [u8],
    has_lone_cr: bool,
    offset: usize,
    number: usize,
}

impl<'a> LineNumbers<'a> {
    pub(super) fn new(body: &'a [u8], has_lone_cr: bool) -> Self {
        Self { body, has_lone_cr, offset: 0, number: 1 }
    }

    /// For a body of which nothing is known.
    pub(crate) fn of(body: &'a [u8]) -> Self {
        Self::new(body, true)
    }

    /// The number of the line that holds the byte at `offset`.
    pub fn at(&mut self, offset: usize) -> usize {
        let offset = offset.min(self.body.len());
        self.number += self.breaks(Span::new(self.offset, offset));
        self.number -= self.breaks(Span::new(offset, self.offset));
        self.offset = offset;
        self.number
    }

    fn breaks(&self, span: Span) -> usize {
        Breaks::count(self.body, span, self.has_lone_cr)
    }
}
