//! Which findings are new. Offsets and line numbers move with every edit, so they do not count.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hasher};

use memchr::{memchr2, memrchr2};

use crate::Report;
use crate::bytes::{from, is_break, until};
use crate::checks::{Code, Family, Finding, Severity, Tally};
use crate::span::Span;

/// A finding's code, and a digest of what it is about.
type Identity = (&'static str, u64);

/// The findings of `new` that have no counterpart in `old`, worst first.
pub(in crate::jobs) fn new<'r>(old: &Report<'_>, new: &'r Report<'_>) -> Vec<&'r Finding> {
    let mut found = unmatched(old, new);
    drop_reordered(old, new, &mut found);
    // Past the cap, or where one finding covers many lines, only the count shows a new occurrence.
    for tally in &new.tallies {
        let is_alike = |f: &&Finding| (f.code, f.severity) == (tally.code, tally.severity);
        if occurrences(new, tally) > occurrences(old, tally) && !found.iter().any(is_alike) {
            found.extend(new.findings.iter().filter(is_alike).max_by_key(|f| f.repeats));
        }
    }
    found.sort_by_key(|finding| (std::cmp::Reverse(finding.severity), finding.span));
    found
}

/// Those that `old` does not have, at the same severity or a worse one.
fn unmatched<'r>(old: &Report<'_>, new: &'r Report<'_>) -> Vec<&'r Finding> {
    let mut known: HashMap<_, Vec<Severity>> = HashMap::new();
    for (finding, identity) in old.findings.iter().zip(identities(old)).rev() {
        known.entry(identity).or_default().push(finding.severity);
    }
    let is_new = |(finding, identity): &(&Finding, Identity)| {
        let worst_last = known.get_mut(identity);
        worst_last.and_then(|old| old.pop_if(|old| *old >= finding.severity)).is_none()
    };
    new.findings.iter().zip(identities(new)).filter(is_new).map(|(finding, _)| finding).collect()
}

/// A repeated fault is reported on one of its lines, which depends on their order. So a finding is
/// not new if the old file has the same line, and has the fault at least as often.
fn drop_reordered(old: &Report<'_>, new: &Report<'_>, found: &mut Vec<&Finding>) {
    let is_no_more_frequent = |t: &&Tally| occurrences(new, t) <= occurrences(old, t);
    let steady: Vec<&Tally> = new.tallies.iter().filter(is_no_more_frequent).collect();
    let line_of = |finding: &Finding| {
        steady.iter().find(|t| (t.code, t.severity) == (finding.code, finding.severity))?;
        line_around(new.document.body, finding.span?).map(digest)
    };
    let mut unseen: HashSet<u64> = found.iter().filter_map(|finding| line_of(finding)).collect();
    for line in old.document.body.split(|&byte| is_break(byte)) {
        if unseen.is_empty() {
            break;
        }
        unseen.remove(&digest(line));
    }
    found.retain(|finding| line_of(finding).is_none_or(|line| unseen.contains(&line)));
}

/// The line that holds all of `span`, unless it is very long.
fn line_around(body: &[u8], span: Span) -> Option<&[u8]> {
    const REACH: usize = 4096;
    let start = span.start.saturating_sub(REACH);
    let before = memrchr2(b'\n', b'\r', Span::new(start, span.start).of(body));
    let start = before.map(|at| start + at + 1).or((start == 0).then_some(0))?;
    let rest = until(from(body, start), 2 * REACH);
    let line = until(rest, memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
    (start + line.len() >= span.end && line.len() < 2 * REACH).then_some(line)
}

/// How often `report` has the fault of `kind`, at its severity or a worse one.
fn occurrences(report: &Report<'_>, kind: &Tally) -> usize {
    let counts = |code, severity| code == kind.code && severity >= kind.severity;
    let found = report.tallies.iter().filter(|t| counts(t.code, t.severity)).map(|t| t.count);
    let repeats = report.findings.iter().filter(|f| counts(f.code, f.severity)).map(|f| f.repeats);
    found.chain(repeats).sum()
}

/// One for each finding of `report`.
pub(in crate::jobs) fn identities(report: &Report<'_>) -> Vec<Identity> {
    // Every finding inside a compressed stream has all of it for evidence, which is read only once.
    let mut digests = HashMap::new();
    let identity = |Finding { code, span, message, .. }: &Finding| {
        let Some(span) = *span else { return (code.name, digest(message.as_bytes())) };
        let compute = || digest_of_evidence(code, span.of(report.document.body));
        (code.name, *digests.entry((code.name, span)).or_insert_with(compute))
    };
    report.findings.iter().map(identity).collect()
}

fn digest_of_evidence(code: &Code, evidence: &[u8]) -> u64 {
    if code.name.starts_with("embedded-") {
        return digest(evidence);
    }
    let is_about_content = code.family == Family::Security || code.name == "encoded-payload";
    // The evidence of these includes rules or the whole file, so unrelated edits change it.
    let is_about_file = code.family == Family::Limits
        || code.name == "polyglot"
        || (!is_about_content && evidence.trim_ascii().iter().copied().any(is_break));
    if is_about_file { 0 } else { digest(evidence) }
}

/// A hash that ignores the order of the lines, white space and case.
fn digest(text: &[u8]) -> u64 {
    let of_line = |line: &[u8]| {
        let mut hasher = DefaultHasher::new();
        let visible = line.iter().filter(|byte| !byte.is_ascii_whitespace());
        visible.for_each(|byte| hasher.write_u8(byte.to_ascii_lowercase()));
        hasher.finish()
    };
    let lines = text.split(|&byte| is_break(byte)).filter(|line| !line.trim_ascii().is_empty());
    lines.map(of_line).fold(0, u64::wrapping_add)
}
