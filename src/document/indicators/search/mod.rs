//! Finds indicators in text and in binary data.

mod decoded;
mod names;
mod plain;
mod url;

use std::borrow::Cow;

use crate::byte_set::ByteSet;
use crate::http::urls;
use crate::span::Span;

/// What an indicator is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IndicatorKind {
    Url,
    Host,
    /// An IP address.
    Address,
    Email,
}

impl IndicatorKind {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Url => "url",
            Self::Host => "host",
            Self::Address => "address",
            Self::Email => "email",
        }
    }
}

/// What is being searched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Text,
    /// Binary data or code, where much looks like a host name or an IPv6 address by chance.
    Data,
}

pub struct Match<'a> {
    pub kind: IndicatorKind,
    /// After any decoding.
    pub value: Cow<'a, str>,
    pub span: Span,
}

impl Match<'_> {
    /// The match, if its text was decoded from `span`. Secrets are masked only as they are written,
    /// so a URL loses its password.
    fn decoded_from(self, span: Span) -> Match<'static> {
        Match { kind: self.kind, value: urls::redact(&self.value).into(), span }
    }
}

/// The indicators in `bytes`, in order, and then those in the UTF-16 of binary data. A URL or an
/// e-mail address is followed by its host.
pub fn find(bytes: &[u8], content: Content) -> impl Iterator<Item = Match<'_>> {
    let wide = (content == Content::Data).then(|| decoded::in_utf16(bytes));
    let narrow = pieces(bytes).flat_map(move |(offset, piece)| {
        let escaped = decoded::in_escaped(piece, content);
        let plain = escaped.is_none().then(|| plain::Search::new(piece, content));
        let found = escaped.into_iter().flatten().chain(plain.into_iter().flatten());
        found.map(move |it| Match { span: it.span.shift(offset), ..it })
    });
    narrow.chain(wide.into_iter().flatten())
}

/// The text between the bytes that no indicator has, each piece with its offset.
fn pieces(bytes: &[u8]) -> impl Iterator<Item = (usize, &str)> {
    let mut next_chunk = 0;
    bytes.utf8_chunks().flat_map(move |chunk| {
        let mut next = next_chunk;
        next_chunk += chunk.valid().len() + chunk.invalid().len();
        let pieces = chunk.valid().split(|c| matches!(c, '\0'..=' ' | '"' | '<' | '>'));
        pieces.filter_map(move |piece| {
            let offset = next;
            next += piece.len() + 1;
            has_joint(piece).then_some((offset, piece))
        })
    })
}

/// Whether it has what joins the parts of a name or an address, perhaps as an escape. Most words
/// and paths do not.
fn has_joint(piece: &str) -> bool {
    const JOINTS: ByteSet = ByteSet::of(b".:%&");
    JOINTS.find(piece.trim_end_matches(':').as_bytes()).is_some() || piece.ends_with("::")
}

#[cfg(test)]
mod tests;
