//! The kinds of file that hold a body.

use std::ffi::OsStr;

use memchr::memmem;

use super::capture;
use crate::bytes::{from, until};
use crate::decompress::{Codec, decompress};

/// What an input is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Container {
    /// The body itself
    Raw,
    /// A response saved by `curl -i` or --save
    Http,
    /// A web archive, plain or compressed with gzip or zstd
    Warc,
    /// A ZIP package of web archives
    Wacz,
    /// A browser's network log
    Har,
    /// The format before WARC, which is refused
    #[cfg_attr(feature = "cli", value(skip))]
    Arc,
}

impl Container {
    /// How an ARC file starts.
    pub(crate) const ARC_MAGIC: &'static [u8] = b"filedesc://";

    pub(crate) const ARC_REFUSAL: &'static str = "ARC, the format before WARC, is not read; \
    convert it with `warcio recompress FILE NEW.warc.gz`";

    /// What a file's name says that it is.
    pub fn named(name: &OsStr) -> Self {
        let name = name.as_encoded_bytes();
        // Crawlers add `.open` to a file while they write it.
        let unpacked = [".open", ".gz", ".zst", ".zstd", ".xz", ".bz2"]
            .into_iter()
            .fold(name, |name, suffix| strip_suffix(name, suffix).unwrap_or(name));
        let suffixes = [
            (name, ".http", Self::Http),
            (name, ".wacz", Self::Wacz),
            (unpacked, ".warc", Self::Warc),
            (unpacked, ".har", Self::Har),
            (unpacked, ".arc", Self::Arc),
        ];
        let found =
            suffixes.into_iter().find(|(name, suffix, _)| strip_suffix(name, suffix).is_some());
        found.map_or(Self::Raw, |(.., container)| container)
    }

    /// Whether it may hold many responses.
    pub const fn is_archive(self) -> bool {
        !matches!(self, Self::Raw | Self::Http)
    }

    /// Names the flag that would open a raw body, if it looks like a container.
    pub(crate) fn hint(body: &[u8]) -> Option<String> {
        let is_packed = |codec: &Codec| codec.magic().is_some_and(|magic| body.starts_with(magic));
        let codec = [Codec::Gzip, Codec::Zstd].into_iter().find(is_packed);
        let unpacked = codec.map(|codec| decompress(codec, body, 64).bytes);
        let start = unpacked.as_deref().unwrap_or(body);
        let has_zstd_dictionary = body.starts_with(b"\x5d\x2a\x4d\x18");
        let (what, flag) = if body.starts_with(b"HTTP/") || capture::is_capture(body) {
            ("a saved response", "http")
        } else if start.starts_with(b"WARC/") || has_zstd_dictionary {
            ("a WARC file", "warc")
        } else if start.starts_with(Self::ARC_MAGIC) {
            return Some(format!("this looks like an ARC file. {}", Self::ARC_REFUSAL));
        } else if is_wacz(body) {
            ("a WACZ file", "wacz")
        } else if start.strip_prefix(b"{")?.trim_ascii_start().starts_with(b"\"log\"") {
            ("a HAR file", "har")
        } else {
            return None;
        };
        Some(format!("this looks like {what}; to read it as one, add --input {flag}"))
    }
}

/// The name without this suffix, in any case.
fn strip_suffix<'a>(name: &'a [u8], suffix: &str) -> Option<&'a [u8]> {
    let start = name.len().checked_sub(suffix.len())?;
    from(name, start).eq_ignore_ascii_case(suffix.as_bytes()).then(|| until(name, start))
}

/// Whether this is a ZIP archive with a name from the WACZ specification in it.
fn is_wacz(body: &[u8]) -> bool {
    let names = ["datapackage.json", "indexes/index.", "pages/pages.jsonl", ".warc"];
    body.starts_with(b"PK\x03\x04")
        && names.iter().any(|name| memmem::find(body, name.as_bytes()).is_some())
}
