//! Runs of base64 and hex, also when wrapped over comment lines.
//!
//! Hashes and long paths look the same, so a run counts only if it decodes to a file or code.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};

use super::formats::unknown;
use super::{Kind, search};
use crate::byte_set::{ByteSet, find_by};
use crate::bytes::{first_line, from, is_break, is_plain, until};
use crate::span::Span;

/// Bytes that are tested side by side.
const BLOCK: usize = 16;
/// Every run of this length holds a whole block.
const MIN_RUN: usize = 2 * BLOCK - 1;
/// A run this long is decoded even if it does not start like a file or like text.
const LONG_RUN: usize = 256;
/// A file that is known only by its magic number takes at least this many digits, and starts at
/// one of the first few places where it could.
const MIN_UNKNOWN_RUN: usize = 64;
const MAX_UNKNOWN_STARTS: usize = 8;

/// The digits of both alphabets.
const BASE64_BYTES: ByteSet = ByteSet::ALPHANUMERIC.with(b"+/-_");
/// The digits, and what may stand between two pairs of them.
const HEX_BYTES: ByteSet = ByteSet::of(br"0123456789abcdefABCDEFx \%");

const BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

/// A way to write bytes as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// Base64, in the standard or the URL-safe alphabet.
    Base64,
    /// Two digits a byte: bare, with spaces between, or after `\x` or `%`.
    Hex,
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Hex { "hex" } else { "base64" })
    }
}

impl Encoding {
    /// The encoding that a block could be part of. Words and slugs have no capital, and fail here.
    fn of(block: &[u8]) -> Option<Self> {
        let is_all = |set: ByteSet| block.iter().all(|&byte| set.has(byte));
        if is_all(HEX_BYTES) && block.iter().filter(|byte| byte.is_ascii_digit()).count() > 1 {
            return Some(Self::Hex);
        }
        (is_all(BASE64_BYTES) && block.iter().any(u8::is_ascii_uppercase)).then_some(Self::Base64)
    }

    const fn alphabet(self) -> &'static ByteSet {
        match self {
            Self::Base64 => &BASE64_BYTES,
            Self::Hex => &HEX_BYTES,
        }
    }

    fn len_at_end(self, bytes: &[u8]) -> usize {
        bytes.iter().rev().take_while(|&&byte| self.alphabet().has(byte)).count()
    }

    /// The digit that a byte of a run stands for, in the standard alphabet.
    fn digit(self, byte: u8) -> Option<u8> {
        static DIGITS: [[Option<u8>; 256]; 2] = [Encoding::Base64.digits(), Encoding::Hex.digits()];
        DIGITS[self as usize][usize::from(byte)]
    }

    const fn digits(self) -> [Option<u8>; 256] {
        let (mut digits, mut byte) = ([None; 256], 0_u8);
        while byte.is_ascii() {
            digits[byte as usize] = match (self, byte) {
                (Self::Hex, _) if byte.is_ascii_hexdigit() => Some(byte),
                (Self::Base64, b'-') => Some(b'+'),
                (Self::Base64, b'_') => Some(b'/'),
                (Self::Base64, _) if BASE64_BYTES.has(byte) => Some(byte),
                _ => None,
            };
            byte += 1;
        }
        digits
    }

    /// The digits that make a whole number of bytes.
    fn group(self) -> usize {
        if self == Self::Hex { 2 } else { 4 }
    }

    /// Decodes `digits` into `out`, which is as long as they are, and returns the bytes' length.
    fn decode(self, digits: &[u8], out: &mut [u8]) -> usize {
        if self == Self::Base64 {
            let whole = digits.len() - usize::from(digits.len() % 4 == 1);
            return BASE64.decode_slice(until(digits, whole), out).unwrap_or(0);
        }
        let value = |digit: u8| (digit & 15) + 9 * (digit >> 6);
        for (byte, &[high, low]) in out.iter_mut().zip(digits.as_chunks().0) {
            *byte = value(high) << 4 | value(low);
        }
        digits.len() / 2
    }
}

