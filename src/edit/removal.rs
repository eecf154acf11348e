//! The fix that removes foreign or hostile bytes, and keeps Google's verdicts.

use super::withhold::{self, DAMAGED, NOT_LIVE};
use super::{Edit, Fix, spelling};
use crate::bytes::{is_blank, is_break, is_control, line_start, starts_with_directive, until};
use crate::document::syntax::uncommented_records;
use crate::document::{Document, RegionKind};
use crate::parser::{Ending, GOOGLE_UNLIMITED, Key, LINE_LIMIT, Line, Record, buried_records};
use crate::payload::Kind;
use crate::span::Span;

/// Removes `span` from the body.
///
/// Directives that Google reads inside it stay, with the comments around them. Those that it does
/// not read, or would only read once the bytes are gone, are [withheld](withhold). If the bytes are
/// all part of a live value, removing them changes that value, and the fix is a choice.
pub fn remove(document: &Document<'_>, span: Span, title: impl Into<String>) -> Fix {
    let body = document.body;
    let before = Span::new(span.start.saturating_sub(LINE_LIMIT), span.start);
    let is_past_line_limit = before.start > 0
        && line_start(before.of(body), before.len()) == 0
        && !span.of(body).iter().copied().any(is_break);
    if is_past_line_limit {
        return Fix::safe(title, [Edit::delete(span)]);
    }
    match Removal::new(document, span).edits("") {
        edits if edits.is_empty() => Fix::choice(title, [Edit::delete(span)]),
        edits => Fix::safe(title, edits),
    }
}

/// One fix that [removes](remove) all `spans`, which are in order and on different lines.
pub fn remove_all(document: &Document<'_>, spans: Vec<Span>, title: &str) -> Option<Fix> {
    spans.into_iter().map(|span| remove(document, span, title)).reduce(|mut all, fix| {
        all.merge(fix);
        all
    })
}

/// The ways to put the `text` that `span` encodes in its place: with its directives live, and then,
/// if it has any, with them withheld.
pub fn decode(document: &Document<'_>, span: Span, text: &str, encoding: &str) -> Vec<Fix> {
    let edits =
        |text: &str| Removal::new(document, span).edits(text.trim_end_matches(['\r', '\n', '\0']));
    let (title, withheld) =
        (format!("decode the {encoding}"), withhold::all_directives(text, NOT_LIVE));
    if withheld == text {
        return vec![Fix::safe(title, edits(text))];
    }
    let as_comments =
        Fix::safe(format!("{title}, with its directives as comments"), edits(&withheld));
    vec![Fix::intended(title, [on_own_lines(document, span, text)]).verbatim(), as_comments]
}

/// Puts `text` in place of `span`, with a line break on each side that has none.
fn on_own_lines(document: &Document<'_>, span: Span, text: &str) -> Edit {
    let ending_beside = |byte: Option<&u8>| {
        if byte.is_none_or(|&it| is_break(it)) { "" } else { document.line_ending() }
    };
    let text = text.trim_end_matches('\0');
    let before = ending_beside(until(document.body, span.start).last());
    let after =
        if text.ends_with(['\r', '\n']) { "" } else { ending_beside(document.body.get(span.end)) };
    Edit::replace(span, format!("{before}{text}{after}"))
}

/// Walks the lines that a span touches, and deletes all that it is not told to keep.
struct Removal<'r> {
    document: &'r Document<'r>,
    span: Span,
    edits: Vec<Edit>,
    /// The end of the last bytes that were kept.
    kept_end: usize,
    has_kept: bool,
    /// Comments and empty lines, which are kept if a directive follows them at once.
    pending: Option<Span>,
    /// Whether only comments and empty lines have come since the last directive.
    follows_directive: bool,
}

impl<'r> Removal<'r> {
    fn new(document: &'r Document<'r>, span: Span) -> Self {
        Self {
            document,
            span,
            edits: Vec::new(),
            kept_end: line_start(document.body, span.start),
            has_kept: false,
            pending: None,
            follows_directive: false,
        }
    }

