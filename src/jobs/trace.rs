//! The parser's work, line by line: what it keeps, cuts or drops, and why.

use std::iter::Peekable;

use crate::document::{Document, RegionKind};
use crate::escape::quoted;
use crate::parser::{
    AgentMatch, Cut, Decoding, Escapes, Key, Line, LineKind, Lines, Reach, Record, buried_records,
};
use crate::policy::{Agent, Policy, Rule};
use crate::span::Span;
use crate::words;

/// How many lines without a key get a row each, in all and in a row. After that, a run of them is
/// one row.
const KEYLESS_ROWS: usize = 10_000;
const KEYLESS_RUN: usize = 200;

/// One row of a trace.
#[derive(Clone, Debug)]
pub enum Row {
    /// A line, and what the parser did with it.
    Line(Box<Step>),
    /// A run of lines of binary data, markup or other text in which the parser finds no directive.
    Stretch(Stretch),
    /// The parser stops reading at this offset.
    Limit(usize),
}

/// What the parser did with one line. All evidence in the words is escaped.
#[derive(Clone, Debug)]
pub struct Step {
    /// The line.
    pub line: Line,
    /// Whether the parser acts on it.
    pub effect: Effect,
    /// What the parser takes it for, in a few words.
    pub kind: String,
    /// Where the parser truncates the line or accepts a typo: a sentence each.
    pub remarks: Vec<String>,
}

/// Whether the parser acts on a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// The parser acts on it.
    Kept,
    /// There is nothing on it to act on.
    Idle,
    /// The line has content, and the parser ignores it.
    Dropped,
}

/// Lines that are shown as one row.
#[derive(Clone, Copy, Debug)]
pub struct Stretch {
    /// The number of the first.
    pub first: usize,
    /// The number of the last.
    pub last: usize,
    /// All their bytes.
    pub span: Span,
    /// What kind of bytes those are.
    pub kind: RegionKind,
    /// How many of the lines are neither blank nor comments.
    pub dropped: usize,
}

/// The rows for one parser's `policy` of the body. They are made as they are asked for.
pub fn trace<'a>(document: &'a Document<'a>, policy: &'a Policy<'a>) -> impl Iterator<Item = Row> {
    let lines = policy.profile.lines(document.whole_lines()).peekable();
    Trace { document, policy, lines, is_limit_drawn: false, keyless_rows: 0, keyless_run: 0 }
}

struct Trace<'a> {
    document: &'a Document<'a>,
    policy: &'a Policy<'a>,
    lines: Peekable<Lines<'a>>,
    is_limit_drawn: bool,
    keyless_rows: usize,
    keyless_run: usize,
}

impl Iterator for Trace<'_> {
    type Item = Row;

    fn next(&mut self) -> Option<Row> {
        let (document, policy) = (self.document, self.policy);
        let limit = policy.profile.size_limit;
        let is_past =
            self.lines.peek().map_or(document.body.len() > limit, |l| l.reach == Reach::Past);
        if is_past && !std::mem::replace(&mut self.is_limit_drawn, true) {
            return Some(Row::Limit(limit));
        }
        let line = self.lines.next()?;
        let folds_text = self.keyless_rows >= KEYLESS_ROWS || self.keyless_run >= KEYLESS_RUN;
        let kind_of = |line: &Line| {
            let kind = foreign(document, line).or(folds_text.then_some(RegionKind::Text))?;
            let is_filler = !is_worth_a_row(document.body, policy, line, kind);
            (is_filler && (line.reach == Reach::Past) == is_past).then_some(kind)
        };
        let next = self.lines.peek();
        let is_lone = |kind| kind == RegionKind::Text && next.and_then(kind_of) != Some(kind);
        let Some(kind) = kind_of(&line).filter(|&kind| !is_lone(kind)) else {
            self.keyless_rows += usize::from(line.key().is_none());
            self.keyless_run = if line.key().is_none() { self.keyless_run + 1 } else { 0 };
            return Some(Row::Line(step(document.body, policy, line).into()));
        };
        let is_dropped = |line: &Line| kind != RegionKind::Text || !is_idle(line);
        let (mut last, mut end, mut dropped) =
            (line.number, line.next_start(), is_dropped(&line).into());
        while let Some(next) = self.lines.next_if(|next| kind_of(next) == Some(kind)) {
            (last, end) = (next.number, next.next_start());
            dropped += usize::from(is_dropped(&next));
        }
        let span = Span::new(line.span.start, end);
        Some(Row::Stretch(Stretch { first: line.number, last, span, kind, dropped }))
    }
}

