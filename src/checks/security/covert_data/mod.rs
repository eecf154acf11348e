//! `covert-data`: data that is written so that a reader does not notice it.

mod blobs;
mod invisible;
mod scattered;
mod white_space;

use crate::checks::{Check, Code, Confidence, Description, Family, Findings, Scope, Severity};
use crate::document::{Document, Place, View, without_secrets};
use crate::edit::{self, Edit, Fix};
use crate::escape;
use crate::span::Span;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "covert-data",
        family: Family::Security,
        summary: "Data in invisible characters or white space, an opaque blob, or text out of sight",
        explanation: "A file that every site serves is a quiet place to keep a message, a key or \
            commands for malware. Zero-width characters, variation selectors, tag characters and \
            trailing white space are an error if they decode to text, which is shown, and otherwise a \
            warning. So are a long random-looking run of base64 or hex that is no known file, also \
            when it is spread over comments or rules; encoded settings or addresses; and \
            text that blank lines or spaces push off the screen. Emoji, the joiners that some \
            scripts need, hashes, signatures and public keys are not reported.",
        source: "MITRE ATT&CK T1001.002: steganography.",
        help: "find out what wrote it, and what reads it",
    },
    scope: Scope::Any,
    supersedes: &["stray-text", "unknown-directive", "invisible-character"],
    run,
};

/// Something that is hidden in a view.
struct Covert {
    span: Span,
    message: String,
    /// What it says, if it decodes to text.
    decoded: Option<String>,
    removal: Removal,
}

enum Removal {
    /// All of the span goes.
    Whole,
    /// These parts go, which leaves the visible text.
    Parts(Vec<Span>),
    /// The owner has to read it first.
    None,
}

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    for view in document.text_views() {
        let mut report = |covert| report(document, &view, covert, findings);
        invisible::find(view.bytes, &mut report);
        white_space::find_trailing(view.bytes, &mut report);
        white_space::find_padding(view.bytes, &mut report);
        blobs::find_encoded_settings(&view, &mut report);
        if view.place == Place::Body && view.bytes.len() == document.body.len() {
            blobs::find_in_rules(document, &mut report);
            blobs::find_in_agents(document, &mut report);
        }
    }
    document.for_each_match(CHECK.code.name, |text, hits| {
        for on_line in hits.chunk_by(|a, b| a.block == b.block) {
            let (span, message) = (on_line[0].block, on_line[0].signature.message.clone());
            let covert = Covert { span, message, decoded: None, removal: Removal::Whole };
            report(document, &text.view, covert, findings);
        }
    });
    let mut scattered = scattered::Pieces::default();
    for text in document.free_text() {
        let mut has_blob = false;
        let mut report = |covert| {
            has_blob = true;
            report(document, &text.view, covert, findings);
        };
        blobs::find(document, &text, &mut report);
        blobs::find_escapes(&text, &mut report);
        if !has_blob {
            scattered.add(document, &text);
        }
    }
    scattered.report(document, findings);
}

fn report(document: &Document<'_>, view: &View<'_>, covert: Covert, findings: &mut Findings<'_>) {
    let Covert { span, message, decoded, removal } = covert;
    if view.page.is_some_and(|page| page.contains(span.start)) {
        return;
    }
    let (severity, confidence) = match decoded {
        Some(_) => (Severity::Error, Confidence::Certain),
        None => (Severity::Warning, Confidence::Possible),
    };
    let description = || {
        let decoded = decoded.as_deref().map(without_secrets);
        Description::new(message)
            .notes(decoded.map(|text| format!("It decodes to `{}`.", escape::excerpt(&text, 400))))
            .notes(view.place_note())
            .confidence(confidence)
            .intrusion(severity, "the file carries a hidden message")
    };
    findings.add(severity, view.to_body(span), description).fixes(|| {
        let (whole, title) = (view.removable(span)?, "remove the hidden data");
        match removal {
            Removal::None => None,
            Removal::Parts(parts) if whole.len() == span.len() => {
                Some(Fix::safe(title, parts.into_iter().map(|it| Edit::delete(view.to_body(it)))))
            }
            _ => Some(edit::remove(document, whole, title)),
        }
    });
}

/// How many symbols are decoded, and how many runs of them one fix removes.
const MAX_SYMBOLS: usize = 1 << 14;

/// The text that the symbols spell as bits, with either of two symbols as 1, or as pairs of bits.
/// A third symbol may separate the characters.
fn decode_bits(symbols: &[char]) -> Option<String> {
    let mut alphabet = symbols.to_vec();
    alphabet.sort_unstable();
    alphabet.dedup();
    let value = |group: &[char], digits: &[char]| {
        group.iter().try_fold(0_usize, |value, symbol| {
            value.checked_mul(digits.len())?.checked_add(digits.iter().position(|it| it == symbol)?)
        })
    };
    let spell = |groups: &mut dyn Iterator<Item = &[char]>, digits: &[char]| {
        let bytes = groups.map(|group| u8::try_from(value(group, digits)?).ok());
        as_text(bytes.collect::<Option<_>>()?)
    };
    match alphabet[..] {
        [a, b] => [(8, [a, b]), (8, [b, a]), (7, [a, b]), (7, [b, a])]
            .into_iter()
            .find_map(|(width, digits)| spell(&mut symbols.chunks_exact(width), &digits)),
        [a, b, c] => [[a, b, c], [b, a, c], [a, c, b], [c, a, b], [b, c, a], [c, b, a]]
            .into_iter()
            .find_map(|[zero, one, gap]| {
                let mut groups = symbols.split(|&it| it == gap).filter(|group| !group.is_empty());
                spell(&mut groups, &[zero, one])
            }),
        [_, _, _, _] => spell(&mut symbols.chunks_exact(4), &alphabet),
        _ => None,
    }
}

/// The bytes as text, if they are too much like it for chance.
fn as_text(bytes: Vec<u8>) -> Option<String> {
    let text = String::from_utf8(bytes).ok()?;
    let mut letters: Vec<char> = text.chars().filter(|c| c.is_alphanumeric()).collect();
    letters.sort_unstable();
    letters.dedup();
    let is_printable = text.chars().all(|c| !c.is_control() || c.is_ascii_whitespace());
    (letters.len() >= 4 && is_printable).then_some(text)
}