    /// The lines of `replacement`, if any, go where the span starts.
    fn edits(mut self, replacement: &str) -> Vec<Edit> {
        let span = self.span;
        // Google reads no further into the last line.
        let text = until(self.document.body, span.end.saturating_add(LINE_LIMIT));
        let mut lines = GOOGLE_UNLIMITED.lines_from(text, self.kept_end);
        let has_directives = buried_records(text, span).next().is_some();
        let mut last = None;
        while let Some(line) = lines.next().filter(|line| line.span.start < span.end) {
            let starts_span = line.span.start <= span.start && !replacement.is_empty();
            if starts_span && line.span.start == span.start {
                self.keep(replacement, Span::at(span.start, 0));
            }
            self.line(&line);
            if starts_span && line.span.start < span.start {
                self.keep(replacement, Span::at(self.kept_end, 0));
            }
            last = Some(line);
            if !has_directives {
                lines.skip_keyless(span.end - 1);
            }
        }
        if let Some(last) = last {
            let end = if self.has_kept { last.span.end } else { last.next_start() };
            let rest = Span::new(self.kept_end, end);
            let loses_ending =
                self.has_kept && last.ending == Ending::EndOfFile && self.span.covers(rest);
            self.replace(
                rest,
                if loses_ending && !rest.is_empty() { self.document.line_ending() } else { "" },
            );
        }
        self.edits
    }

    fn line(&mut self, line: &Line) {
        let body = self.document.body;
        let record = line.record.filter(|record| record.key != Key::Other);
        let is_covered = self.span.covers(line.span);
        if is_covered && record.is_none() && is_robots_text(line.span.of(body)) {
            return self.comment(line.span);
        }
        let pending = self.pending.take();
        self.follows_directive = false;
        match record {
            Some(record) if self.span.contains(record.spelling.start) => {
                if is_plausible(body, record) {
                    if let Some(comments) = pending {
                        self.keep("", comments);
                    }
                    self.directive_inside(line, record);
                    self.follows_directive = true;
                }
            }
            _ if is_covered => self.withhold_buried(line, line.span),
            _ => self.partial_line(line, record),
        }
    }

    fn comment(&mut self, line: Span) {
        if self.follows_directive && !line.is_empty() {
            let lines = self.pending.take().map_or(line, |blank| blank.join(line));
            self.keep("", lines);
        } else if self.has_kept || self.pending.is_some() || !line.is_empty() {
            self.pending = Some(self.pending.map_or(line, |earlier| earlier.join(line)));
        }
    }

    /// A directive that Google reads inside the span.
    fn directive_inside(&mut self, line: &Line, record: Record) {
        let body = self.document.body;
        let own_end = self.end_of_chunk(record.spelling.start).min(record.value.end);
        let own = Span::new(record.spelling.start, own_end);
        let plain = own.of(body).utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let plain = Span::at(own.start, plain.find(spelling::is_active).unwrap_or(plain.len()));
        if plain == record.span() {
            let with_comment = Span::new(line.content.start, line.span.end);
            let comment = line.comment().map_or(&[][..], |comment| comment.of(body));
            let keeps_comment =
                spelling::is_plain_line(with_comment.of(body)) && !comment.contains(&b'<');
            self.keep("", if keeps_comment { with_comment } else { plain });
        } else {
            let meant = String::from_utf8_lossy(plain.of(body));
            self.altered(record, if plain == own { NOT_LIVE } else { DAMAGED }, &meant);
        }
        self.withhold_buried(line, Span::new(self.kept_end, line.span.end));
    }

    /// A line of which the span covers only a part.
    fn partial_line(&mut self, line: &Line, record: Option<Record>) {
        let body = self.document.body;
        let inside = self.span.clip(line.span);
        let before = Span::new(line.span.start, inside.start);
        let after = Span::new(inside.end, line.span.end);
        let rest = [before.of(body), after.of(body)].concat();
        let reads_alike = withhold::reads_alike(body, record, &rest);
        match record {
            Some(record) if !reads_alike => {
                if record.value.of(body).iter().copied().any(is_control) {
                    self.altered(record, DAMAGED, &String::from_utf8_lossy(&rest));
                } else {
                    self.keep("", line.span);
                }
            }
            _ if is_blank_or_mark(after.of(body)) => {
                let before = without_comment_mark(body, before);
                if !before.is_empty() {
                    self.keep("", before);
                }
                self.withhold_buried(line, inside);
            }
            _ if is_blank(before.of(body)) => {
                self.withhold_buried(line, inside);
                self.keep(if reads_alike { "" } else { NOT_LIVE }, after);
            }
            _ => {
                self.keep(if reads_alike { "" } else { DAMAGED }, before);
                self.replace(inside, "");
                self.kept_end = after.end;
            }
        }
    }

