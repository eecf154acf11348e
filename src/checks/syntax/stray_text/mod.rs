//! `stray-text`: text and markup that crawlers drop in silence.

mod conflict;
mod keyless;

use crate::checks::{Check, Code, Detail, Family, Findings, Scope, Severity};
use crate::edit::{self, Fix, lines};
use crate::encoding::text::{first_line, from, is_break, opens_comment, until};
use crate::escape::quoted;
use crate::parser::{Breaks, SIZE_LIMIT};
use crate::reading::Reading;
use crate::reading::embedded::is_fence;
use crate::reading::syntax::Form;
use crate::span::{Span, SpanSet};
use crate::words;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "stray-text",
        family: Family::Syntax,
        summary: "Lines that are no directive and no comment, which crawlers drop in silence",
        explanation: "A run of such lines is one finding. It is a note for a comment in another \
            language's syntax or a Markdown fence, and an error for a path that has slipped off \
            the line of its `Disallow:`. The rest is a warning: its author may think that crawlers \
            read it.",
        source: "RFC 9309 §2.2 admits only records, `#` comments and empty lines.",
        help: "remove the text, or start each line of it with `#`",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

/// What a run of stray lines appears to be.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Comment,
    Fence,
    /// All that the server sent, in place of a robots.txt.
    WholeFile,
    Markup,
    Text,
}

fn run(reading: &Reading<'_>, findings: &mut Findings<'_>) {
    let lines = &reading.syntax.stray_lines;
    if lines.is_empty() && reading.markup.spans.is_empty() {
        return;
    }
    // Some lines have a cause of their own, and must not just become comments.
    let mut explained = conflict::report(reading, findings);
    explained.extend(keyless::report(reading, findings));
    let explained = SpanSet::new(explained);

    let text = lines.iter().copied().filter(|&line| !explained.overlaps(line));
    for run in findings.runs(text.chain(idle_markup(reading))) {
        let kind = Kind::of(reading, run);
        let severity = Severity::warning_if(!matches!(kind, Kind::Comment | Kind::Fence));
        let describe = || describe(reading.body, run, kind);
        let added = match kind {
            Kind::Markup | Kind::Text => findings.add(severity, run, describe),
            _ => findings.add_grouped(kind, severity, run, describe),
        };
        added.fixes(|| fix(reading, run, kind));
    }
}

/// The markup that neither holds a directive nor touches the line of one.
fn idle_markup<'r>(reading: &'r Reading<'_>) -> impl Iterator<Item = Span> {
    let is_glued =
        |form| matches!(form, Form::TextBefore(_) | Form::MarkupAfter(..) | Form::RunTogether(_));
    let glued = reading.syntax.lines.iter().filter(|line| is_glued(line.form));
    let glued = SpanSet::new(glued.map(|line| Span::new(line.content.start, line.end)).collect());
    let within_limit = reading.markup.spans.iter().copied().filter(|span| span.start < SIZE_LIMIT);
    within_limit.filter(move |&span| !glued.overlaps(span) && reading.live_rules_in(span).is_none())
}

impl Kind {
    fn of(reading: &Reading<'_>, run: Span) -> Self {
        let text = run.of(reading.body).trim_ascii();
        let lines = || {
            text.split(|&byte| is_break(byte)).map(<[u8]>::trim_ascii).filter(|it| !it.is_empty())
        };
        let is_enclosed =
            |open: &[u8], close: &[u8]| text.starts_with(open) && text.ends_with(close);
        let is_block_comment =
            is_enclosed(b"<!--", b"-->") || (opens_comment(text) && is_enclosed(b"/*", b"*/"));
        if is_block_comment || lines().all(opens_comment) {
            Self::Comment
        } else if lines().all(is_fence) {
            Self::Fence
        } else if until(reading.body, run.start).trim_ascii_end().is_empty()
            && from(reading.body, run.end).trim_ascii_start().is_empty()
        {
            Self::WholeFile
        } else if reading.is_markup(run.start) {
            Self::Markup
        } else {
            Self::Text
        }
    }
}

fn describe(body: &[u8], run: Span, kind: Kind) -> Detail {
    let text = run.of(body).trim_ascii();
    let shown = quote_lines(text);
    match kind {
        Kind::Comment => {
            Detail::new(format!("crawlers drop a comment in another language's syntax: {shown}"))
        }
        Kind::Fence => Detail::new("crawlers drop a Markdown fence"),
        Kind::Markup => Detail::new(format!("crawlers drop markup: {shown}")),
        Kind::Text => Detail::new(format!("crawlers drop text: {shown}")),
        Kind::WholeFile => {
            let noun =
                if matches!(text, [b'{', .., b'}'] | [b'[', .., b']']) { "JSON" } else { "text" };
            Detail::new(format!("the file is {noun} with no directive in it: {shown}")).note(
                "Crawlers may fetch everything. If this is an error message, send its status too.",
            )
        }
    }
}

/// The first line, and how many more there are.
fn quote_lines(text: &[u8]) -> String {
    let first = quoted(first_line(text));
    match Breaks::count(text, Span::at(0, text.len()), true) {
        0 => first.to_string(),
        more => format!("{first} and {}", words::count(more, "more line")),
    }
}

fn fix(reading: &Reading<'_>, run: Span, kind: Kind) -> Option<Fix> {
    let is_all_markup = || {
        let mut outside = run.without(reading.foreign_in(run).map(|region| region.span));
        outside.all(|rest| rest.of(reading.body).trim_ascii().is_empty())
    };
    match kind {
        // As a comment, it would hide that the server sends no rules.
        Kind::WholeFile => None,
        Kind::Fence => Some(edit::remove(reading, run, "remove the fence")),
        _ if is_all_markup() => Some(edit::remove(reading, run, "remove the markup")),
        _ => Some(Fix::safe("start each line with `#`", lines::comment_out(reading.body, run))),
    }
}
