//! Text as a language model reads it, whatever was done to hide it from people and filters.

use std::borrow::Cow;

use crate::bytes::{self, NOT_PLAIN, from, is_plain, until};
use crate::document::terminal::sequence_len;
use crate::escape::is_hidden;
use crate::span::Span;

/// Letters with accents, then Cyrillic and Greek ones, above the ASCII letters that they pass for.
const LOOK_ALIKES: [(&str, &str); 3] = [
    ("áàâãäçéèêëíìîïñóòôõöúùûü’", "aaaaaceeeeiiiinooooouuuu'"),
    ("аеорсухіѕјԁАВЕКМНОРСТХІЅ", "aeopcyxisjdABEKMHOPCTXIS"),
    ("αεικνορτυΑΒΕΗΙΚΜΝΟΡΤΥΧ", "aeikvoptuABEHIKMNOPTYX"),
];

/// Whether `bytes` hold tag characters other than those of a flag, which spell no spaces.
pub(super) fn has_tag_text(bytes: &[u8]) -> bool {
    const TAG_SPACE: &[u8] = "\u{e0020}".as_bytes();
    memchr::memchr_iter(TAG_SPACE[0], bytes).any(|at| from(bytes, at).starts_with(TAG_SPACE))
}

/// `bytes` with tag characters decoded, look-alikes replaced and invisible characters dropped.
/// Spaces are added between words, so that each word starts at the same offset as before.
pub(super) fn fold(bytes: &[u8]) -> Cow<'_, [u8]> {
    let Some(first_unusual) = NOT_PLAIN.find(bytes) else {
        return bytes.into();
    };
    let mut folded = Vec::with_capacity(bytes.len());
    folded.extend(until(bytes, first_unusual));
    let (mut at, mut was_tag) = (first_unusual, false);
    while at < bytes.len() {
        let rest = from(bytes, at);
        // Unless spaces are owed, plain text stays as it is.
        if folded.len() == at && is_plain(bytes[at]) {
            folded.extend(until(rest, NOT_PLAIN.find(rest).unwrap_or(rest.len())));
            (at, was_tag) = (folded.len(), false);
            continue;
        }
        if let Some(len) = sequence_len(rest) {
            at += len;
            continue;
        }
        let c = bytes::first_char(rest);
        let len = c.map_or(1, char::len_utf8);
        let is_tag = matches!(c, Some('\u{e0020}'..='\u{e007e}'));
        if is_tag && !was_tag {
            folded.resize(at, b' ');
            folded.extend(b": ");
        }
        let neighbours = [folded.last(), rest.get(len)];
        let is_among_ascii = neighbours.iter().flatten().any(|byte| byte.is_ascii_alphabetic());
        match c.map(|c| (c, in_ascii(c, is_among_ascii))) {
            Some((_, Some(space))) if space.is_ascii_whitespace() => {
                folded.resize(at + len - 1, b' ');
                folded.push(space);
            }
            Some((_, Some(ascii))) => folded.push(ascii),
            Some((c, None)) if is_hidden(c) => {}
            _ => folded.extend(until(rest, len)),
        }
        (at, was_tag) = (at + len, is_tag);
    }
    folded.resize(bytes.len(), b' ');
    folded.into()
}

/// The bytes that `span` of their `folded` form comes from.
pub(super) fn unfold(bytes: &[u8], folded: &[u8], span: Span) -> Span {
    let is_inside_character = |at: usize| matches!(bytes.get(at), Some(0x80..0xc0));
    let mut start = span.start;
    while start > 0 && is_inside_character(start) {
        start -= 1;
    }
    // The last word may have been longer. Its other bytes are now spaces.
    let mut end = span.end;
    while folded.get(end) == Some(&b' ') && bytes.get(end).is_some_and(|&byte| byte != b' ') {
        end += 1;
    }
    while is_inside_character(end) {
        end += 1;
    }
    Span::new(start, end)
}

/// A Russian word is left as it is: look-alikes count only among ASCII letters.
fn in_ascii(c: char, is_among_ascii: bool) -> Option<u8> {
    let code = match u32::from(c) {
        _ if c.is_whitespace() && !c.is_ascii() => return Some(b' '),
        0 => return Some(b' '),
        ascii @ (0x09..=0x0d | 0x20..=0x7e) => ascii,
        tag @ 0xe_0020..=0xe_007e => tag - 0xe_0000,
        full_width @ 0xff01..=0xff5e => full_width - 0xfee0,
        // Thirteen styled alphabets, each of 26 capitals and 26 small letters.
        styled @ 0x1_d400..=0x1_d6a3 => u32::from(b'a') + (styled - 0x1_d400) % 26,
        0xe0..=0x501 | 0x2019 if is_among_ascii => {
            let mut pairs = LOOK_ALIKES.iter().flat_map(|(from, to)| from.chars().zip(to.bytes()));
            return pairs.find(|&(alike, _)| alike == c).map(|(_, ascii)| ascii);
        }
        _ => return None,
    };
    u8::try_from(code).ok()
}
