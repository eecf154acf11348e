//! The decoders, one to a file. Each returns a layer only if the input has its signs.

mod base64;
mod chunks;
mod code_page;
mod compression;
mod docx;
mod ebcdic;
mod echo;
mod entities;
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

/// The decoders of damage to wide text. They come first, since the rest would misread it.
pub(super) static REPAIRS: [Decoder; 3] =
    [text_mode::decode, wide_mojibake::read_as_narrow, wide_mojibake::read_as_wide];

/// The others, in the order in which they are tried: whole formats, lines, and then characters.
pub(super) static DECODERS: [Decoder; 15] = [
    chunks::decode,
    ebcdic::decode,
    base64::decode,
    percent::decode,
    utf7::decode,
    iso2022::decode,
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

/// The layers that the scans for wide text and embedded files have found, wherever they lie.
pub(super) fn parts(input: Input<'_>) -> Vec<Layer> {
    wide::decode(input)
        .chain(compression::decode(input))
        .chain(word_processor::decode(input))
        .collect()
}
