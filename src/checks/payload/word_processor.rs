//! `word-processor`: rules that were typed into a document.

use crate::checks::support::{layers, symptoms};
use crate::checks::{Check, Code, Family, Findings, Scope};
use crate::decode;
use crate::document::Document;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "word-processor",
        family: Family::Payload,
        summary: "Rules typed into a docx, odt or RTF document",
        explanation: "A word processor saves its own format, whatever the file is called. Compression \
            or formatting codes then hide the keys and spoil the paths. If crawlers read rules in \
            the document that its editor does not show, it is a `polyglot` instead.",
        source: "RFC 9309 §2.3 requires UTF-8 plain text.",
        help: "save the rules as plain text",
    },
    scope: Scope::Served,
    supersedes: symptoms::OF_LAYERS,
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    layers::report(document, decode::Family::WordProcessor, findings);
}
