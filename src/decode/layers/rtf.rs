//! The text of an RTF document, as its editor shows it.

use std::collections::BTreeMap;

use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, MACINTOSH, SHIFT_JIS, UTF_8, WINDOWS_1252};

use crate::byte_set::ByteSet;
use crate::bytes::{from, until};

/// Groups that are nested deeper count as part of their parent.
const MAX_DEPTH: usize = 1024;

/// What a group inherits, and keeps to itself when it changes it.
#[derive(Clone, Copy)]
struct Group {
    /// Whether it holds fonts, a picture or the like, and no running text.
    is_destination: bool,
    /// Whether its text is hidden, or struck out by a tracked change.
    is_hidden: bool,
    /// How many characters follow each `\u` for the sake of old readers.
    fallbacks: u8,
    font: Option<i32>,
}

struct Reader {
    group: Group,
    encoding: &'static Encoding,
    default_font: Option<i32>,
    /// The fonts whose bytes are in another encoding than the document's.
    font_encodings: BTreeMap<Option<i32>, &'static Encoding>,
    /// How many fallback characters are still to be passed over.
    skipping: u8,
    text: String,
    /// What is not in `text` yet, since a character may take several. One of the two is empty.
    bytes: Vec<u8>,
    units: Vec<u16>,
}

pub(super) fn text(mut rest: &[u8]) -> String {
    let group = Group { is_destination: false, is_hidden: false, fallbacks: 1, font: None };
    let (mut outer, mut excess_depth) = (Vec::new(), 0_usize);
    let mut reader = Reader {
        group,
        encoding: WINDOWS_1252,
        default_font: None,
        font_encodings: BTreeMap::new(),
        skipping: 0,
        text: String::new(),
        bytes: Vec::new(),
        units: Vec::new(),
    };
    while let Some(&byte) = rest.split_off_first() {
        match byte {
            b'{' if outer.len() == MAX_DEPTH => excess_depth += 1,
            b'}' if excess_depth > 0 => excess_depth -= 1,
            b'{' => outer.push(reader.group),
            b'}' => {
                reader.flush();
                (reader.group, reader.skipping) = (outer.pop().unwrap_or(group), 0);
            }
            b'\\' => rest = reader.control(rest),
            b'\r' | b'\n' => {}
            _ => reader.byte(byte),
        }
    }
    reader.flush();
    reader.text
}

