//! Google escapes high bytes in rules, and takes the URL as it comes.

use std::borrow::Cow;

use memchr::{memchr, memchr3, memrchr};

use crate::ascii::before;
use crate::byte_set::ByteSet;
use crate::policy::percent;
use crate::policy::url::rooted;

#[inline]
pub fn patterns<'a>(value: Cow<'a, [u8]>, allows: bool, mut add: impl FnMut(Cow<'a, [u8]>, bool)) {
    let is_tidy = value.is_ascii() && memchr(b'%', &value).is_none();
    let pattern = if is_tidy { value } else { percent::tidy(value, &ByteSet::NON_ASCII) };
    let directory = allows.then(|| directory_of_index(&pattern)).flatten();
    add(pattern, false);
    if let Some(directory) = directory {
        add(directory.into(), true);
    }
}

/// `/d/$` for `/d/index.htm`, whatever follows the `htm`.
fn directory_of_index(pattern: &[u8]) -> Option<Vec<u8>> {
    let (directory, page) = pattern.split_at(memrchr(b'/', pattern)? + 1);
    page.starts_with(b"index.htm").then(|| [directory, b"$"].concat())
}

/// All from the first `/`, `?` or `;` after the host, up to a fragment or a NUL.
#[inline]
pub fn path(url: &str) -> Cow<'_, [u8]> {
    let start = |text: &str| memchr3(b'/', b'?', b';', text.as_bytes());
    let mut rest = url.strip_prefix("//").unwrap_or(url);
    if let Some((scheme, tail)) = start(rest).map(|at| rest.split_at(at))
        && scheme.ends_with(':')
        && let Some(authority) = tail.strip_prefix("//")
        && !scheme.contains('#')
    {
        rest = authority;
    }
    let rest = before(rest, b'#');
    match rooted(start(rest).map_or("/", |at| before(&rest[at..], b'\0'))) {
        Cow::Borrowed(path) => path.as_bytes().into(),
        Cow::Owned(path) => path.into_bytes().into(),
    }
}
