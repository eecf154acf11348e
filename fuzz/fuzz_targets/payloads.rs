//! Every format's walker, base64 and hex, and `embed`. `tests/data/payloads` seeds every format.

#![no_main]

use robotscope::jobs::embed::{Options, embed};
use robotscope::payload;
use robotscope::span::Span;

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let mut inventory = payload::find(body, 1 << 18);
    inventory.add_encoded(body, None);
    for found in inventory.all() {
        assert!(Span::at(0, body.len()).covers(found.span) && !found.bytes(body).is_empty());
        let tiled = found.chunks.iter().try_fold(found.span.start, |end, chunk| {
            (chunk.span.start == end).then_some(chunk.span.end)
        });
        assert!(found.is_decoded() || tiled == Some(found.span.end), "{found:?}");
    }
    drop(embed(body, b"User-agent: *\nDisallow: /a\n", Options::default()));
});
