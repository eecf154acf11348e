//! The decoders, and their maps back to the body.

#![no_main]

use robotscope::document::Document;
use robotscope::limits::Limits;
use robotscope::span::Span;

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let document = Document::new(body, None, Limits { max_size: 1 << 16, ..Limits::default() });
    let whole = Span::at(0, body.len());
    assert!(document.layers().all(|layer| whole.covers(layer.span)));
    for decoded in &document.decoded {
        let mut previous = 0;
        for offset in 0..decoded.text().len() {
            let source = decoded.to_body(Span::at(offset, 1));
            assert!(decoded.span.covers(source) && previous <= source.start, "{offset}: {source}");
            previous = source.start;
        }
    }
});
