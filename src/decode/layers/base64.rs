//! A whole file in base64, as a gateway sends it when it is not told to decode the body.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::byte_set::ByteSet;
use crate::decode::input::Input;
use crate::decode::layer::{Family, Layer, Traits};
use crate::decode::output::opaque_layer;

static TRAITS: Traits = Traits {
    family: Family::Escapes,
    is_wrapper: true,
    undo: "decode the base64",
    remedy: "have the gateway or the route decode the body before it is sent",
};

const BYTES: ByteSet = ByteSet::ALPHANUMERIC.with(b"+/=\r\n");

pub(super) fn decode(input: Input<'_>) -> Option<Layer> {
    let span = input.trimmed();
    let text = Some(span.of(input.bytes)).filter(|text| BYTES.run_len(text) == text.len())?;
    let digits: Vec<u8> = text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let decoded = BASE64_STANDARD.decode(digits).ok().filter(|decoded| !decoded.is_empty())?;
    Some(opaque_layer(&TRAITS, "base64", "sent in base64", (span, Arc::new(decoded))))
}
