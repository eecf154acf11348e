//! What crawler-commons does to a whole file before it reads lines: it decodes UTF-16, and strips
//! HTML tags. Spans still count bytes of the body.

use std::borrow::Cow;

use memchr::memchr;
use regex::bytes::regex;

use super::{Breaks, Ending, Profile, Record, Stripping};
use crate::bytes::{from, until};
use crate::span::Span;

/// How one parser gets from the bytes of one body to the text in which it looks for directives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Recoding {
    /// Set if it reads the body as UTF-16.
    pub utf16: Option<ByteOrder>,
    pub tags: Tags,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ByteOrder {
    Little,
    Big,
}

/// What becomes of HTML tags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tags {
    /// They are text like any other.
    #[default]
    Kept,
    /// Those that end on their own line are removed.
    Stripped,
    /// The body is HTML without `user-agent:`, so the parser reads none of it.
    Page,
}

impl Recoding {
    #[inline]
    pub fn of(profile: &Profile, body: &[u8]) -> Self {
        let utf16 = match body {
            [0xff, 0xfe, ..] if profile.reads_utf16 => Some(ByteOrder::Little),
            [0xfe, 0xff, ..] if profile.reads_utf16 => Some(ByteOrder::Big),
            _ => None,
        };
        let decoding = Self { utf16, tags: Tags::Kept };
        match profile.stripping {
            Stripping::Never => decoding,
            stripping => Self { utf16, tags: Tags::of(&decoding.apply(body), stripping) },
        }
    }

    /// Whether the parser reads the bytes as they are.
    #[inline]
    pub fn is_none(self) -> bool {
        self == Self::default()
    }

    /// The text that the parser holds for `bytes`, which lie within one line.
    #[inline]
    pub fn apply(self, bytes: &[u8]) -> Cow<'_, [u8]> {
        if self.changes(bytes) {
            self.kept_chars(bytes).map(|(_, c)| c).collect::<String>().into_bytes().into()
        } else {
            bytes.into()
        }
    }

    /// Where a `part` of what [`apply`](Self::apply) makes of `line` lies in `body`.
    pub(super) fn locate(self, body: &[u8], line: Span, part: Span) -> Span {
        let bytes = line.of(body);
        if !self.changes(bytes) {
            return part.shift(line.start);
        }
        let (mut offset, mut start, mut end) = (0, None, 0);
        for (span, c) in self.kept_chars(bytes) {
            if offset >= part.end {
                break;
            }
            start = start.or((offset >= part.start).then_some(span.start));
            (offset, end) = (offset + c.len_utf8(), span.end);
        }
        Span::new(start.unwrap_or(end), end).shift(line.start)
    }

    /// The record that `profile` finds in `content`, which is trimmed and has no comment.
    pub fn split(self, profile: &Profile, body: &[u8], content: Span) -> Option<Record> {
        let text = self.apply(content.of(body));
        let record = profile.split(&text, Span::at(0, text.len()))?;
        let locate = |part| self.locate(body, content, part);
        Some(Record { spelling: locate(record.spelling), value: locate(record.value), ..record })
    }

    /// The first tag in `span` that the parser strips.
    pub fn first_tag(self, body: &[u8], span: Span) -> Option<Span> {
        let bytes = span.of(body);
        let mut end = 0;
        let kept = self.kept_chars(bytes).map(|(span, _)| span).chain([Span::at(bytes.len(), 0)]);
        let mut gaps =
            kept.map(|next| Span::new(std::mem::replace(&mut end, next.end), next.start));
        gaps.find(|gap| !gap.is_empty()).map(|tag| tag.shift(span.start))
    }

    /// How many bytes a byte order mark takes at the start of the body.
    pub(super) fn bom_len(self) -> Option<usize> {
        self.utf16.map(|_| 2)
    }

    /// The length of the first line of `bytes`, and what ends it.
    pub(super) fn first_line(self, breaks: Breaks, bytes: &[u8]) -> (usize, Ending) {
        if self.utf16.is_none() {
            return breaks.first_line(bytes);
        }
        let mut chars = self.chars(bytes);
        let is_break = |c| matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
        match (chars.find(|&(_, c)| is_break(c)), chars.next()) {
            (Some((span, '\r')), Some((_, '\n'))) => (span.start, Ending::WideCrLf),
            (Some((span, '\n')), _) => (span.start, Ending::WideLf),
            (Some((span, _)), _) => (span.start, Ending::WideOther),
            (None, _) => (bytes.len(), Ending::EndOfFile),
        }
    }

    #[inline]
    fn changes(self, bytes: &[u8]) -> bool {
        self.utf16.is_some() || (self.tags == Tags::Stripped && memchr(b'<', bytes).is_some())
    }

    /// The characters of `bytes` outside tags. A tag is `<`, something, and the next `>`.
    fn kept_chars(self, bytes: &[u8]) -> impl Iterator<Item = (Span, char)> {
        let closers = || self.chars(bytes).filter(|&(_, c)| c == '>').map(|(span, _)| span.start);
        let last_closer = (self.tags == Tags::Stripped).then(|| closers().last()).flatten();
        let mut in_tag = false;
        self.chars(bytes).filter(move |&(span, c)| {
            if in_tag {
                in_tag = c != '>';
                return false;
            }
            in_tag = c == '<'
                && last_closer.is_some_and(|closer| closer > span.start)
                && self.first_char(from(bytes, span.end)).is_some_and(|(next, _)| next != '>');
            !in_tag
        })
    }

    fn chars(self, bytes: &[u8]) -> impl Iterator<Item = (Span, char)> {
        let mut offset = 0;
        std::iter::from_fn(move || {
            let (c, len) = self.first_char(from(bytes, offset))?;
            offset += len;
            Some((Span::new(offset - len, offset), c))
        })
    }

    /// The character that `bytes` start with, and its length in bytes.
    fn first_char(self, bytes: &[u8]) -> Option<(char, usize)> {
        const REPLACEMENT: char = char::REPLACEMENT_CHARACTER;
        let head = until(bytes, 4);
        let Some(order) = self.utf16 else {
            let chunk = head.utf8_chunks().next()?;
            let valid = chunk.valid().chars().next().map(|c| (c, c.len_utf8()));
            return valid.or(Some((REPLACEMENT, chunk.invalid().len())));
        };
        let units = head.as_chunks().0.iter().map(|&unit| match order {
            ByteOrder::Little => u16::from_le_bytes(unit),
            ByteOrder::Big => u16::from_be_bytes(unit),
        });
        match char::decode_utf16(units).next() {
            Some(Ok(c)) => Some((c, 2 * c.len_utf16())),
            _ => (!head.is_empty()).then_some((REPLACEMENT, head.len().min(2))),
        }
    }
}

impl Tags {
    fn of(text: &[u8], stripping: Stripping) -> Self {
        if stripping != Stripping::Always && page_tag(text).is_none() {
            Self::Kept
        } else if regex!("(?i-u)user-agent:").is_match(text) {
            Self::Stripped
        } else {
            Self::Page
        }
    }
}

/// The first tag that makes crawler-commons take `text` for HTML. One with attributes does not.
pub(crate) fn page_tag(text: &[u8]) -> Option<Span> {
    // Most files have no tag, and need not wait for the pattern to compile.
    memchr(b'<', text)?;
    let tag = regex!(r"(?i-u)<(?:html|head|body)\s*>").find(text)?;
    Some(Span::new(tag.start(), tag.end()))
}
