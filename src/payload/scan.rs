//! Turns signature matches into payloads: validates each one, shortens those whose declared size
//! is too large, and searches inside them.

use std::sync::Arc;

use super::encoded::{self, Run, SearchTarget};
use super::formats::compressed::ZLIB;
use super::formats::script::{self, SCRIPT};
use super::proof::Proof;
use super::walk::{Capacity, OVERFLOW, Walk};
use super::{Chunk, FORMATS, Format, Kind, Payload, Role, read, search};
use crate::bytes::is_control;
use crate::limits::Truncation;
use crate::span::Span;

const MAX_DEPTH: usize = 4;
const MAX_PAYLOADS: usize = 1000;
/// Programs are still listed after other payloads are not, so that a flood cannot hide one.
const MAX_WITH_PROGRAMS: usize = MAX_PAYLOADS + 100;
/// Chunks and seams, in all and in one payload.
const MAX_PARTS: usize = 50_000;
const MAX_PARTS_EACH: usize = 5000;
/// No magic number lies further into a file than this, and few walkers need more to confirm one.
const PROOF_LEN: usize = 1024;
/// Framing this long, such as a ZIP extra field, can hold a file.
const MIN_SEARCHED_HEAD: usize = 100;
/// What any payload may keep, so that a flood or a decompression bomb does not hide the next file.
const MIN_CAPACITY: Capacity = Capacity { parts: 16, bytes: 16 << 10 };

/// The state that one body and everything decoded from it share.
#[derive(Clone, Debug)]
pub struct Scanner {
    capacity: Capacity,
    /// How many bytes each format's walker may still read without finding a file. Each has its own
    /// budget, so a flood of one magic number hides no other format.
    scan_budget: [usize; FORMATS.len()],
    /// How many bytes of base64 and hex may still be decoded.
    decode_budget: usize,
    listed: usize,
    omitted: Omitted,
    /// The runs in the body itself that decode to text which is not code, in order.
    pub texts: Vec<(Run, Vec<u8>)>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Omitted {
    payloads: usize,
    nested: usize,
    candidates: usize,
    parts: usize,
    streams: usize,
}

/// Where to look for payloads.
#[derive(Clone, Copy)]
struct Area<'a> {
    /// The buffer, up to where a payload must end.
    bytes: &'a [u8],
    /// Where a payload may start.
    span: Span,
    /// Before this offset, MP3 and JPEG frames belong to the payload around them.
    frames_end: usize,
    /// The kind of file whose headers in the area belong to the payload around them.
    own: Option<Kind>,
}

impl<'a> Area<'a> {
    fn new(bytes: &'a [u8], span: Span) -> Self {
        Self { bytes: read::until(bytes, span.end), span, frames_end: 0, own: None }
    }
}

impl Default for Scanner {
    fn default() -> Self {
        Self::new(0, 0)
    }
}

impl Scanner {
    pub fn new(body_len: usize, max_size: usize) -> Self {
        Self {
            capacity: Capacity { parts: MAX_PARTS, bytes: max_size },
            scan_budget: [body_len.saturating_add(4 << 20); FORMATS.len()],
            decode_budget: read::times(body_len, 8),
            listed: 0,
            omitted: Omitted::default(),
            texts: Vec::new(),
        }
    }

    /// The outermost payloads in a body.
    pub fn scan(&mut self, body: &[u8]) -> Vec<Payload> {
        let mut walk = Walk::new(body, self.capacity);
        let ended = (ZLIB.walk)(&mut walk).is_some();
        let zlib = walk.proved.then(|| self.accept(&ZLIB, walk, self.capacity, 0, ended));
        let area = Area::new(body, Span::at(0, body.len()));
        let first = zlib.or_else(|| self.next_proof(area));
        self.scan_from(first, area, 0)
    }

