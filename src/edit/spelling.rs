//! How a fix writes a directive.

use bstr::ByteSlice;
use percent_encoding::{CONTROLS, percent_encode, percent_encode_byte};

use crate::byte_set::ByteSet;
use crate::bytes::from;

/// A directive in its usual form: `Disallow: /a`.
pub fn directive(key: &str, value: &str) -> String {
    if value.is_empty() { [key, ":"].concat() } else { [key, ": ", value].concat() }
}

/// `bytes` with control characters and all that is not ASCII percent-encoded. Google's parser does
/// the same to non-ASCII bytes before it ranks a rule, so the rule keeps its rank.
pub fn ascii(bytes: &[u8]) -> String {
    percent_encode(bytes, CONTROLS).to_string()
}

/// Whether the bytes are UTF-8 that every parser takes for one line of text.
pub fn is_plain_line(bytes: &[u8]) -> bool {
    let after_printable = from(bytes, ByteSet::PRINTABLE.run_len(bytes));
    str::from_utf8(after_printable).is_ok_and(|text| !text.contains(is_active))
}

/// Whether a parser or a terminal may act on the character.
pub fn is_active(c: char) -> bool {
    (c.is_control() && c != '\t') || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}')
}

/// The bytes as they are if they are a [plain line](is_plain_line), and otherwise as [`ascii`].
pub fn plain(bytes: &[u8]) -> String {
    if is_plain_line(bytes) { bytes.to_str_lossy().into_owned() } else { ascii(bytes) }
}

/// A path with all that a URL may not hold percent-encoded.
pub fn url_path(path: &str) -> String {
    let mut encoded = String::with_capacity(path.len());
    for byte in path.bytes() {
        if is_unsafe_in_url(byte) {
            encoded += percent_encode_byte(byte);
        } else {
            encoded.push(char::from(byte));
        }
    }
    encoded
}

/// Whether RFC 3986 keeps the byte out of URLs.
pub const fn is_unsafe_in_url(byte: u8) -> bool {
    !byte.is_ascii_graphic()
        || matches!(byte, b'"' | b'<' | b'>' | b'\\' | b'^' | b'`' | b'{' | b'|' | b'}')
}