/// The kind of foreign bytes that fill the line, if any do.
fn foreign(document: &Document<'_>, line: &Line) -> Option<RegionKind> {
    let first = document.foreign_at(line.span.start)?;
    document.foreign_at(line.span.end.saturating_sub(1).max(line.span.start))?;
    Some(first.kind)
}

/// Whether there is something to show on a line among bytes of this kind.
fn is_worth_a_row(body: &[u8], policy: &Policy<'_>, line: &Line, kind: RegionKind) -> bool {
    let text = line.span.of(body);
    let is_comment = line.kind == LineKind::Comment && kind == RegionKind::Payload;
    line.key().is_some()
        || line.kind == LineKind::EndsGroup
        || policy.exception.is_some_and(|exception| exception.line == line.number)
        || (is_comment && text.len() > 2 && text.iter().all(|byte| matches!(byte, b' '..=b'~')))
        || (text.len() >= "allow:/".len() && buried_records(body, line.span).next().is_some())
}

/// Whether there is nothing on the line to act on.
fn is_idle(line: &Line) -> bool {
    line.kind == LineKind::Comment || (line.kind == LineKind::Blank && line.cut.is_none())
}

/// What the parser of `policy` does with one of its lines.
pub fn step(body: &[u8], policy: &Policy<'_>, line: Line) -> Step {
    let start = policy.rules.partition_point(|rule| rule.line < line.number);
    let rules = policy.rules.get(start..).unwrap_or_default();
    let rules = &rules[..rules.iter().take_while(|rule| rule.line == line.number).count()];
    let (effect, kind) = kind(body, policy, &line, rules);
    let mut remarks = Vec::new();
    if line.reach != Reach::Past {
        remarks.extend(cuts(body, policy, &line));
        if let Some(record) = line.record.filter(|_| line.is_live()) {
            remarks.extend(reinterpretations(body, policy, record, rules));
        }
    }
    let unread = line.key().and(line.record).map_or(line.span.start, |record| record.value.start);
    let end = if line.content.is_empty() && line.cut.is_none() { unread } else { line.span.end };
    let buried = buried_records(body, Span::new(unread, end))
        .filter(|record| {
            record.spelling.start != line.content.start && line.kind != LineKind::InPage
        })
        .filter(|record| line.comment().is_none_or(|comment| !comment.covers(record.span())));
    remarks.extend(buried.take(3).map(|record| {
        format!("misses {}, which does not start the line", quoted(record.span().of(body)))
    }));
    Step { line, effect, kind, remarks }
}

fn kind(body: &[u8], policy: &Policy<'_>, line: &Line, rules: &[Rule<'_>]) -> (Effect, String) {
    use Effect::{Dropped, Idle, Kept};
    let parts = line.record.map(|record| (record.key.name(), record.spelling, record.value));
    let (key, spelling, value) = parts.unwrap_or_default();
    let (spelling, value) = (policy.text(spelling.of(body)), policy.text(value.of(body)));
    let (spelling, value) = (quoted(&spelling), quoted(&value));
    let exception = policy.exception.filter(|exception| exception.line == line.number);
    match exception.map_or(line.kind, |exception| LineKind::Raises(exception.name)) {
        LineKind::Blank if line.cut.is_some() => (Dropped, "dropped: nothing is left".into()),
        LineKind::Blank => (Idle, "blank".into()),
        LineKind::Comment => (Idle, "comment".into()),
        _ if line.reach == Reach::Past => (Dropped, "never read".into()),
        LineKind::EndsGroup => (Kept, "an empty line ends the group".into()),
        LineKind::OpensGroup => (Kept, format!("{key} {value} opens the group")),
        LineKind::JoinsGroup => (Kept, format!("{key} {value} joins the group")),
        LineKind::Rule if rules.is_empty() && policy.profile.escapes == Escapes::Urllib => {
            (Dropped, "dropped: it has a `$` inside".into())
        }
        // The policy notes only the first exception.
        LineKind::Rule if rules.is_empty() => (Dropped, "raises ValueError".into()),
        LineKind::Rule | LineKind::Extension => (Kept, format!("{key} {value}")),
        LineKind::EmptyRule if rules.is_empty() => {
            (Kept, format!("{key} with no path: matches nothing"))
        }
        LineKind::EmptyRule => (Kept, format!("{key} with no path: allows everything")),
        LineKind::Orphan => (Dropped, format!("dropped: {key} {value} is in no group")),
        LineKind::UnknownKey => (Dropped, format!("dropped: it does not know the key {spelling}")),
        LineKind::NoRecord => (Dropped, "dropped: no key and value".into()),
        LineKind::OffGrammar => (Dropped, "dropped: the grammar does not admit it".into()),
        LineKind::InPage => (Dropped, "dropped: it takes the body for a web page".into()),
        LineKind::Raises(name) => (Dropped, format!("raises {name}")),
    }
}

