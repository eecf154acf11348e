//! `active-content`: a script that a browser would run.

use crate::checks::{Check, Code, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::escape;
use crate::http::Browser;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "active-content",
        family: Family::Http,
        summary: "A browser would run the markup in the file",
        explanation: "Served as HTML or XML, or with no type for a browser to go by, the file is a page \
            on the site's own origin, and a script in it runs with the site's cookies. A `#` hides \
            nothing from a browser.",
        source: "The WHATWG MIME Sniffing standard decides what a browser renders.",
        help: "serve it as `text/plain` with `X-Content-Type-Options: nosniff`, and remove the script",
    },
    scope: Scope::Served,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let Some(response) = document.response else { return };
    // A page in place of the file is one finding, and its scripts are the site's own.
    if !document.is_bare_page()
        && let Some(Browser::Page { script: Some(span) }) = response.browser(document.body)
    {
        findings.add(Severity::Error, span, || {
            format!("a browser that opens the file runs {}", escape::quoted(span.of(document.body)))
        });
    }
}
