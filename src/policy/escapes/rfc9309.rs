//! The comparison of RFC 9309 §2.2.2 and §2.2.3, with the examples of figures 4 and 6.

use crate::ascii::before;
use crate::policy::pattern::split_anchor;
use crate::policy::percent;
use crate::policy::url::rooted;

pub fn pattern(value: &[u8]) -> Vec<u8> {
    let (value, anchored) = split_anchor(value);
    let mut pattern = normalize(value, b"$");
    pattern.extend(anchored.then_some(b'$'));
    pattern
}

pub fn path(url: &str) -> Vec<u8> {
    normalize(rooted(before(super::target(url), b'#')).as_bytes(), b"*$")
}

/// `verbatim` are the special characters that stand for themselves here.
fn normalize(text: &[u8], verbatim: &[u8]) -> Vec<u8> {
    let mut in_query = false;
    percent::respell(text, |percent::Octet { byte, escaped }| {
        in_query |= byte == b'?' && !escaped;
        if escaped {
            return percent::NOT_UNRESERVED.has(byte);
        }
        percent::NOT_GRAPHIC.has(byte)
            || verbatim.contains(&byte)
            || (in_query && matches!(byte, b':' | b'/'))
    })
}
