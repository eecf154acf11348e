//! How text gets into a page.

use std::fmt;

use askama::filters::{Escaper, Html};

use crate::escape;

/// The templates' escaper: [`escape::text`] first, and then the escaping of markup.
#[derive(Clone, Copy, Debug)]
pub struct Visible;

impl Escaper for Visible {
    fn write_escaped_str<W: fmt::Write>(&self, dest: W, string: &str) -> fmt::Result {
        Html.write_escaped_str(dest, &escape::text(string).to_string())
    }
}

/// A sentence cut at its backticks, so that every second piece is code. If they do not pair up
/// as quotes do, some belong to the evidence, and the sentence stays whole.
pub fn pieces(sentence: &str) -> Vec<&str> {
    let pieces: Vec<&str> = sentence.split('`').collect();
    let stands_apart = |(index, piece): (usize, &&str)| {
        let (is_first, is_last) = (index == 0, index + 1 == pieces.len());
        let follows_quote = is_first || piece.starts_with([' ', ',', '.', ';', ':', '?', ')']);
        let leads_quote = is_last || piece.ends_with([' ', '(']);
        if piece.is_empty() {
            return is_first || is_last;
        }
        index % 2 == 1 || (follows_quote && leads_quote)
    };
    let is_paired = pieces.len() % 2 == 1 && pieces.iter().enumerate().all(stands_apart);
    if is_paired { pieces } else { vec![sentence] }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backtick_in_the_evidence_is_kept() {
        assert_eq!(pieces("takes `a` for `b`."), ["takes ", "a", " for ", "b", "."]);
        assert_eq!(pieces("did you mean `a`?"), ["did you mean ", "a", "?"]);
        for sentence in ["runs `<?= `ls` ?>`", "a `b`c`", "disallow ``"] {
            assert_eq!(pieces(sentence), [sentence]);
        }
    }
}
