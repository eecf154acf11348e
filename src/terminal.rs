//! The bytes that a terminal obeys instead of showing them (ECMA-48).

use memchr::{memchr, memchr_iter, memchr2, memchr3, memrchr};

use crate::bytes::{from, is_blank, is_comment, starts_with_directive, until};
use crate::span::Span;

pub const ESC: u8 = 0x1b;
pub const BACKSPACE: u8 = 0x08;

/// The length of the escape sequence, or of the run of backspaces, that `bytes` start with.
pub fn sequence_len(bytes: &[u8]) -> Option<usize> {
    let run = |start: usize, test: fn(&u8) -> bool| {
        start + from(bytes, start).iter().take_while(|b| test(b)).count()
    };
    let with_final = |at: usize| at + usize::from(bytes.get(at).is_some_and(u8::is_ascii_graphic));
    Some(match bytes {
        [ESC, b'[', ..] | [0xc2, 0x9b, b'0'..=b'9' | b'?' | b'A'..=b'K', ..] => {
            with_final(run(2, |byte| (b' '..=b'?').contains(byte)))
        }
        [ESC, b']' | b'P' | b'X' | b'^' | b'_', ..] | [0xc2, 0x9d, b'0'..=b'9', ..] => {
            let end = run(2, |byte| !matches!(*byte, ESC | 0x07 | b'\n' | b'\r'));
            match from(bytes, end) {
                [0x07, ..] => end + 1,
                [ESC, b'\\', ..] => end + 2,
                _ => end,
            }
        }
        [ESC, b' '..=b'~', ..] => with_final(run(1, |byte| (b' '..=b'/').contains(byte))),
        [BACKSPACE, BACKSPACE, ..] => run(0, |&byte| byte == BACKSPACE),
        _ => return None,
    })
}

/// The first sequence at or after `start`.
pub fn next_sequence(text: &[u8], mut start: usize) -> Option<Span> {
    loop {
        let at = start + memchr3(ESC, BACKSPACE, 0xc2, from(text, start))?;
        // In text that was encoded twice, a C1 control follows another letter.
        let is_garbled =
            text.get(at) == Some(&0xc2) && !until(text, at).last().is_none_or(u8::is_ascii);
        if !is_garbled && let Some(len) = sequence_len(from(text, at)) {
            return Some(Span::at(at, len));
        }
        start = at + 1;
    }
}

/// The line that holds `offset`, as a terminal sees it: only a line feed ends it.
pub fn row_at(text: &[u8], offset: usize) -> Span {
    let start = memrchr(b'\n', until(text, offset)).map_or(0, |at| at + 1);
    let end = memchr(b'\n', from(text, offset)).map_or(text.len(), |at| offset + at);
    Span::new(start, end - usize::from(until(text, end).ends_with(b"\r")))
}

/// The carriage returns after which a comment or blanks print over a directive. In a file that
/// ends its lines that way, they are only line breaks.
pub fn overprinting_returns(text: &[u8]) -> impl Iterator<Item = usize> {
    let mut done = 0;
    memchr_iter(b'\r', text).filter(move |&at| {
        if at < done || matches!(text.get(at + 1), None | Some(b'\n' | b'\r')) {
            return false;
        }
        let row = row_at(text, at);
        done = row.end;
        let hidden = Span::new(row.start, at).of(text);
        let cover = Span::new(at + 1, row.end).of(text);
        starts_with_directive(hidden)
            && (is_comment(cover) || is_blank(cover))
            && cover.len() >= hidden.trim_ascii_end().len().saturating_sub(2)
            && memchr2(b'\r', ESC, cover).is_none()
            && !hidden.contains(&ESC)
    })
}
