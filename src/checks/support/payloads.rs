//! How much harm an embedded file does, how to describe it, and how to remove it.

use crate::checks::{Description, Severity};
use crate::document::Document;
use crate::edit::{self, Fix};
use crate::payload::Payload;
use crate::words;

/// Every payload with the one that holds it, outermost first.
pub fn with_parents<'r>(
    document: &'r Document<'_>,
) -> impl Iterator<Item = (&'r Payload, Option<&'r Payload>)> {
    let outermost = document.inventory.payloads.iter().map(|payload| (payload, None));
    let children =
        |parent: &'r Payload| parent.children.iter().map(move |child| (child, Some(parent)));
    outermost.chain(document.inventory.all().flat_map(children))
}

/// The subject of a sentence about what `parent` holds.
pub fn holder(parent: Option<&Payload>) -> String {
    format!("the {}", parent.map_or("file", |parent| parent.format.noun))
}

/// The outermost payloads that are not written in base64 or hex, each with its severity.
///
/// It is a note where `polyglot` has the error, or where crawlers ignore the body. Otherwise it is
/// an error if the body is binary, and a warning if it is text.
pub fn outermost<'r>(document: &'r Document<'_>) -> impl Iterator<Item = (&'r Payload, Severity)> {
    let mut polyglots = document.directives_in_payloads();
    polyglots.retain(crate::document::embedded::PayloadDirectives::are_deliberate);
    let is_binary = document.byte_classes.control || document.byte_classes.invalid_utf8;
    let raw = document.inventory.payloads.iter().filter(|payload| payload.encoding.is_none());
    raw.map(move |payload| {
        let is_polyglot =
            polyglots.binary_search_by_key(&payload.span, |it| it.payload.span).is_ok();
        (
            payload,
            if is_polyglot || !document.is_served() {
                Severity::Note
            } else {
                Severity::error_if(is_binary)
            },
        )
    })
}

/// Whether there is nothing else in the body.
pub fn is_whole_body(document: &Document<'_>, payload: &Payload) -> bool {
    payload.span.len() >= document.body.trim_ascii().len()
}

/// Describes a payload that no other holds.
pub fn describe_outermost(document: &Document<'_>, payload: &Payload) -> Description {
    let message = if is_whole_body(document, payload) {
        format!("the body is {payload}")
    } else {
        format!("the file holds {payload} of {}", words::size(payload.span.len()))
    };
    describe(message, payload)
}

/// A message with the payload's facts, what is wrong with it and what it holds.
pub fn describe(message: String, payload: &Payload) -> Description {
    let description = match payload.facts.as_str() {
        "" => Description::new(message),
        facts => Description::new(format!("{message} ({facts})")),
    };
    let damage = payload.damage.as_ref().map(|damage| format!("It is not complete: {damage}."));
    let children = match payload.children.len() {
        0 => None,
        1..=3 => Some(words::list(&payload.children)),
        count => Some(words::count(count, "other file").to_string()),
    };
    description.notes(damage).notes(children.map(|children| format!("It holds {children}.")))
}

pub fn remove(document: &Document<'_>, payload: &Payload) -> Fix {
    edit::remove(document, payload.span, format!("remove the {}", payload.format.noun))
}
