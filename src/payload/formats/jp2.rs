//! JPEG 2000 files (ISO 15444-1, annex I): a signature, then boxes like those of MP4.

use super::mp4::Header;
use super::{Format, Kind, Magic, facts};
use crate::payload::Role;
use crate::payload::read::{self, array, be16, be32, require};
use crate::payload::walk::{Frame, Walk};

pub static JP2: Format = Format {
    noun: "JPEG 2000 image",
    media_type: "image/jp2",
    magics: &[Magic::new(SIGNATURE)],
    ..Format::new("jp2", Kind::Picture, walk)
};

const SIGNATURE: &[u8] = b"\0\0\0\x0cjP  \r\n\x87\n";

/// The markers of a codestream.
const START: usize = 0xff4f;
const TILE_PART: usize = 0xff90;
const END: usize = 0xffd9;

fn walk(walk: &mut Walk) -> Option<()> {
    let (_, id, brand) = read::at(walk.input, SIGNATURE.len(), (be32, array, array::<4>))?;
    require(id == b"ftyp" && brand.is_ascii())?;
    walk.prove();
    walk.fact(format_args!("brand {}", facts::name(brand.trim_ascii_end())));
    walk.header(SIGNATURE.len(), "signature")?;
    let mut has_data = false;
    while let Some(header) = Header::parse(walk.rest()).filter(|header| &header.id != b"jP  ") {
        let role = match &header.id {
            b"jp2c" | b"mdat" => Role::Data,
            b"ftyp" | b"jp2h" | b"rreq" => Role::Structure,
            _ => Role::Metadata,
        };
        has_data |= role == Role::Data;
        let start = walk.at + header.head;
        let len = header.len.checked_sub(header.head).or_else(|| codestream_len(walk, start));
        let Some(len) = len else {
            return walk.stop_in_chunk(&header.name(), "its last box has no end");
        };
        let data = walk.chunk(Frame::new(header.head, len, 0), role, header.name())?;
        if let Some((_, b"ihdr", height, width)) = read::at(data, 0, (be32, array, be32, be32)) {
            walk.fact(facts::dimensions(width, height));
        }
    }
    require(has_data)
}

/// The length of the codestream at `start`, for a box that does not give its own.
fn codestream_len(walk: &mut Walk, start: usize) -> Option<usize> {
    require(read::at(walk.input, start, be16)? == START)?;
    let mut at = start + 2;
    loop {
        walk.spend(2);
        at += match read::at(walk.input, at, be16)? {
            END => return Some(at + 2 - start),
            TILE_PART => match read::at(walk.input, at + 6, be32)? {
                // The last part may run to the end marker, which coded data cannot hold.
                0 => walk.find(at, b"\xff\xd9")? - at,
                len => len,
            },
            0xff00.. => 2 + read::at(walk.input, at + 2, be16)?,
            _ => return None,
        };
    }
}
