//! The chunk framing of HTTP/1.1 (RFC 9112 §7.1), left in the body.

use crate::bytes::{from, is_blank};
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
    let is_complete = loop {
        match chunk_size(&mut rest) {
            // Only trailer fields can follow.
            Some(0) => break true,
            Some(size) => {
                let start = bytes.len() - rest.len();
                rest = rest.get(size..)?;
                output.delete(Span::new(framing_start, start));
                framing_start = start + size;
                take_line(&mut rest).is_empty().then_some(())?;
            }
            None if is_blank(from(bytes, framing_start)) => break false,
            None => return None,
        }
    };
    output.delete(Span::new(framing_start, bytes.len()));
    let doubt = (!is_complete).then_some("the last chunk is missing, so rules may be too");
    Some(
        output
            .finish(&TRAITS, "chunk framing", "sent with the chunk framing of HTTP left in")?
            .doubting(doubt),
    )
}
