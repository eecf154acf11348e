//! Words, and which of them are names of hosts.

use std::net::Ipv4Addr;

/// The longest host name (RFC 1035 §2.3.4).
const MAX_HOST: usize = 253;

/// Top-level names that are in use but not in the Public Suffix List (RFC 6761, RFC 6762).
const SPECIAL_SUFFIXES: [&str; 6] =
    ["example", "test", "invalid", "localhost", "local", "internal"];

/// Whether the character may be in a host name, a scheme or the name of a mailbox.
pub fn is_in_word(c: char) -> bool {
    is_punctuation(c) || c.is_alphanumeric()
}

pub fn is_punctuation(c: char) -> bool {
    matches!(c, '.' | '-' | '_' | '+')
}

/// Whether its script is Thai or a later one. Many put no space around a name.
fn is_unspaced(c: char) -> bool {
    c >= '\u{e00}'
}

/// The length of the word that `text` starts with. It ends at an ellipsis, and where an unspaced
/// script meets another with no dot between them.
pub fn word_len(text: &str) -> usize {
    let mut last_letter = None;
    let end = text.char_indices().find(|&(at, c)| match c {
        '.' => last_letter.take().is_some() && text[at..].starts_with(".."),
        _ if is_punctuation(c) => false,
        _ if !is_in_word(c) => true,
        _ => last_letter.replace(c).is_some_and(|last| is_unspaced(last) != is_unspaced(c)),
    });
    let word = end.map_or(text, |(at, _)| &text[..at]);
    // The next sentence may follow the full stop after a name.
    let before_sentence = word.trim_end_matches(|c| is_unspaced(c) || is_punctuation(c));
    let has_sentence = !before_sentence.is_empty() && !word[before_sentence.len()..].is_ascii();
    if has_sentence && !is_host(word.trim_matches(is_punctuation)) {
        before_sentence.len()
    } else {
        word.len()
    }
}

pub fn is_ipv4(name: &str) -> bool {
    name.parse::<Ipv4Addr>().is_ok()
}

/// Whether `name` is made of labels, of which the last is a top-level domain.
pub fn is_host(name: &str) -> bool {
    let Some((_, last_label)) = name.rsplit_once('.') else { return false };
    let is_top_level = |label: &str| {
        SPECIAL_SUFFIXES.contains(&label)
            || psl::suffix(format!("a.{label}").as_bytes()).is_some_and(|it| it.is_known())
    };
    name.len() <= MAX_HOST
        && name.split('.').all(|label| !label.is_empty() && !label.contains('+'))
        && is_top_level(&last_label.to_lowercase())
}
