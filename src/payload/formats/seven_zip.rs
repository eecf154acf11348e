//! 7z archives: a start header that points past the packed streams to the header at the end.

use super::{Format, Kind, Magic};
use crate::payload::Role;
use crate::payload::read::{self, byte, crc32, le_u32, le64, require};
use crate::payload::walk::{Frame, Walk};
use crate::words;

pub static SEVEN_ZIP: Format = Format {
    noun: "7z archive",
    media_type: "application/x-7z-compressed",
    magics: &[Magic::new(b"7z\xbc\xaf\x27\x1c")],
    ..Format::new("7z", Kind::Archive, walk)
};

const START_HEADER: usize = 32;

fn walk(walk: &mut Walk) -> Option<()> {
    let (major, _, start_crc) = read::at(walk.input, 6, (byte, byte, le_u32))?;
    let pointer = walk.input.get(12..START_HEADER)?;
    require(major == 0 && crc32(pointer) == start_crc)?;
    let (packed_len, header_len, header_crc) = read::at(pointer, 0, (le64, le64, le_u32))?;
    walk.prove();
    walk.header(START_HEADER, "start header")?;
    walk.chunk(Frame::bare(packed_len), Role::Data, "packed streams")?;
    walk.fact(format_args!("{} of packed data, which was not unpacked", words::size(packed_len)));
    let header = walk.chunk(Frame::bare(header_len), Role::Structure, "header");
    // Only the header shows that the streams before it are as long as they should be.
    walk.uncertain_from = START_HEADER;
    walk.spend(header?.len());
    if crc32(header?) != header_crc {
        walk.damaged("its header fails its checksum");
        return None;
    }
    Some(())
}
