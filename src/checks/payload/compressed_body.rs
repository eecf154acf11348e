//! `compressed-body`: a compressed stream that is the whole body, or that holds directives.

use crate::checks::support::layers::{self, FoundLayer};
use crate::checks::support::payloads;
use crate::checks::{Check, Code, Family, Findings, Scope};
use crate::document::Document;
use crate::document::embedded::live_records;
use crate::payload::Kind;
use crate::{decode, words};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "compressed-body",
        family: Family::Payload,
        summary: "gzip, zlib, bzip2, xz or zstd that is left in the body",
        explanation: "Crawlers undo only the compression that `Content-Encoding` announces. If the \
            header is missing, or the file was compressed twice, they see noise and no rule.",
        source: "RFC 9110 §8.4: a sender must list every coding that it applied.",
        help: "store the file uncompressed, or send a `Content-Encoding` header that matches",
    },
    scope: Scope::Any,
    supersedes: &["embedded-payload"],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let compressed = || layers::of(document, decode::Family::Compression);
    for (stream, severity) in
        payloads::outermost(document).filter(|(it, _)| it.format.kind == Kind::Compressed)
    {
        let inside =
            || compressed().filter(|it| it.depth == 0 && stream.span.covers(it.layer.span));
        let directives: usize = inside().map(|it| live_records(it.decoded.text()).count()).sum();
        if directives == 0 && !payloads::is_whole_body(document, stream) {
            continue;
        }
        let with_rules = inside().find(|it| live_records(it.decoded.text()).next().is_some());
        let describe = || {
            let description = payloads::describe_outermost(document, stream);
            match with_rules {
                None => description.note("Crawlers do not decompress it."),
                Some(found) => {
                    let count = words::count(directives, "directive");
                    let note =
                        format!("Crawlers do not decompress it, so they lose the {count} inside.");
                    found.explain(description.note(note), severity)
                }
            }
        };
        findings.add(severity, stream.span, describe).fixes(|| {
            let fixes = with_rules.map(FoundLayer::fixes).filter(|fixes| !fixes.is_empty());
            fixes.unwrap_or_else(|| vec![payloads::remove(document, stream)])
        });
    }
    compressed().filter(|found| found.depth > 0).for_each(|found| found.report(findings));
}
