//! Splitting text at ASCII bytes. On short text, such as a URL, this is several times quicker than
//! the methods of `str`.

use memchr::{memchr, memrchr};

use crate::byte_set::ByteSet;

/// The text before and after the first `mark`.
#[inline]
pub fn split_once(text: &str, mark: u8) -> Option<(&str, &str)> {
    around(text, memchr(mark, text.as_bytes())?)
}

/// The text before and after the last `mark`.
#[inline]
pub fn rsplit_once(text: &str, mark: u8) -> Option<(&str, &str)> {
    around(text, memrchr(mark, text.as_bytes())?)
}

/// The text before the first `mark`, or else all of it.
#[inline]
pub fn before(text: &str, mark: u8) -> &str {
    split_once(text, mark).map_or(text, |(head, _)| head)
}

/// The text after the last `mark`, or else all of it.
#[inline]
pub fn after_last(text: &str, mark: u8) -> &str {
    rsplit_once(text, mark).map_or(text, |(_, tail)| tail)
}

/// The pieces between the bytes that are in `marks`, which must all be ASCII.
pub fn split(text: &str, marks: ByteSet) -> impl Iterator<Item = &str> + Clone {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let piece;
        (piece, rest) = marks.find(text.as_bytes()).and_then(|at| around(text, at)).unzip();
        piece.or(Some(text))
    })
}

#[inline]
fn around(text: &str, at: usize) -> Option<(&str, &str)> {
    text.get(..at).zip(text.get(at + 1..))
}
