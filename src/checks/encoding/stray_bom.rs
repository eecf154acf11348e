//! `stray-bom`: a byte order mark that no parser skips.

use crate::checks::support::hidden::Hidden;
use crate::checks::support::line_effect::RAISES;
use crate::checks::{Check, Code, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::document::hidden::{HiddenKind, false_bom_len};
use crate::encoding::Bom;
use crate::escape::quoted;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "stray-bom",
        family: Family::Encoding,
        summary: "A byte order mark that is partial, doubled, garbled, misplaced or of another \
            encoding",
        explanation: "Joining files leaves marks in the middle, and converting a file twice turns \
            its mark into `ï»¿`. Google skips one mark at the very start; any other hides the key \
            that follows it. It is an error if Google misreads the line, a warning if only other \
            parsers do, and a note otherwise.",
        source: "The grammar of RFC 9309 §2.2 has no place for a byte order mark.",
        help: "delete the mark",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    for mark in Hidden::all(document, HiddenKind::Bom) {
        let is_utf8 = !mark.text().is_empty();
        let severity = if is_utf8 { mark.severity() } else { Severity::Error };
        if mark.is_worth_reporting(severity) {
            findings
                .add(severity, mark.span(), || {
                    mark.explain(mark.message(&name(&mark))).notes((!is_utf8).then_some(RAISES))
                })
                .fixes(|| mark.fixes());
        }
    }
}

fn name(mark: &Hidden<'_>) -> String {
    let (body, start) = (mark.document.body, mark.span().start);
    if start == 0 && false_bom_len(body) > 0 {
        match Bom::opening(body) {
            Some(bom) => {
                format!("a {} byte order mark, with no such text behind it,", bom.encoding)
            }
            None => "a part of a UTF-8 byte order mark".to_owned(),
        }
    } else if !mark.text().starts_with('\u{feff}') {
        format!("a garbled byte order mark, {},", quoted(mark.text()))
    } else if start == Bom::UTF8.bytes.len() && body.starts_with(Bom::UTF8.bytes) {
        "a second byte order mark".to_owned()
    } else {
        "a stray byte order mark".to_owned()
    }
}
