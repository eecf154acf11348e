//! `wide-encoding`: text in UTF-16 or UTF-32.

use crate::checks::support::{layers, symptoms};
use crate::checks::{Check, Code, Family, Findings, Scope};
use crate::decode;
use crate::document::Document;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "wide-encoding",
        family: Family::Encoding,
        summary: "Text in UTF-16 or UTF-32",
        explanation: "Notepad's \"Unicode\" and Windows PowerShell's `>` and `>>` write UTF-16. It \
            looks right in an editor, but has a NUL beside every letter, so Google finds no key \
            in it. Only crawler-commons decodes it, and only UTF-16 with a byte order mark. A transfer in text mode then garbles every other line. It is always an error. \
            The rules that were meant are listed as not live.",
        source: "RFC 9309 §2.3 requires UTF-8.",
        help: "save the file as UTF-8",
    },
    scope: Scope::Served,
    supersedes: symptoms::OF_LAYERS,
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    layers::report(document, decode::Family::Wide, findings);
}
