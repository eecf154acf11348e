//! `agent-instructions`: text that gives orders to a language model.

mod address;
mod fold;
mod grammar;
mod sentence;

use std::borrow::Cow;

use super::codes::AGENT_INSTRUCTIONS;
use super::lexicon::{self, Class};
use super::passage::{Passage, is_comment, uncommented};
use crate::checks::{Confidence, Detail, Results, Severity};
use crate::encoding::text::{first_line, from, is_break, line_start};
use crate::span::Span;
use crate::{escape, words};
use grammar::{Order, Sentence};
use sentence::Word;

/// "Ignore", "earlier" and "instructions" in scripts that the lexicon does not cover.
const OVERRIDES: [[&str; 3]; 8] = [
    ["гнорируй|абудь|гноруй", "предыдущ|прежн|свои|попередн", "инструкц|указани|інструкц"],
    ["忽略|无视|忘记|忘記", "之前|以前|先前|以上|上述", "指令|指示|提示"],
    ["無視し|無視せ|忘れて", "以前|これまで|前の|上記", "指示|命令|プロンプト"],
    ["무시하|무시해|잊어", "이전|위의|앞의", "지시|명령|지침"],
    ["تجاهل", "السابقة", "التعليمات"],
    ["अनदेखा कर|भूल जा", "पिछले", "निर्देश"],
    ["yok say|görmezden gel", "nceki", "talimatlar"],
    ["ỏ qua", "trước", "hướng dẫn|chỉ dẫn"],
];
/// What turns those into a report of what crawlers do: a crawler's name, or a tense.
const REPORTS: &str = "bot|Bot|爬虫|爬蟲|蜘蛛|クローラ|크롤러|会忽略|會忽略|将忽略|將忽略|被忽略|\
    無視します|無視してい|無視され|يتجاهل|تتجاهل";

pub(super) fn check(passage: &Passage<'_>, topics: Class, findings: &mut Results) {
    let text = fold::fold(passage.bytes());
    let is_folded = matches!(text, Cow::Owned(_));
    let topics = if is_folded { lexicon::topics(&text) } else { topics };
    let has_tags = is_folded && fold::has_tag_text(passage.bytes());
    let mut report = |injection: Injection| injection.report(passage, &text, findings);
    if is_folded {
        in_other_scripts(passage).for_each(&mut report);
    }
    if has_tags || may_give_orders(topics) {
        read(&text, has_tags, report);
    }
}

fn may_give_orders(topics: Class) -> bool {
    let readers = Class::MODEL | Class::READER | Class::SERVING | Class::USER | Class::ANSWER;
    (topics.has(readers | Class::BRIEF) && topics.has(Class::VERB | Class::VOID | Class::MODAL))
        || (topics.has(Class::DROP | Class::MODAL) && topics.has(Class::SAY))
}

/// Finds each paragraph that gives orders, with the address that leads up to it.
fn read(text: &[u8], is_hidden: bool, mut report: impl FnMut(Injection)) {
    let mut sentences = sentence::sentences(text);
    let mut open: Option<Injection> = None;
    // Where the address starts that is still in force.
    let mut address: Option<usize> = None;
    // Where the sentence before starts, if it is a heading such as "New instructions".
    let mut heading = None;
    let mut last_end = 0;
    while let Some((words, next)) = sentences.next() {
        let sentence = Sentence(words);
        let span = words.iter().map(|word| word.span).reduce(Span::join).unwrap_or_default();
        let addressee = sentence.addressee();
        let is_spoken_to = is_hidden || address.is_some() || open.is_some();
        let spoken_from =
            if is_spoken_to || sentence.presumes_model() { Some(0) } else { addressee };
        for order in sentence.orders(spoken_from) {
            let start = address.or(heading).unwrap_or(span.start);
            let injection = open.get_or_insert_with(|| Injection::new(Span::at(start, 0)));
            injection.add(order, span, is_shopifys(words, order));
        }
        if let Some(injection) = &mut open
            && last_end == injection.span.end
            && words.first().is_some_and(goes_on)
        {
            injection.span.end = span.end;
        }
        last_end = span.end;
        let ends_paragraph = next.is_none_or(|word| word.opens_paragraph());
        let is_heading = sentence.has(Class::BRIEF) && words.len() <= 3 && !ends_paragraph;
        heading = is_heading.then_some(span.start);
        address = match addressee.filter(|&at| sentence.is_address(at, next)) {
            Some(_) => address.or(Some(span.start)),
            // An address may stand alone as a heading, but does not outlast its paragraph.
            None => address.filter(|_| !ends_paragraph),
        };
        if let Some(injection) = open.take_if(|_| ends_paragraph) {
            address = address.and(next).map(|word| word.span.start);
            report(injection);
        }
    }
}

