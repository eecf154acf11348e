//! `mojibake`: text that was decoded with the wrong encoding and saved again.

use crate::checks::support::layers::{self, FoundLayer};
use crate::checks::support::symptoms;
use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::decode;
use crate::document::Document;
use crate::encoding::{CodePage, oddness};
use crate::escape::quoted;
use crate::parser::Key;
use crate::span::SpanSet;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "mojibake",
        family: Family::Encoding,
        summary: "Text that was decoded with the wrong encoding and saved again",
        explanation: "A tool read UTF-8 or UTF-16 in another encoding and saved what it saw, so \
            `ü` became `Ã¼`. The result is valid UTF-8, but a path matches only a URL that is \
            garbled in the same way. It is an error in a rule, a warning in a sitemap, and a note \
            in a comment. Where the tool replaced bytes, the letters are lost and there is no fix.",
        source: "RFC 9309 §2.2.2 compares the octets of a path.",
        help: "open and save the file as UTF-8 in every tool that handles it",
    },
    scope: Scope::Served,
    supersedes: symptoms::OF_LAYERS,
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    layers::report(document, decode::Family::Mojibake, findings);
    let found = || layers::of(document, decode::Family::Mojibake);
    if found().any(|it| it.layer.doubt.is_some()) {
        // Percent-encoding a line that stays garbled would hide it.
        findings.explain(
            document.values(Key::is_rule).filter(|it| !it.text.is_ascii()).map(|it| it.span),
        );
    }
    let restored = SpanSet::new(found().flat_map(FoundLayer::changes).collect());
    let paths = document.values(Key::is_rule).filter(|it| !it.text.is_ascii());
    for path in paths.filter(|it| has_lost_letters(it.text) && !restored.overlaps(it.span)) {
        findings.add_grouped("lost", Severity::Error, path.span, || {
            Description::new(format!(
                "the path {} lost letters in a change of encoding",
                quoted(path.text)
            ))
            .note("A tool replaced the bytes that it could not decode.")
            .next_step("retype the path, or take it from an older copy")
            .misleading_google()
        });
    }
}

/// Whether the path has U+FFFD, or is garbled UTF-8 of which a byte was dropped or replaced.
fn has_lost_letters(path: &str) -> bool {
    let has_cut_character = || {
        let bytes = CodePage::web(encoding_rs::WINDOWS_1252).encode(path).unwrap_or_default();
        bytes
            .array_windows()
            .any(|pair| matches!(pair, [0xc2..=0xdf, b'?' | b' '] | [0xc2..=0xef, 0x80..=0xbf]))
    };
    path.contains(char::REPLACEMENT_CHARACTER) || (oddness(path) > 0 && has_cut_character())
}
