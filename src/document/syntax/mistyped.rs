//! Keys that are misspelt or lack their colon.

use crate::bytes::{from, starts_with_ignore_case};
use crate::keys::{KNOWN_KEYS, KnownKey};
use crate::parser::grammar::is_token_byte;
use crate::parser::{Key, Record};
use crate::span::Span;

/// The directive that a line was meant to be.
#[derive(Clone, Copy, Debug)]
pub struct Mistyped {
    /// The key as it should be spelt.
    pub name: &'static str,
    pub key: Key,
    /// The key as it is written.
    pub spelling: Span,
    pub has_colon: bool,
    pub value: Span,
}

impl Mistyped {
    /// Takes the first word of `content` for the key, or the first two, as in `User agent`.
    pub(super) fn of(body: &[u8], content: Span) -> Option<Self> {
        let text = content.of(body);
        let word_end = |start| {
            let letters = from(text, start).iter().take(20);
            start + letters.take_while(|&&byte| is_token_byte(byte)).count()
        };
        let first_end = word_end(0);
        let gap = from(text, first_end).iter().take(3).take_while(|byte| b" -.".contains(byte));
        let key_lengths = [first_end, word_end(first_end + gap.count())];
        let guesses = key_lengths.into_iter().filter_map(|len| Self::split(body, content, len));
        guesses.min_by_key(|&(_, typos)| typos).map(|(mistyped, _)| mistyped)
    }

    /// `Sitemap 2:` and `Sitemap-news:` do for Google what their author wanted.
    pub(super) fn numbered_sitemap(body: &[u8], record: Record) -> Option<Self> {
        let Record { key, spelling, has_colon, value } = record;
        (key == Key::Sitemap && starts_with_ignore_case(value.of(body), b"http")).then_some(Self {
            name: key.spelling(),
            key,
            spelling,
            has_colon,
            value,
        })
    }

    /// The directive whose key is the first `key_len` bytes of `content`, and its number of typos.
    fn split(body: &[u8], content: Span, key_len: usize) -> Option<(Self, usize)> {
        let spelling = Span::at(content.start, key_len);
        let (name, key, typos) = nearest_key(spelling.of(body))?;
        let (has_colon, value) =
            match Span::new(spelling.end, content.end).of(body).trim_ascii_start() {
                [b':', value @ ..] => (true, value),
                [b';' | b'=' | b',' | b'-' | b'.', value @ ..] | value => (false, value),
            };
        let value = Span::new(content.end - value.trim_ascii_start().len(), content.end);
        let mistyped = Self { name, key, spelling, has_colon, value };
        // Many words are one letter from `Allow`, and none from the longer keys.
        let is_unmistakable = has_colon && typos <= 1 && key != Key::Allow;
        (is_unmistakable || mistyped.has_fitting_value(body, typos)).then_some((mistyped, typos))
    }

    fn has_fitting_value(&self, body: &[u8], typos: usize) -> bool {
        let mut words = self.value.of(body).split(u8::is_ascii_whitespace);
        let first = words.next().unwrap_or_default();
        match self.key {
            _ if first.is_empty() => self.has_colon || (typos == 0 && self.key.is_rule()),
            Key::UserAgent => self.has_colon || first == b"*" || words.next().is_none(),
            Key::CrawlDelay | Key::RequestRate | Key::VisitTime => {
                first.first().is_some_and(u8::is_ascii_digit)
            }
            Key::Other if self.has_colon => true,
            _ => first.contains(&b'/') || first.starts_with(b"*"),
        }
    }
}

/// The known key that is fewest typos from `spelling`, with that number, if any is near.
fn nearest_key(spelling: &[u8]) -> Option<(&'static str, Key, usize)> {
    if spelling.len() < 4 || !spelling.first().is_some_and(u8::is_ascii_alphabetic) {
        return None;
    }
    let letters = |text: &[u8]| -> String {
        let letters = text.iter().filter(|byte| byte.is_ascii_alphabetic());
        letters.map(|byte| char::from(byte.to_ascii_lowercase())).collect()
    };
    let written = letters(spelling);
    // A key such as `Host` is too like other words, and so is one with both its ends wrong.
    let is_candidate = |known: &&KnownKey| {
        let (name, written) = (known.name.as_bytes(), written.as_bytes());
        known.is_distinctive && (name.first() == written.first() || name.last() == written.last())
    };
    let near = KNOWN_KEYS.iter().filter(is_candidate).filter_map(|known| {
        let proper = letters(known.name.as_bytes());
        let is_inflected = matches!(written.strip_prefix(&proper), Some("ed" | "ing"));
        let typos = if is_inflected { 1 } else { strsim::osa_distance(&written, &proper) };
        (typos <= proper.len().div_ceil(7)).then_some((known.spelling, known.key, typos))
    });
    near.min_by_key(|&(_, _, typos)| typos)
}
