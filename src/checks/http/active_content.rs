//! `active-content`: a script that a browser would run.

use bstr::ByteSlice;

use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::escape;
use crate::http::{Script, Trigger};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "active-content",
        family: Family::Http,
        summary: "A browser would run the markup in the file",
        explanation: "Served as HTML or XML, or with no type for a browser to go by, the file is a page \
            on the site's own origin, and a script in it runs with the site's cookies. A `#` hides \
            nothing from a browser. Where that depends on an event, on another URL or on an XSL style \
            sheet, the finding says \"may run\".",
        source: "Tested against Chromium; the HTML and Content Security Policy standards.",
        help: "serve it as `text/plain` with `X-Content-Type-Options: nosniff`, and remove the script",
    },
    scope: Scope::Served,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let Some(response) = document.response else { return };
    // A page in place of the file is one finding, and its scripts are the site's own.
    let is_page = document.is_page();
    if is_page && !document.body.contains_str("<?xml-stylesheet") {
        return;
    }
    let Some(Script { span, trigger }) = response.script(document.body) else { return };
    if is_page && trigger != Trigger::StyleSheet {
        return;
    }
    findings.add(Severity::error_if(!is_page), span, || {
        let markup = escape::quoted(span.of(document.body));
        match condition(trigger) {
            None => Description::new(format!("a browser that opens the file runs {markup}")),
            Some(condition) => {
                Description::new(format!("a browser that opens the file may run {markup}"))
                    .note(condition)
            }
        }
    });
}

/// What it depends on whether the script runs.
const fn condition(trigger: Trigger) -> Option<&'static str> {
    match trigger {
        Trigger::Load => None,
        Trigger::Event => {
            Some("It runs on an event, such as a click or an image that fails to load.")
        }
        Trigger::Fetch => Some("That depends on what its URL gives, which was not fetched."),
        Trigger::StyleSheet => Some(
            "An XSL style sheet can write any page, with scripts. That depends on the browser: \
             not every one applies XSL.",
        ),
        Trigger::Unknown => Some("Only opening the file could tell whether it runs."),
    }
}
