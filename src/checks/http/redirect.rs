//! `redirect`: the redirects on the way to the file, and whether crawlers follow them.

use crate::checks::{Check, Code, Description, Family, Findings, Harm, Scope, Severity};
use crate::document::Document;
use crate::http::{Access, MAX_REDIRECTS, Response, urls};
use crate::{escape, words};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "redirect",
        family: Family::Http,
        summary: "The request for the file is redirected",
        explanation: "Google follows five redirects, also to other hosts, and applies what it finds to \
            the site that it first asked. That is a note. A longer chain, a loop or a redirect to \
            nowhere is an error: Google takes it for a 404 and may fetch anything. So is a \
            redirect to a web page, such as a login form, in which crawlers find no rules.",
        source: "RFC 9309 §2.3.1.2 asks crawlers to follow at least five redirects.",
        help: "serve the file at /robots.txt, or one redirect away from it",
    },
    scope: Scope::Any,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let Some(response) = document.response else { return };
    if let Some((severity, description)) = assess(document, response) {
        findings.add(severity, None, || with_hops(description, response));
    }
}

fn assess(document: &Document<'_>, response: &Response) -> Option<(Severity, Description)> {
    let broken = |problem: String| {
        let effect = "Google takes that for a 404, and may fetch anything.";
        let headline = format!("Google finds no robots.txt, so the whole site is open: {problem}.");
        let description =
            Description::new(problem).note(effect).harm(Harm::NotTheFile).headline(headline);
        Some((Severity::Error, description))
    };
    let (hops, next) = (&response.redirects, response.next_url());
    if response.is_loop() {
        return broken("the redirects go round in a loop".into());
    }
    match (response.status, response.access(), next) {
        (_, Access::Unavailable, None) if hops.len() > MAX_REDIRECTS => {
            broken(format!("{} redirects, and Google follows {MAX_REDIRECTS}", hops.len()))
        }
        (300..400, Access::Unavailable, Some(_)) if hops.len() >= MAX_REDIRECTS => {
            broken(format!("more than the {MAX_REDIRECTS} redirects that Google follows"))
        }
        (status @ 300..400, Access::Unavailable, _) => {
            broken(format!("status {status} without a Location that crawlers can follow"))
        }
        (status @ (300..=303 | 305..=399), _, next) => {
            let target = next.map(|next| format!(" to {}", url(&next))).unwrap_or_default();
            let message = format!("status {status} redirects{target}, which was not followed here");
            Some((
                Severity::Note,
                Description::new(message).note("Crawlers use the rules found there."),
            ))
        }
        _ => followed(document, response),
    }
}

/// A chain that crawlers follow to its end.
fn followed(document: &Document<'_>, response: &Response) -> Option<(Severity, Description)> {
    let target = &response.redirects.last()?.to;
    let hops = words::count(response.redirects.len(), "redirect");
    if document.is_served() && document.is_bare_page() {
        let message = format!("after {hops}, crawlers get a web page: {}", url(target));
        let description = Description::new(message)
            .harm(Harm::NotTheFile)
            .headline(format!(
                "The request for robots.txt is redirected to a web page: {}.",
                url(target)
            ))
            .next_step(
                "exempt /robots.txt from the redirect, and serve the file there or answer 404",
            );
        return Some((Severity::Error, description));
    }
    let mut description = Description::new(format!("{hops} to {}", url(target)));
    let first = response.requested_url().and_then(urls::origin);
    if let Some(first) = first.filter(|&first| Some(first) != urls::origin(target)) {
        description =
            description.note(format!("What is found on that other origin governs {}.", url(first)));
    }
    Some((Severity::Note, description))
}

fn with_hops(description: Description, response: &Response) -> Description {
    let hops = response.redirects.iter().take(2 * MAX_REDIRECTS).enumerate();
    hops.fold(description, |description, (index, hop)| {
        description.note(format!("Hop {}: {} to {}", index + 1, hop.status, url(&hop.to)))
    })
}

fn url(url: &str) -> escape::Escaped<'_> {
    escape::excerpt(url, 200)
}
