//! `oversize`: a file that Yandex may ignore for its size.

use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::parser::SIZE_LIMIT;
use crate::span::Span;
use crate::words;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "oversize",
        family: Family::Limits,
        summary: "A file of more than 500 KiB",
        explanation: "Yandex does not cut a large file: it ignores all of it and treats the site \
            as open. It is a warning if the file has rules to lose. Yandex writes \"500 KB\", so a \
            file of 500,001 to 512,000 bytes may be too large as well, and gets a note.",
        source: "Yandex's documentation, at second hand, sets a limit of 500 KB.",
        help: "keep the file under 500,000 bytes",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

/// The smaller reading of Yandex's "500 KB".
const DECIMAL_LIMIT: usize = 500_000;

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let size = document.body.len();
    if size > SIZE_LIMIT {
        let has_rules = !document.policy.rules.is_empty() || document.past_limit.is_some();
        let excess = Span::new(SIZE_LIMIT, size);
        findings.add(Severity::warning_if(has_rules), excess, || {
            Description::new(format!(
                "the file is {} over the 500 KiB limit",
                words::size(excess.len())
            ))
            .note("Yandex then ignores the whole file, and treats the site as open.")
        });
    } else if size > DECIMAL_LIMIT {
        findings.add(Severity::Note, Span::new(DECIMAL_LIMIT, size), || {
            Description::new(format!(
                "the file is {} bytes, close to the limit",
                words::number(size)
            ))
            .note("If Yandex's \"500 KB\" means 500,000 bytes, it ignores the whole file.")
        });
    }
}
