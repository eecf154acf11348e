//! Directives that a fix has turned into comments.

use crate::parser::{GOOGLE, Key, Line};
use crate::span::Span;

/// Starts the comment for a directive that is whole.
pub const NOT_LIVE: &str = "# not live: ";

/// Starts the comment for a directive whose value may have been cut or garbled.
pub const DAMAGED: &str = "# damaged: ";

/// A comment that holds a withheld directive.
#[derive(Clone, Copy)]
pub struct Withheld {
    /// Its [`NOT_LIVE`] or [`DAMAGED`].
    pub prefix: Span,
    pub is_damaged: bool,
    pub directive: Span,
    pub key: Key,
}

impl Withheld {
    pub fn on(body: &[u8], line: &Line) -> Option<Self> {
        let text = line.span.of(body);
        let prefix = [NOT_LIVE, DAMAGED].into_iter().find(|it| text.starts_with(it.as_bytes()))?;
        let directive = Span::new(line.span.start + prefix.len(), line.span.end);
        Some(Self {
            prefix: Span::at(line.span.start, prefix.len()),
            is_damaged: prefix == DAMAGED,
            directive,
            key: GOOGLE.lines(directive.of(body)).next()?.key()?,
        })
    }
}
