//! UTF-16 or UTF-32 whose line endings were converted byte by byte, which puts all that follows
//! each of them out of step.

use memchr::{memchr, memchr_iter};

use crate::bytes::{is_plain, until};
use crate::decode::input::Input;
use crate::decode::layer::{Family, Layer, Traits};
use crate::decode::output::Output;
use crate::encoding::{Wide, WideEncoding};
use crate::span::Span;

static TRAITS: Traits = Traits {
    family: Family::Wide,
    is_wrapper: true,
    undo: "write the text as UTF-8",
    remedy: "transfer it in binary mode",
};

/// How many bytes are read to see whether the repair helps.
const SAMPLE_LEN: usize = 64 << 10;

/// Wide text has a character of ASCII at least this often.
const MAX_BYTES_PER_ASCII: usize = 10;

pub(super) fn decode(input: Input<'_>) -> Option<Layer> {
    let bytes = input.bytes;
    if !input.classes.nul || !input.inventory.payloads.is_empty() {
        return None;
    }
    // Either a CR was put before each LF, or each CR was taken out and left its NUL behind.
    let extra = if memchr(b'\r', bytes).is_some() { b'\r' } else { 0 };
    let mut output = Output::new(input);
    for feed in memchr_iter(b'\n', bytes) {
        match feed.checked_sub(1).filter(|&before| bytes.get(before) == Some(&extra)) {
            Some(before) => output.delete(Span::at(before, 1)),
            None if extra == b'\r' => return None,
            None => {}
        }
    }
    let cause = "given other line endings byte by byte, as FTP does in text mode";
    let layer = output.finish(&TRAITS, "text-mode transfer", cause)?;
    let repaired = wide_ascii(layer.text());
    let is_wide = repaired * MAX_BYTES_PER_ASCII >= layer.text().len().min(SAMPLE_LEN);
    (is_wide && repaired > wide_ascii(bytes)).then_some(layer)
}

/// How many characters of ASCII the bytes have in the wide encoding that suits them best.
fn wide_ascii(bytes: &[u8]) -> usize {
    let sample = until(bytes, SAMPLE_LEN);
    let count = |encoding| {
        let chars = Wide::new(sample, Span::at(0, sample.len()), encoding).chars(sample);
        chars.filter(|(_, c)| u8::try_from(*c).is_ok_and(is_plain)).count()
    };
    WideEncoding::ALL.into_iter().map(count).max().unwrap_or(0)
}
