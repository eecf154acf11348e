//! Bytes that are not UTF-8: a finding for each of the first directives, and one for all the rest.

use std::{fmt, iter};

use url::Url;

use super::codes::INVALID_UTF8;
use super::effect::{Effect, RAISES, REREAD};
use super::{cyrillic, is_explained, oddity};
use crate::checks::{Detail, Results, Severity};
use crate::encoding::Legacy;
use crate::encoding::text::{self, from, until};
use crate::http::Response;
use crate::reading::Reading;
use crate::span::Span;
use crate::{escape, words};

/// How many damaged directives get a finding of their own.
const SINGLED_OUT: usize = 3;
/// How many lines the encoding is guessed from.
const SAMPLED_LINES: usize = 64;
/// From fewer bad bytes than this, a guess is weak.
const FAIR_EVIDENCE: usize = 10;
const NO_BREAK_SPACE: &[u8] = b"\xa0";

#[derive(Clone, Copy)]
struct BadLine {
    span: Span,
    /// The first run of bytes that are not ASCII and not UTF-8.
    run: Span,
}

impl BadLine {
    /// From a little before the run to the end: a cut character would rule out its encoding.
    fn around_run(self, body: &[u8]) -> &[u8] {
        let start = self.run.start.saturating_sub(30).max(self.span.start);
        let lead = Span::new(start, self.run.start).of(body);
        let start = self.run.start - lead.iter().rev().take_while(|b| b.is_ascii()).count();
        Span::new(start, self.span.end).of(body)
    }
}

pub(super) fn check(reading: &Reading<'_>, findings: &mut Results) {
    let (body, is_page) = (reading.body, reading.is_bare_page());
    let Some(origin) = Origin::of(reading) else { return };
    let (mut singled_out, mut rest, mut are_comments) = (0, None, true);
    for line in bad_lines(reading) {
        let is_comment = Span::new(line.span.start, line.run.start).of(body).contains(&b'#');
        let may_single_out = singled_out < SINGLED_OUT && !is_comment && !is_page;
        let Some(effect) = may_single_out.then(|| origin.effect(body, line)).flatten() else {
            are_comments &= is_comment;
            rest.get_or_insert((line, 0)).1 += 1;
            continue;
        };
        singled_out += 1;
        findings.add(&INVALID_UTF8, Severity::Error, line.run, || {
            let mut detail = effect.explain(Detail::new(format!("a directive has {origin}")));
            if line.run.of(body) == NO_BREAK_SPACE {
                detail = detail.note(r"`\xa0` is the no-break space of many legacy encodings.");
            }
            if singled_out == 1 { origin.conclude(detail, body, line) } else { detail }
        });
    }
    let Some((first, count)) = rest else { return };
    let severity = if is_page { Severity::Note } else { Severity::Error };
    findings.add(&INVALID_UTF8, severity, first.run, || {
        let noun = match (are_comments && !is_page, singled_out) {
            (true, _) => "comment line",
            (false, 0) => "line",
            (false, _) => "other line",
        };
        let verb = if count == 1 { "has" } else { "have" };
        let meant = origin.preview(body, first);
        let mut detail = Detail::new(format!("{} {verb} {origin}", words::count(count, noun)))
            .note(format!("Decoded, it reads {}.", escape::quoted(meant.trim_ascii())));
        if are_comments && singled_out == 0 && !is_page {
            detail = detail.note("Only comments are damaged, so Google is not affected.");
        }
        if singled_out == 0 { origin.conclude(detail, body, first) } else { detail }
    });
}

/// The lines with bad bytes that nothing else explains.
fn bad_lines(reading: &Reading<'_>) -> impl Iterator<Item = BadLine> {
    let body = reading.body;
    let mut at = oddity::false_bom_len(body);
    let floor = at;
    iter::from_fn(move || {
        loop {
            let bad = at + simdutf8::compat::from_utf8(from(body, at)).err()?.valid_up_to();
            let end = bad + text::first_line(from(body, bad)).len();
            if let Some(region) = reading.foreign_at(bad).filter(|region| region.kind.is_opaque()) {
                at = region.span.end.max(end);
                continue;
            }
            let start = text::line_start(body, bad).max(floor);
            let span = Span::new(start, end);
            at = end;
            if !is_explained(reading, span) {
                let high = |byte: &&u8| !byte.is_ascii();
                let before = Span::new(start, bad).of(body).iter().rev().take_while(high).count();
                let after = from(body, bad).iter().take_while(high).count();
                return Some(BadLine { span, run: Span::new(bad - before, bad + after) });
            }
        }
    })
}

