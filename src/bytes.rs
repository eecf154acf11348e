//! Small helpers on byte slices: slicing that cannot panic, lines, and quick tests for text.

use memchr::{memchr2, memrchr2};

use crate::byte_set::ByteSet;
use crate::keys::KNOWN_KEYS;

/// The C0 controls other than a tab or line break, and DEL.
pub(crate) const CONTROLS: ByteSet = ByteSet::range(0, 0x1f).with(b"\x7f").without(b"\t\r\n");

/// The bytes that are not [plain](is_plain).
pub(crate) const NOT_PLAIN: ByteSet = CONTROLS.or(ByteSet::NON_ASCII);

/// Whether the byte is one of the [`CONTROLS`].
#[inline]
pub(crate) const fn is_control(byte: u8) -> bool {
    CONTROLS.has(byte)
}

/// Printable ASCII, a tab or a line break.
#[inline]
pub(crate) const fn is_plain(byte: u8) -> bool {
    byte.is_ascii() & !is_control(byte)
}

#[inline]
pub(crate) const fn is_break(byte: u8) -> bool {
    (byte == b'\n') | (byte == b'\r')
}

/// Whether there is nothing but ASCII white space.
pub(crate) fn is_blank(bytes: &[u8]) -> bool {
    bytes.iter().all(u8::is_ascii_whitespace)
}

/// Whether the line starts with `#`, after any indentation.
pub(crate) fn is_comment(line: &[u8]) -> bool {
    line.trim_ascii_start().starts_with(b"#")
}

/// The bytes at and after `offset`.
#[inline]
pub(crate) fn from(bytes: &[u8], offset: usize) -> &[u8] {
    bytes.get(offset..).unwrap_or_default()
}

/// The bytes before `offset`.
#[inline]
pub(crate) fn until(bytes: &[u8], offset: usize) -> &[u8] {
    bytes.get(..offset).unwrap_or(bytes)
}

/// The bytes before the first line break.
pub(crate) fn first_line(bytes: &[u8]) -> &[u8] {
    until(bytes, memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len()))
}

/// Where the line starts that holds `offset`.
pub(crate) fn line_start(bytes: &[u8], offset: usize) -> usize {
    memrchr2(b'\n', b'\r', until(bytes, offset)).map_or(0, |at| at + 1)
}

/// The character that the bytes start with, if they start as UTF-8.
pub(crate) fn first_char(bytes: &[u8]) -> Option<char> {
    bstr::decode_utf8(bytes).0
}

/// Like `starts_with`, ignoring ASCII case.
#[inline]
pub(crate) fn starts_with_ignore_case(bytes: &[u8], prefix: &[u8]) -> bool {
    let is_same = |(a, b): (&u8, &u8)| a == b || (a ^ b == 0x20 && a.is_ascii_alphabetic());
    bytes.len() >= prefix.len() && bytes.iter().zip(prefix).all(is_same)
}

/// Whether the word is in `list`, in any case. Spaces separate its words.
pub(crate) fn is_listed(word: &[u8], list: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// The keys that show that text is robots.txt, in lower case, and their commonest misspelling.
fn distinctive_keys() -> impl Iterator<Item = &'static [u8]> {
    let names = KNOWN_KEYS.iter().filter(|known| known.is_distinctive).map(|known| known.name);
    names.chain(["useragent"]).map(str::as_bytes)
}

/// Whether the bytes begin with a well-known key and its colon, after any indentation.
pub(crate) fn starts_with_directive(bytes: &[u8]) -> bool {
    let line = until(bytes, 80).trim_ascii_start();
    let initial = line.first().map(u8::to_ascii_lowercase);
    distinctive_keys().filter(|key| key.first() == initial.as_ref()).any(|key| {
        starts_with_ignore_case(line, key)
            && from(line, key.len()).trim_ascii_start().starts_with(b":")
    })
}

/// Where the well-known key starts that `before_colon` ends with.
pub(crate) fn closing_key(before_colon: &[u8]) -> Option<usize> {
    let bytes = before_colon.trim_ascii_end();
    if !from(bytes, bytes.len().checked_sub(4)?).iter().all(u8::is_ascii_alphabetic) {
        return None;
    }
    let starts = distinctive_keys().filter_map(|key| {
        bytes
            .len()
            .checked_sub(key.len())
            .filter(|&start| starts_with_ignore_case(from(bytes, start), key))
    });
    // `Disallow` ends in `Allow`.
    starts.min()
}

/// Whether the text starts as a comment does in another language. `/*.pdf` is a path.
pub(crate) fn starts_with_comment(text: &[u8]) -> bool {
    let is_block = text.starts_with(b"/*")
        && text.get(2).is_none_or(|byte| b"* \t\r\n".contains(byte) || byte.is_ascii_uppercase());
    is_block
        || ["//", ";", "<!--", "*/", "-- ", "REM ", "% "]
            .iter()
            .any(|it| text.starts_with(it.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_distinctive_keys_mark_a_directive() {
        assert!(
            starts_with_directive(b"  content-SIGNAL : search=yes")
                && starts_with_directive(b"Useragent:")
        );
        assert!(
            !starts_with_directive(b"host: location.host,")
                && !starts_with_directive(b"Allowed: 1")
        );
        assert_eq!(closing_key(b"/aDisallow "), Some(2));
        assert_eq!(closing_key(b"http://localhost"), None);
    }
}
