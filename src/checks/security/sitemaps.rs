//! `suspicious-sitemap`: doorway scripts, floods, and URLs that aim at the reader's own machine.

use std::collections::BTreeSet;
use std::net::IpAddr;

use memchr::{memchr, memmem, memrchr};
use url::Host;

use super::Text;
use super::codes::SUSPICIOUS_SITEMAP;
use super::passage::{is_one_of, mentions};
use crate::checks::{Confidence, Detail, Results, Severity};
use crate::encoding::text::{from, opens_with, run_len, until};
use crate::http::urls;
use crate::parser::{Key, Line};
use crate::span::Span;
use crate::{escape, words};

/// Schemes that make a careless client read its own disk, or talk to a service that is not HTTP.
const LOCAL_SCHEMES: &str = "file|gopher|dict|ldap|smb|jar|php|expect|netdoc|javascript|data";
/// What the scripts that really serve sitemaps are named for.
const JOBS: &str = "map|xml|feed|rss|atom|seo|google|site|news";
/// Scripts that serve a whole site.
const FRONTS: &str = "index|default|doku|app|main|cms|bbs|sm|gsm";
/// Folders that a web server can write to, or that hold no scripts.
const ASSETS: &str =
    "/uploads/|/wp-includes/|/wp-admin/|/images/|/img/|/css/|/js/|/fonts/|/tmp/|/.";
/// This many sitemaps from unexplained scripts, or this many unrelated sites, are a flood.
const FLOOD: usize = 20;

/// A first look at each line, which tells whether the sitemaps need a closer one.
#[derive(Default)]
pub(super) struct Watch<'a> {
    is_odd: bool,
    host: &'a [u8],
    host_changes: usize,
}

impl<'a> Watch<'a> {
    pub fn add(&mut self, text: &'a [u8], line: &Line) {
        if let Some(sitemap) = Sitemap::on(text, line) {
            self.is_odd |= sitemap.script().is_some() || sitemap.aim().is_some();
            self.host_changes += usize::from(sitemap.host != self.host);
            self.host = sitemap.host;
        }
    }

    pub fn is_alarmed(&self) -> bool {
        self.is_odd || self.host_changes >= FLOOD
    }
}

pub(super) fn check<L: Iterator<Item = Line>>(
    text: &Text<'_>,
    lines: impl Fn() -> L,
    findings: &mut Results,
) {
    let sitemaps = || lines().filter_map(|line| Sitemap::on(text.bytes, &line));
    let crowd = Crowd::of(sitemaps());
    let own = text.reading.response.and_then(|response| response.url.as_deref());
    let is_local_site = own.and_then(|url| Sitemap::parse(url.as_bytes()).aim()).is_some();
    for sitemap in sitemaps() {
        match sitemap.aim() {
            Some(Aim::Private | Aim::LinkLocal) if is_local_site => {}
            Some(aim) => sitemap.report_aim(aim, findings),
            None => sitemap.report_doorway(&crowd, findings),
        }
    }
}

/// What the sitemaps of a file are like as a whole. The counts of names stop at [`FLOOD`].
#[derive(Default)]
struct Crowd<'a> {
    scripted: usize,
    scripts: BTreeSet<&'a [u8]>,
    sites: BTreeSet<&'a [u8]>,
    /// The first site, which is taken for the file's own.
    home: Option<&'a [u8]>,
}

impl<'a> Crowd<'a> {
    fn of(sitemaps: impl Iterator<Item = Sitemap<'a>>) -> Self {
        let mut crowd = Self::default();
        for sitemap in sitemaps {
            if let Some(script) = sitemap.script() {
                crowd.scripted += 1;
                crowd.scripts.extend((crowd.scripts.len() < FLOOD).then_some(script));
            }
            crowd.home.get_or_insert(sitemap.site());
            if crowd.sites.len() < FLOOD && !crowd.is_at_home(&sitemap) {
                crowd.sites.insert(sitemap.site());
            }
        }
        crowd
    }

    fn is_at_home(&self, sitemap: &Sitemap<'_>) -> bool {
        self.home.is_some_and(|home| memmem::find(sitemap.host, until(home, 64)).is_some())
    }
}

