//! robots-parser passes rules through `encodeURI`, and URLs through the WHATWG parser.

use std::borrow::Cow;

use super::whatwg;
use crate::byte_set::ByteSet;
use crate::policy::percent;

/// Node.js 20 predates the change to the standard that added `^`.
static IN_PATH: ByteSet = percent::NOT_GRAPHIC.with(b"\"<>`{}");
static IN_QUERY: ByteSet = percent::NOT_GRAPHIC.with(b"\"<>'");

pub fn pattern(value: Cow<'_, [u8]>) -> Cow<'_, [u8]> {
    static ENCODE_URI: ByteSet = percent::NOT_UNRESERVED.without(b";,/?:@&=+$!*'()#%");
    percent::tidy(value, &ENCODE_URI)
}

/// The package also compares origins, which `check` does for every parser alike.
pub fn path(url: &str) -> Vec<u8> {
    let (path, query) = whatwg::split(url);
    let is_missed = !url.contains('\\') && passes_for_resolved(&path);
    let path = if is_missed { path.as_str().into() } else { whatwg::resolve(&path) };
    let tidy = |text: &str, set| percent::tidy(text.as_bytes().into(), set).into_owned();
    [tidy(&path, &IN_PATH), tidy(&query, &IN_QUERY)].concat()
}

/// In a path that needs no escapes, Node.js 20 looks only at the first `/.` for a dot segment.
fn passes_for_resolved(path: &str) -> bool {
    let starts_name = |rest: &str| rest.starts_with(|c| c != '.' && c != '/');
    path.split_once("/.").is_some_and(|(head, rest)| !head.is_empty() && starts_name(rest))
        && !path.bytes().any(|byte| byte == b'%' || IN_PATH.has(byte))
}
