//! Directives that share their line with one another, with text or with markup.

use bstr::ByteSlice;
use memchr::{memchr, memchr_iter};

use super::Form;
use crate::bytes::{from, starts_with_comment, starts_with_ignore_case, until};
use crate::document::Document;
use crate::parser::{Key, Line, Record, buried_records, key_offsets};
use crate::span::Span;

/// The form of a proper directive whose value runs on into something else.
pub(super) fn value_form(document: &Document<'_>, record: Record) -> Option<Form> {
    if document.is_opaque(record.value) {
        return None;
    }
    if let Some(offset) = markup_in_value(document, record) {
        return Some(Form::MarkupAfter(record, offset));
    }
    key_offsets(document.body, record.value).next().map(|_| Form::RunTogether(record))
}

/// The offset at which markup starts in the value of `record`.
fn markup_in_value(document: &Document<'_>, record: Record) -> Option<usize> {
    let value = record.value.of(document.body);
    let closing_mark = || {
        let before = until(value, memchr(b'>', value)?);
        (before.ends_with(b"--") || before.ends_with(b"]]")).then(|| before.len() - 2)
    };
    let index = memchr(b'<', value).or_else(closing_mark)?;
    let tag = from(value, index);
    let is_tag =
        ["<br>", "<br/>", "<br />"].iter().any(|it| starts_with_ignore_case(tag, it.as_bytes()))
            || (tag.starts_with(b"</") && tag.ends_with(b">"));
    // `Disallow: /*<br>` defends against markup in links.
    let is_defence = record.key.is_rule() && until(value, index).ends_with(b"*");
    let offset = record.value.start + index;
    (document.is_markup(offset) || (is_tag && !is_defence)).then_some(offset)
}

/// The first directive of a line on which text or markup comes before it.
pub(super) fn text_before(document: &Document<'_>, line: &Line) -> Option<Record> {
    let body = document.body;
    // In markup, a `#` is more likely a colour or an anchor than a comment.
    let within = if document.is_markup(line.content.start) { line.span } else { line.content };
    let pages_quote_rules = document.markup.kind.is_some() && !document.is_wrapped_in_page;
    let is_quoted =
        |record: &Record| pages_quote_rules && document.is_markup(record.spelling.start);
    let record = uncommented_records(body, within).find(|record| !is_quoted(record))?;
    let before = Span::new(within.start, record.spelling.start).of(body).trim_ascii_start();
    let rest = Span::new(record.spelling.start, within.end).of(body);
    let is_meant = !before.is_empty()
        && !is_commented_out(before, rest)
        && !is_in_sentence(before, rest, record.key);
    is_meant.then_some(record)
}

/// The directives in `span`, wherever they start, but for those with a `#` before them in the same
/// stretch of text, as in `<p># Disallow: /</p>`.
pub fn uncommented_records(body: &[u8], span: Span) -> impl Iterator<Item = Record> {
    const MAX_LEAD: usize = 256;
    buried_records(body, span).filter(move |record| {
        let start = record.spelling.start;
        let lead = Span::new(start.saturating_sub(MAX_LEAD), start).of(body);
        let mut stretches = lead.rsplit(|&byte| byte == b'>' || byte.is_ascii_control());
        let text = stretches.next().unwrap_or_default();
        // `&#160;` is a character.
        !text.find_iter("#").any(|hash| !until(text, hash).ends_with(b"&"))
    })
}

/// Whether what comes `before` a directive switches it off, as another language would.
fn is_commented_out(before: &[u8], rest: &[u8]) -> bool {
    if before.contains_str("<!--") { rest.contains_str("-->") } else { starts_with_comment(before) }
}

/// Whether a sentence leads up to the directive that starts `rest`, or goes on after it.
fn is_in_sentence(before: &[u8], rest: &[u8], key: Key) -> bool {
    let count_words = |text: &[u8]| text.fields_with(|c| c.is_ascii_whitespace()).count();
    let after_last_tag = before.rsplit(|&byte| byte == b'>').next().unwrap_or(before);
    let has_lead_in =
        after_last_tag.ends_with(b" ") && count_words(after_last_tag) >= 3 && key != Key::UserAgent;

    let before_next_tag = until(rest, memchr(b'<', rest).unwrap_or(rest.len()));
    // Each directive takes two words, and the name of an agent may take one more.
    let directive_words =
        2 * memchr_iter(b':', before_next_tag).count() + usize::from(key == Key::UserAgent);
    has_lead_in || count_words(before_next_tag) > directive_words
}
