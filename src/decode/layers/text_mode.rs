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
    let mut output = Output::new(input);
    if memchr(b'\r', bytes).is_some() {
        remove_added_returns(&mut output, bytes)?;
    } else {
        remove_halves_of_returns(&mut output, bytes);
    }
    let cause = "given other line endings byte by byte, as FTP does in text mode";
    let layer = output.finish(&TRAITS, "text-mode transfer", cause)?;
    let repaired = wide_ascii(layer.text());
    let is_wide = repaired * MAX_BYTES_PER_ASCII >= layer.text().len().min(SAMPLE_LEN);
    (is_wide && repaired > wide_ascii(bytes)).then_some(layer)
}

/// `None` unless a CR was put before each LF.
fn remove_added_returns(output: &mut Output<'_>, bytes: &[u8]) -> Option<()> {
    for feed in memchr_iter(b'\n', bytes) {
        until(bytes, feed).strip_suffix(b"\r")?;
        output.delete(Span::at(feed - 1, 1));
    }
    Some(())
}

/// Each CR that was taken out of UTF-16 left its NUL behind, which puts the LF after it out of
/// step. A byte of that value in another character is in step.
fn remove_halves_of_returns(output: &mut Output<'_>, bytes: &[u8]) {
    let is_big_endian = matches!(bytes, [0 | 0xfe, ..]);
    let mut removed = 0;
    for feed in memchr_iter(b'\n', bytes) {
        let is_in_step = (feed - removed) % 2 == usize::from(is_big_endian);
        if !is_in_step && until(bytes, feed).ends_with(b"\0") {
            output.delete(Span::at(feed - 1, 1));
            removed += 1;
        }
    }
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
