//! What each line was meant to be, as far as Google reads the file.
//!
//! A line has one form, so that one cause gets one finding. The checks of the `syntax` family each
//! take the lines of one form.

mod glued;
mod mistyped;
mod withheld;

pub use glued::uncommented_records;
pub use mistyped::Mistyped;
pub use withheld::{DAMAGED, NOT_LIVE, Withheld};

use bstr::ByteSlice;

use super::Document;
use super::free_text::uncommented;
use super::hidden::HiddenLine;
use crate::byte_set::ByteSet;
use crate::bytes::{
    CONTROLS, first_line, from, is_blank, is_comment, starts_with_comment, starts_with_ignore_case,
    until,
};
use crate::escape::is_hidden;
use crate::keys::KnownKey;
use crate::parser::{
    Cut, GOOGLE, Key, Line, LineKind, PROTEGO, Reach, Record, SIZE_LIMIT, buried_records, grammar,
    key_offsets,
};
use crate::span::Span;

/// The lines of a body by their form. Routine lines are left out.
#[derive(Clone, Debug, Default)]
pub struct Syntax {
    /// The lines that hold a directive of some sort, in order.
    pub lines: Vec<SyntaxLine>,
    /// The content of each line that holds only text, in order.
    pub stray_lines: Vec<Span>,
    /// The rules that come before any line that was meant as a `User-agent`.
    pub orphans: Vec<Record>,
    /// Whether a `User-agent` line has been lost to a fault so far.
    has_lost_agent: bool,
}

/// A line that holds a directive of some sort.
#[derive(Clone, Copy, Debug)]
pub struct SyntaxLine {
    /// The line without its comment and the white space around.
    pub content: Span,
    /// Where its bytes end, after any comment.
    pub end: usize,
    /// The index of the group that it is in for Google.
    pub group: Option<usize>,
    pub form: Form,
    /// Its key and value, if it has one value and that is visible text.
    value: Option<(Key, Span)>,
}

#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// A key that Google knows, properly written.
    Directive(Record),
    /// A known key that is misspelt or lacks its colon.
    Mistyped(Mistyped),
    /// Other words, which Google takes for a directive.
    Prose(Record),
    /// A key beyond RFC 9309 that some crawler knows or knew.
    Extension(&'static KnownKey, Record),
    /// A record with a key that nobody knows.
    UnknownKey(Record),
    /// A directive whose value holds further directives.
    RunTogether(Record),
    /// A directive whose value runs on into the markup at this offset.
    MarkupAfter(Record, usize),
    /// A directive that text or markup keeps from starting its line.
    TextBefore(Record),
}

/// The value of a directive, however its key is written.
#[derive(Clone, Copy, Debug)]
pub struct Value<'a> {
    pub line: &'a SyntaxLine,
    pub key: Key,
    pub span: Span,
    pub text: &'a str,
}

impl Document<'_> {
    /// Whether text or markup that is no directive seems to name an agent. The rules below it may
    /// then be meant for another crawler than Google takes them for.
    pub(crate) fn has_unreadable_agent(&self) -> bool {
        if let Some(decoded) = self.decoded_whole() {
            let text = until(decoded.text(), SIZE_LIMIT);
            let mut keyless = GOOGLE.lines(text).filter(|line| line.key().is_none());
            return keyless.any(|line| names_unreadable_agent(text, line.content));
        }
        let within_limit = self.markup.spans.iter().map(|it| it.clip(Span::at(0, SIZE_LIMIT)));
        let mut spans = self.syntax.stray_lines.iter().copied().chain(within_limit);
        spans.any(|span| names_unreadable_agent(self.body, span)) || self.has_commented_out_agent()
    }

    /// Whether a `User-agent` line is commented out, but the line below it is not.
    fn has_commented_out_agent(&self) -> bool {
        let is_agent = |text: &[u8]| {
            GOOGLE.lines(text).next().and_then(|line| line.key()) == Some(Key::UserAgent)
        };
        let lines = self.unusual_lines_with(const { ByteSet::of(b"#") });
        lines.filter(|line| line.kind == LineKind::Comment).any(|line| {
            let below = first_line(from(self.body, line.next_start()));
            is_agent(uncommented(line.span.of(self.body)))
                && !(is_blank(below) || is_comment(below) || is_agent(below))
        })
    }

    /// The lines with a known key that is misspelt or lacks its colon.
    pub(crate) fn mistyped_lines(&self) -> impl Iterator<Item = (&SyntaxLine, Mistyped)> {
        self.syntax.lines.iter().filter_map(|line| match line.form {
            Form::Mistyped(mistyped) => Some((line, mistyped)),
            _ => None,
        })
    }

    /// The values of the keys that pass `wanted`. Those with hidden characters or bad bytes are
    /// left out: they must be repaired before anything else can be said about them.
    pub(crate) fn values(&self, wanted: fn(Key) -> bool) -> impl Iterator<Item = Value<'_>> {
        self.syntax.lines.iter().filter_map(move |line| {
            let (key, span) = line.value.filter(|&(key, _)| wanted(key))?;
            Some(Value { line, key, span, text: str::from_utf8(span.of(self.body)).ok()? })
        })
    }
}

