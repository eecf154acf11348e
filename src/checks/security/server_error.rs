//! `server-error`: what a program printed about its own failure.
//!
//! "Warning:" is at home in a comment. A diagnostic also says where: a source file and a line.

use std::sync::LazyLock;

use memchr::memchr_iter;
use memchr::memmem::Finder;

use super::codes::SERVER_ERROR;
use super::passage::{Passage, find_text, is_comment, is_one_of, mentions, uncommented};
use crate::checks::{Detail, Results, Severity};
use crate::encoding::text::{first_line, from, line_start, opens_with, until};
use crate::reading::Reading;
use crate::span::Span;
use crate::{escape, words};

/// No message is shorter.
const MIN_LINE: usize = 10;
/// How much of a line is read.
const MAX_LINE: usize = 4096;
/// How much of a page is read. A server that fails says so early.
const MAX_PAGE: usize = 16 << 10;
/// How much of a page is read on each side of a word that may be part of a message.
const AROUND: usize = 400;

const LABELS: &str =
    "warning|error|notice|deprecated|exception|strict standards|failed|can't |died";
const SOURCES: &str =
    "php|phtml|inc|module|py|rb|erb|pl|pm|cgi|java|jsp|kt|cs|vb|asp|aspx|cfm|js|mjs|ts|go|rs|lua";
/// What only a runtime or a database says.
const SIGNATURES: &[&str] = &[
    "Traceback (most recent call",
    "Stack trace:",
    "SQLSTATE[",
    "[ODBC ",
    "WordPress database error",
    "error in your SQL syntax",
    "Error establishing a database",
    "error '800",
    "Server Error in '",
    "in Unknown on line",
    "Access denied for user '",
    "Liquid error",
    "Exception in thread",
    "A PHP Error was encountered",
    "panic: runtime error",
    "goroutine 1 [",
    "Error: ENOENT",
];

/// What is looked for in a page.
static HINTS: LazyLock<[Finder; 5]> =
    LazyLock::new(|| ["n line ", "rror ", "rror:", "xception:", "Traceback"].map(Finder::new));

pub(super) fn check(passage: &Passage<'_>, reading: &Reading<'_>, findings: &mut Results) {
    let text = passage.text;
    // In comments, a finding starts only at a message, and nearly none has one.
    let has_message = || passage.lines(passage.span).any(|line| is_message(line.of(text)));
    if passage.span.len() < MIN_LINE || !(passage.has_stray_text || has_message()) {
        return;
    }
    let mut lines = passage.lines(passage.span).peekable();
    // The tags and source lines that lead up to a message are part of it.
    let mut frame: Option<Span> = None;
    let heads_trace = |line: Span| {
        let mut next = passage.lines(Span::new(line.end, passage.span.end));
        !is_comment(line.of(text))
            && line.len() > MIN_LINE
            && next.next().is_some_and(|next| is_trace(next.of(text)))
    };
    while let Some(line) = lines.next() {
        // A page's scripts and styles are not worth reading through for any but PHP's.
        let is_skipped = passage.is_in_page(line) && !mentions(line.of(text), " on line ");
        if is_skipped
            || !(is_message(line.of(text))
                || (heads_trace(line) && mentions(&without_tags(line.of(text)), LABELS)))
        {
            let is_frame = !is_skipped && (is_wrapping(line.of(text)) || is_trace(line.of(text)));
            frame = is_frame.then(|| frame.unwrap_or(line));
            continue;
        }
        let mut span = frame.take().unwrap_or(line).join(line);
        while let Some(next) = lines.next_if(|next| goes_on(next.of(text)) || heads_trace(*next)) {
            span.end = next.end;
        }
        report(passage, passage.without_directives(span), line, reading, findings);
    }
}

/// Looks for one diagnostic in a page, or in another body that has no rules.
pub(super) fn check_page(reading: &Reading<'_>, findings: &mut Results) {
    let text = until(reading.body, MAX_PAGE);
    let mut lines = HINTS.iter().flat_map(|hint| hint.find_iter(text).take(4)).map(|at| {
        let lead = Span::new(at.saturating_sub(AROUND), at);
        let start = lead.start + line_start(lead.of(text), AROUND);
        (at, Span::new(start, at + first_line(until(from(text, at), AROUND)).len()))
    });
    // A page's scripts speak of errors and files too.
    let is_in_script =
        |at| reading.markup.cursor(text).inside(at).is_some_and(|it| it == "html/script");
    let found = lines.find(|&(at, line)| is_message(line.of(text)) && !is_in_script(at));
    if let Some((_, line)) = found {
        report(&Passage::whole(text), line, line, reading, findings);
    }
}

