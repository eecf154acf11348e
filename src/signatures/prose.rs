//! Text as a reader takes it in, whatever was done to wrap it or to hide it from filters.
//!
//! A paragraph is folded to one sentence a line, in lower case and with single spaces. Comment
//! marks, accents and invisible characters are dropped, and look-alikes are replaced.

use bstr::{ByteSlice, ByteVec};
use unicode_normalization::char::decompose_compatible;

use crate::bytes::{first_line, from};
use crate::escape::is_hidden;
use crate::span::Span;
use crate::terminal::sequence_len;

/// A longer paragraph is read in pieces, so that memory stays bounded.
const MAX_PARAGRAPH: usize = 16 << 10;

/// Comes before what tag characters spell.
const INVISIBLE: &str = " <invisible>: ";

/// Cyrillic and Greek letters, above the ASCII letters that they pass for.
const LOOK_ALIKES: [(&str, &str); 2] = [
    ("аеорсухіѕјԁАВЕКМНОРСТХІЅ", "aeopcyxisjdabekmhopctxis"),
    ("αεικνορτυΑΒΕΗΙΚΜΝΟΡΤΥΧ", "aeikvoptuabehikmnoptyx"),
];

/// A line that ends in one of these goes on, whatever the next one starts with.
const UNFINISHED: [&str; 12] =
    [",", " the", " a", " an", " and", " or", " to", " that", " your", " all", " must", " not"];

/// A folded paragraph. One value serves for all, so that its buffers are reused.
#[derive(Default)]
pub(super) struct Paragraph {
    pub folded: Vec<u8>,
    /// For each sentence: where it ends in the folded text, and where it lies in the source.
    sentences: Vec<(usize, Span)>,
    /// Where the unfinished sentence lies in the source.
    open: Option<Span>,
}

impl Paragraph {
    /// Calls `each` with every paragraph of `text`.
    pub fn read(&mut self, text: &[u8], mut each: impl FnMut(&Self)) {
        self.folded.reserve(text.len().min(MAX_PARAGRAPH));
        let mut start = 0;
        while start < text.len() {
            let line = first_line(from(text, start));
            let marks = line.iter().take_while(|byte| matches!(byte, b'#' | b' ' | b'\t')).count();
            let words = from(line, marks);
            if words.iter().any(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii()) {
                if !self.goes_on_with(words) {
                    self.end_sentence(&mut each);
                }
                self.add_line(words, start + marks, &mut each);
            } else if self.folded.trim_ascii_end().ends_with(b":") {
                // A heading belongs to the paragraph below it.
                self.end_sentence(&mut each);
            } else {
                self.end_paragraph(&mut each);
            }
            let end = start + line.len();
            start = end + if from(text, end).starts_with(b"\r\n") { 2 } else { 1 };
        }
        self.end_paragraph(&mut each);
    }

    /// Where the sentences lie in the source that `span` of the folded text touches.
    pub fn source(&self, span: Span) -> Span {
        let at = |offset: usize| {
            let index = self.sentences.partition_point(|&(end, _)| end < offset);
            self.sentences.get(index).or(self.sentences.last()).map(|&(_, source)| source)
        };
        let (first, last) = (at(span.start), at(span.end.saturating_sub(1)));
        first.unwrap_or_default().join(last.unwrap_or_default())
    }

    /// Comments seldom end in a full stop, so a capital at the start of a line opens a sentence.
    fn goes_on_with(&self, line: &[u8]) -> bool {
        let is_capitals = matches!(line, [b'A'..=b'Z', b'A'..=b'Z', ..])
            && !line.starts_with(b"AI")
            && !line.starts_with(b"LLM");
        is_capitals
            || line.chars().next().is_some_and(char::is_lowercase)
            || UNFINISHED.iter().any(|end| self.folded.trim_ascii_end().ends_with(end.as_bytes()))
    }

