//! `unknown-binary`: bytes that are no text and no known file.

use crate::checks::{Check, Code, Detail, Family, Findings, Scope, Severity};
use crate::encoding::entropy;
use crate::encoding::text::until;
use crate::reading::Reading;
use crate::{edit, words};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "unknown-binary",
        family: Family::Payload,
        summary: "Bytes that are no text and no known file",
        explanation: "Their entropy hints at what they are: close to the most that their length \
            allows for compressed or encrypted data, and lower for raw samples, tables or machine \
            code. It is an error, unless the status makes crawlers ignore the body.",
        source: "RFC 9309 §2.3 requires UTF-8 plain text.",
        help: "find out where the bytes come from; `robotscope hex` shows them",
    },
    scope: Scope::Any,
    supersedes: &[],
    run,
};

/// How many bytes are enough to measure entropy on.
const SAMPLE_LEN: usize = 1 << 20;

fn run(reading: &Reading<'_>, findings: &mut Findings<'_>) {
    for &span in &reading.survey.binary {
        let severity = if reading.is_served() { Severity::Error } else { Severity::Note };
        findings
            .add(severity, span, || describe(span.of(reading.body)))
            .fix(|| edit::remove(reading, span, "remove the binary data"));
    }
}

fn describe(bytes: &[u8]) -> Detail {
    let sample = until(bytes, SAMPLE_LEN);
    let (size, bits) = (words::size(bytes.len()), entropy(sample));
    let detail = Detail::new(format!(
        "{size} of binary data of no known format (entropy {bits:.1} bits a byte)"
    ));
    // infer goes by a few bytes alone, and calls any markup or script a type of its own.
    match infer::get(sample).filter(|kind| kind.matcher_type() != infer::MatcherType::Text) {
        Some(kind) => detail.note(format!(
            "It starts as a .{} file ({}) would, but nothing more was proved.",
            kind.extension(),
            kind.mime_type()
        )),
        None if bits > 7.5 => detail.note("It looks compressed, encrypted or random."),
        None => detail,
    }
}
