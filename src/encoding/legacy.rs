//! The likely encoding of text that is not UTF-8.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1251, WINDOWS_1252};

use crate::bytes::until;

/// The detector scores some thirty encodings for each byte, so it gets a sample.
const SAMPLE: usize = 2048;

/// An encoding that extends ASCII, such as windows-1251 or `Shift_JIS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Legacy(&'static Encoding);

impl Legacy {
    /// Guesses from the first of the lines that are not UTF-8, and the site's top-level domain.
    ///
    /// There is always an answer, so rule out wide text and noise first.
    pub fn guess<'a>(lines: impl IntoIterator<Item = &'a [u8]>, host: Option<&str>) -> Self {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        let mut remaining = SAMPLE;
        for line in lines {
            detector.feed(until(line, remaining), false);
            if line.len() >= remaining {
                break;
            }
            detector.feed(b"\n", false);
            remaining -= line.len() + 1;
        }
        // The detector panics on a domain that is not in lower-case ASCII.
        let domain = host.and_then(|host| host.rsplit('.').next()).map(str::as_bytes);
        let domain =
            domain.filter(|name| name.is_ascii() && !name.iter().any(u8::is_ascii_uppercase));
        Self(detector.guess(domain, Utf8Detection::Deny))
    }

    /// The encoding that a `charset` label names. Servers say Latin-1 whatever the bytes are, so
    /// that label is ignored.
    pub fn declared(label: &[u8]) -> Option<Self> {
        let encoding = Encoding::for_label(label).filter(|e| e.is_ascii_compatible())?;
        (![UTF_8, WINDOWS_1252].contains(&encoding)).then_some(Self(encoding))
    }

    /// The name that the Encoding Standard gives it.
    pub fn name(self) -> &'static str {
        self.0.name()
    }

    /// The text that `bytes` stand for, with U+FFFD where they stand for none.
    pub fn decode(self, bytes: &[u8]) -> String {
        self.0.decode_without_bom_handling(bytes).0.into_owned()
    }
}

/// What `text` said, if it is UTF-8 that was read as windows-1252 or -1251 and saved again.
pub(crate) fn undo_double_encoding(text: &str) -> Option<String> {
    let mut chars = text.chars().skip_while(char::is_ascii);
    let encoding = match (chars.next()?, chars.next().filter(|c| !c.is_ascii())?) {
        ('Â'..='ð', _) => WINDOWS_1252,
        ('Р' | 'С', _) => WINDOWS_1251,
        _ => return None,
    };
    let (bytes, _, is_lossy) = encoding.encode(text);
    String::from_utf8(bytes.into_owned()).ok().filter(|_| !is_lossy)
}

/// Whether it is a letter of the Cyrillic alphabets in common use.
pub(crate) const fn is_cyrillic(c: char) -> bool {
    matches!(c, 'Ѐ'..='ѿ')
}