impl Reader {
    /// Acts on what follows a backslash, and returns what follows that.
    fn control<'t>(&mut self, text: &'t [u8]) -> &'t [u8] {
        let (word, rest) = text.split_at(ByteSet::LETTERS.run_len(text));
        if word.is_empty() {
            return self.symbol(rest);
        }
        let sign = usize::from(matches!(rest, [b'-', b'0'..=b'9', ..]));
        let (number, rest) =
            rest.split_at(sign + const { ByteSet::range(b'0', b'9') }.run_len(from(rest, sign)));
        let number: Option<i32> = str::from_utf8(number).ok().and_then(|n| n.parse().ok());
        let rest = rest.strip_prefix(b" ").unwrap_or(rest);
        match (word, number) {
            (b"bin", Some(len)) => return from(rest, usize::try_from(len).unwrap_or(0)),
            (b"par" | b"line" | b"row" | b"sect" | b"page", _) => self.byte(b'\n'),
            (b"tab" | b"cell", _) => self.byte(b'\t'),
            (b"u", Some(unit)) => self.unit(u16::try_from(unit & 0xffff).unwrap_or_default()),
            (b"uc", Some(count)) => self.group.fallbacks = u8::try_from(count).unwrap_or(1),
            (b"ansicpg", Some(page)) => self.encoding = code_page(page),
            (b"mac", _) => self.encoding = MACINTOSH,
            (b"v" | b"deleted", _) => self.group.is_hidden = number != Some(0),
            (b"plain", _) => {
                self.group.is_hidden = false;
                self.set_font(None);
            }
            (b"f", _) => self.set_font(number),
            (b"deff", _) => self.default_font = number,
            (b"fcharset", Some(charset)) => {
                let encoding = charset_page(charset).map(code_page);
                self.font_encodings.extend(encoding.map(|it| (self.group.font, it)));
            }
            _ if let Some(mark) = punctuation(word) => self.mark(mark),
            _ => self.group.is_destination |= is_destination(word),
        }
        rest
    }

    fn symbol<'t>(&mut self, text: &'t [u8]) -> &'t [u8] {
        match text.first() {
            Some(b'\'') => {
                let digits = str::from_utf8(until(from(text, 1), 2)).unwrap_or_default();
                if let Ok(byte) = u8::from_str_radix(digits, 16) {
                    self.byte(byte);
                }
                return from(text, 3);
            }
            Some(b'*') => self.group.is_destination = true,
            Some(b'\r' | b'\n') => self.byte(b'\n'),
            Some(b'~') => self.byte(b' '),
            Some(b'_') => self.byte(b'-'),
            Some(&byte @ (b'\\' | b'{' | b'}')) => self.byte(byte),
            _ => {}
        }
        from(text, 1)
    }

    fn byte(&mut self, byte: u8) {
        if self.skipping > 0 {
            self.skipping -= 1;
        } else if self.is_shown() {
            if !self.units.is_empty() {
                self.flush();
            }
            self.bytes.push(byte);
        }
    }

    fn unit(&mut self, unit: u16) {
        self.mark(unit);
        self.skipping = self.group.fallbacks;
    }

    fn mark(&mut self, unit: u16) {
        if !self.bytes.is_empty() {
            self.flush();
        }
        if self.is_shown() {
            // TextEdit writes a line break within a paragraph as U+2028.
            self.units.push(if unit == 0x2028 { b'\n'.into() } else { unit });
        }
    }

    fn set_font(&mut self, font: Option<i32>) {
        self.flush();
        self.group.font = font;
    }

    fn is_shown(&self) -> bool {
        !(self.group.is_destination || self.group.is_hidden)
    }

    fn flush(&mut self) {
        let of_font = self.font_encodings.get(&self.group.font.or(self.default_font));
        self.text += &of_font.unwrap_or(&self.encoding).decode_without_bom_handling(&self.bytes).0;
        self.text += &String::from_utf16_lossy(&self.units);
        self.bytes.clear();
        self.units.clear();
    }
}

/// Whether the word opens a destination that is no running text. The newer ones start with `\*`.
fn is_destination(word: &[u8]) -> bool {
    const WORDS: &str =
        "fonttbl colortbl stylesheet info pict object fldinst footnote listtext pntext";
    WORDS.split(' ').any(|known| known.as_bytes() == word)
        || matches!(
            word.strip_prefix(b"header").or(word.strip_prefix(b"footer")),
            Some(b"" | b"l" | b"r" | b"f")
        )
}

fn punctuation(word: &[u8]) -> Option<u16> {
    Some(match word {
        b"endash" => 0x2013,
        b"emdash" => 0x2014,
        b"lquote" => 0x2018,
        b"rquote" => 0x2019,
        b"ldblquote" => 0x201c,
        b"rdblquote" => 0x201d,
        b"bullet" => 0x2022,
        _ => return None,
    })
}

fn charset_page(charset: i32) -> Option<i32> {
    Some(match charset {
        77 => 10_000,
        128 => 932,
        129 => 949,
        134 => 936,
        136 => 950,
        161 => 1253,
        162 => 1254,
        163 => 1258,
        177 => 1255,
        178 => 1256,
        186 => 1257,
        204 => 1251,
        222 => 874,
        238 => 1250,
        _ => return None,
    })
}

fn code_page(number: i32) -> &'static Encoding {
    match number {
        932 => SHIFT_JIS,
        936 => GBK,
        949 => EUC_KR,
        950 => BIG5,
        10_000 => MACINTOSH,
        65_001 => UTF_8,
        _ => Encoding::for_label(format!("windows-{number}").as_bytes()).unwrap_or(WINDOWS_1252),
    }
}
