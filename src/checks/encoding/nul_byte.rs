//! `nul-byte`: a NUL in a line of text.

use crate::bytes::{from, is_blank};
use crate::checks::support::hidden::Hidden;
use crate::checks::{Check, Code, Description, Family, Findings, Scope};
use crate::document::Document;
use crate::document::hidden::HiddenKind;
use crate::escape::quoted;
use crate::words;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "nul-byte",
        family: Family::Encoding,
        summary: "A NUL in text, with whatever it hides",
        explanation: "Google's parser stops reading a line at a NUL, while most others take it for \
            a character. A path is cut short for one and never matches for the other. It is an \
            error if Google misreads the line, a warning if only other parsers do, and a note \
            otherwise.",
        source: "RFC 9309 §2.2 admits no control character but the tab.",
        help: "delete the NUL",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    for nul in Hidden::all(document, HiddenKind::Nul) {
        let severity = nul.severity();
        if nul.is_worth_reporting(severity) {
            findings.add(severity, nul.span(), || describe(&nul)).fixes(|| nul.fixes());
        }
    }
}

fn describe(nul: &Hidden<'_>) -> Description {
    let name = match nul.run.span.len() {
        1 => "a NUL".to_owned(),
        count => words::count(count, "NUL").to_string(),
    };
    let rest = from(nul.line.text, nul.run.span.end);
    let hides_text = !nul.is_in_comment() && !is_blank(rest);
    let hidden = hides_text.then(|| format!("It hides {} from Google.", quoted(rest)));
    nul.explain(nul.message(&name).notes(hidden))
}
