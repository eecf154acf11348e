//! How a fix writes a directive.

use percent_encoding::{CONTROLS, percent_encode};

/// A directive in its usual form: `Disallow: /a`.
pub fn directive(key: &str, value: &str) -> String {
    if value.is_empty() { format!("{key}:") } else { format!("{key}: {value}") }
}

/// `bytes` with control characters and all that is not ASCII percent-encoded. Google's parser does
/// the same to non-ASCII bytes before it ranks a rule, so the rule keeps its rank.
pub fn ascii(bytes: &[u8]) -> String {
    percent_encode(bytes, CONTROLS).to_string()
}

/// Whether the bytes are UTF-8 that every parser takes for one line of text.
pub fn is_plain_line(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_ok_and(|text| !text.contains(is_active))
}

/// Whether a parser or a terminal may act on the character.
pub fn is_active(c: char) -> bool {
    (c.is_control() && c != '\t') || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}')
}
