//! crawler-commons decodes the unreserved characters on both sides, and escapes the unsafe ones.

use memchr::memmem;

use crate::ascii::before;
use crate::byte_set::ByteSet;
use crate::policy::percent::{self, Octet};
use crate::policy::url::rooted;

const UNSAFE: ByteSet = percent::NOT_GRAPHIC.with(b"\"#%<>[]^`{|}");

/// A rule for an index page is also one for its directory, whether it allows or not.
pub fn patterns(value: &[u8], mut add: impl FnMut(Vec<u8>, bool)) {
    let pattern = normalize(value, &UNSAFE);
    let index = super::plain::ends_in_index_page(&pattern)
        .then(|| memmem::find(&pattern, b"index.htm"))
        .flatten();
    let directory = index.map(|index| [&pattern[..index], b"$"].concat());
    add(pattern, false);
    if let Some(directory) = directory {
        add(directory, true);
    }
}

/// A URL that Java refuses is taken for the root.
pub fn path(url: &str) -> Vec<u8> {
    let target = super::target(url);
    if !is_java_uri(target) {
        return b"/".to_vec();
    }
    normalize(rooted(before(target, b'#')).as_bytes(), &const { UNSAFE.with(b"*$") })
}

/// `target` with the escapes that Java needs, which a crawler adds before it asks.
pub fn as_java_uri(target: &str) -> String {
    let unsafe_in_java = const { UNSAFE.with(b"\\") };
    let escapes = |octet: Octet| octet.escaped || unsafe_in_java.has(octet.byte);
    String::from_utf8_lossy(&percent::respell(target.as_bytes(), escapes)).into_owned()
}

/// Whether `java.net.URI` accepts this path, query and fragment.
pub fn is_java_uri(target: &str) -> bool {
    let is_illegal = |c: char| c.is_control() || c.is_whitespace() || "\"<>\\^`{|}".contains(c);
    let is_stray_percent = |octet: Octet| octet.byte == b'%' && !octet.escaped;
    !target.contains(is_illegal)
        && !before(before(target, b'#'), b'?').contains(['[', ']'])
        && target.matches('#').count() < 2
        && !percent::octets(target.as_bytes()).any(is_stray_percent)
}

fn normalize(text: &[u8], unsafe_bytes: &ByteSet) -> Vec<u8> {
    percent::respell(text, |Octet { byte, escaped }| {
        if escaped { percent::NOT_UNRESERVED.has(byte) } else { unsafe_bytes.has(byte) }
    })
}
