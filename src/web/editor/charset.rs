//! How the characters of a row are written as bytes.

use std::borrow::Cow;

use crate::encoding::{CodePage, Wide, WideEncoding};
use crate::escape;
use crate::span::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Charset {
    Utf8,
    Wide(WideEncoding),
    /// Only for a row that it decodes without loss.
    Legacy(CodePage),
}

/// A character, or a byte that is part of none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Char(char),
    Byte(u8),
}

/// A character that a code page lacks.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} cannot be written in {}", escape::quoted(&.0.to_string()), .1.name())]
pub struct Unwritable(char, CodePage);

impl Charset {
    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "UTF-8",
            Self::Wide(encoding) => encoding.name(),
            Self::Legacy(page) => page.name(),
        }
    }

    /// The text, if every byte is part of a character.
    pub fn decode(self, bytes: &[u8]) -> Option<Cow<'_, str>> {
        let as_char = |unit| if let Unit::Char(c) = unit { Some(c) } else { None };
        match self {
            Self::Utf8 => str::from_utf8(bytes).ok().map(Cow::Borrowed),
            _ => self.units(bytes).into_iter().map(as_char).collect(),
        }
    }

    pub fn units(self, bytes: &[u8]) -> Vec<Unit> {
        let raw = |bytes: &[u8]| bytes.iter().copied().map(Unit::Byte).collect::<Vec<_>>();
        let mut units = Vec::with_capacity(bytes.len());
        match self {
            Self::Utf8 => {
                for chunk in bytes.utf8_chunks() {
                    units.extend(chunk.valid().chars().map(Unit::Char).chain(raw(chunk.invalid())));
                }
            }
            Self::Legacy(page) => units.extend(page.decode(bytes).chars().map(Unit::Char)),
            Self::Wide(encoding) => {
                let mut rest = Span::at(0, bytes.len());
                for (span, c) in (Wide { span: rest, encoding, has_bom: false }).chars(bytes) {
                    match c {
                        char::REPLACEMENT_CHARACTER => units.extend(raw(span.of(bytes))),
                        _ => units.push(Unit::Char(c)),
                    }
                    rest.start = span.end;
                }
                units.extend(raw(rest.of(bytes)));
            }
        }
        units
    }

    /// Appends the bytes of `text` to `out`.
    pub fn encode(self, text: &str, out: &mut Vec<u8>) -> Result<(), Unwritable> {
        let (utf16, utf32) = (text.encode_utf16(), text.chars().map(u32::from));
        match self {
            Self::Utf8 => out.extend(text.as_bytes()),
            Self::Wide(WideEncoding::Utf16Le) => out.extend(utf16.flat_map(u16::to_le_bytes)),
            Self::Wide(WideEncoding::Utf16Be) => out.extend(utf16.flat_map(u16::to_be_bytes)),
            Self::Wide(WideEncoding::Utf32Le) => out.extend(utf32.flat_map(u32::to_le_bytes)),
            Self::Wide(WideEncoding::Utf32Be) => out.extend(utf32.flat_map(u32::to_be_bytes)),
            Self::Legacy(page) => {
                for c in text.chars() {
                    out.extend(page.encode(c.encode_utf8(&mut [0; 4])).ok_or(Unwritable(c, page))?);
                }
            }
        }
        Ok(())
    }

    /// Appends the bytes of `unit` to `out`.
    pub fn encode_unit(self, unit: Unit, out: &mut Vec<u8>) -> Result<(), Unwritable> {
        match unit {
            Unit::Char(c) => self.encode(c.encode_utf8(&mut [0; 4]), out)?,
            Unit::Byte(byte) => out.push(byte),
        }
        Ok(())
    }
}
