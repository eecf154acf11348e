//! Results about single characters, each as severe as what it does to its line.

mod wording;

use std::cell::OnceCell;

use memchr::memchr;

use super::codes::{
    BOM, CONFUSABLE, CONTROL_CHARACTER, INVISIBLE_CHARACTER, LINE_SEPARATOR, NUL_BYTE, STRAY_BOM,
};
use super::confusable::Disguise;
use super::effect::{Effect, REREAD, SHORTEST};
use super::is_explained;
use super::oddity::{self, Kind, Oddity};
use crate::checks::{Code, Detail, Results, Severity};
use crate::encoding::Bom;
use crate::encoding::text::{self, from, is_plain, until};
use crate::parser::{GOOGLE, Key, Line, Reach};
use crate::reading::Reading;
use crate::span::Span;

/// So many zero-width characters in a row are no accident.
const COVERT_RUN: usize = 8;

pub(super) fn check(reading: &Reading<'_>, findings: &mut Results) {
    let body = reading.body;
    let bom = if body.starts_with(Bom::UTF8.bytes) { Bom::UTF8.bytes.len() } else { 0 };
    // A second mark has the finding, and the same cause.
    if bom > 0
        && !from(body, bom).starts_with(Bom::UTF8.bytes)
        && let Some(first) = GOOGLE.lines(body).next()
    {
        // Any other fault of the line is repaired, so that the effect is the mark's alone.
        let meant = OddLine::new(reading, first, Span::new(bom, first.span.end)).repaired();
        let effect = Effect::new(&[Bom::UTF8.bytes, &meant].concat(), &meant, true);
        findings.add(&BOM, effect.severity(), Span::at(0, bom), || {
            effect.explain(Detail::new("the file starts with a UTF-8 byte order mark"))
        });
    }
    for line in reading.notable_lines_with(|byte| !is_plain(byte)) {
        let span = Span::new(line.span.start.max(bom), line.span.end);
        let is_odd = span.start == 0 || text::position(span.of(body), |b| !is_plain(b)).is_some();
        if is_odd && !is_explained(reading, span) {
            OddLine::new(reading, line, span).report(findings);
        }
    }
}

struct OddLine<'a> {
    reading: &'a Reading<'a>,
    line: Line,
    /// Where `text` starts in the body: after the file's BOM, which is a finding of its own.
    start: usize,
    text: &'a [u8],
    comment_start: usize,
    disguise: Option<Disguise>,
    effect: OnceCell<Effect>,
}

impl<'a> OddLine<'a> {
    fn new(reading: &'a Reading<'a>, line: Line, span: Span) -> Self {
        let text = span.of(reading.body);
        let comment_start = memchr(b'#', text).unwrap_or(text.len());
        let head = until(text, comment_start.min(128)).utf8_chunks().next();
        let disguise = head.and_then(|head| Disguise::opening(head.valid()));
        let effect = OnceCell::new();
        Self { reading, line, start: span.start, text, comment_start, disguise, effect }
    }

    fn report(&self, findings: &mut Results) {
        if let Some(disguise) = self.disguise {
            let (span, severity) = (disguise.span.shift(self.start), self.harm());
            findings.add(&CONFUSABLE, severity, span, || self.describe_disguise(disguise));
        }
        let mut seen = 0_u32;
        for oddity in oddity::find(self.text, self.start == 0) {
            // The first of each kind speaks for the line, unless a later one carries something.
            let bit = 1 << (2 * oddity.kind as u32 + u32::from(self.is_covert(oddity)));
            let is_repeat = seen & bit != 0;
            seen |= bit;
            if is_repeat || (oddity.kind == Kind::Control && drives_terminal(self.text)) {
                continue;
            }
            if let Some(severity) = self.severity(oddity) {
                let span = oddity.span.shift(self.start);
                findings.add(code(oddity.kind), severity, span, || self.describe(oddity));
            }
        }
    }

    fn effect(&self) -> &Effect {
        self.effect.get_or_init(|| {
            Effect::new(until(self.text, REREAD), &self.repaired(), self.start == 0)
        })
    }

