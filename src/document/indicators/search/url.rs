//! Where a URL in prose, markup or code begins and ends.

use percent_encoding::percent_decode;

use super::names::{is_host, is_punctuation, word_len};
use crate::escape::is_hidden;
use crate::http::urls;
use crate::span::Span;

/// The scheme that `word` ends with. A well-known one may be glued to the word before it.
pub fn scheme(word: &str) -> Option<&str> {
    let last = word.rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '+').next()?;
    let well_known = ["https", "http"].into_iter().find_map(|known| {
        let (glued, end) = last.split_at(last.len().checked_sub(known.len())?);
        (end.eq_ignore_ascii_case(known) && !glued.ends_with('+')).then_some(end)
    });
    well_known.or(Some(last.trim_start_matches('+')).filter(|scheme| scheme.len() > 1))
}

/// The host of a URL, and its end. `rest` starts at the user name or host, and `before` is the
/// text before the URL.
pub fn host_and_end(before: &str, rest: &str) -> (Span, usize) {
    let authority = rest.split(['/', '?', '#']).next().unwrap_or(rest);
    let authority = &authority[..unbroken_len(before, authority)];
    let start = authority.rfind('@').map_or(0, |at| at + 1);
    let host = Span::at(start, host_len(&authority[start..]));
    let after = &rest[host.end..];
    // A name may end with the dot of the root.
    let after = after_port(
        after.strip_prefix('.').filter(|it| it.starts_with([':', '/'])).unwrap_or(after),
    );
    let has_path = after.starts_with(['/', '?', '#']);
    let end = rest.len() - after.len() + if has_path { unbroken_len(before, after) } else { 0 };
    let url = rest[..end]
        .trim_end_matches(|c| ".,;:!?|".contains(c) || (c == '*' && before.ends_with('*')));
    (host, url.len().max(host.end))
}

/// `text` without the `:8080` that it may start with.
pub fn after_port(text: &str) -> &str {
    let port = text.strip_prefix(':').filter(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    port.map_or(text, |port| port.trim_start_matches(|c: char| c.is_ascii_digit()))
}

/// The length up to the first character that no host can have.
fn host_len(text: &str) -> usize {
    if text.starts_with('[') {
        let literal = text.split_inclusive(']').next().filter(|it| urls::address_of(it).is_some());
        return literal.map_or(0, str::len);
    }
    let is_allowed =
        |byte: u8| byte.is_ascii_alphanumeric() || b".-_".contains(&byte) || !byte.is_ascii();
    let end = (0..text.len()).find(|&at| match &text.as_bytes()[at..] {
        escape @ [b'%', ..] => !percent_decode(escape).next().is_some_and(is_allowed),
        [b'.', b'.', ..] => true,
        rest => !is_allowed(rest[0]),
    });
    let host = text[..end.unwrap_or(text.len())].trim_end_matches(is_punctuation);
    if host.is_ascii() || is_host(host) {
        return host.len();
    }
    host[..word_len(host)].trim_end_matches(is_punctuation).len()
}

/// The length up to the first character that belongs to the surroundings.
fn unbroken_len(before: &str, text: &str) -> usize {
    let (mut open_brackets, mut is_in_query) = (0, false);
    let end = text.char_indices().find(|&(at, c)| {
        let after = &text[at + c.len_utf8()..];
        is_in_query |= c == '?';
        match c {
            // A closing tag of BBCode.
            '[' if after.starts_with('/') => true,
            '(' | '[' | '{' => {
                open_brackets += 1;
                false
            }
            ')' | ']' | '}' => {
                open_brackets -= 1;
                open_brackets < 0
            }
            '\'' => before.ends_with('\'') || !after.starts_with(char::is_alphanumeric),
            '|' if !is_in_query => true,
            '&' => !is_in_query && after.starts_with('&'),
            ',' | ';' | '|' => urls::is_http(after),
            ' ' | '"' | '<' | '>' | '`' | '\\' | '«' | '»' | '‘'..='‟' => true,
            '々'..='〇' => false,
            _ => is_hidden(c) || matches!(c, '、'..='】' | '！'..='／' | '：' | '；'),
        }
    });
    end.map_or(text.len(), |(at, _)| at)
}
