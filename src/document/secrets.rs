//! The masking of secrets.
//!
//! A report is made from a copy of the document in which every secret is overwritten with as many
//! `x`. No check or renderer has to know about secrets, and all offsets stay the same.

use std::collections::BTreeSet;
use std::ops::Bound;

use aho_corasick::{AhoCorasick, MatchKind};
use bstr::{ByteSlice, ByteVec};

use super::{Document, Place};
use crate::bytes::{from, until};
use crate::digest::sha256;
use crate::parser::GOOGLE;
use crate::policy::Policy;
use crate::signatures::{self, SECRET, Searcher, Signatures};
use crate::span::Span;

/// How many different values are looked for outside the places where they were found.
const MAX_VALUES: usize = 4096;
/// How much of each value is looked for.
const MAX_VALUE: usize = 256;
/// A shorter value may be a common word, so in the body it is masked only where it was found.
const MIN_DISTINCTIVE: usize = 8;

/// The secrets of a body. It has no `Debug` form that shows them.
#[derive(Clone, Default)]
pub(crate) struct Secrets {
    /// Where they lie in the body.
    spans: Vec<Span>,
    /// Their words, which are the lines of a private key.
    values: BTreeSet<Vec<u8>>,
}

impl std::fmt::Debug for Secrets {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Secrets").field("spans", &self.spans).finish_non_exhaustive()
    }
}

impl Secrets {
    pub fn of(document: &Document<'_>) -> Self {
        let mut secrets = Self::default();
        secrets.add_those_of(document);
        secrets
    }

    pub fn add_those_of(&mut self, document: &Document<'_>) {
        for hits in [document.built_in_hits().of(SECRET), document.own_hits.of(SECRET)] {
            document.for_each_area(hits, |text, hits| {
                // Compressed bytes show nothing, and may hold live rules.
                let is_packed = |source: &Span| match text.view.place {
                    Place::Layer(_) => document
                        .inventory
                        .holders(source.start)
                        .any(|(payload, _)| !payload.is_decoded()),
                    place => matches!(place, Place::CompressedPart { .. }),
                };
                for hit in hits {
                    let source = Some(text.view.to_body(hit.span));
                    self.add(text.get(hit.span), source.filter(|source| !is_packed(source)));
                }
            });
        }
        // No check reads the cut line of an incomplete file, but a report may show it.
        let cut = document.whole_lines().len();
        if let line @ [_, ..] = from(document.body, cut) {
            for span in find_in(line) {
                self.add(span.of(line), Some(span.shift(cut)));
            }
        }
    }

    fn add(&mut self, value: &[u8], span: Option<Span>) {
        self.spans.extend(span);
        let words = value.split(|&byte| !is_masked(byte)).filter(|word| word.len() > 3);
        let pieces = words.flat_map(|word| word.chunks(MAX_VALUE)).map(<[u8]>::to_vec);
        self.values.extend(pieces.take(MAX_VALUES.saturating_sub(self.values.len())));
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty() && self.values.is_empty()
    }

    /// A copy of the body in which they are masked, also where they are repeated.
    pub fn masked_body(&self, body: &[u8]) -> Vec<u8> {
        let search = self.search_for_repeats();
        let repeats = search.find_iter(body).map(|found| Span::from(found.range()));
        let mut masked = body.to_vec();
        for span in Span::coalesce(repeats.chain(self.spans.iter().copied()).collect(), |_| false) {
            mask(masked.get_mut(span.start..span.end).unwrap_or_default());
        }
        masked
    }

    /// Masks them in text from elsewhere, such as a request in a log.
    pub fn mask_repeats(&self, text: &mut [u8]) {
        mask_all(&self.search_for_repeats(), text);
    }

    fn search_for_repeats(&self) -> AhoCorasick {
        search_for(self.values.iter().filter(|value| {
            value.len() >= MIN_DISTINCTIVE && !value.iter().all(u8::is_ascii_lowercase)
        }))
    }

