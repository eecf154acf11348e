//! The signs that a sitemap is a doorway: a script, planted by an intruder, that lists spam pages.
//!
//! All URLs here are in lower case.

use std::collections::BTreeSet;

use super::host;
use crate::ascii;
use crate::byte_set::ByteSet;
use crate::checks::support::hosts::{is_credible_storage, looks_random, site_name};
use crate::checks::support::site::{Site, trades_in};
use crate::finder::Words;
use crate::http::urls::Parts;

/// The weight of signs from which a sitemap is reported.
pub const SUSPICIOUS: u8 = 2;
/// The weight from which it is an error.
pub const HOSTILE: u8 = 3;

/// This many sitemaps from unexplained scripts, or on unrelated sites, are a flood.
const FLOOD: usize = 20;

/// This many sitemaps with the same oddity are no accident.
const SEVERAL: usize = 3;

const SCRIPT_EXTENSIONS: &[&str] =
    &["php", "phtml", "php5", "php7", "asp", "aspx", "ashx", "jsp", "cgi", "cfm", "pl"];
/// What the scripts that really serve sitemaps have in their names.
static SITEMAP_WORDS: Words =
    Words::new(&["map", "xml", "feed", "rss", "atom", "seo", "google", "site", "news"]);
/// The names of scripts that serve a whole site.
const MAIN_SCRIPTS: &[&str] =
    &["index", "default", "doku", "app", "main", "cms", "bbs", "sm", "gsm"];
/// Folders that a web server can write to, or that hold no scripts.
static ASSET_FOLDERS: Words = Words::new(&[
    "/uploads/",
    "/uploadfile",
    "/userfiles/",
    "/default/files/",
    "/attachments/",
    "/wp-includes/",
    "/wp-admin/",
    "/images/",
    "/img/",
    "/css/",
    "/js/",
    "/fonts/",
    "/tmp/",
    "/.",
]);

/// Folders into which no sitemap generator writes.
static PROGRAM_FOLDERS: Words = Words::new(&["/wp-includes/", "/wp-admin/", "/css/", "/fonts/"]);

/// One reason for suspicion.
pub struct Sign {
    pub text: &'static str,
    weight: u8,
}

/// What the sitemaps of a file are like as a whole. The sets stop growing at [`FLOOD`].
#[derive(Default)]
pub struct AllSitemaps {
    /// How many come from an unexplained script.
    scripted: usize,
    /// How many of those have a query that poses as a file name.
    posing: usize,
    /// How many are files whose names look random.
    random: usize,
    scripts: BTreeSet<String>,
    other_sites: BTreeSet<String>,
}

impl AllSitemaps {
    pub fn add(&mut self, url: Parts<'_>, site: &Site<'_>) {
        if let Some(script) = unexplained_script(url) {
            self.scripted += 1;
            self.posing += usize::from(query_poses_as_file(url.query));
            if self.scripts.len() < FLOOD {
                self.scripts.insert(script.to_owned());
            }
        }
        self.random += usize::from(is_random_file(url.path));
        if self.other_sites.len() < FLOOD && is_unrelated(url.host, site) {
            self.other_sites.insert(site_name(url.host).to_owned());
        }
    }
}

fn is_unrelated(host: &str, site: &Site<'_>) -> bool {
    !host.is_empty() && !site.hosts().is_empty() && !site.is_related(host)
}

pub fn weight(signs: &[Sign]) -> u8 {
    signs.iter().map(|sign| sign.weight).sum()
}

/// The signs that `url` shows, as one of `all` the sitemaps in its file.
pub fn signs(url: Parts<'_>, all: &AllSitemaps, site: &Site<'_>) -> Vec<Sign> {
    let mut signs = Vec::new();
    let mut add = |weight, text| signs.push(Sign { text, weight });
    let is_feed = || ["rss", "atom", "feed"].iter().any(|word| url.query.contains(word));
    if let Some(script) = unexplained_script(url).filter(|_| !is_feed()) {
        let is_oddly_named = !MAIN_SCRIPTS.contains(&script) && !is_named_for_sitemaps(script);
        let poses_as_file = query_poses_as_file(url.query);
        let several = if url.query.contains("sitemap") { 2 } else { 3 };
        if is_oddly_named {
            add(1, "the script's name has nothing to do with sitemaps");
        }
        if is_oddly_named && looks_random(script, !url.query.is_empty()) {
            add(1, "its name looks random");
        }
        if poses_as_file {
            add(if is_oddly_named { 2 } else { 1 }, "its query poses as a file name");
        }
        if poses_as_file && !is_oddly_named && all.posing >= SEVERAL {
            add(1, "it is one of a numbered series");
        }
        if ASSET_FOLDERS.any_in(url.path) {
            add(2, "it lies where scripts do not belong");
        }
        if is_oddly_named && all.scripts.len() >= several {
            add(1, "the file lists several such scripts");
        }
        if (is_oddly_named || poses_as_file) && all.scripted >= FLOOD {
            add(1, "the file lists very many scripts as sitemaps");
        }
    }
    if all.random >= SEVERAL && is_random_file(url.path) {
        add(2, "it is one of several files with random names");
    }
    if is_search(url.query) {
        add(2, "it is a search of the site");
    }
    if redirect_host(url.query).is_some_and(|to| to != url.host && is_unrelated(&to, site)) {
        add(1, "it passes crawlers on to an unrelated site");
        if !is_named_for_sitemaps(url.path) && !url.path.contains("proxy") {
            add(1, "it is not named as a sitemap");
        }
    }
    if is_attack(url) {
        add(2, "it asks for a program, a command or a system file");
    }
    if has_escaped_letters(url.path) {
        add(2, "it hides plain letters behind escapes");
    }
    if is_in_hidden_folder(url.path) && unexplained_script(url).is_none() {
        add(2, "it lies in a hidden folder");
    }
    let is_foreign_trade = |text| trades_in(text).iter().any(|trade| !site.is_in_trade(trade));
    if is_unrelated(url.host, site) {
        if all.other_sites.len() >= FLOOD {
            add(2, "the file lists sitemaps on many unrelated sites");
        } else if !is_credible_storage(url.host) {
            add(1, "it is on an unrelated site");
            host::signs(url, site, &mut add);
        }
        if is_foreign_trade(url.host) || is_foreign_trade(url.path) {
            add(2, "it has the words of spam");
        }
    } else if !url.query.is_empty() && is_foreign_trade(url.query) {
        add(2, "its query has the words of spam");
    } else if trades_in(url.path).len() > 1 && is_foreign_trade(url.path) {
        add(2, "its path has several words of spam");
    }
    if host::is_disguised_address(url.host) {
        add(2, "its host is an address in an unusual notation");
    }
    if host::is_look_alike(url.host, site) {
        add(HOSTILE, "its host imitates the site's own");
    }
    if PROGRAM_FOLDERS.any_in(url.path) && signs.is_empty() {
        signs.push(Sign { text: "it lies among a program's own files", weight: SUSPICIOUS });
    }
    signs
}

