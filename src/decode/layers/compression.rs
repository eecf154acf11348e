//! gzip and the other compressed streams, which the scan for embedded files has decompressed.

use std::sync::Arc;

use crate::decode::input::Input;
use crate::decode::layer::{Family, Layer, Traits};
use crate::decode::output::opaque_layer;

static TRAITS: Traits = Traits {
    family: Family::Compression,
    is_wrapper: true,
    undo: "decompress the text",
    remedy: "store the file uncompressed, or send a `Content-Encoding` header that matches",
};

pub(super) fn decode(input: Input<'_>) -> impl Iterator<Item = Layer> {
    input.inventory.all().filter_map(|stream| {
        let (name, content) = (stream.format.name, Arc::clone(stream.shared_content()?));
        let doubt = (!stream.complete).then_some(
            "the stream is cut short, damaged or over the size limit, so rules may be missing",
        );
        let cause = format!("compressed with {name}");
        Some(opaque_layer(&TRAITS, name, cause, (stream.span, content)).doubting(doubt))
    })
}
