//! What the WHATWG MIME Sniffing standard asks of a browser. This is read, and not tested.

use super::sniff::{IMAGES, Signature, UNKNOWN_TYPES, by_markup, by_signature, text_or_download};
use super::{Action, fields};
use crate::bytes::{is_listed, until};
use crate::http::Response;

/// How much of the body the standard looks at.
const WINDOW: usize = 1445;

/// Values that old Apache servers gave to any file, so a browser looks for binary bytes.
const APACHE_DEFAULTS: [&[u8]; 4] = [
    b"text/plain",
    b"text/plain; charset=ISO-8859-1",
    b"text/plain; charset=iso-8859-1",
    b"text/plain; charset=UTF-8",
];

const OTHERS: [Signature; 11] = [
    (b"%!PS-Adobe-", Action::Download),
    (b"\0\0\x01\0", Action::Image),
    (b"\0\0\x02\0", Action::Image),
    (b"FORM????AIFF", Action::Audio),
    (b"ID3", Action::Audio),
    (b"\xff\xfb", Action::Audio),
    (b"OggS\0", Action::Audio),
    (b"RIFF????WAVE", Action::Audio),
    (b"RIFF????AVI ", Action::Video),
    (b"\0\0??ftypmp4", Action::Video),
    (b"\x1a\x45\xdf\xa3", Action::Video),
];

/// The standard only settles the type. Which types have a viewer is taken from Chromium.
pub(super) fn action(response: &Response, body: &[u8]) -> Action {
    let (start, is_nosniff) = (until(body, WINDOW), fields::is_nosniff(response));
    let declared = response.header("content-type");
    if !is_nosniff && declared.is_some_and(|value| APACHE_DEFAULTS.contains(&value)) {
        return text_or_download(start);
    }
    let essence = response.media_type().map(|media| media.essence.as_bytes());
    match essence.filter(|essence| !is_listed(essence, UNKNOWN_TYPES)) {
        None => sniff(start, is_nosniff),
        Some([.., b'+', b'x', b'm', b'l']) => Action::Xml,
        Some(essence) => Action::of_type(essence),
    }
}

/// The rules for a body of unknown type. `nosniff` only rules out the types that can run code.
fn sniff(start: &[u8], is_nosniff: bool) -> Action {
    let scriptable = by_markup(start.trim_ascii_start(), |it| matches!(it, Some(b' ' | b'>')))
        .or(start.starts_with(b"%PDF-").then_some(Action::Pdf));
    scriptable
        .filter(|_| !is_nosniff)
        .or_else(|| by_signature(start, IMAGES.iter().chain(&OTHERS)))
        .unwrap_or_else(|| text_or_download(start))
}

/// Whether the standard takes the body for text.
pub(in crate::http) fn is_text(body: &[u8]) -> bool {
    text_or_download(until(body, WINDOW)) == Action::Text
}
