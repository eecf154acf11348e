//! Every directive that the bytes hold, whether or not a crawler gets to use it.

use std::borrow::Cow;

use memchr::memmem;

use super::Document;
use crate::byte_set::ByteSet;
use crate::bytes::{from, is_break, is_plain, starts_with_comment};
use crate::decode::{Decoded, Family};
use crate::encoding::Bom;
use crate::parser::{Cut, GOOGLE, Key, Line, LineKind, Reach, Record, buried_records, grammar};
use crate::span::Span;

/// How far before a directive the start of its line is looked for.
const MAX_INDENT: usize = 256;

/// A `key: value` in the body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Directive<'a> {
    /// The number of its line. Under a layer, that of the decoded text.
    pub line: usize,
    /// From the key to the end of the value. For compressed text, the whole stream.
    pub span: Span,
    /// What Google takes the key for.
    pub key: Key,
    /// The key as it is written.
    pub spelling: &'a [u8],
    /// The value as it is written, as far as Google sees it.
    pub value: &'a [u8],
    /// Whether Google uses it, or why not.
    pub status: Status,
}

/// Whether Google uses a [`Directive`], or why not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It does.
    Live,
    /// The HTTP status makes it ignore the body.
    NotServed,
    /// It does not know the key.
    Unsupported,
    /// The rule is in no group.
    Orphan,
    /// The directive lies past 500 KiB.
    PastLimit,
    /// It lies past the bytes that are kept of a line.
    PastLineLimit,
    /// It lies behind a NUL.
    BehindNul,
    /// It does not start its line.
    Glued,
    /// It is in UTF-16 or UTF-32.
    Wide,
    /// It is inside a compressed stream.
    Compressed,
    /// Another [layer](crate::decode::Layer) hides it.
    Encoded,
}

impl Status {
    /// A few words for a report.
    pub const fn describe(self) -> &'static str {
        match self {
            Self::Live => "live",
            Self::NotServed => "the status overrides it",
            Self::Unsupported => "not a key that Google uses",
            Self::Orphan => "in no group",
            Self::PastLimit => "past 500 KiB",
            Self::PastLineLimit => "past the line limit",
            Self::BehindNul => "behind a NUL",
            Self::Glued => "does not start its line",
            Self::Wide => "not UTF-8",
            Self::Compressed => "compressed",
            Self::Encoded => "under a layer",
        }
    }
}

impl<'a> Directive<'a> {
    /// The canonical key: `disallow` for `Dissalow`, and any other in lower case.
    pub fn name(&self) -> Cow<'static, str> {
        match self.key {
            Key::Other => String::from_utf8_lossy(self.spelling).to_ascii_lowercase().into(),
            known => known.name().into(),
        }
    }

    fn new(text: &'a [u8], line: &Line, record: Record, status: Status) -> Self {
        let (spelling, value) = (record.spelling.of(text), record.value.of(text));
        Self { line: line.number, span: record.span(), key: record.key, spelling, value, status }
    }
}

