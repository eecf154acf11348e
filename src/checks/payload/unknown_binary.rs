//! `unknown-binary`: bytes that are neither text nor a known file format.

use crate::bytes::until;
use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::encoding::entropy;
use crate::{edit, payload, words};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "unknown-binary",
        family: Family::Payload,
        summary: "Bytes that are neither text nor a known file format",
        explanation: "Their entropy hints at what they are: close to the most that their length \
            allows for compressed or encrypted data, and lower for raw samples, tables or machine \
            code. It is an error, unless the status makes crawlers ignore the body.",
        source: "RFC 9309 §2.3 requires UTF-8 plain text.",
        help: "look at the bytes, and find out where they come from (`robotscope hex`)",
    },
    scope: Scope::Any,
    supersedes: &[],
    run,
};

/// How many bytes are enough to measure entropy on.
const SAMPLE_LEN: usize = 1 << 20;

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    for &span in &document.encoding.binary {
        let severity = if document.is_served() { Severity::Error } else { Severity::Note };
        findings
            .add(severity, span, || describe(span.of(document.body)))
            .fix(|| edit::remove(document, span, "remove the binary data"));
    }
}

fn describe(bytes: &[u8]) -> Description {
    let sample = until(bytes, SAMPLE_LEN);
    let (size, bits) = (words::size(bytes.len()), entropy(sample));
    let description = Description::new(format!(
        "{size} of binary data of no known format (entropy {bits:.1} bits a byte)"
    ))
    .headline(format!("The file holds {size} of binary data of no known format."));
    match payload::guess(sample) {
        Some(kind) => description.note(format!(
            "It starts like a .{} file ({}), but its structure was not verified.",
            kind.extension(),
            kind.mime_type()
        )),
        None if bits > 7.5 => description.note("It looks compressed, encrypted or random."),
        None => description,
    }
}
