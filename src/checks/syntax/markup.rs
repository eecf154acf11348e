//! A page in place of the file, and rules that live inside markup.

use memchr::memmem;

use super::audit::Audit;
use super::codes::HTML_PAGE;
use super::quotations::obeyed;
use crate::checks::payload::POLYGLOT;
use crate::checks::{Confidence, Detail, Results, Severity};
use crate::encoding::text::{from, is_break, opens_with, until};
use crate::escape::quoted;
use crate::markup::Kind;
use crate::parser::{Key, SIZE_LIMIT, buried_records};
use crate::policy::Rule;
use crate::reading::Reading;
use crate::span::Span;
use crate::words;

/// How many words a page may show besides its directives and still be only their wrapper.
const WRAPPER_WORDS: usize = 4;

pub(super) fn bare_page(reading: &Reading<'_>, findings: &mut Results) {
    let span = reading.markup.spans.first().copied();
    findings.add(&HTML_PAGE, Severity::Error, span, || {
        Detail::new(match reading.markup.kind {
            Some(Kind::Xml) => "the body is an XML document, not a robots.txt",
            _ => "the body is an HTML page, not a robots.txt",
        })
        .notes(title(reading.body).map(|title| format!("Its title is {}.", quoted(title))))
        .note("Crawlers find no rule in it, so they may fetch everything.")
    });
}

fn title(body: &[u8]) -> Option<&[u8]> {
    let mut pieces = pieces(until(body, 16 << 10));
    let (_, title) = pieces.find(|(tag, _)| opens_with(tag, b"title"))?;
    Some(title.trim_ascii()).filter(|title| !title.is_empty())
}

/// Each tag without its brackets, and the text up to the next one.
fn pieces(page: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    memchr::memchr_iter(b'<', page).filter_map(move |open| {
        let rest = from(page, open + 1);
        let piece = until(rest, memchr::memchr(b'<', rest).unwrap_or(rest.len()));
        let close = if piece.starts_with(b"![CDATA[") { 7 } else { memchr::memchr(b'>', piece)? };
        Some((until(piece, close), from(piece, close + 1)))
    })
}

/// The stretches of text that a browser shows of the page.
fn shown<'a>(reading: &Reading<'a>) -> impl Iterator<Item = &'a [u8]> {
    let page = reading.markup.spans.first().map_or(&[][..], |span| span.of(reading.body));
    let mut unseen: Option<&[u8]> = None;
    pieces(until(page, SIZE_LIMIT)).filter_map(move |(tag, text)| {
        unseen = match unseen {
            Some(name) => {
                Some(name).filter(|_| !(tag.starts_with(b"/") && opens_with(from(tag, 1), name)))
            }
            None => [&b"script"[..], b"style", b"title"].into_iter().find(|it| opens_with(tag, it)),
        };
        unseen.is_none().then_some(text)
    })
}

fn keys(text: &[u8]) -> impl Iterator<Item = Key> {
    buried_records(text, Span::at(0, text.len())).map(|record| record.key)
}

/// Whether the page shows prose of its own.
fn is_article(reading: &Reading<'_>) -> bool {
    let prose = shown(reading).filter(|text| keys(text).next().is_none());
    let lines = prose.flat_map(|text| text.split(|&byte| is_break(byte)));
    let words = lines
        .filter(|line| !line.trim_ascii_start().starts_with(b"#"))
        .flat_map(|line| line.split(u8::is_ascii_whitespace));
    words.filter(|word| !word.is_empty()).nth(WRAPPER_WORDS).is_some()
}

