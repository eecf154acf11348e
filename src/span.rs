//! Byte ranges into the body.

use std::fmt;
use std::ops::Range;

/// A half-open range of bytes in the body, as the crawler gets it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// One past the last byte.
    pub end: usize,
}

impl Span {
    /// The bytes from `start` up to, but not including, `end`.
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// The `len` bytes that begin at `start`.
    pub const fn at(start: usize, len: usize) -> Self {
        Self::new(start, start.saturating_add(len))
    }

    /// The number of bytes.
    pub const fn len(self) -> usize {
        self.end.saturating_sub(self.start)
    }

    /// Whether the span holds no byte.
    pub const fn is_empty(self) -> bool {
        self.end <= self.start
    }

    /// Whether the byte at `offset` is in the span.
    pub const fn contains(self, offset: usize) -> bool {
        self.start <= offset && offset < self.end
    }

    /// Whether all of `other` is in the span.
    pub const fn covers(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// Whether the two spans share a byte.
    pub const fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    /// The shortest span that covers both.
    pub fn join(self, other: Self) -> Self {
        Self::new(self.start.min(other.start), self.end.max(other.end))
    }

    /// The part of the span that lies within `bounds`; empty if there is none.
    pub fn clip(self, bounds: Self) -> Self {
        let inside = |offset: usize| offset.max(bounds.start).min(bounds.end);
        Self::new(inside(self.start), inside(self.end))
    }

    /// The pieces that are left when the sorted `holes` are cut out.
    pub fn without(self, holes: impl IntoIterator<Item = Self>) -> impl Iterator<Item = Self> {
        let mut start = self.start;
        holes.into_iter().chain([Self::at(self.end, 0)]).filter_map(move |hole| {
            let piece = Self::new(start, hole.start.min(self.end));
            start = start.max(hole.end);
            (!piece.is_empty()).then_some(piece)
        })
    }

    /// Sorts the spans, and joins those that touch or whose gap passes `bridges`.
    pub(crate) fn coalesce(mut spans: Vec<Self>, bridges: impl Fn(Self) -> bool) -> Vec<Self> {
        spans.sort_unstable();
        spans.dedup_by(|next, last| {
            let joins = next.start <= last.end || bridges(Self::new(last.end, next.start));
            if joins {
                *last = last.join(*next);
            }
            joins
        });
        spans
    }

    /// The same bytes, counted from `by` bytes earlier.
    pub const fn shift(self, by: usize) -> Self {
        Self::new(self.start.saturating_add(by), self.end.saturating_add(by))
    }

    /// The bytes that the span names; none if it is out of bounds.
    #[inline]
    pub fn of(self, bytes: &[u8]) -> &[u8] {
        bytes.get(self.start..self.end).unwrap_or_default()
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self::new(range.start, range.end)
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}..{:#x}", self.start, self.end)
    }
}

/// Spans that can be searched quickly.
#[derive(Clone, Debug, Default)]
pub(crate) struct SpanSet(Vec<Span>);

impl SpanSet {
    pub fn new(spans: Vec<Span>) -> Self {
        Self(Span::coalesce(spans, |_| false))
    }

    /// Whether one of them shares a byte with `span`.
    pub fn overlaps(&self, span: Span) -> bool {
        let index = self.0.partition_point(|other| other.end <= span.start);
        self.0.get(index).is_some_and(|other| other.overlaps(span))
    }
}
