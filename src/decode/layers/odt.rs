//! The text of an `OpenDocument` text (ODF 1.3 part 3, §5 and §6), as its editor shows it.

use std::collections::HashSet;

use crate::decode::xml::{Event, attribute, events_outside, member};
use crate::markup::decode_references;
use crate::payload::Payload;

/// Comments, deleted text and footnotes.
const NOT_SHOWN: [&[u8]; 3] = [b"annotation", b"tracked-changes", b"note"];

/// The most spaces that one element gives. Its count could be any number.
const MAX_SPACES: usize = 16;

pub(super) fn text(archive: &Payload, bytes: &[u8]) -> Option<Vec<u8>> {
    let media_type = member(archive, bytes, "mimetype")?;
    let xml = member(archive, bytes, "content.xml")
        .filter(|_| media_type.starts_with(b"application/vnd.oasis.opendocument.text"))?;
    let hidden_styles = hidden_styles(xml);
    let is_hidden =
        |tag| attribute(xml, tag, b"style-name").is_some_and(|it| hidden_styles.contains(it));
    // For each paragraph and span that is open, whether its text is hidden.
    let (mut text, mut open) = (Vec::new(), Vec::new());
    for event in events_outside(xml, &NOT_SHOWN) {
        match event {
            Event::Open(b"p" | b"h" | b"span", tag) => {
                open.push(open.last() == Some(&true) || is_hidden(tag));
            }
            Event::Close(b"span") => _ = open.pop(),
            Event::Close(b"p" | b"h") => {
                open.pop();
                text.push(b'\n');
            }
            _ if open.last() != Some(&false) => {}
            Event::Text(run) => text.extend(decode_references(run)),
            Event::Open(b"line-break", _) => text.push(b'\n'),
            Event::Open(b"tab", _) => text.push(b'\t'),
            Event::Open(b"s", tag) => {
                let count =
                    attribute(xml, tag, b"c").and_then(|it| str::from_utf8(it).ok()?.parse().ok());
                text.extend(b" ".repeat(count.unwrap_or(1).min(MAX_SPACES)));
            }
            _ => {}
        }
    }
    Some(text)
}

/// The names of the styles that hide their text.
fn hidden_styles(xml: &[u8]) -> HashSet<&[u8]> {
    let (mut names, mut current) = (HashSet::new(), None);
    for event in events_outside(xml, &[]) {
        match event {
            Event::Open(b"style", tag) => current = attribute(xml, tag, b"name"),
            Event::Open(b"text-properties", tag)
                if attribute(xml, tag, b"display") == Some(b"none") =>
            {
                names.extend(current);
            }
            Event::Open(b"body", _) => break,
            _ => {}
        }
    }
    names
}
