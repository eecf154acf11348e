//! Lines that are not UTF-8, and the encoding that they are likely to be in.

use std::{fmt, iter};

use url::Url;

use super::Document;
use super::hidden::false_bom_len;
use crate::bytes::{first_line, from, line_start, until};
use crate::encoding::Legacy;
use crate::http::Response;
use crate::parser::LINE_LIMIT;
use crate::span::Span;

/// How many lines the encoding is guessed from.
const SAMPLED_LINES: usize = 64;

/// From fewer bad bytes than this, a guess is weak.
const FAIR_EVIDENCE: usize = 10;

/// A line of text with bytes that are not UTF-8.
#[derive(Clone, Copy)]
pub struct InvalidLine {
    pub span: Span,
    /// The first run of non-ASCII bytes that is not UTF-8.
    pub run: Span,
}

impl InvalidLine {
    /// From a little before the run to the end. It starts on a whole character, since half of one
    /// would rule out the right encoding.
    fn sample(self, body: &[u8]) -> &[u8] {
        let lead =
            Span::new(self.run.start.saturating_sub(30).max(self.span.start), self.run.start);
        let ascii_len = lead.of(body).iter().rev().take_while(|byte| byte.is_ascii()).count();
        Span::new(self.run.start - ascii_len, self.span.end).of(body)
    }
}

impl Document<'_> {
    /// The lines that are not UTF-8, apart from those that are partly binary data or wide text.
    pub(crate) fn invalid_lines(&self) -> impl Iterator<Item = InvalidLine> {
        let body = self.body;
        let text_start =
            if self.byte_classes.invalid_utf8 { false_bom_len(body) } else { body.len() };
        let mut offset = text_start;
        iter::from_fn(move || {
            loop {
                let bad =
                    offset + simdutf8::compat::from_utf8(from(body, offset)).err()?.valid_up_to();
                let end = bad + first_line(from(body, bad)).len();
                if let Some(region) = self.foreign_at(bad).filter(|region| region.kind.is_opaque())
                {
                    offset = region.span.end.max(end);
                    continue;
                }
                offset = end;
                let span = Span::new(line_start(body, bad).max(text_start), end);
                if !self.is_opaque(span) {
                    let is_high = |byte: &&u8| !byte.is_ascii();
                    let before = Span::new(span.start, bad)
                        .of(body)
                        .iter()
                        .rev()
                        .take_while(is_high)
                        .count();
                    let after = from(body, bad).iter().take_while(is_high).count();
                    return Some(InvalidLine { span, run: Span::new(bad - before, bad + after) });
                }
            }
        })
    }
}

/// Where bad bytes come from. It displays as what a line has.
#[derive(Clone, Copy)]
pub enum Origin {
    /// The encoding that the response names.
    Declared(Legacy),
    /// The likeliest encoding.
    Guessed { encoding: Legacy, bad_bytes: usize },
    /// UTF-8 with a character cut short.
    BrokenUtf8,
}

impl Origin {
    /// `None` if the body has no [invalid lines](Document::invalid_lines).
    pub fn of(document: &Document<'_>) -> Option<Self> {
        let body = document.body;
        let sample: Vec<InvalidLine> = document.invalid_lines().take(SAMPLED_LINES).collect();
        if sample.is_empty() {
            return None;
        }
        let (mut good_characters, mut bad_bytes) = (0, 0);
        for chunk in
            sample.iter().flat_map(|line| until(line.span.of(body), LINE_LIMIT).utf8_chunks())
        {
            good_characters += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
            bad_bytes += usize::from(!chunk.invalid().is_empty());
        }
        // Two-byte legacy encodings pass for UTF-8 by chance, but far less often than not.
        if good_characters > 2 * bad_bytes {
            return Some(Self::BrokenUtf8);
        }
        let label = document.response.and_then(|response| response.media_type()?.charset);
        Some(label.and_then(Legacy::declared).map_or_else(
            || {
                let lines = sample.iter().map(|line| line.sample(body));
                Self::Guessed {
                    encoding: Legacy::guess(lines, host(document).as_deref()),
                    bad_bytes,
                }
            },
            Self::Declared,
        ))
    }

    pub fn is_weak_guess(self) -> bool {
        matches!(self, Self::Guessed { bad_bytes: ..FAIR_EVIDENCE, .. })
    }

    pub fn decode(self, bytes: &[u8]) -> String {
        match self {
            Self::Declared(encoding) | Self::Guessed { encoding, .. } => encoding.decode(bytes),
            Self::BrokenUtf8 => bytes.utf8_chunks().map(|chunk| chunk.valid()).collect(),
        }
    }

    /// The start of the line, decoded.
    pub fn preview(self, body: &[u8], line: InvalidLine) -> String {
        let text =
            if matches!(self, Self::BrokenUtf8) { line.span.of(body) } else { line.sample(body) };
        self.decode(until(text, 256))
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (how, encoding) = match *self {
            Self::BrokenUtf8 => return f.write_str("a broken UTF-8 character"),
            Self::Declared(encoding) => ("declared as", encoding),
            Self::Guessed { encoding, .. } if self.is_weak_guess() => ("perhaps", encoding),
            Self::Guessed { encoding, .. } => ("probably", encoding),
        };
        write!(f, "bytes that are not UTF-8, {how} {}", encoding.name())
    }
}

/// The site's host name: that of the URL, or else of the first sitemap.
fn host(document: &Document<'_>) -> Option<String> {
    let sitemap = || {
        let line = document.sitemap_lines().next()?;
        str::from_utf8(line.record?.value.of(document.body)).ok()
    };
    let url = document.response.and_then(Response::requested_url).or_else(sitemap)?;
    Some(Url::parse(url).ok()?.domain()?.to_owned())
}