impl Syntax {
    pub fn of(document: &Document<'_>) -> Self {
        let mut syntax =
            Self { lines: Vec::with_capacity(document.unusual.len()), ..Self::default() };
        for line in document.unusual_lines().take_while(|line| line.reach != Reach::Past) {
            syntax.add(document, &line);
        }
        syntax
    }

    fn add(&mut self, document: &Document<'_>, line: &Line) {
        let form = match line.record {
            _ if line.cut == Some(Cut::SizeLimit) => None,
            _ if line.cut == Some(Cut::Nul) => self.add_damaged(document, line),
            _ if line.content.is_empty() => {
                self.has_lost_agent |=
                    Withheld::on(document.body, line).is_some_and(|it| it.key == Key::UserAgent);
                None
            }
            // The formatting of rich text hides some keys, and runs on into the values.
            _ if document
                .inventory
                .holders(line.content.start)
                .any(|(it, _)| it.is_rich_text()) =>
            {
                None
            }
            Some(record) if record.key != Key::Other && record.is_well_spelt(document.body) => {
                self.add_orphan(document, line);
                Some(glued::value_form(document, record).unwrap_or(Form::Directive(record)))
            }
            _ if is_damaged(document, line) => self.add_damaged(document, line),
            _ => self.add_other(document, line),
        };
        let (content, end, group) = (line.content, line.span.end, line.group);
        if let Some(form) = form {
            self.lines.push(SyntaxLine {
                content,
                end,
                group,
                form,
                value: visible_value(document.body, form),
            });
        }
    }

    /// A line whose bytes keep it from being read has no form.
    fn add_damaged(&mut self, document: &Document<'_>, line: &Line) -> Option<Form> {
        if line.group.is_none() && !self.has_lost_agent {
            let is_agent = |record: Record| record.key == Key::UserAgent;
            let repaired = repaired(document, line);
            self.has_lost_agent = GOOGLE.lines(&repaired).filter_map(|it| it.record).any(is_agent)
                || (document.is_opaque(line.span)
                    && buried_records(document.body, line.span).any(is_agent));
        }
        None
    }

    /// A line with content that is not a proper directive.
    fn add_other(&mut self, document: &Document<'_>, line: &Line) -> Option<Form> {
        let is_text = document.foreign_at(line.content.start).is_none();
        let own_form = is_text.then(|| form_by_key(document, line)).flatten();
        let form = own_form.or_else(|| glued::text_before(document, line).map(Form::TextBefore));
        match form {
            Some(Form::Mistyped(Mistyped { key, .. }) | Form::TextBefore(Record { key, .. })) => {
                self.has_lost_agent |= key == Key::UserAgent;
                self.add_orphan(document, line);
            }
            Some(_) => {}
            None => {
                match line
                    .record
                    .filter(|&record| is_text && self.is_record(document, line, record))
                {
                    Some(record) => return Some(Form::UnknownKey(record)),
                    None => self.stray_lines.push(line.content),
                }
            }
        }
        form
    }

    fn add_orphan(&mut self, document: &Document<'_>, line: &Line) {
        let Some(record) = line.record.filter(|_| line.kind == LineKind::Orphan) else { return };
        let start = record.spelling.start;
        // A script may have `allow: true`, and a payload any bytes at all.
        let is_chance = document.foreign_at(start).is_some()
            && !record.value.of(document.body).starts_with(b"/");
        if !self.has_lost_agent && !is_chance {
            self.orphans.push(record);
        }
    }

