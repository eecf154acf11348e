//! `location`: a file at another URL than `/robots.txt`.

use crate::checks::{Check, Code, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::escape;
use crate::http::{Provenance, urls};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "location",
        family: Family::Http,
        summary: "The URL is not the one at which crawlers look",
        explanation: "Crawlers ask only for `/robots.txt`, in lower case, at the top of each scheme, \
            host and port. A file anywhere else has no effect unless that URL redirects to it. In an \
            archive the redirect may be in another file, so there this is only a note.",
        source: "RFC 9309 §2.3 puts the file at /robots.txt.",
        help: "move the file there, or redirect that URL to it",
    },
    scope: Scope::Any,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let Some(response) = document.response else { return };
    let misplaced = response.requested_url().filter(|url| !urls::is_robots_txt(url));
    let Some(origin) = misplaced.and_then(urls::origin) else { return };
    let is_live = response.provenance == Provenance::Fetched;
    findings.add(Severity::warning_if(is_live), None, || {
        let origin = escape::excerpt(origin, 200);
        format!("crawlers look at {origin}{}, not at this URL", urls::ROBOTS_PATH)
    });
}
