//! Free text: all that is no directive, such as comments, stray lines, markup and what follows a
//! value.

use std::iter;
use std::rc::Rc;

use bstr::ByteSlice;

use super::{Document, View};
use crate::byte_set::ByteSet;
use crate::bytes::{
    self, CONTROLS, first_line, from, is_blank, is_break, is_comment, line_start, until,
};
use crate::parser::{GOOGLE, Key, Line, Record, buried_records};
use crate::span::Span;

/// Starts the comment that a fix makes of a suspicious sitemap.
pub(crate) const SUSPICIOUS: &str = "# suspicious: ";

/// How many bytes of a line are read as the context of something on it.
const MAX_CONTEXT: usize = 256;

/// Free text that no directive interrupts. Only its first line can start after a directive.
#[derive(Clone)]
pub(crate) struct FreeText<'a> {
    pub view: Rc<View<'a>>,
    /// Where it lies in the view. The spans of all methods count from the view's start too.
    pub span: Span,
}

/// Where a [`FreeText`] lies.
#[derive(Clone, Copy, Debug)]
pub(super) struct Location {
    /// An index into [`Document::text_views`].
    pub view: usize,
    pub span: Span,
}

impl Document<'_> {
    /// The free text of all [text views](Self::text_views). It is searched for only once.
    pub(crate) fn free_text(&self) -> impl Iterator<Item = FreeText<'_>> {
        let mut locations = self.free_text_locations();
        let views = locations.last().map_or(0, |last| last.view + 1);
        self.text_views().take(views).enumerate().flat_map(move |(index, view)| {
            let own;
            (own, locations) = locations.split_at(locations.partition_point(|it| it.view <= index));
            let view = Rc::new(view);
            own.iter().map(move |location| FreeText { view: Rc::clone(&view), span: location.span })
        })
    }

    pub(super) fn free_text_locations(&self) -> &[Location] {
        self.free_text.get_or_init(|| self.find_free_text())
    }

    fn find_free_text(&self) -> Vec<Location> {
        let mut locations = Vec::new();
        for (index, view) in self.text_views().enumerate() {
            let spans = find(view.bytes, self.lines_of(&view));
            locations.extend(spans.map(|span| Location { view: index, span }));
        }
        locations
    }
}

impl<'a> FreeText<'a> {
    /// All of a view that has no directives, such as a web page.
    pub fn whole(view: View<'a>) -> Self {
        Self { span: Span::at(0, view.bytes.len()), view: Rc::new(view) }
    }

    pub fn bytes(&self) -> &'a [u8] {
        self.get(self.span)
    }

    /// The bytes of the view at `span`.
    pub fn get(&self, span: Span) -> &'a [u8] {
        span.of(self.view.bytes)
    }

    /// The bytes of the view up to the end of this text.
    pub fn up_to_end(&self) -> &'a [u8] {
        until(self.view.bytes, self.span.end)
    }

    /// The offset of each `<`.
    pub fn angles(&self) -> impl Iterator<Item = usize> {
        memchr::memchr_iter(b'<', self.bytes()).map(|at| self.span.start + at)
    }

    pub fn is_in_page(&self, span: Span) -> bool {
        self.view.page.is_some_and(|page| page.contains(span.start))
    }

    /// The lines of `within` that are not blank, without their endings.
    pub fn lines(&self, within: Span) -> impl Iterator<Item = Span> + use<'a> {
        let (text, mut start) = (self.view.bytes, within.start);
        iter::from_fn(move || {
            while start < within.end {
                let line = Span::at(start, first_line(Span::new(start, within.end).of(text)).len());
                start = line.end + 1;
                if !is_blank(line.of(text)) {
                    return Some(line);
                }
            }
            None
        })
    }

    /// What comes shortly before `offset` on its line, a directive included.
    pub fn line_before(&self, offset: usize) -> &'a [u8] {
        let before = self.get(Span::new(offset.saturating_sub(MAX_CONTEXT), offset));
        from(before, line_start(before, before.len()))
    }

    /// Whether the byte at `offset` is in a comment.
    pub fn is_in_comment(&self, offset: usize) -> bool {
        let before = self.line_before(offset);
        is_comment(before) || (bytes::starts_with_directive(before) && before.contains(&b'#'))
    }

    /// Whether the words of a comment lead up to `offset`, so that what is there is being quoted.
    pub fn follows_prose(&self, offset: usize) -> bool {
        let before = self.line_before(offset);
        let words = before.split(|&byte| byte == b' ').rev().skip(1).take_while(|it| *it != b"#");
        let is_word = |word: &&[u8]| word.len() > 1 && word.iter().all(u8::is_ascii_alphabetic);
        self.is_in_comment(offset)
            && before.find_byteset(";{").is_none()
            && words.filter(is_word).count() >= 2
    }

    /// `span` with the `#` that opens it, if the comment holds nothing else.
    pub fn with_comment_mark(&self, span: Span) -> Span {
        let before = self.get(Span::new(self.span.start, span.start));
        let marks = before.iter().rev().take_while(|byte| matches!(byte, b'#' | b' ' | b'\t'));
        let before = until(before, before.len() - marks.count());
        let after = first_line(self.get(Span::at(span.end, MAX_CONTEXT).clip(self.span)));
        if before.last().is_none_or(|&byte| is_break(byte)) && is_blank(after) {
            return Span::new(self.span.start + before.len(), span.end + after.len());
        }
        span
    }

    /// `span` with the rest of its first and last line, as far as those are free text.
    pub fn whole_lines(&self, span: Span) -> Span {
        let before = self.get(Span::new(self.span.start, span.start));
        let after = first_line(self.get(Span::new(span.end, self.span.end)));
        Span::new(self.span.start + line_start(before, before.len()), span.end + after.len())
    }

    /// `span`, less the directives that are glued to its end.
    pub fn without_directives(&self, span: Span) -> Span {
        without_directives(self.view.bytes, span)
    }
}