/// What the parser takes off the line before it looks for a key, in the order in which it does.
fn cuts(body: &[u8], policy: &Policy<'_>, line: &Line) -> Vec<String> {
    let mut remarks = Vec::new();
    let skipped = line.seen.start - line.span.start;
    if skipped > 0 {
        remarks.push(format!("skips {} of a BOM", words::count(skipped, "byte")));
    }
    let lost = words::count(line.span.end - line.seen.end, "byte");
    let left = quoted(line.seen.of(body));
    remarks.extend(line.cut.map(|cut| match cut {
        Cut::Nul => format!("a NUL hides the last {lost}, leaving {left}"),
        Cut::LineLimit => format!("the line limit cuts the last {lost}, leaving {left}"),
        Cut::SizeLimit => format!(
            "the size limit cuts the last {lost}, leaving {left}; that the crawler keeps this \
             half is an assumption"
        ),
    }));
    let (decoding, content) = (policy.profile.decoding, &*policy.text(line.content.of(body)));
    if line.number == 1 && policy.recoding.utf16.is_some() {
        remarks.push("decodes the whole file as UTF-16".to_owned());
    }
    if line.key().is_some() && policy.recoding.first_tag(body, line.seen).is_some() {
        remarks
            .push(format!("strips the tags, leaving {}", quoted(&policy.text(line.seen.of(body)))));
    }
    if line.comment_start.is_some() && !line.content.is_empty() {
        remarks.push(format!("the comment is cut, leaving {}", quoted(content)));
    }
    let decoded = decoding.apply(content);
    if *decoded != *content {
        let how = if decoding == Decoding::Delete { "deletes" } else { "replaces" };
        remarks.push(format!("{how} the bytes that are not UTF-8, leaving {}", quoted(&decoded)));
    }
    remarks
}

/// Where the parser reads something other than what is written.
fn reinterpretations(
    body: &[u8],
    policy: &Policy<'_>,
    record: Record,
    rules: &[Rule<'_>],
) -> Vec<String> {
    let mut remarks = Vec::new();
    let (spelling, value) =
        (&*policy.text(record.spelling.of(body)), &*policy.text(record.value.of(body)));
    if !spelling.eq_ignore_ascii_case(record.key.name().as_bytes()) {
        remarks.push(format!("takes {} for {}", quoted(spelling), record.key.name()));
    }
    if !record.has_colon {
        remarks.push("takes white space for the missing colon".to_owned());
    }
    if record.key == Key::UserAgent && policy.profile.agent_match == AgentMatch::LettersOnly {
        let agent = Agent { name: value, line: 0, span: record.span() };
        remarks.extend(match if agent.is_star() { b"*" } else { agent.token() } {
            token if token == value => None,
            b"" => Some("finds no token in the name, so no crawler matches it".to_owned()),
            token => Some(format!("cuts the name to {}", quoted(token))),
        });
    }
    if let Some(max) = policy.profile.max_delay.filter(|_| policy.is_long_delay(record.span())) {
        remarks.push(format!(
            "a delay of over {max} seconds closes the site to the agents that take it"
        ));
    }
    let has_wildcards = !matches!(policy.profile.escapes, Escapes::Wget | Escapes::UrllibLegacy);
    for rule in rules.iter().filter(|rule| *rule.pattern != *value) {
        if !has_wildcards && (value.contains(&b'*') || value.ends_with(b"$")) {
            remarks.push("has no wildcards, so `*` and `$` are ordinary characters".to_owned());
            continue;
        }
        let verb = if rule.implied { "also matches" } else { "compares it as" };
        remarks.push(format!("{verb} {}", quoted(&rule.pattern)));
    }
    remarks
}
