//! One finding for each thing in the body that is not text.

use super::{
    COMPRESSED_BODY, EMBEDDED_EXECUTABLE, EMBEDDED_PAYLOAD, ENCODED_PAYLOAD, UNKNOWN_BINARY,
    live_records,
};
use crate::checks::{Detail, Results, Severity};
use crate::encoding::entropy;
use crate::encoding::text::until;
use crate::parser::buried_records;
use crate::payload::{Kind, Payload};
use crate::reading::Reading;
use crate::span::Span;
use crate::words;

/// How many bytes are enough to measure entropy on.
const ENTROPY_SAMPLE: usize = 1 << 20;

/// Reports the payloads. Those that start at one of `polyglots` have a finding already.
pub(super) fn payloads(reading: &Reading<'_>, polyglots: &[usize], findings: &mut Results) {
    for payload in &reading.inventory.payloads {
        if payload.encoding.is_none() && payload.format.kind != Kind::Program {
            outermost(reading, payload, polyglots.contains(&payload.span.start), findings);
        }
        hostile(payload, None, findings);
    }
}

fn outermost(reading: &Reading<'_>, payload: &Payload, is_polyglot: bool, findings: &mut Results) {
    let is_saved_wrongly =
        payload.is_rich_text() && buried_records(reading.body, payload.span).next().is_some();
    let severity = if is_polyglot || !reading.is_served() {
        Severity::Note
    } else if is_saved_wrongly || reading.census.control || reading.census.invalid_utf8 {
        Severity::Error
    } else {
        Severity::Warning
    };
    let is_all = payload.span.len() >= reading.body.trim_ascii().len();
    let message = || {
        if is_all {
            format!("the body is {payload}")
        } else {
            format!("the file holds {payload} of {}", words::size(payload.span.len()))
        }
    };
    let contents = payload.with_descendants().filter_map(Payload::content);
    let hidden = contents.flat_map(live_records).count();
    if payload.format.kind == Kind::Compressed && (is_all || hidden > 0) {
        findings.add(&COMPRESSED_BODY, severity, payload.span, || {
            let detail = describe(message(), payload);
            match hidden {
                0 => detail.note("Crawlers do not decompress it."),
                _ => detail.note(format!(
                    "Crawlers do not decompress it, so they lose the {} inside.",
                    words::count(hidden, "directive")
                )),
            }
        });
        return;
    }
    findings.add(&EMBEDDED_PAYLOAD, severity, payload.span, || {
        let detail = describe(message(), payload);
        let cause = "An editor saved the rules as rich text, whose formatting codes hide keys \
            and spoil paths. Save them as plain text.";
        if is_saved_wrongly { detail.note(cause) } else { detail }
    });
}

/// Reports what is worth a finding however deep it lies: programs, and anything encoded.
fn hostile(payload: &Payload, parent: Option<&Payload>, findings: &mut Results) {
    let holder =
        || parent.map_or("the file".to_owned(), |parent| format!("the {}", parent.format.noun));
    let is_program = payload.format.kind == Kind::Program;
    if is_program && parent.is_none_or(|parent| parent.format != payload.format) {
        findings.add(&EMBEDDED_EXECUTABLE, Severity::Error, payload.span, || {
            describe(format!("{} holds {payload}", holder()), payload)
        });
    }
    if payload.encoding.is_some() {
        let runs = payload.with_descendants().any(Payload::is_code);
        let severity = if runs { Severity::Error } else { Severity::Warning };
        findings.add(&ENCODED_PAYLOAD, severity, payload.span, || {
            let message = format!("{} hides {payload}", holder());
            if is_program { Detail::new(message) } else { describe(message, payload) }
        });
    }
    for child in &payload.children {
        hostile(child, Some(payload), findings);
    }
}

/// A message with the payload's facts, what is wrong with it and what it holds.
fn describe(message: String, payload: &Payload) -> Detail {
    let mut detail = match payload.facts.as_str() {
        "" => Detail::new(message),
        facts => Detail::new(format!("{message} ({facts})")),
    };
    if let Some(damage) = &payload.damage {
        detail = detail.note(format!("It is not complete: {damage}."));
    }
    match payload.children.as_slice() {
        [] => detail,
        few @ ([_] | [_, _] | [_, _, _]) => detail.note(format!("It holds {}.", words::list(few))),
        many => detail.note(format!("It holds {}.", words::count(many.len(), "other file"))),
    }
}

pub(super) fn unexplained(reading: &Reading<'_>, findings: &mut Results) {
    let severity = if reading.is_served() { Severity::Error } else { Severity::Note };
    for &span in &reading.survey.binary {
        findings.add(&UNKNOWN_BINARY, severity, span, || noise(reading.body, span));
    }
}

fn noise(body: &[u8], span: Span) -> Detail {
    let sample = until(span.of(body), ENTROPY_SAMPLE);
    let bits = entropy(sample);
    let size = words::size(span.len());
    let detail = Detail::new(format!(
        "{size} of binary data of no known format (entropy {bits:.1} bits a byte)"
    ));
    // infer goes by a few bytes alone, and calls any markup or script a type of its own.
    match infer::get(sample).filter(|kind| kind.matcher_type() != infer::MatcherType::Text) {
        Some(kind) => detail.note(format!(
            "It starts as a .{} file ({}) would, but nothing more was proved.",
            kind.extension(),
            kind.mime_type()
        )),
        None if bits > 7.5 => detail.note("It looks compressed, encrypted or random."),
        None => detail,
    }
}
