//! Why two parsers read a line differently.

use super::Diagnoser;
use crate::jobs::compare::cause::{Cause, Diagnosis};
use crate::jobs::compare::parsed::ParsedFile;
use crate::parser::{Cut, Decoding, Ending, Line, Profile, Reach, Record, Tags};
use crate::span::Span;

impl Diagnoser<'_> {
    /// Why `other` does not find the record that `owner` has at `offset`; `None` if it does.
    pub fn record_difference(
        &mut self,
        offset: usize,
        owner: &ParsedFile<'_>,
        other: &ParsedFile<'_>,
    ) -> Option<Diagnosis> {
        let (ours, theirs, body) = (owner.line_at(offset)?, other.line_at(offset)?, owner.body);
        self.budget.spend(2 * owner.steps_per_seek() + ours.span.len() + theirs.span.len());
        let record = ours.record?;
        if theirs.reach == Reach::Past {
            return Some(Cause::SizeLimit.at(ours.content));
        }
        if theirs.content.start < ours.span.start {
            return owner.line_at(ours.span.start - 1).map(|previous| line_break(&previous));
        }
        if let Some(tag) =
            first_tag([owner, other], ours.span).filter(|_| theirs.record != ours.record)
        {
            return Some(tag);
        }
        if theirs.cut.is_some() && theirs.seen.end < record.value.start {
            return cut(&theirs);
        }
        if ours.content.start != theirs.content.start {
            return Some(odd_bytes(between(ours.content.start, theirs.content.start), body));
        }
        match theirs.record.filter(|theirs| theirs.key == record.key) {
            None => Some(unknown_key(record, owner.profile(), body)),
            Some(same) if same.value.is_empty() || record.value.is_empty() => {
                end(&ours, &theirs, body)
            }
            Some(same) if same.value.start == record.value.start => end(&ours, &theirs, body),
            Some(same) if same.has_colon && record.has_colon => {
                Some(odd_bytes(between(record.value.start, same.value.start), body))
            }
            Some(_) => Some(Cause::MissingColon.at(record.span())),
        }
    }
}

/// The first tag in `span` that one of the parsers strips.
pub fn first_tag(files: [&ParsedFile<'_>; 2], span: Span) -> Option<Diagnosis> {
    let mut stripping = files.into_iter().filter(|it| it.policy.recoding.tags == Tags::Stripped);
    stripping
        .find_map(|it| it.policy.recoding.first_tag(it.body, span))
        .map(|tag| Cause::Markup.at(tag))
}

fn unknown_key(record: Record, owner: &Profile, body: &[u8]) -> Diagnosis {
    let deleted =
        invalid_bytes(record.spelling, body).filter(|_| owner.decoding == Decoding::Delete);
    match deleted {
        Some(bytes) => Cause::DeletedBytes.at(bytes),
        None if !record.has_colon => Cause::MissingColon.at(record.span()),
        None if !record.is_well_spelt(body) => Cause::MisspeltKey.at(record.spelling),
        None => odd_bytes(between(record.spelling.end, record.value.start), body),
    }
}

/// Why the content of one line ends before that of the other, if it does.
fn end(first: &Line, second: &Line, body: &[u8]) -> Option<Diagnosis> {
    let (short, long) = match first.content.end.cmp(&second.content.end) {
        std::cmp::Ordering::Less => (first, second),
        std::cmp::Ordering::Equal => return None,
        std::cmp::Ordering::Greater => (second, first),
    };
    let lost = Span::new(short.content.end, long.content.end);
    match short.comment_start.filter(|&hash| lost.contains(hash)) {
        Some(hash) => Some(Cause::GluedComment.at(Span::at(hash, 1))),
        None if short.cut.is_some() && lost.contains(short.seen.end) => cut(short),
        None if lost.contains(short.span.end) => Some(line_break(short)),
        None => Some(odd_bytes(lost, body)),
    }
}

fn line_break(line: &Line) -> Diagnosis {
    let cause = if line.ending == Ending::Cr { Cause::LoneCr } else { Cause::UnusualBreak };
    cause.at(Span::new(line.span.end, line.next_start()))
}

fn cut(line: &Line) -> Option<Diagnosis> {
    let lost = Span::new(line.seen.end, line.span.end);
    Some(match line.cut? {
        Cut::SizeLimit => Cause::SizeLimit.at(lost),
        Cut::LineLimit => Cause::LineLimit.at(lost),
        Cut::Nul => Cause::Nul.at(Span::at(lost.start, 1)),
    })
}

/// Bytes that one parser skips and another keeps.
fn odd_bytes(span: Span, body: &[u8]) -> Diagnosis {
    let text = span.of(body);
    let is_odd = |byte: &u8| !byte.is_ascii_graphic() && !byte.is_ascii_whitespace();
    let start = text.iter().position(is_odd).unwrap_or(0);
    let end = text.iter().rposition(is_odd).map_or(text.len(), |last| last + 1);
    let span = Span::new(start, end).shift(span.start);
    match (span.of(body), invalid_bytes(span, body)) {
        ([0xef, 0xbb, 0xbf, ..], _) => Cause::Bom.at(span),
        ([0xef] | [0xef, 0xbb], _) if span.start == 0 => Cause::Bom.at(span),
        (_, Some(bytes)) => Cause::DeletedBytes.at(bytes),
        _ => Cause::Whitespace.at(span),
    }
}

/// Why two parsers hold different text for the same bytes, if they do.
pub fn decoding(span: Span, parsers: [&Profile; 2], body: &[u8]) -> Option<Diagnosis> {
    let invalid = invalid_bytes(span, body);
    let involves = |decoding| invalid.filter(|_| parsers.iter().any(|p| p.decoding == decoding));
    let nul = memchr::memchr(0, span.of(body)).map(|at| Span::at(span.start + at, 1));
    (involves(Decoding::Delete).map(|bytes| Cause::DeletedBytes.at(bytes)))
        .or_else(|| involves(Decoding::Replace).map(|bytes| Cause::ReplacedBytes.at(bytes)))
        .or_else(|| nul.map(|nul| Cause::Nul.at(nul)))
}

/// The first run of bytes in `span` that are not UTF-8.
pub fn invalid_bytes(span: Span, body: &[u8]) -> Option<Span> {
    let mut chunks = span.of(body).utf8_chunks();
    let first = chunks.next().filter(|chunk| !chunk.invalid().is_empty())?;
    let rest = chunks.take_while(|chunk| chunk.valid().is_empty()).map(|c| c.invalid().len());
    Some(Span::at(span.start + first.valid().len(), first.invalid().len() + rest.sum::<usize>()))
}

fn between(a: usize, b: usize) -> Span {
    Span::new(a.min(b), a.max(b))
}
