//! The tag at a given `<`, in a body that need not be a web page.

use memchr::memmem;

use super::element::Element;
use super::token::{Token, TokenKind, is_event_handler};
use crate::byte_set::{ByteSet, find_sequence};
use crate::bytes::{from, starts_with_ignore_case, until};
use crate::span::Span;

/// How many other tags may seem to start inside a tag, as in `<a title="<b>x</b>">`. The bound
/// keeps the time linear for a caller that tries every `<` of a body.
const MAX_INNER_TAGS: usize = 8;

const NAME_BYTES: ByteSet = ByteSet::ALPHANUMERIC.with(b"-_:");
const TAG_START: [&ByteSet; 2] = [&ByteSet::of(b"<"), &ByteSet::LETTERS.with(b"/!?")];

const COMMENT_START: &[u8] = b"<!--";
pub(super) const CDATA_START: &[u8] = b"<![CDATA[";
pub(super) const CDATA_END: &[u8] = b"]]>";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Open,
    Close,
    /// A void element, or one that closes itself.
    Empty,
    Comment,
    Cdata,
    Doctype,
    /// `<?xml …?>` and its like. PHP is code, not markup.
    Declaration,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tag<'a> {
    pub role: Role,
    /// The element, or the root element that a doctype names.
    pub name: &'a [u8],
    pub element: Element,
    /// One past the `>`. For a comment or CDATA, one past the opening delimiter.
    pub end: usize,
    token: Token,
}

impl<'a> Tag<'a> {
    /// Reads the tag whose `<` is at `at`. An attribute may hold `<`, so the next tag starts at
    /// [`end`](Self::end) or later.
    pub fn at(body: &'a [u8], at: usize) -> Option<Self> {
        Self::read(body, at, || nearby_token(body, at))
    }

    /// `next_token` gives the first token at or after `at`.
    fn read(body: &'a [u8], at: usize, next_token: impl FnOnce() -> Option<Token>) -> Option<Self> {
        let rest = from(body, at);
        let &[first, second] = rest.first_chunk()?;
        if !TAG_START[0].has(first) || !TAG_START[1].has(second) {
            return None;
        }
        for (delimiter, role) in [(COMMENT_START, Role::Comment), (CDATA_START, Role::Cdata)] {
            if rest.starts_with(delimiter) {
                let span = Span::at(at, delimiter.len());
                let token = Token { kind: TokenKind::Comment, span, name: Span::default() };
                return Some(Self::new(body, role, token));
            }
        }
        let mut token = next_token().filter(|token| token.span.start == at)?;
        let role = match token.kind {
            TokenKind::StartTag { self_closing: false } => Role::Open,
            TokenKind::StartTag { self_closing: true } => Role::Empty,
            TokenKind::EndTag => Role::Close,
            TokenKind::Doctype => Role::Doctype,
            TokenKind::Comment if starts_with_ignore_case(rest, b"<?xml") => {
                token.name = Span::at(at + "<?".len(), "xml".len());
                Role::Declaration
            }
            TokenKind::Comment | TokenKind::Unclosed => return None,
        };
        let tag = Self::new(body, role, token);
        // `<me@example.com>` and `<https://example.com>` are not meant as tags. But a browser runs
        // an event handler whatever the name is.
        let has_handler =
            || tag.attributes(body).any(|(name, value)| is_event_handler(name, value));
        (is_usual_name(tag.name) || has_handler()).then_some(tag)
    }

    fn new(body: &'a [u8], role: Role, token: Token) -> Self {
        let name = token.name.of(body);
        let element = Element::named(name);
        let role = if role == Role::Open && element == Element::Void { Role::Empty } else { role };
        Self { role, name, element, end: token.span.end, token }
    }

    /// The name and value of each attribute as written, without the quotes.
    pub fn attributes(
        &self,
        body: &'a [u8],
    ) -> impl Iterator<Item = (&'a [u8], &'a [u8])> + use<'a> {
        self.token.attributes(body)
    }

    pub fn is_html(&self) -> bool {
        self.element != Element::Unknown
    }

    /// Whether the tag can only be the beginning of a web page.
    pub fn opens_page(&self) -> bool {
        matches!(self.role, Role::Open | Role::Doctype) && self.element == Element::Page
    }

    /// One past the delimiter that closes a comment or CDATA.
    pub fn section_end(&self, body: &[u8]) -> Option<usize> {
        if self.role == Role::Cdata {
            return Some(
                self.end + memmem::find(from(body, self.end), CDATA_END)? + CDATA_END.len(),
            );
        }
        let comment = Token::next(body, self.token.span.start)?.span;
        let text = comment.of(body);
        (text.ends_with(b"-->") || text.ends_with(b"--!>")).then_some(comment.end)
    }

    /// One past the end tag that matches this start tag.
    pub fn element_end(&self, body: &[u8]) -> Option<usize> {
        if let Some(raw_text) = self.token.raw_text(body) {
            return raw_text.end;
        }
        let mut depth = 1_usize;
        let end_tag = named(body, self.name, angles(body, self.end)).find(|tag| {
            match tag.role {
                Role::Open => depth += 1,
                Role::Close => depth -= 1,
                _ => {}
            }
            depth == 0
        });
        end_tag.map(|tag| tag.end)
    }
}