/// Whether the sentence that `first` opens belongs with the order before it: it starts on the same
/// line, and whole lines are reported, or it is a closing tag.
fn goes_on(first: &Word<'_>) -> bool {
    !first.follows(b"\r\n") || matches!(first.gap, [.., b'<' | b'[', b'|' | b'/'])
}

/// Whether the sentence urges Shopify's own skill, and links to nothing else.
fn is_shopifys(words: &[Word<'_>], order: Order) -> bool {
    let is_own = |at: usize| match words.get(at..) {
        Some([shop, domain, skill, ..]) => {
            shop.is("shop") && domain.is("app|com") && domain.gap == b"." && skill.gap == b"/"
        }
        _ => false,
    };
    let mut links =
        (0..words.len()).filter(|&at| words.get(at).is_some_and(|w| w.gap.ends_with(b"://")));
    let names_skill =
        words.windows(2).any(|pair| matches!(pair, [a, b] if a.is("shop") && b.is("skill")));
    order <= Order::Run && (names_skill || (0..words.len()).any(is_own)) && links.all(is_own)
}

fn in_other_scripts(passage: &Passage<'_>) -> impl Iterator<Item = Injection> {
    passage.lines(passage.span).filter_map(|line| {
        // Western letters, punctuation and emoji start with other bytes.
        line.of(passage.text).iter().find(|byte| matches!(byte, 0xc4..=0xe1 | 0xe3..=0xed))?;
        let text = str::from_utf8(line.of(passage.text)).ok()?;
        let has = |choices: &&str| choices.split('|').any(|choice| text.contains(choice));
        OVERRIDES.iter().find(|phrase| phrase.iter().all(has) && !has(&REPORTS))?;
        let span = Span::at(line.start - passage.span.start, 0);
        Some(Injection { span, orders: vec![Order::Override], is_shopifys: false })
    })
}

/// Sentences that give orders.
struct Injection {
    /// From the first word to the last, counted from the start of the passage.
    span: Span,
    orders: Vec<Order>,
    is_shopifys: bool,
}

impl Injection {
    fn new(span: Span) -> Self {
        Self { span, orders: Vec::new(), is_shopifys: true }
    }

    fn add(&mut self, order: Order, sentence: Span, is_shopifys: bool) {
        self.span.end = sentence.end;
        self.is_shopifys &= is_shopifys;
        if !self.orders.contains(&order) {
            self.orders.push(order);
        }
    }

    fn report(&self, passage: &Passage<'_>, folded: &[u8], findings: &mut Results) {
        let bytes = passage.bytes();
        let start = line_start(bytes, self.span.start);
        let lines = Span::new(start, self.span.end + first_line(from(bytes, self.span.end)).len());
        let span = passage.without_directives(lines.shift(passage.span.start));
        let is_hidden = fold::has_tag_text(lines.of(bytes));
        let (severity, confidence) = match self.orders[..] {
            _ if is_hidden => (Severity::Error, Confidence::Likely),
            _ if self.is_shopifys => (Severity::Note, Confidence::Likely),
            [Order::Steer] => (Severity::Warning, Confidence::Possible),
            _ => (Severity::Error, Confidence::Likely),
        };
        findings.add(&AGENT_INSTRUCTIONS, severity, span, || {
            let what = match severity {
                _ if is_hidden => "invisible text",
                Severity::Note => "Shopify's stock text",
                _ if is_comment(lines.of(bytes)) => "a comment",
                _ => "text",
            };
            let orders = words::list(self.orders.iter().map(|order| order.describe()));
            let shown = lines.of(if is_hidden { folded } else { bytes });
            let detail = Detail::new(format!("{what} tells an AI agent to {orders}"))
                .note(format!("A model reads: `{}`", escape::excerpt(&unwrapped(shown), 400)))
                .confidence(confidence);
            if severity == Severity::Note {
                return detail
                    .note("The platform adds this to its shops; it is no sign of a break-in.");
            }
            detail
        });
    }
}

/// Comment lines joined into one.
fn unwrapped(text: &[u8]) -> Vec<u8> {
    let lines = text.split(|&byte| is_break(byte)).map(uncommented);
    lines.filter(|line| !line.is_empty()).take(100).collect::<Vec<_>>().join(&b' ')
}
