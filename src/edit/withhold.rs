//! Directives that Google does not use, kept as comments.
//!
//! Removing bad bytes from a line can bring a directive to life, and that directive may be an
//! intruder's. A safe fix therefore writes it as a comment, which `withheld-directive` reports
//! until the owner decides.

use super::{Edit, Fix, spelling};
use crate::bytes::{is_control, until};
use crate::document::Document;
pub use crate::document::syntax::{DAMAGED, NOT_LIVE};
use crate::parser::{GOOGLE, GOOGLE_UNLIMITED, Key, Record};
use crate::policy::Agent;
use crate::span::Span;

/// Whether Google gives the same verdicts if the lines in `text` replace the `content` of a line.
pub fn keeps_verdicts(document: &Document<'_>, content: Span, text: &str) -> bool {
    reads_alike(document.body, record_in(document.body, content), text.as_bytes())
        && GOOGLE.lines(text.as_bytes()).skip(1).all(|line| line.key().is_none())
}

/// Replaces the `content` of a line with plain text that Google reads in the same way. What was
/// `meant` follows in comments that start with `prefix`.
pub fn fix(document: &Document<'_>, content: Span, meant: &str, prefix: &str) -> Fix {
    let record = record_in(document.body, content);
    let mut meant =
        meant.lines().map(|line| line.trim().replace(spelling::is_active, "")).peekable();
    let mut lines: Vec<String> = match meant
        .next_if(|first| reads_alike(document.body, record, first.as_bytes()))
    {
        Some(first) => vec![first],
        None => record.and_then(|record| as_google_reads(document, record)).into_iter().collect(),
    };
    lines.extend(meant.map(|line| all_directives(&line, prefix)));
    let content = Span::at(content.start, content.of(document.body).trim_ascii_end().len());
    let edit = Edit::replace(content, lines.join(document.line_ending()));
    Fix::safe("write what Google reads, and what was meant as a comment", [edit])
}

/// The record that Google finds in the line that starts with `content`.
fn record_in(body: &[u8], content: Span) -> Option<Record> {
    GOOGLE_UNLIMITED.lines_from(until(body, content.end), content.start).next()?.record
}

/// Whether Google gives the same verdicts with `text` as with a line that has `record`.
pub fn reads_alike(body: &[u8], record: Option<Record>, text: &[u8]) -> bool {
    let known = |record: &Record| record.key != Key::Other;
    let new = GOOGLE.lines(text).next().and_then(|line| line.record);
    match (record.filter(known), new.filter(known)) {
        (None, None) => true,
        (Some(old), Some(new)) if old.key == new.key => {
            let (old_value, new_value) = (old.value.of(body), new.value.of(text));
            match old.key {
                Key::UserAgent => Agent::read_name(old_value) == Agent::read_name(new_value),
                Key::Sitemap => true,
                _ => old_value == new_value,
            }
        }
        _ => false,
    }
}

/// A plain line that gives the same verdicts as `record`, or `None` if no line is needed for that.
pub fn as_google_reads(document: &Document<'_>, record: Record) -> Option<String> {
    let value = record.value.of(document.body);
    let plain_value = match record.key {
        Key::UserAgent => match Agent::read_name(value) {
            // A line that names nobody still starts a group.
            b"" => spelling::ascii(value),
            name => spelling::ascii(name),
        },
        // No URL holds a control character, but the line may be all that ends a list of agents.
        Key::Allow | Key::Disallow if value.iter().copied().any(is_control) => {
            return document
                .policy
                .is_only_rule_at(record.spelling.start)
                .then(|| "Disallow:".into());
        }
        Key::Allow | Key::Disallow => spelling::ascii(value),
        _ => return None,
    };
    Some(spelling::directive(record.key.spelling(), &plain_value))
}

/// `text` with each directive that Google knows turned into a comment that starts with `prefix`.
pub fn all_directives(text: &str, prefix: &str) -> String {
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for line in GOOGLE_UNLIMITED.lines(text.as_bytes()).filter(|line| line.key().is_some()) {
        result += text.get(copied..line.span.start).unwrap_or_default();
        result += prefix;
        copied = line.content.start;
    }
    result + text.get(copied..).unwrap_or_default()
}
