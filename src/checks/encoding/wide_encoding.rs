//! `wide-encoding`: text in UTF-16 or UTF-32.

use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::encoding::Wide;
use crate::escape::quoted;
use crate::parser::GOOGLE;
use crate::{edit, words};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "wide-encoding",
        family: Family::Encoding,
        summary: "Text in UTF-16 or UTF-32",
        explanation: "Notepad's \"Unicode\" and Windows PowerShell's `>` and `>>` write UTF-16. It \
            looks right in an editor, but has a NUL beside every letter, so no parser finds a key \
            in it. It is always an error. The rules that were meant are listed as not live.",
        source: "RFC 9309 §2.3 requires UTF-8.",
        help: "save the file as UTF-8",
    },
    scope: Scope::Served,
    supersedes: &[],
    run,
};

/// How many directives a finding quotes.
const MAX_QUOTED: usize = 3;

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    for wide in &document.encoding.wide {
        findings
            .add(Severity::Error, wide.span, || describe(document, wide))
            .fixes(|| edit::decode(document, wide.span, &wide.text, wide.encoding.name()));
    }
}

fn describe(document: &Document<'_>, wide: &Wide) -> Description {
    let description = Description::new(format!(
        "{} is {}{}, which no crawler reads",
        if wide.span.len() == document.body.len() { "the file" } else { "a part of the file" },
        wide.encoding.name(),
        if wide.has_bom { "" } else { " without a BOM" },
    ));
    let text = wide.text.as_bytes();
    let mut directives = GOOGLE.lines(text).filter(|line| line.key().is_some());
    let first_few = directives.by_ref().take(MAX_QUOTED);
    let mut meant: Vec<String> =
        first_few.map(|line| quoted(line.content.of(text)).to_string()).collect();
    if meant.is_empty() {
        return description
            .note(format!("It holds no directive, and reads {}.", quoted(wide.text.trim())));
    }
    let more = directives.count();
    meant.extend((more > 0).then(|| words::count(more, "more directive").to_string()));
    description
        .note(format!("The author meant {}.", words::list(meant)))
        .note("Crawlers see a NUL beside every letter, and find no key in these bytes.")
}
