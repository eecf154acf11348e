//! `compressed-body`: a compressed stream that is the whole body, or that holds directives.

use crate::checks::support::payloads;
use crate::checks::{Check, Code, Family, Findings, Scope};
use crate::document::Document;
use crate::document::embedded::live_records;
use crate::payload::{Kind, Payload};
use crate::{edit, words};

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
    for (stream, severity) in
        payloads::outermost(document).filter(|(it, _)| it.format.kind == Kind::Compressed)
    {
        let contents = stream.with_descendants().filter_map(Payload::content);
        let directives = contents.flat_map(live_records).count();
        if directives == 0 && !payloads::is_whole_body(document, stream) {
            continue;
        }
        let describe = || {
            payloads::describe_outermost(document, stream).note(match directives {
                0 => "Crawlers do not decompress it.".to_owned(),
                _ => format!(
                    "Crawlers do not decompress it, so they lose the {} inside.",
                    words::count(directives, "directive")
                ),
            })
        };
        findings.add(severity, stream.span, describe).fixes(|| {
            let mut texts =
                stream.with_descendants().filter_map(|it| str::from_utf8(it.content()?).ok());
            // The last rule of a stream that is cut short may be cut too.
            match texts.next().filter(|_| stream.complete && directives > 0) {
                Some(text) => edit::decode(document, stream.span, text, stream.format.name),
                None => vec![payloads::remove(document, stream)],
            }
        });
    }
}
