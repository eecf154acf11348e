//! Text in UTF-16 and UTF-32: a whole file, or a stretch that a tool appended to one.
//!
//! The search starts at a seed: a few ASCII characters with NULs between them. The seed is extended
//! in both directions in each byte order, and the candidate with the higher score is kept.

use std::iter;

use memchr::{memchr, memchr_iter};

use super::Bom;
use crate::byte_set::ByteSet;
use crate::bytes::{self, from, is_break, is_control, is_plain, until};
use crate::span::Span;

/// ASCII characters in a row that make a seed, or that let the text continue after a bad character.
const SEED: usize = 5;
/// Real text has a space or a line break within this many characters.
const MAX_NON_ASCII_RUN: usize = 2048;
/// Bad characters close together that end the text.
const MAX_BAD: usize = 3;

/// An encoding with more than one byte to an ASCII character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WideEncoding {
    /// UTF-16, little-endian: what Windows calls "Unicode".
    Utf16Le,
    /// UTF-16, big-endian.
    Utf16Be,
    /// UTF-32, little-endian.
    Utf32Le,
    /// UTF-32, big-endian.
    Utf32Be,
}

impl WideEncoding {
    /// UTF-32 comes first, since its little-endian mark begins with that of UTF-16.
    pub const ALL: [Self; 4] = [Self::Utf32Le, Self::Utf32Be, Self::Utf16Le, Self::Utf16Be];

    /// The usual name, such as `UTF-16LE`.
    pub const fn name(self) -> &'static str {
        self.bom().encoding
    }

    pub(super) const fn bom(self) -> Bom {
        match self {
            Self::Utf16Le => Bom::UTF16_LE,
            Self::Utf16Be => Bom::UTF16_BE,
            Self::Utf32Le => Bom::UTF32_LE,
            Self::Utf32Be => Bom::UTF32_BE,
        }
    }

    /// The bytes in a code unit.
    const fn width(self) -> usize {
        self.bom().bytes.len()
    }

    #[inline]
    fn unit(self, bytes: &[u8], at: usize) -> Option<u32> {
        let rest = bytes.get(at..)?;
        Some(match self {
            Self::Utf16Le => u16::from_le_bytes(*rest.first_chunk()?).into(),
            Self::Utf16Be => u16::from_be_bytes(*rest.first_chunk()?).into(),
            Self::Utf32Le => u32::from_le_bytes(*rest.first_chunk()?),
            Self::Utf32Be => u32::from_be_bytes(*rest.first_chunk()?),
        })
    }

    /// The character at `at`, or U+FFFD for a unit that is none.
    #[inline]
    fn char(self, bytes: &[u8], at: usize) -> Option<char> {
        let code = match self.unit(bytes, at)? {
            high @ 0xd800..0xdc00 if self.width() == 2 => match self.unit(bytes, at + 2) {
                Some(low @ 0xdc00..0xe000) => 0x1_0000 + ((high - 0xd800) << 10) + (low - 0xdc00),
                _ => high,
            },
            unit => unit,
        };
        Some(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    const fn len_of(self, c: char) -> usize {
        if self.width() == 4 { 4 } else { c.len_utf16() * 2 }
    }

    /// The characters from `at` on, with their offsets.
    fn chars(self, bytes: &[u8], mut at: usize) -> impl Iterator<Item = (usize, char)> {
        iter::from_fn(move || {
            let (start, c) = (at, self.char(bytes, at)?);
            at += self.len_of(c);
            Some((start, c))
        })
    }
}

/// A stretch of UTF-16 or UTF-32, from which no crawler gets a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wide {
    /// The bytes, with the byte order mark.
    pub span: Span,
    /// How they are encoded.
    pub encoding: WideEncoding,
    /// Whether they begin with a byte order mark.
    pub has_bom: bool,
}

impl Wide {
    /// Each character after the byte order mark, with its bytes in `body`.
    pub fn chars(self, body: &[u8]) -> impl Iterator<Item = (Span, char)> {
        let chars = self.encoding.chars(until(body, self.span.end), self.span.start);
        chars
            .skip(self.has_bom.into())
            .map(move |(at, c)| (Span::at(at, self.encoding.len_of(c)), c))
    }

