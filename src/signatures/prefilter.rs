//! One pass over a text that finds the literals of many patterns.
//!
//! An Aho-Corasick automaton for the built-in table takes longer to build than a usual file takes
//! to scan. This is a hash table of each literal's rarest three bytes in a row.

use super::literals::{BOUNDARY, GAP};
use crate::bytes::{from, starts_with_ignore_case};
use crate::span::Span;

const BUCKET_BITS: u32 = 14;

/// The literals of some patterns.
#[derive(Debug)]
pub(super) struct Prefilter {
    /// For each hash, one more than the index of its latest literal, or 0.
    buckets: Box<[u32; 1 << BUCKET_BITS]>,
    literals: Vec<Literal>,
    bytes: Vec<u8>,
}

/// One list of literals that a pattern needs.
#[derive(Clone, Copy, Debug)]
pub(super) struct ClauseId {
    pub pattern: usize,
    pub bit: u8,
}

#[derive(Clone, Copy, Debug)]
struct Literal {
    /// Where it is in [`Prefilter::bytes`].
    span: Span,
    /// Where its hashed bytes start in it.
    offset: usize,
    /// Its [`head`] from there, and the bits of a text's head that must be the same.
    head: u64,
    mask: u64,
    starts_word: bool,
    ends_word: bool,
    clause: ClauseId,
    /// The literal before it with the same hash, counted as in [`Prefilter::buckets`].
    previous: u32,
}

impl Prefilter {
    pub fn new() -> Self {
        let buckets =
            vec![0; 1 << BUCKET_BITS].try_into().expect("the length is that of the array");
        Self { buckets, literals: Vec::new(), bytes: Vec::new() }
    }

    pub fn add(&mut self, clause: ClauseId, literals: &[u8]) {
        for marked in literals.split(|&byte| byte == GAP) {
            let text = marked.strip_prefix(&[BOUNDARY]).unwrap_or(marked);
            let text = text.strip_suffix(&[BOUNDARY]).unwrap_or(text);
            let offset = rarest_window(text);
            let hashed = from(text, offset);
            let literal = Literal {
                span: Span::at(self.bytes.len(), text.len()),
                offset,
                head: head(hashed),
                mask: u64::MAX >> (8 * 8_usize.saturating_sub(hashed.len())),
                starts_word: marked.starts_with(&[BOUNDARY]),
                ends_word: marked.ends_with(&[BOUNDARY]),
                clause,
                previous: 0,
            };
            self.bytes.extend(text);
            let window = hashed.iter().take(3).fold(0, |window, &byte| slide(window, byte));
            if text.len() >= 3 {
                self.insert(window, literal);
            } else {
                let next = (0..=u8::MAX).filter(|byte| byte & 0x20 != 0);
                next.for_each(|byte| self.insert(slide(window, byte), literal));
            }
        }
    }

    fn insert(&mut self, window: u32, literal: Literal) {
        let latest = &mut self.buckets[bucket(window)];
        self.literals.push(Literal { previous: *latest, ..literal });
        *latest = u32::try_from(self.literals.len()).unwrap_or(u32::MAX);
    }

    /// Calls `each` with the clause of every literal in `text`.
    #[inline]
    pub fn search(&self, text: &[u8], mut each: impl FnMut(ClauseId)) {
        let [first, second, rest @ ..] = text else { return };
        let mut window = slide(slide(0, *first), *second);
        for (at, &byte) in rest.iter().enumerate() {
            window = slide(window, byte);
            let latest = self.buckets[bucket(window)];
            if latest != 0 {
                self.confirm(latest, text, at, &mut each);
            }
        }
        self.confirm(self.buckets[bucket(slide(window, 0))], text, rest.len(), &mut each);
    }

    #[inline]
    fn confirm(&self, mut next: u32, text: &[u8], at: usize, each: &mut impl FnMut(ClauseId)) {
        let is_word =
            |at| text.get(at).is_some_and(|b: &u8| b.is_ascii_alphanumeric() || *b == b'_');
        let found = head(from(text, at));
        while let Some(literal) = self.literals.get((next as usize).wrapping_sub(1)) {
            if (found ^ literal.head) & literal.mask == 0
                && let Some(start) = at.checked_sub(literal.offset)
                && !(literal.starts_word && is_word(start.wrapping_sub(1)))
                && starts_with_ignore_case(from(text, start), literal.span.of(&self.bytes))
                && !(literal.ends_word && is_word(start + literal.span.len()))
            {
                each(literal.clause);
            }
            next = literal.previous;
        }
    }
}

/// Where the three bytes of `literal` start that ordinary text is least likely to have.
fn rarest_window(literal: &[u8]) -> usize {
    let rarity = |byte: &u8| match byte {
        b' ' | b'/' | b'e' | b't' => 0,
        b'a' | b'i' | b'n' | b'o' | b'r' | b's' => 1,
        b'c' | b'd' | b'h' | b'l' | b'm' | b'p' | b'u' | b'-' | b'.' => 2,
        b'a'..=b'z' | b'0'..=b'9' => 3,
        _ => 4,
    };
    let windows = literal.windows(3).map(|window| window.iter().map(rarity).sum::<u8>());
    windows.enumerate().rev().max_by_key(|&(_, rarity)| rarity).map_or(0, |(at, _)| at)
}

/// The first eight bytes without their case. One comparison of these rules out most literals.
#[inline]
fn head(text: &[u8]) -> u64 {
    let padded = || text.iter().rev().fold(0, |head, &byte| head << 8 | u64::from(byte));
    text.first_chunk().map_or_else(padded, |&bytes| u64::from_le_bytes(bytes))
        | 0x2020_2020_2020_2020
}

/// Adds a byte to the latest few, without the bit that tells its case.
const fn slide(window: u32, byte: u8) -> u32 {
    window << 8 | (byte | 0x20) as u32
}

/// A hash of the last three bytes. The zeros at the end of the factor drop the fourth.
const fn bucket(window: u32) -> usize {
    (window.wrapping_mul(0x9e37_7900) >> (u32::BITS - BUCKET_BITS)) as usize
}
