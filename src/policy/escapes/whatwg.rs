//! The steps of the WHATWG URL parser that Scrapy and Node.js both take.

use std::borrow::Cow;

use crate::ascii::before;
use crate::policy::url::{rooted, without_dot_segments};

/// The path, with `\` read as `/`, and the query with its `?`. A lone `?` counts as no query.
pub fn split(url: &str) -> (String, String) {
    let mut target = before(super::target(url.trim_end_matches(|c| c <= ' ')), b'#').to_owned();
    target.retain(|c| !matches!(c, '\t' | '\r' | '\n'));
    let (path, query) = target.split_at(before(&target, b'?').len());
    (rooted(&path.replace('\\', "/")).into(), if query == "?" { "" } else { query }.into())
}

/// The path without dot segments, in which `%2E` is a dot too.
pub fn resolve(path: &str) -> Cow<'_, str> {
    if !path.contains("%2") {
        return without_dot_segments(path.into());
    }
    let unmasked = path.split('/').map(|segment| {
        match segment.to_ascii_lowercase().replace("%2e", ".").as_str() {
            "." => ".",
            ".." => "..",
            _ => segment,
        }
    });
    without_dot_segments(unmasked.collect::<Vec<_>>().join("/").into())
}
