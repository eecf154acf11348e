//! The text of an `OpenDocument` text (ODF 1.3 part 3, §5 and §6), as its editor shows it.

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
    let (mut text, mut paragraphs) = (Vec::new(), 0_usize);
    for event in events_outside(xml, &NOT_SHOWN) {
        match event {
            Event::Open(b"p" | b"h", _) => paragraphs += 1,
            Event::Close(b"p" | b"h") => {
                paragraphs = paragraphs.saturating_sub(1);
                text.push(b'\n');
            }
            _ if paragraphs == 0 => {}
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
