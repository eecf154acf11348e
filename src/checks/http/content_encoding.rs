//! `content-encoding`: a body that is not compressed as the header says.

use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::escape;
use crate::http::{Decoding, Loss, Provenance, Response};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "content-encoding",
        family: Family::Http,
        summary: "The body cannot be decoded as `Content-Encoding` says, or is compressed unasked",
        explanation: "A client that cannot undo the coding gets no file, or a part of one. In a saved \
            response, a label on plain bytes is only a note: `curl --compressed` and some archivers \
            decode the body and keep the label. A server that compresses for a client that \
            accepts no coding gets a warning, since urllib and Wget then lose every rule.",
        source: "RFC 9110 §8.4 has the field name the codings that were applied.",
        help: "compress the body as the field says, and only for clients that accept it",
    },
    scope: Scope::Served,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let Some(response) = document.response else { return };
    if let Some((severity, description)) = assess(response) {
        findings.add(severity, None, || description);
    }
}

fn assess(response: &Response) -> Option<(Severity, Description)> {
    let (severity, problem, note) = match response.decoding {
        Decoding::Decoded(_) if is_sent_unasked(response) => (
            Severity::Warning,
            "even for a client that accepts no coding",
            "urllib and Wget are such clients: they parse the compressed bytes, and lose the rules.",
        ),
        Decoding::Identity | Decoding::Decoded(_) => return None,
        // The stream is cut because the body is, which has its own finding.
        Decoding::Broken if response.cut() != Some(Loss::BrokenStream) => return None,
        Decoding::Broken => (
            Severity::Error,
            "but the stream is damaged or stops early",
            "This report is about what could be decoded; a crawler may get nothing.",
        ),
        Decoding::NotEncoded if response.provenance == Provenance::Fetched => (
            Severity::Error,
            "but the bytes are not compressed that way",
            "This report is about the bytes as they came; Scrapy and Crawlee fail to decode them, and crawl without rules.",
        ),
        Decoding::NotEncoded => (
            Severity::Note,
            "but the bytes are not compressed that way",
            "That is harmless if the tool that saved them decoded them, as `curl --compressed` does.",
        ),
        Decoding::Unknown => (
            Severity::Warning,
            "which crawlers cannot decode",
            "urllib, Wget, Scrapy and Crawlee parse the bytes as they came; what Google does is not documented.",
        ),
    };
    let label = escape::quoted(response.header("content-encoding")?);
    Some((severity, Description::new(format!("Content-Encoding is {label}, {problem}")).note(note)))
}

/// Whether a request that accepted no coding got a compressed body too. Its first bytes show that,
/// where a timestamp or another level of compression makes the rest differ.
fn is_sent_unasked(response: &Response) -> bool {
    let second = response.unnegotiated.as_ref().and_then(|it| it.other_body.as_deref());
    let bodies = response.coded_body.as_deref().zip(second);
    bodies.is_some_and(|(coded, plain)| coded.get(..2) == plain.get(..2))
}