impl Document<'_> {
    /// All directives: those in the bytes as they are, in order, then those that layers
    /// hide. They are read as they are asked for, so any number takes no memory.
    pub fn directives(&self) -> impl Iterator<Item = Directive<'_>> {
        self.directives_before(usize::MAX)
    }

    /// Like [`directives`](Self::directives), without reading the lines that start at or after `end`.
    pub(crate) fn directives_before(&self, end: usize) -> impl Iterator<Item = Directive<'_>> {
        let is_served = self.is_served();
        let lines = GOOGLE.lines(self.whole_lines()).take_while(move |line| line.span.start < end);
        self.directives_on(lines).map(move |directive| match directive.status {
            Status::Live if !is_served => Directive { status: Status::NotServed, ..directive },
            _ => directive,
        })
    }

    /// The directives that are lost to a fault in the bytes, other than lying
    /// [past the limit](Self::past_limit). This does not read the routine lines again.
    pub fn lost_directives(&self) -> impl Iterator<Item = Directive<'_>> {
        self.directives_on(self.unusual_lines_with(const { ByteSet::of(b":") })).filter(
            |directive| {
                !matches!(directive.status, Status::Live | Status::Unsupported | Status::PastLimit)
            },
        )
    }

    /// The [lost](Self::lost_directives) directives with those past the limit, and their number.
    pub fn dead_directives(&self) -> (impl Iterator<Item = Directive<'_>>, usize) {
        let past_limit = self.past_limit.map_or(0, |past| past.directives);
        let count = self.lost_directives().count() + past_limit;
        let all = (count > 0).then(|| self.directives()).into_iter().flatten();
        (all.filter(|it| !matches!(it.status, Status::Live | Status::Unsupported)), count)
    }

    /// A function that says where a directive lies, such as `wav/JUNK` or `html/comment`. It is
    /// quickest when asked in the order of [`directives`](Self::directives).
    pub fn locator(&self) -> impl FnMut(Span) -> Option<String> {
        let mut markup = self.markup.cursor(self.body);
        move |span| {
            self.foreign_at(span.start)?;
            let mut payloads = self.inventory.holders(span.start).map(|(payload, _)| payload);
            match payloads.next() {
                Some(stream) if stream.span == span => Some(stream.format.name.to_owned()),
                Some(_) => self.inventory.inside(span.start),
                None => markup.inside(span.start),
            }
        }
    }

    fn directives_on(
        &self,
        lines: impl Iterator<Item = Line>,
    ) -> impl Iterator<Item = Directive<'_>> {
        let raw = lines
            .filter(|line| !self.is_remark(line))
            .flat_map(|line| on_line(self.body, line, self.foreign_at(line.span.start).is_some()));
        // What layers have glued together is listed as it was meant.
        let raw = raw.filter(|it| it.status != Status::Glued || self.decoded_whole().is_none());
        let hidden = self.decoded.iter().flat_map(|decoded| self.hidden_by(decoded));
        let end = self.whole_lines().len();
        raw.chain(hidden.filter(move |directive| directive.span.start < end))
    }

    /// The directives under some layers that do not start a line of the body as well.
    fn hidden_by<'d>(&'d self, decoded: &'d Decoded) -> impl Iterator<Item = Directive<'d>> {
        let status = match decoded.layers().first().map(|layer| layer.traits.family) {
            Some(Family::Wide) => Status::Wide,
            Some(Family::Compression) => Status::Compressed,
            _ => Status::Encoded,
        };
        let starts_line = |offset: usize| {
            let near = Span::new(offset.saturating_sub(MAX_INDENT), offset).of(self.body);
            let before = near.strip_suffix(Bom::UTF8.bytes).unwrap_or(near);
            before
                .iter()
                .rfind(|byte| !matches!(byte, b' ' | b'\t'))
                .is_none_or(|&byte| is_break(byte))
        };
        in_decoded(decoded.text(), status)
            .map(|directive| Directive { span: decoded.to_body(directive.span), ..directive })
            .filter(move |it| {
                !(from(self.body, it.span.start).starts_with(it.spelling)
                    && starts_line(it.span.start))
            })
    }

    /// Whether the whole line is commented out in the syntax of another language.
    fn is_remark(&self, line: &Line) -> bool {
        let text = line.content.of(self.body);
        if line.key().is_some() || line.cut.is_some() || !starts_with_comment(text) {
            return false;
        }
        let ends_line = |end: &[u8]| memmem::find(text, end).map(|at| at + end.len() == text.len());
        match text {
            // A page may carry its rules in a comment, and have lost their line breaks.
            [b'<', ..] => self.markup.kind.is_none() && ends_line(b"-->") == Some(true),
            _ if self.foreign_at(line.content.start).is_some() => false,
            [b'/', b'*', ..] | [b'*', ..] => ends_line(b"*/") != Some(false),
            _ => true,
        }
    }
}

/// The line's own record, then those buried in it.
fn on_line(body: &[u8], line: Line, starts_foreign: bool) -> impl Iterator<Item = Directive<'_>> {
    let own = line.record.filter(|record| {
        record.key != Key::Other || (!starts_foreign && is_extension(body, *record))
    });
    // Text after a `#` is a comment, unless that `#` is part of a payload or markup.
    let end = line.comment_start.filter(|_| !starts_foreign).unwrap_or(line.span.end);
    let mut start = line.key().and(own).map_or(line.span.start, |record| record.value.start);
    if starts_foreign && line.kind == LineKind::Comment {
        start += line.span.of(body).iter().take_while(|&&byte| is_plain(byte)).count();
    }
    let buried = buried_records(body, Span::new(start, end)).map(move |record| {
        let status = match line.cut.filter(|_| record.spelling.end >= line.seen.end) {
            Some(Cut::Nul) if !starts_foreign => Status::BehindNul,
            Some(Cut::LineLimit) => Status::PastLineLimit,
            Some(Cut::SizeLimit) => Status::PastLimit,
            _ => Status::Glued,
        };
        (record, status)
    });
    let status = match line.kind {
        LineKind::UnknownKey => Status::Unsupported,
        LineKind::Orphan => Status::Orphan,
        _ if line.reach == Reach::Past => Status::PastLimit,
        _ => Status::Live,
    };
    let records = own.map(|record| (record, status)).into_iter().chain(buried);
    records.map(move |(record, status)| Directive::new(body, &line, record, status))
}

fn in_decoded(text: &[u8], status: Status) -> impl Iterator<Item = Directive<'_>> {
    let mut has_directive = false;
    GOOGLE.lines(text).filter_map(move |line| {
        // Before the first known key, `key: value` may be any kind of text.
        has_directive |= line.key().is_some();
        let record = line.record.filter(|_| has_directive)?;
        (record.key != Key::Other || is_extension(text, record))
            .then(|| Directive::new(text, &line, record, status))
    })
}

/// Whether a record with an unknown key has the form of one (RFC 9309 §2.2.4).
fn is_extension(text: &[u8], record: Record) -> bool {
    record.has_colon && grammar::admits(record.span().of(text))
}
