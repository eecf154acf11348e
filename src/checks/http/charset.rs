//! `charset`: a charset label that does not fit the standard or the bytes.

use encoding_rs::{Encoding, UTF_8};

use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::encoding::Bom;
use crate::escape;
use crate::http::Response;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "charset",
        family: Family::Http,
        summary: "The charset is unknown, is not UTF-8, or is at odds with the bytes",
        explanation: "Crawlers that follow the standard read UTF-8 whatever the label says, while \
            browsers and many HTTP libraries believe the label. Where the two readings give different \
            rules, or the label means nothing, this is a warning; otherwise a note.",
        source: "RFC 9309 §2.3 requires UTF-8.",
        help: "save the file as UTF-8, and label it `charset=utf-8`",
    },
    scope: Scope::Served,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let Some(response) = document.response else { return };
    if let Some((severity, description)) = assess(document, response) {
        findings.add(severity, None, || description);
    }
}

fn assess(document: &Document<'_>, response: &Response) -> Option<(Severity, Description)> {
    let is_utf8 = !document.byte_classes.invalid_utf8 && document.encoding.wide.is_empty();
    // A BOM overrides the label.
    let is_label_used =
        document.byte_classes.non_ascii && !document.body.starts_with(Bom::UTF8.bytes);
    let severity = || {
        let mut rules = document.policy.rules.iter();
        let matters = is_label_used && rules.any(|rule| !rule.span.of(document.body).is_ascii());
        if matters { Severity::Warning } else { Severity::Note }
    };
    let media = response.media_type()?;
    let Some(label) = media.charset else {
        let description = || {
            Description::new("no charset is named, and the text is not ASCII")
                .note("Browsers and some HTTP libraries then assume a legacy encoding.")
        };
        return (is_utf8 && is_label_used).then(|| (Severity::Note, description()));
    };
    let (severity, problem) = match Encoding::for_label(label) {
        None => (Severity::Warning, "names no known encoding"),
        Some(encoding) if encoding == UTF_8 => {
            let is_text =
                document.inventory.payloads.is_empty() && document.encoding.binary.is_empty();
            (!is_utf8 && is_text).then_some((severity(), "is not what the bytes are"))?
        }
        Some(_) if !is_utf8 => (Severity::Warning, "does not change how Google reads it: as UTF-8"),
        Some(encoding) if !encoding.is_ascii_compatible() => {
            (Severity::Warning, "makes the text unreadable to a client that believes it")
        }
        Some(_) if is_label_used => (severity(), "garbles the text, which is UTF-8"),
        Some(_) if label.eq_ignore_ascii_case(b"us-ascii") => return None,
        Some(_) => (Severity::Note, "is not UTF-8, though this text reads the same in both"),
    };
    Some((severity, format!("the charset {} {problem}", escape::quoted(label)).into()))
}
