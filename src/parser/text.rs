//! Characters as each parser sees them: decoding, white space and line breaks.

use std::borrow::Cow;

use memchr::{memchr, memchr_iter, memchr2, memchr2_iter};

use super::{Bom, Breaks, Decoding, Ending, Profile, Whitespace};
use crate::byte_set::ByteSet;
use crate::bytes::{from, until};
use crate::span::Span;

impl Decoding {
    /// The text that the parser holds after decoding `bytes`.
    #[inline]
    pub fn apply(self, bytes: &[u8]) -> Cow<'_, [u8]> {
        match self {
            Self::Keep | Self::Raise => bytes.into(),
            _ if str::from_utf8(bytes).is_ok() => bytes.into(),
            Self::Delete => bytes.utf8_chunks().flat_map(|chunk| chunk.valid().bytes()).collect(),
            Self::Replace => String::from_utf8_lossy(bytes).into_owned().into_bytes().into(),
        }
    }
}

impl Bom {
    /// How many bytes the parser skips at the start of `body`.
    pub(super) fn skipped(self, body: &[u8]) -> usize {
        let present = body.iter().zip(b"\xef\xbb\xbf").take_while(|(a, b)| a == b).count();
        match (self, present) {
            (Self::SkipPartial, _) | (Self::Skip, 3) => present,
            _ => 0,
        }
    }
}

impl Breaks {
    /// How many of Google's lines end in `span`. It is quicker if no CR can stand alone.
    pub(crate) fn count(body: &[u8], span: Span, may_have_lone_cr: bool) -> usize {
        let bytes = span.of(body);
        let is_lone = |at: &usize| body.get(span.start + at + 1) != Some(&b'\n');
        let lone =
            if may_have_lone_cr { memchr_iter(b'\r', bytes).filter(is_lone).count() } else { 0 };
        memchr_iter(b'\n', bytes).count() + lone
    }

    /// The length of the first line of `bytes`, and what ends it.
    #[inline]
    pub(super) fn first_line(self, bytes: &[u8]) -> (usize, Ending) {
        let found = match self {
            // The caller has often skipped to the end of the line already.
            _ if bytes.starts_with(b"\n") => Some(0),
            Self::Lf => memchr(b'\n', bytes),
            Self::CrOrLf => memchr2(b'\n', b'\r', bytes),
            Self::Python => {
                unicode_break(bytes, &const { ByteSet::BREAKS.with(b"\x0b\x0c\x1c\x1d\x1e") })
            }
            Self::Java => unicode_break(bytes, &ByteSet::BREAKS),
        };
        found
            .and_then(|at| Some((at, ending(bytes.get(at..)?)?)))
            .unwrap_or((bytes.len(), Ending::EndOfFile))
    }
}

/// The first of `ascii_breaks`, NEL, LS and PS.
///
/// Searches a block at a time, so that a body with only one kind of break takes linear time.
fn unicode_break(bytes: &[u8], ascii_breaks: &ByteSet) -> Option<usize> {
    const BLOCK: usize = 256;
    let printable = ByteSet::PRINTABLE.run_len(bytes);
    if bytes.get(printable).is_some_and(|&byte| ascii_breaks.has(byte)) {
        return Some(printable);
    }
    (printable..bytes.len()).step_by(BLOCK).find_map(|start| {
        let block = until(from(bytes, start), BLOCK);
        let ascii = ascii_breaks.find(block);
        // NEL, LS and PS start with these bytes.
        let unicode = memchr2_iter(0xc2, 0xe2, until(block, ascii.unwrap_or(BLOCK)))
            .find(|at| ending(from(bytes, start + at)).is_some());
        unicode.or(ascii).map(|at| start + at)
    })
}

/// The line ending that `bytes` start with, for the parser that knows the most.
#[inline]
fn ending(bytes: &[u8]) -> Option<Ending> {
    Some(match *bytes {
        [b'\n', ..] => Ending::Lf,
        [b'\r', b'\n', ..] => Ending::CrLf,
        [b'\r', ..] => Ending::Cr,
        [byte @ (0x0b | 0x0c | 0x1c..=0x1e), ..] => Ending::Other(char::from(byte)),
        [0xc2, 0x85, ..] => Ending::Other('\u{85}'),
        [0xe2, 0x80, 0xa8, ..] => Ending::Other('\u{2028}'),
        [0xe2, 0x80, 0xa9, ..] => Ending::Other('\u{2029}'),
        _ => return None,
    })
}

impl Whitespace {
    /// Whether `c` is white space to this parser.
    #[inline]
    pub fn has(self, c: char) -> bool {
        match self {
            Self::Ascii => matches!(c, ' ' | '\t'..='\r'),
            Self::Python => c.is_whitespace() || matches!(c, '\x1c'..='\x1f'),
            Self::JavaScript => c == '\u{feff}' || (c.is_whitespace() && c != '\u{85}'),
            Self::Java => c <= ' ',
        }
    }
}

impl Profile {
    /// `span` without the white space at either end.
    #[inline(always)]
    pub(super) fn trim(&self, body: &[u8], span: Span) -> Span {
        let mut text = span.of(body);
        while let [rest @ .., b' ' | b'\t'..=b'\r'] = text {
            text = rest;
        }
        let end = span.start + text.len();
        while let [b' ' | b'\t'..=b'\r', rest @ ..] = text {
            text = rest;
        }
        let span = Span::new(end - text.len(), end);
        if self.whitespace == Whitespace::Ascii { span } else { self.trim_unicode(body, span) }
    }

    fn trim_unicode(&self, body: &[u8], span: Span) -> Span {
        let text = span.of(body);
        if [text.first(), text.last()].into_iter().flatten().all(u8::is_ascii_graphic) {
            return span;
        }
        self.words(body, span).reduce(Span::join).unwrap_or(Span::at(span.start, 0))
    }

    /// The runs of `span` between white space.
    pub(super) fn words(&self, body: &[u8], span: Span) -> impl Iterator<Item = Span> {
        let mut units = self.units(body, span);
        std::iter::from_fn(move || {
            let word = units.by_ref().skip_while(|unit| unit.1).take_while(|unit| !unit.1);
            word.map(|unit| unit.0).reduce(Span::join)
        })
    }

    /// Each character of `span` that survives decoding, and whether it is white space.
    pub(super) fn units(&self, body: &[u8], span: Span) -> impl Iterator<Item = (Span, bool)> {
        let mut next = span.start;
        span.of(body).utf8_chunks().flat_map(move |chunk| {
            let (start, valid) = (next, chunk.valid());
            let invalid = Span::at(start + valid.len(), chunk.invalid().len());
            next = invalid.end;
            let survives = !invalid.is_empty() && self.decoding != Decoding::Delete;
            valid
                .char_indices()
                .map(move |(at, c)| (Span::at(start + at, c.len_utf8()), self.whitespace.has(c)))
                .chain(survives.then_some((invalid, false)))
        })
    }
}
