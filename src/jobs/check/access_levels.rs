//! How much of the site is open to each search and AI crawler.

use crate::document::Document;
use crate::parser::Profile;
use crate::policy::crawlers::Crawler;
use crate::policy::memory_estimate::fits_beside_another;
use crate::policy::{AccessLevel, Circumstances, Delivery, Policy, Visit};

/// The access level of each search and AI crawler that does not ignore the file, by its own parser
/// if that is known, or else by Google's. There are none if the input does not show what they get.
pub fn access_levels(document: &Document<'_>) -> Vec<(&'static Crawler, AccessLevel)> {
    if document.cut.is_some()
        || document.response.is_some_and(|it| it.is_inconclusive(document.body))
    {
        return Vec::new();
    }
    let circumstances = Circumstances::of(document.body, document.response);
    let shown = document.policy.relevant_crawlers(Crawler::is_search_or_ai);
    // Most crawlers follow the same groups, whose level is worked out only once.
    let mut known: Vec<(Visit<'_>, AccessLevel)> = Vec::new();
    let mut level_of = |crawler: &Crawler| {
        let visit = Visit::new(&document.policy, crawler.token, circumstances);
        if let Some((_, access_level)) =
            known.iter().find(|(seen, _)| seen.follows_same_rules(&visit))
        {
            return *access_level;
        }
        let access_level = visit.access_level();
        known.push((visit, access_level));
        access_level
    };
    let levels = shown.filter_map(|crawler| match crawler.parser {
        Some(parser) => Some((crawler, own_access_level(crawler, parser, document)?)),
        None => Some((crawler, level_of(crawler))),
    });
    levels.collect()
}

/// `None` if the file has too many rules to hold a second time.
fn own_access_level(
    crawler: &Crawler,
    parser: &'static Profile,
    document: &Document<'_>,
) -> Option<AccessLevel> {
    let body = document.unmasked_body();
    let Delivery { parser, circumstances, .. } = Delivery::to(parser, body, document.response);
    let policy =
        fits_beside_another(parser, body).then(|| Policy::parse_unchecked(parser, body))?;
    Some(Visit::new(&policy, crawler.token, circumstances).access_level())
}
