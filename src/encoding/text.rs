//! Quick tests for what looks like text, for the scans that run before any parser.

use memchr::{memchr2, memrchr2};

use crate::byte_set::ByteSet;
use crate::keys::KNOWN_KEYS;

/// The C0 controls other than a tab or line break, and DEL.
pub(crate) const CONTROLS: ByteSet = ByteSet::range(0, 0x1f).with(b"\x7f").without(b"\t\r\n");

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

/// Whether `byte` is in `first..=last`, told in a way that vectorises.
#[inline]
pub(crate) const fn is_within(byte: u8, first: u8, last: u8) -> bool {
    byte.wrapping_sub(first) <= last - first
}

/// The offset of the first byte that passes `test`, which should be free of branches.
#[inline]
pub(crate) fn position(bytes: &[u8], test: impl Fn(u8) -> bool) -> Option<usize> {
    window_position(bytes, |[byte]| test(byte))
}

/// How many of the first bytes pass `test`, which should be free of branches.
#[inline]
pub(crate) fn run_len(bytes: &[u8], test: impl Fn(u8) -> bool) -> usize {
    position(bytes, |byte| !test(byte)).unwrap_or(bytes.len())
}

/// The offset of the first `N` bytes in a row that pass `test`, which should be free of branches.
///
/// The compiler turns exactly this shape into vector code, so measure any change to it.
#[inline]
pub(crate) fn window_position<const N: usize>(
    bytes: &[u8],
    test: impl Fn([u8; N]) -> bool,
) -> Option<usize> {
    const LANES: usize = 16;
    let Some(last) = bytes.len().checked_sub(LANES + N - 1) else {
        return bytes.array_windows().position(|&window| test(window));
    };
    let mut start = 0;
    loop {
        let block = bytes.get(start..)?.get(..LANES + N - 1)?;
        let mut hits = [0; LANES];
        for (lane, hit) in hits.iter_mut().enumerate() {
            *hit = u8::from(test(window(block, lane))).wrapping_neg();
        }
        if hits.iter().fold(0, |any, hit| any | hit) != 0 {
            return Some(start + u128::from_le_bytes(hits).trailing_zeros() as usize / 8);
        }
        if start == last {
            return None;
        }
        // The last block overlaps the one before it, which saves a byte-by-byte tail.
        start = last.min(start + LANES);
    }
}

/// The `N` bytes from `start` on, which must be there. `array::from_fn` is not always inlined.
#[inline(always)]
fn window<const N: usize>(block: &[u8], start: usize) -> [u8; N] {
    let mut window = [0; N];
    for (at, byte) in window.iter_mut().enumerate() {
        *byte = block[start + at];
    }
    window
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
    until(bytes, 4).utf8_chunks().next()?.valid().chars().next()
}

/// Like `starts_with`, ignoring ASCII case.
#[inline]
pub(crate) fn opens_with(bytes: &[u8], prefix: &[u8]) -> bool {
    let is_same = |(a, b): (&u8, &u8)| a == b || (a ^ b == 0x20 && a.is_ascii_alphabetic());
    bytes.len() >= prefix.len() && bytes.iter().zip(prefix).all(is_same)
}

/// The keys that show that text is robots.txt, in lower case, and their commonest misspelling.
fn distinctive_keys() -> impl Iterator<Item = &'static [u8]> {
    let names = KNOWN_KEYS.iter().filter(|known| known.is_distinctive).map(|known| known.name);
    names.chain(["useragent"]).map(str::as_bytes)
}

/// Whether the bytes begin with a well-known key and its colon, after any indentation.
pub(crate) fn opens_directive(bytes: &[u8]) -> bool {
    let line = until(bytes, 80).trim_ascii_start();
    let initial = line.first().map(u8::to_ascii_lowercase);
    distinctive_keys().filter(|key| key.first() == initial.as_ref()).any(|key| {
        opens_with(line, key) && from(line, key.len()).trim_ascii_start().starts_with(b":")
    })
}

/// Where the well-known key starts that `before_colon` ends with.
pub(crate) fn closing_key(before_colon: &[u8]) -> Option<usize> {
    let bytes = before_colon.trim_ascii_end();
    if !from(bytes, bytes.len().checked_sub(4)?).iter().all(u8::is_ascii_alphabetic) {
        return None;
    }
    let starts = distinctive_keys().filter_map(|key| {
        bytes.len().checked_sub(key.len()).filter(|&start| opens_with(from(bytes, start), key))
    });
    // `Disallow` ends in `Allow`.
    starts.min()
}

/// Whether the text starts as a comment does in another language. `/*.pdf` is a path.
pub(crate) fn opens_comment(text: &[u8]) -> bool {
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
            opens_directive(b"  content-SIGNAL : search=yes") && opens_directive(b"Useragent:")
        );
        assert!(!opens_directive(b"host: location.host,") && !opens_directive(b"Allowed: 1"));
        assert_eq!(closing_key(b"/aDisallow "), Some(2));
        assert_eq!(closing_key(b"http://localhost"), None);
    }

    #[test]
    fn a_window_is_found_at_every_offset_of_every_length() {
        for len in 0..60 {
            for at in 0..len {
                let mut bytes = vec![b'.'; len];
                bytes[at..].iter_mut().zip(b"abab").for_each(|(byte, new)| *byte = *new);
                let found = window_position(&bytes, |pair| pair == *b"ab");
                assert_eq!(found, (at + 2 <= len).then_some(at), "{at} of {len}");
            }
        }
    }
}
