//! Web pages: in place of the file, around it, or quoting rules as an example.

use memchr::memmem;

use super::Reading;
use crate::encoding::text::{from, is_break, opens_with, until};
use crate::markup;
use crate::parser::{Key, SIZE_LIMIT, buried_records};
use crate::span::Span;

/// How many words a page may show besides its directives and still be only their wrapper.
const MAX_WRAPPER_WORDS: usize = 4;

impl Reading<'_> {
    /// Whether the body is a page or an XML document that was never meant as a robots.txt.
    pub(crate) fn is_page(&self) -> bool {
        self.is_bare_page() && !self.is_wrapped_in_page
    }

    /// Whether the page that the body starts with shows prose of its own.
    pub(crate) fn is_article(&self) -> bool {
        let prose = visible_text(self).filter(|text| !has_directive(text));
        let lines = prose.flat_map(|text| text.split(|&byte| is_break(byte)));
        let words = lines
            .filter(|line| !line.trim_ascii_start().starts_with(b"#"))
            .flat_map(|line| line.split(u8::is_ascii_whitespace));
        words.filter(|word| !word.is_empty()).nth(MAX_WRAPPER_WORDS).is_some()
    }
}

/// Whether the body is a robots.txt that was wrapped in a page, as a template or an editor does it.
pub(super) fn is_wrapper(reading: &Reading<'_>) -> bool {
    if reading.markup.kind.is_none() {
        return false;
    }
    if !reading.is_bare_page() {
        return !reading.is_article();
    }
    let has_lost = |test: fn(Key) -> bool| reading.lost_directives().any(|it| test(it.key));
    if !has_lost(Key::is_rule) || !has_lost(|key| key == Key::UserAgent) {
        return false;
    }
    let after_page = from(reading.body, reading.markup.spans.first().map_or(0, |span| span.end));
    let mut comments =
        memmem::find_iter(reading.body, b"<!--").map(|at| from(reading.body, at + 4));
    has_directive(after_page)
        || comments.any(|text| opens_with(text.trim_ascii_start(), b"user-agent"))
        || (visible_text(reading).any(has_directive) && !reading.is_article())
}

fn visible_text<'a>(reading: &Reading<'a>) -> impl Iterator<Item = &'a [u8]> {
    let page = reading.markup.spans.first().map_or(&[][..], |span| span.of(reading.body));
    let page = until(page, SIZE_LIMIT);
    markup::visible_text(page).map(|span| span.of(page))
}

fn has_directive(text: &[u8]) -> bool {
    buried_records(text, Span::at(0, text.len())).next().is_some()
}
