//! gzip, zlib, bzip2, xz and zstd: proved, and measured, by decompressing them.

use super::{Format, Kind, Magic};
use crate::decompress::{Codec, Ending};
use crate::payload::Role;
use crate::payload::read::{self, array, le16, require};
use crate::payload::walk::{Frame, Walk};
use crate::span::Span;
use crate::{escape, words};

pub static GZIP: Format = Format {
    noun: "gzip stream",
    extension: "gz",
    media_type: "application/gzip",
    magics: &[magic(Codec::Gzip)],
    ..Format::new("gzip", Kind::Compressed, gzip)
};

pub static BZIP2: Format = Format {
    noun: "bzip2 stream",
    extension: "bz2",
    media_type: "application/x-bzip2",
    magics: &[magic(Codec::Bzip2)],
    ..Format::new("bzip2", Kind::Compressed, bzip2)
};

pub static XZ: Format = Format {
    article: "an",
    noun: "xz stream",
    media_type: "application/x-xz",
    magics: &[magic(Codec::Xz)],
    ..Format::new("xz", Kind::Compressed, xz)
};

pub static ZSTD: Format = Format {
    noun: "zstd stream",
    extension: "zst",
    media_type: "application/zstd",
    magics: &[magic(Codec::Zstd)],
    ..Format::new("zstd", Kind::Compressed, zstd)
};

/// What HTTP calls `deflate`. Many formats hold such streams, so only a body may start with one.
pub static ZLIB: Format = Format {
    noun: "zlib stream",
    extension: "zz",
    media_type: "application/zlib",
    ..Format::new("zlib", Kind::Compressed, zlib)
};

const fn magic(codec: Codec) -> Magic {
    Magic::new(codec.magic().expect("these four codecs have a magic number"))
}

fn gzip(walk: &mut Walk) -> Option<()> {
    let &[_, _, _, flags, _, _, _, _, effort, system] = walk.input.first_chunk()?;
    require(flags < 0x20)?;
    walk.header(10, "header")?;
    if flags & 4 != 0 {
        let len = read::at(walk.rest(), 0, le16)?;
        walk.chunk(Frame::new(2, len, 0), Role::Metadata, "extra field")?;
    }
    for (flag, path) in [(8, "name"), (16, "comment")] {
        if flags & flag != 0 {
            let len = walk.find(walk.at, b"\0")? - walk.at;
            let text = walk.chunk(Frame::new(0, len, 1), Role::Metadata, path)?;
            walk.fact(format_args!("{path} {}", escape::quoted(text)));
        }
    }
    // Noise has the magic number every 16 MiB, and may well decode to a few bytes.
    let usual = matches!(effort, 0 | 2 | 4) && matches!(system, 0..=13 | 19 | 255);
    stream(walk, Codec::Gzip, |decoded| usual && decoded)
}

fn zlib(walk: &mut Walk) -> Option<()> {
    read::at(walk.input, 0, read::be16).filter(|it| it & 0x8f20 == 0x0800 && it % 31 == 0)?;
    stream(walk, Codec::Zlib, |_| false)
}

fn bzip2(walk: &mut Walk) -> Option<()> {
    let (&[level], block) = read::at(walk.input, 3, (array, array))?;
    require(matches!(level, b'1'..=b'9') && matches!(block, b"1AY&SY" | b"\x17rE8P\x90"))?;
    // Its ten bytes of magic are all printable, but a block does not go on as text.
    let block = walk.input.get(10..42).is_some_and(|block| block.iter().any(|&byte| byte < 9));
    // A few bytes can make the decoder sort a whole block.
    walk.spend(usize::from(level - b'0') * 10_000);
    walk.header(4, "header")?;
    stream(walk, Codec::Bzip2, |_| block)
}

fn xz(walk: &mut Walk) -> Option<()> {
    let (flags, checksum) = read::at(walk.input, 6, (array::<2>, array))?;
    require(read::crc32(flags) == u32::from_le_bytes(*checksum))?;
    walk.header(12, "header")?;
    stream(walk, Codec::Xz, |_| true)
}

fn zstd(walk: &mut Walk) -> Option<()> {
    let sane = zstd_block_is_sane(walk.input)?;
    walk.header(4, "header")?;
    stream(walk, Codec::Zstd, |decoded| sane || decoded)
}

/// Whether a frame has the header that encoders write, and a first block of a size that it allows.
/// A block is decoded whole or not at all, so a truncated one can be confirmed only by this.
fn zstd_block_is_sane(frame: &[u8]) -> Option<bool> {
    let descriptor = *frame.get(4)?;
    let single_segment = descriptor & 0x20 != 0;
    let size_len = match descriptor >> 6 {
        0 => usize::from(single_segment),
        code => 1 << code,
    };
    let block = read::at(frame, 5 + usize::from(!single_segment) + size_len, read::le24)?;
    Some(descriptor & 0x1b == 0 && block >> 1 & 3 == 2 && block >> 3 <= 128 << 10)
}

/// Steps to the end of the stream. One that does not end well is proved only if `convincing`,
/// which is told whether anything was decoded.
fn stream(walk: &mut Walk, codec: Codec, convincing: impl Fn(bool) -> bool) -> Option<()> {
    const PATH: &str = "compressed data";
    let (consumed, ending) = walk.unpack(codec, Span::at(0, walk.input.len()));
    let decoded = walk.contents.first().map_or(0, |(_, content)| content.len());
    require(matches!(ending, Ending::Complete | Ending::OverLimit) || convincing(decoded > 0))?;
    walk.prove();
    let size = words::size(decoded);
    let fault = match ending {
        Ending::Complete => {
            walk.fact(format_args!("{size} when decompressed"));
            return walk.up_to(consumed, Role::Data, PATH);
        }
        Ending::OverLimit => {
            walk.fact(format_args!("over {size} when decompressed"));
            "it holds more than the size limit, so it was not read to its end"
        }
        Ending::CutShort => "it is cut short",
        Ending::Damaged => "it does not decompress to its end",
    };
    walk.stop_in_chunk(PATH, fault)
}
