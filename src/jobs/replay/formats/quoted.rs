//! Fields in double quotes, with backslash escapes.

use std::borrow::Cow;

use memchr::{memchr, memchr2};

/// The next field in quotes, still escaped, and what follows it. `None` if the line ends in it.
pub fn next_field(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let text = text.get(memchr(b'"', text)? + 1..)?;
    let mut end = 0;
    loop {
        end += memchr2(b'"', b'\\', text.get(end..)?)?;
        match text.split_at(end) {
            (field, [b'"', rest @ ..]) => return Some((field, rest)),
            _ => end += 2,
        }
    }
}

/// Undoes nginx's `\x22`, and Apache's `\"` and `\t` too.
pub fn unescape(mut field: &[u8]) -> Cow<'_, [u8]> {
    if !field.contains(&b'\\') {
        return field.into();
    }
    let digit = |byte: u8| u8::try_from(char::from(byte).to_digit(16)?).ok();
    let mut bytes = Vec::with_capacity(field.len());
    loop {
        let (byte, rest) = match *field {
            [] => return bytes.into(),
            [b'\\', b'x', high, low, ref rest @ ..]
                if let (Some(high), Some(low)) = (digit(high), digit(low)) =>
            {
                (high << 4 | low, rest)
            }
            [b'\\', b'b', ref rest @ ..] => (0x08, rest),
            [b'\\', b't', ref rest @ ..] => (b'\t', rest),
            [b'\\', b'n', ref rest @ ..] => (b'\n', rest),
            [b'\\', b'v', ref rest @ ..] => (0x0b, rest),
            [b'\\', b'r', ref rest @ ..] => (b'\r', rest),
            [b'\\', byte @ (b'"' | b'\\'), ref rest @ ..] | [byte, ref rest @ ..] => (byte, rest),
        };
        bytes.push(byte);
        field = rest;
    }
}
