//! Directives that are written in the bytes but do not start a line, so that no parser finds them.

use memchr::memchr_iter;

use super::{GOOGLE, Key, Record};
use crate::byte_set::{ByteSet, find_sequence};
use crate::bytes::{closing_key, from, starts_with_directive, starts_with_ignore_case, until};
use crate::span::Span;

/// `Disallow` comes first because it ends in `Allow`.
const KEYS: [Key; 4] = [Key::Disallow, Key::Allow, Key::UserAgent, Key::Sitemap];

/// The last bytes of one of the [`KEYS`], perhaps with a space, and its colon.
const KEY_END: [&ByteSet; 3] = [
    &letters_from_end(2).or(letters_from_end(1)),
    &letters_from_end(1).with(b" "),
    &ByteSet::of(b":"),
];

/// The letter of each of the [`KEYS`] that is `distance` from its end, in both cases.
const fn letters_from_end(distance: usize) -> ByteSet {
    let (mut letters, mut keys) = (ByteSet::of(b""), KEYS.as_slice());
    while let [key, rest @ ..] = keys {
        let letter = key.name().as_bytes()[key.name().len() - distance];
        letters = letters.with(&[letter, letter.to_ascii_uppercase()]);
        keys = rest;
    }
    letters
}

/// Every properly spelt `Key: value` in `within`, wherever it starts: behind a NUL, glued to foreign
/// bytes, or run together with another. A value is one word of visible text, and must suit its key.
pub fn buried_records(body: &[u8], within: Span) -> impl Iterator<Item = Record> {
    let mut rest = within;
    let colons = std::iter::from_fn(move || {
        rest.start += find_sequence(rest.of(body), KEY_END)? + KEY_END.len();
        Some(rest.start - 1)
    });
    let mut keys = colons.filter_map(move |colon| key_before(body, within.start, colon)).peekable();
    let records = std::iter::from_fn(move || {
        let (key, spelling, colon) = keys.next()?;
        let end = keys.peek().map_or(within.end, |(_, next, _)| next.start);
        let value = first_word(body, Span::new(colon + 1, end));
        Some(Record { key, spelling, has_colon: true, value })
    });
    records.filter(|record| is_plausible(record.key, record.value.of(body)))
}

/// Where each well-known key in `span` starts that a colon and a fitting value follow.
pub fn key_offsets(body: &[u8], span: Span) -> impl Iterator<Item = usize> {
    let text = span.of(body);
    memchr_iter(b':', text).filter_map(move |colon| {
        let start = closing_key(until(text, colon))?;
        let key_is = |key: &[u8]| starts_with_ignore_case(from(text, start), key);
        // `/wiki/Sitemap:Index` is a path, and so is `/search?q=allow:all`.
        let has_fitting_value = match from(text, colon + 1) {
            [] => {
                matches!(until(text, start).trim_ascii_end(), [] | [_] | [.., b':'])
                    || key_is(b"disallow")
            }
            [b' ' | b'\t' | b'/' | b'*', ..] => true,
            [b'\\', ..] => key_is(b"disallow"),
            value @ [first, ..] => {
                key_is(b"user")
                    || starts_with_directive(value)
                    || (key_is(b"crawl") && first.is_ascii_digit())
                    || starts_with_ignore_case(value, b"http")
            }
        };
        has_fitting_value.then_some(span.start + start)
    })
}

#[inline]
fn key_before(body: &[u8], start: usize, colon: usize) -> Option<(Key, Span, usize)> {
    let before = Span::new(start, colon).of(body);
    let before = before.strip_suffix(b" ").unwrap_or(before);
    KEYS.into_iter().find_map(|key| {
        let name = key.name().as_bytes();
        let at = before.len().checked_sub(name.len())?;
        let spelling = Span::at(start + at, name.len());
        let is_key = starts_with_ignore_case(from(before, at), name)
            && !(key == Key::Allow && negates(until(before, at)));
        is_key.then_some((key, spelling, colon))
    })
}

/// Whether `lead` makes the `allow` after it mean the opposite: `Dsiallow`, `Dis allow`, `Do not allow`.
fn negates(lead: &[u8]) -> bool {
    let near = from(lead, lead.len().saturating_sub(16));
    let is_joint = |byte: &&u8| b" -_".contains(byte) || !byte.is_ascii();
    let near = until(near, near.len() - near.iter().rev().take_while(is_joint).count());
    // A path may end in any letters.
    let word = near.rsplit(|byte| !byte.is_ascii_graphic()).next().unwrap_or_default();
    let is_dis = |byte: &u8| b"dis".contains(&byte.to_ascii_lowercase());
    (matches!(word.len(), 2..=4) && word.iter().all(is_dis))
        || ["no", "not", "dont", "don't", "donot", "never", "un"]
            .iter()
            .any(|negation| word.eq_ignore_ascii_case(negation.as_bytes()))
}

fn first_word(body: &[u8], span: Span) -> Span {
    let gap = span.of(body).iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    let rest = Span::new(span.start + gap, span.end);
    let is_visible = |byte: &&u8| **byte > b' ' && !matches!(byte, b'#' | b'<' | 0x7f);
    let word = Span::at(rest.start, rest.of(body).iter().take_while(is_visible).count());
    let valid = word.of(body).utf8_chunks().next().map_or(0, |chunk| chunk.valid().len());
    GOOGLE.trim(body, Span::at(word.start, valid))
}

fn is_plausible(key: Key, value: &[u8]) -> bool {
    match (key, value.first()) {
        (Key::UserAgent, Some(first)) => *first == b'*' || first.is_ascii_alphanumeric(),
        (Key::Sitemap, _) => value.starts_with(b"http") || value.starts_with(b"/"),
        (Key::Disallow, None) => true,
        (_, first) => matches!(first, Some(b'/' | b'*')),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(line: &[u8]) -> Vec<(Key, &[u8])> {
        let records = buried_records(line, Span::at(0, line.len()));
        records.map(|record| (record.key, record.value.of(line))).collect()
    }

    #[test]
    fn finds_directives_that_lost_their_line_breaks() {
        assert_eq!(
            found(b"JUNK\x1f\0\0\0User-agent: *Disallow: /aAllow:/a/b\xff\0data"),
            [(Key::UserAgent, &b"*"[..]), (Key::Disallow, b"/a"), (Key::Allow, b"/a/b")]
        );
    }

    #[test]
    fn prose_and_code_are_not_directives() {
        assert_eq!(found(b"we do not allow: anything; {sitemap: true, allow:1}"), []);
    }
}
