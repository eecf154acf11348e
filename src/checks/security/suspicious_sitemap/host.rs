//! What the host of a sitemap gives away. All URLs here are in lower case.

use std::net::IpAddr;

use unicode_security::skeleton;

use crate::checks::support::hosts::{is_credible_storage, site_name, throwaway_signs};
use crate::checks::support::site::Site;
use crate::http::urls::{Network, Parts, address_of};

/// A shorter name is one letter away from many honest ones.
const MIN_IMITATED: usize = 6;

/// Adds the signs, each with its weight, that an unrelated host is an intruder's.
pub fn signs(url: Parts<'_>, site: &Site<'_>, add: &mut impl FnMut(u8, &'static str)) {
    for sign in throwaway_signs(url.host) {
        add(1, sign);
    }
    if site.hosts().iter().any(|own| url.query.contains(own.trim_start_matches("www."))) {
        add(1, "its query has the site's name");
    }
}

/// Whether it is a public address that is written as one number, or in hex or octal.
pub fn is_disguised_address(host: &str) -> bool {
    matches!(address_of(host), Some(IpAddr::V4(address)) if address.to_string() != host)
        && Network::of(host) == Network::Public
}

/// Whether the host can be mistaken for the site's own, and is on another domain.
pub fn is_look_alike(host: &str, site: &Site<'_>) -> bool {
    if host.is_empty() || site.hosts().iter().any(|own| own == host) {
        return false;
    }
    let host =
        if host.contains("xn--") { url::quirks::domain_to_unicode(host) } else { host.into() };
    let shape = |name: &str| skeleton(name).flat_map(char::to_lowercase).collect::<String>();
    site.hosts().iter().any(|own| {
        let own =
            if own.contains("xn--") { url::quirks::domain_to_unicode(own) } else { own.clone() };
        let (ours, theirs) = (site_name(&own), site_name(&host));
        let has_same_ending = own.rsplit('.').next() == host.rsplit('.').next();
        let is_typo = ours.len() >= MIN_IMITATED
            && has_same_ending
            && !are_sisters(ours, theirs)
            && strsim::osa_distance(ours, theirs) == 1;
        let is_homograph = (ours != theirs && shape(ours) == shape(theirs))
            || (!host.is_ascii() && own != host && shape(&own) == shape(&host));
        let domain = own.trim_start_matches("www.");
        let has_domain_as_name = theirs.trim_start_matches("www-") == domain.replace('.', "-");
        let is_prefixed = ours != theirs
            && (host.contains(&format!("{domain}."))
                || (has_domain_as_name && !throwaway_signs(&host).is_empty()))
            && !is_credible_storage(&host);
        let is_lure = theirs.strip_prefix(ours).is_some_and(|rest| {
            rest.split('-').any(|word| ["login", "secure", "verify", "signin"].contains(&word))
        });
        is_typo || is_homograph || is_prefixed || is_lure
    })
}

/// Whether two names differ only in hyphens, or in a number or a country code at the end, as
/// `shop1` and `shop2` or `shopuk` and `shopus` do.
fn are_sisters(ours: &str, theirs: &str) -> bool {
    let stem = |name: &str| name.trim_end_matches(char::is_numeric).replace('-', "");
    stem(ours) == stem(theirs)
        || before_country(ours).is_some_and(|brand| before_country(theirs) == Some(brand))
}

fn before_country(name: &str) -> Option<&str> {
    let (brand, country) = name.split_at_checked(name.len().checked_sub(2)?)?;
    psl::suffix(country.as_bytes())?.is_known().then_some(brand)
}
