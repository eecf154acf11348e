//! Web pages: in place of the file, around it, or quoting rules as an example.

use memchr::memmem;

use super::Document;
use crate::bytes::{from, is_break, is_comment, starts_with_ignore_case, until};
use crate::markup;
use crate::parser::{Key, SIZE_LIMIT, buried_records};
use crate::span::Span;

/// How many words a page may show besides its directives and still be only their wrapper.
const MAX_WRAPPER_WORDS: usize = 4;

impl Document<'_> {
    /// Whether the body is a page or an XML document that was never meant as a robots.txt.
    pub(crate) fn is_page(&self) -> bool {
        self.is_bare_page() && !self.is_wrapped_in_page
    }

    /// Whether the page that the body starts with shows prose of its own.
    pub(crate) fn is_article(&self) -> bool {
        let prose = visible_text(self).filter(|text| !has_directive(text));
        let lines = prose.flat_map(|text| text.split(|&byte| is_break(byte)));
        let words = lines
            .filter(|line| !is_comment(line))
            .flat_map(|line| line.split(u8::is_ascii_whitespace));
        words.filter(|word| !word.is_empty()).nth(MAX_WRAPPER_WORDS).is_some()
    }
}

/// Whether the body is a robots.txt that was wrapped in a page, as a template or an editor does it.
pub(super) fn is_wrapper(document: &Document<'_>) -> bool {
    if document.markup.kind.is_none() {
        return false;
    }
    if !document.is_bare_page() {
        return !document.is_article();
    }
    let has_lost = |test: fn(Key) -> bool| document.lost_directives().any(|it| test(it.key));
    if !has_lost(Key::is_rule) || !has_lost(|key| key == Key::UserAgent) {
        return false;
    }
    let after_page = from(document.body, document.markup.spans.first().map_or(0, |span| span.end));
    let mut comments =
        memmem::find_iter(document.body, b"<!--").map(|at| from(document.body, at + 4));
    has_directive(after_page)
        || comments.any(|text| starts_with_ignore_case(text.trim_ascii_start(), b"user-agent"))
        || (visible_text(document).any(has_directive) && !document.is_article())
}

fn visible_text<'a>(document: &Document<'a>) -> impl Iterator<Item = &'a [u8]> {
    let page = document.markup.spans.first().map_or(&[][..], |span| span.of(document.body));
    let page = until(page, SIZE_LIMIT);
    markup::visible_text(page).map(|span| span.of(page))
}

fn has_directive(text: &[u8]) -> bool {
    buried_records(text, Span::at(0, text.len())).next().is_some()
}
