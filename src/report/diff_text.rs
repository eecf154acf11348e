//! The comments and other text that differ between two files, as text and as JSON.

use serde::Serialize;

use crate::jobs::diff::{TextDelta, TextLine, TextLines};
use crate::view::json::Value;
use crate::view::json::scan::TruncationJson;
use crate::{escape, words};

/// The lines of one side, each marked with `sign` and cut after `max_chars`.
pub(super) fn entries(
    side: &TextLines,
    sign: char,
    max_chars: usize,
) -> impl Iterator<Item = String> {
    side.lines.iter().map(move |TextLine { text, line, .. }| {
        format!("{sign} {}  (line {line})", escape::excerpt(text, max_chars))
    })
}

/// `2 lines added and 1 removed`, unless the text is the same.
pub(super) fn tally(TextDelta { removed, added }: &TextDelta) -> Option<String> {
    let sides = [(added.count(), "added"), (removed.count(), "removed")];
    let sides = sides.into_iter().filter(|&(count, _)| count > 0);
    let parts = sides.map(|(count, verb)| format!("{} {verb}", words::count(count, "line")));
    Some(words::list(parts)).filter(|tally| !tally.is_empty())
}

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
pub(super) fn truncations(delta: &TextDelta) -> [Option<TruncationJson>; 2] {
    [("text.added", &delta.added), ("text.removed", &delta.removed)].map(|(what, side)| {
        (side.omitted > 0).then(|| TruncationJson { what: what.to_owned(), omitted: side.omitted })
    })
}
