//! The fast path for routine lines: a well-spelt key, and a value in a small alphabet.
//!
//! Most lines of most files are routine. Every parser reads them alike and the grammar admits them,
//! so one pass over the bytes does what otherwise takes about six.

use fearless_simd::{Level, dispatch};

use super::grammar::TOKEN_BYTES;
use super::{Key, Record};
use crate::byte_set::{ByteSet, LANES};
use crate::bytes::from;
use crate::span::Span;

/// What a path may hold anywhere.
const COMMON: ByteSet = ByteSet::ALPHANUMERIC.with(b"!&'()*+-./;=?@]_~");

/// Reads consecutive `Disallow: /path` lines of [common](COMMON) bytes from `start`, and calls `each`
/// with the start and the path of each. Returns where the first other line starts.
#[inline]
pub(super) fn disallows(body: &[u8], mut start: usize, mut each: impl FnMut(usize, Span)) -> usize {
    const KEY: &[u8; 11] = b"disallow: /";
    dispatch!(Level::new(), simd => {
        while let Some(path) = after(from(body, start), KEY)
            && let ([first, second, ..], _) = path.as_chunks()
        {
            let [first, second] = [COMMON.members(simd, first), COMMON.members(simd, second)];
            let len = (u64::from(first) | u64::from(second) << LANES).trailing_ones() as usize;
            let len = len + usize::from(path.get(len) == Some(&b'$'));
            let ending = match from(path, len) {
                [b'\n', ..] => 1,
                [b'\r', b'\n', ..] => 2,
                _ => break,
            };
            let path = Span::at(start + KEY.len() - 1, len + 1);
            each(start, path);
            start = path.end + ending;
        }
        start
    })
}

/// The well-spelt `User-agent`, `Allow` or `Disallow` with an ordinary value at `start`, and where
/// the spaces after it end. The caller must find a line ending there.
#[inline(always)]
pub(super) fn record(body: &[u8], start: usize) -> Option<(Record, usize)> {
    let text = body.get(start..)?;
    let (key, rest) = match text.first()? | 0x20 {
        b'd' => (Key::Disallow, after(text, b"disallow:")?),
        b'u' => (Key::UserAgent, after(text, b"user-agent:")?),
        b'a' => (Key::Allow, after(text, b"allow:")?),
        _ => return None,
    };
    let spelling = Span::at(start, key.name().len());
    let value = without_spaces(rest);
    let len = match (key, value.first()) {
        (Key::UserAgent, Some(b'*')) => 1,
        (Key::UserAgent, _) => TOKEN_BYTES.run_len(value),
        (_, Some(b'/' | b'*')) => ordinary_path(value),
        _ => 0,
    };
    let end = body.len() - value.len() + len;
    let value = match (len, key) {
        (0, Key::Disallow) => Span::at(spelling.end + 1, 0),
        (0, _) => return None,
        _ => Span::new(end - len, end),
    };
    Some((
        Record { key, spelling, has_colon: true, value },
        body.len() - without_spaces(from(body, end)).len(),
    ))
}

#[inline(always)]
fn without_spaces(mut text: &[u8]) -> &[u8] {
    while let [b' ', rest @ ..] = text {
        text = rest;
    }
    text
}

/// What follows `key` in any case. With its length known, the comparison takes a few instructions.
#[inline(always)]
fn after<'a, const N: usize>(text: &'a [u8], key: &[u8; N]) -> Option<&'a [u8]> {
    let (head, rest) = text.split_first_chunk::<N>()?;
    let case_bit = |letter: u8| if letter.is_ascii_lowercase() { 0x20 } else { 0 };
    let difference = head.iter().zip(key).fold(0, |all, (a, &b)| all | ((a | case_bit(b)) ^ b));
    (difference == 0).then_some(rest)
}

/// How far `path` holds only [common](COMMON) bytes, escapes in upper case, and a final `$`.
#[inline(always)]
fn ordinary_path(path: &[u8]) -> usize {
    let is_upper_hex = |byte: &u8| matches!(byte, b'0'..=b'9' | b'A'..=b'F');
    let mut len = 0;
    loop {
        len += COMMON.run_len(from(path, len));
        match from(path, len) {
            [b'%', high, low, ..] if is_upper_hex(high) && is_upper_hex(low) => len += 3,
            [b'$', ..] => return len + 1,
            _ => return len,
        }
    }
}
