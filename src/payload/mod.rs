//! Files embedded in the body: found by their magic numbers, then proved by their structure.
//!
//! `search` finds the candidates, a walker in `formats` proves each one and lays out its chunks,
//! and `scan` resolves overlaps, nesting and the caps.

mod encoded;
mod formats;
mod proof;
mod read;
mod rules;
mod scan;
mod search;
mod walk;

use std::fmt;
use std::sync::Arc;

pub use encoded::Encoding;
use encoded::{Run, SearchTarget};
pub(crate) use formats::unknown::{guess, head_len};
pub use formats::{FORMATS, Format, Kind};
use scan::Scanner;

use crate::encoding::ByteClasses;
use crate::limits::Truncation;
use crate::span::Span;

/// Finds every file in `body`, decompressing about `max_size` bytes at most.
pub fn find(body: &[u8], max_size: usize) -> Inventory {
    let mut scanner = Scanner::new(body.len(), max_size);
    let payloads = scanner.scan(body);
    Inventory { payloads, truncated: scanner.truncations(), scanner }
}

/// [`find`] for UTF-8 with no control bytes but white space. Only PDF and RTF can live there, so
/// it costs almost nothing.
pub fn find_in_text(body: &[u8], max_size: usize) -> Inventory {
    if search::any_in_text(body) {
        return find(body, max_size);
    }
    Inventory { scanner: Scanner::new(body.len(), max_size), ..Inventory::default() }
}

/// [`find`] or [`find_in_text`], as the kinds of byte in `body` require.
pub(crate) fn find_by_classes(body: &[u8], classes: ByteClasses, max_size: usize) -> Inventory {
    if classes.control || classes.invalid_utf8 {
        find(body, max_size)
    } else {
        find_in_text(body, max_size)
    }
}

/// Everything that was found in one body.
#[derive(Clone, Debug, Default)]
pub struct Inventory {
    /// The outermost payloads, in order and without overlap.
    pub payloads: Vec<Payload>,
    /// The caps that were hit.
    pub truncated: Vec<Truncation>,
    scanner: Scanner,
}

impl Inventory {
    /// Adds the files and code that are written in base64 or hex. In `page`, the span of a web
    /// page, only programs count: pictures and scripts are usual there.
    pub fn add_encoded(&mut self, body: &[u8], page: Option<Span>) {
        let Self { payloads, scanner, truncated } = self;
        if let Some(page) = page {
            scanner.add_encoded(payloads, body, page, SearchTarget::Programs, 0);
        }
        for area in Span::at(0, body.len()).without(page) {
            scanner.add_encoded(payloads, body, area, SearchTarget::Anything, 0);
        }
        *truncated = scanner.truncations();
    }

    /// The runs of base64 and hex that hold nothing but text, each with that text.
    pub(crate) fn encoded_texts(&self) -> &[(Run, Vec<u8>)] {
        &self.scanner.texts
    }

    /// Lets `edit` overwrite parts of all that was decoded or decompressed.
    pub(crate) fn edit_decoded(&mut self, edit: &impl Fn(&mut [u8])) {
        self.scanner.texts.iter_mut().for_each(|(_, text)| edit(text));
        let mut pending: Vec<&mut Payload> = self.payloads.iter_mut().collect();
        while let Some(Payload { unpacked, children, .. }) = pending.pop() {
            for (_, bytes) in unpacked {
                edit(Arc::make_mut(bytes).as_mut_slice());
            }
            pending.extend(children);
        }
    }

    /// Every payload, each followed by those inside it.
    pub fn all(&self) -> impl Iterator<Item = &Payload> {
        self.payloads.iter().flat_map(Payload::with_descendants)
    }

    /// The payloads that hold the byte at `offset`, outermost first, each with its chunk there.
    pub fn holders(&self, offset: usize) -> impl Iterator<Item = (&Payload, &Chunk)> {
        std::iter::successors(holder(&self.payloads, offset), move |(payload, _)| {
            holder(&payload.children, offset)
        })
    }

    /// Where the byte at `offset` lies, such as `wav/LIST/INFO/ICMT` or `tar/a.png/png/tEXt`.
    pub fn inside(&self, offset: usize) -> Option<String> {
        let steps: Vec<&str> = self
            .holders(offset)
            .flat_map(|(payload, chunk)| [payload.format.name, &chunk.path])
            .collect();
        (!steps.is_empty()).then(|| steps.join("/"))
    }
}

fn holder(payloads: &[Payload], offset: usize) -> Option<(&Payload, &Chunk)> {
    let payload = payloads.get(payloads.partition_point(|payload| payload.span.end <= offset))?;
    let chunks = &payload.chunks;
    let chunk = chunks.get(chunks.partition_point(|chunk| chunk.span.end <= offset))?;
    chunk.span.contains(offset).then_some((payload, chunk))
}

