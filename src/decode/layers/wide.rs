//! UTF-16 and UTF-32.

use std::cell::LazyCell;

use crate::bytes::{first_line, from, is_break, is_plain, starts_with_directive, until};
use crate::decode::input::Input;
use crate::decode::layer::{Family, Layer, Traits};
use crate::decode::output::Output;
use crate::encoding::Wide;
use crate::span::Span;

static TRAITS: Traits = Traits {
    family: Family::Wide,
    is_wrapper: true,
    undo: "write the text as UTF-8",
    remedy: "save the file as UTF-8",
};

/// So many characters in a row with their bytes swapped are no accident.
const SHIFTED_RUN: usize = 5;

pub(super) fn decode(input: Input<'_>) -> impl Iterator<Item = Layer> {
    let unpadded = LazyCell::new(move || input.unpadded());
    let is_all = move |wide: Wide| wide.span.covers(*unpadded);
    input.encoding.wide.iter().filter_map(move |&wide| decode_stretch(input, wide, is_all(wide)))
}

fn decode_stretch(input: Input<'_>, wide: Wide, is_all: bool) -> Option<Layer> {
    let mut output = Output::of_part(input, wide.span);
    let (mut end, mut shifted, mut is_shifted) = (wide.span.start, 0, false);
    for (span, c) in wide.chars(input.bytes) {
        output.delete(Span::new(end, span.start));
        output.replace_with_char(span, c);
        end = span.end;
        shifted = if is_shifted_ascii(c) { shifted + 1 } else { 0 };
        is_shifted |= shifted >= SHIFTED_RUN;
    }
    // A server may add a line break of one byte.
    let leftover = Span::new(end, wide.span.end);
    output.delete(leftover);
    let is_cut = leftover.of(input.bytes).iter().any(|&byte| byte != 0 && !is_break(byte));

    let is_damaged =
        is_shifted || is_cut || (!is_all && stops_in_directive(input, wide, output.text()));
    let doubt = is_damaged.then_some("bytes were lost or added in it, so a part is garbled or cut");
    let name = wide.encoding.name();
    Some(output.finish(&TRAITS, name, format!("saved as {name}"))?.doubting(doubt))
}

/// Whether it is what a character of ASCII becomes when UTF-16 is read one byte out of step.
fn is_shifted_ascii(c: char) -> bool {
    matches!(u32::from(c).to_be_bytes(), [0, 0, high, 0] if is_plain(high))
}

/// Whether the last line of the text is a directive whose value may go on in the bytes after it.
fn stops_in_directive(input: Input<'_>, wide: Wide, text: &[u8]) -> bool {
    let last_line = text.rsplit(|&byte| is_break(byte)).next().unwrap_or_default();
    let after = until(from(input.bytes, wide.span.end), 80);
    starts_with_directive(last_line)
        && !first_line(after).is_empty()
        && !starts_with_directive(after)
}
