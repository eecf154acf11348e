//! The formats that can be proved: a file per family, and the one list of them.

mod bitmap;
mod cab;
pub mod compressed;
mod elf;
mod facts;
mod flac;
mod gif;
mod id3;
mod iff;
mod jp2;
mod jpeg;
mod macho;
pub mod matroska;
mod mp3;
mod mp4;
mod ogg;
mod ole;
mod pdf;
mod pe;
mod png;
pub mod rtf;
pub mod script;
mod seven_zip;
mod sqlite;
mod tar;
pub mod unknown;
mod wasm;
mod wave64;
mod zip;

use std::fmt;

use super::walk::Walk;

/// Every format that [`find`](super::find) knows.
pub static FORMATS: [&Format; 34] = [
    &iff::WAV,
    &wave64::WAVE64,
    &iff::AIFF,
    &flac::FLAC,
    &ogg::OGG,
    &mp3::MP3,
    &mp4::MP4,
    &iff::AVI,
    &matroska::MATROSKA,
    &png::PNG,
    &jpeg::JPEG,
    &gif::GIF,
    &iff::WEBP,
    &mp4::AVIF,
    &mp4::HEIC,
    &jp2::JP2,
    &bitmap::BMP,
    &bitmap::ICO,
    &pdf::PDF,
    &rtf::RTF,
    &ole::OLE,
    &zip::ZIP,
    &seven_zip::SEVEN_ZIP,
    &cab::CAB,
    &compressed::GZIP,
    &compressed::BZIP2,
    &compressed::XZ,
    &compressed::ZSTD,
    &tar::TAR,
    &sqlite::SQLITE,
    &elf::ELF,
    &pe::PE,
    &macho::MACHO,
    &wasm::WASM,
];

/// A file format.
pub struct Format {
    /// The name in JSON: `wav`.
    pub name: &'static str,
    /// The article that goes with `noun`: `a` or `an`.
    pub article: &'static str,
    /// The name in a sentence: `WAV file`.
    pub noun: &'static str,
    /// What it is for.
    pub kind: Kind,
    /// The extension of an extracted file. A program's is one that no system runs.
    pub extension: &'static str,
    /// The media type.
    pub media_type: &'static str,
    pub(super) magics: &'static [Magic],
    pub(super) walk: fn(&mut Walk) -> Option<()>,
    /// The more exact format of a proved file, where several share a magic number and a walker.
    pub(super) subformat: fn(&[u8]) -> Option<&'static Self>,
}

impl Format {
    /// What a format has unless it says otherwise.
    const fn new(name: &'static str, kind: Kind, walk: fn(&mut Walk) -> Option<()>) -> Self {
        let extension = if matches!(kind, Kind::Program) { "bin" } else { name };
        let media_type = "application/octet-stream";
        Self {
            name,
            article: "a",
            noun: name,
            kind,
            extension,
            media_type,
            magics: &[],
            walk,
            subformat: |_| None,
        }
    }
}

impl fmt::Debug for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl PartialEq for Format {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Format {}

/// What a format is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Audio.
    Sound,
    /// Moving pictures, or a container that can hold them.
    Video,
    /// A still image.
    Picture,
    /// A document or a database.
    Document,
    /// Named files.
    Archive,
    /// One compressed stream.
    Compressed,
    /// Code that a machine runs.
    Program,
}

/// Bytes that every file of a format has in the same place.
pub(super) struct Magic {
    pub bytes: &'static [u8],
    pub offset: usize,
    /// Whether such a file can be plain text throughout.
    pub in_text: bool,
}

impl Magic {
    const fn new(bytes: &'static [u8]) -> Self {
        Self::at(0, bytes)
    }

    const fn at(offset: usize, bytes: &'static [u8]) -> Self {
        Self { bytes, offset, in_text: false }
    }

    const fn text(bytes: &'static [u8]) -> Self {
        Self { bytes, offset: 0, in_text: true }
    }
}
