//! `costly-pattern`: wildcards that make a backtracking matcher take very long.

use crate::bytes::until;
use crate::checks::{Check, Code, Confidence, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::policy::pattern::split_anchor;
use crate::{escape, words};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "costly-pattern",
        family: Family::Security,
        summary: "Wildcards that stall parsers which match with regular expressions",
        explanation: "A matcher that turns each `*` into `.*` and backtracks tries every way to share \
            a URL among the wildcards before it gives up, and each wildcard multiplies the ways. \
            Google's parser does not backtrack; many small libraries and home-made crawlers do.",
        source: "CWE-1333: inefficient regular expression complexity.",
        help: "use fewer wildcards, and check that the same URLs match (`robotscope diff`)",
    },
    scope: Scope::Any,
    supersedes: &[],
    run,
};

/// With the same text after this many wildcards, a URL of 40 bytes takes 100,000 tries or more.
const MANY_REPEATS: usize = 6;
/// This many wildcards are too many whatever lies between them.
const MANY_WILDCARDS: usize = 12;

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    document.for_each_written_rule(|_, span, path| {
        let Some(wildcards) = costly_wildcards(path) else { return };
        findings.add(Severity::Warning, span, || {
            let wildcards = words::count(wildcards, "wildcard");
            Description::new(format!("{wildcards} in one pattern: {}", escape::quoted(path)))
                .note(
                    "A crawler that matches by backtracking can hang on a URL that nearly \
                    matches. Google does not.",
                )
                .confidence(Confidence::Likely)
        });
    });
}

/// How many wildcards the path has, if they make it costly.
fn costly_wildcards(path: &[u8]) -> Option<usize> {
    let (pattern, is_anchored) = split_anchor(path);
    // Wildcards at an open end match at the first try.
    let trailing = pattern.iter().rev().take_while(|&&byte| byte == b'*').count();
    let pattern = if is_anchored { pattern } else { until(pattern, pattern.len() - trailing) };

    let wildcards = memchr::memchr_iter(b'*', pattern).count();
    if wildcards < MANY_REPEATS.min(MANY_WILDCARDS) {
        return None;
    }

    let after_first_wildcard = pattern.get(memchr::memchr(b'*', pattern)? + 1..)?;
    // Each literal is the text after one wildcard.
    let literals = || after_first_wildcard.split(|&byte| byte == b'*');
    let last = literals().next_back()?;
    // `/*/*/*/` fails only on a URL with few slashes, which leaves few ways to try.
    let can_fail_late = |literal: &[u8]| is_anchored || literal != last;

    let (mut previous, mut repeats, mut has_many_repeats) = (None, 0, false);
    for literal in literals() {
        repeats = if previous == Some(literal) { repeats + 1 } else { 1 };
        previous = Some(literal);
        has_many_repeats |= repeats >= MANY_REPEATS && can_fail_late(literal);
    }
    let has_many_wildcards = wildcards >= MANY_WILDCARDS && literals().any(can_fail_late);
    (has_many_repeats || has_many_wildcards).then_some(wildcards)
}