/// Joins the free text of `lines` wherever no directive lies in between.
fn find(text: &[u8], lines: impl Iterator<Item = Line>) -> impl Iterator<Item = Span> {
    let mut pieces = lines.filter_map(|line| on_line(text, &line)).peekable();
    iter::from_fn(move || {
        let mut span = pieces.next()?;
        let mut is_all_comments = is_comment(span.of(text));
        while let Some(next) = pieces.next_if(|it| is_blank(Span::new(span.end, it.start).of(text)))
        {
            span.end = next.end;
            is_all_comments &= is_comment(next.of(text));
        }
        Some(if is_all_comments { span } else { without_directives(text, span) })
    })
}

fn on_line(text: &[u8], line: &Line) -> Option<Span> {
    let start = match line.record.filter(|record| is_directive(text, record)) {
        Some(record) => end_of_value(text, record),
        None => end_of_disabled_sitemap(text, line).unwrap_or(line.seen.start),
    };
    Some(Span::new(start, line.span.end)).filter(|span| !is_blank(span.of(text)))
}

/// A sitemap's URL does not become free text when a fix turns its line into a comment.
fn end_of_disabled_sitemap(text: &[u8], line: &Line) -> Option<usize> {
    let comment = line.comment().filter(|_| line.content.is_empty())?;
    let directive = comment.of(text).strip_prefix(SUSPICIOUS.as_bytes())?;
    let record = GOOGLE.lines(directive).next()?.record?;
    let is_sitemap = record.key == Key::Sitemap && is_directive(directive, &record);
    is_sitemap.then(|| comment.start + SUSPICIOUS.len() + end_of_value(directive, record))
}

/// Google also takes a sentence that starts with "Allow" for a rule.
pub(super) fn is_directive(text: &[u8], record: &Record) -> bool {
    match record.key {
        Key::Other => bytes::starts_with_directive(record.span().of(text)),
        key => record.spelling.len() <= key.name().len() + 2,
    }
}

/// The end of the single word that a value should be. A rule that is a sentence has no such word.
fn end_of_value(text: &[u8], record: Record) -> usize {
    const ENDS_WORD: ByteSet = CONTROLS.with(b" <");
    /// The first byte of each of the invisible tag characters.
    const TAG_CHARACTER: u8 = 0xf3;
    let value = record.value.of(text);
    let word = until(value, ENDS_WORD.find(value).unwrap_or(value.len()));
    let len = word.find_byte(TAG_CHARACTER).unwrap_or(word.len());
    let is_path = matches!(value.first(), Some(b'/' | b'*'))
        || bytes::starts_with_ignore_case(value, b"http");
    let is_sentence = len < value.len() && record.key.is_rule() && !is_path;
    record.value.start + if is_sentence { 0 } else { len }
}

fn without_directives(text: &[u8], span: Span) -> Span {
    let last_line = Span::new(span.start + line_start(span.of(text), span.len()), span.end);
    // The last directives on the line that only white space separates.
    let mut glued: Option<Span> = None;
    for record in buried_records(text, last_line) {
        let adjoins = |run: &Span| is_blank(Span::new(run.end, record.spelling.start).of(text));
        glued = Some(glued.filter(adjoins).map_or(record.span(), |run| run.join(record.span())));
    }
    let Some(glued) = glued else { return span };
    let before = Span::new(last_line.start, glued.start).of(text);
    let after = Span::new(glued.end, last_line.end).of(text);
    let ends_line = is_blank(after) || is_comment(after);
    let is_word_of_comment = is_comment(before) && before.ends_with(b" ");
    if ends_line && !is_word_of_comment { Span::new(span.start, glued.start) } else { span }
}

/// A line without the comment marks and white space around it.
pub(crate) fn uncommented(line: &[u8]) -> &[u8] {
    let marks = line.iter().take_while(|byte| matches!(byte, b'#' | b' ' | b'\t')).count();
    from(line, marks).trim_ascii_end()
}