/// What a URL reaches that no sitemap should.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    Scheme,
    Private,
    LinkLocal,
    /// It has a user name, which may pose as the host.
    Disguised,
}

struct Sitemap<'a> {
    line: Span,
    url: &'a [u8],
    scheme: &'a [u8],
    has_user: bool,
    host: &'a [u8],
    path: &'a [u8],
    query: &'a [u8],
}

impl<'a> Sitemap<'a> {
    fn on(text: &'a [u8], line: &Line) -> Option<Self> {
        let record = line.record.filter(|record| record.key == Key::Sitemap)?;
        let line = Span::new(line.seen.start, line.span.end);
        Some(Self { line, ..Self::parse(record.value.of(text)) })
    }

    /// Cuts a URL up without judging it, which is much quicker than parsing it.
    fn parse(url: &'a [u8]) -> Self {
        let letters = url.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        let (scheme, rest) = match from(url, letters) {
            [b':', rest @ ..] => (until(url, letters), rest),
            _ => (&[][..], url),
        };
        let (authority, rest) = rest.strip_prefix(b"//").map_or((&[][..], rest), |rest| {
            rest.split_at(run_len(rest, |b| (b != b'/') & (b != b'?') & (b != b'\\')))
        });
        let user = memrchr(b'@', authority);
        let host = from(authority, user.map_or(0, |at| at + 1));
        let port = host
            .iter()
            .rposition(|byte| !byte.is_ascii_digit())
            .filter(|&at| host.get(at) == Some(&b':'));
        let host = until(host, port.unwrap_or(host.len()));
        let (path, query) = rest.split_at(run_len(rest, |byte| byte != b'?'));
        let (has_user, query) = (user.is_some(), from(query, 1));
        Self { line: Span::default(), url, scheme, has_user, host, path, query }
    }

    fn aim(&self) -> Option<Aim> {
        let is_web = opens_with(self.scheme, b"http");
        if !is_web && (is_one_of(self.scheme, LOCAL_SCHEMES) || self.url.starts_with(br"\\")) {
            return Some(Aim::Scheme);
        }
        let host = self.host.strip_suffix(b".").unwrap_or(self.host);
        let last = host.rsplit(|&byte| byte == b'.').next()?;
        let address: Option<IpAddr> = match last {
            [b'0'..=b'9' | b'[', ..] | [.., b']'] => {
                match Host::parse(str::from_utf8(host).ok()?).ok()? {
                    Host::Ipv4(address) => Some(address.into()),
                    Host::Ipv6(address) => Some(address.to_canonical()),
                    Host::Domain(_) => None,
                }
            }
            [_, _, _, _, _, ..] if is_one_of(last, "localhost|internal|local|localdomain") => {
                let is_metadata = opens_with(host, b"metadata.");
                return Some(if is_metadata { Aim::LinkLocal } else { Aim::Private });
            }
            _ => None,
        };
        match address {
            Some(IpAddr::V4(address)) if address.is_link_local() => Some(Aim::LinkLocal),
            Some(address) if !urls::is_public_address(address) => Some(Aim::Private),
            _ => self.has_user.then_some(Aim::Disguised),
        }
    }

