//! `missing-colon`: a directive with no colon after its key.

use crate::checks::support::correction::respell_key;
use crate::checks::support::group_verdicts::GroupVerdicts;
use crate::checks::support::parsers::{google_reads, who_reads};
use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::document::syntax::{Mistyped, SyntaxLine};
use crate::escape::quoted;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "missing-colon",
        family: Family::Syntax,
        summary: "A directive with no colon after its key",
        explanation: "Google's parser accepts a line of exactly two words, unless the value has a \
            colon of its own. Protego accepts white space after any key that it knows, and the \
            others drop the line. It is an error if Google loses the line and a verdict depends on \
            it, and a warning otherwise.",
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
    for (line, mistyped) in document.mistyped_lines().filter(|(_, it)| !it.has_colon) {
        let is_lost = !google_reads(body, line, mistyped);
        let changes_verdict =
            is_lost && verdicts.would_change(line.group, mistyped.key, mistyped.value.of(body));
        let spelling = mistyped.spelling.of(body);
        findings
            .add_grouped(spelling, Severity::error_if(changes_verdict), line.content, || {
                describe(body, line, mistyped)
            })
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
    Description::new(message).notes(who_reads(body, line, mistyped))
}
