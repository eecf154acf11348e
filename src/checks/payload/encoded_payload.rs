//! `encoded-payload`: a file or code that is written in base64 or hex.

use crate::checks::support::{payloads, symptoms};
use crate::checks::{Check, Code, Description, Family, Findings, Harm, Scope, Severity};
use crate::document::Document;
use crate::payload::{Kind, Payload};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "encoded-payload",
        family: Family::Payload,
        summary: "base64, hex or a `data:` URI that hides a file or code",
        explanation: "Encoded bytes pass for a comment or a path. They are reported only if they \
            decode to code, to a proved file, or to one with a known magic number: an error for \
            code and programs, and a warning for anything else. Pictures and scripts inside a \
            web page are not reported.",
        source: "RFC 4648 defines base64 and hex, and RFC 2397 the `data:` URI.",
        help: "remove it unless you put it there, and look at the decoded file \
            (`robotscope extract`)",
    },
    scope: Scope::Any,
    supersedes: symptoms::OF_INJECTED_TEXT,
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    for (payload, parent) in
        payloads::with_parents(document).filter(|(it, _)| it.encoding.is_some())
    {
        let severity = Severity::error_if(payload.with_descendants().any(Payload::is_code));
        let describe = || {
            let message = format!("{} hides {payload}", payloads::holder(parent));
            // `embedded-executable` gives the facts of a program.
            let description = if payload.format.kind == Kind::Program {
                Description::new(message)
            } else {
                payloads::describe(message, payload)
            };
            if severity < Severity::Error {
                return description;
            }
            description
                .harm(Harm::Compromised)
                .headline(format!("Probably compromised: the file hides {payload}."))
                .next_step("find what wrote the code into the file, and only then remove it")
        };
        findings
            .add(severity, payload.span, describe)
            .fixes(|| parent.is_none().then(|| payloads::remove(document, payload)));
    }
}
