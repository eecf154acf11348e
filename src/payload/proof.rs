//! Makes a payload from a finished walk, and shortens it if its declared size is too large.

use super::formats::unknown::UNKNOWN;
use super::walk::{Capacity, Walk};
use super::{Chunk, Format, Payload, Role, read, rules};
use crate::span::Span;

/// A payload that is proved, but not yet trimmed or looked into.
pub struct Proof {
    pub payload: Payload,
    /// If its walk stopped early, where the bytes start that may belong to whatever follows it.
    pub uncertain_from: Option<usize>,
    pub has_frames: bool,
    pub contents: Vec<(Span, Vec<u8>)>,
}

impl Proof {
    pub fn new(format: &'static Format, mut walk: Walk, start: usize, ended: bool) -> Self {
        if !ended {
            walk.damaged("it breaks off before its end");
        }
        for Chunk { span, data, seams, .. } in &mut walk.chunks {
            for span in [span, data].into_iter().chain(seams) {
                *span = span.shift(start);
            }
        }
        for (span, _) in &mut walk.contents {
            *span = span.shift(start);
        }
        let payload = Payload {
            format: (format.subformat)(walk.input).unwrap_or(format),
            span: Span::at(start, walk.at),
            complete: walk.damage.is_none(),
            damage: walk.damage,
            facts: walk.facts.join(", "),
            chunks: walk.chunks,
            children: Vec::new(),
            encoding: None,
            decoded: None,
            unpacked: Vec::new(),
        };
        let uncertain_from = (!ended).then_some(start + walk.uncertain_from.max(1));
        Self { payload, uncertain_from, has_frames: walk.has_frames, contents: walk.contents }
    }

    /// Ends the payload before any rules, or the `next` file, that a wrong declared size covers.
    pub fn trim(&mut self, bytes: &[u8], next: Option<usize>) {
        let payload = &mut self.payload;
        let Some(last) = payload.chunks.last() else { return };
        let end = next.map_or(payload.span.end, |next| next.min(payload.span.end));
        let rules = match self.uncertain_from {
            // Rules at the start of a member, or anywhere in a comment, are part of the file.
            Some(uncertain_from)
                if uncertain_from == last.data.start && last.role == Role::Metadata =>
            {
                None
            }
            Some(uncertain_from) => {
                rules::start(read::from(read::until(bytes, end + rules::KEY_LEN), uncertain_from))
                    .filter(|&offset| offset > 0 || last.role != Role::Member)
                    .map(|offset| uncertain_from + offset)
            }
            None if last.role == Role::Data => rules::across_end(bytes, last.data),
            None => None,
        };
        payload.cut(rules.map_or(end, |rules| rules.min(end)));
    }
}

impl Payload {
    /// The binary data at `span`, which no walker knows. It is neither complete nor damaged.
    pub(crate) fn unknown(bytes: &[u8], span: Span) -> Self {
        let mut walk = Walk::new(span.of(bytes), Capacity { parts: 1, bytes: 0 });
        let ended = (UNKNOWN.walk)(&mut walk).is_some();
        Self { complete: false, ..Proof::new(&UNKNOWN, walk, span.start, ended).payload }
    }

    /// Ends the payload at `end`, if it is longer.
    pub(super) fn cut(&mut self, end: usize) {
        if end >= self.span.end {
            return;
        }
        self.span.end = end;
        self.complete = false;
        self.damage.get_or_insert_with(|| "it is shorter than it says".to_owned());
        self.children.retain(|child| child.span.end <= end);
        self.chunks.retain(|chunk| chunk.span.start < end);
        if let Some(last) = self.chunks.last_mut() {
            last.span.end = end;
            last.data = last.data.clip(last.span);
            last.seams.retain(|seam| seam.end <= end);
        }
    }
}
