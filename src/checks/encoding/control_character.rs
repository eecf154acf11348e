//! `control-character`: a control character in a line of text.

use crate::checks::support::hidden::Hidden;
use crate::checks::{Check, Code, Family, Findings, Scope};
use crate::document::Document;
use crate::document::hidden::HiddenKind;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "control-character",
        family: Family::Encoding,
        summary: "A control character in text",
        explanation: "Editors hide control characters, and parsers keep them: one in a key voids \
            the line, and one in a path makes it miss. It is an error if Google misreads the line, \
            a warning if only other parsers do, and a note otherwise.",
        source: "RFC 9309 §2.2 takes only the space and the tab for white space.",
        help: "delete the character",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    for control in Hidden::all(document, HiddenKind::Control) {
        let severity = control.severity();
        if control.is_worth_reporting(severity) {
            findings
                .add(severity, control.span(), || control.explain(control.message(&control.name())))
                .fixes(|| control.fixes());
        }
    }
}
