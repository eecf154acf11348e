//! ID3 tags of version 2, which MP3 files start with and WAV and AIFF files keep in a chunk.

use nom::bytes::complete::{tag, take};

use super::facts;
use crate::payload::Role;
use crate::payload::read::{self, array, be24, be32, byte, require};
use crate::payload::walk::{Frame, Walk};

const HEADER: usize = 10;
const EXTENDED: usize = 0x40;
const FOOTER: usize = 0x10;

/// The header of a tag.
pub struct Tag {
    version: usize,
    flags: usize,
    /// The length of the whole tag.
    pub len: usize,
}

impl Tag {
    pub fn parse(input: &[u8]) -> Option<Self> {
        let (_, version, revision, flags, size) =
            read::at(input, 0, (tag("ID3"), byte, byte, byte, array))?;
        require((2..=4).contains(&version) && revision == 0 && flags.is_multiple_of(16))?;
        let footer = if version == 4 && flags & FOOTER != 0 { HEADER } else { 0 };
        Some(Self { version, flags, len: HEADER + syncsafe(*size)? + footer })
    }

    /// Steps over `head` bytes and the tag after them, naming each frame under `path`. A whole
    /// frame is proof of a file.
    pub fn walk(&self, walk: &mut Walk, head: usize, path: &str) -> Option<()> {
        let end = walk.at + head + self.len;
        let extended = self.extended_header(read::from(walk.rest(), head + HEADER)).unwrap_or(0);
        walk.header(head + (HEADER + extended).min(self.len), path.trim_end())?;
        while let Some((id, frame)) = self.frame(walk.rest())
            && walk.at + frame.head + frame.data <= end
        {
            walk.chunk(frame, Role::Metadata, format_args!("{path}/{}", facts::name(id)))?;
            walk.prove();
        }

        if end > walk.input.len() {
            // The size is wrong or the file is cut: only the padding that is there belongs to the tag.
            walk.damaged("its ID3 tag is shorter than it says");
            let zeros = walk.zeros(end - walk.at);
            return walk.up_to(walk.at + zeros, Role::Metadata, format_args!("{path}/padding"));
        }
        walk.up_to(end, Role::Metadata, format_args!("{path}/padding"))
    }

    fn extended_header(&self, input: &[u8]) -> Option<usize> {
        require(self.flags & EXTENDED != 0)?;
        match self.version {
            3 => Some(4 + read::at(input, 0, be32)?),
            _ => syncsafe(*input.first_chunk()?),
        }
    }

    fn frame<'a>(&self, input: &'a [u8]) -> Option<(&'a [u8], Frame)> {
        let (id, head, size) = match self.version {
            2 => read::at(input, 0, (take(3_u8), be24)).map(|(id, size)| (id, 6, size))?,
            3 => read::at(input, 0, (take(4_u8), be32)).map(|(id, size)| (id, 10, size))?,
            _ => {
                let (id, size) = read::at(input, 0, (take(4_u8), array))?;
                (id, 10, syncsafe(*size)?)
            }
        };
        require(id.iter().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit()))?;
        Some((id, Frame::new(head, size, 0)))
    }
}

/// A number with seven bits in each byte.
fn syncsafe(bytes: [u8; 4]) -> Option<usize> {
    bytes.is_ascii().then(|| bytes.iter().fold(0, |size, &byte| size << 7 | usize::from(byte)))
}
