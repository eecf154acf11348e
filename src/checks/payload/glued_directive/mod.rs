//! `glued-directive`: a directive that shares its line with something else.

mod binary;
mod text;

use crate::checks::{Check, Code, Family, Findings, Scope};
use crate::document::Document;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "glued-directive",
        family: Family::Payload,
        summary: "A directive that is lost or altered because it shares a line with foreign \
            bytes",
        explanation: "Parsers read whole lines. Bytes in front of a key hide it, and bytes behind \
            a path become part of it. A lost `User-agent` line takes the rules of its group with \
            it.",
        source: "RFC 9309 §2.2 gives each directive a line of its own.",
        help: "put a line break on each side of the directive",
    },
    scope: Scope::Served,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    binary::run(document, findings);
    text::run(document, findings);
}
