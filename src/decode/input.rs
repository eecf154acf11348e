//! What a decoder is given.

use std::iter;

use crate::byte_set::{ByteSet, find_sequence};
use crate::bytes::{first_line, from, line_start, until};
use crate::encoding::{Bom, ByteClasses, EncodingScan};
use crate::http::Response;
use crate::payload::{Inventory, Payload};
use crate::span::Span;

/// The body, or what is left of it under some layers.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub bytes: &'a [u8],
    pub classes: ByteClasses,
    pub inventory: &'a Inventory,
    pub encoding: &'a EncodingScan,
    pub response: Option<&'a Response>,
    /// How many bytes a decoder may write.
    pub limit: usize,
}

impl<'a> Input<'a> {
    pub(super) const fn all(self) -> Span {
        Span::at(0, self.bytes.len())
    }

    /// All but a UTF-8 byte order mark and the white space at both ends.
    pub(super) fn trimmed(self) -> Span {
        let text = self.bytes.strip_prefix(Bom::UTF8.bytes).unwrap_or(self.bytes);
        trim(self.bytes, Span::new(self.bytes.len() - text.len(), self.bytes.len()))
    }

    /// All but the white space and NULs at both ends. Editors and servers add a line break, and
    /// block devices pad.
    pub(super) fn unpadded(self) -> Span {
        const PADDING: ByteSet = ByteSet::of(b"\0\t\n\x0c\r ");
        let last = self.bytes.iter().rposition(|&byte| !PADDING.has(byte));
        last.map_or(Span::default(), |last| Span::new(PADDING.run_len(self.bytes), last + 1))
    }

    /// Whether it has no embedded file, wide text or binary data.
    pub(super) fn is_text(self) -> bool {
        self.inventory.payloads.iter().all(Payload::is_decoded)
            && self.encoding.wide.is_empty()
            && self.encoding.binary.is_empty()
    }

    /// The lines that have one of these bytes, without their endings.
    pub(super) fn lines_with(self, wanted: ByteSet) -> impl Iterator<Item = Span> + Clone + 'a {
        let mut next = 0;
        iter::from_fn(move || {
            let at = next + wanted.find(from(self.bytes, next))?;
            let end = at + first_line(from(self.bytes, at)).len();
            next = end + 1;
            Some(Span::new(line_start(self.bytes, at), end))
        })
    }

    /// The lines that have a byte beyond ASCII, within the [trimmed](Self::trimmed) input.
    pub(super) fn non_ascii_lines(self) -> impl Iterator<Item = Span> + Clone + 'a {
        let trimmed = self.trimmed();
        self.lines_with(ByteSet::NON_ASCII).map(move |line| line.clip(trimmed))
    }

    /// The lines that start with one of these bytes, without their endings.
    pub(super) fn lines_starting_with(self, wanted: ByteSet) -> impl Iterator<Item = Span> + 'a {
        let line_at = move |start| Span::at(start, first_line(from(self.bytes, start)).len());
        let next_after = move |offset| {
            let distance = find_sequence(from(self.bytes, offset), [&ByteSet::BREAKS, &wanted])?;
            Some(line_at(offset + distance + 1))
        };
        let start = self.trimmed().start;
        let first = self.bytes.get(start).filter(|&&byte| wanted.has(byte)).map(|_| line_at(start));
        iter::successors(first.or_else(|| next_after(start)), move |line| next_after(line.end))
    }
}

/// `span` without the white space at both ends.
pub(super) fn trim(bytes: &[u8], span: Span) -> Span {
    let rest = trim_start(bytes, span);
    Span::at(rest.start, rest.of(bytes).trim_ascii_end().len())
}

/// `span` without the white space at its start.
pub(super) fn trim_start(bytes: &[u8], span: Span) -> Span {
    Span::new(span.end - span.of(bytes).trim_ascii_start().len(), span.end)
}

/// The words in `span` that are not ASCII. No code page has a byte below `0` inside a character,
/// so each word can be decoded alone.
pub(super) fn non_ascii_words(bytes: &[u8], span: Span) -> impl Iterator<Item = Span> {
    let (bytes, mut next) = (until(bytes, span.end), span.start);
    iter::from_fn(move || {
        let at = next + ByteSet::NON_ASCII.find(from(bytes, next))?;
        let is_in_word = |byte: &&u8| **byte >= b'0';
        let start = at - Span::new(next, at).of(bytes).iter().rev().take_while(is_in_word).count();
        next = at + from(bytes, at).iter().take_while(is_in_word).count();
        Some(Span::new(start, next))
    })
}
