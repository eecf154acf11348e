//! What a browser shows of a page: its title and its text.

use std::iter;

use memchr::memmem;

use super::tag::{CDATA_END, CDATA_START};
use super::token::{Token, TokenKind, decode_references};
use crate::bytes::{from, until};
use crate::span::Span;

/// How many bytes of a title are read. One that is never closed takes the rest of the page.
const MAX_TITLE: usize = 4096;

/// The page's first title, with character references decoded and white space collapsed.
pub fn title(page: &[u8]) -> Option<String> {
    let title = texts(page).find(|text| text.is_in("title"))?;
    let decoded = decode_references(until(title.span.of(page), MAX_TITLE));
    let decoded = String::from_utf8_lossy(&decoded);
    let words: Vec<&str> = decoded.split_ascii_whitespace().collect();
    (!words.is_empty()).then(|| words.join(" "))
}

/// The stretches of text that a browser shows, in order and as written. CDATA counts as text.
pub fn visible_text(page: &[u8]) -> impl Iterator<Item = Span> {
    let is_shown =
        |text: &Text| text.raw_element.is_none() || text.is_in("textarea") || text.is_in("xmp");
    texts(page).filter(is_shown).map(|text| text.span)
}

struct Text<'a> {
    span: Span,
    /// The element around it, if that holds raw text.
    raw_element: Option<&'a [u8]>,
}

impl Text<'_> {
    fn is_in(&self, element: &str) -> bool {
        self.raw_element.is_some_and(|name| name.eq_ignore_ascii_case(element.as_bytes()))
    }
}

/// All text outside tags and comments.
fn texts(page: &[u8]) -> impl Iterator<Item = Text<'_>> {
    let mut at = 0;
    let pairs = iter::from_fn(move || {
        if at >= page.len() {
            return None;
        }
        let token = Token::next(page, at);
        let before = Span::new(at, token.map_or(page.len(), |token| token.span.start));
        let inside;
        (inside, at) = token.map_or((None, page.len()), |token| content(page, token));
        Some([Some(Text { span: before, raw_element: None }), inside])
    });
    pairs.flatten().flatten().filter(|text| !text.span.is_empty())
}

/// The CDATA or raw text that `token` opens, if any, and where markup resumes. The page may be
/// XML, so `<title/>` is empty and CDATA is not a comment.
fn content(page: &[u8], token: Token) -> (Option<Text<'_>>, usize) {
    if let Some(rest) = from(page, token.span.start).strip_prefix(CDATA_START) {
        let len = memmem::find(rest, CDATA_END).unwrap_or(rest.len());
        let span = Span::at(token.span.start + CDATA_START.len(), len);
        return (Some(Text { span, raw_element: None }), span.end + CDATA_END.len());
    }
    if token.kind == (TokenKind::StartTag { self_closing: false })
        && let Some(raw) = token.raw_text(page)
    {
        let text = Text { span: raw.text, raw_element: Some(token.name.of(page)) };
        return (Some(text), raw.end.unwrap_or(page.len()));
    }
    (None, token.span.end)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(page: &str) -> Vec<&str> {
        visible_text(page.as_bytes()).map(|span| &page[span.start..span.end]).collect()
    }

    #[test]
    fn only_text_is_visible() {
        let page = "a<title>t</title><p x='>'>b < c<!-- <p>d --><STYLE>e</b></style\r\n>f<i x=\"g";
        assert_eq!(shown(page), ["a", "b < c", "f"]);
        assert_eq!(shown("<script><!--<script>a</script>b--></script>c"), ["c"]);
        assert_eq!(shown("<textarea><b>a</b></textarea><script>b</scr"), ["<b>a</b>"]);
        assert_eq!(shown("<r><title/><![CDATA[a > b]]>c<![CDATA[d"), ["a > b", "c", "d"]);
    }

    #[test]
    fn the_title_is_the_first_that_is_markup() {
        let page = b"<!--<title>a</title>--><TITLE>\n Q&amp;A\n <b> </title><title>c</title>";
        assert_eq!(title(page).as_deref(), Some("Q&A <b>"));
        assert_eq!(title(b"<title> </title>"), None);
    }
}
