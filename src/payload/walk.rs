//! The state of a walker: a function that steps through the structure of one candidate file.

use std::fmt::Display;

use super::read::{self, ENDLESS};
use super::{Chunk, Role};
use crate::decompress::{Codec, Decompressed, Ending, MEMBER_COST, decompress};
use crate::span::Span;

/// The path of the chunk that takes the rest, once no more may be listed.
pub const OVERFLOW: &str = "further chunks";

/// How much may still be kept in memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct Capacity {
    /// Chunks and seams.
    pub parts: usize,
    /// Decompressed bytes.
    pub bytes: usize,
}

/// The lengths of a chunk's three parts.
#[derive(Clone, Copy)]
pub struct Frame {
    pub head: usize,
    pub data: usize,
    pub tail: usize,
}

impl Frame {
    pub const fn new(head: usize, data: usize, tail: usize) -> Self {
        Self { head, data, tail }
    }

    pub const fn bare(data: usize) -> Self {
        Self::new(0, data, 0)
    }
}

/// A part of a file that a table points to.
pub struct Extent {
    pub span: Span,
    pub role: Role,
    pub path: String,
}

impl Extent {
    pub fn new(start: usize, len: usize, role: Role, path: impl Display) -> Self {
        Self { span: Span::at(start, len), role, path: path.to_string() }
    }
}

/// One walk over one candidate. Offsets count from the candidate's first byte.
///
/// A walker returns `Some` if it reached the file's end and `None` if it had to stop. Either way,
/// the candidate is a payload only if the walker called [`Walk::prove`].
#[derive(Default)]
pub struct Walk<'a> {
    /// The candidate and everything after it.
    pub input: &'a [u8],
    /// Where the last chunk ends.
    pub at: usize,
    pub chunks: Vec<Chunk>,
    pub facts: Vec<String>,
    pub proved: bool,
    pub damage: Option<String>,
    /// If the walk stops, the bytes from here on may belong to whatever follows the file.
    pub uncertain_from: usize,
    /// Whether its data is made of MP3 or JPEG frames, which are not files in their own right.
    pub has_frames: bool,
    /// What was decompressed, and from where.
    pub contents: Vec<(Span, Vec<u8>)>,
    /// How many bytes were searched or summed, beyond the fixed work of each chunk.
    pub spent: usize,
    pub capacity: Capacity,
    pub parts_omitted: usize,
    pub streams_cut: usize,
}

impl<'a> Walk<'a> {
    pub fn new(input: &'a [u8], capacity: Capacity) -> Self {
        Self { input, capacity, ..Self::default() }
    }