    pub fn truncations(&self) -> Vec<Truncation> {
        let Omitted { payloads, nested, candidates, parts, streams } = self.omitted;
        [
            ("payloads", payloads),
            ("nested payloads", nested),
            ("payload candidates", candidates),
            ("payload chunks", parts),
            ("compressed streams", streams),
        ]
        .into_iter()
        .filter(|&(_, omitted)| omitted > 0)
        .map(|(what, omitted)| Truncation { what: what.to_owned(), omitted })
        .collect()
    }

    fn scan_area(&mut self, area: Area, depth: usize) -> Vec<Payload> {
        let first = self.next_proof(area);
        self.scan_from(first, area, depth)
    }

    fn scan_from(&mut self, mut next: Option<Proof>, area: Area, depth: usize) -> Vec<Payload> {
        let mut payloads = Vec::new();
        if depth >= MAX_DEPTH {
            self.omitted.nested += usize::from(next.is_some());
            return payloads;
        }
        while let Some(mut proof) = next {
            let span = proof.payload.span;
            let frames_end = area.frames_end.max(if proof.has_frames { span.end } else { 0 });
            let after = |start| Span::new(start, area.span.end);
            next = self.next_proof(Area {
                span: after(proof.uncertain_from.unwrap_or(span.end)),
                frames_end,
                ..area
            });
            proof.trim(area.bytes, next.as_ref().map(|next| next.payload.span.start));
            let mut payload = self.look_inside(proof, area.bytes, depth + 1);
            if let Some(overlapping) = self.overlapping_file(&mut payload, area) {
                next = Some(overlapping);
            }
            payloads.push(payload);
        }
        payloads
    }

    /// A whole file that starts in `payload` and ends after it, which shows that `payload` is
    /// shorter than it says. It is then cut back to where that file starts.
    fn overlapping_file(&mut self, payload: &mut Payload, area: Area) -> Option<Proof> {
        let end = payload.span.end;
        read::require(end < area.bytes.len())?;
        // Such a file was found as a broken child, unless too little of it is inside to prove it.
        let tail = end.saturating_sub(PROOF_LEN).max(payload.span.start + 1);
        let start = match payload.children.iter().rfind(|child| !child.is_decoded()) {
            Some(child) if child.complete => tail.max(child.span.end),
            Some(child) => child.span.start,
            None => tail,
        };
        let has_members = matches!(payload.format.kind, Kind::Archive | Kind::Compressed);
        let own = has_members.then_some(payload.format.kind);
        let proof =
            self.next_proof(Area { span: Span::new(start, end), frames_end: end, own, ..area })?;
        read::require(proof.uncertain_from.is_none() && proof.payload.span.end > end)?;
        payload.cut(proof.payload.span.start);
        Some(proof)
    }

    fn next_proof(&mut self, area: Area) -> Option<Proof> {
        let haystack = read::until(area.bytes, area.span.end + PROOF_LEN);
        let mut from = area.span.start;
        loop {
            let (offset, signature) = search::first(read::from(haystack, from))?;
            let hit = from + offset;
            from = hit + 1;
            if let Some(start) = hit.checked_sub(signature.magic.offset)
                && area.span.contains(start)
                && (start >= area.frames_end || area.bytes.get(start) != Some(&0xff))
                && area.own != FORMATS.get(signature.format).map(|format| format.kind)
                && let Some(proof) = self.prove(signature.format, area.bytes, start)
            {
                return Some(proof);
            }
        }
    }