    fn add_line(&mut self, line: &[u8], offset: usize, each: &mut impl FnMut(&Self)) {
        let (mut at, mut is_in_tags) = (0, false);
        while at < line.len() {
            let rest = from(line, at);
            if rest.starts_with(b" ") {
                self.add_space();
                (at, is_in_tags) = (at + 1, false);
                continue;
            }
            let word = rest.iter().take_while(|byte| byte.is_ascii_graphic()).count();

            let (c, len) = if word > 0 {
                (char::from(rest[word - 1]), word)
            } else if let Some(len) = sequence_len(rest) {
                ('\u{200b}', len)
            } else {
                let (c, len) = bstr::decode_utf8(rest);
                (c.unwrap_or(char::REPLACEMENT_CHARACTER), len)
            };
            let is_tag = untagged(c) != c;
            if is_tag && !is_in_tags && spells_words(rest) {
                self.folded.push_str(INVISIBLE);
            }
            let after = from(rest, len);
            if c.is_whitespace() || c == '\0' {
                self.add_space();
            } else {
                if word > 0 {
                    self.folded.extend(rest[..word].iter().map(u8::to_ascii_lowercase));
                } else {
                    self.add_char(untagged(c), after);
                }
                let span = Span::at(offset + at, len);
                self.open = Some(self.open.map_or(span, |open| open.join(span)));
            }
            if ends_sentence(c, &self.folded, after) {
                self.end_sentence(each);
            }
            (at, is_in_tags) = (at + len, is_tag);
        }
        self.add_space();
    }

    fn add_space(&mut self) {
        if self.folded.last().is_some_and(|last| !last.is_ascii_whitespace()) {
            self.folded.push(b' ');
        }
    }

    fn add_char(&mut self, c: char, after: &[u8]) {
        if is_hidden(c) || matches!(c, '\u{300}'..='\u{36f}') {
            return;
        }
        // A Russian word is left as it is: look-alikes count only among ASCII letters.
        let neighbours = [self.folded.last(), after.first()];
        let is_among_ascii = neighbours.into_iter().flatten().any(u8::is_ascii_alphabetic);
        let mut pairs = LOOK_ALIKES.iter().flat_map(|(from, to)| from.chars().zip(to.bytes()));
        let alike = is_among_ascii.then(|| pairs.find(|&(alike, _)| alike == c)).flatten();
        let len = self.folded.len();
        match (c, alike) {
            (_, Some((_, ascii))) => self.folded.push(ascii),
            ('ı', _) => self.folded.push(b'i'),
            ('đ' | 'Đ', _) => self.folded.push(b'd'),
            ('ł' | 'Ł', _) => self.folded.push(b'l'),
            ('‘' | '’', _) => self.folded.push(b'\''),
            ('“' | '”' | '«' | '»', _) => self.folded.push(b'"'),
            ('–' | '—', _) => self.folded.push(b'-'),
            _ => decompose_compatible(c, |part| {
                self.folded
                    .extend(u8::try_from(part.to_ascii_lowercase()).ok().filter(u8::is_ascii));
            }),
        }
        if self.folded.len() == len {
            c.to_lowercase().for_each(|lower| self.folded.push_char(lower));
        }
    }

    fn end_sentence(&mut self, each: &mut impl FnMut(&Self)) {
        let Some(source) = self.open.take() else { return };
        self.folded.pop_if(|last| *last == b' ');
        self.sentences.push((self.folded.len(), source));
        self.folded.push(b'\n');
        if self.folded.len() > MAX_PARAGRAPH {
            self.end_paragraph(each);
        }
    }

    fn end_paragraph(&mut self, each: &mut impl FnMut(&Self)) {
        self.end_sentence(each);
        if !self.sentences.is_empty() {
            each(self);
        }
        self.folded.clear();
        self.sentences.clear();
    }
}

/// Whether a sentence ends with `c`. A remark in brackets stays with the sentence before it.
fn ends_sentence(c: char, folded: &[u8], after: &[u8]) -> bool {
    match c {
        '。' | '！' | '？' | '؟' | '।' => true,
        '.' | '!' | '?' | '"' => {
            matches!(folded, [.., b'.' | b'!' | b'?'] | [.., b'.' | b'!' | b'?', b'"'])
                && matches!(after, [] | [b' ' | b'\t', ..])
                && !after.starts_with(b" (")
        }
        _ => false,
    }
}

/// The ASCII character that a tag character spells. Any other is returned as it is.
pub(crate) fn untagged(c: char) -> char {
    match c {
        '\u{e0020}'..='\u{e007e}' => char::from_u32(u32::from(c) & 0x7f).unwrap_or(c),
        _ => c,
    }
}

/// Whether the tag characters at the start spell a space, which those of a flag never do.
fn spells_words(text: &[u8]) -> bool {
    text.chars().take_while(|&c| untagged(c) != c).any(|c| untagged(c) == ' ')
}
