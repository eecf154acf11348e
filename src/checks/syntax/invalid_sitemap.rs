//! `invalid-sitemap`: a `Sitemap` value that is not an absolute URL which a crawler could fetch.

use url::Url;

use crate::ascii;
use crate::byte_set::ByteSet;
use crate::bytes::{from, starts_with_ignore_case};
use crate::checks::support::correction::{replace_value, unquoted};
use crate::checks::support::hosts;
use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::edit::Applicability;
use crate::escape::quoted;
use crate::finder::Words;
use crate::http::urls::{self, Network, parsed_host};
use crate::parser::Key;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "invalid-sitemap",
        family: Family::Syntax,
        summary: "A `Sitemap` value that is not an absolute URL, or is not on the live site",
        explanation: "Crawlers need not resolve a relative sitemap or repair a broken one, so they \
            may never read it. A host such as `localhost` or `undefined`, or a preview, staging \
            or placeholder host, means that the site's address was not set when the file was built. \
            No verdict depends on it, which makes it \
            a warning. A relative sitemap gets a fix only where the address of the file is \
            known.",
        source: "Google's specification requires an absolute URL, with scheme and host.",
        help: "give the whole URL of one sitemap on each line, with the site's own host",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

/// What templates and tutorials put where the site's name belongs.
const PLACEHOLDERS: [&str; 8] = [
    "yourdomain.com",
    "your-domain.com",
    "yoursite.com",
    "your-site.com",
    "yourwebsite.com",
    "your-website.com",
    "mydomain.com",
    "mysite.com",
];
const PLACEHOLDER: &str = "is on a placeholder host, not on the site";

/// Words in the names of copies of a site.
const STAGES: [&str; 5] = ["staging", "stg", "preprod", "uat", "preview"];

/// The same, but live sites have them too, so they count only where the file is on another host.
const AMBIGUOUS_STAGES: [&str; 4] = ["dev", "test", "stage", "qa"];

/// The domains under which hosting services give each deployment a name.
const PLATFORMS: [&str; 11] = [
    "vercel.app",
    "netlify.app",
    "pages.dev",
    "workers.dev",
    "herokuapp.com",
    "onrender.com",
    "azurewebsites.net",
    "amplifyapp.com",
    "web.app",
    "wpengine.com",
    "pantheonsite.io",
];

/// The domains under which owners choose any name for their live site, such as `home-staging`.
const SITE_BUILDERS: [&str; 6] = [
    "wordpress.com",
    "tumblr.com",
    "weebly.com",
    "substack.com",
    "squarespace.com",
    "jimdofree.com",
];

/// What is wrong with a value, and the URLs that were meant if that is clear.
struct Flaw {
    complaint: &'static str,
    meant: Vec<String>,
}

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let site = document.response.and_then(|response| response.url.as_deref());
    let mut origins = Origins { site, latest_valid: String::new() };
    for value in document.values(|key| key == Key::Sitemap) {
        // A URL that has slipped onto the next line is `stray-text` there.
        if value.text.is_empty()
            && starts_with_ignore_case(
                from(document.body, value.line.end).trim_ascii_start(),
                b"http",
            )
        {
            continue;
        }
        let Some(Flaw { complaint, mut meant }) = diagnose(value.text, &mut origins) else {
            continue;
        };
        if meant.iter().any(|url| diagnose(url, &mut origins).is_some()) {
            meant.clear();
        }
        findings
            .add_grouped(
                (complaint, meant.is_empty()),
                Severity::Warning,
                value.line.content,
                || {
                    let subject = if value.text.is_empty() {
                        "line".to_owned()
                    } else {
                        quoted(value.text).to_string()
                    };
                    Description::new(format!("the sitemap {subject} {complaint}"))
                },
            )
            .fixes(|| {
                (!meant.is_empty())
                    .then(|| replace_value(document, value, &meant, Applicability::Safe))
            });
    }
}

