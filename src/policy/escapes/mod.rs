//! How each parser rewrites rules and URLs before it compares them.
//!
//! Every result is in the one language of [`pattern`](super::pattern): a parser without wildcards
//! escapes `*` and `$` on both sides.

pub(super) mod crawler_commons;
mod google;
pub(super) mod plain;
mod protego;
mod rfc9309;
mod robots_parser;
mod urllib;
mod urllib_legacy;
mod wget;
mod whatwg;

use std::borrow::Cow;

use crate::parser::Escapes;

pub(super) const VALUE_ERROR: &str = "ValueError";

#[derive(PartialEq, Eq)]
pub(super) enum Rewritten {
    Done,
    Raises,
}

impl Escapes {
    /// Calls `add(pattern, implied)` for each pattern that the parser makes of a rule's value.
    #[inline]
    pub(super) fn rewrite_rule<'a>(
        self,
        value: Cow<'a, [u8]>,
        allows: bool,
        mut add: impl FnMut(Cow<'a, [u8]>, bool),
    ) -> Rewritten {
        let is_kept = |value: &[u8]| match self {
            // These two have a quicker test of their own.
            Self::Google | Self::RobotsParser => false,
            Self::Wget | Self::UrllibLegacy => plain::is_pattern(value) && !value.contains(&b'*'),
            Self::Protego | Self::Rfc9309 | Self::Urllib | Self::CrawlerCommons => {
                plain::is_pattern(value)
            }
        };
        if is_kept(&value) {
            add(value, false);
            return Rewritten::Done;
        }
        self.rewrite_any_rule(value, allows, add)
    }

    #[inline]
    fn rewrite_any_rule<'a>(
        self,
        value: Cow<'a, [u8]>,
        allows: bool,
        mut add: impl FnMut(Cow<'a, [u8]>, bool),
    ) -> Rewritten {
        // A rule that comes out as it went in needs no memory of its own.
        let mut keep = |pattern: Vec<u8>, implied| match value {
            Cow::Borrowed(written) if written == pattern => add(written.into(), implied),
            _ => add(pattern.into(), implied),
        };
        match self {
            Self::Google => google::patterns(value, allows, add),
            Self::RobotsParser => add(robots_parser::pattern(value), false),
            Self::Protego => protego::patterns(&value, allows, keep),
            Self::CrawlerCommons => crawler_commons::patterns(&value, keep),
            Self::Rfc9309 => keep(rfc9309::pattern(&value), false),
            Self::Wget => keep(wget::pattern(&value), false),
            Self::Urllib => urllib::pattern(&value).into_iter().for_each(|p| keep(p, false)),
            Self::UrllibLegacy => match urllib_legacy::pattern(&value) {
                Some(pattern) => keep(pattern, false),
                None => return Rewritten::Raises,
            },
        }
        Rewritten::Done
    }

    /// The path that the parser matches patterns against; `None` if it raises on this URL.
    #[inline]
    pub(crate) fn rewrite_url(self, url: &str) -> Option<Cow<'_, [u8]>> {
        match self {
            Self::Google => Some(google::path(url)),
            _ => plain::path(url).map(Cow::from).or_else(|| self.rewrite_any_url(url)),
        }
    }

    fn rewrite_any_url(self, url: &str) -> Option<Cow<'_, [u8]>> {
        Some(match self {
            Self::Google => google::path(url),
            Self::Protego => protego::path(url).into(),
            Self::CrawlerCommons => crawler_commons::path(url).into(),
            Self::Rfc9309 => rfc9309::path(url).into(),
            Self::RobotsParser => robots_parser::path(url).into(),
            Self::Wget => wget::path(url).into(),
            Self::Urllib => urllib::path(url).into(),
            Self::UrllibLegacy => urllib_legacy::path(url)?.into(),
        })
    }

    /// Whether the parser takes `url`, which it rewrote to `path`, for `/robots.txt` itself.
    pub(super) fn is_robots_txt(self, url: &str, path: &[u8]) -> bool {
        match self {
            Self::Protego => protego::is_robots_txt(url),
            _ => path == b"/robots.txt",
        }
    }
}

/// The path, query and fragment of a URL, or all of a bare path.
fn target(url: &str) -> &str {
    super::url::after_authority(url).unwrap_or(url)
}
