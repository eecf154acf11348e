//! The one engine: finds the literals in a text, then runs only the patterns that can match it.

use bstr::ByteSlice;

use super::prose::Paragraph;
use super::{Definitions, Place, Signature, Signatures};
use crate::bytes::{first_line, from, line_start};
use crate::span::Span;

/// Where a signature matches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Match<'s> {
    pub signature: &'s Signature,
    /// The group named `value`, or else the whole match. In prose, its sentences.
    pub span: Span,
    /// Its lines. In prose, its paragraph.
    pub block: Span,
}

/// Searches any number of texts. It allocates only once it has something to look at.
pub(crate) struct Searcher<'s> {
    candidates: Candidates<'s>,
    paragraph: Paragraph,
}

/// Runs the signatures that a text can match.
struct Candidates<'s> {
    signatures: &'s Signatures,
    /// For each signature, a bit for each clause that was found.
    found: Vec<u32>,
    uses_prefilter: bool,
}

impl<'s> Searcher<'s> {
    pub fn new(signatures: &'s Signatures) -> Self {
        let candidates = Candidates { signatures, found: Vec::new(), uses_prefilter: true };
        Self { candidates, paragraph: Paragraph::default() }
    }

    /// Runs every pattern on every text.
    pub fn without_prefilter(mut self) -> Self {
        self.candidates.uses_prefilter = false;
        self
    }

    /// Calls `each` with the matches in `text` of the signatures that apply to `place`.
    #[inline]
    pub fn search(&mut self, place: Place, text: &[u8], mut each: impl FnMut(Match<'s>)) {
        let Self { candidates, paragraph } = self;
        if place != Place::Prose {
            return candidates.search(place, text, &mut |found, _| each(found));
        }
        paragraph.read(text, |paragraph| {
            candidates.search(place, &paragraph.folded, &mut |found, context| {
                // A greeting belongs to the sentence right after it.
                let start = context.filter(|it| it.end + 1 >= found.block.start);
                let span = paragraph.source(start.map_or(found.span, |it| it.join(found.span)));
                let block = paragraph.source(Span::at(0, paragraph.folded.len()));
                each(Match { span, block, ..found });
            });
        });
    }
}

/// Takes a match, and the lines of its first `with`.
type Sink<'f, 's> = &'f mut dyn FnMut(Match<'s>, Option<Span>);

impl<'s> Candidates<'s> {
    #[inline]
    fn search(&mut self, place: Place, text: &[u8], each: Sink<'_, 's>) {
        let (signatures, index) = (self.signatures, &self.signatures.indexes[place as usize]);
        let mut run = |at: usize| {
            let definitions = signatures.definitions();
            run(definitions, &definitions.signatures[at], text, each);
        };
        if self.uses_prefilter {
            index.for_each_candidate(text, &mut self.found, run);
        } else {
            index.rows.iter().for_each(|row| run(row.signature));
        }
    }
}

#[inline(never)]
fn run<'s>(
    definitions: &'s Definitions,
    signature: &'s Signature,
    text: &[u8],
    each: Sink<'_, 's>,
) {
    let regex = definitions.regex(signature.pattern);
    let is_excused = |span: Span| {
        signature.unless.iter().any(|&unless| definitions.regex(unless).is_match(span.of(text)))
    };
    let has_value = regex.capture_names().any(|name| name == Some("value"));
    let mut conditions = Vec::new();
    // Each line is judged once, however many matches it has.
    let (mut block, mut context, mut stands) = (Span::default(), None, false);
    for found in regex.find_iter(text) {
        let mut span = Span::from(found.range());
        if !block.covers(span) {
            block = lines_around(text, span);
            let unstarted = signature.with.iter().skip(conditions.len());
            conditions.extend(unstarted.map(|&with| {
                let matches = definitions.regex(with).find_iter(text);
                Condition::new(text, matches.map(|it| Span::from(it.range())))
            }));
            let is_line_excused = |line| !has_value && is_excused(line);
            let are_met = conditions.iter_mut().all(|it| it.advance(block, &is_line_excused));
            context = conditions.first().and_then(|it| it.latest);
            stands = are_met && !is_line_excused(block);
        }
        if has_value && stands {
            let value = regex.captures_at(text, span.start).and_then(|it| it.name("value"));
            let Some(value) = value.map(|it| Span::from(it.range())) else { continue };
            if is_excused(value) {
                continue;
            }
            span = value;
        }
        if stands {
            each(Match { signature, span, block }, context);
        }
    }
}

/// A `with`, followed down the text.
struct Condition<'t, M: Iterator<Item = Span>> {
    text: &'t [u8],
    matches: std::iter::Peekable<M>,
    /// The last lines in a row on which it has matched so far.
    latest: Option<Span>,
    is_met: bool,
}

impl<'t, M: Iterator<Item = Span>> Condition<'t, M> {
    fn new(text: &'t [u8], matches: M) -> Self {
        Self { text, matches: matches.peekable(), latest: None, is_met: false }
    }

    /// Returns whether it matches in `block` or above, on a line that is not excused.
    fn advance(&mut self, block: Span, is_excused: &impl Fn(Span) -> bool) -> bool {
        while let Some(found) = self.matches.next_if(|it| it.start < block.end) {
            if !self.latest.is_some_and(|line| line.covers(found)) {
                let line = lines_around(self.text, found);
                let above = self.latest.filter(|it| self.is_met && it.end + 1 == line.start);
                self.latest = Some(above.map_or(line, |it| it.join(line)));
                self.is_met = !is_excused(line);
            }
        }
        self.is_met
    }
}

fn lines_around(text: &[u8], span: Span) -> Span {
    let end = span.start + span.of(text).trim_end_with(|c| matches!(c, '\n' | '\r')).len();
    Span::new(line_start(text, span.start), end + first_line(from(text, end)).len())
}
