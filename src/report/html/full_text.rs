//! The whole text of lines that the page otherwise shortens, so that nothing injected stays unread.

use crate::bytes::{first_line, from, line_start};
use crate::document::{Document, LineNumbers};
use crate::report::fold::fold;
use crate::span::Span;
use crate::words;

/// How many bytes of a page all such text may take.
const BUDGET: usize = 1 << 20;

/// What the markup around a line takes, and the most that one character does.
const LINE_MARKUP: usize = 40;
const LONGEST_ESCAPE: usize = r"\u{10ffff}".len();

#[derive(Default)]
pub struct FullText {
    pub lines: Vec<TextLine>,
    /// The line at which the room ran out.
    pub cut_at: Option<usize>,
}

pub struct TextLine {
    pub number: usize,
    /// Escaped and folded. Empty for binary data.
    pub text: String,
    /// Whether links to its line lead here.
    pub is_anchor: bool,
    is_binary: bool,
    /// How many lines after it are the same.
    repeats: usize,
}

impl FullText {
    /// Makes links to the lines after this one lead here.
    pub fn anchored_after(mut self, number: usize) -> Self {
        self.lines.iter_mut().for_each(|line| line.is_anchor = line.number > number);
        self
    }
}

impl TextLine {
    /// What is said in place of binary data or of repeats.
    pub fn remark(&self) -> Option<String> {
        match (self.is_binary, self.repeats) {
            (false, 0) => None,
            (true, more) => Some(format!("{} of binary data", words::count(more + 1, "line"))),
            (false, more) if self.text.is_empty() => {
                Some(words::count(more + 1, "empty line").to_string())
            }
            (false, more) => Some(format!("and {} like it", words::count(more, "line"))),
        }
    }
}

/// Hands out the room that a page has for such text.
pub struct Reader<'a> {
    document: &'a Document<'a>,
    numbers: LineNumbers<'a>,
    room: usize,
    /// Whether some text did not fit.
    pub has_cut: bool,
}

impl<'a> Reader<'a> {
    pub fn new(document: &'a Document<'a>) -> Self {
        Self { document, numbers: document.line_numbers(), room: BUDGET, has_cut: false }
    }

    /// The lines that the sorted `spans` touch. They get half the room that is left, so that one
    /// long passage cannot hide those after it.
    pub fn read(&mut self, spans: impl IntoIterator<Item = Span>) -> FullText {
        let (mut text, reserved, mut start) = (FullText::default(), self.room / 2, 0);
        let mut previous = None;
        for span in spans {
            let skipped = Span::new(start, span.start.max(start)).of(self.document.body);
            start += line_start(skipped, skipped.len());
            let mut number = self.numbers.at(start);
            while start < span.end {
                let (line, next) = self.line_at(start);
                let content = self.legible(line);
                if let Some(last) =
                    text.lines.last_mut().filter(|_| previous == Some((content, start)))
                {
                    last.repeats += 1;
                } else if !self.add(&mut text, number, content, reserved) {
                    self.has_cut = true;
                    return FullText { cut_at: Some(number), ..text };
                }
                (previous, start, number) = (Some((content, next)), next, number + 1);
            }
        }
        text
    }

    /// The line without its ending, and where the next one starts.
    fn line_at(&self, start: usize) -> (Span, usize) {
        let body = self.document.body;
        let line = Span::at(start, first_line(from(body, start)).len());
        (line, line.end + if from(body, line.end).starts_with(b"\r\n") { 2 } else { 1 })
    }

    /// The bytes of a line, unless it is all within binary data and is no text.
    fn legible(&self, line: Span) -> Option<&'a [u8]> {
        let bytes = line.of(self.document.body);
        let region = self.document.foreign_at(line.start);
        let is_opaque = region.is_some_and(|it| it.kind.is_opaque() && it.span.covers(line));
        let is_text = || bytes.len() >= 8 && bytes.iter().all(|byte| matches!(byte, b' '..=b'~'));
        (!is_opaque || is_text()).then_some(bytes)
    }

    /// Adds as much of a line as fits, and returns whether all of it did.
    fn add(
        &mut self,
        text: &mut FullText,
        number: usize,
        content: Option<&[u8]>,
        reserved: usize,
    ) -> bool {
        let Some(room) = self.room.checked_sub(reserved + LINE_MARKUP) else { return false };
        let line = content.unwrap_or_default();
        let mut folded = fold(line, room);
        if size_as_markup(&folded.text) > room {
            folded = fold(line, room / LONGEST_ESCAPE);
        }
        self.room = self.room.saturating_sub(LINE_MARKUP + size_as_markup(&folded.text));
        let is_binary = content.is_none();
        text.lines.push(TextLine {
            number,
            text: folded.text,
            is_anchor: false,
            is_binary,
            repeats: 0,
        });
        !folded.is_cut
    }
}

fn size_as_markup(text: &str) -> usize {
    text.len() + text.matches(['"', '\'', '<', '>', '&']).count() * ("&#34;".len() - 1)
}
