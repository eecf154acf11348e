//! `misspelt-key`: a key that is a typo away from a known one.

use crate::checks::support::correction::respell_key;
use crate::checks::support::group_verdicts::GroupVerdicts;
use crate::checks::support::parsers::{google_reads, who_reads};
use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::escape::quoted;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "misspelt-key",
        family: Family::Syntax,
        summary: "A key that is a typo away from a known one",
        explanation: "Google's parser, Protego and crawler-commons each forgive a few typos, such as \
            `Disalow` and `Useragent`; the others forgive none. It is a warning if Google reads \
            the line as it was meant or no verdict depends on it, and an error otherwise.",
        source: "RFC 9309 §2.2 spells the keys `user-agent`, `allow` and `disallow`.",
        help: "correct the key",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let body = document.body;
    let mut verdicts = GroupVerdicts::new(&document.policy);
    for (line, mistyped) in document.mistyped_lines().filter(|(_, it)| it.has_colon) {
        let changes_verdict = !google_reads(body, line, mistyped)
            && verdicts.would_change(line.group, mistyped.key, mistyped.value.of(body));
        let spelling = mistyped.spelling.of(body);
        findings
            .add_grouped(spelling, Severity::error_if(changes_verdict), line.content, || {
                Description::new(format!(
                    "{} is a misspelling of `{}`",
                    quoted(spelling),
                    mistyped.name
                ))
                .notes(who_reads(body, line, mistyped))
            })
            .fix(|| respell_key(body, line, mistyped, changes_verdict));
    }
    verdicts.finish(findings);
}
