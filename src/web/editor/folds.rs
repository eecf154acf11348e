//! The bytes that are not text. One row of the editor stands for each stretch of them.

use crate::bytes::is_control;
use crate::encoding::EncodingScan;
use crate::parser::GOOGLE;
use crate::payload::{Chunk, Inventory, Role};
use crate::span::Span;
use crate::words;

/// The text of a fold stands between these.
pub const BRACKETS: [char; 2] = ['⟦', '⟧'];

/// A shorter run of text in a tag is likely a part of its structure.
const MIN_TEXT: usize = 12;

/// The embedded files and the binary data, but for the text that they hold within `window`.
pub fn find(body: &[u8], window: Span, inventory: &Inventory, scan: &EncodingScan) -> Vec<Span> {
    let mut folds = scan.binary.clone();
    for payload in inventory.payloads.iter().filter(|it| !is_text(it.span.of(body))) {
        let texts = payload.chunks.iter().flat_map(|chunk| texts(body, window, chunk));
        folds.extend(payload.span.without(texts));
    }
    folds.sort_unstable();
    Span::coalesce(folds, Span::is_empty)
}

/// The row for a stretch that [`find`] gave.
pub fn label(span: Span, inventory: &Inventory) -> String {
    let holder = inventory.payloads.iter().find(|payload| payload.span.covers(span));
    let what = holder.map_or("binary data".to_owned(), |it| format!("the {}", it.format.noun));
    bracketed(span, &format!("of {what}"))
}

/// The row for the end of a body that is too long for a text box.
pub fn label_of_rest(span: Span) -> String {
    bracketed(span, "more, too long to edit here,")
}

/// The offset tells the folds of one body apart.
fn bracketed(span: Span, what: &str) -> String {
    let [open, close] = BRACKETS;
    format!("{open}{} {what} at {:#x}{close}", words::size(span.len()), span.start)
}

fn is_text(bytes: &[u8]) -> bool {
    !bytes.iter().copied().any(is_control)
}

/// The runs of text in a chunk: those of a comment or a stored file, and any with a directive.
fn texts(body: &[u8], window: Span, chunk: &Chunk) -> Vec<Span> {
    let is_free = matches!(chunk.role, Role::Metadata | Role::Member);
    let is_wanted = |run: &str| {
        run.len() >= MIN_TEXT
            && (is_free || GOOGLE.lines(run.as_bytes()).any(|line| line.key().is_some()))
    };
    let data = chunk.data.clip(window);
    let (mut texts, mut start) = (Vec::new(), data.start);
    for piece in data.of(body).utf8_chunks() {
        let mut offset = start;
        for run in piece.valid().split(|c| u8::try_from(c).is_ok_and(is_control)) {
            texts.extend(is_wanted(run).then_some(Span::at(offset, run.len())));
            offset += run.len() + 1;
        }
        start += piece.valid().len() + piece.invalid().len();
    }
    texts
}
