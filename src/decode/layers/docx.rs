//! The text of a Word document (ECMA-376 §17.3), as its editor shows it.

use crate::decode::xml::{Event, attribute, events_outside, member};
use crate::markup::decode_references;
use crate::payload::Payload;

/// The settings of a paragraph, text that was moved or deleted, and copies for older readers.
const NOT_SHOWN: [&[u8]; 4] = [b"pPr", b"moveFrom", b"del", b"Fallback"];

pub(super) fn text(archive: &Payload, bytes: &[u8]) -> Option<Vec<u8>> {
    let xml = member(archive, bytes, "word/document.xml")?;
    let (mut text, mut is_in_text, mut is_hidden) = (Vec::new(), false, false);
    for event in events_outside(xml, &NOT_SHOWN) {
        match event {
            Event::Open(b"vanish", tag) => {
                is_hidden = !matches!(attribute(xml, tag, b"val"), Some(b"0" | b"false" | b"off"));
            }
            Event::Close(b"r") => is_hidden = false,
            Event::Open(b"t", _) => is_in_text = true,
            Event::Close(b"t") => is_in_text = false,
            _ if is_hidden => {}
            Event::Text(run) if is_in_text => text.extend(decode_references(run)),
            Event::Close(b"p") | Event::Open(b"br" | b"cr", _) => text.push(b'\n'),
            Event::Open(b"tab", _) => text.push(b'\t'),
            Event::Open(b"noBreakHyphen", _) => text.push(b'-'),
            _ => {}
        }
    }
    Some(text)
}