    /// Whether `key: value` is meant as a record. It may also be more of the text above it, or a
    /// message that is all that the file holds.
    fn is_record(&self, document: &Document<'_>, line: &Line, record: Record) -> bool {
        let body = document.body;
        let text_above = self
            .stray_lines
            .last()
            .filter(|it| is_blank(Span::new(it.end, line.content.start).of(body)));
        let is_alone = line.number == 1 && is_blank(from(body, line.span.end));
        let is_like_directive =
            record.spelling.of(body).contains(&b'-') || record.value.of(body).starts_with(b"/");
        let is_header = text_above.is_some()
            && starts_with_ignore_case(self.run_start(body).of(body), b"HTTP/");
        record.has_colon
            && grammar::admits(record.span().of(body))
            && !is_header
            && (is_like_directive || (text_above.is_none() && !is_alone))
    }

    /// The first of the latest stray lines that follow one another, if they are few.
    fn run_start(&self, body: &[u8]) -> Span {
        const MAX_HEADERS: usize = 64;
        let follows =
            |[above, below]: &&[Span; 2]| is_blank(Span::new(above.end, below.start).of(body));
        let pairs = self.stray_lines.array_windows().rev().take(MAX_HEADERS).take_while(follows);
        pairs
            .last()
            .map(|[first, _]| first)
            .or(self.stray_lines.last())
            .copied()
            .unwrap_or_default()
    }
}

fn names_unreadable_agent(bytes: &[u8], span: Span) -> bool {
    let text = span.of(bytes);
    let mentions = text.to_ascii_lowercase().find_iter("agent").count();
    let readable = buried_records(bytes, span).filter(|it| it.key == Key::UserAgent);
    !starts_with_comment(text) && mentions > readable.count()
}

/// The form of a line that starts with something like a key.
fn form_by_key(document: &Document<'_>, line: &Line) -> Option<Form> {
    let body = document.body;
    let with_colon = line.record.filter(|record| record.has_colon && record.key == Key::Other);
    if let Some(record) = with_colon
        && let Some(extension) = KnownKey::named(record.spelling.of(body))
    {
        let is_run_together = key_offsets(body, record.value).next().is_some();
        return Some(if is_run_together {
            Form::RunTogether(record)
        } else {
            Form::Extension(extension, record)
        });
    }
    let read = line.record.filter(|record| record.key != Key::Other);
    let mistyped =
        Mistyped::of(body, line.content).or_else(|| Mistyped::numbered_sitemap(body, read?));
    mistyped.map(Form::Mistyped).or(read.filter(|_| line.kind != LineKind::Orphan).map(Form::Prose))
}

/// Whether the line is no directive, comment or blank only because of the bytes that are in it.
fn is_damaged(document: &Document<'_>, line: &Line) -> bool {
    let content = line.content.of(document.body);
    if document.is_opaque(line.content)
        || CONTROLS.find(content).is_some()
        || str::from_utf8(content).is_err()
    {
        return true;
    }
    let hidden = HiddenLine::new(document.body, line.span);
    if hidden.runs().next().is_none_or(|run| hidden.is_in_comment(run)) {
        return false;
    }
    let repaired = repaired(document, line);
    let is_readable = |line: Line| line.content.is_empty() || line.key().is_some();
    [&GOOGLE, &PROTEGO].iter().any(|profile| profile.lines(&repaired).all(is_readable))
}

/// The line without its hidden characters and bad bytes.
fn repaired(document: &Document<'_>, line: &Line) -> Vec<u8> {
    let repaired = HiddenLine::new(document.body, line.span).repaired();
    repaired.utf8_chunks().flat_map(|chunk| chunk.valid().bytes()).collect()
}

fn visible_value(body: &[u8], form: Form) -> Option<(Key, Span)> {
    let (key, span) = match form {
        Form::Directive(record) => (record.key, record.value),
        Form::Mistyped(it) if key_offsets(body, it.value).next().is_none() => (it.key, it.value),
        _ => return None,
    };
    let after_printable = from(span.of(body), ByteSet::PRINTABLE.run_len(span.of(body)));
    let has_hidden = str::from_utf8(after_printable).ok()?.contains(|c| c != '\t' && is_hidden(c));
    (!has_hidden).then_some((key, span))
}
