//! Directives that share their line with binary bytes: before them, after them or in their midst.
//!
//! These findings have no fix of their own. Removing the binary bytes keeps the directives.

use crate::bytes::{is_blank, is_break, is_control, line_start};
use crate::checks::{Description, Findings, Severity};
use crate::document::embedded::live_records;
use crate::document::{Directive, Document, RegionKind, Status};
use crate::escape::quoted;
use crate::parser::{GOOGLE, Key, Record, SIZE_LIMIT};
use crate::payload::{Chunk, Kind, Payload, Role};
use crate::span::{Span, SpanSet};

pub(super) fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    if document.inventory.payloads.is_empty() && document.encoding.binary.is_empty() {
        return;
    }
    let mut breaking_frames = Vec::new();
    for payload in document.inventory.all() {
        for chunk in payload.chunks.iter().filter(|chunk| !chunk.seams.is_empty()) {
            breaking_frames.extend(broken_by_framing(document.body, payload, chunk, findings));
        }
    }
    let breaking_frames = SpanSet::new(breaking_frames);

    let is_buried = |it: &Directive<'_>| {
        matches!(it.status, Status::Glued | Status::BehindNul | Status::PastLineLimit)
    };
    let mut previous_line = 0;
    for directive in document.lost_directives().filter(is_buried) {
        if directive.line != previous_line {
            bytes_before(document, &directive, &breaking_frames, findings);
        }
        previous_line = directive.line;
    }
    for record in live_records(document.body) {
        bytes_after(document, record, findings);
    }
}

/// Reports a directive whose key does not start its line, if binary bytes are the reason.
fn bytes_before(
    document: &Document<'_>,
    directive: &Directive<'_>,
    breaking_frames: &SpanSet,
    findings: &mut Findings<'_>,
) {
    let (body, span) = (document.body, directive.span);
    let lead = Span::new(line_start(body, span.start), span.start);
    let is_glued = match document.inventory.holders(span.start).last() {
        // A program that speaks HTTP has a `User-Agent:` string of its own.
        Some((payload, chunk)) if chunk.role == Role::Data => {
            payload.format.kind != Kind::Program
                && body.get(span.end).is_some_and(|&byte| is_break(byte))
        }
        Some((_, chunk)) => {
            lead.start < chunk.data.start || lead.of(body).iter().copied().any(is_control)
        }
        None => {
            let last_visible = lead.start + lead.of(body).trim_ascii_end().len().saturating_sub(1);
            binary_at(document, last_visible).or_else(|| binary_at(document, lead.start)).is_some()
        }
    };
    if !is_glued || breaking_frames.overlaps(lead.join(span)) {
        return;
    }
    findings.add(Severity::Error, span, || {
        let (text, source) = (quoted(span.of(body)), name_bytes(document, lead.start));
        let lost_agent = "The rules after it are dropped, or join the group before.";
        Description::new(format!("{text} is lost: {source} come before it on its line"))
            .notes((directive.key == Key::UserAgent).then_some(lost_agent))
            .misleading_google()
    });
}

/// Reports a live directive whose value runs on into binary bytes.
fn bytes_after(document: &Document<'_>, record: Record, findings: &mut Findings<'_>) {
    let (body, start) = (document.body, record.spelling.start);
    let mut meant_end = record.value.end;
    if let Some((_, chunk)) = document.inventory.holders(start).last() {
        meant_end = meant_end.min(chunk.data.end.max(record.value.start));
    } else {
        while let Some(binary) =
            binary_at(document, meant_end - 1).filter(|binary| binary.start > start)
        {
            meant_end = binary.start;
        }
    }
    if meant_end == record.value.end {
        return;
    }
    findings.add(Severity::Error, record.span(), || {
        let meant = quoted(Span::new(start, meant_end).of(body));
        Description::new(format!(
            "{meant} is altered: {} follow it on its line",
            name_bytes(document, meant_end)
        ))
        .note(format!("Crawlers read its value as {}.", quoted(record.value.of(body))))
        .misleading_google()
    });
}

/// Reports the directives that a chunk's own framing falls into, and returns those pieces of framing.
fn broken_by_framing(
    body: &[u8],
    payload: &Payload,
    chunk: &Chunk,
    findings: &mut Findings<'_>,
) -> Vec<Span> {
    // The text that the file's own reader sees, and each piece of framing with its offset there.
    let pieces = chunk.data.clip(Span::at(0, SIZE_LIMIT)).without(chunk.seams.iter().copied());
    let text: Vec<u8> = pieces.flat_map(|piece| piece.of(body)).copied().collect();
    let frames = chunk.seams.iter().scan(chunk.data.start, |skipped, &frame| {
        let offset = frame.start.saturating_sub(*skipped);
        *skipped += frame.len();
        Some((offset, frame))
    });
    let mut frames = frames.peekable();

    let mut breaking = Vec::new();
    for span in
        GOOGLE.lines(&text).filter_map(|line| line.key().and(line.record)).map(|it| it.span())
    {
        let is_harmless = |&(offset, frame): &(usize, Span)| {
            offset < span.start
                || ([span.start, span.end].contains(&offset) && is_blank(frame.of(body)))
        };
        while frames.next_if(is_harmless).is_some() {}
        let Some((_, frame)) = frames.next_if(|&(offset, _)| offset <= span.end) else { continue };
        breaking.push(frame);
        findings.add(Severity::Error, frame, || {
            let framing = if frame.len() == 1 { "a length byte" } else { "a page boundary" };
            Description::new(format!(
                "{framing} of the {} breaks {}",
                payload.format.noun,
                quoted(span.of(&text))
            ))
            .note("A viewer or player joins the pieces of the comment, but a crawler does not.")
            .misleading_google()
        });
    }
    breaking
}

/// The payload chunk or the binary data that holds the byte at `offset`.
fn binary_at(document: &Document<'_>, offset: usize) -> Option<Span> {
    let region = document.foreign_at(offset)?;
    matches!(region.kind, RegionKind::Payload | RegionKind::Binary).then_some(region.span)
}

fn name_bytes(document: &Document<'_>, offset: usize) -> String {
    match document.inventory.holders(offset).last() {
        Some((payload, _)) => format!("bytes of the {}", payload.format.noun),
        None => "binary bytes".to_owned(),
    }
}
