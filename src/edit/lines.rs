//! Edits of whole lines.

use super::Edit;
use crate::bytes::{first_line, from, line_start};
use crate::document::Document;
use crate::parser::GOOGLE_UNLIMITED;
use crate::span::Span;

/// Deletes the lines that `span` touches, with their endings.
pub fn delete(body: &[u8], span: Span) -> Edit {
    let end = span.end + first_line(from(body, span.end)).len();
    let ending =
        if from(body, end).starts_with(b"\r\n") { 2 } else { usize::from(end < body.len()) };
    Edit::delete(Span::new(line_start(body, span.start), end + ending))
}

/// Deletes the line of a rule. The only rule of a group becomes an empty one, since the group would
/// otherwise merge with the next.
pub fn delete_rule(document: &Document<'_>, rule: Span) -> Edit {
    if document.policy.is_only_rule_at(rule.start) {
        Edit::replace(rule, "Disallow:")
    } else {
        delete(document.body, rule)
    }
}

/// Adds `lines` below the line that `span` ends in.
pub fn insert_below(
    document: &Document<'_>,
    span: Span,
    lines: impl IntoIterator<Item = impl AsRef<str>>,
) -> Edit {
    let ending = document.line_ending();
    let mut text = String::new();
    lines.into_iter().for_each(|line| text.extend([ending, line.as_ref()]));
    Edit::insert(span.end + first_line(from(document.body, span.end)).len(), text)
}

/// Starts each line of `span` with `# `, unless it is empty or a comment already.
pub fn comment_out(body: &[u8], span: Span) -> impl Iterator<Item = Edit> {
    let lines = GOOGLE_UNLIMITED.lines(span.of(body)).filter(|line| !line.content.is_empty());
    lines.map(move |line| Edit::insert(span.start + line.content.start, "# "))
}