    fn prove(&mut self, index: usize, bytes: &[u8], start: usize) -> Option<Proof> {
        let (format, scan_budget) = (*FORMATS.get(index)?, self.scan_budget.get_mut(index)?);
        let cap = if format.kind == Kind::Program { MAX_WITH_PROGRAMS } else { MAX_PAYLOADS };
        // One payload past the cap shows that the list is incomplete. More would be wasted work.
        read::require(self.listed < cap || self.omitted.payloads == 0)?;
        if *scan_budget == 0 {
            self.omitted.candidates += 1;
            return None;
        }
        let capacity = Capacity {
            parts: self.capacity.parts.clamp(MIN_CAPACITY.parts, MAX_PARTS_EACH),
            bytes: self.capacity.bytes.max(MIN_CAPACITY.bytes),
        };
        let mut walk = Walk::new(read::from(bytes, start), capacity);
        let ended = (format.walk)(&mut walk).is_some();
        let proved = walk.proved && walk.at > 0;
        let unpacked = capacity.bytes - walk.capacity.bytes;
        let wasted = match (proved, ended) {
            (false, _) => walk.spent.saturating_add(unpacked),
            (true, false) => walk.spent.saturating_sub(walk.uncertain_from),
            (true, true) => walk.spent.saturating_sub(read::times(walk.at, 8)),
        };
        *scan_budget = scan_budget.saturating_sub(wasted);
        read::require(proved)?;

        self.admit(cap)?;
        Some(self.accept(format, walk, capacity, start, ended))
    }

    /// Subtracts what a walk has used of its `capacity` from what is left for others.
    fn accept(
        &mut self,
        format: &'static Format,
        walk: Walk,
        capacity: Capacity,
        start: usize,
        ended: bool,
    ) -> Proof {
        let parts = capacity.parts.saturating_sub(walk.capacity.parts);
        self.capacity.parts = self.capacity.parts.saturating_sub(parts);
        self.capacity.bytes =
            self.capacity.bytes.saturating_sub(capacity.bytes - walk.capacity.bytes);
        self.omitted.parts += walk.parts_omitted;
        self.omitted.streams += walk.streams_cut;
        Proof::new(format, walk, start, ended)
    }

    fn look_inside(&mut self, proof: Proof, bytes: &[u8], depth: usize) -> Payload {
        let Proof { mut payload, has_frames, contents, .. } = proof;
        let kind = payload.format.kind;
        let mut unpacked = Vec::new();
        for (encoded_span, content) in contents {
            let content = Arc::new(content);
            self.decode_budget = self.decode_budget.saturating_add(read::times(content.len(), 4));
            for mut child in self.scan_decoded(&content, depth) {
                child.relocate(&content, encoded_span.clip(payload.span));
                unpacked.push(child);
            }
            payload.unpacked.push((encoded_span, content));
        }
        for chunk in &payload.chunks {
            // Bytes that would not compress are stored as they are, and must not be found twice.
            if !unpacked.iter().any(|child| child.span.overlaps(chunk.data)) {
                payload.children.extend(self.scan_chunk(chunk, kind, has_frames, bytes, depth));
            }
        }
        payload.children.append(&mut unpacked);
        payload.children.sort_by_key(|child| child.span.start);
        payload
    }

    fn scan_chunk(
        &mut self,
        chunk: &Chunk,
        kind: Kind,
        has_frames: bool,
        bytes: &[u8],
        depth: usize,
    ) -> Vec<Payload> {
        let Chunk { span, data, role, path, .. } = chunk;
        let (is_data, is_overflow) = (*role == Role::Data, path == OVERFLOW);
        let own = match kind {
            _ if is_overflow => Some(kind),
            Kind::Archive | Kind::Compressed if is_data => Some(Kind::Compressed),
            _ => None,
        };
        let frames_end = if has_frames && (is_data || is_overflow) { data.end } else { 0 };
        let mut found = self.scan_area(Area { frames_end, own, ..Area::new(bytes, *data) }, depth);
        if !is_data {
            self.add_encoded(&mut found, bytes, *data, SearchTarget::Anything, depth);
        }
        let head = Span::new(span.start + 1, data.start);
        if head.len() >= MIN_SEARCHED_HEAD {
            let own = Some(kind).filter(|&kind| kind != Kind::Program);
            found.extend(self.scan_area(Area { own, ..Area::new(bytes, head) }, depth));
        }
        found
    }