/// The name of the script that serves `url`, unless the URL shows that sitemaps are its job.
fn unexplained_script(url: Parts<'_>) -> Option<&str> {
    let named = memchr::memchr_iter(b'.', url.path.as_bytes()).find_map(|dot| {
        let (before, after) = (&url.path[..dot], &url.path[dot + 1..]);
        SCRIPT_EXTENSIONS
            .contains(&ascii::before(after, b'/'))
            .then(|| before.rsplit('/').next())?
    });
    let name = named.or_else(|| query_poses_as_file(url.query).then_some("index"))?;
    (!is_named_for_sitemaps(name) || ASSET_FOLDERS.any_in(url.path)).then_some(name)
}

pub fn is_named_for_sitemaps(name: &str) -> bool {
    SITEMAP_WORDS.any_in(name)
}

fn is_in_hidden_folder(path: &str) -> bool {
    const OF_PLATFORMS: [&str; 5] = ["well-known", "netlify", "rest", "resources", "api"];
    let parent = ascii::rsplit_once(path, b'/').map_or("", |(parent, _)| parent);
    let mut folders =
        ascii::split(parent, const { ByteSet::of(b"/") }).filter_map(|name| name.strip_prefix('.'));
    folders
        .any(|name| name.len() > 1 && !OF_PLATFORMS.contains(&name) && !is_named_for_sitemaps(name))
}

/// Whether it has a crawler fetch a program, or attack a server.
fn is_attack(url: Parts<'_>) -> bool {
    const PROGRAMS: [&str; 7] = ["exe", "scr", "apk", "msi", "ps1", "bat", "sh"];
    static IN_QUERY: Words =
        Words::new(&["../../", "/etc/passwd", "union+select", "union%20select", "' or "]);
    ascii::rsplit_once(url.path, b'.').is_some_and(|(_, extension)| PROGRAMS.contains(&extension))
        || url.path.ends_with("/etc/passwd")
        || (url.query.starts_with("cmd=") && !is_named_for_sitemaps(url.query))
        || IN_QUERY.any_in(url.query)
}

fn has_escaped_letters(path: &str) -> bool {
    let escapes = memchr::memchr_iter(b'%', path.as_bytes())
        .filter_map(|at| u8::from_str_radix(path.get(at + 1..at + 3)?, 16).ok());
    // Some older encodings of Chinese and Japanese have such bytes among others.
    let bytes: Vec<u8> = escapes.collect();
    bytes.is_ascii() && bytes.iter().filter(|byte| byte.is_ascii_alphabetic()).count() >= SEVERAL
}

/// The host of a URL that the query holds.
fn redirect_host(query: &str) -> Option<String> {
    let mut values = memchr::memchr_iter(b'=', query.as_bytes()).map(|at| &query[at + 1..]);
    let target =
        values.find(|value| value.starts_with("http"))?.replace("%3a", ":").replace("%2f", "/");
    Some(Parts::of(target.split('&').next()?).host.to_owned())
}

/// `?sitemap.xml` is no parameter, and `?a=1.xml` names no file. They are there to make the URL end
/// as a sitemap's does.
fn query_poses_as_file(query: &str) -> bool {
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    match ascii::split_once(query, b'=') {
        Some((_, value)) => value.strip_suffix(".xml").is_some_and(is_number),
        None => query.contains(".xml") && !query.starts_with('/'),
    }
}

/// Whether it is a file at the top of the site whose name is neither a word nor a hash.
fn is_random_file(path: &str) -> bool {
    let name = path.strip_prefix('/').and_then(|path| path.strip_suffix(".xml"));
    name.is_some_and(|name| {
        name.len() <= 14
            && !name.starts_with("sitemap")
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && !name.bytes().all(|byte| byte.is_ascii_hexdigit())
            && !is_named_for_sitemaps(name)
            && looks_random(name, false)
    })
}

/// A site's search page repeats any words that its URL is given.
fn is_search(query: &str) -> bool {
    let terms = ["s=", "search=", "keyword="].iter().find_map(|name| query.strip_prefix(name));
    terms.is_some_and(|terms| !terms.is_ascii() || terms.contains(['%', '+']))
}
