//! The lines that only one of two files has, as JSON.

use serde::Serialize;

use crate::jobs::diff::{TextDelta, TextLine};
use crate::view::json::Value;
use crate::view::json::scan::TruncationJson;

#[derive(Serialize)]
pub(super) struct TextJson<'a> {
    added: Vec<LineJson<'a>>,
    removed: Vec<LineJson<'a>>,
}

#[derive(Serialize)]
struct LineJson<'a> {
    #[serde(flatten)]
    value: Value<'a>,
    line: usize,
    start: usize,
    end: usize,
}

impl<'a> From<&'a TextDelta> for TextJson<'a> {
    fn from(delta: &'a TextDelta) -> Self {
        let json = |TextLine { text, line, span }: &'a TextLine| LineJson {
            value: text.as_slice().into(),
            line: *line,
            start: span.start,
            end: span.end,
        };
        let [added, removed] =
            [&delta.added, &delta.removed].map(|side| side.lines.iter().map(json).collect());
        Self { added, removed }
    }
}

/// How many lines each side has left out, if any.
pub(super) fn truncations(list: &str, delta: &TextDelta) -> [Option<TruncationJson>; 2] {
    [("added", &delta.added), ("removed", &delta.removed)].map(|(what, side)| {
        (side.omitted > 0)
            .then(|| TruncationJson { what: format!("{list}.{what}"), omitted: side.omitted })
    })
}
