//! Carves each payload out as a file of its own, and describes them all in a manifest.

use serde::Serialize;

use crate::digest::sha256;
use crate::document::{Document, Stamp, VERSION};
use crate::limits::Truncation;
use crate::payload::{Payload, head_len};
use crate::span::Span;

/// The name of the file that describes the others.
pub const MANIFEST: &str = "manifest.json";

/// One file to write.
#[derive(Clone, Debug)]
pub struct Carving<'a> {
    /// A number and the format. No byte of it comes from the input.
    pub name: String,
    /// What to write.
    pub bytes: &'a [u8],
    /// The payload that it is, or whose content it is.
    pub payload: &'a Payload,
    /// Whether it is what the payload decompresses to.
    pub is_content: bool,
    /// The name of the file that holds it.
    pub parent: Option<String>,
}

/// The stretches of binary data that are no payload, as files of the format `unknown`.
pub fn unknown_files(document: &Document<'_>) -> Vec<Payload> {
    let (binary, payloads) = (&document.encoding.binary, &document.inventory.payloads);
    let mut ends: Vec<usize> = payloads.iter().map(|it| it.span.end).collect();
    ends.extend(binary.iter().map(|span| span.end));
    ends.sort_unstable();
    let with_head = |span: &Span| {
        let earlier = &ends[..ends.partition_point(|&end| end <= span.start)];
        let free = Span::new(earlier.last().copied().unwrap_or(0), span.end);
        let head = head_len(free.of(document.body), span.start - free.start);
        Payload::unknown(document.body, Span::new(span.start - head, span.end))
    };
    binary.iter().map(with_head).collect()
}

/// The caps that were hit, and that may have kept a file from being found.
pub fn truncations(document: &Document<'_>) -> Vec<Truncation> {
    [&document.inventory.truncated[..], &document.encoding.truncated].concat()
}

/// The `files` in order, each followed by those inside it. With `decompress`, a compressed stream is
/// followed by its content too.
pub fn carve<'a>(
    body: &'a [u8],
    files: impl Iterator<Item = &'a Payload>,
    decompress: bool,
) -> Vec<Carving<'a>> {
    let mut carvings = Vec::new();
    let mut stack: Vec<_> = files.map(|payload| (payload, None)).collect();
    stack.sort_by_key(|(payload, _)| payload.span.start);
    stack.reverse();
    let mut number = 0;
    while let Some((payload, parent)) = stack.pop() {
        number += 1;
        let stem = format!("{number:03}-{}", payload.format.name);
        let name = format!("{stem}.{}", payload.extension(body));
        let holder = Some(name.clone());
        stack.extend(payload.children.iter().rev().map(|child| (child, holder.clone())));
        carvings.push(Carving {
            name,
            bytes: payload.bytes(body),
            payload,
            is_content: false,
            parent,
        });
        if let Some(bytes) = payload.content().filter(|_| decompress) {
            let name = format!("{stem}.content");
            carvings.push(Carving { name, bytes, payload, is_content: true, parent: holder });
        }
    }
    carvings
}

/// What [`MANIFEST`] holds.
#[derive(Debug, Serialize)]
pub struct Manifest<'a> {
    schema: u32,
    version: &'static str,
    source: &'a str,
    size: usize,
    #[serde(flatten)]
    stamp: Stamp,
    files: Vec<Entry<'a>>,
    truncated: Vec<Cap>,
}

#[derive(Debug, Serialize)]
struct Entry<'a> {
    file: &'a str,
    format: &'static str,
    start: usize,
    end: usize,
    size: usize,
    sha256: String,
    complete: bool,
    damage: Option<&'a str>,
    facts: &'a str,
    parent: Option<&'a str>,
    decoded: bool,
}

#[derive(Debug, Serialize)]
struct Cap {
    what: String,
    omitted: usize,
}

impl<'a> Manifest<'a> {
    /// Describes the `carvings` that were made from a `document` that came from `source`.
    pub fn new(source: &'a str, document: &Document<'_>, carvings: &'a [Carving<'a>]) -> Self {
        let caps = truncations(document).into_iter();
        Self {
            schema: 1,
            version: VERSION,
            source,
            size: document.body.len(),
            stamp: document.stamp(),
            files: carvings.iter().map(Entry::new).collect(),
            truncated: caps.map(|cap| Cap { what: cap.what, omitted: cap.omitted }).collect(),
        }
    }
}

impl<'a> Entry<'a> {
    fn new(Carving { name, bytes, payload, is_content, parent }: &'a Carving<'a>) -> Self {
        Self {
            file: name,
            format: if *is_content { "content" } else { payload.format.name },
            start: payload.span.start,
            end: payload.span.end,
            size: bytes.len(),
            sha256: sha256(bytes),
            complete: payload.complete,
            damage: payload.damage.as_deref(),
            facts: &payload.facts,
            parent: parent.as_deref(),
            decoded: *is_content || payload.is_decoded(),
        }
    }
}