fn diagnose(value: &str, origins: &mut Origins<'_>) -> Option<Flaw> {
    let site = origins.site;
    let on_site = |path: &str| Url::parse(site?).ok()?.join(path).ok().map(String::from);
    let bare = unquoted(value).trim_matches(['<', '>']);
    let (scheme, rest) = split_at_scheme(value).unwrap_or(("", value));
    let host = first_segment(rest);
    let is_fetched = ["http", "https", "ftp"].iter().any(|it| scheme.eq_ignore_ascii_case(it));
    let urls = || ascii::split(value, const { ByteSet::of(b" ,") }).filter(|word| !word.is_empty());

    let (complaint, meant) = match host {
        _ if value.is_empty() => ("has no URL", None),
        _ if is_template(value, host) => ("is a template that was never filled in", None),
        _ if let Some(target) = markdown_target(value) => {
            ("is a Markdown link", Some(target.to_owned()))
        }
        _ if !value.starts_with(bare) => {
            ("is in quotation marks or brackets", Some(bare.to_owned()))
        }
        _ if let Some(url) = value.strip_prefix(':') => {
            ("starts with a colon", Some(url.trim().to_owned()))
        }
        _ if host.contains('\\') => {
            ("has backslashes", Some(value.replace(r"\/", "/").replace('\\', "/")))
        }
        _ if urls()
            .skip(1)
            .any(|word| word.starts_with("http://") || word.starts_with("https://")) =>
        {
            return Some(Flaw {
                complaint: "is several URLs",
                meant: urls().map(str::to_owned).collect(),
            });
        }
        _ if let Some((start, end)) = ascii::split_once(value, b' ')
            && start.ends_with('/')
            && is_path(end) =>
        {
            ("has a space after a slash", Some([start, end.trim_start_matches('/')].concat()))
        }
        _ if is_fetched && let Some(url) = before_stray_text(value) => {
            ("has stray text after its URL", Some(url.to_owned()))
        }
        "http:" | "https:" if is_fetched => ("has two schemes", Some(rest.to_owned())),
        _ if is_fetched
            && (host.is_empty() || ascii::after_last(host, b'.').eq_ignore_ascii_case("xml")) =>
        {
            match rest.split_at(host.rfind("sitemap").unwrap_or(0)) {
                (host, file) if host.contains('.') && host.ends_with(char::is_alphabetic) => {
                    ("has no slash after its host", Some(format!("{scheme}://{host}/{file}")))
                }
                _ => ("has no host", on_site(rest)),
            }
        }
        _ if is_fetched => {
            let path = rest[host.len()..].trim_start_matches('/');
            (origins.complaint(value, &value[..value.len() - path.len()], host)?, None)
        }
        _ if let Some(rest) = after_mistyped_scheme(value) => {
            let scheme = if value.starts_with("http:") || value.starts_with("http/") {
                "http"
            } else {
                "https"
            };
            ("has a mistyped scheme", Some(format!("{scheme}://{rest}")))
        }
        _ if !scheme.is_empty() && !scheme.contains('/') => ("is not an HTTP URL", None),
        _ if value.starts_with("//") => {
            ("has no scheme", on_site(value).or(Some(format!("https:{value}"))))
        }
        _ if rest[host.len()..].starts_with('/') && host.trim_start_matches('.').contains('.') => {
            ("has no scheme", on_site(&format!("//{value}")).or(Some(format!("https://{value}"))))
        }
        _ => ("is relative, so crawlers may ignore it", on_site(value).filter(|_| is_path(value))),
    };
    Some(Flaw { complaint, meant: meant.into_iter().collect() })
}

/// Judges the part of a URL before its path. The sitemaps of a file mostly share it, so the latest
/// valid one is remembered.
struct Origins<'a> {
    /// The address of the robots.txt, if that is known.
    site: Option<&'a str>,
    latest_valid: String,
}

impl Origins<'_> {
    fn complaint(&mut self, url: &str, origin: &str, host: &str) -> Option<&'static str> {
        if origin == self.latest_valid {
            return None;
        }
        let Some(host) = parsed_host(url).filter(|_| !host.contains('{') && !host.contains('$'))
        else {
            return Some("has no valid host");
        };
        let complaint = wrong_host(&host, self.site.and_then(parsed_host).as_deref());
        if complaint.is_none() {
            origin.clone_into(&mut self.latest_valid);
        }
        complaint
    }
}

