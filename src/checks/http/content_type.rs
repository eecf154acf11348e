//! `content-type`: a media type that is missing or wrong.

use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::escape;
use crate::http::{MediaType, Response};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "content-type",
        family: Family::Http,
        summary: "The media type is missing, is not `text/plain`, or is at odds with the bytes",
        explanation: "The standard requires `text/plain`. Google documents no test of the type, but a \
            crawler that makes one may discard the file, and a browser handles it as whatever the \
            type names. Types that contradict each other or the bytes are a warning.",
        source: "RFC 9309 §2.3 requires text/plain.",
        help: "serve plain text as `Content-Type: text/plain; charset=utf-8`",
    },
    scope: Scope::Served,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let Some(response) = document.response else { return };
    // A page that a redirect leads to has the right type for a page.
    if !response.redirects.is_empty() && document.is_bare_page() {
        return;
    }
    if let Some((severity, description)) = assess(document, response) {
        findings.add(severity, None, || description);
    }
}

fn assess(document: &Document<'_>, response: &Response) -> Option<(Severity, Description)> {
    if !response.is_text_plain()? {
        let message = match (response.media_type(), response.header("content-type")) {
            (Some(media), _) => {
                format!("served as {}, not text/plain", escape::excerpt(media.essence, 60))
            }
            (None, Some(value)) => format!("{} is not a media type", escape::quoted(value)),
            (None, None) => "served without a Content-Type".to_owned(),
        };
        // Nothing can be misread in an empty body, and a 204 has no type to give.
        let is_empty = document.body.is_empty() && document.cut.is_none();
        let severity = if is_empty { Severity::Note } else { Severity::Error };
        let description = Description::new(message)
            .headline("The file is not served as text/plain, so a strict crawler may discard it.");
        return Some((severity, description));
    }
    let mut declared = response.list("content-type").filter_map(MediaType::parse);
    if let Some(other) = declared.find(|media| !media.is("text/plain")) {
        let message =
            format!("served as both {} and text/plain", escape::excerpt(other.essence, 60));
        let description =
            Description::new(message).note("Browsers take the last, and some clients the first.");
        return Some((Severity::Warning, description));
    }
    let format = document.inventory.payloads.first().filter(|first| first.span.start == 0)?.format;
    let message = format!("served as text/plain, but it is {} {}", format.article, format.noun);
    Some((Severity::Warning, message.into()))
}