    /// The payloads in bytes that were decompressed or decoded, with spans in those bytes.
    fn scan_decoded(&mut self, content: &[u8], depth: usize) -> Vec<Payload> {
        for scan_budget in self.scan_budget.iter_mut().filter(|scan_budget| **scan_budget > 0) {
            *scan_budget = scan_budget.saturating_add(content.len());
        }
        let whole = Span::at(0, content.len());
        let mut payloads = self.scan_area(Area::new(content, whole), depth);
        self.add_encoded(&mut payloads, content, whole, SearchTarget::Anything, depth);
        payloads
    }

    /// Adds what is written in base64 or hex within `area`, between the `payloads` already there.
    pub fn add_encoded(
        &mut self,
        payloads: &mut Vec<Payload>,
        bytes: &[u8],
        area: Span,
        target: SearchTarget,
        depth: usize,
    ) {
        let mut found = Vec::new();
        for gap in area.without(payloads.iter().map(|payload| payload.span)) {
            for run in encoded::runs(bytes, gap, target) {
                found.append(&mut self.decode(run, bytes, target, depth));
            }
        }
        if !found.is_empty() {
            payloads.append(&mut found);
            payloads.sort_by_key(|payload| payload.span.start);
        }
    }

    fn decode(
        &mut self,
        run: Run,
        bytes: &[u8],
        target: SearchTarget,
        depth: usize,
    ) -> Vec<Payload> {
        let mut is_any_text = false;
        for content in run.decodings(bytes) {
            let Some(decode_budget) = self.decode_budget.checked_sub(content.len()) else {
                self.omitted.candidates += 1;
                break;
            };
            self.decode_budget = decode_budget;
            let known_texts = self.texts.len();
            let mut payloads = self.scan_decoded(&content, depth);
            // Text that is encoded twice was found at an offset in `content`, not in `bytes`.
            self.texts[known_texts..].iter_mut().for_each(|(inner, _)| *inner = run);
            if target == SearchTarget::Programs {
                payloads.retain(|payload| payload.format.kind == Kind::Program);
                self.texts.truncate(known_texts);
            } else if payloads.is_empty() {
                payloads.extend(self.script(&content));
            }
            if !payloads.is_empty() {
                let content = Arc::new(content);
                for payload in &mut payloads {
                    payload.relocate(&content, run.span_encoding(payload.span, content.len()));
                    payload.encoding = Some(run.encoding);
                }
                return payloads;
            }
            let is_text = || str::from_utf8(&content).is_ok_and(|it| !it.bytes().any(is_control));
            if depth == 0 && target == SearchTarget::Anything && is_text() {
                self.texts.push((run, content));
                is_any_text = true;
            }
        }
        let may_be_binary = target == SearchTarget::Anything && !is_any_text;
        may_be_binary.then(|| self.unknown_file(run, bytes)).flatten().into_iter().collect()
    }

    /// The file in a run, if only its magic number is known.
    fn unknown_file(&mut self, run: Run, bytes: &[u8]) -> Option<Payload> {
        let run = run.part_with_magic(bytes)?;
        let content = Arc::new(run.decodings(bytes).next()?);
        self.admit(MAX_PAYLOADS)?;
        let mut payload = Payload::unknown(&content, Span::at(0, content.len()));
        payload.relocate(&content, run.span);
        payload.encoding = Some(run.encoding);
        Some(payload)
    }

    fn script(&mut self, content: &[u8]) -> Option<Payload> {
        let start = script::start(content)?;
        self.admit(MAX_WITH_PROGRAMS)?;
        let mut walk = Walk::new(read::from(content, start), MIN_CAPACITY);
        (SCRIPT.walk)(&mut walk)?;
        Some(Proof::new(&SCRIPT, walk, start, true).payload)
    }

    /// Counts one more payload, unless there are already `cap`.
    fn admit(&mut self, cap: usize) -> Option<()> {
        if self.listed >= cap {
            self.omitted.payloads += 1;
            return None;
        }
        self.listed += 1;
        Some(())
    }
}