fn is_template(value: &str, host: &str) -> bool {
    static OPENINGS: Words = Words::new(&["{{", "${", "<%", "<?"]);
    OPENINGS.any_in(value)
        || ["undefined", "null"].iter().any(|word| host.eq_ignore_ascii_case(word))
}

/// Whether a relative value is a path, and not a word or a placeholder such as `%SITE%/a.xml`.
fn is_path(value: &str) -> bool {
    let first = first_segment(value);
    let is_plain = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' | b'.');
    let starts_plainly =
        first.bytes().all(is_plain) || starts_with_ignore_case(first.as_bytes(), b"sitemap");
    let names_file = value.contains(".xml") || value.to_ascii_lowercase().contains("sitemap.");
    value.starts_with(['/', '.']) || (starts_plainly && names_file)
}

/// Why `host` is hardly that of the live site. `site` is the host of the file, if that is known.
fn wrong_host(host: &str, site: Option<&str>) -> Option<&'static str> {
    // A copy of the site may well point to itself.
    if site.is_some_and(|site| site == host || Network::of(site) != Network::Public) {
        return None;
    }
    let subdomain = hosts::subdomain(host);
    let has_word = |words: &[&str]| {
        ascii::split(subdomain, ByteSet::of(b".-")).any(|word| words.contains(&word))
    };
    let is_elsewhere = site.is_some();
    let is_site_real = site.is_some_and(|site| !site.ends_with("example.com"));
    match Network::of(host) {
        Network::Loopback => Some("is on a host that only its own machine can reach"),
        Network::Private => Some("is on a private network, which crawlers cannot reach"),
        // No build writes such an address, so it is a `suspicious-sitemap`.
        Network::LinkLocal => None,
        Network::Public if urls::is_under(host, &PLACEHOLDERS) => Some(PLACEHOLDER),
        Network::Public if is_site_real && urls::is_under(host, &["example.com"]) => {
            Some(PLACEHOLDER)
        }
        Network::Public if urls::is_under(host, &SITE_BUILDERS) => None,
        Network::Public if has_word(&STAGES) || (is_elsewhere && has_word(&AMBIGUOUS_STAGES)) => {
            Some("is on a staging host, not on the live site")
        }
        Network::Public => {
            let is_preview = is_elsewhere || host.contains("-git-") || host.contains("--");
            (is_preview && urls::is_under(host, &PLATFORMS))
                .then_some("is on a deployment's own host, not on the live site")
        }
    }
}

/// The text before the first `/` or `?`.
fn first_segment(text: &str) -> &str {
    ascii::before(ascii::before(text, b'/'), b'?')
}

/// The text before and after the first `://`.
fn split_at_scheme(value: &str) -> Option<(&str, &str)> {
    let mut colons = memchr::memchr_iter(b':', value.as_bytes());
    colons.find_map(|at| Some((&value[..at], value[at..].strip_prefix("://")?)))
}

/// The URL of an XML file, if words or closing punctuation follow it.
fn before_stray_text(value: &str) -> Option<&str> {
    let first_word = ascii::before(value, b' ');
    let url = first_word.trim_end_matches(['"', '\'', '”', '’', '>', ')', ',', ';', '.']);
    let is_xml = url.strip_suffix(".gz").unwrap_or(url).strip_suffix(".xml").is_some();
    (is_xml && url.len() < value.len()).then_some(url)
}

fn markdown_target(value: &str) -> Option<&str> {
    value.strip_prefix('[')?.split_once("](")?.1.strip_suffix(')')
}

/// What follows `htps://`, `https//`, `http:/` and their like.
fn after_mistyped_scheme(value: &str) -> Option<&str> {
    let (scheme, rest) = value.split_once('/')?;
    let is_scheme = scheme.starts_with("ht") && (scheme.ends_with(':') || rest.starts_with('/'));
    is_scheme.then(|| rest.trim_start_matches('/'))
}
