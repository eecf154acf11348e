//! The layout of hex rows in a terminal. It is hexyl's, which does not build for WebAssembly.

use std::fmt::Write;

use crate::span::Span;

pub const ROW: usize = 16;

pub fn whole_rows(span: Span) -> Span {
    Span::new(span.start - span.start % ROW, span.end.next_multiple_of(ROW))
}

/// The row of `body` that starts at `start`, without colours.
pub fn plain_row(body: &[u8], start: usize) -> String {
    let (mut digits, mut letters) = (String::new(), String::new());
    for offset in start..start + ROW {
        if offset == start + ROW / 2 {
            digits.push_str("┊ ");
            letters.push('┊');
        }
        match body.get(offset) {
            Some(byte) => _ = write!(digits, "{byte:02x} "),
            None => digits.push_str("   "),
        }
        letters.push(body.get(offset).copied().map_or(' ', letter));
    }
    format!("│{start:08x}│ {digits}│{letters}│")
}

const fn letter(byte: u8) -> char {
    match byte {
        0 => '⋄',
        b' '..=b'~' => byte as char,
        _ if byte.is_ascii_whitespace() => '_',
        _ if byte.is_ascii() => '•',
        _ => '×',
    }
}

/// The columns under the digits of the bytes of `span` in `row`; of one byte if there are none.
pub fn columns(span: Span, row: Span) -> Span {
    // After the offset, each byte takes three columns, and the middle border two more.
    let column = |offset: usize| {
        11 + 3 * (offset - row.start) + 2 * usize::from(offset - row.start >= ROW / 2)
    };
    let span = span.clip(row);
    Span::new(column(span.start), column(span.end.saturating_sub(1).max(span.start)) + 2)
}

/// The line that underlines the bytes of `span` in `row`.
pub fn carets(span: Span, row: Span) -> String {
    let columns = columns(span, row);
    " ".repeat(columns.start) + &"^".repeat(columns.len())
}
