//! Where a decoder writes. The map back to the input is made on the way.

use std::sync::Arc;

use super::input::Input;
use super::layer::{Layer, OVER_LIMIT, Traits};
use super::map::{OffsetMap, Piece};
use crate::bytes::until;
use crate::span::Span;

/// A copy of the input, with replacements that are given in order.
pub(super) struct Output<'a> {
    input: &'a [u8],
    /// The part of the input that is still to be copied or replaced.
    rest: Span,
    text: Vec<u8>,
    map: OffsetMap,
    limit: usize,
    is_cut: bool,
}

impl<'a> Output<'a> {
    pub fn new(input: Input<'a>) -> Self {
        Self::of_part(input, input.all())
    }

    /// For a decoder that reads only `part` of the input.
    pub fn of_part(input: Input<'a>, part: Span) -> Self {
        let (text, map) = (Vec::new(), OffsetMap::default());
        Self { input: input.bytes, rest: part, text, map, limit: input.limit, is_cut: false }
    }

    /// What has been written so far.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// Copies the input up to `end`.
    #[inline]
    pub fn copy_to(&mut self, end: usize) {
        let span = Span::new(self.rest.start, end).clip(self.rest);
        if !span.is_empty() {
            let output = self.append(span.of(self.input));
            self.map.push(if self.is_cut {
                Piece::change(span, output)
            } else {
                Piece::copy(span, output)
            });
            self.rest.start = span.end;
        }
    }

    /// Copies the input up to `span`, and writes `text` in its place.
    #[inline]
    pub fn replace(&mut self, span: Span, text: impl AsRef<[u8]>) {
        self.copy_to(span.start);
        let span = span.clip(self.rest);
        if span.of(self.input) != text.as_ref() {
            let output = self.append(text.as_ref());
            self.map.push(Piece::change(span, output));
            self.rest.start = span.end;
        }
    }

    /// [`replace`](Self::replace) with one character.
    #[inline]
    pub fn replace_with_char(&mut self, span: Span, c: char) {
        self.replace(span, c.encode_utf8(&mut [0; 4]));
    }

    /// Copies the input up to `span`, and leaves that out.
    pub fn delete(&mut self, span: Span) {
        self.replace(span, b"");
    }

    /// Copies the rest. There is no layer if nothing was changed.
    pub fn finish(
        mut self,
        traits: &'static Traits,
        name: &'static str,
        cause: impl Into<String>,
    ) -> Option<Layer> {
        let changed = self.map.changes().map(|piece| piece.input).reduce(Span::join)?;
        self.copy_to(self.rest.end);
        self.text.shrink_to_fit();
        Some(Layer {
            name,
            span: if traits.is_wrapper { self.map.input() } else { changed },
            doubt: self.is_cut.then_some(OVER_LIMIT),
            cause: cause.into(),
            traits,
            text: Arc::new(self.text),
            map: self.map,
        })
    }

    #[inline]
    fn append(&mut self, bytes: &[u8]) -> Span {
        let kept = until(bytes, self.limit - self.text.len());
        self.is_cut |= kept.len() < bytes.len();
        self.text.extend_from_slice(kept);
        Span::new(self.text.len() - kept.len(), self.text.len())
    }
}

/// A layer whose `text` comes from all of `span` at once, as that of a compressed stream does.
pub(super) fn opaque_layer(
    traits: &'static Traits,
    name: &'static str,
    cause: impl Into<String>,
    (span, text): (Span, Arc<Vec<u8>>),
) -> Layer {
    let mut map = OffsetMap::default();
    map.push(Piece::change(span, Span::at(0, text.len())));
    Layer { name, span, doubt: None, cause: cause.into(), traits, text, map }
}
