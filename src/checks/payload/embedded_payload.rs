//! `embedded-payload`: a sound, picture, document or archive in the body.

use crate::checks::support::payloads;
use crate::checks::{Check, Code, Family, Findings, Scope};
use crate::document::Document;
use crate::payload::Kind;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "embedded-payload",
        family: Family::Payload,
        summary: "A sound, picture, document or archive whose structure was verified",
        explanation: "Tolerant parsers skip its bytes, but they count towards the size limit, and \
            a parser that decodes the body as text may give up on all of it. It is an error if it \
            is binary, and otherwise a warning. It is a note if \
            `polyglot` already reports it, or if the status makes crawlers ignore the body.",
        source: "RFC 9309 §2.3 requires UTF-8 plain text.",
        help: "serve only the rules, and keep the embedded file apart (`robotscope extract`)",
    },
    scope: Scope::Any,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    // A program is an `embedded-executable`.
    for (payload, severity) in
        payloads::outermost(document).filter(|(it, _)| it.format.kind != Kind::Program)
    {
        findings
            .add(severity, payload.span, || payloads::describe_outermost(document, payload))
            .fix(|| payloads::remove(document, payload));
    }
}