/// The first block of `bytes` that may be part of a run, trying only those that `target` needs.
fn first_candidate(bytes: &[u8], target: SearchTarget) -> Option<usize> {
    const SETS: [&ByteSet; 3] = [&HEX_BYTES, &BASE64_BYTES, &ByteSet::range(b'A', b'Z')];
    const WHOLE: u32 = (1 << BLOCK) - 1;
    let candidate = |[hex, base64, capitals]: [u32; 3], at: usize| {
        let (whole, block) = (|bits: u32| bits >> at & WHOLE == WHOLE, WHOLE << at);
        u32::from(whole(hex) | (whole(base64) & (capitals & block != 0))) << at
    };
    match target {
        SearchTarget::Anything => {
            find_by(bytes, 2 * BLOCK, SETS, |it| candidate(it, 0) | candidate(it, BLOCK))
        }
        // No program is as short as this many blocks.
        SearchTarget::Programs => find_by(bytes, 4 * BLOCK, SETS, |it| candidate(it, 0)),
    }
}

/// What is being looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SearchTarget {
    /// Any file, and code.
    Anything,
    /// Programs alone: a web page often has pictures, fonts and scripts in base64.
    Programs,
}

/// Text that may be encoded bytes.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub span: Span,
    pub encoding: Encoding,
}

/// The runs within `area` that are worth decoding, in order.
pub fn runs(bytes: &[u8], area: Span, target: SearchTarget) -> impl Iterator<Item = Run> {
    let bytes = until(bytes, area.end);
    let (mut earliest, mut resume) = (area.start, area.start);
    std::iter::from_fn(move || {
        loop {
            resume += first_candidate(from(bytes, resume), target)?;
            let Some(encoding) = Encoding::of(Span::at(resume, BLOCK).of(bytes)) else {
                resume += BLOCK;
                continue;
            };
            let run = Run::around(bytes, earliest, resume, encoding);
            resume = run.span.end;
            if run.span.len() >= MIN_RUN {
                earliest = run.span.end;
                if run.is_worth_decoding(bytes, target) {
                    return Some(run);
                }
            }
        }
    })
}

impl Run {
    /// The whole run that has a block at `at`, and starts no earlier than `earliest`.
    fn around(bytes: &[u8], earliest: usize, at: usize, encoding: Encoding) -> Self {
        let before = Span::new(earliest, at).of(bytes);
        let start = at - encoding.len_at_end(before);
        let start =
            uri_start(Span::new(earliest, start).of(bytes)).map_or(start, |uri| earliest + uri);
        let mut end = at + encoding.alphabet().run_len(from(bytes, at));
        let mut width = 0;
        while let Some(piece) = next_line(bytes, end, encoding)
            && (width > 0 || !is_word(piece.of(bytes)) || bytes.get(piece.end) == Some(&b'='))
        {
            end = piece.end;
            // Only the last line is shorter than those before it.
            if piece.len() < width {
                break;
            }
            width = piece.len();
        }
        let padding = from(bytes, end).iter().take(2).take_while(|&&byte| byte == b'=').count();
        let indent = from(bytes, start).iter().take_while(|&&byte| byte == b' ').count();
        Self { span: Span::new(start + indent, end + padding), encoding }
    }

    /// Whether it is long, or starts like a file or like text.
    fn is_worth_decoding(self, bytes: &[u8], target: SearchTarget) -> bool {
        let text = self.span.of(bytes);
        if target == SearchTarget::Programs {
            return self
                .probe(text, |start| search::starts_file(start, |kind| kind == Kind::Program));
        }
        let is_known_start = |start: &[u8]| {
            start.iter().copied().all(is_plain) || search::starts_file(start, |_| true)
        };
        text.len() >= LONG_RUN
            || starts(text, MIN_RUN).any(|start| self.probe(from(text, start), is_known_start))
            || self.part_with_magic(bytes).is_some()
    }