fn report(
    passage: &Passage<'_>,
    span: Span,
    message: Span,
    reading: &Reading<'_>,
    findings: &mut Results,
) {
    let is_in_place_of_rules = reading.is_served()
        && reading.policy.agents.is_empty()
        && !mentions(Span::at(span.end, 64).of(passage.text), "user-agent");
    let severity = if is_in_place_of_rules { Severity::Error } else { Severity::Warning };
    findings.add(&SERVER_ERROR, severity, span, || {
        let said = without_tags(message.clip(span).of(passage.text));
        let mut detail = Detail::new(format!("a leaked server error: {}", escape::quoted(&said)));
        let mut paths: Vec<String> = Vec::new();
        for line in passage.lines(span).take(20).map(|line| without_tags(line.of(passage.text))) {
            let path = location(&line).map(|path| format!("`{}`", escape::excerpt(path, 200)));
            paths.extend(path.filter(|path| paths.len() < 3 && !paths.contains(path)));
        }
        if !paths.is_empty() {
            detail = detail.note(format!("It gives away {}.", words::list(paths)));
        }
        if is_in_place_of_rules {
            detail = detail.note("Crawlers find no rules here, so they may fetch everything.");
        }
        detail
    });
}

/// Whether the line says that something failed.
pub(super) fn is_message(line: &[u8]) -> bool {
    if line.len() < MIN_LINE
        || opens_with(line, b"<script")
        || (is_comment(line) && !line.contains(&b':'))
    {
        return false;
    }
    let text = without_tags(line);
    let path = location(&text);
    if is_comment(line) {
        // People write about errors too, so a comment must have the very form of one.
        let is_absolute = path.is_some_and(|path| matches!(path, [b'/', ..] | [_, b':', ..]));
        let label = until(&text, find_text(&text, ":").unwrap_or(0));
        return (is_absolute && mentions(label, LABELS) && !mentions(&text, " see "))
            || opens_with(uncommented(line), b"Traceback (most recent call last):");
    }
    let is_perls = || mentions(&text, " at /") && mentions(&text, " line ");
    (path.is_some() && (mentions(&text, LABELS) || is_perls()))
        || SIGNATURES.iter().any(|signature| find_text(&text, signature).is_some())
        || names_exception(&text)
}

/// Whether the text starts with the likes of `java.io.IOException` or `TypeError:`.
fn names_exception(text: &[u8]) -> bool {
    let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"._\\".contains(byte);
    let text = text.strip_prefix(b"[").unwrap_or(text);
    let (name, rest) = text.split_at(text.iter().take_while(is_name).count());
    let class = name.rsplit(|byte| b".\\".contains(byte)).next().unwrap_or_default();
    let stem = class.strip_suffix(b"Exception").or_else(|| class.strip_suffix(b"Error"));
    matches!(stem, Some([b'A'..=b'Z', ..]))
        && (class.len() < name.len() || rest.starts_with(b": ") || rest.starts_with(b" ("))
}

/// The first source file in `text` that a line number follows.
fn location(text: &[u8]) -> Option<&[u8]> {
    let named = memchr_iter(b'.', text).find_map(|dot| {
        let letters = from(text, dot + 1).iter().take(6).take_while(|b| b.is_ascii_alphabetic());
        let (named, after) = text.split_at_checked(dot + 1 + letters.count())?;
        let joint = until(after, until(after, 12).iter().position(u8::is_ascii_digit)?);
        let has_line = matches!(joint, b":" | b"(") || joint.ends_with(b"line ");
        (has_line && is_one_of(from(named, dot + 1), SOURCES)).then_some(named)
    })?;
    named.rsplit(|byte| b" \t\"'(".contains(byte)).next().filter(|path| !opens_with(path, b"http"))
}

/// Whether the line is one frame of a stack trace.
pub(super) fn is_trace(line: &[u8]) -> bool {
    if !until(line, MAX_LINE).iter().any(|byte| b".({[".contains(byte)) {
        return false;
    }
    let text = without_tags(line);
    match &text[..] {
        [b'#', b'0'..=b'9', ..] => mentions(&text, "{main}|): |[internal"),
        _ if opens_with(uncommented(&text), b"at ") => {
            text.ends_with(b")") || location(&text).is_some()
        }
        _ => location(&text).is_some() && !mentions(&text, " see "),
    }
}

/// Whether the line has only the tags that a runtime puts around a message.
fn is_wrapping(line: &[u8]) -> bool {
    line.trim_ascii_start().starts_with(b"<")
        && !mentions(until(line, MAX_LINE), "<a |<script|<?")
        && without_tags(line).is_empty()
}

fn goes_on(line: &[u8]) -> bool {
    let is_indented = line.first().is_some_and(u8::is_ascii_whitespace) && !is_comment(line);
    let is_part = ["<tr", "<td", "<p>", "<br", "caused by", "call stack"]
        .iter()
        .any(|start| opens_with(line, start.as_bytes()));
    is_indented
        || is_part
        || is_wrapping(line)
        || is_message(line)
        || is_trace(line)
        || names_exception(uncommented(line))
}

/// The start of a line as a browser would show it.
fn without_tags(line: &[u8]) -> Vec<u8> {
    let mut pieces = until(line, MAX_LINE).split(|&byte| byte == b'<');
    let mut text = pieces.next().unwrap_or_default().to_vec();
    for piece in pieces {
        text.extend(from(piece, memchr::memchr(b'>', piece).map_or(0, |end| end + 1)));
    }
    text.dedup_by(|a, b| *a == b' ' && *b == b' ');
    text.trim_ascii().to_vec()
}