    /// The bytes at `span`, taken to be in this encoding.
    pub fn new(body: &[u8], span: Span, encoding: WideEncoding) -> Self {
        Self { span, encoding, has_bom: span.of(body).starts_with(encoding.bom().bytes) }
    }

    /// Whether it looks like real text. Quiet audio and tables of small numbers decode as well.
    fn is_plausible_text(self, body: &[u8]) -> bool {
        if self.has_bom && self.span.len() >= 2 * self.encoding.width() {
            return true;
        }
        let text: String = self.chars(body).map(|(_, c)| c).collect();
        let bytes = text.as_bytes();
        let has_key =
            || memchr_iter(b':', bytes).any(|at| bytes::closing_key(until(bytes, at)).is_some());
        let whole_lines = starts_line(body, self.span.start)
            && (text.ends_with('\n') || self.span.end == body.len());
        let starts_comment_or_tag = text.trim_start().starts_with(['#', '<']);
        let is_prose = self.span.len() == body.len() && text.contains(' ');
        (whole_lines && starts_comment_or_tag) || is_prose || has_key()
    }
}

/// The wide stretches within `gap`, in order.
pub(super) fn find(body: &[u8], gap: Span) -> impl Iterator<Item = Wide> {
    let bytes = until(body, gap.end);
    let mut from_bom = WideEncoding::ALL
        .into_iter()
        .find(|encoding| gap.of(body).starts_with(encoding.bom().bytes));
    let (mut earliest, mut resume) = (gap.start, gap.start);
    iter::from_fn(move || {
        loop {
            let candidate = match from_bom.take() {
                Some(encoding) => Candidate::starting(bytes, gap.start, encoding),
                None => best_candidate(bytes, earliest, next_seed(bytes, resume)?)?,
            };
            let wide = Wide::new(bytes, candidate.span, candidate.encoding);
            earliest = earliest.max(candidate.span.end);
            if wide.is_plausible_text(body) {
                resume = earliest.max(resume + 1);
                return Some(wide);
            }
            resume = candidate.examined.max(resume + 1);
        }
    })
}

/// The offset of an ASCII byte that opens a seed, and the seed's unit width.
fn next_seed(bytes: &[u8], mut at: usize) -> Option<(usize, usize)> {
    loop {
        at += memchr(0, bytes.get(at..)?)?;
        at += ByteSet::NOT_NUL.find(from(bytes, at))?;
        let is_seed = |&width: &usize| {
            bytes.get(at..=at + (SEED - 1) * width).is_some_and(|seed| {
                let mut bytes = seed.iter().enumerate();
                bytes.all(|(index, &b)| if index % width == 0 { is_plain(b) } else { b == 0 })
            })
        };
        match [2, 4].into_iter().find(is_seed) {
            Some(width) => return Some((at, width)),
            None => at += 4,
        }
    }
}

/// Shifted by a byte, little-endian ASCII is big-endian ASCII. Only the edges tell them apart.
fn best_candidate(
    bytes: &[u8],
    earliest: usize,
    (seed, width): (usize, usize),
) -> Option<Candidate> {
    let orders = match width {
        2 => [(WideEncoding::Utf16Le, seed + 2), (WideEncoding::Utf16Be, seed + 1)],
        _ => [(WideEncoding::Utf32Le, seed + 4), (WideEncoding::Utf32Be, seed + 1)],
    };
    let candidates = orders.into_iter().map(|(encoding, unit)| {
        let whole = Candidate::starting(bytes, start_of(bytes, earliest, unit, encoding), encoding);
        if whole.span.end > unit { whole } else { Candidate::starting(bytes, unit, encoding) }
    });
    candidates.max_by_key(|candidate| candidate.score)
}

