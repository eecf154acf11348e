//! `embedded-executable`: a program, however deep it lies.

use crate::checks::support::{payloads, symptoms};
use crate::checks::{Check, Code, Family, Findings, Harm, Scope, Severity};
use crate::document::Document;
use crate::payload::Kind;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "embedded-executable",
        family: Family::Payload,
        summary: "An ELF, Windows, Mach-O or WebAssembly program, wherever it sits",
        explanation: "No crawler runs it, but a robots.txt is a file that anyone may fetch without \
            raising suspicion, which makes it a place to stage a program. It is an error also \
            inside an archive, a compressed stream or base64.",
        source: "RFC 9309 §2.3 requires UTF-8 plain text.",
        help: "find out who wrote it there, and keep it as evidence without running it \
            (`robotscope extract`)",
    },
    scope: Scope::Any,
    supersedes: symptoms::OF_INJECTED_TEXT,
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    for (payload, parent) in payloads::with_parents(document) {
        // The parts of a universal binary are one program.
        let is_part = parent.is_some_and(|parent| parent.format == payload.format);
        if payload.format.kind == Kind::Program && !is_part {
            findings
                .add(Severity::Error, payload.span, || {
                    payloads::describe(
                        format!("{} holds {payload}", payloads::holder(parent)),
                        payload,
                    )
                    .harm(Harm::Compromised)
                    .headline(format!("Probably compromised: the file holds {payload}."))
                    .next_step("find what wrote the program into the file, and only then remove it")
                })
                // A program inside another file goes with that file.
                .fixes(|| parent.is_none().then(|| payloads::remove(document, payload)));
        }
    }
}
