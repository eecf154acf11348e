//! The kinds of file that hold a body.

use std::ffi::OsStr;

use super::capture;
use crate::decompress::{Codec, decompress};

/// What an input is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Container {
    /// The body itself
    Raw,
    /// A response saved by `curl -i` or --save
    Http,
    /// A web archive, plain or gzipped
    Warc,
    /// A browser's network log
    Har,
}

impl Container {
    /// What a file's name says that it is.
    pub fn named(name: &OsStr) -> Self {
        let name = name.as_encoded_bytes();
        let ends_with = |suffix: &str| {
            let start = name.len().saturating_sub(suffix.len());
            name.get(start..).is_some_and(|end| end.eq_ignore_ascii_case(suffix.as_bytes()))
        };
        let suffixes = [
            (".http", Self::Http),
            (".warc", Self::Warc),
            (".warc.gz", Self::Warc),
            (".har", Self::Har),
        ];
        suffixes.into_iter().find(|(suffix, _)| ends_with(suffix)).map_or(Self::Raw, |(_, it)| it)
    }

    /// Names the flag that would open a raw body, if it looks like a container.
    pub(crate) fn hint(body: &[u8]) -> Option<String> {
        let is_warc = |bytes: &[u8]| bytes.starts_with(b"WARC/");
        let is_gzip = Codec::Gzip.magic().is_some_and(|magic| body.starts_with(magic));
        let (what, flag) = if body.starts_with(b"HTTP/") || capture::is_capture(body) {
            ("a saved response", "http")
        } else if is_warc(body) || is_gzip && is_warc(&decompress(Codec::Gzip, body, 5).bytes) {
            ("a WARC file", "warc")
        } else if body.strip_prefix(b"{")?.trim_ascii_start().starts_with(b"\"log\"") {
            ("a HAR file", "har")
        } else {
            return None;
        };
        Some(format!("this looks like {what}; to read it as one, add --input {flag}"))
    }
}
