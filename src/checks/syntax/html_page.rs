//! `html-page`: a page in place of the file.

use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::escape::quoted;
use crate::markup;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "html-page",
        family: Family::Syntax,
        summary: "A web page or an XML document with no rules, in place of the file",
        explanation: "Many servers answer every unknown path with a page and status 200. Crawlers \
            search it for directives, find none, and may fetch everything. Nothing else is \
            reported about the syntax of such a page.",
        source: "RFC 9309 §2.3 requires UTF-8 plain text.",
        help: "serve a plain-text file here, or answer 404 if there are no rules",
    },
    scope: Scope::Served,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    if !document.is_page() {
        return;
    }
    findings.add(Severity::Error, document.markup.spans.first().copied(), || {
        let title =
            markup::title(document.body).map(|title| format!("Its title is {}.", quoted(&title)));
        Description::new(match document.markup.kind {
            Some(markup::MarkupKind::Xml) => "the body is an XML document, not a robots.txt",
            _ => "the body is an HTML page, not a robots.txt",
        })
        .notes(title)
        .note("Crawlers find no rule in it, so they may fetch everything.")
    });
}
