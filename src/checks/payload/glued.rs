//! Directives that share a line with binary bytes: before them, after them or in their midst.

use super::GLUED_DIRECTIVE;
use crate::checks::{Detail, Results, Severity};
use crate::encoding::text::{is_break, is_control, line_start};
use crate::escape;
use crate::parser::{GOOGLE, Key, Record, SIZE_LIMIT};
use crate::payload::{Chunk, Kind, Payload, Role};
use crate::reading::{Directive, Reading, RegionKind, Status};
use crate::span::Span;

pub(super) fn run(reading: &Reading<'_>, live: &[Record], findings: &mut Results) {
    let mut seams = Vec::new();
    for payload in reading.inventory.all() {
        for chunk in payload.chunks.iter().filter(|chunk| !chunk.seams.is_empty()) {
            split(reading.body, payload, chunk, &mut seams, findings);
        }
    }
    let mut last_number = 0;
    for directive in reading.lost_directives() {
        let is_buried =
            matches!(directive.status, Status::Glued | Status::BehindNul | Status::PastLineLimit);
        if is_buried && std::mem::replace(&mut last_number, directive.line) != directive.line {
            hidden(reading, &directive, &seams, findings);
        }
    }
    for &record in live {
        altered(reading, record, findings);
    }
}

/// The payload chunk or the noise that holds the byte at `offset`.
fn binary_at(reading: &Reading<'_>, offset: usize) -> Option<Span> {
    let region = reading.foreign_at(offset)?;
    matches!(region.kind, RegionKind::Payload | RegionKind::Binary).then_some(region.span)
}

fn source(reading: &Reading<'_>, offset: usize) -> String {
    match reading.inventory.holders(offset).last() {
        Some((payload, _)) => format!("bytes of the {}", payload.format.noun),
        None => "binary bytes".to_owned(),
    }
}

/// Reports a directive whose key does not start its line, if binary bytes are the reason.
fn hidden(
    reading: &Reading<'_>,
    directive: &Directive<'_>,
    seams: &[Span],
    findings: &mut Results,
) {
    let (body, span) = (reading.body, directive.span);
    let line_start = line_start(body, span.start);
    let prefix = Span::new(line_start, span.start);
    let last = line_start + prefix.of(body).trim_ascii_end().len().saturating_sub(1);
    let is_glued = match reading.inventory.holders(span.start).last() {
        // A program that speaks HTTP has a `User-Agent:` string of its own.
        Some((payload, chunk)) if chunk.role == Role::Data => {
            payload.format.kind != Kind::Program
                && body.get(span.end).is_some_and(|&byte| is_break(byte))
        }
        Some((_, chunk)) => {
            line_start < chunk.data.start || prefix.of(body).iter().copied().any(is_control)
        }
        None => binary_at(reading, last).is_some() || binary_at(reading, line_start).is_some(),
    };
    let seam = seams.get(seams.partition_point(|seam| seam.end <= line_start));
    if !is_glued || seam.is_some_and(|seam| seam.start < span.end) {
        return;
    }
    findings.add(&GLUED_DIRECTIVE, Severity::Error, span, || {
        let (line, source) = (escape::quoted(span.of(body)), source(reading, line_start));
        let detail = Detail::new(format!("{line} is lost: {source} come before it on its line"));
        match directive.key {
            Key::UserAgent => {
                detail.note("The rules after it are dropped, or join the group before.")
            }
            _ => detail,
        }
    });
}

/// Reports a live directive whose value runs on into binary bytes.
fn altered(reading: &Reading<'_>, record: Record, findings: &mut Results) {
    let (body, start) = (reading.body, record.spelling.start);
    let mut end = record.value.end;
    if let Some((_, chunk)) = reading.inventory.holders(start).last() {
        end = end.min(chunk.data.end.max(record.value.start));
    } else {
        while let Some(binary) = binary_at(reading, end - 1).filter(|binary| binary.start > start) {
            end = binary.start;
        }
    }
    if end == record.value.end {
        return;
    }
    findings.add(&GLUED_DIRECTIVE, Severity::Error, record.span(), || {
        let meant = escape::quoted(Span::new(start, end).of(body));
        let read = escape::quoted(record.value.of(body));
        Detail::new(format!("{meant} is altered: {} follow it on its line", source(reading, end)))
            .note(format!("Crawlers read its value as {read}."))
    });
}

/// Reports the directives that a chunk's own framing falls into, and adds those seams to `broken`.
fn split(
    body: &[u8],
    payload: &Payload,
    chunk: &Chunk,
    broken: &mut Vec<Span>,
    findings: &mut Results,
) {
    let within_reach = chunk.data.clip(Span::at(0, SIZE_LIMIT));
    let pieces = within_reach.without(chunk.seams.iter().copied());
    let text: Vec<u8> = pieces.flat_map(|piece| piece.of(body)).copied().collect();
    // Each seam, and where it falls in the text that the file's own reader sees.
    let mut seams = (chunk.seams.iter())
        .scan(chunk.data.start, |skipped, &seam| {
            let at = seam.start.saturating_sub(*skipped);
            *skipped += seam.len();
            Some((at, seam))
        })
        .peekable();
    for record in GOOGLE.lines(&text).filter_map(|line| line.key().and(line.record)) {
        let span = record.span();
        let is_harmless = |&(at, seam): &(usize, Span)| {
            at < span.start
                || ([span.start, span.end].contains(&at) && seam.of(body).trim_ascii().is_empty())
        };
        while seams.next_if(is_harmless).is_some() {}
        let Some((_, seam)) = seams.next_if(|&(at, _)| at <= span.end) else { continue };
        broken.push(seam);
        findings.add(&GLUED_DIRECTIVE, Severity::Error, seam, || {
            let framing = if seam.len() == 1 { "a length byte" } else { "a page boundary" };
            let (noun, line) = (payload.format.noun, escape::quoted(span.of(&text)));
            Detail::new(format!("{framing} of the {noun} breaks {line}"))
                .note("A viewer or player joins the pieces of the comment, but a crawler does not.")
        });
    }
}
