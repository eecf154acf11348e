//! Directives that crawlers find inside a payload, by design or by chance.

use super::{ACCIDENTAL_DIRECTIVE, POLYGLOT};
use crate::checks::{Detail, Results, Severity};
use crate::parser::{Key, Record};
use crate::payload::{Chunk, Kind, Payload, Role};
use crate::reading::{Reading, RegionKind};
use crate::span::Span;
use crate::{escape, words};

/// A live directive in a payload.
struct Held<'a> {
    record: Record,
    outermost: &'a Payload,
    /// The innermost payload, and its chunk.
    payload: &'a Payload,
    chunk: &'a Chunk,
}

impl Held<'_> {
    fn is_in_data(&self) -> bool {
        self.chunk.role == Role::Data
    }
}

/// Reports the `live` directives that lie in a payload or in noise, and returns where each
/// polyglot starts.
pub(super) fn run(reading: &Reading<'_>, live: &[Record], findings: &mut Results) -> Vec<usize> {
    let mut held = Vec::new();
    for &record in live {
        let start = record.spelling.start;
        let mut holders = reading.inventory.holders(start).peekable();
        if let Some(&(outermost, _)) = holders.peek()
            && let Some((payload, chunk)) = holders.last()
        {
            held.push(Held { record, outermost, payload, chunk });
        } else if reading.foreign_at(start).is_some_and(|region| region.kind == RegionKind::Binary)
        {
            accidental(reading, record, 1, "binary data", findings);
        }
    }
    let mut polyglots = Vec::new();
    for all in held.chunk_by(|a, b| a.outermost.span == b.outermost.span) {
        // Chance does not write a whole group.
        let has = |test: fn(Key) -> bool| all.iter().any(|it| test(it.record.key));
        // Where only a stray line of rich text survives, the format itself is the finding.
        if !has(Key::is_rule) && all.iter().all(|it| it.outermost.is_rich_text()) {
            continue;
        }
        let is_meant = !all.iter().all(Held::is_in_data)
            || (has(Key::is_rule) && has(|key| key == Key::UserAgent));
        if is_meant {
            polyglots.extend(polyglot(reading, all, findings));
        }
        for run in all.chunk_by(|a, b| a.chunk.span == b.chunk.span) {
            let Some(first) = run.first().filter(|first| first.is_in_data()) else { continue };
            let format = first.payload.format;
            if !is_meant || matches!(format.kind, Kind::Sound | Kind::Picture | Kind::Video) {
                let source = format!("the data of {} {}", format.article, format.noun);
                accidental(reading, first.record, run.len(), &source, findings);
            }
        }
    }
    polyglots
}

fn polyglot(reading: &Reading<'_>, all: &[Held<'_>], findings: &mut Results) -> Option<usize> {
    let (first, last) = all.first().zip(all.last())?;
    let payload = first.outermost;
    let span = Span::new(first.record.spelling.start, last.record.value.end);
    findings.add(&POLYGLOT, Severity::Error, span, || {
        let mut places: Vec<&Held<'_>> = all.iter().collect();
        places.dedup_by_key(|it| it.chunk.span);
        let paths = places
            .iter()
            .take(3)
            .filter_map(|it| reading.inventory.inside(it.record.spelling.start));
        let verb = if all.len() == 1 { "lives" } else { "live" };
        let message = format!("{} {verb} inside {payload}", words::count(all.len(), "directive"));
        let others =
            (places.len() > 3).then(|| words::count(places.len() - 3, "other chunk").to_string());
        let paths = paths.map(|path| format!("`{path}`")).chain(others);
        let detail =
            Detail::new(message).note(format!("Crawlers read the text in {}.", words::list(paths)));
        match payload.format.kind {
            Kind::Sound => detail.note("Re-encoding the sound would drop every rule in it."),
            Kind::Picture | Kind::Video => {
                detail.note("Optimising the picture would drop every rule in it.")
            }
            _ => detail,
        }
    });
    Some(payload.span.start)
}

fn accidental(
    reading: &Reading<'_>,
    first: Record,
    count: usize,
    source: &str,
    findings: &mut Results,
) {
    findings.add(&ACCIDENTAL_DIRECTIVE, Severity::Error, first.span(), || {
        let line = escape::quoted(first.span().of(reading.body));
        let detail = Detail::new(format!("crawlers take {source} for the directive {line}"));
        match count - 1 {
            0 => detail,
            more => {
                detail.note(format!("They find {} after it.", words::count(more, "more directive")))
            }
        }
    });
}
