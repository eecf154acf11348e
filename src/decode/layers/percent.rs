//! A whole file that was percent-encoded, as a form or a URL carries it.

use bstr::ByteSlice;
use memchr::memchr2_iter;
use percent_encoding::percent_decode;

use crate::byte_set::ByteSet;
use crate::decode::input::Input;
use crate::decode::layer::{Family, Layer, Traits};
use crate::decode::output::Output;
use crate::span::Span;

static TRAITS: Traits = Traits {
    family: Family::Escapes,
    is_wrapper: true,
    undo: "decode the percent-encoding",
    remedy: "decode the form's value before it is stored",
};

const VISIBLE: ByteSet = ByteSet::range(b'!', b'~');

pub(super) fn decode(input: Input<'_>) -> Option<Layer> {
    let text = input.trimmed().of(input.bytes);
    if VISIBLE.run_len(text) < text.len() || !(text.contains_str("%0A") || text.contains_str("%0a"))
    {
        return None;
    }
    let has_form_spaces = !text.contains_str("%20");
    let mut output = Output::new(input);
    for at in memchr2_iter(b'%', b'+', input.bytes) {
        let escape = Span::at(at, 3);
        if input.bytes.get(at) == Some(&b'+') {
            output.replace(Span::at(at, 1), if has_form_spaces { " " } else { "+" });
        } else if let [byte] = *percent_decode(escape.of(input.bytes)).collect::<Vec<_>>() {
            output.replace(escape, [byte]);
        }
    }
    output.finish(&TRAITS, "percent-encoding", "percent-encoded as a whole")
}
