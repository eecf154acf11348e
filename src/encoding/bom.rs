//! Byte order marks.

/// A byte order mark, and the encoding that it announces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bom {
    /// The name of the encoding.
    pub encoding: &'static str,
    /// The mark itself.
    pub bytes: &'static [u8],
}

impl Bom {
    /// The only mark that any parser skips.
    pub const UTF8: Self = Self { encoding: "UTF-8", bytes: b"\xef\xbb\xbf" };

    pub(super) const UTF16_LE: Self = Self { encoding: "UTF-16LE", bytes: b"\xff\xfe" };
    pub(super) const UTF16_BE: Self = Self { encoding: "UTF-16BE", bytes: b"\xfe\xff" };
    pub(super) const UTF32_LE: Self = Self { encoding: "UTF-32LE", bytes: b"\xff\xfe\0\0" };
    pub(super) const UTF32_BE: Self = Self { encoding: "UTF-32BE", bytes: b"\0\0\xfe\xff" };

    /// The mark that `bytes` begin with.
    pub fn opening(bytes: &[u8]) -> Option<Self> {
        const RARE: [Bom; 4] = [
            Bom { encoding: "UTF-7", bytes: b"+/v8-" },
            Bom { encoding: "UTF-7", bytes: b"+/v8" },
            Bom { encoding: "GB18030", bytes: b"\x84\x31\x95\x33" },
            Bom { encoding: "UTF-EBCDIC", bytes: b"\xdd\x73\x66\x73" },
        ];
        // The mark of UTF-32LE starts with that of UTF-16LE, so it comes first.
        let wide = [Self::UTF32_LE, Self::UTF32_BE, Self::UTF16_LE, Self::UTF16_BE];
        [Self::UTF8].into_iter().chain(wide).chain(RARE).find(|bom| bytes.starts_with(bom.bytes))
    }
}
