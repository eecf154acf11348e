//! `confusable`: a key that only looks like one.

use crate::checks::support::hidden::Hidden;
use crate::checks::{Check, Code, Description, Family, Findings, Scope};
use crate::document::Document;
use crate::document::hidden::{HiddenKind, LookalikeKey};
use crate::escape::quoted;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "confusable",
        family: Family::Encoding,
        summary: "A look-alike letter, hyphen or colon in a key",
        explanation: "A Cyrillic `а`, a typographic dash or a full-width colon leaves a key \
            readable to people and unknown to parsers. It is an error if Google misreads the line, \
            and a warning if only other parsers do.",
        source: "RFC 9309 §2.2 spells the keys and the colon in ASCII.",
        help: "retype the key and its colon in ASCII",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    for key in Hidden::all(document, HiddenKind::Lookalike) {
        let Some(LookalikeKey { meant, written, imitated, .. }) = key.line.lookalike_key() else {
            continue;
        };
        findings
            .add(key.severity(), key.span(), || {
                key.explain(Description::new(format!(
                    "{} (U+{:04X}) stands in for the `{imitated}` of `{meant}:`",
                    quoted(&written.to_string()),
                    u32::from(written),
                )))
            })
            .fixes(|| key.fixes());
    }
}
