//! `\xNN` and `\u{NNNN}`, for what a text box would lose or a reader miss.
//!
//! They are read only in the text of a body that needs them. In any other, a backslash is itself.

use std::fmt::Write;
use std::iter;

use super::charset::{Charset, Unit, Unwritable};
use crate::escape;

/// Whether a text box keeps the character, and a reader sees it.
pub fn is_typeable(c: char) -> bool {
    c == '\t' || !escape::is_hidden(c)
}

/// The text for a row.
pub fn write(units: &[Unit], charset: Charset) -> String {
    let mut text = String::with_capacity(units.len());
    for (index, &unit) in units.iter().enumerate() {
        let starts_escape =
            unit == Unit::Char('\\') && matches!(units.get(index + 1), Some(Unit::Char('x' | 'u')));
        let is_one_byte = |c: char| c.is_ascii() && !matches!(charset, Charset::Wide(_));
        // Writing to a string cannot fail.
        _ = match unit {
            Unit::Char(c) if is_typeable(c) && !starts_escape => text.write_char(c),
            Unit::Char(c) if is_one_byte(c) => write!(text, r"\x{:02x}", u32::from(c)),
            Unit::Char(c) => write!(text, "{}", c.escape_unicode()),
            Unit::Byte(byte) => write!(text, r"\x{byte:02x}"),
        };
    }
    text
}

/// Appends the bytes that a row's text stands for to `out`.
pub fn read(
    text: &str,
    has_escapes: bool,
    charset: Charset,
    out: &mut Vec<u8>,
) -> Result<(), Unwritable> {
    if !has_escapes {
        return charset.encode(text, out);
    }
    units(text, has_escapes).try_for_each(|(_, unit)| charset.encode_unit(unit, out))
}

/// Each unit of a row's text, with its spelling.
pub fn units(mut text: &str, has_escapes: bool) -> impl Iterator<Item = (&str, Unit)> {
    iter::from_fn(move || {
        let first = text.chars().next()?;
        let escaped = if has_escapes { leading_escape(text) } else { None };
        let (len, unit) = escaped.unwrap_or((first.len_utf8(), Unit::Char(first)));
        let spelling;
        (spelling, text) = text.split_at(len);
        Some((spelling, unit))
    })
}

/// The length and the meaning of the escape that `text` starts with.
fn leading_escape(text: &str) -> Option<(usize, Unit)> {
    if let Some(rest) = text.strip_prefix(r"\x") {
        let digits = rest.get(..2).filter(|digits| !digits.starts_with('+'))?;
        return Some((r"\xNN".len(), Unit::Byte(u8::from_str_radix(digits, 16).ok()?)));
    }
    let rest = text.strip_prefix(r"\u{")?;
    let (digits, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_hexdigit).count());
    let c = char::from_u32(u32::from_str_radix(digits, 16).ok()?)?;
    Some((text.len() - rest.strip_prefix('}')?.len(), Unit::Char(c)))
}
