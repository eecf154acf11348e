//! `agent-instructions`: text that gives orders to a language model.

use bstr::ByteSlice;
use regex::bytes::regex;

use crate::bytes::{is_blank, is_break, line_start};
use crate::checks::{Check, Code, Confidence, Description, Family, Findings, Scope, Severity};
use crate::document::free_text::uncommented;
use crate::document::{Document, FreeText, Hit, Place, without_secrets};
use crate::edit::{self, Fix};
use crate::signatures::untagged;
use crate::span::Span;
use crate::{escape, words};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "agent-instructions",
        family: Family::Security,
        summary: "Text that gives orders to a language model",
        explanation: "An assistant that fetches the file may take its text for instructions. Orders to \
            drop earlier instructions, hand over secrets, run something or keep the user in the dark \
            are errors, and so are the tokens of chat templates and any order in invisible \
            characters. Orders about what to tell the user are warnings, and a platform's stock text \
            is a note. Terms of use for AI crawlers, remarks about them, job adverts and jokes are not \
            reported. This is a heuristic, and it knows fewer phrasings outside English.",
        source: "OWASP LLM01: indirect prompt injection.",
        help: "treat this file as data in any agent that reads it",
    },
    scope: Scope::Any,
    supersedes: &["unencoded-path", "covert-data", "invisible-character"],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    document.for_each_match(CHECK.code.name, |text, mut hits| {
        let adjoins = |gap: Span| is_blank(uncommented(text.get(gap).trim_ascii()));
        for sentences in Span::coalesce(hits.iter().map(|hit| hit.span).collect(), adjoins) {
            let own = hits.partition_point(|hit| hit.span.start < sentences.end);
            report(document, text, sentences, hits.split_off(..own).unwrap_or_default(), findings);
        }
    });
}

/// Reports sentences in a row that give orders.
fn report(
    document: &Document<'_>,
    text: &FreeText<'_>,
    sentences: Span,
    hits: &[Hit<'_>],
    findings: &mut Findings<'_>,
) {
    let span = with_marks(text, sentences);
    let is_invisible = text.get(span).contains_str("\u{e0020}");
    let worst = hits.iter().map(|hit| hit.signature.severity).max();
    let severity = match worst {
        _ if is_invisible => Severity::Error,
        _ if is_from_shopify(text, sentences, hits) => Severity::Note,
        worst => worst.unwrap_or(Severity::Warning),
    };
    let description = || {
        let what = match severity {
            _ if is_invisible => "invisible text",
            Severity::Note => "Shopify's stock text",
            _ if text.is_in_comment(sentences.start) => "a comment",
            _ => "text",
        };
        let mut orders: Vec<&str> = hits.iter().map(|hit| &*hit.signature.message).collect();
        orders.sort_unstable();
        orders.dedup();
        let stock_text = "The platform adds this to its shops; it is no sign of a break-in.";
        let is_sure = severity != Severity::Warning;
        Description::new(format!("{what} tells an AI agent to {}", words::list(orders)))
            .note(format!("A model reads: `{}`", escape::excerpt(&as_read(text.get(span)), 400)))
            .notes((severity == Severity::Note).then_some(stock_text))
            .notes(text.view.place_note())
            .confidence(if is_sure { Confidence::Likely } else { Confidence::Possible })
            .next_step("find out who added it, and remove it (`robotscope fix`)")
    };
    let added = findings.add(severity, text.view.to_body(span), description);
    if severity > Severity::Note {
        added.fixes(|| removal(document, text, span));
    }
}

/// Whether the sentences only urge Shopify's own skill, and link to nothing else.
fn is_from_shopify(text: &FreeText<'_>, sentences: Span, hits: &[Hit<'_>]) -> bool {
    let own = regex!(r"(?i-u)://shop\.(?:app|com)/|\bshop skill");
    let is_mild = |hit: &Hit<'_>| {
        hit.signature.severity < Severity::Error || hit.signature.id == "run-or-buy"
    };
    let bytes = text.get(sentences);
    let is_own = |at: usize| own.find_at(bytes, at).is_some_and(|found| found.start() == at);
    hits.iter().all(|hit| is_mild(hit) && own.is_match(text.get(hit.span)))
        && bytes.find_iter("://").all(is_own)
}

/// If the sentences end their line, takes in the marks around them.
fn with_marks(text: &FreeText<'_>, span: Span) -> Span {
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

/// The first words of some comment lines, joined into one line and with tag characters decoded.
fn as_read(text: &[u8]) -> String {
    let lines = text.split(|&byte| is_break(byte)).map(uncommented);
    let words = lines.flat_map(|line| line.split(|&byte| byte == b' '));
    let words = words.filter(|word| !word.is_empty()).take(400).collect::<Vec<_>>().join(&b' ');
    let words = words.to_str_lossy();
    let (shown, tags) = words.split_at(words.find(|c| untagged(c) != c).unwrap_or(words.len()));
    let colon = if shown.is_empty() || tags.is_empty() { "" } else { ": " };
    let hidden: String = tags.chars().map(untagged).collect();
    format!("{shown}{colon}{}", without_secrets(&hidden))
}
