//! `mojibake`: text that was decoded with the wrong encoding and saved again.

use crate::checks::support::{layers, symptoms};
use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::decode;
use crate::document::Document;
use crate::escape::quoted;
use crate::parser::Key;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "mojibake",
        family: Family::Encoding,
        summary: "Text that was decoded with the wrong encoding and saved again",
        explanation: "A tool read UTF-8 or UTF-16 in another encoding and saved what it saw, so \
            `ü` became `Ã¼`. The result is valid UTF-8, but a path matches only a URL that is \
            garbled in the same way. It is an error in a rule, a warning in a sitemap, and a note \
            in a comment. Where the tool wrote U+FFFD, the letter is lost and there is no fix.",
        source: "RFC 9309 §2.2.2 compares the octets of a path.",
        help: "open and save the file as UTF-8 in every tool that handles it",
    },
    scope: Scope::Served,
    supersedes: symptoms::OF_LAYERS,
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    layers::report(document, decode::Family::Mojibake, findings);
    for path in
        document.values(Key::is_rule).filter(|it| it.text.contains(char::REPLACEMENT_CHARACTER))
    {
        findings.add_grouped("lost", Severity::Error, path.span, || {
            Description::new(format!(
                "the path {} lost letters in a change of encoding",
                quoted(path.text)
            ))
            .note("U+FFFD stands for bytes that a tool could not decode.")
            .next_step("retype the path, or take it from an older copy")
            .misleading_google()
        });
    }
}
