//! What the name of a host says about it.

use crate::http::urls;

/// Endings whose domains are free or nearly so, and are thrown away after use.
const CHEAP_ENDINGS: &[&str] = &[
    "top", "xyz", "icu", "click", "tk", "ml", "ga", "cf", "gq", "pw", "buzz", "cyou", "sbs", "cfd",
    "monster", "rest", "bond", "lol", "vip", "win", "loan", "bid", "site", "online", "shop", "fun",
];

/// Services that give anyone a host or a short link, with no questions asked.
const ANONYMOUS: &[&str] = &[
    "bit.ly",
    "tinyurl.com",
    "is.gd",
    "cutt.ly",
    "duckdns.org",
    "ddns.net",
    "no-ip.org",
    "ngrok.io",
    "ngrok-free.app",
    "trycloudflare.com",
    "000webhostapp.com",
    "pastebin.com",
    "hopto.org",
    "zapto.org",
    "sytes.net",
    "dynu.net",
    "mooo.com",
    "nip.io",
    "sslip.io",
    "serveo.net",
    "loca.lt",
    "glitch.me",
    "repl.co",
    "rf.gd",
    "epizy.com",
    "t.co",
    "onion",
];

/// Labels in the hosts of well-known CDNs and file stores.
const STORAGE_PROVIDERS: &[&str] = &[
    "akamai",
    "akamaihd",
    "akamaized",
    "amazonaws",
    "azureedge",
    "azurefd",
    "azurestaticapps",
    "azurewebsites",
    "cloudfront",
    "ctfassets",
    "digitaloceanspaces",
    "edgekey",
    "edgesuite",
    "fastly",
    "googleapis",
    "gstatic",
    "wixstatic",
];

/// Words for a subdomain that keeps files. In a domain, as in `self-storage.com`, they say nothing.
const STORAGE_SUBDOMAINS: &[&str] = &["assets", "objectstorage", "static", "storage"];

/// Whether a host seems to keep files for other sites, as a CDN does.
pub fn is_storage(host: &str) -> bool {
    let host = host.to_ascii_lowercase();
    let is_storage_word =
        |word: &str| STORAGE_SUBDOMAINS.contains(&word.trim_end_matches(char::is_numeric));
    // Services make up names such as `kxcdn` and `hostedsitemap`.
    let is_made_up =
        |word: &str| word.starts_with("cdn") || word.ends_with("cdn") || word.contains("sitemap");
    urls::is_under(&host, &["windows.net"])
        || host.split('.').any(|label| STORAGE_PROVIDERS.contains(&label))
        || host.split(['.', '-']).any(is_made_up)
        || subdomain(&host).split(['.', '-']).any(is_storage_word)
}

/// Like [`is_storage`], but not on a throwaway domain, where an intruder may have chosen a name such
/// as `cdn`. `host` must be in lower case.
pub fn is_credible_storage(host: &str) -> bool {
    is_storage(host) && !urls::is_under(host, CHEAP_ENDINGS) && !urls::is_under(host, ANONYMOUS)
}

/// What comes before the registrable domain: `www.` in `www.example.co.uk`.
pub fn subdomain(host: &str) -> &str {
    psl::domain_str(host).and_then(|domain| host.strip_suffix(domain)).unwrap_or_default()
}

/// The first label of the registrable domain: `example` in `www.example.co.uk`.
pub fn site_name(host: &str) -> &str {
    let domain = psl::domain_str(host).unwrap_or(host);
    domain.split_once('.').map_or(domain, |(name, _)| name)
}

/// The signs that a host, in lower case, was set up to be thrown away. Honest hosts show them too,
/// so none is enough.
pub fn throwaway_signs(host: &str) -> Vec<&'static str> {
    if urls::address_of(host).is_some() {
        return vec!["its host is an IP address"];
    }
    let name = site_name(host);
    let signs = [
        (urls::is_under(host, CHEAP_ENDINGS), "its top-level domain is often used for spam"),
        (urls::is_under(host, ANONYMOUS), "its host is on an anonymous hosting or link service"),
        (name.bytes().filter(u8::is_ascii_digit).count() >= 2, "its domain is numbered"),
        (name.len() > 6 && looks_random(name, false), "its domain looks random"),
    ];
    signs.into_iter().filter_map(|(is_shown, sign)| is_shown.then_some(sign)).collect()
}

/// Whether a name cannot be pronounced, or mixes digits in. A short one may be an abbreviation, so
/// it counts only if the script takes a query.
pub fn looks_random(name: &str, has_query: bool) -> bool {
    let is_consonant = |c: char| c.is_ascii_alphabetic() && !"aeiouy".contains(c);
    let sounds = name.replace("sch", "s");
    let most_consonants = sounds.split(|c| !is_consonant(c)).map(str::len).max().unwrap_or(0);
    let pairs = name.as_bytes().array_windows();
    let digit_edges = pairs.filter(|[a, b]| a.is_ascii_digit() != b.is_ascii_digit()).count();
    most_consonants >= 5 || digit_edges >= 3 || (has_query && most_consonants == name.len())
}
