//! The decoders, one to a file. Each returns a layer only if the input has its signs.

mod base64;
mod chunks;
mod code_page;
mod compression;
mod docx;
mod ebcdic;
mod echo;
pub(super) mod entities;
mod html;
mod iso2022;
mod lost_breaks;
mod mojibake;
mod odt;
mod percent;
mod quotes;
mod rtf;
mod string;
mod text_mode;
mod utf7;
mod wide;
mod wide_mojibake;
mod word_processor;
pub(super) mod written_breaks;

use super::input::Input;
use super::layer::Layer;

type Decoder = fn(Input<'_>) -> Option<Layer>;

/// The decoders of damage to wide text.
static REPAIRS: [Decoder; 3] =
    [text_mode::decode, wide_mojibake::read_as_narrow, wide_mojibake::read_as_wide];

/// The decoders of whole formats, whose bytes may look like binary data.
static FORMATS: [Decoder; 6] = [
    chunks::decode,
    ebcdic::decode,
    base64::decode,
    percent::decode,
    utf7::decode,
    iso2022::decode,
];

/// The decoders of text: those that change its lines, and then those that change characters.
static TEXT: [Decoder; 9] = [
    echo::decode,
    string::decode,
    quotes::decode,
    html::decode,
    written_breaks::decode,
    entities::decode,
    lost_breaks::decode,
    code_page::decode,
    mojibake::decode,
];

/// The layers that may lie over wide text. Any other decoder would misread it.
pub(super) fn repairs(input: Input<'_>) -> impl Iterator<Item = Layer> {
    REPAIRS.iter().filter_map(move |decode| decode(input))
}

/// The other layers that may lie over the whole input, in the order in which to try them.
pub(super) fn candidates(input: Input<'_>) -> impl Iterator<Item = Layer> {
    let of_text = if input.is_text() { TEXT.as_slice() } else { &[] };
    FORMATS.iter().chain(of_text).filter_map(move |decode| decode(input))
}

/// The layers that the scans for wide text and embedded files have found, wherever they lie.
pub(super) fn parts(input: Input<'_>) -> Vec<Layer> {
    wide::decode(input)
        .chain(compression::decode(input))
        .chain(word_processor::decode(input))
        .collect()
}
