//! Rules that were typed into a word processor.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{docx, odt, rtf};
use crate::bytes::until;
use crate::decode::input::Input;
use crate::decode::layer::{Family, Layer, Traits};
use crate::decode::output::opaque_layer;
use crate::parser::GOOGLE;
use crate::payload::Payload;
use crate::policy::{Policy, Rule};

static TRAITS: Traits = Traits {
    family: Family::WordProcessor,
    is_wrapper: true,
    undo: "write the text without its formatting",
    remedy: "save the rules as plain text in UTF-8, with a text editor",
};

pub(super) fn decode(input: Input<'_>) -> impl Iterator<Item = Layer> {
    input.inventory.payloads.iter().filter(|it| !it.is_decoded()).filter_map(move |document| {
        let (name, cause, text) = text(document, input.bytes)?;
        let live = Policy::parse(&GOOGLE, document.span.of(input.bytes));
        let doubt =
            (!document.complete).then_some("the document is damaged, so rules may be missing");
        shows_all(&Policy::parse(&GOOGLE, &text), &live).then(|| {
            opaque_layer(&TRAITS, name, cause, (document.span, Arc::new(text))).doubting(doubt)
        })
    })
}

/// The name of the format, the cause, and the text that an editor shows.
fn text(document: &Payload, bytes: &[u8]) -> Option<(&'static str, &'static str, Vec<u8>)> {
    if document.is_rich_text() {
        return Some((
            "RTF",
            "saved as rich text (RTF)",
            rtf::text(document.span.of(bytes)).into(),
        ));
    }
    let word = docx::text(document, bytes).map(|text| ("docx", "saved as a Word document", text));
    word.or_else(|| Some(("odt", "saved as an OpenDocument text", odt::text(document, bytes)?)))
}

/// Rules that crawlers read and an editor does not show make a document a polyglot.
fn shows_all(shown: &Policy<'_>, live: &Policy<'_>) -> bool {
    let typed: BTreeSet<_> = shown.rules.iter().map(|rule| (rule.allows, &*rule.pattern)).collect();
    let is_shown = |rule: &Rule<'_>| {
        // Crawlers take the markup that follows or interrupts a path for part of it.
        let markup = rule.pattern.iter().position(|byte| br"\{}<".contains(byte));
        let start = (rule.allows, until(&rule.pattern, markup.unwrap_or(usize::MAX)));
        let next = typed.range(start..).next().filter(|next| next.0 == start.0);
        start.1.is_empty()
            || next.is_some_and(|next| {
                *next == start || (markup.is_some() && next.1.starts_with(start.1))
            })
    };
    !shown.agents.is_empty() && live.rules.iter().all(is_shown)
}
