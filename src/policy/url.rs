//! URLs as a crawler prepares them, before any parser sees them.

use std::borrow::Cow;

use super::percent;
use crate::ascii::before;
use crate::byte_set::ByteSet;
use crate::escape;
pub(crate) use crate::http::urls::{after_authority, is_robots_txt, split_authority, split_scheme};

/// Text that is neither a URL nor a path.
#[derive(Debug, thiserror::Error)]
#[error("{} is neither a URL nor a path; start it with https:// or with /", escape::quoted(.0))]
pub struct NotAUrl(String);

/// The path and query that a crawler would ask for: without the fragment and dot segments, with
/// upper-case escapes, and with the bytes escaped that no request may carry.
///
/// ```
/// use robotscope::policy::url::request_target;
///
/// assert_eq!(request_target("ftp://example.com/a/../müsli?q=%2f#top").unwrap(), "/m%C3%BCsli?q=%2F");
/// ```
pub fn request_target(url: &str) -> Result<Cow<'_, str>, NotAUrl> {
    static UNSENDABLE: ByteSet = percent::NOT_GRAPHIC.with(b"\"<>");
    let rest = if url.starts_with('/') { Some(url) } else { after_authority(url) };
    let rest = rest.ok_or_else(|| NotAUrl(url.to_owned()))?;
    let target = without_dot_segments(rooted(before(rest, b'#')));
    Ok(match percent::tidy(target.as_bytes().into(), &UNSENDABLE) {
        Cow::Borrowed(_) => target,
        Cow::Owned(escaped) => String::from_utf8_lossy(&escaped).into_owned().into(),
    })
}

pub(super) fn rooted(target: &str) -> Cow<'_, str> {
    if target.starts_with('/') { target.into() } else { format!("/{target}").into() }
}

/// RFC 3986 §5.2.4, for a target that starts with `/`.
pub(super) fn without_dot_segments(target: Cow<'_, str>) -> Cow<'_, str> {
    let (path, query) = target.split_at(before(&target, b'?').len());
    if !path.contains("/.") {
        return target;
    }
    let mut kept = Vec::new();
    for segment in path.split('/').skip(1) {
        match segment {
            "." => {}
            ".." => drop(kept.pop()),
            _ => kept.push(segment),
        }
    }
    if path.ends_with("/.") || path.ends_with("/..") {
        kept.push("");
    }
    format!("/{}{query}", kept.join("/")).into()
}

#[cfg(test)]
mod tests {
    use super::request_target;

    #[test]
    fn resolves_dots_as_in_rfc_3986() {
        for (url, target) in [
            ("/a/b/c/./../../g", "/a/g"),
            ("http://a/b/c/..", "/b/"),
            ("http://a/../../g", "/g"),
            ("http://a/b/g?y/../x", "/b/g?y/../x"),
            ("http://a/.well-known/x", "/.well-known/x"),
            ("http://a?q", "/?q"),
            ("//double", "//double"),
        ] {
            assert_eq!(request_target(url).unwrap(), target);
        }
    }

    #[test]
    fn refuses_to_guess_where_the_path_starts() {
        assert!(request_target("example.com/page").is_err());
    }
}
