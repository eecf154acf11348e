//! The chunk framing of HTTP/1.1 (RFC 9112 §7.1), left in the body.

use crate::bytes::{first_line, from, is_blank, starts_with_directive, until};
use crate::decode::input::Input;
use crate::decode::layer::{Family, Layer, Traits};
use crate::decode::output::Output;
use crate::http::{chunk_size, take_line};
use crate::span::Span;

static TRAITS: Traits = Traits {
    family: Family::Escapes,
    is_wrapper: true,
    undo: "remove the chunk framing",
    remedy: "find the proxy or cache that drops `Transfer-Encoding` or chunks the body twice",
};

pub(super) fn decode(input: Input<'_>) -> Option<Layer> {
    let bytes = input.bytes;
    bytes.first().filter(|byte| byte.is_ascii_hexdigit())?;
    let mut output = Output::new(input);
    let (mut rest, mut framing_start) = (bytes, 0);
    let (end, doubt) = loop {
        match chunk_size(&mut rest) {
            // A lone `0` above the rules is a script's stray output.
            Some(0) if framing_start == 0 => return None,
            Some(0) => break (end_of_trailer(bytes, rest), None),
            Some(size) => {
                let start = bytes.len() - rest.len();
                rest = rest.get(size..)?;
                output.delete(Span::new(framing_start, start));
                framing_start = start + size;
                take_line(&mut rest).is_empty().then_some(())?;
            }
            None if is_blank(from(bytes, framing_start)) => {
                break (bytes.len(), Some("the last chunk is missing, so rules may be too"));
            }
            None => return None,
        }
    };
    let needs_break = end < bytes.len() && !until(bytes, framing_start).ends_with(b"\n");
    output.replace(Span::new(framing_start, end), if needs_break { "\n" } else { "" });
    Some(
        output
            .finish(&TRAITS, "chunk framing", "sent with the chunk framing of HTTP left in")?
            .doubting(doubt),
    )
}

/// Where the trailer ends in `bytes`. `rest` is what follows the last chunk. Any text after the
/// trailer was appended to the file later, and crawlers read it.
fn end_of_trailer(bytes: &[u8], mut rest: &[u8]) -> usize {
    while !starts_with_directive(first_line(rest)) && !take_line(&mut rest).is_empty() {}
    if is_blank(rest) { bytes.len() } else { bytes.len() - rest.len() }
}
