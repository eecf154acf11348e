//! `server-error`: what a program printed about its own failure.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::regex;

use crate::bytes::{first_line, from, is_comment, line_start, starts_with_ignore_case, until};
use crate::checks::support::symptoms;
use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::diagnostics::{
    LABELS, MIN_MESSAGE, SIGNATURES, has_label, is_message, is_stack_frame, names_exception,
    source_file, without_tags,
};
use crate::document::free_text::uncommented;
use crate::document::{Document, FreeText};
use crate::finder::Finder;
use crate::span::Span;
use crate::{edit, escape, words};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "server-error",
        family: Family::Security,
        summary: "A leaked warning, stack trace or database error",
        explanation: "The program that writes the file printed a diagnostic into it, which tells \
            anyone the server's paths and software. It is a warning while the rules are still there, \
            and an error when it is served in their place, since crawlers then have no rules to obey.",
        source: "CWE-209: an error message that holds sensitive information.",
        help: "fix the fault, and send errors to a log (in PHP, `display_errors = Off`)",
    },
    scope: Scope::Any,
    supersedes: symptoms::OF_INJECTED_TEXT,
    run,
};

/// How much of a page is read. A server that fails says so early.
const MAX_PAGE: usize = 16 << 10;
/// A page may be one long line, so only this much is read on each side of a word such as "error".
const AROUND_LABEL: usize = 400;

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    for text in document.free_text() {
        check_lines(document, &text, findings);
    }
    if let Some(page) = document.page_view()
        && let Some(message) = message_in_page(document)
    {
        report(document, &FreeText::whole(page), message, message, findings);
    }
}

/// Reports each message, with the tags and the stack trace around it.
fn check_lines(document: &Document<'_>, text: &FreeText<'_>, findings: &mut Findings<'_>) {
    let mut lines = text.lines(text.span).peekable();
    let mut done = text.span.start;
    while let Some(message) = lines.find(|&line| starts_diagnostic(text, line)) {
        let mut span = with_lead_in(text, Span::new(done, message.start), message);
        let belongs = |line: &Span| continues(text.get(*line)) || precedes_trace(text, *line);
        while let Some(line) = lines.next_if(belongs) {
            span.end = line.end;
        }
        done = span.end;
        report(document, text, text.without_directives(span), message, findings);
    }
}

fn starts_diagnostic(text: &FreeText<'_>, line: Span) -> bool {
    let bytes = text.get(line);
    !is_content_of_page(text, line)
        && (is_message(bytes) || (precedes_trace(text, line) && has_label(&without_tags(bytes))))
}

/// The scripts and prose of a page speak of errors too, so only PHP's form counts there.
fn is_content_of_page(text: &FreeText<'_>, line: Span) -> bool {
    text.is_in_page(line) && !text.get(line).contains_str(" on line ")
}

/// Whether the line could be a message, and a stack frame comes next.
fn precedes_trace(text: &FreeText<'_>, line: Span) -> bool {
    let mut later = text.lines(Span::new(line.end, text.span.end));
    !is_comment(text.get(line))
        && line.len() > MIN_MESSAGE
        && later.next().is_some_and(|next| is_stack_frame(text.get(next)))
}

/// `message` with the tags and stack frames at the end of `before`.
fn with_lead_in(text: &FreeText<'_>, before: Span, message: Span) -> Span {
    let mut start = None;
    for line in text.lines(before) {
        let bytes = text.get(line);
        let leads_in =
            !is_content_of_page(text, line) && (has_only_tags(bytes) || is_stack_frame(bytes));
        start = leads_in.then(|| start.unwrap_or(line.start));
    }
    Span::new(start.unwrap_or(message.start), message.end)
}

/// Whether the line is part of a diagnostic that began above it.
fn continues(line: &[u8]) -> bool {
    const STARTS: [&str; 6] = ["<tr", "<td", "<p>", "<br", "caused by", "call stack"];
    let is_indented = line.first().is_some_and(u8::is_ascii_whitespace) && !is_comment(line);
    is_indented
        || STARTS.iter().any(|start| starts_with_ignore_case(line, start.as_bytes()))
        || has_only_tags(line)
        || is_message(line)
        || is_stack_frame(line)
        || names_exception(uncommented(line))
}

/// Whether the line has only the tags that a runtime puts around a message.
fn has_only_tags(line: &[u8]) -> bool {
    line.trim_ascii_start().starts_with(b"<")
        && without_tags(line).is_empty()
        && !regex!(r"(?i-u)<a |<script|<\?").is_match(line)
}

/// The first message in a web page that is outside the page's scripts.
fn message_in_page(document: &Document<'_>) -> Option<Span> {
    static SEARCH: LazyLock<Finder> = LazyLock::new(|| Finder::new([LABELS, SIGNATURES].concat()));
    let page = until(document.body, MAX_PAGE);
    let mut elements = document.markup.cursor(page);
    SEARCH.find_iter(page).find_map(|label| {
        let at = label.range.start;
        let before = Span::new(at.saturating_sub(AROUND_LABEL), at);
        let start = before.start + line_start(before.of(page), before.len());
        let line = Span::new(start, at + first_line(until(from(page, at), AROUND_LABEL)).len());
        let mut is_in_script = || elements.inside(at).is_some_and(|it| it == "html/script");
        (is_message(line.of(page)) && !is_in_script()).then_some(line)
    })
}

/// Reports the diagnostic at `span`, whose main line is `message`.
fn report(
    document: &Document<'_>,
    text: &FreeText<'_>,
    span: Span,
    message: Span,
    findings: &mut Findings<'_>,
) {
    let after = text.get(Span::at(span.end, 64));
    let replaces_rules = document.is_served()
        && document.policy.agents.is_empty()
        && !after.to_ascii_lowercase().contains_str("user-agent");
    let severity = if replaces_rules { Severity::Error } else { Severity::Warning };
    let description = || {
        let said = without_tags(text.get(message.clip(span)));
        let no_rules = "Crawlers find no rules here, so they may fetch everything.";
        Description::new(format!("a leaked server error: {}", escape::quoted(&said)))
            .notes(describe_paths(text, span))
            .notes(replaces_rules.then_some(no_rules))
            .notes(text.view.place_note())
    };
    findings.add(severity, text.view.to_body(span), description).fixes(|| {
        text.view.removable(span).map(|span| edit::remove(document, span, "remove the message"))
    });
}

/// A sentence that names the first few source files in a diagnostic.
fn describe_paths(text: &FreeText<'_>, span: Span) -> Option<String> {
    let mut paths: Vec<String> = Vec::new();
    for line in text.lines(span).take(20).map(|line| without_tags(text.get(line))) {
        let path = source_file(&line).map(|path| format!("`{}`", escape::excerpt(path, 200)));
        paths.extend(path.filter(|path| paths.len() < 3 && !paths.contains(path)));
    }
    (!paths.is_empty()).then(|| format!("It gives away {}.", words::list(paths)))
}
