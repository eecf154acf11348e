//! How Chromium tells a type from the first bytes of a body.

use encoding_rs::Encoding;

use super::Action;
use crate::byte_set::ByteSet;
use crate::bytes::{is_listed, starts_with_ignore_case, until};

/// How far a tag is looked for, and how far a binary byte.
const HTML_WINDOW: usize = 512;
const BINARY_WINDOW: usize = 1024;

/// The bytes that no text has.
const BINARY: ByteSet = ByteSet::range(0, 0x1f).without(b"\t\n\x0c\r\x1b");

/// The types that say that the server does not know.
pub(super) const UNKNOWN_TYPES: &str = "unknown/unknown application/unknown */*";

/// What follows `<` at the start of a file that is taken for HTML.
const HTML_OPENINGS: &str =
    "!doctype html,html,head,script,iframe,h1,div,font,table,a,style,title,b,body,br,p,!--";

/// The first bytes of a format, in which `?` is any byte, and what becomes of that format.
pub(super) type Signature = (&'static [u8], Action);

/// The images that Chromium and the standard both know.
pub(super) const IMAGES: [Signature; 6] = [
    (b"BM", Action::Image),
    (b"GIF87a", Action::Image),
    (b"GIF89a", Action::Image),
    (b"RIFF????WEBPVP", Action::Image),
    (b"\x89PNG\r\n\x1a\n", Action::Image),
    (b"\xff\xd8\xff", Action::Image),
];

/// Chromium knows neither WAV nor Ogg nor MP4 by its bytes.
const OTHERS: [Signature; 13] = [
    (b"%PDF-", Action::Pdf),
    (b"%!PS-Adobe-", Action::Download),
    (b"#!", Action::Text),
    (b"%!", Action::Text),
    (b"From", Action::Text),
    (b">From", Action::Text),
    (b"ID3", Action::Audio),
    (b"\x1a\x45\xdf\xa3", Action::Video),
    // The formats that it downloads matter only where they could pass for text.
    (b"?RMF", Action::Download),
    (b"I I", Action::Download),
    (b"II*", Action::Download),
    (b"MZ", Action::Download),
    (b"\xd7\xcd\xc6\x9a", Action::Download),
];

/// What Chromium does with a body of this declared type.
pub(super) fn action(essence: &[u8], body: &[u8], is_nosniff: bool) -> Action {
    let by_bytes = || {
        let known = by_signature(body, IMAGES.iter().chain(&OTHERS));
        known.unwrap_or_else(|| text_or_download(until(body, BINARY_WINDOW)))
    };
    if is_nosniff {
        return if essence.is_empty() { Action::Text } else { Action::of_type(essence) };
    }
    if essence.eq_ignore_ascii_case(b"text/plain") {
        let is_text = text_or_download(until(body, BINARY_WINDOW)) == Action::Text;
        // A file that claims to be text is never opened as a PDF.
        return if is_text || body.starts_with(b"%PDF-") { Action::Text } else { by_bytes() };
    }
    if !essence.is_empty() && !is_listed(essence, UNKNOWN_TYPES) {
        return Action::of_type(essence);
    }
    let start = until(body, HTML_WINDOW);
    let blanks = start.iter().take_while(|&&byte| matches!(byte, b'\t'..=b'\r' | b' ')).count();
    // The name of the tag need not end, so `<pre>` passes for `<p`.
    by_markup(start.get(blanks..).unwrap_or_default(), |_| true).unwrap_or_else(by_bytes)
}

/// Whether the text starts as HTML or XML. `may_follow` judges the byte after the opening.
pub(super) fn by_markup(text: &[u8], may_follow: fn(Option<&u8>) -> bool) -> Option<Action> {
    let tag = text.strip_prefix(b"<")?;
    let is_html = HTML_OPENINGS.split(',').any(|opening| {
        starts_with_ignore_case(tag, opening.as_bytes()) && may_follow(tag.get(opening.len()))
    });
    is_html.then_some(Action::Html).or(tag.starts_with(b"?xml").then_some(Action::Xml))
}

pub(super) fn by_signature<'a>(
    body: &[u8],
    mut signatures: impl Iterator<Item = &'a Signature>,
) -> Option<Action> {
    let matches = |signature: &[u8]| {
        signature.len() <= body.len()
            && signature.iter().zip(body).all(|(&wanted, &byte)| wanted == b'?' || wanted == byte)
    };
    signatures.find(|(signature, _)| matches(signature)).map(|&(_, action)| action)
}

/// Text has a BOM, or no binary byte.
pub(super) fn text_or_download(start: &[u8]) -> Action {
    let is_text = Encoding::for_bom(start).is_some() || BINARY.find(start).is_none();
    if is_text { Action::Text } else { Action::Download }
}
