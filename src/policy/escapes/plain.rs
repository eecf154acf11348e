//! The rules and URLs that every parser leaves as they are, which are most of them.

use crate::byte_set::ByteSet;
use crate::bytes::from;
use crate::policy::percent;

/// The path of `url`, if no parser would rewrite it.
#[inline]
pub fn path(url: &str) -> Option<&[u8]> {
    static SPECIAL: ByteSet = percent::NOT_UNRESERVED.without(b"/");
    let rest = url.strip_prefix("https://").or_else(|| url.starts_with('/').then_some(url))?;
    let path = from(rest.as_bytes(), rest.bytes().position(|byte| byte == b'/')?);
    let has_dot_segment = || path.array_windows().fold(false, |any, pair| any | (pair == b"/."));
    (SPECIAL.find(rest.as_bytes()).is_none() && !path.starts_with(b"//") && !has_dot_segment())
        .then_some(path)
}

/// Whether every parser with wildcards holds this value as it is, and makes no other rule of it.
#[inline]
pub fn is_pattern(value: &[u8]) -> bool {
    static SPECIAL: ByteSet = percent::NOT_UNRESERVED.without(b"/*");
    let has = |pair: &[u8; 2]| value.array_windows().fold(false, |any, it| any | (it == pair));
    let last_segment = value.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
    value.starts_with(b"/")
        && !value.starts_with(b"//")
        && SPECIAL.find(value).is_none()
        && !has(b"**")
        && !last_segment.starts_with(b"index.htm")
        && !ends_in_index_page(value)
}

/// Whether some parser may take the value for an index page, and so for its directory too.
#[inline]
pub fn ends_in_index_page(value: &[u8]) -> bool {
    value.strip_suffix(b"l").unwrap_or(value).ends_with(b"index.htm")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use crate::parser::PROFILES;

    const TEXT: &str = "(/|/|/|a|Z|[.]|[*]|~|-|[$?;%:]|%2F|index[.]html?){0,6}";

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(9309), ..ProptestConfig::default() })]

        #[test]
        fn the_short_cuts_change_nothing(origin in "(https://(a[.]b)?)?", text in TEXT) {
            let (url, value) = (format!("{origin}{text}"), format!("/{text}"));
            for escapes in PROFILES.map(|profile| profile.escapes) {
                prop_assert_eq!(escapes.rewrite_url(&url), escapes.rewrite_any_url(&url));
                let (mut quick, mut slow) = (Vec::new(), Vec::new());
                escapes.rewrite_rule(value.as_bytes().into(), true, |p, implied| quick.push((p, implied)));
                escapes.rewrite_any_rule(value.as_bytes().into(), true, |p, implied| slow.push((p, implied)));
                prop_assert_eq!(quick, slow);
            }
        }
    }
}
