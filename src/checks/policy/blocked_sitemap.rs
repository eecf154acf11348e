//! `blocked-sitemap`: a rule that closes a sitemap which the file itself lists.

use std::cell::LazyCell;

use crate::checks::support::correction::quoted_directive;
use crate::checks::support::group_verdicts::{BoundedVerdicts, Rules};
use crate::checks::support::hosts::is_storage;
use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::edit::{Fix, lines, spelling};
use crate::escape::quoted;
use crate::http::urls;
use crate::parser::Key;
use crate::policy::url::request_target;
use crate::policy::{Rule, Verdict};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "blocked-sitemap",
        family: Family::Policy,
        summary: "A rule closes the file's own sitemap to Googlebot",
        explanation: "A sitemap is fetched like any other URL, so the rules apply to it. A sitemap \
            on another host is under that host's rules. Where the address of the file is unknown, \
            the host of its sitemaps is taken for its own if they all have the same, and it is not \
            that of a CDN or a file store.",
        source: "RFC 9309 §2.2.2: the rules apply to every URL but /robots.txt.",
        help: "allow the sitemap, or move it to a path that is open",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let sitemaps = || document.values(|key| key == Key::Sitemap);
    let host = LazyCell::new(|| own_host(document, sitemaps().map(|sitemap| sitemap.text)));
    let googlebot = LazyCell::new(|| Rules::new(document.policy.select("Googlebot")));
    let mut verdicts = BoundedVerdicts::default();
    for sitemap in sitemaps() {
        let Ok(target) = request_target(sitemap.text) else { continue };
        // A parser would take the start of the path `//a` for a host.
        let url = if target.starts_with("//") { sitemap.text } else { &target };
        let deciding = verdicts.decide(&googlebot, url).and_then(|decision| decision.rule());
        let Some(rule) = deciding.filter(|rule| !rule.allows) else { continue };
        if !host.is_some_and(|host| is_on(sitemap.text, host)) {
            continue;
        }
        // A ban that closes the home page too is a `blocks-everything`.
        let home = verdicts.decide(&googlebot, "/");
        if rule.is_ban() && home.is_none_or(|home| home.verdict == Verdict::Disallow) {
            continue;
        }
        findings
            .add_grouped(rule.line, Severity::Warning, sitemap.line.content, || {
                let (text, path) = (quoted(rule.span.of(document.body)), quoted(&*target));
                Description::new(format!("{text} on line {} closes the sitemap {path}", rule.line))
                    .note("Google does not fetch it, and misses the pages that only it lists.")
                    .headline(format!(
                        "Google may not fetch the sitemap {path}, which {text} closes."
                    ))
            })
            .fixes(|| allow(document, rule, &target));
    }
    verdicts.finish("verdicts of sitemaps", findings);
}

fn host(url: &str) -> Option<&str> {
    let host = urls::origin(url)?.rsplit('/').next()?;
    Some(host.strip_prefix("www.").unwrap_or(host))
}

/// A site mostly redirects between its name with `www.` and without.
fn is_on(url: &str, own: &str) -> bool {
    host(url).is_some_and(|host| host.eq_ignore_ascii_case(own))
}

/// The host that the file speaks for, if that is known or evident.
fn own_host<'d>(
    document: &'d Document<'_>,
    mut sitemaps: impl Iterator<Item = &'d str>,
) -> Option<&'d str> {
    let first = sitemaps.next()?;
    if let Some(site) = document.response.and_then(|response| response.requested_url()) {
        return host(site);
    }
    let own = host(first).filter(|host| !is_storage(host))?;
    sitemaps.all(|url| is_on(url, own)).then_some(own)
}

fn allow(document: &Document<'_>, rule: &Rule<'_>, target: &str) -> Option<Fix> {
    let path = format!("{target}$");
    let title = format!("add {}", quoted_directive("Allow", path.as_bytes()));
    let edit = lines::insert_below(document, rule.span, [spelling::directive("Allow", &path)]);
    (path.len() >= rule.pattern.len() && !target.contains('*')).then(|| Fix::choice(title, [edit]))
}
