//! The agents to try.

use std::borrow::Cow;
use std::collections::HashSet;

use super::parsed::ParsedFile;
use crate::escape;
use crate::policy::crawlers::{CRAWLERS, Crawler, Obedience};

/// The one agent that all parsers can be asked about. Unless the file names it, it stands for
/// every crawler without a group.
pub const WGET: &str = "Wget";

/// A crawler that no file names.
const UNNAMED: &str = "AnyOther";

/// A longer name is a line that has run into the next.
const MAX_NAME_LEN: usize = 100;

/// The most useful come first, since a witness names the first agent that shows its cause.
pub fn suggested_by(files: &[&ParsedFile<'_>]) -> Vec<String> {
    let mut seen = HashSet::new();
    let lines = files.iter().flat_map(|file| {
        let name = |name| match file.policy.text(name) {
            Cow::Borrowed(name) => file.profile().decoding.apply(name),
            Cow::Owned(recoded) => recoded.into(),
        };
        file.policy.agents.iter().map(move |line| (line, name(line.name)))
    });
    let lines: Vec<_> = lines.filter(|(_, name)| seen.insert(name.clone())).collect();

    let whole = lines.iter().filter_map(|(_, name)| {
        let product = str::from_utf8(name).ok()?.split('/').next()?;
        Some(product.replace('*', "").trim().to_owned())
    });
    let whole: Vec<_> = whole.filter(|name| is_usable(name)).collect();
    let cut = lines.iter().map(|(line, _)| String::from_utf8_lossy(line.token()).into_owned());

    let mut seen = HashSet::new();
    let agents = [WGET, UNNAMED].map(str::to_owned).into_iter().chain(whole.iter().cloned());
    let agents = agents.chain(partial_matches(&whole)).chain(cut.filter(|name| is_usable(name)));
    agents.filter(|agent| seen.insert(agent.to_ascii_lowercase())).collect()
}

fn is_usable(name: &str) -> bool {
    (1..=MAX_NAME_LEN).contains(&name.len())
        && !name.chars().any(|c| c.is_control() || escape::is_hidden(c))
}

/// Known crawlers whose tokens contain one of `names`, as `Googlebot` contains `bot`. A crawler is
/// left out if the file names its family or a fallback, since it may really follow that group.
fn partial_matches(names: &[String]) -> impl Iterator<Item = String> {
    let names: HashSet<_> = names.iter().map(|name| name.to_ascii_lowercase()).collect();
    let obeys_rules = |crawler: &&Crawler| {
        crawler.fetches && crawler.obeys_star && crawler.obedience == Obedience::Obeys
    };
    let matching = CRAWLERS.iter().filter(obeys_rules).filter(move |crawler| {
        let token = crawler.token.to_ascii_lowercase();
        let mut family = crawler.fallbacks.iter().copied().chain(token.split('-').next());
        !family.any(|name| names.contains(&name.to_ascii_lowercase()))
            && names.iter().any(|name| token.contains(name))
    });
    matching.map(|crawler| crawler.token.to_owned())
}