/// The encoding that the findings name for the bad bytes; `None` if they are broken UTF-8.
pub(crate) fn legacy_encoding(reading: &Reading<'_>) -> Option<Legacy> {
    match Origin::of(reading)? {
        Origin::Declared(encoding) | Origin::Guessed(encoding, _) => Some(encoding),
        Origin::Damage => None,
    }
}

/// The site's host name: that of the URL, or else of the first sitemap.
fn host(reading: &Reading<'_>) -> Option<String> {
    let sitemap = || {
        let line = reading.sitemap_lines().next()?;
        str::from_utf8(line.record?.value.of(reading.body)).ok()
    };
    let url = reading.response.and_then(Response::requested_url).or_else(sitemap)?;
    Some(Url::parse(url).ok()?.domain()?.to_owned())
}

/// Where bad bytes come from. It displays as what a line has.
#[derive(Clone, Copy)]
enum Origin {
    /// The encoding that the response names.
    Declared(Legacy),
    /// The likeliest encoding, and from how many bad bytes that was guessed.
    Guessed(Legacy, usize),
    /// UTF-8 with a character cut short.
    Damage,
}

impl Origin {
    fn of(reading: &Reading<'_>) -> Option<Self> {
        let sample: Vec<BadLine> = bad_lines(reading).take(SAMPLED_LINES).collect();
        let body = reading.body;
        let chunks = sample.iter().flat_map(|line| until(line.span.of(body), REREAD).utf8_chunks());
        let (good, bad) = chunks.fold((0, 0), |(good, bad), chunk| {
            let valid = chunk.valid().chars().filter(|c| !c.is_ascii()).count();
            (good + valid, bad + usize::from(!chunk.invalid().is_empty()))
        });
        let label = reading.response.and_then(|response| response.media_type()?.charset);
        (!sample.is_empty()).then(|| match label.and_then(Legacy::declared) {
            // Two-byte legacy encodings pass for UTF-8 by chance, but far less often than not.
            _ if good > 2 * bad => Self::Damage,
            Some(encoding) => Self::Declared(encoding),
            None => {
                let lines = sample.iter().map(|line| line.around_run(body));
                Self::Guessed(Legacy::guess(lines, host(reading).as_deref()), bad)
            }
        })
    }

    fn decode(self, bytes: &[u8]) -> String {
        match self {
            Self::Declared(encoding) | Self::Guessed(encoding, _) => encoding.decode(bytes),
            Self::Damage => bytes.utf8_chunks().map(|chunk| chunk.valid()).collect(),
        }
    }

    fn preview(self, body: &[u8], line: BadLine) -> String {
        let is_utf8 = matches!(self, Self::Damage);
        self.decode(until(if is_utf8 { line.span.of(body) } else { line.around_run(body) }, 256))
    }

    /// What the bytes do to the directive that they are in; `None` if they are in none.
    fn effect(self, body: &[u8], line: BadLine) -> Option<Effect> {
        let actual = until(line.span.of(body), REREAD);
        // The shortest key has four letters.
        actual.iter().filter(|byte| byte.is_ascii_alphabetic()).nth(3)?;
        // Bytes that break the key were never meant as text.
        [self, Self::Damage].into_iter().find_map(|origin| {
            let meant = origin.decode(actual).replace(char::is_whitespace, " ");
            let effect = Effect::new(actual, meant.as_bytes(), line.span.start == 0);
            effect.is_directive().then_some(effect)
        })
    }

    /// Adds what follows for the whole file, which is said once.
    fn conclude(self, detail: Detail, body: &[u8], line: BadLine) -> Detail {
        let detail = detail.note(RAISES);
        match self {
            Self::Guessed(_, ..FAIR_EVIDENCE) if line.run.of(body) != NO_BREAK_SPACE => {
                detail.note("With so few such bytes, the encoding is a weak guess.")
            }
            _ if self.preview(body, line).chars().any(cyrillic::is_cyrillic) => {
                detail.note(cyrillic::YANDEX_FORBIDS)
            }
            _ => detail,
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (how, encoding) = match *self {
            Self::Damage => return f.write_str("a broken UTF-8 character"),
            Self::Declared(encoding) => ("declared as", encoding),
            Self::Guessed(encoding, ..FAIR_EVIDENCE) => ("perhaps", encoding),
            Self::Guessed(encoding, _) => ("probably", encoding),
        };
        write!(f, "bytes that are not UTF-8, {how} {}", encoding.name())
    }
}
