//! `embedded-payload`: a sound, picture, document or archive in the body.

use crate::checks::support::payloads;
use crate::checks::{Check, Code, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::edit::{Edit, Fix, rtf};
use crate::parser::buried_records;
use crate::payload::Kind;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "embedded-payload",
        family: Family::Payload,
        summary: "A sound, picture, document or archive whose structure was walked and proved",
        explanation: "Tolerant parsers skip its bytes, but they count towards the size limit, and \
            a parser that decodes the body as text may give up on all of it. It is an error if it \
            is binary or holds rules as rich text, and otherwise a warning. It is a note if \
            `polyglot` already reports it, or if the status makes crawlers ignore the body.",
        source: "RFC 9309 §2.3 requires UTF-8 plain text.",
        help: "serve only the rules; `robotscope extract` carves the embedded file out",
    },
    scope: Scope::Any,
    supersedes: &[],
    run,
};

const SAVED_AS_RICH_TEXT: &str = "An editor saved the rules as rich text, whose formatting codes \
    hide keys and spoil paths. Save them as plain text.";

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    // A program is an `embedded-executable`.
    for (payload, severity) in
        payloads::outermost(document).filter(|(it, _)| it.format.kind != Kind::Program)
    {
        let holds_typed_rules =
            payload.is_rich_text() && buried_records(document.body, payload.span).next().is_some();
        let severity = if holds_typed_rules && severity == Severity::Warning {
            Severity::Error
        } else {
            severity
        };
        findings
            .add(severity, payload.span, || {
                payloads::describe_outermost(document, payload)
                    .notes(holds_typed_rules.then_some(SAVED_AS_RICH_TEXT))
            })
            .fixes(|| {
                match holds_typed_rules.then(|| rtf::typed_rules(document, payload.span)).flatten()
                {
                    Some(text) => vec![
                        Fix::intended(
                            "write the text without its formatting",
                            [Edit::replace(payload.span, text)],
                        )
                        .verbatim(),
                    ],
                    None => vec![payloads::remove(document, payload)],
                }
            });
    }
}
