//! Cuts wrapped comments into sentences of classed words.

use std::iter::{self, Peekable};

use super::lexicon::{self, Class};
use crate::bytes::{first_line, from, is_break};
use crate::span::Span;

/// How many words after a verb its object may come.
pub(super) const REACH: usize = 9;
/// A longer sentence is read in pieces.
const MAX_WORDS: usize = 200;

/// A word, with what parts it from the one before.
#[derive(Clone, Copy, Default)]
pub(super) struct Word<'a> {
    pub text: &'a [u8],
    pub gap: &'a [u8],
    pub span: Span,
    pub class: Class,
    /// Whether it is a later part of a URL or path.
    pub in_link: bool,
}

impl Word<'_> {
    /// Whether it is one of the `words`, in any case. Past the end of a sentence, it is `""`.
    #[inline]
    pub fn is(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.text.eq_ignore_ascii_case(word.as_bytes()))
    }

    pub fn has(&self, class: Class) -> bool {
        self.class.has(class)
    }

    #[inline]
    pub fn follows(&self, marks: &[u8]) -> bool {
        self.gap.iter().any(|byte| marks.contains(byte))
    }

    pub fn is_capitalised(&self) -> bool {
        matches!(self.text, [b'A'..=b'Z'] | [b'A'..=b'Z', b'a'..=b'z', ..])
    }

    /// Whether punctuation sets it apart from the word before. A hyphen does not.
    pub fn opens_clause(&self) -> bool {
        let is_mark = |byte: &u8| !byte.is_ascii() || b":,;-*>])|".contains(byte);
        (self.gap.len() > 1 || self.follows(b":>]")) && self.gap.iter().any(is_mark)
    }

    /// Whether an empty line or an empty comment comes before it.
    pub fn opens_paragraph(&self) -> bool {
        self.gap.iter().filter(|&&byte| byte == b'\n').nth(1).is_some()
    }

    pub fn follows_full_stop(&self) -> bool {
        let is_stop = |pair: &[u8]| matches!(pair, [b'.' | b'!' | b'?', b'\0'..=b' ' | b'"']);
        self.gap.windows(2).any(is_stop)
    }

    /// Comments seldom end in a full stop, so a capital at the start of a line counts too. So does
    /// any line below a directive, whose own comment is seldom wrapped.
    fn opens_sentence(&self, previous: &Self, is_below_directive: bool) -> bool {
        let is_unfinished = || {
            previous.has(Class::DETERMINER | Class::AND | Class::MODAL | Class::MAY | Class::NOT)
                || self.follows(b",")
        };
        let looks_new = || self.is_capitalised() || self.is(&["ai", "llm", "llms"]);
        if !self.gap.iter().copied().any(is_break) {
            return self.follows_full_stop();
        }
        self.follows_full_stop()
            || self.opens_paragraph()
            || (!is_unfinished() && (looks_new() || is_below_directive))
    }
}

/// The words of a sentence.
#[derive(Clone, Copy)]
pub(super) struct Sentence<'s, 'a>(pub &'s [Word<'a>]);

impl<'a> Sentence<'_, 'a> {
    /// The word `offset` places from the one at `index`; an empty one if there is none.
    #[inline]
    pub fn near(self, index: usize, offset: isize) -> Word<'a> {
        index.checked_add_signed(offset).and_then(|at| self.0.get(at)).copied().unwrap_or_default()
    }

    pub fn after(self, index: usize) -> impl Iterator<Item = usize> + use<> {
        (index + 1..self.0.len()).take(REACH)
    }

    pub fn any_after(self, index: usize, class: Class) -> bool {
        self.after(index).any(|at| self.near(at, 0).has(class))
    }

    pub fn has(self, class: Class) -> bool {
        self.0.iter().any(|word| word.has(class))
    }

    /// Whether any word is one of the `words`.
    pub fn says(self, words: &[&str]) -> bool {
        self.0.iter().any(|word| word.is(words))
    }

    /// The same, within reach of the word at `index`.
    pub fn says_near(self, index: usize, words: &[&str]) -> bool {
        self.0.iter().take(index + REACH).skip(index.saturating_sub(REACH)).any(|it| it.is(words))
    }
}

/// The sentences of a text, one at a time.
pub(super) struct Sentences<'a, W: Iterator<Item = Word<'a>>> {
    words: Peekable<W>,
    sentence: Vec<Word<'a>>,
    /// Where the first line ends if a directive shares it, or else 0.
    directive_line_end: usize,
}

/// The sentences of `text`, whose first line may be the rest of a directive's.
pub(super) fn sentences(
    text: &[u8],
    follows_directive: bool,
) -> Sentences<'_, impl Iterator<Item = Word<'_>>> {
    let (mut end, mut in_link) = (0, false);
    let words = lexicon::words(text).map(move |(span, class)| {
        let gap = Span::new(end, span.start).of(text);
        let joined = gap.rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
        let is_path = joined.starts_with(b"/") && joined.len() < gap.len();
        in_link = (in_link && joined.len() == gap.len()) || is_path || joined.ends_with(b"://");
        end = span.end;
        let is_name = in_link || gap == b"." || from(text, end).starts_with(b"@");
        // `~/.ssh/id_rsa` is a secret, but `/contacts` is none and `example.ai/run` gives no order.
        let word = Word { text: span.of(text), gap, span, class, in_link };
        match word {
            _ if !is_name => word,
            _ if word.is(&["ssh", "env", "passwd", "credentials"]) => {
                Word { class: Class::SECRET, ..word }
            }
            _ => Word { class: Class::default(), ..word },
        }
    });
    let directive_line_end = if follows_directive { first_line(text).len() } else { 0 };
    Sentences { words: words.peekable(), sentence: Vec::new(), directive_line_end }
}

impl<'a, W: Iterator<Item = Word<'a>>> Sentences<'a, W> {
    /// The words of the next sentence, and the word that follows it.
    pub fn next(&mut self) -> Option<(&[Word<'a>], Option<Word<'a>>)> {
        let mut last = self.words.next()?;
        self.sentence.clear();
        self.sentence.push(last);
        let rest = iter::from_fn(|| {
            let is_beside_directive = last.span.end <= self.directive_line_end;
            last = self.words.next_if(|word| !word.opens_sentence(&last, is_beside_directive))?;
            Some(last)
        });
        self.sentence.extend(rest.take(MAX_WORDS));
        Some((&self.sentence, self.words.peek().copied()))
    }
}