/// A file whose structure was walked.
#[derive(Clone, Debug)]
pub struct Payload {
    /// What it is.
    pub format: &'static Format,
    /// Where it lies in the body. For a file that had to be decoded, where the encoded bytes lie.
    pub span: Span,
    /// Whether its structure is sound and ends where it says it does.
    pub complete: bool,
    /// What is wrong with it: `its data chunk is cut short`. Of the format `unknown`, nothing is known.
    pub damage: Option<String>,
    /// What a reviewer wants to know: `PCM, mono, 22,050 Hz, 1.0 s`.
    pub facts: String,
    /// Its parts, which tile its span. A file that had to be decoded has none.
    pub chunks: Vec<Chunk>,
    /// The files inside it, in order.
    pub children: Vec<Payload>,
    /// How it is written, if it was found in text that had to be decoded.
    pub encoding: Option<Encoding>,
    /// The decoded bytes that it was found in, and its place there, if that is not the body.
    decoded: Option<(Arc<Vec<u8>>, Span)>,
    /// What its compressed parts decompress to, each with the span of that part.
    unpacked: Vec<(Span, Arc<Vec<u8>>)>,
}

impl Payload {
    /// The file itself, byte for byte.
    pub fn bytes<'a>(&'a self, body: &'a [u8]) -> &'a [u8] {
        self.decoded.as_ref().map_or_else(|| self.span.of(body), |(buffer, span)| span.of(buffer))
    }

    /// Whether the file came out of compressed or encoded bytes.
    pub fn is_decoded(&self) -> bool {
        self.decoded.is_some()
    }

    /// Whether it is a program or a script.
    pub(crate) fn is_code(&self) -> bool {
        self.format.kind == Kind::Program || self.format == &formats::script::SCRIPT
    }

    /// Whether it is RTF, which some editors save in place of plain text.
    pub(crate) fn is_rich_text(&self) -> bool {
        self.format == &formats::rtf::RTF
    }

    /// The extension for a copy of it, telling apart the formats that are built on another.
    pub(crate) fn extension(&self, body: &[u8]) -> &'static str {
        use infer::MatcherType::{Audio, Book, Doc, Image, Video};
        let file = self.bytes(body);
        let guessed = |wanted: &[infer::MatcherType]| {
            let kind = infer::get(file).filter(|kind| wanted.contains(&kind.matcher_type()))?;
            Some(kind.extension())
        };
        let special = match self.format.name {
            "zip" => guessed(&[Doc, Book]),
            "mp4" => guessed(&[Audio, Image, Video]),
            "matroska" => formats::matroska::is_webm(file).then_some("webm"),
            "unknown" => formats::unknown::extension(file),
            _ => None,
        };
        special.unwrap_or(self.format.extension)
    }

    /// What a compressed stream decompresses to.
    pub fn content(&self) -> Option<&[u8]> {
        self.shared_content().map(|content| content.as_slice())
    }

    /// The [content](Self::content), for one who wants to keep it.
    pub(crate) fn shared_content(&self) -> Option<&Arc<Vec<u8>>> {
        let (_, content) = self.unpacked.last()?;
        (self.format.kind == Kind::Compressed).then_some(content)
    }

    /// Where each compressed part lies in the body, and what it decompresses to.
    pub(crate) fn unpacked(&self) -> impl Iterator<Item = (Span, &[u8])> {
        self.unpacked.iter().map(|(part, bytes)| (part.clip(self.span), bytes.as_slice()))
    }

    /// This payload, then every one inside it.
    pub(crate) fn with_descendants(&self) -> impl Iterator<Item = &Self> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            let payload = stack.pop()?;
            stack.extend(payload.children.iter().rev());
            Some(payload)
        })
    }

    /// Moves a payload that was found in `buffer` to the body, where `encoded_span` encodes that buffer.
    fn relocate(&mut self, buffer: &Arc<Vec<u8>>, encoded_span: Span) {
        self.decoded.get_or_insert_with(|| (Arc::clone(buffer), self.span));
        self.span = encoded_span;
        self.chunks = Vec::new();
        self.unpacked.iter_mut().for_each(|(part, _)| *part = encoded_span);
        for child in &mut self.children {
            child.relocate(buffer, encoded_span);
        }
    }
}

/// What it is, in a sentence: `a WAV file`, `a damaged PNG image in base64`.
impl fmt::Display for Payload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let article = if self.damage.is_none() { self.format.article } else { "a damaged" };
        write!(f, "{article} {}", self.format.noun)?;
        self.encoding.map_or(Ok(()), |encoding| write!(f, " in {encoding}"))
    }
}

/// A part of a payload.
#[derive(Clone, Debug)]
pub struct Chunk {
    /// Where it lies in the body, framing included.
    pub span: Span,
    /// What it holds, without the framing.
    pub data: Span,
    /// What it is for.
    pub role: Role,
    /// Its place in the format's own terms: `LIST/INFO/ICMT`. Names from the file are escaped.
    pub path: String,
    /// What it holds: `1.0 s of sound`. May be empty.
    pub detail: String,
    /// Framing that interrupts its text: GIF's length bytes, Ogg's page headers.
    pub seams: Vec<Span>,
}

/// What a chunk is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Headers, tables and indexes.
    Structure,
    /// Comments, tags and padding: bytes that are free to be anything.
    Metadata,
    /// Samples, pixels, machine code or compressed bytes.
    Data,
    /// A file that is stored as it is.
    Member,
}
