//! `past-limit`: directives after the 500 KiB that Google reads.

use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::{Document, PastLimit};
use crate::edit::pack;
use crate::escape::quoted;
use crate::parser::{GOOGLE, SIZE_LIMIT};
use crate::words;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "past-limit",
        family: Family::Limits,
        summary: "Directives at or after byte 512,000",
        explanation: "Google reads the first 500 KiB of a file and ignores the rest, and any \
            crawler may do the same. Parsers without a limit obey all of it, so crawlers disagree. \
            It is an error if rules or groups are lost, and a warning if only other directives \
            are.",
        source: "RFC 9309 §2.5 lets a crawler stop at 500 KiB, and Google documents that it \
            does.",
        help: "shorten the file: remove old rules, and merge similar ones with wildcards",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let Some(past) = document.past_limit else { return };
    // A long page may have a line of script that starts like a key.
    if past.rules == 0 && document.foreign_at(past.span.start).is_some() {
        return;
    }
    // The line in which the limit falls is a `cut-by-limit`.
    if past.directives == 1 && past.span.start < SIZE_LIMIT {
        return;
    }
    let severity = if past.rules + past.groups > 0 { Severity::Error } else { Severity::Warning };
    findings
        .add(severity, past.span, || describe(document.body, past))
        .fixes(|| pack::make_room(document.body));
}

fn describe(body: &[u8], past: PastLimit) -> Description {
    let (directives, rules) =
        (words::count(past.directives, "directive"), words::count(past.rules, "rule"));
    let lost = match past.rules {
        0 => directives.to_string(),
        count if count == past.directives => rules.to_string(),
        _ => format!("{directives} ({rules})"),
    };
    let text = past.span.of(body);
    let first = GOOGLE.lines(text).next().map(|line| line.content).unwrap_or_default();
    Description::new(format!("Google never reads {lost} past the first 500 KiB"))
        .note(format!("The loss starts with {}.", quoted(first.of(text))))
        .note("Parsers without a size limit read on, so crawlers disagree.")
}
