//! Protego decodes both sides and quotes them again, after Scrapy has cleaned up the URL.

use super::whatwg;
use crate::byte_set::ByteSet;
use crate::policy::pattern::split_anchor;
use crate::policy::percent;

pub fn patterns(value: &[u8], allows: bool, mut add: impl FnMut(Vec<u8>, bool)) {
    static DOLLAR: ByteSet = ByteSet::of(b"$");
    let mut add_with_index = |pattern: Vec<u8>, implied: bool| {
        let directory = pattern.strip_suffix(b"/index.html").filter(|_| allows);
        let directory = directory.map(|directory| [directory, b"/$"].concat());
        add(pattern, implied);
        if let Some(directory) = directory {
            add(directory, true);
        }
    };
    add_with_index(pattern(value), false);
    if value.ends_with(b"$") {
        add_with_index(pattern(&percent::encode(value, &DOLLAR)), true);
    }
}

fn pattern(value: &[u8]) -> Vec<u8> {
    static QUOTED: ByteSet = percent::NOT_UNRESERVED.without(b"/%=*");
    let is_url = value.starts_with(b"http://") || value.starts_with(b"https://");
    let (value, anchored) = split_anchor(value);
    let mut pattern = Vec::from_iter(is_url.then_some(b'/'));
    pattern.extend(requote(value, b"/%*", &QUOTED));
    pattern.extend(anchored.then_some(b'$'));
    pattern
}

pub fn path(url: &str) -> Vec<u8> {
    static QUOTED: ByteSet = percent::NOT_UNRESERVED.without(b"/%=");
    let (path, query) = whatwg::split(url);
    requote([&*whatwg::resolve(&path), &query].concat().as_bytes(), b"/%", &QUOTED)
}

/// Protego looks before it decodes, and lets a query or `;` parameters pass.
pub fn is_robots_txt(url: &str) -> bool {
    let is_parameters = |rest: &str| rest.starts_with(';') && !rest.contains('/');
    url.contains("robots.txt")
        && whatwg::resolve(&whatwg::split(url).0)
            .strip_prefix("/robots.txt")
            .is_some_and(|rest| rest.is_empty() || is_parameters(rest))
}

fn requote(text: &[u8], kept: &[u8], quoted: &ByteSet) -> Vec<u8> {
    percent::encode(String::from_utf8_lossy(&percent::decode(text, kept)).as_bytes(), quoted)
}
