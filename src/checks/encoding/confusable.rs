//! `confusable`: a key that only looks like one.

use crate::checks::support::hidden::Hidden;
use crate::checks::{Check, Code, Detail, Family, Findings, Scope};
use crate::escape::quoted;
use crate::reading::Reading;
use crate::reading::hidden::{HiddenKind, LookalikeKey};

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

fn run(reading: &Reading<'_>, findings: &mut Findings<'_>) {
    for key in Hidden::all(reading, HiddenKind::Lookalike) {
        let Some(LookalikeKey { meant, written, imitated, .. }) = key.line.lookalike_key() else {
            continue;
        };
        findings
            .add(key.severity(), key.span(), || {
                key.explain(Detail::new(format!(
                    "{} (U+{:04X}) stands in for the `{imitated}` of `{meant}:`",
                    quoted(&written.to_string()),
                    u32::from(written),
                )))
            })
            .fixes(|| key.fixes());
    }
}
