//! `missing-colon`: a directive with no colon after its key.

use crate::checks::support::correction::respell_key;
use crate::checks::support::group_verdicts::GroupVerdicts;
use crate::checks::support::parsers::{google_reads, who_reads};
use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::document::syntax::{Mistyped, SyntaxLine};
use crate::escape::quoted;
use crate::parser::Key;
use crate::policy::Rule;
use crate::words;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "missing-colon",
        family: Family::Syntax,
        summary: "A directive with no colon after its key",
        explanation: "Google's parser accepts a line of exactly two words, unless the value has a \
            colon of its own. Protego and crawler-commons accept white space after any key that they know, and the \
            others drop the line. It is an error if Google loses the line and a verdict depends on \
            it, a note for an `Allow /` that changes nothing, and a warning otherwise.",
        source: "RFC 9309 §2.2 puts a colon between key and value.",
        help: "put a colon after the key",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let body = document.body;
    let mut verdicts = GroupVerdicts::new(&document.policy);
    let mut has_ban = None;
    for (line, mistyped) in document.mistyped_lines().filter(|(_, it)| !it.has_colon) {
        let is_lost = !google_reads(body, line, mistyped);
        let changes_verdict =
            is_lost && verdicts.would_change(line.group, mistyped.key, mistyped.value.of(body));
        // Without a ban to lift, `Allow /` says what holds anyway.
        let is_idle = mistyped.key == Key::Allow
            && mistyped.value.of(body) == b"/"
            && !*has_ban.get_or_insert_with(|| document.policy.rules.iter().any(Rule::is_ban));
        let severity = if is_idle && !changes_verdict {
            Severity::Note
        } else {
            Severity::error_if(changes_verdict)
        };
        let spelling = mistyped.spelling.of(body);
        findings
            .add_grouped(spelling, severity, line.content, || describe(body, line, mistyped))
            .fix(|| respell_key(body, line, mistyped, changes_verdict));
    }
    verdicts.finish(findings);
}

fn describe(body: &[u8], line: &SyntaxLine, mistyped: Mistyped) -> Description {
    let spelling = mistyped.spelling.of(body);
    let message = if spelling.eq_ignore_ascii_case(mistyped.name.as_bytes()) {
        format!("no colon follows {}", quoted(spelling))
    } else {
        format!("{} is misspelt, and no colon follows it", quoted(spelling))
    };
    let who = if google_reads(body, line, mistyped) {
        "most parsers but Google's drop"
    } else {
        "Google drops"
    };
    let headline = format!("{}, so {who} the line.", words::capitalized(&message));
    Description::new(message).headline(headline).notes(who_reads(body, line, mistyped))
}
