//! Splitting the content of a line into key and value.

use std::borrow::Cow;

use memchr::{memchr, memchr2};

use super::{Key, KeyMatch, Profile, Record, Separator};
use crate::byte_set::ByteSet;
use crate::bytes::{from, starts_with_ignore_case};
use crate::span::Span;

impl Profile {
    /// The record that this parser finds in `content`, which is trimmed and has no comment.
    #[inline]
    pub(crate) fn split(&self, body: &[u8], content: Span) -> Option<Record> {
        let colon = memchr(b':', content.of(body)).map(|at| content.start + at);
        let by_colon = colon.map(|colon| self.split_at(body, content, Span::at(colon, 1)));
        match self.separator {
            Separator::Colon => by_colon.filter(|record| !record.spelling.is_empty()),
            Separator::ColonOrTwoWords => by_colon
                .or_else(|| self.two_words(body, content))
                .filter(|record| !record.spelling.is_empty()),
            Separator::ColonOrKnownKey => {
                let ends_key = |colon: usize| {
                    let mut rest = self.units(body, Span::new(colon + 1, content.end));
                    rest.next().is_none_or(|(_, is_space)| is_space)
                };
                let is_known = by_colon.is_some_and(|record| record.key != Key::Other);
                if is_known || colon.is_some_and(ends_key) {
                    return by_colon;
                }
                self.known_key_then_space(body, content).or(by_colon)
            }
            Separator::AfterKnownKey => self
                .after_known_key(body, content)
                .or(by_colon.map(|record| Record { key: Key::Other, ..record })),
        }
    }

    fn split_at(&self, body: &[u8], content: Span, separator: Span) -> Record {
        let spelling = self.trim(body, Span::new(content.start, separator.start));
        Record {
            key: self.key(spelling.of(body)),
            spelling,
            has_colon: separator.of(body) == b":",
            value: self.trim(body, Span::new(separator.end, content.end)),
        }
    }

    fn two_words(&self, body: &[u8], content: Span) -> Option<Record> {
        let text = content.of(body);
        let gap = memchr2(b' ', b'\t', text)?;
        let mut second = text.iter().skip(gap).skip_while(|byte| matches!(byte, b' ' | b'\t'));
        let has_third = second.any(|byte| matches!(byte, b' ' | b'\t'));
        (!has_third).then(|| self.split_at(body, content, Span::at(content.start + gap, 1)))
    }

    fn after_known_key(&self, body: &[u8], content: Span) -> Option<Record> {
        let text = content.of(body);
        let mut starting = self
            .spellings
            .iter()
            .filter(|(name, _)| starts_with_ignore_case(text, name.as_bytes()));
        starting.find_map(|(name, _)| {
            let gap = const { ByteSet::of(b" \t") }.run_len(from(text, name.len()));
            let separator = match text.get(name.len() + gap)? {
                b':' => Span::at(name.len() + gap, 1),
                _ if gap > 0 => Span::at(name.len(), gap),
                _ => return None,
            };
            Some(self.split_at(body, content, separator.shift(content.start)))
        })
    }

    /// A key of one or two words, however much white space separates them.
    fn known_key_then_space(&self, body: &[u8], content: Span) -> Option<Record> {
        let mut joined = Vec::new();
        self.words(body, content).take(2).find_map(|word| {
            joined.extend_from_slice(word.of(body));
            let key = self.key(&joined);
            joined.push(b' ');
            (key != Key::Other).then(|| Record {
                key,
                spelling: Span::new(content.start, word.end),
                has_colon: false,
                value: self.trim(body, Span::new(word.end, content.end)),
            })
        })
    }

    /// The value of `record` as this parser holds it.
    #[inline]
    pub fn value<'a>(&self, body: &'a [u8], record: Record) -> Cow<'a, [u8]> {
        if record.has_colon || self.separator != Separator::ColonOrKnownKey {
            return self.decoding.apply(record.value.of(body));
        }
        // It split the line into words, and joins them again.
        let mut joined = Vec::new();
        for word in self.words(body, record.value) {
            joined.extend(self.decoding.apply(word.of(body)).iter().chain(b" "));
        }
        joined.pop();
        joined.into()
    }

    /// What this parser takes a key spelt this way for.
    pub fn key(&self, spelling: &[u8]) -> Key {
        let spelling = self.decoding.apply(spelling);
        let initial = spelling.first().map(u8::to_ascii_lowercase);
        let known = self.spellings.iter().find(|(name, _)| {
            name.bytes().next() == initial
                && (self.key_match == KeyMatch::Prefix || spelling.len() == name.len())
                && starts_with_ignore_case(&spelling, name.as_bytes())
        });
        known.map_or(Key::Other, |&(_, key)| key)
    }
}
