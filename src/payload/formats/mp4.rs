//! MP4 and its relatives (ISO 14496-12): boxes that each have a size and a name.

use nom::Parser;
use nom::number::complete::be_u64;

use super::{Format, Kind, Magic, facts};
use crate::payload::read::{self, array, be_u32, be16, be32, be64, byte, require};
use crate::payload::walk::{Frame, Walk};
use crate::payload::{Chunk, Role};

pub static MP4: Format = Format {
    article: "an",
    noun: "MP4 file",
    media_type: "video/mp4",
    magics: &[Magic::at(4, b"ftyp")],
    subformat: image_format,
    ..Format::new("mp4", Kind::Video, walk)
};

/// It has no magic number of its own: the brands in an MP4 header name it.
pub static AVIF: Format = Format {
    article: "an",
    noun: "AVIF image",
    media_type: "image/avif",
    ..Format::new("avif", Kind::Picture, walk)
};

/// Found in the same way as [`AVIF`].
pub static HEIC: Format = Format {
    noun: "HEIC image",
    media_type: "image/heic",
    ..Format::new("heic", Kind::Picture, walk)
};

const MAX_DEPTH: usize = 5;
/// An `idat` box of this size may only say how the tiles in `mdat` are laid out.
const MAX_GRIDS: usize = 16;

/// The start of a box.
pub struct Header {
    pub id: [u8; 4],
    pub head: usize,
    /// The length of the whole box; 0 means that it runs to the end of the file.
    pub len: usize,
}

impl Header {
    pub fn parse(input: &[u8]) -> Option<Self> {
        let (len, &id) = read::at(input, 0, (be32, array))?;
        let (head, len) = if len == 1 { (16, read::at(input, 8, be64)?) } else { (8, len) };
        require(id.iter().all(|byte| matches!(byte, b' '..=b'~' | 0xa9)))?;
        let known = matches!(&id, b"mdat" | b"moov" | b"moof" | b"jp2c");
        require((head..=input.len()).contains(&len) || (known && (len == 0 || len >= head)))?;
        Some(Self { id, head, len })
    }

    /// Apple's tags start with a Latin-1 copyright sign.
    pub fn name(&self) -> String {
        self.id.trim_ascii_end().iter().copied().map(char::from).collect()
    }
}

fn walk(walk: &mut Walk) -> Option<()> {
    let (len, _, brand) = read::at(walk.input, 0, (be32, be32, array::<4>))?;
    require((16..=256).contains(&len) && len.is_multiple_of(4) && brand.is_ascii())?;
    // JPEG 2000 has the same box behind a signature of its own.
    require(!brand.starts_with(b"jp"))?;
    let next = read::from(walk.input, len);
    let is_cut = Header::parse(next).is_none();
    require(!is_cut || matches!(next, [0, _, _, _, b'm', b'e', b't', b'a', ..]))?;
    walk.prove();
    walk.has_frames = true;
    walk.fact(format_args!("brand {}", facts::name(brand.trim_ascii_end())));
    walk.header(len, "ftyp")?;
    if is_cut {
        return walk.stop_in_chunk("meta", "it is cut short in `meta`");
    }
    let (mut has_index, mut has_data) = (false, false);
    while let Some(header) = Header::parse(walk.rest()).filter(|header| &header.id != b"ftyp") {
        has_index |= matches!(&header.id, b"moov" | b"meta");
        has_data |= &header.id == b"mdat";
        if header.len == 0 {
            return walk.stop_in_chunk(&header.name(), "it does not give the size of its last box");
        }
        step(walk, &header, "", 0)?;
    }
    // A small image may keep its data among its metadata.
    let holds_image = |chunk: &Chunk| chunk.path == "meta/idat" && chunk.data.len() > MAX_GRIDS;
    require(has_index && (has_data || walk.chunks.iter().any(holds_image)))
}

/// The image format that the major brand names, or else the first compatible brand that names one.
fn image_format(file: &[u8]) -> Option<&'static Format> {
    let ftyp = read::until(file, read::at(file, 0, be32)?);
    read::from(ftyp, 8).as_chunks().0.iter().find_map(|brand| match brand {
        b"avif" | b"avis" => Some(&AVIF),
        b"heic" | b"heix" | b"heim" | b"heis" | b"hevc" | b"hevx" | b"hevm" | b"hevs" => {
            Some(&HEIC)
        }
        _ => None,
    })
}

fn step(walk: &mut Walk, header: &Header, parent: &str, depth: usize) -> Option<()> {
    let path = format!("{parent}{}", header.name());
    let end = walk.at + header.len;
    let (role, own_fields) = match &header.id {
        b"moov" | b"trak" | b"udta" | b"ilst" => (Role::Structure, Some(0)),
        b"meta" => (Role::Structure, Some(4)),
        b"mdat" | b"idat" => (Role::Data, None),
        b"pitm" | b"iloc" | b"iref" => (Role::Structure, None),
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
                0 => read::at(data, 12, (be_u32, be_u32.map(u64::from)))?,
                _ => read::at(data, 20, (be_u32, be_u64))?,
            };
            (units > 0).then(|| facts::duration(units as f64 / f64::from(scale.max(1))))
        }
        b"tkhd" => {
            // Each side has 16 bits of whole pixels and 16 of a fraction.
            let (width, _, height) =
                read::at(data, data.len().checked_sub(8)?, (be16, be16, be16))?;
            (width > 0).then(|| facts::dimensions(width, height))
        }
        _ => None,
    }
}
