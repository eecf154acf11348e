//! What `echo` prints besides its text: the options that it does not know, and on Windows its
//! own state in place of an empty line.

use crate::byte_set::ByteSet;
use crate::bytes::{is_comment, starts_with_directive};
use crate::decode::input::{Input, trim};
use crate::decode::layer::{Family, Layer, Traits};
use crate::decode::output::Output;
use crate::span::Span;

static TRAITS: Traits = Traits {
    family: Family::Escapes,
    is_wrapper: false,
    undo: "remove what `echo` added",
    remedy: "write the file with `printf` or a here-document, not with `echo`",
};

const OPTIONS: [&[u8]; 6] = [b"-e", b"-n", b"-E", b"-en", b"-ne", b"-n -e"];
const STATES: [&[u8]; 2] = [b"ECHO is on.", b"ECHO is off."];

pub(super) fn decode(input: Input<'_>) -> Option<Layer> {
    let mut output = Output::new(input);
    for line in input.lines_starting_with(ByteSet::of(b"-E")) {
        let text = trim(input.bytes, line).of(input.bytes);
        if STATES.contains(&text) {
            output.delete(line);
        } else if let Some(option) = OPTIONS.iter().find(|option| is_option(text, option)) {
            output.delete(Span::at(line.start, option.len() + 1).clip(line));
        }
    }
    output.finish(&TRAITS, "echo output", "written by an `echo` that printed more than its text")
}

/// Whether the line is the option, followed by nothing or by what can start a robots.txt.
fn is_option(line: &[u8], option: &[u8]) -> bool {
    match line.strip_prefix(option) {
        Some([b' ', rest @ ..]) => {
            starts_with_directive(rest)
                || is_comment(rest)
                || matches!(rest, [b'"' | b'\'' | b'\\', ..])
        }
        rest => rest == Some(b""),
    }
}
