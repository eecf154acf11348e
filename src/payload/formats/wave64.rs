//! Sony Wave64: WAV with GUIDs for names, and with 64-bit sizes that count the chunk's own head.

use super::{Format, Kind, Magic, facts, iff};
use crate::payload::Role;
use crate::payload::read::{self, array, le16, le32, le64, require};
use crate::payload::walk::{Frame, Walk};

pub static WAVE64: Format = Format {
    noun: "Wave64 file",
    media_type: "audio/x-w64",
    magics: &[Magic::new(b"riff\x2e\x91\xcf\x11")],
    ..Format::new("w64", Kind::Sound, walk)
};

const RIFF: &[u8; 16] = b"riff\x2e\x91\xcf\x11\xa5\xd6\x28\xdb\x04\xc1\0\0";
/// What follows the four letters in the GUIDs that stand for the names of WAV.
const SUFFIX: &[u8; 12] = b"\xf3\xac\xd3\x11\x8c\xd1\0\xc0\x4f\x8e\xdb\x8a";

const HEADER: usize = 40;
const CHUNK_HEAD: usize = 24;

fn walk(walk: &mut Walk) -> Option<()> {
    let (riff, end, form, suffix) = read::at(walk.input, 0, (array, le64, array, array))?;
    require(riff == RIFF && form == b"wave" && suffix == SUFFIX)?;
    walk.prove();
    walk.header(HEADER, "riff header")?;
    let (mut byte_rate, mut has_data) = (0, false);
    while !has_data || walk.at < end {
        let (id, suffix, len) = read::at(walk.rest(), 0, (array::<4>, array, le64))?;
        let name = if suffix == SUFFIX { id.trim_ascii_end() } else { b"other chunk" };
        // Any bytes pass for a GUID, so only a known one may have a size that is too large.
        require(suffix == SUFFIX || len <= walk.rest().len())?;
        let role = match name {
            b"data" => Role::Data,
            b"fmt" | b"fact" => Role::Structure,
            _ => Role::Metadata,
        };
        if role == Role::Data && (len < CHUNK_HEAD || len == read::ENDLESS) {
            walk.header(CHUNK_HEAD, "data header")?;
            return walk.stop_in_chunk("data", "it does not give the size of its data");
        }
        // Some writers do not pad the last chunk.
        let padding = (len.next_multiple_of(8) - len).min(end.saturating_sub(walk.at + len));
        let frame = Frame::new(CHUNK_HEAD, len.checked_sub(CHUNK_HEAD)?, padding);
        let data = walk.chunk(frame, role, facts::name(name))?;
        if name == b"fmt" {
            let (codec, channels, rate);
            (codec, channels, rate, byte_rate) = read::at(data, 0, (le16, le16, le32, le32))?;
            walk.has_frames = codec == iff::MP3_CODEC;
            walk.fact(format_args!("{}, {}", iff::wav_codec(codec), facts::sound(channels, rate)));
        } else if role == Role::Data {
            has_data = true;
            facts::sound_length(walk, data.len(), byte_rate);
        }
    }
    if walk.at != end {
        walk.damaged("its header gives a wrong size");
    }
    Some(())
}
