//! MP4 and its relatives (ISO 14496-12): boxes that each have a size and a name.

use super::{Format, Kind, Magic, facts};
use crate::payload::Role;
use crate::payload::read::{self, array, be32, be64, byte, require};
use crate::payload::walk::{Frame, Walk};

pub static MP4: Format = Format {
    article: "an",
    noun: "MP4 file",
    media_type: "video/mp4",
    magics: &[Magic::at(4, b"ftyp")],
    ..Format::new("mp4", Kind::Video, walk)
};

const MAX_DEPTH: usize = 5;

struct Header {
    id: [u8; 4],
    head: usize,
    /// The length of the whole box; 0 means that it runs to the end of the file.
    len: usize,
}

impl Header {
    fn parse(input: &[u8]) -> Option<Self> {
        let (len, &id) = read::at(input, 0, (be32, array))?;
        let (head, len) = if len == 1 { (16, read::at(input, 8, be64)?) } else { (8, len) };
        require(id.iter().all(|byte| matches!(byte, b' '..=b'~' | 0xa9)))?;
        let known = matches!(&id, b"mdat" | b"moov" | b"moof");
        require((head..=input.len()).contains(&len) || (known && (len == 0 || len >= head)))?;
        Some(Self { id, head, len })
    }

    /// Apple's tags start with a Latin-1 copyright sign.
    fn name(&self) -> String {
        self.id.trim_ascii_end().iter().copied().map(char::from).collect()
    }
}

fn walk(walk: &mut Walk) -> Option<()> {
    let (len, _, brand) = read::at(walk.input, 0, (be32, be32, array::<4>))?;
    require((16..=256).contains(&len) && len.is_multiple_of(4) && brand.is_ascii())?;
    Header::parse(read::from(walk.input, len))?;
    walk.prove();
    walk.has_frames = true;
    walk.fact(format_args!("brand {}", facts::name(brand.trim_ascii_end())));
    walk.header(len, "ftyp")?;
    let (mut has_index, mut has_data) = (false, false);
    while let Some(header) = Header::parse(walk.rest()).filter(|header| &header.id != b"ftyp") {
        has_index |= matches!(&header.id, b"moov" | b"meta");
        has_data |= &header.id == b"mdat";
        if header.len == 0 {
            return walk.stop_in_chunk(&header.name(), "it does not give the size of its last box");
        }
        step(walk, &header, "", 0)?;
    }
    require(has_index && has_data)
}

fn step(walk: &mut Walk, header: &Header, parent: &str, depth: usize) -> Option<()> {
    let path = format!("{parent}{}", header.name());
    let end = walk.at + header.len;
    let (role, own_fields) = match &header.id {
        b"moov" | b"trak" | b"udta" | b"ilst" => (Role::Structure, Some(0)),
        b"meta" => (Role::Structure, Some(4)),
        b"mdat" => (Role::Data, None),
        b"mvhd" | b"tkhd" | b"mdia" | b"edts" | b"hdlr" | b"moof" | b"mfra" | b"sidx" => {
            (Role::Structure, None)
        }
        _ => (Role::Metadata, None),
    };
    if let Some(own_fields) = own_fields.filter(|_| depth < MAX_DEPTH) {
        walk.header((header.head + own_fields).min(header.len), &path)?;
        let parent = format!("{path}/");
        while let Some(child) = Header::parse(walk.rest())
            && child.len > 0
            && walk.at + child.len <= end
        {
            step(walk, &child, &parent, depth + 1)?;
        }
        return walk.up_to(end, Role::Structure, path);
    }
    let data = walk.chunk(Frame::new(header.head, header.len - header.head, 0), role, path)?;
    if let Some(fact) = describe(header.id, data) {
        walk.fact(fact);
    }
    Some(())
}

fn describe(id: [u8; 4], data: &[u8]) -> Option<String> {
    match &id {
        b"mvhd" => {
            let (scale, units) = match read::at(data, 0, byte)? {
                0 => read::at(data, 12, (be32, be32))?,
                _ => read::at(data, 20, (be32, be64))?,
            };
            (units > 0).then(|| facts::duration(units, scale))
        }
        b"tkhd" => {
            let (width, height) = read::at(data, data.len().checked_sub(8)?, (be32, be32))?;
            (width > 0).then(|| facts::dimensions(width >> 16, height >> 16))
        }
        _ => None,
    }
}