    /// The line as its author saw it.
    fn repaired(&self) -> Vec<u8> {
        let text = until(self.text, REREAD);
        let key = self.disguise.map(|disguise| (disguise.span, disguise.meant));
        let mut repairs: Vec<(Span, &str)> = oddity::find(text, self.start == 0)
            .map(|oddity| (oddity.span, oddity.meant(text)))
            .filter(|(span, _)| key.is_none_or(|(key, _)| !key.overlaps(*span)))
            .chain(key)
            .collect();
        repairs.sort_unstable();
        let (mut meant, mut done) = (Vec::with_capacity(text.len()), 0);
        for (span, repair) in repairs {
            meant.extend(Span::new(done, span.start).of(text));
            meant.extend(repair.as_bytes());
            done = span.end;
        }
        meant.extend(from(text, done));
        meant
    }

    /// What the oddities together do to the line's directive.
    fn harm(&self) -> Severity {
        match self.line.reach {
            _ if self.text.len() < SHORTEST => Severity::Note,
            // Google never gets this far, so only other parsers can go wrong.
            Reach::Past if self.effect().is_directive() => Severity::Warning,
            _ => self.effect().severity(),
        }
    }

    fn is_in_comment(&self, oddity: Oddity) -> bool {
        oddity.span.start > self.comment_start
    }

    /// Whether it shows people and programs different text.
    fn is_covert(&self, oddity: Oddity) -> bool {
        match oddity.kind {
            Kind::ZeroWidth => oddity.text(self.text).chars().count() >= COVERT_RUN,
            kind => matches!(kind, Kind::Tag | Kind::Override),
        }
    }

    /// `None` for what is harmless and common.
    fn severity(&self, oddity: Oddity) -> Option<Severity> {
        let by_effect = match oddity.kind {
            Kind::Space if self.is_in_comment(oddity) => return None,
            Kind::ZeroWidth if self.is_in_comment(oddity) && oddity.sets_direction(self.text) => {
                return None;
            }
            Kind::Separator if self.is_in_comment(oddity) => self.harm().min(Severity::Warning),
            _ if self.is_in_comment(oddity) => Severity::Note,
            // A URL may really have such a space, where a plain one is no more likely.
            Kind::Space if self.is_within_path(oddity) => Severity::Warning,
            _ => self.harm(),
        };
        let floor = match oddity.kind {
            _ if self.is_covert(oddity) || self.ends_group(oddity) => Severity::Warning,
            Kind::FalseBom if oddity.text(self.text).is_empty() => Severity::Error,
            _ => Severity::Note,
        };
        let severity = by_effect.max(floor);
        let is_in_markup = self.reading.foreign_at(self.start + oddity.span.start).is_some();
        (severity > Severity::Note || !is_in_markup).then_some(severity)
    }

    fn is_within_path(&self, oddity: Oddity) -> bool {
        let span = oddity.span.shift(self.start);
        self.line.record.is_some_and(|record| {
            let value = record.value;
            let after = Span::new(span.end, value.end).of(self.reading.body);
            record.key.is_rule()
                && value.start < span.start
                && !String::from_utf8_lossy(after).trim().is_empty()
        })
    }

    /// Beside a real break, a separator makes an empty line, which ends urllib-legacy's group.
    fn ends_group(&self, oddity: Oddity) -> bool {
        let rule_follows = || {
            let ahead = until(from(self.reading.body, self.line.next_start()), 256);
            let mut next = GOOGLE.lines(ahead).take(8).take_while(|line| !line.span.is_empty());
            next.find_map(|line| line.key()).is_some_and(Key::is_rule)
        };
        oddity.kind == Kind::Separator
            && (oddity.span.start == 0 || oddity.span.end == self.text.len())
            && self.line.group.is_some()
            && rule_follows()
    }
}

/// Backspaces and escape sequences, which may hold other controls, are `terminal-escape`'s.
fn drives_terminal(line: &[u8]) -> bool {
    line.contains(&0x08)
        || line.windows(2).any(|pair| matches!(pair, [0x1b, b' '..=b'~'] | [0xc2, 0x9b | 0x9d]))
}

fn code(kind: Kind) -> &'static Code {
    match kind {
        Kind::Nul => &NUL_BYTE,
        Kind::Control => &CONTROL_CHARACTER,
        Kind::Separator => &LINE_SEPARATOR,
        Kind::Space | Kind::ZeroWidth | Kind::Override | Kind::Tag => &INVISIBLE_CHARACTER,
        Kind::Bom | Kind::GarbledBom | Kind::FalseBom => &STRAY_BOM,
    }
}
