//! `stray-text`: text and markup that crawlers drop in silence.

mod keyless;

use bstr::ByteSlice;

use crate::bytes::{first_line, from, is_blank, is_break, starts_with_comment, until};
use crate::checks::{Check, Code, Description, Family, Findings, Harm, Scope, Severity};
use crate::document::Document;
use crate::document::embedded::is_fence;
use crate::document::syntax::Form;
use crate::edit::{self, Fix, lines};
use crate::escape::quoted;
use crate::parser::{Breaks, SIZE_LIMIT};
use crate::span::{Span, SpanSet};
use crate::{markup, words};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "stray-text",
        family: Family::Syntax,
        summary: "Lines that are neither directives nor comments, which crawlers silently drop",
        explanation: "A run of such lines is one finding. It is a note for a comment in another \
            language's syntax, a Markdown fence or a short remark that asks nothing of crawlers, \
            and an error for a path that has slipped off \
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
    /// All of the body, in place of a robots.txt.
    WholeFile,
    Markup,
    Text,
}

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let lines = &document.syntax.stray_lines;
    if lines.is_empty() && document.markup.spans.is_empty() {
        return;
    }
    // Some lines have a cause of their own, and must not just become comments.
    let explained = SpanSet::new(keyless::report(document, findings));

    let text = lines.iter().copied().filter(|&line| !explained.overlaps(line));
    for run in findings.runs(text.chain(idle_markup(document))) {
        let kind = Kind::of(document, run);
        let severity = Severity::warning_if(match kind {
            Kind::Comment | Kind::Fence => false,
            Kind::Text => !is_remark(run.of(document.body)),
            Kind::WholeFile | Kind::Markup => true,
        });
        let describe = || describe(document.body, run, kind);
        let added = match kind {
            Kind::Markup | Kind::Text => findings.add(severity, run, describe),
            _ => findings.add_grouped(kind, severity, run, describe),
        };
        added.fixes(|| fix(document, run, kind));
    }
}

/// The markup that neither holds a directive nor touches the line of one.
fn idle_markup(document: &Document<'_>) -> impl Iterator<Item = Span> {
    let is_glued =
        |form| matches!(form, Form::TextBefore(_) | Form::MarkupAfter(..) | Form::RunTogether(_));
    let glued = document.syntax.lines.iter().filter(|line| is_glued(line.form));
    let glued = SpanSet::new(glued.map(|line| Span::new(line.content.start, line.end)).collect());
    let within_limit = document.markup.spans.iter().copied().filter(|span| span.start < SIZE_LIMIT);
    within_limit
        .filter(move |&span| !glued.overlaps(span) && document.live_rules_in(span).is_none())
}

impl Kind {
    fn of(document: &Document<'_>, run: Span) -> Self {
        let text = run.of(document.body).trim_ascii();
        let lines = || {
            text.split(|&byte| is_break(byte)).map(<[u8]>::trim_ascii).filter(|it| !it.is_empty())
        };
        let is_enclosed =
            |open: &[u8], close: &[u8]| text.starts_with(open) && text.ends_with(close);
        let is_block_comment = is_enclosed(b"<!--", b"-->")
            || (starts_with_comment(text) && is_enclosed(b"/*", b"*/"));
        if is_block_comment || lines().all(starts_with_comment) {
            Self::Comment
        } else if lines().all(is_fence) {
            Self::Fence
        } else if is_blank(until(document.body, run.start))
            && is_blank(from(document.body, run.end))
        {
            Self::WholeFile
        } else if document.is_markup(run.start) {
            Self::Markup
        } else {
            Self::Text
        }
    }
}

/// Whether it is a few words that only lack their `#`, such as a name or a date. Its author then
/// expects nothing of crawlers.
fn is_remark(text: &[u8]) -> bool {
    const MAX_LEN: usize = 60;
    const WISHES: [&str; 11] = [
        "llow", "agent", "crawl", "index", "bot", "spider", "sitemap", "block", "deny", "please",
        "not",
    ];
    let is_prose = |byte: &u8| byte.is_ascii_alphanumeric() || b" \t\r\n.,'()-=_".contains(byte);
    text.len() <= MAX_LEN
        && text.iter().all(is_prose)
        && !WISHES.iter().any(|word| text.to_ascii_lowercase().contains_str(word))
}

fn describe(body: &[u8], run: Span, kind: Kind) -> Description {
    let text = run.of(body).trim_ascii();
    let shown = quote_lines(text);
    match kind {
        Kind::Comment => Description::new(format!(
            "crawlers drop a comment in another language's syntax: {shown}"
        )),
        Kind::Fence => Description::new("crawlers drop a Markdown fence"),
        Kind::Markup => Description::new(format!("crawlers drop markup: {shown}")),
        Kind::Text => Description::new(format!("crawlers drop text: {shown}"))
            .headline(format!("Crawlers ignore text that is not a directive: {shown}.")),
        Kind::WholeFile => {
            let noun =
                if matches!(text, [b'{', .., b'}'] | [b'[', .., b']']) { "JSON" } else { "text" };
            Description::new(format!("the file is {noun} with no directive in it: {shown}")).note(
                "Crawlers may fetch everything. If this is an error message, send its status too.",
            ).harm(Harm::NotTheFile).next_step("serve the rules as plain text, or answer 404 if there are none")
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

fn fix(document: &Document<'_>, run: Span, kind: Kind) -> Option<Fix> {
    let is_all_markup = || {
        let mut outside = run.without(document.foreign_in(run).map(|region| region.span));
        outside.all(|rest| is_blank(rest.of(document.body)))
    };
    match kind {
        // As a comment, it would hide that the server sends no rules.
        Kind::WholeFile => None,
        Kind::Markup | Kind::Text if mentions_key(run.of(document.body)) => {
            Some(Fix::choice("start each line with `#`", lines::comment_out(document.body, run)))
        }
        Kind::Fence => Some(edit::remove(document, run, "remove the fence")),
        _ if is_all_markup() => Some(edit::remove(document, run, "remove the markup")),
        _ => Some(Fix::safe("start each line with `#`", lines::comment_out(document.body, run))),
    }
}

/// Whether the text may be a directive that is too damaged to be recognised.
fn mentions_key(text: &[u8]) -> bool {
    let mut visible = markup::visible_text(text).map(|span| span.of(text).to_ascii_lowercase());
    let marks = ["user-agent", "agent:", "disallow", "llow:", "llow /", "sitemap:"];
    visible.any(|text| marks.iter().any(|mark| text.contains_str(mark)))
}