/// Whether the body is a robots.txt that was wrapped in a page, as a template or an editor does it.
#[inline]
pub(super) fn is_wrapper(reading: &Reading<'_>) -> bool {
    if reading.markup.kind.is_none() {
        return false;
    }
    if !reading.is_bare_page() {
        return !is_article(reading);
    }
    let is_lost = |test: fn(Key) -> bool| reading.lost_directives().any(|it| test(it.key));
    if !is_lost(Key::is_rule) || !is_lost(|key| key == Key::UserAgent) {
        return false;
    }
    let after_page = from(reading.body, reading.markup.spans.first().map_or(0, |span| span.end));
    let mut comments =
        memmem::find_iter(reading.body, b"<!--").map(|at| from(reading.body, at + 4));
    keys(after_page).next().is_some()
        || comments.any(|text| opens_with(text.trim_ascii_start(), b"user-agent"))
        || (shown(reading).any(|text| keys(text).next().is_some()) && !is_article(reading))
}

/// The live agents and rules that start in `span`: where they lie, and the rules.
pub(super) fn held<'r>(reading: &'r Reading<'r>, span: Span) -> Option<(Span, &'r [Rule<'r>])> {
    fn within<T>(all: &[T], span: Span, start: impl Fn(&T) -> usize) -> &[T] {
        let index = |offset| all.partition_point(|it| start(it) < offset);
        all.get(index(span.start)..index(span.end)).unwrap_or_default()
    }
    let rules = within(&reading.policy.rules, span, |rule| rule.span.start);
    let agents = within(&reading.policy.agents, span, |agent| agent.span.start);
    // A script may have `allowClear: true` and `userAgent: ua`, which match nothing.
    let stars = agents.iter().filter(|agent| agent.is_star()).map(|agent| agent.span);
    let rules = rules.get(rules.iter().take_while(|rule| !rule.can_match()).count()..)?;
    let paths = rules.iter().filter(|rule| rule.can_match()).map(|rule| rule.span);
    let live = stars.chain(paths).reduce(Span::join)?;
    Some((agents.first().map_or(live, |agent| live.join(agent.span)), rules))
}

/// Reports the rules that crawlers find inside markup.
#[inline]
pub(super) fn live_rules(audit: &mut Audit<'_>) {
    let reading = audit.reading;
    let mut cursor = None;
    for (index, &markup) in reading.markup.spans.iter().enumerate() {
        let Some((span, rules)) = held(reading, markup) else { continue };
        let cursor = cursor.get_or_insert_with(|| reading.markup.cursor(reading.body));
        let place = cursor.inside(span.start).unwrap_or_default();
        let document = reading.markup.kind.filter(|_| index == 0);
        let is_among_rules =
            reading.policy.agents.first().is_some_and(|it| it.span.start < markup.start)
                || reading.policy.rules.last().is_some_and(|it| it.span.start >= markup.end);
        if document.is_none() && is_among_rules && place.ends_with("/comment") && !rules.is_empty()
        {
            obeyed(audit, span, "a `<!-- -->` comment", Confidence::Certain);
            continue;
        }
        let detail = || polyglot(rules, document, &place);
        audit.findings.add(&POLYGLOT, Severity::Warning, span, detail);
        let element = place.rsplit('/').next().unwrap_or_default();
        let is_quoted = matches!(element, "pre" | "code" | "samp" | "blockquote" | "textarea");
        if document == Some(Kind::Html) && is_quoted && is_article(reading) {
            obeyed(audit, span, "an example on a page", Confidence::Likely);
        }
    }
}

fn polyglot(rules: &[Rule<'_>], document: Option<Kind>, place: &str) -> Detail {
    let subject = match rules.iter().filter(|rule| !rule.implied).count() {
        0 => "a group lives".to_owned(),
        1 => "1 rule lives".to_owned(),
        count => format!("{} live", words::count(count, "rule")),
    };
    let container = match document {
        Some(Kind::Html) => "an HTML page",
        Some(Kind::Xml) => "an XML document",
        None => "markup",
    };
    Detail::new(format!("{subject} inside {container}"))
        .note(format!("Crawlers read the text in {}.", quoted(place)))
        .note("Minifying the markup would join the lines, and so drop every rule.")
}
