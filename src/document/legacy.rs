//! Lines that are not UTF-8.

use std::iter;

use super::Document;
use super::hidden::false_bom_len;
use crate::bytes::{first_line, from, line_start};
use crate::span::Span;

/// A line of text with bytes that are not UTF-8.
#[derive(Clone, Copy)]
pub struct InvalidLine {
    pub span: Span,
    /// The first run of non-ASCII bytes that is not UTF-8.
    pub run: Span,
}

impl Document<'_> {
    /// The lines that are not UTF-8, apart from those that are partly binary data or wide text.
    pub(crate) fn invalid_lines(&self) -> impl Iterator<Item = InvalidLine> {
        let body = self.body;
        let text_start =
            if self.byte_classes.invalid_utf8 { false_bom_len(body) } else { body.len() };
        let mut offset = text_start;
        iter::from_fn(move || {
            loop {
                let bad =
                    offset + simdutf8::compat::from_utf8(from(body, offset)).err()?.valid_up_to();
                let end = bad + first_line(from(body, bad)).len();
                if let Some(region) = self.foreign_at(bad).filter(|region| region.kind.is_opaque())
                {
                    offset = region.span.end.max(end);
                    continue;
                }
                offset = end;
                let span = Span::new(line_start(body, bad).max(text_start), end);
                if !self.is_opaque(span) {
                    let is_high = |byte: &&u8| !byte.is_ascii();
                    let before = Span::new(span.start, bad)
                        .of(body)
                        .iter()
                        .rev()
                        .take_while(is_high)
                        .count();
                    let after = from(body, bad).iter().take_while(is_high).count();
                    return Some(InvalidLine { span, run: Span::new(bad - before, bad + after) });
                }
            }
        })
    }
}
