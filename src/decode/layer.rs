//! One thing that was done to a text, and the result of undoing it.

use std::sync::Arc;

use super::map::OffsetMap;
use crate::span::Span;

/// One encoding, escaping or document format that lies over the author's text.
#[derive(Clone, Debug)]
pub struct Layer {
    /// What it is: `UTF-16LE`, `JSON string`, `gzip`.
    pub name: &'static str,
    /// The bytes of the body, from the first that it changed to the last.
    pub span: Span,
    /// Why the decoded text may not be the author's, as a clause.
    pub doubt: Option<&'static str>,
    /// What was done to the text: `sent as a JSON string`.
    pub(crate) cause: String,
    pub(crate) traits: &'static Traits,
    /// What is left when it is removed.
    pub(super) text: Arc<Vec<u8>>,
    pub(super) map: OffsetMap,
}

/// What all layers of one decoder have in common.
#[derive(Debug)]
pub(crate) struct Traits {
    pub family: Family,
    /// Whether it puts the text into another format, as UTF-16 does. Any other layer damages lines
    /// that crawlers still read.
    pub is_wrapper: bool,
    /// The title of the fix that removes it.
    pub undo: &'static str,
    /// What to do so that it does not happen again, as an order.
    pub remedy: &'static str,
}

/// The layers that share a finding code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Wide,
    Foreign,
    CodePage,
    Mojibake,
    Escapes,
    LineBreaks,
    Compression,
    WordProcessor,
}

/// The doubt about a layer that was decoded only in part.
pub(super) const OVER_LIMIT: &str =
    "the decoded text is over the size limit, so its end is missing";

impl Layer {
    /// Whether it made too many changes to keep the offset of each.
    pub(crate) fn maps_roughly(&self) -> bool {
        self.map.is_rough()
    }

    /// The name as JSON gives it: `utf-16le`, `json-string`, `gzip`.
    pub fn kind(&self) -> String {
        self.name.to_ascii_lowercase().replace(' ', "-")
    }

    /// What is left when this layer and those around it are removed.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// Each span of its input that it changed, with what that stands for.
    pub(crate) fn changes(&self) -> impl Iterator<Item = (Span, &[u8])> + Clone {
        self.map.changes().map(|piece| (piece.input, piece.output.of(&self.text)))
    }

    /// The spans of its [text](Self::text) that it changed.
    pub(crate) fn changed_text(&self) -> impl Iterator<Item = Span> {
        self.map.changes().map(|piece| piece.output)
    }

    pub(super) fn doubting(self, doubt: Option<&'static str>) -> Self {
        Self { doubt: self.doubt.or(doubt), ..self }
    }
}
