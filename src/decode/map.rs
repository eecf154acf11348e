//! The way back from offsets in a decoder's output to offsets in its input.

use crate::span::Span;

/// The most pieces in a map. The last takes the rest, and so maps only roughly.
const MAX_PIECES: usize = 1 << 15;

/// Pieces that tile the output, in the order of the input.
#[derive(Clone, Debug, Default)]
pub(super) struct OffsetMap {
    pieces: Vec<Piece>,
}

/// Some bytes of the input, and what became of them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub input: Span,
    pub output: Span,
    /// Both spans divide into this many equal parts, which correspond. It is at least 1.
    units: usize,
    /// Whether the output is not just a copy of the input.
    pub is_change: bool,
}

impl Piece {
    /// Bytes that were copied. There must be some.
    pub const fn copy(input: Span, output: Span) -> Self {
        Self { input, output, units: input.len(), is_change: false }
    }

    /// Bytes that were replaced as a whole.
    pub const fn change(input: Span, output: Span) -> Self {
        Self { input, output, units: 1, is_change: true }
    }

    /// The length of a unit in the input and in the output.
    const fn unit_lengths(self) -> (usize, usize) {
        (self.input.len() / self.units, self.output.len() / self.units)
    }

    fn join(self, next: Self, units: usize) -> Self {
        Self {
            input: self.input.join(next.input),
            output: self.output.join(next.output),
            units,
            is_change: self.is_change || next.is_change,
        }
    }
}

impl OffsetMap {
    /// Adds the piece that follows all others.
    #[inline]
    pub fn push(&mut self, next: Piece) {
        let is_full = self.is_rough();
        let continues = |last: &Piece| {
            last.is_change == next.is_change
                && (!next.is_change
                    || (last.input.len() == next.input.len() * last.units
                        && last.output.len() == next.output.len() * last.units))
        };
        match self.pieces.last_mut() {
            Some(last) if continues(last) => *last = last.join(next, last.units + next.units),
            Some(last) if is_full => *last = last.join(next, 1),
            _ => self.pieces.push(next),
        }
    }

    /// Whether the last piece may stand for much of the input.
    pub fn is_rough(&self) -> bool {
        self.pieces.len() == MAX_PIECES
    }

    pub fn changes(&self) -> impl Iterator<Item = Piece> + Clone {
        self.pieces.iter().copied().filter(|piece| piece.is_change)
    }

    /// All of the input that was read.
    pub fn input(&self) -> Span {
        let ends = self.pieces.first().zip(self.pieces.last());
        ends.map(|(first, last)| first.input.join(last.input)).unwrap_or_default()
    }

    /// The bytes of the input that `span` of the output comes from.
    pub fn to_input(&self, span: Span) -> Span {
        let first = self.unit_at(span.start);
        if span.is_empty() {
            Span::at(first.start, 0)
        } else {
            first.join(self.unit_at(span.end - 1))
        }
    }

    /// The bytes of the input that gave the byte at `offset`.
    fn unit_at(&self, offset: usize) -> Span {
        let index = self.pieces.partition_point(|piece| piece.output.end <= offset);
        let Some(piece) = self.pieces.get(index) else { return Span::at(self.input().end, 0) };
        let (input_len, output_len) = piece.unit_lengths();
        let unit = (offset - piece.output.start) / output_len.max(1);
        Span::at(piece.input.start + unit * input_len, input_len)
    }
}
