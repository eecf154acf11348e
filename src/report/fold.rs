//! A line with its padding folded, so that what follows 300 spaces can be read.

use std::fmt::Write;

use crate::bytes::{first_char, from, until};
use crate::{escape, words};

/// How much of a line is looked at.
pub const MAX_LINE: usize = 1 << 20;

/// The shortest runs that are folded: of characters that cannot be seen, and of any other.
const BLANK_RUN: usize = 32;
const VISIBLE_RUN: usize = 100;

/// Escaped text, in which a long run is a label such as `«300 spaces»`.
pub struct Folded {
    pub text: String,
    /// Whether it ends with `…` in place of the rest.
    pub is_cut: bool,
}

/// At most `room` characters of `line`. A folded run counts as one.
pub fn fold(line: &[u8], mut room: usize) -> Folded {
    let seen = until(line, MAX_LINE);
    let (mut text, mut written, mut end) = (String::new(), 0, 0);
    while end < seen.len() && room > 0 {
        let run = Run::at(from(seen, end));
        if let Some(label) = run.label() {
            _ = write!(text, "{}«{label}»", escape::text(&seen[written..end]));
            (written, end, room) = (end + run.bytes.len(), end + run.bytes.len(), room - 1);
        } else {
            let count = run.count.min(room);
            end += characters(run.bytes).take(count).map(<[u8]>::len).sum::<usize>();
            room -= count;
        }
    }
    let is_cut = end < line.len();
    _ = write!(text, "{}{}", escape::text(&seen[written..end]), if is_cut { "…" } else { "" });
    Folded { text, is_cut }
}

/// White space of any kind, or one character many times over.
struct Run<'a> {
    first: &'a [u8],
    bytes: &'a [u8],
    count: usize,
}

impl<'a> Run<'a> {
    fn at(text: &'a [u8]) -> Self {
        let first = characters(text).next().unwrap_or_default();
        let is_blank = is_white_space(first);
        let run =
            characters(text).take_while(|&it| it == first || (is_blank && is_white_space(it)));
        let (count, len) = run.fold((0, 0), |(count, len), it| (count + 1, len + it.len()));
        Self { first, bytes: until(text, len), count }
    }

    /// What stands for it, if it is long enough to fold.
    fn label(&self) -> Option<String> {
        let is_visible = first_char(self.first).is_some_and(|c| c != ' ' && !escape::is_hidden(c));
        if self.count < if is_visible { VISIBLE_RUN } else { BLANK_RUN } {
            return None;
        }
        let count = words::number(self.count);
        Some(match self.first {
            first if characters(self.bytes).any(|it| it != first) => {
                format!("{count} mixed blanks")
            }
            b" " => format!("{count} spaces"),
            b"\t" => format!("{count} tabs"),
            other => format!("{count} × {}", escape::text(other)),
        })
    }
}

/// The bytes of each character, and each byte that is in none.
fn characters(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || text.split_off(..first_char(text).map_or(1, char::len_utf8)))
}

fn is_white_space(character: &[u8]) -> bool {
    first_char(character).is_some_and(char::is_whitespace)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn padding_takes_the_room_of_one_character() {
        let folded =
            |padding: &[u8], count| fold(&[b"a", &*padding.repeat(count), b"bc"].concat(), 3);
        assert_eq!(folded(b" ", 300).text, "a«300 spaces»b…");
        assert_eq!(folded(" \t\u{a0}".as_bytes(), 500).text, "a«1,500 mixed blanks»b…");
        assert_eq!(folded(b"\xff", 32).text, r"a«32 × \xff»b…");
        assert_eq!(folded("é".as_bytes(), 100).text, "a«100 × é»b…");
        assert_eq!(folded("é".as_bytes(), 99).text, "aéé…");
        assert!(!folded(b"", 0).is_cut);
    }
}