    /// A directive whose value runs on into the bytes that go.
    fn altered(&mut self, record: Record, prefix: &str, meant: &str) {
        let meant = meant.replace(spelling::is_active, "");
        let mut lines = Vec::new();
        if withhold::reads_alike(self.document.body, Some(record), meant.as_bytes()) {
            lines.push(meant);
        } else {
            lines.extend(withhold::as_google_reads(self.document, record));
            lines.push(format!("{prefix}{meant}"));
        }
        self.keep("", Span::at(record.spelling.start, 0));
        self.replace(record.span(), &lines.join(self.document.line_ending()));
        self.kept_end = record.value.end;
    }

    /// Keeps the directives in `within` that do not start their line, as comments.
    fn withhold_buried(&mut self, line: &Line, within: Span) {
        let document = self.document;
        // After a `#`, a directive is switched off on purpose, unless the `#` is foreign too.
        let comment = line.comment_start.filter(|&start| document.foreign_at(start).is_none());
        let within = Span::new(within.start, comment.unwrap_or(usize::MAX).min(within.end));
        for record in uncommented_records(document.body, within) {
            let mut holders = document.inventory.holders(record.spelling.start);
            // A program that speaks HTTP has a `User-Agent:` string of its own.
            if holders.any(|(payload, _)| payload.format.kind == Kind::Program) {
                continue;
            }
            let end = self.end_of_chunk(record.spelling.start).min(record.value.end);
            let is_whole = end < record.value.end
                || match document.body.get(end) {
                    Some(0) => record.value.of(document.body) != b"/",
                    Some(&next) => next.is_ascii() && !is_control(next),
                    None => true,
                };
            // Text that was put among the rules brings its own directives.
            let is_authors = document.markup.kind.is_some() || document.is_opaque(record.spelling);
            self.keep(
                if is_whole && is_authors { NOT_LIVE } else { DAMAGED },
                Span::new(record.spelling.start, end),
            );
        }
    }

    /// Where the data ends of the payload chunk that holds `offset`, if there is one.
    fn end_of_chunk(&self, offset: usize) -> usize {
        let is_payload =
            self.document.foreign_at(offset).is_some_and(|it| it.kind == RegionKind::Payload);
        let chunk = is_payload.then(|| self.document.inventory.holders(offset).last()).flatten();
        chunk.map(|(_, chunk)| chunk.data.end).filter(|&end| end > offset).unwrap_or(usize::MAX)
    }

    /// Keeps `span` on a line of its own that starts with `prefix`.
    fn keep(&mut self, prefix: &str, span: Span) {
        let gap = Span::new(self.kept_end, span.start);
        let ending = match gap.of(self.document.body) {
            _ if !self.has_kept => "",
            [b'\n', ..] => "\n",
            [b'\r', b'\n', ..] => "\r\n",
            _ => self.document.line_ending(),
        };
        self.replace(gap, &format!("{ending}{prefix}"));
        self.kept_end = span.end;
        self.has_kept = true;
    }

    fn replace(&mut self, span: Span, text: &str) {
        match self.edits.last_mut() {
            _ if span.of(self.document.body) == text.as_bytes() => {}
            Some(last) if last.span == span => last.text += text,
            _ => self.edits.push(Edit::replace(span, text)),
        }
    }
}

/// Whether a line is empty, a comment or a record such as `Crawl-delay`.
fn is_robots_text(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    let is_comment = line.starts_with(b"#") && !line.iter().any(|byte| b"{}<".contains(byte));
    (line.is_empty() || is_comment || starts_with_directive(line)) && spelling::is_plain_line(line)
}

/// Whether a record is meant as a directive. A script may have `allow: true` or `userAgent: ua`.
fn is_plausible(body: &[u8], record: Record) -> bool {
    let value = record.value.of(body);
    match (record.key, value.first()) {
        (Key::Sitemap, _) => value.contains(&b'/'),
        (_, Some(b'/' | b'*')) => true,
        (Key::UserAgent, _) => {
            record.is_well_spelt(body) || !value.iter().any(|byte| b",;(.".contains(byte))
        }
        (_, first) => first.is_none() && record.is_well_spelt(body),
    }
}

fn is_blank_or_mark(text: &[u8]) -> bool {
    text.iter().all(|byte| matches!(byte, b' ' | b'\t' | b'#'))
}

/// `span` without the white space at its end, and without a `#` that would start an empty comment.
fn without_comment_mark(body: &[u8], span: Span) -> Span {
    let trailing = span.of(body).iter().rev().take_while(|&&byte| is_blank_or_mark(&[byte]));
    Span::new(span.start, span.end - trailing.count())
}