/// Reads the tags of a body in order, without the bound of [`Tag::at`], behind which a handler
/// could hide. The bound applies only inside a tag that was already read, so the time stays linear.
pub(crate) struct TagReader<'a> {
    body: &'a [u8],
    read_until: usize,
}

impl<'a> TagReader<'a> {
    pub const fn new(body: &'a [u8]) -> Self {
        Self { body, read_until: 0 }
    }

    /// Reads the tag whose `<` is at `at`.
    pub fn at(&mut self, at: usize) -> Option<Tag<'a>> {
        if at < self.read_until {
            return Tag::at(self.body, at);
        }
        Tag::read(self.body, at, || {
            let token = Token::next(self.body, at);
            self.read_until = match token {
                Some(Token { span, .. }) if span.start == at => span.end,
                Some(later) => later.span.start,
                None => self.body.len(),
            };
            token
        })
    }
}

/// The first token at or after `at`, if it ends with `>` within [`MAX_INNER_TAGS`].
fn nearby_token(body: &[u8], at: usize) -> Option<Token> {
    let next_tag = |after: usize| {
        find_sequence(from(body, after + 1), TAG_START).map_or(body.len(), |it| after + 1 + it)
    };
    let read_until = |limit: usize| {
        let end = at + memchr::memrchr(b'>', Span::new(at, limit).of(body))? + 1;
        let token = Token::next(until(body, end), at)?;
        (token.kind != TokenKind::Unclosed).then_some(token)
    };
    // Nearly every tag ends before the next one starts, which saves the longer search.
    let near = next_tag(at);
    read_until(near)
        .or_else(|| read_until((0..MAX_INNER_TAGS).fold(near, |limit, _| next_tag(limit))))
}

fn is_usual_name(name: &[u8]) -> bool {
    matches!(name, [first, ..] if first.is_ascii_alphabetic())
        && name.len() <= 64
        && name.iter().all(|&byte| NAME_BYTES.has(byte))
        && !name.ends_with(b":")
}

/// The tags named `name` that begin at one of `angles`.
pub(super) fn named<'a>(
    body: &'a [u8],
    name: &'a [u8],
    angles: impl Iterator<Item = usize>,
) -> impl Iterator<Item = Tag<'a>> {
    angles
        .filter(move |&at| {
            let rest = from(body, at + 1);
            starts_with_ignore_case(rest.strip_prefix(b"/").unwrap_or(rest), name)
        })
        .filter_map(move |at| Tag::at(body, at))
        .filter(move |tag| tag.name.len() == name.len())
}

/// The offsets of every `<` at or after `start`.
pub(super) fn angles(body: &[u8], start: usize) -> impl DoubleEndedIterator<Item = usize> {
    memchr::memchr_iter(b'<', from(body, start)).map(move |at| start + at)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn attributes(text: &str) -> Vec<String> {
        let tag = Tag::at(text.as_bytes(), 0).expect("a tag");
        assert_eq!(tag.end, text.len());
        let written =
            tag.attributes(text.as_bytes()).map(|(name, value)| [name, value].join(&b'='));
        written.map(|bytes| String::from_utf8(bytes).expect("UTF-8")).collect()
    }

    #[test]
    fn attributes_are_read_as_a_browser_reads_them() {
        assert_eq!(attributes(r#"<img alt="a>b" onerror=f(1)>"#), ["alt=a>b", "onerror=f(1)"]);
        assert_eq!(attributes("<img alt='<b>a</b>'onerror=f()>"), ["alt=<b>a</b>", "onerror=f()"]);
        assert_eq!(attributes("<svg/onload=f()>"), ["onload=f()"]);
        assert_eq!(attributes("<x@y onclick=f()>"), ["onclick=f()"]);
        assert_eq!(
            attributes("<a\r\nHIDDEN\r\nhref =\r\n/?a&amp;b&lt>"),
            ["HIDDEN=", "href=/?a&amp;b&lt"]
        );
    }

    #[test]
    fn a_tag_has_a_role_and_a_name() {
        for (text, role, name) in [
            ("<a href=/x/>", Role::Open, "a"),
            ("<BR>", Role::Empty, "BR"),
            ("<s:url />", Role::Empty, "s:url"),
            ("</Div\n>", Role::Close, "Div"),
            ("<!DOCTYPE HTML PUBLIC \"x\">", Role::Doctype, "HTML"),
            ("<?xml version=\"1.0\"?>", Role::Declaration, "xml"),
        ] {
            let tag = Tag::at(text.as_bytes(), 0).expect(text);
            assert_eq!((tag.role, tag.name, tag.end), (role, name.as_bytes(), text.len()));
        }
    }

    #[test]
    fn addresses_code_and_unclosed_tags_are_not_tags() {
        for text in
            ["<me@a.example>", "<https://a.example/>", "<?php a ?>", "< a>", "</><a>", "<a b=\"c>"]
        {
            assert!(Tag::at(text.as_bytes(), 0).is_none(), "{text}");
        }
    }

    #[test]
    fn a_comment_ends_where_a_browser_ends_it() {
        for (text, end) in [("<!-->a-->", Some(5)), ("<!--a--!>b", Some(9)), ("<!--a>", None)] {
            let body = text.as_bytes();
            assert_eq!(Tag::at(body, 0).expect(text).section_end(body), end, "{text}");
        }
    }
}