    /// The name of the script that serves it, unless its URL says that sitemaps are its job.
    fn script(&self) -> Option<&'a [u8]> {
        let suffix = from(self.path, memchr(b'.', self.path).unwrap_or(0));
        if self.query.is_empty() && matches!(suffix, b".xml" | b".xml.gz") {
            return None;
        }
        let mut names = self.path.split(|&byte| byte == b'/').filter_map(|step| {
            let (name, extension) = step.split_at(memrchr(b'.', step)?);
            is_one_of(extension, ".php|.phtml|.php5|.php7|.asp|.aspx|.ashx|.jsp|.cgi|.cfm|.pl")
                .then_some(name)
        });
        let name = names.next().or_else(|| self.has_file_for_query().then_some(b"index"))?;
        (!mentions(name, JOBS) || mentions(self.path, ASSETS)).then_some(name)
    }

    /// `?sitemap.xml` is no parameter. It is there to make the URL end as a sitemap's does.
    fn has_file_for_query(&self) -> bool {
        mentions(self.query, ".xml") && !self.query.contains(&b'=') && !self.query.starts_with(b"/")
    }

    /// The label that names the site: `example` in `www.example.co.uk`.
    fn site(&self) -> &'a [u8] {
        let mut labels = self.host.rsplit(|&byte| byte == b'.').skip(1);
        labels.find(|label| label.len() > 3).unwrap_or(self.host)
    }

    fn shown(&self) -> String {
        let url = String::from_utf8_lossy(until(self.url, 1024));
        format!("`{}`", escape::excerpt(&urls::redact(&url), 100))
    }

    fn report_aim(&self, aim: Aim, findings: &mut Results) {
        let looks_the_part = mentions(self.path, JOBS);
        let (severity, place, effect) = match aim {
            Aim::Disguised => (
                Severity::Warning,
                "behind a user name",
                "What comes before the `@` is not the host: it either misleads or gives away a \
                    login.",
            ),
            Aim::Private if looks_the_part => (
                Severity::Warning,
                "at a private address",
                "No crawler outside can fetch it. It may be left over from development.",
            ),
            Aim::Scheme => (
                Severity::Error,
                "that is not on the web",
                "A careless crawler would open this on its own machine.",
            ),
            Aim::Private | Aim::LinkLocal => (
                Severity::Error,
                "at a private address",
                "A crawler that follows it sends a request into its own network.",
            ),
        };
        findings.add(&SUSPICIOUS_SITEMAP, severity, self.line, || {
            Detail::new(format!("a sitemap {place}: {}", self.shown())).note(effect)
        });
    }

    fn report_doorway(&self, crowd: &Crowd<'_>, findings: &mut Results) {
        let script = self.script();
        let is_own_script =
            script.is_some_and(|name| !is_one_of(name, FRONTS) && !mentions(name, JOBS));
        let is_feed = mentions(self.query, "rss|atom|feed");
        let (is_scripted, has_file) = (script.is_some() && !is_feed, self.has_file_for_query());
        let is_random = script.is_some_and(|name| is_random(name, !self.query.is_empty()));
        let several = if mentions(self.query, "sitemap") { 2 } else { 3 };
        let signs = [
            (is_scripted && is_own_script, 1, "the script is not named for the job"),
            (is_scripted && is_own_script && is_random, 1, "its name looks random"),
            (
                is_scripted && has_file,
                1 + u8::from(is_own_script),
                "its query poses as a file name",
            ),
            (is_scripted && mentions(self.path, ASSETS), 2, "it lies where scripts do not belong"),
            (
                is_scripted && is_own_script && crowd.scripts.len() >= several,
                1,
                "the file lists several such scripts",
            ),
            (
                is_scripted && (is_own_script || has_file) && crowd.scripted >= FLOOD,
                1,
                "it is one of a flood",
            ),
            (
                crowd.sites.len() >= FLOOD && !crowd.is_at_home(self),
                2,
                "the file lists sitemaps on many unrelated sites",
            ),
        ];
        let signs = || signs.iter().filter(|(is_shown, ..)| *is_shown);
        let (severity, confidence) = match signs().map(|(_, weight, _)| weight).sum() {
            0..=1_u8 => return,
            2 => (Severity::Warning, Confidence::Possible),
            _ => (Severity::Error, Confidence::Likely),
        };
        findings.add(&SUSPICIOUS_SITEMAP, severity, self.line, || {
            Detail::new(format!("a sitemap that looks like a doorway for spam: {}", self.shown()))
                .note(format!("Signs: {}.", words::list(signs().map(|(.., sign)| sign))))
                .confidence(confidence)
        });
    }
}

/// Whether a name cannot be pronounced, or mixes digits in. A short one may be an abbreviation, so
/// it counts only if the script takes a query.
fn is_random(name: &[u8], has_query: bool) -> bool {
    let is_consonant = |byte: &u8| byte.is_ascii_alphabetic() && !b"aeiouyAEIOUY".contains(byte);
    let longest = name.split(|byte| !is_consonant(byte)).map(<[u8]>::len).max().unwrap_or(0);
    let switches =
        name.windows(2).filter(|pair| pair.iter().filter(|b| b.is_ascii_digit()).count() == 1);
    longest >= 5 || switches.count() >= 3 || (has_query && longest == name.len())
}
