//! The pieces from which every parser's percent-encoding is put together.

use std::borrow::Cow;

use percent_encoding::percent_encode_byte;

use crate::byte_set::ByteSet;

pub const NOT_GRAPHIC: ByteSet = ByteSet::range(b'!', b'~').complement();
/// All but the unreserved characters of RFC 3986.
pub const NOT_UNRESERVED: ByteSet = ByteSet::ALPHANUMERIC.with(b"-._~").complement();

/// A byte of a URL, and whether it was written as `%XX`.
#[derive(Clone, Copy)]
pub struct Octet {
    pub byte: u8,
    pub escaped: bool,
}

/// The octets that `text` stands for. A `%` without two hex digits stands for itself.
pub fn octets(mut text: &[u8]) -> impl Iterator<Item = Octet> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16).and_then(|n| u8::try_from(n).ok());
    std::iter::from_fn(move || {
        if let [b'%', high, low, rest @ ..] = text
            && let (Some(high), Some(low)) = (digit(high), digit(low))
        {
            text = rest;
            return Some(Octet { byte: high << 4 | low, escaped: true });
        }
        text.split_off_first().map(|&byte| Octet { byte, escaped: false })
    })
}

/// Writes each octet of `text` again, as `%XX` where `escapes` says so.
pub fn respell(text: &[u8], mut escapes: impl FnMut(Octet) -> bool) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    for octet in octets(text) {
        push(&mut out, octet.byte, escapes(octet));
    }
    out
}

/// Upper-cases the escapes of `text` and escapes the bytes in `set`. Nothing is decoded.
#[inline]
pub fn tidy<'a>(text: Cow<'a, [u8]>, set: &ByteSet) -> Cow<'a, [u8]> {
    if set.or(const { ByteSet::of(b"%") }).find(&text).is_some() {
        return respell(&text, |octet| octet.escaped || set.has(octet.byte)).into();
    }
    text
}

/// Escapes the bytes in `set`, taking `%` for a byte like any other.
pub fn encode(text: &[u8], set: &ByteSet) -> Vec<u8> {
    let escaped = text.iter().filter(|&&byte| set.has(byte)).count();
    let mut out = Vec::with_capacity(text.len() + 2 * escaped);
    for &byte in text {
        push(&mut out, byte, set.has(byte));
    }
    out
}

/// Decodes every escape but those of the bytes in `kept`.
pub fn decode(text: &[u8], kept: &[u8]) -> Vec<u8> {
    respell(text, |octet| octet.escaped && kept.contains(&octet.byte))
}

#[inline]
fn push(out: &mut Vec<u8>, byte: u8, escaped: bool) {
    if escaped {
        out.extend_from_slice(percent_encode_byte(byte).as_bytes());
    } else {
        out.push(byte);
    }
}