    /// The bytes after the last chunk.
    pub fn rest(&self) -> &'a [u8] {
        read::from(self.input, self.at)
    }

    /// Declares that chance or prose could not have made what was read so far.
    pub fn prove(&mut self) {
        self.proved = true;
    }

    pub fn fact(&mut self, fact: impl Display) {
        // A hostile file can repeat the chunk that a fact comes from.
        if self.facts.len() < 8 {
            self.facts.push(fact.to_string());
        }
    }

    /// Notes a fault. The first one is the cause of the others, so it alone is kept.
    pub fn damaged(&mut self, fault: impl Display) {
        self.damage.get_or_insert_with(|| fault.to_string());
    }

    pub fn spend(&mut self, bytes: usize) {
        self.spent = self.spent.saturating_add(bytes);
    }

    /// Where `needle` next occurs at or after `from`.
    pub fn find(&mut self, from: usize, needle: &[u8]) -> Option<usize> {
        let haystack = read::from(self.input, from);
        let found = memchr::memmem::find(haystack, needle);
        self.spend(found.unwrap_or(haystack.len()));
        found.map(|offset| from + offset)
    }

    /// How many NUL bytes come next, counting no further than `limit`.
    pub fn zeros(&mut self, limit: usize) -> usize {
        let zeros = self.rest().iter().take(limit).take_while(|&&byte| byte == 0).count();
        self.spend(zeros);
        zeros
    }

    /// Steps over bytes that only the format itself can fill.
    pub fn header(&mut self, len: usize, path: impl Display) -> Option<()> {
        self.chunk(Frame::new(len, 0, 0), Role::Structure, path).map(drop)
    }

    /// Steps over a chunk and returns its data, unless the input ends first.
    pub fn chunk(&mut self, frame: Frame, role: Role, path: impl Display) -> Option<&'a [u8]> {
        let data = Span::at(self.at.saturating_add(frame.head), frame.data);
        let span = Span::new(self.at, data.end.saturating_add(frame.tail));
        let bounds = Span::new(self.at, self.input.len());
        self.record(span.clip(bounds), data.clip(bounds), role, &path);
        if !bounds.covers(span) {
            self.damaged(format_args!("it is cut short in `{path}`"));
            if data.start >= bounds.end {
                // The cut is somewhere in the framing.
                self.uncertain_from = span.start;
            }
            return None;
        }
        Some(data.of(self.input))
    }

    /// Like [`Walk::chunk`], but a run of chunks with the same path is listed as one.
    pub fn repeat(&mut self, frame: Frame, role: Role, path: &str) -> Option<&'a [u8]> {
        let Some(mut run) = self.chunks.pop_if(|last| last.path == path) else {
            return self.chunk(frame, role, path);
        };
        let listed = self.chunks.len();
        self.capacity.parts += 1;
        let data = self.chunk(frame, role, path);
        if let Some(piece) = self.chunks.drain(listed..).next() {
            (run.span.end, run.data.end) = (piece.span.end, piece.data.end);
        }
        self.chunks.push(run);
        data
    }

    /// Stops in a chunk whose end cannot be known. The scanner ends it at whatever follows.
    pub fn stop_in_chunk(&mut self, path: &str, fault: impl Display) -> Option<()> {
        self.damaged(fault);
        self.repeat(Frame::bare(ENDLESS), Role::Data, path).map(drop)
    }

    /// Steps over the parts that a table points to, and the gaps between them.
    pub fn layout(&mut self, mut extents: Vec<Extent>) -> Option<()> {
        let uncertain_from = self.at;
        extents.retain(|extent| !extent.span.is_empty());
        extents.sort_by_key(|extent| extent.span.start);
        let ended = extents.iter().try_for_each(|Extent { span, role, path }| {
            self.up_to(span.start, Role::Metadata, "padding")?;
            self.up_to(span.end, *role, path)
        });
        // Nothing between the table and the end was checked, so the cut may be anywhere.
        self.uncertain_from = uncertain_from;
        ended
    }

    /// Steps over whatever is left before `end`.
    pub fn up_to(&mut self, end: usize, role: Role, path: impl Display) -> Option<()> {
        if end > self.at {
            self.chunk(Frame::bare(end - self.at), role, path)?;
        }
        Some(())
    }

    /// Adds the filler that follows the last chunk to it.
    pub fn extend(&mut self, len: usize) {
        if let Some(last) = self.chunks.last_mut() {
            self.at += len;
            last.span.end = self.at;
        }
    }

    /// Says what the last chunk holds.
    pub fn detail(&mut self, detail: impl Display) {
        if let Some(chunk) = self.chunks.last_mut().filter(|_| self.parts_omitted == 0) {
            chunk.detail = detail.to_string();
        }
    }

    /// Notes framing in the middle of the last chunk's text.
    pub fn seam(&mut self, span: Span) {
        match self.chunks.last_mut() {
            Some(chunk) if self.capacity.parts > 0 => {
                self.capacity.parts -= 1;
                chunk.seams.push(span);
            }
            _ => self.parts_omitted += 1,
        }
    }

    /// Decompresses the stream at the start of `span`, for the scanner to search in turn.
    pub fn unpack(&mut self, codec: Codec, span: Span) -> (usize, Ending) {
        if self.capacity.bytes == 0 {
            self.streams_cut += 1;
            return (0, Ending::OverLimit);
        }
        let Decompressed { bytes, consumed, ending, members } =
            decompress(codec, span.of(self.input), self.capacity.bytes);
        self.spend(consumed);
        self.streams_cut += usize::from(ending == Ending::OverLimit);
        self.keep(Span::at(span.start, consumed), bytes, members * MEMBER_COST);
        (consumed, ending)
    }

    /// Keeps what `span` decompresses to. It counts as at least `cost` bytes against the capacity.
    pub fn keep(&mut self, span: Span, content: Vec<u8>, cost: usize) {
        self.capacity.bytes = self.capacity.bytes.saturating_sub(content.len().max(cost));
        if !content.is_empty() {
            self.contents.push((span, content));
        }
    }

    fn record(&mut self, span: Span, data: Span, role: Role, path: &dyn Display) {
        if span.is_empty() {
            return;
        }
        (self.at, self.uncertain_from) = (span.end, data.start);
        self.spend(32);
        let (detail, seams) = Default::default();
        let chunk = |data, role, path| Chunk { span, data, role, path, detail, seams };
        if self.capacity.parts > 0 {
            self.capacity.parts -= 1;
            self.chunks.push(chunk(data, role, path.to_string()));
            return;
        }
        self.parts_omitted += 1;
        match self.chunks.last_mut() {
            Some(rest) if rest.path == OVERFLOW => {
                (rest.span.end, rest.data.end) = (span.end, span.end);
            }
            _ => self.chunks.push(chunk(span, Role::Metadata, OVERFLOW.to_owned())),
        }
    }
}