    /// The run from where it starts with the magic number of any format that has a long one.
    pub fn part_with_magic(self, bytes: &[u8]) -> Option<Self> {
        let text = self.span.of(bytes);
        let start = (starts(text, MIN_UNKNOWN_RUN).take(MAX_UNKNOWN_STARTS))
            .find(|&start| self.probe(from(text, start), unknown::has_long_magic))?;
        Some(Self { span: Span::new(self.span.start + start, self.span.end), ..self })
    }

    /// Whether the first few bytes that `text` encodes pass the test.
    fn probe(self, text: &[u8], passes: impl Fn(&[u8]) -> bool) -> bool {
        let (mut digits, mut bytes) = ([b'0'; 24], [0; 24]);
        let found = text.iter().filter_map(|&byte| self.encoding.digit(byte));
        digits.iter_mut().zip(found).for_each(|(slot, digit)| *slot = digit);
        let len = self.encoding.decode(&digits, &mut bytes);
        passes(until(&bytes, len))
    }

    /// The bytes that it encodes, for each of the places where a group of digits could begin.
    pub fn decodings(self, bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> + use<> {
        let text = self.span.of(bytes).iter();
        let digits: Vec<u8> = text.filter_map(|&byte| self.encoding.digit(byte)).collect();
        (0..self.encoding.group()).map(move |skipped| {
            let mut decoded = vec![0; digits.len()];
            let len = self.encoding.decode(from(&digits, skipped), &mut decoded);
            decoded.truncate(len);
            decoded
        })
    }

    /// Roughly which part of the run encodes `part` of its `len` bytes.
    pub fn span_encoding(self, part: Span, len: usize) -> Span {
        let scale = |offset: usize| {
            let scaled = offset as u128 * self.span.len() as u128 / len.max(1) as u128;
            usize::try_from(scaled).unwrap_or(0)
        };
        Span::new(scale(part.start), scale(part.end)).shift(self.span.start)
    }
}

/// Where at least `min_len` digits of a file may start in a run: at its start, after any segment of
/// a path, or after a word that looks like hex.
fn starts(text: &[u8], min_len: usize) -> impl Iterator<Item = usize> {
    let after_gaps = memchr::memchr2_iter(b'/', b' ', text).map(|gap| gap + 1);
    std::iter::once(0).chain(after_gaps).take_while(move |start| start + min_len <= text.len())
}

/// Where the digits of a `data:` URI start, if `before` ends with its first line and a comment
/// mark. That line may hold too few digits to be noticed.
fn uri_start(before: &[u8]) -> Option<usize> {
    let marks = before.iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t' | b'#')).count();
    let (_, line) =
        until(before, before.len() - marks).split_last().filter(|(end, _)| is_break(**end))?;
    let line = line.trim_ascii_end();
    let start = line.len() - Encoding::Base64.len_at_end(line);
    until(line, start).ends_with(b";base64,").then_some(start)
}

/// The digits on the next line, if the line ends at `end` and the next holds nothing else.
fn next_line(bytes: &[u8], end: usize, encoding: Encoding) -> Option<Span> {
    let skip =
        |at: usize, set: &[u8]| at + from(bytes, at).iter().take_while(|b| set.contains(b)).count();
    let line_end = skip(end, b" \t");
    bytes.get(line_end).filter(|&&byte| is_break(byte))?;
    let start =
        skip(line_end + 1 + usize::from(from(bytes, line_end).starts_with(b"\r\n")), b" \t#");
    let piece = Span::at(start, encoding.alphabet().run_len(from(bytes, start)));
    let after = first_line(until(from(bytes, piece.end), BLOCK)).trim_ascii();
    (!piece.is_empty() && after.first().is_none_or(|next| b"=\"')".contains(next))).then_some(piece)
}

/// Whether digits on a line of their own are more likely a word in a comment, such as `# end`.
fn is_word(digits: &[u8]) -> bool {
    digits.len() <= 12 && from(digits, 1).iter().all(u8::is_ascii_lowercase)
}
