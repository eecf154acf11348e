//! How much harm an embedded file does, how to describe it, and how to remove it.

use crate::checks::{Detail, Severity};
use crate::edit::{self, Fix};
use crate::payload::Payload;
use crate::reading::Reading;
use crate::words;

/// Every payload with the one that holds it, outermost first.
pub fn with_parents<'r>(
    reading: &'r Reading<'_>,
) -> impl Iterator<Item = (&'r Payload, Option<&'r Payload>)> {
    let outermost = reading.inventory.payloads.iter().map(|payload| (payload, None));
    let children =
        |parent: &'r Payload| parent.children.iter().map(move |child| (child, Some(parent)));
    outermost.chain(reading.inventory.all().flat_map(children))
}

/// The subject of a sentence about what `parent` holds.
pub fn holder(parent: Option<&Payload>) -> String {
    format!("the {}", parent.map_or("file", |parent| parent.format.noun))
}

/// The outermost payloads that are not written in base64 or hex, each with its severity.
///
/// It is a note where `polyglot` has the error, or where crawlers ignore the body. Otherwise it is
/// an error if the body is binary, and a warning if it is text.
pub fn outermost<'r>(reading: &'r Reading<'_>) -> impl Iterator<Item = (&'r Payload, Severity)> {
    let mut polyglots = reading.directives_in_payloads();
    polyglots.retain(|it| it.are_deliberate());
    let is_binary = reading.census.control || reading.census.invalid_utf8;
    let raw = reading.inventory.payloads.iter().filter(|payload| payload.encoding.is_none());
    raw.map(move |payload| {
        let is_polyglot =
            polyglots.binary_search_by_key(&payload.span, |it| it.payload.span).is_ok();
        (
            payload,
            if is_polyglot || !reading.is_served() {
                Severity::Note
            } else {
                Severity::error_if(is_binary)
            },
        )
    })
}

/// Whether there is nothing else in the body.
pub fn is_whole_body(reading: &Reading<'_>, payload: &Payload) -> bool {
    payload.span.len() >= reading.body.trim_ascii().len()
}

/// Describes a payload that no other holds.
pub fn describe_outermost(reading: &Reading<'_>, payload: &Payload) -> Detail {
    let message = if is_whole_body(reading, payload) {
        format!("the body is {payload}")
    } else {
        format!("the file holds {payload} of {}", words::size(payload.span.len()))
    };
    describe(message, payload)
}

/// A message with the payload's facts, what is wrong with it and what it holds.
pub fn describe(message: String, payload: &Payload) -> Detail {
    let detail = match payload.facts.as_str() {
        "" => Detail::new(message),
        facts => Detail::new(format!("{message} ({facts})")),
    };
    let damage = payload.damage.as_ref().map(|damage| format!("It is not complete: {damage}."));
    let children = match payload.children.len() {
        0 => None,
        1..=3 => Some(words::list(&payload.children)),
        count => Some(words::count(count, "other file").to_string()),
    };
    detail.notes(damage).notes(children.map(|children| format!("It holds {children}.")))
}

pub fn remove(reading: &Reading<'_>, payload: &Payload) -> Fix {
    edit::remove(reading, payload.span, format!("remove the {}", payload.format.noun))
}
