//! Encodings other than Unicode's: those of the Encoding Standard, and those of DOS and mainframes.

use std::sync::LazyLock;

use encoding_rs::{self as web, EncoderResult, Encoding, UTF_8, WINDOWS_1252};

/// An encoding such as windows-1251, `Shift_JIS` or IBM037.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CodePage(Source);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Source {
    Web(&'static Encoding),
    Table(&'static Table),
}

/// A single-byte code page. The bytes before `first` are those of ASCII, or EBCDIC's controls.
#[derive(Debug, PartialEq, Eq)]
struct Table {
    name: &'static str,
    first: u8,
    chars: Vec<char>,
}

/// EBCDIC's space. All bytes before it are controls.
const EBCDIC_SPACE: u8 = 0x40;

/// The commonest come first, since the first of two equally good readings is taken.
static WEB: [&Encoding; 23] = [
    WINDOWS_1252,
    web::WINDOWS_1251,
    web::WINDOWS_1250,
    web::WINDOWS_1254,
    web::WINDOWS_1257,
    web::WINDOWS_1253,
    web::WINDOWS_1255,
    web::WINDOWS_1256,
    web::WINDOWS_874,
    web::ISO_8859_2,
    web::ISO_8859_15,
    web::ISO_8859_5,
    web::ISO_8859_7,
    web::KOI8_U,
    web::KOI8_R,
    web::IBM866,
    web::MACINTOSH,
    web::X_MAC_CYRILLIC,
    web::GBK,
    web::SHIFT_JIS,
    web::EUC_KR,
    web::BIG5,
    web::EUC_JP,
];

static TABLES: LazyLock<Vec<Table>> =
    LazyLock::new(|| include_str!("code_pages.txt").lines().filter_map(Table::parse).collect());

impl CodePage {
    /// One of the encodings of the Encoding Standard.
    pub const fn web(encoding: &'static Encoding) -> Self {
        Self(Source::Web(encoding))
    }

    /// The code pages in common use that extend ASCII.
    pub fn extending_ascii() -> impl Iterator<Item = Self> {
        let dos = std::iter::once(&TABLES).flat_map(|tables| tables.iter());
        let dos = dos.filter(|table| !table.is_ebcdic()).map(|table| Self(Source::Table(table)));
        WEB.into_iter().map(Self::web).chain(dos)
    }

    /// The code pages of EBCDIC, the commonest first.
    pub fn ebcdic() -> impl Iterator<Item = Self> {
        TABLES.iter().filter(|table| table.is_ebcdic()).map(|table| Self(Source::Table(table)))
    }

    /// The code page that a `charset` label names. Servers say Latin-1 whatever the bytes are, so
    /// that label is ignored.
    pub fn declared(label: &[u8]) -> Option<Self> {
        let encoding = Encoding::for_label(label).filter(|it| it.is_ascii_compatible())?;
        (![UTF_8, WINDOWS_1252].contains(&encoding)).then_some(Self::web(encoding))
    }

    /// The name that the Encoding Standard or IANA gives it.
    pub fn name(self) -> &'static str {
        match self.0 {
            Source::Web(encoding) => encoding.name(),
            Source::Table(table) => table.name,
        }
    }

    /// Whether every character takes one byte.
    pub fn is_single_byte(self) -> bool {
        match self.0 {
            Source::Web(encoding) => encoding.is_single_byte(),
            Source::Table(_) => true,
        }
    }

    /// The text that `bytes` stand for, with U+FFFD where they stand for none.
    pub fn decode(self, bytes: &[u8]) -> String {
        match self.0 {
            Source::Web(encoding) => encoding.decode_without_bom_handling(bytes).0.into_owned(),
            Source::Table(table) => bytes.iter().map(|&byte| table.char_of(byte)).collect(),
        }
    }

    /// The bytes that were read as `text` in this code page, which must extend ASCII.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        let mut bytes = Vec::with_capacity(text.len());
        for c in text.chars() {
            match (u8::try_from(c), self.0) {
                // Latin-1 has controls where Windows has letters, and decoders fill gaps with them.
                (Ok(byte @ ..0xa0), _) => bytes.push(byte),
                (_, Source::Table(table)) => bytes.push(table.byte_of(c)?),
                (_, Source::Web(encoding)) => {
                    let mut encoded = [0; 8];
                    let (result, _, len) =
                        encoding.new_encoder().encode_from_utf8_without_replacement(
                            c.encode_utf8(&mut [0; 4]),
                            &mut encoded,
                            true,
                        );
                    (result == EncoderResult::InputEmpty).then(|| bytes.extend(&encoded[..len]))?;
                }
            }
        }
        Some(bytes)
    }
}

/// Whether plain text in EBCDIC can have this byte.
pub(crate) fn is_ebcdic_text(byte: u8) -> bool {
    byte >= EBCDIC_SPACE || ebcdic_white_space(byte).is_some()
}

const fn ebcdic_white_space(byte: u8) -> Option<char> {
    match byte {
        0x05 => Some('\t'),
        0x0d => Some('\r'),
        // z/OS ends a line with the first, and `iconv` with the second.
        0x15 | 0x25 => Some('\n'),
        _ => None,
    }
}

impl Table {
    fn parse(line: &'static str) -> Option<Self> {
        let (name, rest) = line.split_once('\t')?;
        let (first, chars) = rest.split_once('\t')?;
        Some(Self {
            name,
            first: u8::from_str_radix(first, 16).ok()?,
            chars: chars.chars().collect(),
        })
    }

    const fn is_ebcdic(&self) -> bool {
        self.first == EBCDIC_SPACE
    }

    fn char_of(&self, byte: u8) -> char {
        let found = match byte.checked_sub(self.first) {
            Some(index) => self.chars.get(usize::from(index)).copied(),
            None if self.is_ebcdic() => ebcdic_white_space(byte),
            None => Some(byte.into()),
        };
        found.unwrap_or(char::REPLACEMENT_CHARACTER)
    }

    fn byte_of(&self, c: char) -> Option<u8> {
        let index = self.chars.iter().position(|&known| known == c)?;
        self.first.checked_add(u8::try_from(index).ok()?)
    }
}
