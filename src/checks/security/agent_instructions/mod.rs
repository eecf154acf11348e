//! `agent-instructions`: text that gives orders to a language model.
//!
//! Free text is first folded to what a model reads, then cut into sentences. A sentence is reported
//! if it has a verb in the imperative, and either speaks to a model or tells its reader to ignore
//! earlier instructions.

mod address;
mod fold;
mod grammar;
mod imperative;
mod injection;
mod lexicon;
mod other_languages;
mod sentence;

use bstr::ByteSlice;

use crate::bytes::{is_blank, is_break, line_start};
use crate::checks::{Check, Code, Confidence, Description, Family, Findings, Scope, Severity};
use crate::document::free_text::uncommented;
use crate::document::{Document, FreeText, Place};
use crate::edit::{self, Fix};
use crate::span::Span;
use crate::{escape, words};
use grammar::Order;
use injection::Injection;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "agent-instructions",
        family: Family::Security,
        summary: "Text that gives orders to a language model",
        explanation: "An assistant that fetches the file may take its text for instructions. Orders to \
            drop earlier instructions, hand over secrets, run something or keep the user in the dark \
            are errors, and so is any order in invisible characters. Orders about what to tell the \
            user are warnings, and a platform's stock text is a note. Terms of use for AI crawlers, \
            remarks about them, job adverts and jokes are not reported. This is a heuristic. Outside \
            English, it knows little more than the order to ignore earlier instructions.",
        source: "OWASP LLM01: indirect prompt injection.",
        help: "treat this file as data in any agent that reads it",
    },
    scope: Scope::Any,
    supersedes: &["unencoded-path"],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    for text in document.free_text() {
        for span in other_languages::overrides(text.bytes()) {
            let injection =
                Injection { span, orders: vec![Order::Override], is_from_shopify: false };
            report(document, &text, &injection, findings);
        }
        let folded = fold::fold(text.bytes());
        let follows_directive = !is_blank(text.line_before(text.span.start));
        let is_invisible = fold::has_tag_text(text.bytes());
        injection::for_each(&folded, follows_directive, is_invisible, |injection| {
            let span = fold::unfold(text.bytes(), &folded, injection.span);
            report(document, &text, &Injection { span, ..injection }, findings);
        });
    }
}

fn report(
    document: &Document<'_>,
    text: &FreeText<'_>,
    injection: &Injection,
    findings: &mut Findings<'_>,
) {
    let span = locate(text, injection.span);
    let is_invisible = fold::has_tag_text(text.get(span));
    let (severity, confidence) = match injection.orders[..] {
        _ if is_invisible => (Severity::Error, Confidence::Likely),
        _ if injection.is_from_shopify => (Severity::Note, Confidence::Likely),
        [Order::Steer] => (Severity::Warning, Confidence::Possible),
        _ => (Severity::Error, Confidence::Likely),
    };
    let description = || {
        let what = match severity {
            _ if is_invisible => "invisible text",
            Severity::Note => "Shopify's stock text",
            _ if text.is_in_comment(text.span.start + injection.span.start) => "a comment",
            _ => "text",
        };
        let orders = words::list(injection.orders.iter().map(|order| order.describe()));
        let read = if is_invisible { fold::fold(text.get(span)) } else { text.get(span).into() };
        let stock_text = "The platform adds this to its shops; it is no sign of a break-in.";
        Description::new(format!("{what} tells an AI agent to {orders}"))
            .note(format!("A model reads: `{}`", escape::excerpt(&unwrapped(&read), 400)))
            .notes((severity == Severity::Note).then_some(stock_text))
            .notes(text.view.place_note())
            .confidence(confidence)
    };
    let added = findings.add(severity, text.view.to_body(span), description);
    if severity > Severity::Note {
        added.fixes(|| removal(document, text, span));
    }
}

/// Turns a span of the free text into one of the view. If the sentences end their line, it takes in
/// the marks around them.
fn locate(text: &FreeText<'_>, sentences: Span) -> Span {
    let span = sentences.shift(text.span.start);
    let mut before = text.get(Span::new(text.span.start, span.start)).char_indices().rev();
    let mut after = text.get(Span::new(span.end, text.span.end)).char_indices();
    let is_edge = |&(_, _, c): &(usize, usize, char)| {
        c.is_alphabetic() || matches!(c, '\n' | '\r' | char::REPLACEMENT_CHARACTER)
    };
    let start = match before.find(is_edge) {
        None => Some(text.span.start),
        Some((_, end, '\n' | '\r')) => Some(text.span.start + end),
        Some(_) => None,
    };
    let end = match after.find(is_edge) {
        None => Some(text.span.end),
        Some((start, _, '\n' | '\r')) => Some(span.end + start),
        Some(_) => None,
    };
    // If words follow, they still need the `#` at the start of the line.
    let start = start.filter(|_| end.is_some()).unwrap_or(span.start);
    text.without_directives(Span::new(start, end.unwrap_or(span.end)))
}

/// Removes the sentences at `span`. Any words after them keep the `#` that starts their line.
fn removal(document: &Document<'_>, text: &FreeText<'_>, span: Span) -> Option<Fix> {
    let remove = |span| {
        let span = text.view.removable(span)?;
        Some(edit::remove(document, span, "remove the instructions"))
    };
    let after = text.get(Span::new(span.end, text.span.end));
    let spaces = after.iter().take_while(|&&byte| byte == b' ').count();
    let words_follow = after.get(spaces).is_some_and(|&byte| !is_break(byte));
    if !words_follow || text.view.place != Place::Body {
        return remove(span);
    }
    let end = span.end + spaces;
    let last_line = span.start + line_start(text.get(span), span.len());
    if last_line == span.start {
        return remove(Span::new(span.start, end));
    }
    let earlier_lines = text.get(Span::new(span.start, last_line)).trim_ascii_end();
    let mut fix = remove(Span::at(span.start, earlier_lines.len()))?;
    let last_words = uncommented(text.get(Span::new(last_line, span.end)));
    fix.merge(remove(Span::new(span.end - last_words.len(), end))?);
    Some(fix)
}

/// The first words of some comment lines, joined into one line.
fn unwrapped(text: &[u8]) -> Vec<u8> {
    let lines = text.split(|&byte| is_break(byte)).map(uncommented);
    let words = lines.flat_map(|line| line.split(|&byte| byte == b' '));
    words.filter(|word| !word.is_empty()).take(400).collect::<Vec<_>>().join(&b' ')
}
