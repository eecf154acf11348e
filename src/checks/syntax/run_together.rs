//! `run-together`: several directives on one line.

use bstr::ByteSlice;

use crate::bytes::starts_with_ignore_case;
use crate::checks::support::layers::{self, FoundLayer};
use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::decode::{self, WRITTEN_BREAKS};
use crate::document::Document;
use crate::document::syntax::Form;
use crate::edit::{Applicability, Edit, Fix};
use crate::escape::quoted;
use crate::parser::{Key, Record, SIZE_LIMIT, buried_records, key_offsets};
use crate::span::{Span, SpanSet};
use crate::words;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "run-together",
        family: Family::Syntax,
        summary: "Several directives on one line",
        explanation: "A lost line break, or one that is written out as `\\n`, makes each later \
            directive part of the value of the first. It is an error if a rule or a `User-agent` \
            is lost or altered, and a warning otherwise.",
        source: "RFC 9309 §2.2 gives each directive a line of its own.",
        help: "put a line break before each directive",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[
        "glued-directive",
        "invalid-agent",
        "invalid-path",
        "long-line",
        "stray-text",
        "unencoded-path",
    ],
    run,
};

/// Line breaks that were escaped for HTML or for a URL.
const ESCAPED_BREAKS: [&str; 5] = ["<br>", "&#10;", "&#13;", "%0A", "%0D"];

/// Characters that end a line in some editors, but not for crawlers.
const SEPARATORS: [&str; 4] = ["\x0b", "\u{85}", "\u{2028}", "\u{2029}"];

/// How many directives the title of the fix quotes.
const MAX_QUOTED: usize = 4;

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let body = document.body;
    layers::report(document, decode::Family::LineBreaks, findings);
    // On a line that a layer has changed, that is the cause.
    let families = [decode::Family::LineBreaks, decode::Family::Escapes];
    let found = families.into_iter().flat_map(|family| layers::of(document, family));
    let in_layers = SpanSet::new(found.flat_map(FoundLayer::changes).collect());
    for line in document
        .syntax
        .lines
        .iter()
        .filter(|line| !in_layers.overlaps(Span::new(line.content.start, line.end)))
    {
        let Form::RunTogether(record) = line.form else { continue };
        // A `#` ends what Google sees of the line, but not what its author wrote.
        let span = Span::new(line.content.start, line.end.min(SIZE_LIMIT));
        let consequence = || {
            let (key, value) = (quoted(record.spelling.of(body)), quoted(record.value.of(body)));
            format!("Crawlers see one {key}, with the value {value}.")
        };
        findings
            .add_grouped(
                (),
                Severity::error_if(loses_rule_or_agent(body, record, span)),
                span,
                || describe(body, span).note(consequence()),
            )
            .fixes(|| fixes(document, span, line.content));
    }
}

fn loses_rule_or_agent(body: &[u8], first: Record, line: Span) -> bool {
    let rest = Span::new(first.value.start, line.end);
    let first_has_path = first.key.is_rule() && key_offsets(body, rest).next() != Some(rest.start);
    first_has_path
        || buried_records(body, rest)
            .any(|it| it.key == Key::UserAgent || (it.key.is_rule() && !it.value.is_empty()))
}

/// The directives of the line, each without the spaces and written-out breaks at its end.
fn pieces(body: &[u8], line: Span) -> Vec<Span> {
    let mut starts = vec![line.start];
    starts.extend(key_offsets(body, line).filter(|&offset| offset > line.start));
    let ends = starts.iter().copied().skip(1).chain([line.end]);
    let trim = |(&start, end)| {
        let mut text = Span::new(start, end).of(body).trim_ascii_end();
        let breaks = || written_breaks().chain(SEPARATORS);
        while let Some(shorter) = breaks().find_map(|it| text.strip_suffix(it.as_bytes())) {
            text = shorter.trim_ascii_end();
        }
        Span::at(start, text.len())
    };
    starts.iter().zip(ends).map(trim).collect()
}

fn written_breaks() -> impl Iterator<Item = &'static str> {
    WRITTEN_BREAKS.into_iter().chain(ESCAPED_BREAKS)
}

/// The key, if the line is `Disallow: Disallow: /a`.
fn doubled_key(body: &[u8], pieces: &[Span]) -> Option<Span> {
    let &[key, rest] = pieces else { return None };
    (key.of(body).ends_with(b":") && starts_with_ignore_case(rest.of(body), key.of(body)))
        .then_some(key)
}

fn describe(body: &[u8], line: Span) -> Description {
    let pieces = pieces(body, line);
    if let Some(key) = doubled_key(body, &pieces) {
        return Description::new(format!("{} is written twice", quoted(key.of(body))));
    }
    let count = key_offsets(body, line).count().max(2);
    let written = written_breaks().find(|it| line.of(body).contains_str(it));
    Description::new(format!("{} share one line", words::count(count, "directive")))
        .headline(format!(
            "{} share one line, so crawlers read them as one.",
            words::count(count, "directive")
        ))
        .notes(written.map(|it| format!("`{it}` is written out here, and is not a line break.")))
}

/// After a `#`, a directive may have lost its line break, or may be commented out.
fn fixes(document: &Document<'_>, line: Span, content: Span) -> Vec<Fix> {
    if key_offsets(document.body, line).all(|offset| offset < content.end) {
        return vec![split(document, content, Applicability::Intended)];
    }
    [content, line].map(|span| split(document, span, Applicability::Choice)).into()
}

fn split(document: &Document<'_>, line: Span, applicability: Applicability) -> Fix {
    let body = document.body;
    let pieces = pieces(body, line);
    let last = pieces.last().copied().unwrap_or(line);
    if let Some(key) = doubled_key(body, &pieces) {
        let title = format!("write {}", quoted(last.of(body)));
        return Fix::intended(title, [Edit::delete(Span::new(key.start, last.start))]).verbatim();
    }
    let breaks = pieces
        .array_windows()
        .map(|[a, b]| Edit::replace(Span::new(a.end, b.start), document.line_ending()));
    let end = (last.end < line.end).then(|| Edit::delete(Span::new(last.end, line.end)));

    let directives =
        words::list_up_to(pieces.iter().map(|piece| quoted(piece.of(body))), MAX_QUOTED);
    Fix::new(applicability, format!("give each its own line: {directives}"), breaks.chain(end))
        .verbatim()
}
