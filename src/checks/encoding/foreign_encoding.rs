//! `foreign-encoding`: UTF-7, EBCDIC or ISO-2022.

use crate::checks::support::{layers, symptoms};
use crate::checks::{Check, Code, Family, Findings, Scope};
use crate::decode;
use crate::document::Document;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "foreign-encoding",
        family: Family::Encoding,
        summary: "Text in UTF-7, EBCDIC or ISO-2022",
        explanation: "No crawler decodes these. UTF-7 writes `*` as `+ACo-`, so its groups are for \
            nobody. EBCDIC hides every key. ISO-2022 turns a path into escape sequences, whose \
            bytes include `#`, `*` and `$`. It is an error, unless ISO-2022 changes no rule.",
        source: "RFC 9309 §2.3 requires UTF-8.",
        help: "save the file as UTF-8",
    },
    scope: Scope::Served,
    supersedes: symptoms::OF_LAYERS,
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    layers::report(document, decode::Family::Foreign, findings);
}