    /// Masks them in words that were written about the unmasked body, where an excerpt may end in
    /// the middle of one.
    pub fn mask_words(&self, text: &mut [u8]) {
        mask_all(&search_for(&self.values), text);
        for end in text.find_iter("…").collect::<Vec<_>>() {
            let mut starts = end.saturating_sub(MAX_VALUE)..end;
            if let Some(start) = starts.find(|&start| self.has_value_from(&text[start..end])) {
                mask(&mut text[start..end]);
            }
        }
    }

    fn has_value_from(&self, start: &[u8]) -> bool {
        let mut later = self.values.range::<[u8], _>((Bound::Included(start), Bound::Unbounded));
        later.next().is_some_and(|value| value.starts_with(start))
    }
}

/// A message that a check has decoded by itself, with the secrets in it masked.
pub(crate) fn without_secrets(message: &str) -> String {
    let mut masked = message.as_bytes().to_vec();
    for span in find_in(message.as_bytes()) {
        mask(&mut masked[span.start..span.end]);
    }
    masked.into_string_lossy()
}

/// Where the built-in signatures find secrets in free text.
fn find_in(text: &[u8]) -> Vec<Span> {
    let mut spans = Vec::new();
    Searcher::new(Signatures::built_in()).search(signatures::Place::Text, text, |found| {
        spans.extend((found.signature.code == SECRET).then_some(found.span));
    });
    spans
}

impl<'a> Document<'a> {
    /// The bytes as they came, even if the secrets in [`body`](Self::body) are masked. Hashes and
    /// verdicts come from these; nothing of them may be shown.
    pub fn unmasked_body(&self) -> &'a [u8] {
        self.unmasked.unwrap_or(self.body)
    }

    /// Whether [`body`](Self::body) is a masked copy.
    pub(crate) const fn is_masked(&self) -> bool {
        self.unmasked.is_some()
    }

    /// Whether `text` may have been made from a masked part of the body.
    pub(crate) fn may_hold_mask(&self, text: &str) -> bool {
        self.is_masked() && text.contains("xxxx")
    }

    /// The same facts about `masked`, which is a [masked body](Secrets::masked_body).
    pub(crate) fn masked(mut self, secrets: &Secrets, masked: &'a [u8]) -> Self {
        // The masks would no longer match.
        self.built_in_hits();
        self.unmasked = Some(self.body);
        self.body = until(masked, self.body.len());
        self.policy = Policy::parse(&GOOGLE, self.whole_lines());

        let search = search_for(&secrets.values);
        let mask_decoded = |text: &mut [u8]| match secrets.values.len() {
            MAX_VALUES.. => mask(text),
            _ => mask_all(&search, text),
        };
        self.inventory.edit_decoded(&mask_decoded);
        self.decoded.iter_mut().for_each(|decoded| decoded.edit_texts(&mask_decoded));
        self
    }
}

fn search_for<'v>(values: impl IntoIterator<Item = &'v Vec<u8>>) -> AhoCorasick {
    let search = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(values);
    search.expect("the values are bounded in number and length")
}

fn mask_all(search: &AhoCorasick, text: &mut [u8]) {
    let mut done = 0;
    while let Some(found) = search.find(from(text, done)) {
        mask(&mut text[done + found.start()..done + found.end()]);
        done += found.end();
    }
}

/// White space and `#` give a file its lines, and any other byte its encoding.
const fn is_masked(byte: u8) -> bool {
    byte.is_ascii_graphic() && byte != b'#'
}

/// Overwrites each word with `x`. A long one ends in a little of its hash, so that rules which
/// differ only in a token still differ.
fn mask(secret: &mut [u8]) {
    for word in secret.split_mut(|&byte| !is_masked(byte)) {
        let shown = if word.len() < MIN_DISTINCTIVE { 0 } else { (word.len() / 4).min(8) };
        let hash = if shown > 0 { sha256(word) } else { String::new() };
        let (start, end) = word.split_at_mut(word.len() - shown);
        start.fill(b'x');
        end.copy_from_slice(until(hash.as_bytes(), shown));
    }
}
