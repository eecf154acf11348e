//! Edits to a body, and the fixes that are made of them.

mod fix;
pub(crate) mod lines;
pub(crate) mod pack;
mod removal;
pub(crate) mod spelling;
pub(crate) mod withhold;

pub use fix::Applicability;
pub(crate) use fix::Fix;
pub(crate) use removal::{decode, remove, remove_all};

use crate::span::Span;

/// Text that takes the place of some bytes of the body.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edit {
    /// The bytes that go. It is empty for an insertion.
    pub span: Span,
    /// What takes their place. It is empty for a deletion.
    pub text: String,
}

impl Edit {
    pub(crate) fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub(crate) fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self::replace(Span::at(offset, 0), text)
    }

    pub(crate) fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }
}

/// Applies edits to a body. They must be in order, and must not overlap.
pub fn apply<'e>(body: &[u8], edits: impl IntoIterator<Item = &'e Edit>) -> Vec<u8> {
    apply_up_to(body, edits, usize::MAX)
}

/// The first `limit` bytes of what [`apply`] returns, without copying the rest.
pub(crate) fn apply_up_to<'e>(
    body: &[u8],
    edits: impl IntoIterator<Item = &'e Edit>,
    limit: usize,
) -> Vec<u8> {
    let mut result = Vec::with_capacity(body.len().min(limit));
    let mut append = |bytes: &[u8]| {
        let room = limit - result.len();
        result.extend_from_slice(bytes.get(..room).unwrap_or(bytes));
    };
    let mut copied = 0;
    for edit in edits {
        append(Span::new(copied, edit.span.start).of(body));
        append(edit.text.as_bytes());
        copied = edit.span.end;
    }
    append(Span::new(copied, body.len()).of(body));
    result
}
