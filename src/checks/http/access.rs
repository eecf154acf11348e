//! Whether crawlers get to the file: its status, its redirects and its URL.

use crate::checks::{Code, Description, Family, Results, Severity};
use crate::document::Document;
use crate::http::{Access, Loss, MAX_REDIRECTS, Provenance, Refusal, Response, urls};
use crate::{escape, words};

pub(super) static STATUS: Code = Code {
    name: "status",
    family: Family::Http,
    summary: "A status other than 200, which counts for more than the body",
    explanation: "After a 4xx, crawlers may fetch anything. After a 5xx they must fetch nothing, \
        and Google treats 429 the same. Yandex takes the site as open after any status but 200. \
        A closed site is an error, and so are rules that come with a status that voids them; a \
        plain 404 is a note. A live 401, 403, 429 or challenge page may be meant for robotscope \
        alone, so it is a warning that says nothing of what crawlers get.",
    source: "RFC 9309 §2.3.1 says what each kind of status means.",
    help: "answer 200 with the rules, or 404 if there are none, whoever asks",
};

pub(super) static REDIRECT: Code = Code {
    name: "redirect",
    family: Family::Http,
    summary: "The request for the file is redirected",
    explanation: "Crawlers follow five redirects, also to other hosts, and apply what they find to \
        the site that they first asked. That is a note. A longer chain, a loop or a redirect to \
        nowhere is an error: Google takes it for a 404 and may fetch anything.",
    source: "RFC 9309 §2.3.1.2 asks crawlers to follow five redirects.",
    help: "serve the file at /robots.txt, or one redirect away from it",
};

pub(super) static LOCATION: Code = Code {
    name: "location",
    family: Family::Http,
    summary: "The URL is not the one at which crawlers look",
    explanation: "Crawlers ask only for `/robots.txt`, in lower case, at the top of each scheme, \
        host and port. A file anywhere else has no effect unless that URL redirects to it. In an \
        archive the redirect may be in another file, so there this is only a note.",
    source: "RFC 9309 §2.3 puts the file at /robots.txt.",
    help: "move the file there, or redirect that URL to it",
};

pub(super) fn check(document: &Document<'_>, response: &Response, findings: &mut Results) {
    if let Some((severity, description)) = status(document, response) {
        findings.add(&STATUS, severity, None, || description);
    }
    if let Some((severity, description)) = redirect(document, response) {
        findings.add(&REDIRECT, severity, None, || with_hops(description, response));
    }
    let misplaced = response.requested_url().filter(|url| !urls::is_robots_txt(url));
    if let Some(origin) = misplaced.and_then(urls::origin) {
        let is_live = response.provenance == Provenance::Fetched;
        findings.add(
            &LOCATION,
            if is_live { Severity::Warning } else { Severity::Note },
            None,
            || format!("crawlers look at {}{}, not at this URL", url(origin), urls::ROBOTS_PATH),
        );
    }
}

fn status(document: &Document<'_>, response: &Response) -> Option<(Severity, Description)> {
    let status = response.status;
    if let Some(refusal) = response.refusal(document.body) {
        return Some((Severity::Warning, refused(refusal, response)));
    }
    let rules = document.policy.rules.iter().filter(|rule| !rule.implied).count();
    let (severity, effect, note) = match status {
        200 | 300..=303 | 305..=399 => return None,
        206 if matches!(response.cut(), Some(Loss::Range { .. })) => {
            (Severity::Warning, "means that this is only a part of the file", PARTIAL)
        }
        201..=299 if rules == 0 => (Severity::Note, "counts as success, but not to Yandex", OPEN),
        201..=299 => (Severity::Warning, "makes Yandex ignore the rules", "Google uses them."),
        304 => (Severity::Note, "means that the client had a copy", "Fetch it without a cache."),
        429 | 500.. => (Severity::Error, "closes the whole site to Google", closed(status)),
        _ if rules > 0 => (Severity::Error, "voids the rules in the body", OPEN),
        404 | 410 => (Severity::Note, "means that there is no robots.txt", OPEN),
        401 | 403 => (Severity::Warning, "does not keep crawlers out", OPEN_BUT_FOR_URLLIB),
        _ => (Severity::Warning, "counts as having no robots.txt", OPEN),
    };
    Some((severity, Description::new(format!("status {status} {effect}")).note(note)))
}

const PARTIAL: &str =
    "Fetch it without a `Range` header. If crawlers get this answer too, Yandex ignores the rules.";
const OPEN: &str = "Google and Yandex may fetch anything.";
const OPEN_BUT_FOR_URLLIB: &str =
    "Google and Yandex may fetch anything; Python's urllib takes it as a ban on the whole site.";

fn closed(status: u16) -> &'static str {
    if status == 429 {
        "Google treats it as a server error, though the RFC counts it as no file. Yandex may fetch \
         anything."
    } else {
        "The ban is temporary: Google stops for 12 hours, then uses its last good copy for 30 \
         days. Yandex may fetch anything."
    }
}

fn refused(refusal: Refusal, response: &Response) -> Description {
    let effect = match response.access() {
        Access::Unreachable => "stops crawling for a time",
        _ => "may fetch anything",
    };
    Description::new(format!("we were refused with {refusal}; crawlers may see something else"))
        .note(format!("If Google gets the same answer, it {effect}."))
        .note("--cloaking asks again under the names of crawlers.")
}

fn redirect(document: &Document<'_>, response: &Response) -> Option<(Severity, Description)> {
    let broken = |problem: String| {
        let effect = "Google takes that for a 404, and may fetch anything.";
        Some((Severity::Error, Description::new(problem).note(effect)))
    };
    let (hops, next) = (&response.redirects, response.next_url());
    if response.is_loop() {
        return broken("the redirects go round in a loop".into());
    }
    match (response.status, response.access(), next) {
        (_, Access::Unavailable, None) if hops.len() > MAX_REDIRECTS => {
            broken(format!("{} redirects, and crawlers follow {MAX_REDIRECTS}", hops.len()))
        }
        (300..400, Access::Unavailable, Some(_)) if hops.len() >= MAX_REDIRECTS => {
            broken(format!("more than the {MAX_REDIRECTS} redirects that crawlers follow"))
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
        return Some((Severity::Warning, message.into()));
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