/// Walks back from the unit at `at` to where the text begins.
fn start_of(bytes: &[u8], earliest: usize, mut at: usize, encoding: WideEncoding) -> usize {
    let (mut start, mut after_plain) = (at, true);
    while at >= earliest + encoding.width() && start - at < MAX_NON_ASCII_RUN * encoding.width() {
        at -= encoding.width();
        let Some(unit) = encoding.unit(bytes, at) else { break };
        let ascii = u8::try_from(unit).ok().filter(u8::is_ascii);
        if unit == 0xfeff {
            return at;
        }
        if ascii.is_some_and(is_control) || unit > 0x10_ffff || ends_narrow_line(bytes, at + 2) {
            break;
        }
        if ascii.is_some() && (after_plain || starts_line(bytes, at)) {
            start = at;
        }
        after_plain = ascii.is_some();
    }
    start
}

fn starts_line(bytes: &[u8], at: usize) -> bool {
    until(bytes, at).last().is_none_or(|&byte| is_break(byte))
}

/// Whether the bytes before `end` are ASCII with one byte to a character, and end a line.
fn ends_narrow_line(bytes: &[u8], end: usize) -> bool {
    until(bytes, end).last_chunk::<8>().is_some_and(|tail @ [.., a, b]| {
        (*a == b'\n' || *b == b'\n') && tail.iter().all(|&byte| is_plain(byte))
    })
}

/// Whether text with one byte to a character resumes here. Read as UTF-16, it would be Chinese.
fn resumes_narrow(rest: &[u8], at_line_start: bool) -> bool {
    let rest = until(rest, 512).trim_ascii_start();
    bytes::starts_with_directive(rest)
        || at_line_start && {
            let line = bytes::first_line(rest);
            line.len() >= 4
                && rest.get(line.len() + 1) != Some(&0)
                && !line.iter().any(|&byte| is_control(byte))
                && str::from_utf8(line).is_ok()
        }
}

/// The bytes around a seed, read in one encoding.
struct Candidate {
    encoding: WideEncoding,
    span: Span,
    /// How far the bytes were read.
    examined: usize,
    /// Higher for more ASCII, for line breaks, and for a natural start.
    score: usize,
}

impl Candidate {
    fn starting(bytes: &[u8], start: usize, encoding: WideEncoding) -> Self {
        let has_bom = from(bytes, start).starts_with(encoding.bom().bytes);
        let score = 64 * usize::from(has_bom) + 8 * usize::from(starts_line(bytes, start));
        let mut candidate = Self { encoding, span: Span::at(start, 0), examined: start, score };
        candidate.extend(bytes);
        candidate
    }

    fn extend(&mut self, bytes: &[u8]) {
        let width = self.encoding.width();
        let (mut bad, mut plain_run, mut at_line_start) = (0, 0, false);
        for (at, c) in self.encoding.chars(bytes, self.span.start) {
            self.examined = at;
            if u8::try_from(c).is_ok_and(is_plain) {
                plain_run += 1;
                at_line_start = matches!(c, '\n' | '\r');
                // A break at the very start may be the last byte of the text before.
                self.score += if at_line_start && at > self.span.start { 4 } else { 1 };
                if bad == 0 || plain_run >= SEED {
                    (bad, self.span.end) = (0, at + width);
                }
            } else if c == '\u{feff}' {
                at_line_start = true;
            } else {
                // Text that was garbled before it was saved has the controls of Latin-1.
                bad += usize::from(c.is_ascii_control() || ('\u{fffd}'..='\u{ffff}').contains(&c));
                if bad == MAX_BAD
                    || at - self.span.end > MAX_NON_ASCII_RUN * width
                    || ((plain_run > 0 || at_line_start)
                        && resumes_narrow(from(bytes, at), at_line_start))
                {
                    return;
                }
                (plain_run, at_line_start) = (0, false);
            }
        }
        // The last word, half a unit or a terminator belongs to the text as well.
        let rest = bytes.len() - self.span.end;
        if rest < 3 * width || (bad == 0 && !at_line_start && !self.span.is_empty()) {
            self.span.end = bytes.len();
        }
    }
}
