//! `polyglot`: live rules inside another kind of file, or inside markup.

use crate::checks::support::payloads;
use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::document::embedded::{MarkupDirectives, PayloadDirectives};
use crate::escape::quoted;
use crate::span::Span;
use crate::{edit, markup, payload, words};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "polyglot",
        family: Family::Payload,
        summary: "Live rules inside another kind of file, or inside HTML or XML",
        explanation: "Tolerant parsers skip the lines that they do not understand, so they find \
            rules inside a sound, a picture or a page. The file then works only as long as nothing \
            re-encodes it, and stricter parsers lose the rules or fail.",
        source: "RFC 9309 §2.3 requires UTF-8 plain text.",
        help: "serve the rules as a plain text file",
    },
    scope: Scope::Served,
    supersedes: &[],
    run,
};

/// How many chunks a finding names.
const MAX_CHUNKS: usize = 3;

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    for found in document.directives_in_payloads().iter().filter(|it| it.are_deliberate()) {
        let span = found.directives.iter().map(|it| it.record.span()).reduce(Span::join);
        findings
            .add(Severity::Error, span, || describe_payload(document, found))
            .fix(|| payloads::remove(document, found.payload));
    }
    // Rules that were commented out are an `accidental-directive`.
    for found in document.directives_in_markup().filter(|it| !it.are_commented_out) {
        findings
            .add(Severity::Warning, found.live.span, || describe_markup(&found))
            .fix(|| edit::remove(document, found.markup, "remove the markup"));
    }
}

fn describe_payload(document: &Document<'_>, found: &PayloadDirectives<'_>) -> Description {
    let PayloadDirectives { payload, directives } = found;
    let verb = if directives.len() == 1 { "lives" } else { "live" };
    let message =
        format!("{} {verb} inside {payload}", words::count(directives.len(), "directive"));

    let mut chunks = directives.chunk_by(|a, b| a.chunk.span == b.chunk.span);
    let first_few = chunks.by_ref().take(MAX_CHUNKS);
    let paths = first_few
        .filter_map(|in_chunk| document.inventory.inside(in_chunk[0].record.spelling.start));
    let mut places: Vec<String> = paths.map(|path| format!("`{path}`")).collect();
    let others = chunks.count();
    places.extend((others > 0).then(|| words::count(others, "other chunk").to_string()));

    let risk = match payload.format.kind {
        payload::Kind::Sound => Some("Re-encoding the sound would drop every rule in it."),
        payload::Kind::Picture => Some("Optimising the picture would drop every rule in it."),
        // These containers may hold sound alone.
        payload::Kind::Video => Some("Re-encoding the file would drop every rule in it."),
        _ => None,
    };
    Description::new(message)
        .note(format!("Crawlers read the text in {}.", words::list(places)))
        .notes(risk)
        .headline(format!(
            "The rules are inside {payload}, where a robots.txt should be plain text."
        ))
        .next_step("serve the rules alone, as plain text (`robotscope fix`)")
}

fn describe_markup(found: &MarkupDirectives<'_>) -> Description {
    let subject = match found.live.count() {
        0 => "a group lives".to_owned(),
        1 => "1 rule lives".to_owned(),
        count => format!("{} live", words::count(count, "rule")),
    };
    let container = match found.language {
        Some(markup::MarkupKind::Html) => "an HTML page",
        Some(markup::MarkupKind::Xml) => "an XML document",
        None => "markup",
    };
    Description::new(format!("{subject} inside {container}"))
        .note(format!("Crawlers read the text in {}.", quoted(&found.place)))
        .note("Minifying the markup would join the lines, and so drop every rule.")
}
