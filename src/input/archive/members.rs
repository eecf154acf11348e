//! The compressed parts of a file, one at a time: gzip members, or zstd frames.

use std::io::{self, BufRead, ErrorKind, Read};

use flate2::bufread::GzDecoder;
use memchr::memmem;

use super::source::Source;
use super::zstd::{self, ZstdDecoder};
use crate::decompress::Codec;

/// One decoder serves every member: setting one up costs as much as a small record.
pub enum Members<'a> {
    /// The file is not compressed, and so is a single member.
    Plain(Source<'a>),
    Gzip(Box<GzDecoder<Source<'a>>>),
    Zstd(Box<ZstdDecoder<'a>>),
}

impl<'a> Members<'a> {
    pub fn new(reader: &'a mut dyn Read) -> io::Result<Self> {
        let mut source = Source::new(reader);
        Ok(match codec_of(source.fill_buf()?) {
            None => Self::Plain(source),
            Some(Codec::Gzip) => {
                // A new decoder reads a header at once, so it gets the source afterwards.
                let mut decoder = GzDecoder::new(Source::default());
                *decoder.get_mut() = source;
                Self::Gzip(decoder.into())
            }
            Some(Codec::Zstd) => Self::Zstd(ZstdDecoder::new(source).into()),
            Some(_) => {
                return Err(io::Error::other(
                    "only gzip and zstd are read; unpack it with `xz -d` or `bzip2 -d` first",
                ));
            }
        })
    }

    pub fn source(&mut self) -> &mut Source<'a> {
        match self {
            Self::Plain(source) => source,
            Self::Gzip(decoder) => decoder.get_mut(),
            Self::Zstd(decoder) => &mut decoder.source,
        }
    }

    pub const fn codec(&self) -> Option<Codec> {
        match self {
            Self::Plain(_) => None,
            Self::Gzip(_) => Some(Codec::Gzip),
            Self::Zstd(_) => Some(Codec::Zstd),
        }
    }

    /// Expects a member at the source's position.
    pub fn start(&mut self) {
        match self {
            Self::Plain(_) => {}
            Self::Gzip(decoder) => *decoder.get_mut() = decoder.reset(Source::default()),
            Self::Zstd(decoder) => decoder.start(),
        }
    }

    /// Says what an error of [`Self::read`] means.
    pub fn explain(&self, error: &io::Error) -> String {
        let name = match self {
            Self::Plain(_) => return error.to_string(),
            Self::Gzip(_) => "gzip",
            Self::Zstd(_) => "zstd",
        };
        match error.kind() {
            ErrorKind::UnexpectedEof => format!("the {name} data stops early"),
            ErrorKind::Unsupported => error.to_string(),
            _ => format!("the {name} data is damaged"),
        }
    }
}

impl Read for Members<'_> {
    /// Gives nothing at the end of a member, once its checksum is known to be right.
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Plain(source) => source.read(out),
            Self::Gzip(decoder) => decoder.read(out),
            Self::Zstd(decoder) => decoder.read(out),
        }
    }
}

/// How the file that starts with these bytes is compressed.
fn codec_of(start: &[u8]) -> Option<Codec> {
    if zstd::is_skippable_frame(start) {
        return Some(Codec::Zstd);
    }
    let leads = |codec: &Codec| codec.magic().is_some_and(|magic| start.starts_with(magic));
    [Codec::Gzip, Codec::Zstd, Codec::Xz, Codec::Bzip2].into_iter().find(leads).or_else(|| {
        let is_plain = start.trim_ascii_start().starts_with(b"WARC/")
            || memmem::find(start, b"\nWARC/1.").is_some();
        // The first member may be the damaged one, so any header near the start counts.
        let occurs = |codec: &Codec| codec.magic().and_then(|it| memmem::find(start, it)).is_some();
        [Codec::Zstd, Codec::Gzip].into_iter().filter(|_| !is_plain).find(occurs)
    })
}
