//! The escapes of strings in JSON, JavaScript, Python and the shells.

use std::iter;

use memchr::memchr;

use super::output::Output;
use crate::bytes::{from, until};
use crate::span::Span;

/// What an escape stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Escape {
    Char(char),
    /// `\xe9` or `\351`: a byte in a string of bytes, and otherwise a character of Latin-1.
    Byte(u8),
    /// A backslash before a line break.
    Nothing,
    /// No language has it, or they disagree.
    Unknown,
}

/// The escapes in `span`, each with its bytes.
pub(super) fn escapes(bytes: &[u8], span: Span) -> impl Iterator<Item = (Span, Escape)> {
    let (bytes, mut next) = (until(bytes, span.end), span.start);
    iter::from_fn(move || {
        let at = next + memchr(b'\\', from(bytes, next))?;
        let (len, escape) = parse(from(bytes, at + 1)).unwrap_or((0, Escape::Unknown));
        next = at + 1 + len;
        Some((Span::new(at, next), escape))
    })
}

/// Writes what each known escape in `span` stands for.
pub(super) fn unescape(output: &mut Output<'_>, bytes: &[u8], span: Span, is_bytes: bool) {
    for (span, escape) in escapes(bytes, span) {
        match escape {
            Escape::Char(c) => output.replace_with_char(span, c),
            Escape::Byte(byte) if is_bytes => output.replace(span, [byte]),
            Escape::Byte(byte) => output.replace_with_char(span, byte.into()),
            Escape::Nothing => output.delete(span),
            Escape::Unknown => {}
        }
    }
}

/// The escape that follows a backslash, and its length.
fn parse(text: &[u8]) -> Option<(usize, Escape)> {
    let single = |c: char| Some((1, Escape::Char(c)));
    match *text {
        [b'n', ..] => single('\n'),
        [b'r', ..] => single('\r'),
        [b't', ..] => single('\t'),
        [b'a', ..] => single('\x07'),
        [b'b', ..] => single('\x08'),
        [b'f', ..] => single('\x0c'),
        [b'v', ..] => single('\x0b'),
        [byte @ (b'\\' | b'/' | b'"' | b'\'' | b'`' | b'$'), ..] => single(byte.into()),
        [b'\r', b'\n', ..] => Some((2, Escape::Nothing)),
        [b'\n', ..] => Some((1, Escape::Nothing)),
        [b'x', ..] => Some((3, Escape::Byte(number(text.get(1..3)?, 16)?.try_into().ok()?))),
        [b'0'..=b'7', ..] => {
            let len = text.iter().take(3).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
            Some((len, Escape::Byte(number(until(text, len), 8)?.try_into().ok()?)))
        }
        [b'u', b'{', ..] => {
            let end = memchr(b'}', until(text, 9))?;
            Some((end + 1, code_point(number(text.get(2..end)?, 16)?)))
        }
        [b'u', ..] => utf16(text),
        [b'U', ..] => Some((9, code_point(number(text.get(1..9)?, 16)?))),
        _ => None,
    }
}

/// `u00e9`, or a pair of surrogates: `ud83e\udd16`.
fn utf16(text: &[u8]) -> Option<(usize, Escape)> {
    let unit = |text: &[u8]| u16::try_from(number(text.strip_prefix(b"u")?.get(..4)?, 16)?).ok();
    let second = from(text, 5).strip_prefix(b"\\").and_then(unit);
    let c = char::decode_utf16([unit(text)?].into_iter().chain(second)).next()?;
    let c = c.unwrap_or(char::REPLACEMENT_CHARACTER);
    Some((6 * c.len_utf16() - 1, Escape::Char(c)))
}

fn code_point(value: u32) -> Escape {
    Escape::Char(char::from_u32(value).unwrap_or(char::REPLACEMENT_CHARACTER))
}

fn number(digits: &[u8], radix: u32) -> Option<u32> {
    let digits = str::from_utf8(digits).ok().filter(|digits| !digits.starts_with('+'))?;
    u32::from_str_radix(digits, radix).ok()
}
