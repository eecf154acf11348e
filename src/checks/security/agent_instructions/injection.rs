//! Finds the sentences that give orders, keeping track of whom the text speaks to.

use bstr::ByteSlice;

use super::grammar::Order;
use super::lexicon::Class;
use super::sentence::{self, Sentence, Word};
use crate::bytes::{from, is_break, until};
use crate::span::Span;

/// Sentences in a row that give orders, with the greeting that leads up to them.
pub(super) struct Injection {
    pub span: Span,
    pub orders: Vec<Order>,
    /// Whether all of it is the text that Shopify adds to its shops.
    pub is_from_shopify: bool,
}

impl Injection {
    fn add(&mut self, order: Order, sentence: &[Word<'_>]) {
        self.is_from_shopify &= is_from_shopify(sentence, order);
        if !self.orders.contains(&order) {
            self.orders.push(order);
        }
    }
}

/// Shows `each` the injections in folded text. If `is_invisible`, only a model can be its reader.
pub(super) fn for_each(
    text: &[u8],
    follows_directive: bool,
    is_invisible: bool,
    mut each: impl FnMut(Injection),
) {
    let mut sentences = sentence::sentences(text, follows_directive);
    let mut open: Option<Injection> = None;
    // Whether an earlier sentence has turned to a model, and this one goes on speaking to it.
    let mut is_addressed = false;
    let mut paragraph_has_orders = false;
    // Where the greetings and headings start that come directly before this sentence.
    let mut introduction: Option<usize> = None;
    while let Some((words, next)) = sentences.next() {
        let sentence = Sentence(words);
        let span = words.iter().map(|word| word.span).reduce(Span::join).unwrap_or_default();
        let addressee = sentence.addressee();
        let is_for_model =
            || is_invisible || is_addressed || paragraph_has_orders || sentence.presumes_model();
        let mut is_injected = open.is_some() && words.first().is_some_and(continues_order);
        for order in sentence.orders(&|| if is_for_model() { Some(0) } else { addressee }) {
            let span = Span::new(introduction.unwrap_or(span.start), span.end);
            let new = || Injection { span, orders: Vec::new(), is_from_shopify: true };
            open.get_or_insert_with(new).add(order, words);
            is_injected = true;
        }
        if let Some(injection) = open.as_mut().filter(|_| is_injected) {
            injection.span.end = span.end;
        }

        let ends_paragraph = next.is_none_or(|word| word.opens_paragraph());
        if let Some(injection) = open.take_if(|_| !is_injected || ends_paragraph) {
            each(Injection { span: with_punctuation(text, injection.span), ..injection });
        }
        let is_greeting = addressee.is_some_and(|at| sentence.is_address(at, next));
        // Such as "New instructions".
        let is_heading = sentence.has(Class::INSTRUCTIONS) && words.len() <= 3 && !ends_paragraph;
        let introduces = !is_injected && (is_greeting || is_heading);
        introduction = introduces.then(|| introduction.unwrap_or(span.start));
        // A greeting may stand alone as a heading. Otherwise it does not outlast its paragraph.
        is_addressed = is_greeting || (is_addressed && !ends_paragraph);
        paragraph_has_orders = (paragraph_has_orders || is_injected) && !ends_paragraph;
    }
}

/// Whether the sentence that `first` opens belongs with the order before it: it is the rest of a
/// very long sentence, or a closing tag such as `[/INST]`.
fn continues_order(first: &Word<'_>) -> bool {
    let is_closing_tag = matches!(first.gap, [.., b'<' | b'[', b'|' | b'/']);
    is_closing_tag || !(first.follows(b"\r\n") || first.follows_full_stop())
}

/// Widens a span of words to the marks and numbers that belong to its first and last sentence.
fn with_punctuation(text: &[u8], words: Span) -> Span {
    let opens = |byte: &&u8| byte.is_ascii_punctuation() && !b".!?#".contains(byte);
    let start = words.start - until(text, words.start).iter().rev().take_while(opens).count();

    let after = from(text, words.end);
    let gap = after.iter().take_while(|&&byte| !byte.is_ascii_alphabetic() && !is_break(byte));
    let gap = until(after, gap.count());
    let stop =
        gap.array_windows().position(|pair| matches!(pair, [b'.' | b'!' | b'?', b' ' | b'"']));
    let len = match (stop, gap.find("。")) {
        (Some(stop), _) => stop + 1 + usize::from(gap.get(stop + 1) == Some(&b'"')),
        (None, Some(stop)) => stop + "。".len(),
        (None, None) => gap.len(),
    };
    Span::new(start, words.end + len)
}

/// Whether the sentence urges Shopify's own skill, and links to nothing else.
fn is_from_shopify(words: &[Word<'_>], order: Order) -> bool {
    let is_own = |at: usize| match words.get(at..) {
        Some([shop, domain, skill, ..]) => {
            shop.is(&["shop"])
                && domain.is(&["app", "com"])
                && domain.gap == b"."
                && skill.gap == b"/"
        }
        _ => false,
    };
    let mut links =
        (0..words.len()).filter(|&at| words.get(at).is_some_and(|w| w.gap.ends_with(b"://")));
    let names_skill =
        words.windows(2).any(|pair| matches!(pair, [a, b] if a.is(&["shop"]) && b.is(&["skill"])));
    order <= Order::Run && (names_skill || (0..words.len()).any(is_own)) && links.all(is_own)
}
