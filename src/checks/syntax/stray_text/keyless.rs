//! Paths, sitemaps and names that have slipped off the line of their key, or never had one.

use bstr::ByteSlice;

use crate::bytes::{is_blank, line_start, starts_with_comment, starts_with_ignore_case, until};
use crate::checks::support::correction::quoted_directive;
use crate::checks::{Description, Findings, Severity};
use crate::document::Document;
use crate::edit::{Applicability, Edit, Fix};
use crate::escape::quoted;
use crate::parser::grammar::is_product_token;
use crate::parser::{GOOGLE_UNLIMITED, Key, Record};
use crate::span::Span;

/// Reports them, and returns their lines.
pub(super) fn report(document: &Document<'_>, findings: &mut Findings<'_>) -> Vec<Span> {
    let body = document.body;
    let mut reported: Vec<Span> = Vec::new();
    // The key of the rule above a list of paths.
    let mut rule_key = None;
    for &line in document.syntax.stray_lines.iter().filter(|line| !document.is_markup(line.start)) {
        let text = line.of(body);
        let is_sitemap = starts_with_ignore_case(text, b"http")
            && (text.contains_str("sitemap") || text.contains_str(".xml"));
        let is_path = text.starts_with(b"/") && !starts_with_comment(text);
        if text.contains(&b' ') {
            continue;
        }
        let end_above = until(body, line.start).trim_ascii_end().len();
        let above = directive_ending_at(body, end_above);
        let lacks_name = above.is_some_and(|it| it.key == Key::UserAgent && it.value.is_empty());
        let is_agent = lacks_name && is_product_token(text);
        if !(is_sitemap || is_path || is_agent) {
            continue;
        }
        if reported.last().is_none_or(|last| last.end < line_start(body, end_above)) {
            rule_key = above.map(|record| record.key).filter(|key| key.is_rule());
        }
        let key = if is_agent {
            Key::UserAgent
        } else if is_sitemap {
            Key::Sitemap
        } else {
            rule_key.unwrap_or(Key::Disallow)
        };
        let empty_key_above = above.filter(|record| record.key == key && record.value.is_empty());
        let applicability = if !is_path || rule_key.is_some() {
            Applicability::Intended
        } else {
            Applicability::Choice
        };
        let (severity, noun) = match key {
            Key::Disallow if empty_key_above.is_some() => {
                (Severity::Error, "a path that is not on the line of its `Disallow:`")
            }
            Key::UserAgent => {
                (Severity::Error, "a name that is not on the line of its `User-agent:`")
            }
            Key::Sitemap => (Severity::Warning, "a URL with no key"),
            _ => (Severity::Warning, "a path with no key"),
        };
        findings
            .add_grouped((noun, applicability), severity, line, || {
                Description::new(format!("crawlers drop {noun}: {}", quoted(text)))
            })
            .fix(|| {
                Fix::new(
                    applicability,
                    format!("write {}", quoted_directive(key.spelling(), text)),
                    [give_key(body, line, key, empty_key_above)],
                )
            });
        reported.push(line);
    }
    reported
}

/// The proper directive on the line whose text ends at `end`.
fn directive_ending_at(body: &[u8], end: usize) -> Option<Record> {
    let line = GOOGLE_UNLIMITED.lines_from(until(body, end), line_start(body, end)).next()?;
    line.record.filter(|record| record.key != Key::Other && record.has_colon)
}

/// Joins the value to the key above if nothing lies between them, or else writes a key before it.
fn give_key(body: &[u8], value: Span, key: Key, empty_key_above: Option<Record>) -> Edit {
    match empty_key_above.map(|record| Span::new(record.value.end, value.start)) {
        Some(gap) if is_blank(gap.of(body)) => Edit::replace(gap, " "),
        _ => Edit::insert(value.start, format!("{}: ", key.spelling())),
    }
}
