//! `invalid-sitemap`: a `Sitemap` value that is no absolute URL which a crawler could fetch.

use url::{Host, Url};

use crate::bytes::{from, starts_with_ignore_case};
use crate::checks::support::correction::{replace_value, unquoted};
use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::edit::Applicability;
use crate::escape::quoted;
use crate::parser::Key;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "invalid-sitemap",
        family: Family::Syntax,
        summary: "A `Sitemap` value that is no absolute URL",
        explanation: "Crawlers need not resolve a relative sitemap or repair a broken one, so they \
            may never read it. A host such as `localhost` or `undefined` means that the site's \
            address was not set when the file was built. No verdict depends on it, which makes it \
            a warning. A relative sitemap gets a fix only where the address of the file is \
            known.",
        source: "Google's specification requires an absolute URL, with scheme and host.",
        help: "give the whole URL of one sitemap on each line, with the site's own host",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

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
    let (scheme, rest) = value.split_once("://").unwrap_or(("", value));
    let host = rest.split('/').next().unwrap_or_default();
    let is_fetched = ["http", "https", "ftp"].iter().any(|it| scheme.eq_ignore_ascii_case(it));
    let urls = || value.split([' ', ',']).filter(|word| !word.is_empty());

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
        "http:" | "https:" if is_fetched => ("has two schemes", Some(rest.to_owned())),
        _ if is_fetched
            && (host.is_empty()
                || host.rsplit('.').next().is_some_and(|it| it.eq_ignore_ascii_case("xml"))) =>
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
        _ if !scheme.is_empty() && !scheme.contains('/') => ("is no HTTP URL", None),
        _ if value.starts_with("//") => {
            ("has no scheme", on_site(value).or(Some(format!("https:{value}"))))
        }
        _ if host != rest && host.trim_start_matches('.').contains('.') => {
            ("has no scheme", on_site(&format!("//{value}")).or(Some(format!("https://{value}"))))
        }
        _ => ("is relative, so crawlers may ignore it", on_site(value)),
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
        let is_site_local =
            || self.site.and_then(|it| Url::parse(it).ok()).is_some_and(|it| is_local(&it));
        match Url::parse(url) {
            Ok(url) if is_local(&url) && !is_site_local() => {
                Some("is on a host that only its own machine can reach")
            }
            Ok(_) if !host.contains(['{', '$']) => {
                origin.clone_into(&mut self.latest_valid);
                None
            }
            _ => Some("has no valid host"),
        }
    }
}

fn is_template(value: &str, host: &str) -> bool {
    let has_placeholder =
        value.as_bytes().array_windows().any(|pair| matches!(pair, b"{{" | b"${" | b"<%" | b"<?"));
    has_placeholder || ["undefined", "null"].iter().any(|word| host.eq_ignore_ascii_case(word))
}

fn is_local(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name.rsplit('.').next() == Some("localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
        Some(Host::Ipv6(address)) => address.is_loopback() || address.is_unspecified(),
        None => false,
    }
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
