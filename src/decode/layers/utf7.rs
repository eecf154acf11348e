//! UTF-7 (RFC 2152), which writes `*` as `+ACo-`.

use std::iter;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use memchr::memchr;

use crate::byte_set::ByteSet;
use crate::bytes::{from, is_plain};
use crate::decode::input::Input;
use crate::decode::layer::{Family, Layer, Traits};
use crate::decode::output::Output;
use crate::encoding::oddness;
use crate::span::Span;

static TRAITS: Traits = Traits {
    family: Family::Foreign,
    is_wrapper: true,
    undo: "write the text as UTF-8",
    remedy: "save the file as UTF-8",
};

const DIGITS: ByteSet = ByteSet::ALPHANUMERIC.with(b"+/");

pub(super) fn decode(input: Input<'_>) -> Option<Layer> {
    if input.classes.non_ascii {
        return None;
    }
    let mut output = Output::new(input);
    let (mut has_ascii, mut words) = (false, 0);
    for (span, digits) in sequences(input.bytes) {
        let text = text_of(span, digits)?;
        // No encoder needs a sequence for a letter, but most use one for `*`, `#` and `=`.
        has_ascii |= !digits.is_empty()
            && text.bytes().any(|byte| is_plain(byte) && !byte.is_ascii_alphanumeric());
        words += usize::from(!text.is_ascii() && text != "\u{feff}" && !is_word(digits));
        output.replace(span, text.trim_start_matches('\u{feff}'));
    }
    let layer = output.finish(&TRAITS, "UTF-7", "saved as UTF-7")?;
    let is_writing = || str::from_utf8(layer.text()).is_ok_and(|text| oddness(text) < words);
    (has_ascii || (words > 0 && is_writing())).then_some(layer)
}

/// Whether the digits may be a word after a `+` in a path, which is a valid sequence by chance.
fn is_word(digits: &[u8]) -> bool {
    let is_short_name = digits.len() == 3 && !matches!(digits, [b'A', ..]);
    is_short_name
        || from(digits, 1).iter().all(u8::is_ascii_lowercase)
        || digits.iter().all(u8::is_ascii_digit)
}

/// Each `+` with its digits and any `-` that ends them, and those digits.
fn sequences(bytes: &[u8]) -> impl Iterator<Item = (Span, &[u8])> {
    let mut next = 0;
    iter::from_fn(move || {
        let plus = next + memchr(b'+', from(bytes, next))?;
        let digits = Span::at(plus + 1, DIGITS.run_len(from(bytes, plus + 1)));
        next = digits.end + usize::from(bytes.get(digits.end) == Some(&b'-'));
        Some((Span::new(plus, next), digits.of(bytes)))
    })
}

/// `None` if the sequence is not well formed.
fn text_of(sequence: Span, digits: &[u8]) -> Option<String> {
    if digits.is_empty() {
        return (sequence.len() == "+-".len()).then(|| "+".to_owned());
    }
    // The bits that are left over must be zero, and fewer than a byte.
    let bytes = BASE64_STANDARD_NO_PAD.decode(digits).ok()?;
    let (units, []) = bytes.as_chunks() else { return None };
    char::decode_utf16(units.iter().copied().map(u16::from_be_bytes)).map(Result::ok).collect()
}
