//! `sensitive-path`: a `Disallow` rule that names something which should not be public.

use crate::checks::support::hits::most_severe;
use crate::checks::{Check, Code, Confidence, Description, Family, Findings, Scope};
use crate::document::Document;
use crate::escape;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "sensitive-path",
        family: Family::Security,
        summary: "A rule that advertises a backup, a dump or a key",
        explanation: "Anyone can read the file, and scanners request every path in it. Disallow is \
            neither access control nor de-indexing. A rule that names a dump, a key or a backup file \
            is a warning; a backup folder, or a stock name that scanners try anyway, is a note. A \
            pattern such as `/*.sql$` names no file and is not reported. The path is not fetched, so \
            it may be gone, protected or bait.",
        source: "RFC 9309 §3: listing paths exposes them.",
        help: "if it exists and is private, move it out of the web root or require a login",
    },
    scope: Scope::Any,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    document.for_each_match(CHECK.code.name, |rule, hits| {
        let Some(hit) = most_severe(hits) else { return };
        findings.add(hit.signature.severity, rule.view.to_body(rule.span), || {
            let (what, path) = (&hit.signature.message, escape::quoted(rule.get(hit.block)));
            Description::new(format!("a rule points to what looks like {what}: {path}"))
                .note(
                    "Disallow is neither access control nor de-indexing: anyone can fetch the \
                    path, and a search engine can still list it.",
                )
                .notes(rule.view.place_note())
                .confidence(Confidence::Possible)
        });
    });
}
