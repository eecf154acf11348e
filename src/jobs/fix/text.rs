//! From any bytes to text that every parser takes for one line of UTF-8.

use std::borrow::Cow;

use encoding_rs::ISO_2022_JP;
use percent_encoding::{CONTROLS, percent_encode};

use crate::encoding::Legacy;
use crate::escape::is_hidden;
use crate::reading::terminal::sequence_len;

const SHIFT_TO_JAPANESE: &str = "\x1b$B";

/// Words for people: decoded, and with a space for each character that could act as something else.
pub(super) fn prose(bytes: &[u8], legacy: Option<Legacy>) -> Cow<'_, str> {
    let text = match (str::from_utf8(bytes), legacy) {
        (Err(_), Some(legacy)) => legacy.decode(bytes).into(),
        // ISO-2022-JP passes for ASCII with escapes.
        (Ok(text), _) if text.is_ascii() && text.contains(SHIFT_TO_JAPANESE) => {
            ISO_2022_JP.decode_without_bom_handling(bytes).0
        }
        _ => String::from_utf8_lossy(bytes),
    };
    if text.contains(is_active) { inert(&text).into() } else { text }
}

/// The text without control sequences, and with a space for every other active character.
fn inert(mut text: &str) -> String {
    let mut kept = String::new();
    while let Some(c) = text.chars().next() {
        let sequence = sequence_len(text.as_bytes());
        kept.extend(sequence.is_none().then_some(if is_active(c) { ' ' } else { c }));
        text = text.get(sequence.unwrap_or(c.len_utf8())..).unwrap_or_default();
    }
    kept
}

/// A value without the line break that its author spelt out at its end.
pub(super) fn without_written_break(value: &[u8]) -> &[u8] {
    const BREAKS: [&[u8]; 5] = [br"\r\n", br"\n", b"<br>", b"<br/>", b"<br />"];
    BREAKS.iter().find_map(|mark| value.strip_suffix(*mark)).unwrap_or(value).trim_ascii_end()
}

/// The text as a reader sees it: odd spaces become plain ones, and what is invisible goes.
pub(super) fn visible(text: &str) -> String {
    let shown = |c: char| match c {
        '\t' => Some(c),
        _ if c.is_whitespace() => Some(' '),
        _ => (!is_hidden(c)).then_some(c),
    };
    text.chars().filter_map(shown).collect()
}

/// A path or URL with all but ASCII percent-encoded. Google's parser does the same before it
/// measures a rule, so precedence stays as it is. If `sparing`, visible characters stay too.
pub(super) fn address(bytes: &[u8], sparing: bool) -> Cow<'_, str> {
    let needs_escape = |c: char| is_active(c) || (!c.is_ascii() && (!sparing || is_hidden(c)));
    if let Ok(text) = str::from_utf8(bytes)
        && !text.contains(needs_escape)
    {
        return text.into();
    }
    let mut out = String::new();
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            if needs_escape(c) {
                out.extend(percent_encode(c.encode_utf8(&mut [0; 4]).as_bytes(), CONTROLS));
            } else {
                out.push(c);
            }
        }
        out.extend(percent_encode(chunk.invalid(), CONTROLS));
    }
    out.into()
}

/// Whether these are only spaces and tabs.
pub(super) fn is_gap(bytes: &[u8]) -> bool {
    bytes.iter().all(|byte| matches!(byte, b' ' | b'\t'))
}

/// Whether the bytes are a line of text as they stand.
pub(super) fn is_clean(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_ok_and(|text| !text.contains(is_active))
}

/// A control character, a line break to Python, or a byte order mark.
fn is_active(c: char) -> bool {
    (c.is_control() && c != '\t') || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}')
}
