//! Text and markup that crawlers drop in silence.

use super::audit::Audit;
use super::codes::STRAY_TEXT;
use super::damage::{Claims, any_overlaps, coalesced};
use super::keys::{spelt, written};
use super::markup::held;
use super::quotations::{self, has};
use crate::checks::{Detail, Severity};
use crate::encoding::text::{
    first_line, from, is_break, line_start, opens_comment, opens_with, until,
};
use crate::escape::quoted;
use crate::parser::{GOOGLE, Key, Line, SIZE_LIMIT};
use crate::span::Span;
use crate::words;

/// Gathers the lines that nothing else explains into runs.
#[derive(Default)]
pub(super) struct Strays {
    runs: Vec<Span>,
    /// The lines that have a finding, which also speaks for the markup that they touch.
    pub spared: Vec<Span>,
}

impl Strays {
    pub fn add(&mut self, body: &[u8], content: Span) {
        match self.runs.last_mut() {
            Some(run) if is_blank(body, Span::new(run.end, content.start)) => run.end = content.end,
            _ => self.runs.push(content),
        }
    }

    /// Whether a line that has the form of a record is only more of the text above it, or a
    /// message that is all the file holds.
    pub fn absorbs(&self, body: &[u8], line: &Line) -> bool {
        let Some(record) = line.record else { return false };
        let above =
            self.runs.last().filter(|run| is_blank(body, Span::new(run.end, line.content.start)));
        let is_header = above.is_some_and(|run| opens_with(run.of(body), b"HTTP/"));
        let is_alone = || line.number == 1 && from(body, line.span.end).trim_ascii().is_empty();
        let is_keylike =
            record.spelling.of(body).contains(&b'-') || record.value.of(body).starts_with(b"/");
        is_header || (!is_keylike && (above.is_some() || is_alone()))
    }

    pub fn report(self, audit: &mut Audit<'_>, claims: &Claims) {
        let (reading, body) = (audit.reading, audit.body);
        let Self { mut runs, spared } = self;
        if runs.is_empty() && reading.markup.spans.is_empty() {
            return;
        }
        quotations::check(audit, &runs);
        let markup = reading.markup.spans.iter().copied().filter(|&span| {
            span.start < SIZE_LIMIT
                && !claims.overlap(span)
                && !any_overlaps(&spared, span)
                && held(reading, span).is_none()
        });
        runs.extend(markup);
        let mut numbers = reading.line_numbers();
        for run in coalesced(runs, |gap| is_blank(body, gap)) {
            let first = numbers.at(run.start);
            let lines = numbers.at(run.start + run.of(body).trim_ascii_end().len()) - first + 1;
            report_run(audit, run, first, lines);
        }
    }
}

fn is_blank(body: &[u8], span: Span) -> bool {
    span.of(body).iter().all(u8::is_ascii_whitespace)
}

pub(super) fn is_fence(line: &[u8]) -> bool {
    line.starts_with(b"```") || line.starts_with(b"~~~")
}

const WRAPPED: &str = "a path that is not on the line of its `Disallow:`";
const CONFLICT: &str = "the marks of a merge conflict";

/// What a run of stray lines appears to be.
#[derive(Clone, Copy)]
enum Kind {
    Comment,
    Fence,
    /// What version control leaves around the two sides of a conflict.
    Conflict,
    /// A path with no key, that of the rule above, and whether that rule lacks its path.
    Path(Key, bool),
    Sitemap,
    /// All that the server sent, in place of a robots.txt.
    Whole,
    Markup,
    Text,
}

impl Kind {
    fn of(audit: &Audit<'_>, run: Span) -> Self {
        let text = run.of(audit.body).trim_ascii();
        let (first, before) =
            (first_line(text).trim_ascii(), until(audit.body, run.start).trim_ascii_end());
        let mut lines =
            text.split(|&byte| is_break(byte)).map(<[u8]>::trim_ascii).filter(|it| !it.is_empty());
        let is_enclosed =
            |open: &[u8], close: &[u8]| text.starts_with(open) && text.ends_with(close);
        let is_word = !first.contains(&b' ');
        if is_enclosed(b"<!--", b"-->")
            || (opens_comment(text) && is_enclosed(b"/*", b"*/"))
            || lines.clone().all(opens_comment)
        {
            Self::Comment
        } else if lines.all(is_fence) {
            Self::Fence
        } else if first.starts_with(b"<<<<<<< ")
            || ([b"=======", b">>>>>>>", b"|||||||"].iter().any(|mark| first.starts_with(*mark))
                && audit.has_reported(STRAY_TEXT.fault(Severity::Warning, CONFLICT)))
        {
            Self::Conflict
        } else if first.starts_with(b"/") && is_word {
            let line_above = from(before, line_start(before, before.len()));
            let record = GOOGLE.lines(line_above).find_map(|line| line.record);
            let rule = record.filter(|it| it.key.is_rule() && it.has_colon);
            rule.map_or(Self::Path(Key::Disallow, false), |it| {
                Self::Path(it.key, it.value.is_empty())
            })
        } else if opens_with(first, b"http")
            && is_word
            && (has(first, "sitemap") || has(first, ".xml"))
        {
            Self::Sitemap
        } else if before.is_empty() && from(audit.body, run.end).trim_ascii().is_empty() {
            Self::Whole
        } else if audit.reading.foreign_at(run.start).is_some() {
            Self::Markup
        } else {
            Self::Text
        }
    }
}

fn report_run(audit: &mut Audit<'_>, run: Span, number: usize, lines: usize) {
    let text = run.of(audit.body).trim_ascii();
    let first = first_line(text);
    let kind = Kind::of(audit, run);
    let (severity, noun) = match kind {
        Kind::Comment => (Severity::Note, "a comment in another language's syntax"),
        Kind::Fence => (Severity::Note, "a Markdown fence"),
        Kind::Conflict => (Severity::Warning, CONFLICT),
        Kind::Path(Key::Disallow, true) => (Severity::Error, WRAPPED),
        Kind::Path(..) => (Severity::Warning, "a path with no key"),
        Kind::Sitemap => (Severity::Warning, "a URL with no key"),
        Kind::Whole if matches!(text, [b'{', .., b'}'] | [b'[', .., b']']) => {
            (Severity::Warning, "JSON")
        }
        Kind::Markup => (Severity::Warning, "markup"),
        Kind::Whole | Kind::Text => (Severity::Warning, "text"),
    };
    let detail = || {
        let shown = match lines {
            1 => quoted(first).to_string(),
            _ => format!("{} and {}", quoted(first), words::count(lines - 1, "more line")),
        };
        let detail = Detail::new(match kind {
            Kind::Whole => format!("the file is {noun} with no directive in it: {shown}"),
            Kind::Fence => format!("crawlers drop {noun}"),
            _ => format!("crawlers drop {noun}: {shown}"),
        });
        let write = |key| format!("Write {}.", written(key, first));
        match kind {
            Kind::Path(key, _) => detail.note(write(spelt(key))),
            Kind::Conflict => detail.note("They obey the rules of both sides."),
            Kind::Sitemap => detail.note(write("Sitemap")),
            Kind::Whole => detail.note(
                "Crawlers may fetch everything. If this is an error message, send its status too.",
            ),
            _ => detail,
        }
    };
    match kind {
        Kind::Markup | Kind::Text => _ = audit.findings.add(&STRAY_TEXT, severity, run, detail),
        _ => audit.report_at(STRAY_TEXT.fault(severity, noun), number, run, detail),
    }
}
