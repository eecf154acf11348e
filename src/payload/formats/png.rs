//! PNG: a signature, then chunks that each have a length, a name and a checksum.

use nom::bytes::complete::tag;

use super::{Format, Kind, Magic, facts};
use crate::decompress::Codec;
use crate::payload::Role;
use crate::payload::read::{self, array, be_u32, be32, require};
use crate::payload::walk::{Frame, Walk};
use crate::span::Span;

pub static PNG: Format = Format {
    noun: "PNG image",
    media_type: "image/png",
    magics: &[Magic::new(SIGNATURE)],
    ..Format::new("png", Kind::Picture, walk)
};

pub const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

fn walk(walk: &mut Walk) -> Option<()> {
    let (_, width, height) = read::at(walk.input, 8, (tag("\0\0\0\rIHDR"), be32, be32))?;
    // The methods of compression, filtering and interlacing.
    require(width > 0 && height > 0 && matches!(walk.input.get(26..29)?, [0, 0, 0 | 1]))?;
    walk.prove();
    walk.fact(facts::dimensions(width, height));
    walk.header(SIGNATURE.len(), "signature")?;
    loop {
        let start = walk.at;
        let (len, id) = read::at(walk.rest(), 0, (be32, array::<4>))?;
        let name = str::from_utf8(id).ok().filter(|_| id.iter().all(u8::is_ascii_alphabetic))?;
        // Any text passes for a length and a name, but only with a length of many megabytes.
        require(len < walk.input.len().max(1 << 24))?;
        let frame = Frame::new(8, len, 4);
        let data = match id {
            b"IDAT" | b"fdAT" => walk.repeat(frame, Role::Data, name),
            b"IHDR" | b"PLTE" | b"IEND" | b"acTL" | b"fcTL" => {
                walk.chunk(frame, Role::Structure, name)
            }
            _ => walk.chunk(frame, Role::Metadata, name),
        }?;
        walk.spend(len);
        let checksum = read::crc32(Span::at(start + 4, 4 + len).of(walk.input));
        if read::at(walk.input, start + 8 + len, be_u32) != Some(checksum) {
            walk.damaged(format_args!("its `{name}` chunk fails its checksum"));
        }
        let keyword = read::c_string(data);
        match id {
            b"IEND" => return Some(()),
            b"tEXt" | b"iTXt" | b"zTXt" => walk.detail(facts::name(keyword)),
            _ => {}
        }
        if let Some(stream) = compressed_text(*id, read::from(data, keyword.len() + 1)) {
            walk.unpack(Codec::Zlib, Span::new(start + 8 + len - stream.len(), start + 8 + len));
        }
    }
}

/// The zlib stream among the `fields` that follow the keyword of a text chunk.
fn compressed_text(id: [u8; 4], fields: &[u8]) -> Option<&[u8]> {
    match (&id, fields) {
        (b"zTXt", [_method, stream @ ..]) => Some(stream),
        // The language and the translated keyword come first.
        (b"iTXt", [1, _method, rest @ ..]) => rest.splitn(3, |&byte| byte == 0).nth(2),
        _ => None,
    }
}
