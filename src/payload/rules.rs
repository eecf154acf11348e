//! Finds rule text in the bytes that the declared size of a damaged file covers.

use super::read::require;
use crate::bytes::{closing_key, from, is_break, is_plain, until};
use crate::span::Span;

/// Enough bytes for any key and its colon.
pub const KEY_LEN: usize = 16;

/// Where the first rules in `bytes` begin, with the comments and line ends that lead up to them.
pub fn start(bytes: &[u8]) -> Option<usize> {
    let mut start =
        memchr::memchr_iter(b':', bytes).find_map(|colon| closing_key(until(bytes, colon)))?;
    while let Some((&last, before)) = until(bytes, start).split_last()
        && is_break(last)
    {
        let line =
            before.iter().rev().take_while(|&&byte| is_plain(byte) && !is_break(byte)).count();
        let line = from(before, before.len() - line);
        let comment = memchr::memchr(b'#', line).map_or(0, |hash| line.len() - hash);
        start = before.len() - comment;
        // Of two line feeds in a row, the first may as well be data.
        if comment == 0 && before.ends_with(b"\n") && !ends_with_text(before) {
            break;
        }
    }
    Some(start)
}

fn ends_with_text(bytes: &[u8]) -> bool {
    bytes.last_chunk::<4>().is_some_and(|last| last.iter().copied().all(is_plain))
}

/// Where rules begin that start in `span` and run on, in the middle of a line, past its end.
pub fn across_end(bytes: &[u8], span: Span) -> Option<usize> {
    let around = bytes.get(span.end.checked_sub(1)?..=span.end)?;
    require(around.iter().all(|&byte| is_plain(byte) && !is_break(byte)))?;
    let text = span.end - span.of(bytes).iter().rev().take_while(|&&byte| is_plain(byte)).count();
    start(from(until(bytes, span.end + KEY_LEN), text)).map(|offset| text + offset)
}
