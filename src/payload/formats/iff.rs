//! WAV, AVI, WebP and AIFF: a header, then chunks that each have a name and a size.

use nom::number::Endianness;

use super::id3::Tag;
use super::{Format, Kind, Magic, facts};
use crate::bytes::is_plain;
use crate::payload::Role;
use crate::payload::read::{self, ENDLESS, array, be16, be24, be32, le16, le24, le32, le64};
use crate::payload::read::{le_u32, require, word16, word32};
use crate::payload::walk::{Frame, Walk};

pub static WAV: Format = Format {
    noun: "WAV file",
    media_type: "audio/wav",
    magics: &[Magic::at(8, b"WAVE")],
    ..Format::new("wav", Kind::Sound, walk)
};

pub static AIFF: Format = Format {
    article: "an",
    noun: "AIFF file",
    media_type: "audio/aiff",
    magics: &[Magic::at(8, b"AIF")],
    ..Format::new("aiff", Kind::Sound, walk)
};

pub static AVI: Format = Format {
    article: "an",
    noun: "AVI file",
    media_type: "video/x-msvideo",
    magics: &[Magic::at(8, b"AVI ")],
    ..Format::new("avi", Kind::Video, walk)
};

pub static WEBP: Format = Format {
    noun: "WebP image",
    media_type: "image/webp",
    magics: &[Magic::at(8, b"WEBP")],
    ..Format::new("webp", Kind::Picture, walk)
};

type Id = [u8; 4];

const CHUNK_HEAD: usize = 8;
const MAX_LIST_DEPTH: usize = 3;
pub const MP3_CODEC: usize = 0x55;

/// What is known of the file so far.
struct File {
    form: Id,
    order: Endianness,
    /// Where the header says that the file ends, unless that cannot be true.
    end: Option<usize>,
    /// The size of the samples in an RF64 file, whose `data` chunk does not say.
    long_data: Option<usize>,
    /// The bytes in a second of sound.
    byte_rate: usize,
    has_data: bool,
}

fn walk(walk: &mut Walk) -> Option<()> {
    let (id, _, form) = read::at(walk.input, 0, (array, le32, array))?;
    let order = match (id, form) {
        (b"RIFF", b"WAVE" | b"AVI " | b"WEBP") | (b"RF64", b"WAVE") => Endianness::Little,
        (b"RIFX", b"WAVE") | (b"FORM", b"AIFF" | b"AIFC") => Endianness::Big,
        _ => return None,
    };
    let (size, long_data) = match id {
        b"RF64" => read::at(walk.input, 20, (le64, le64)).map(|(size, data)| (size, Some(data)))?,
        _ => (read::at(walk.input, 4, word32(order))?, None),
    };
    let end = Some(CHUNK_HEAD + size).filter(|end| (20..=walk.input.len()).contains(end));
    let mut file = File { form: *form, order, end, long_data, byte_rate: 0, has_data: false };
    file.head(read::from(walk.input, 12))?;
    walk.has_frames = form == b"AVI ";
    walk.header(12, format_args!("{} header", facts::name(id)))?;
    while !file.has_data || end.is_none_or(|end| walk.at < end) {
        if file.head(walk.rest()).is_none() {
            let fault =
                if file.has_data { "its header gives a wrong size" } else { "it has no data" };
            walk.damaged(fault);
            return None;
        }
        file.chunk(walk, "", 0)?;
    }
    // Writers differ on whether the size counts the last padding byte.
    if end.is_some_and(|end| walk.at > end + 1) {
        walk.damaged("its header gives a wrong size");
    }
    Some(())
}

impl File {
    /// The name and size of the chunk at the start of `input`, if there is one.
    fn head<'a>(&self, input: &'a [u8]) -> Option<(&'a Id, usize)> {
        let (id, size) = read::at(input, 0, (array, word32(self.order)))?;
        require(id.iter().all(|byte| matches!(byte, b' '..=b'~')))?;
        require(!matches!(id, b"RIFF" | b"FORM"))?;
        // Any four letters pass for a name, so only a known one may have a size that is too large.
        let known =
            role(*id) != Role::Metadata || matches!(id, b"JUNK" | b"LIST" | b"id3 " | b"ID3 ");
        require(known || CHUNK_HEAD + size <= input.len())?;
        Some((id, size))
    }

    fn chunk(&mut self, walk: &mut Walk, parent: &str, depth: usize) -> Option<()> {
        let (id, size) = self.head(walk.rest())?;
        let data = read::until(read::from(walk.rest(), CHUNK_HEAD), size);
        let list = data.first_chunk::<4>().filter(|_| id == b"LIST");
        if role(*id) == Role::Data || list == Some(b"movi") {
            return self.data(walk, *id, size);
        }
        let padding = self.padding(walk, size);
        let end = walk.at + CHUNK_HEAD + size + padding;
        if let Some(list) = list.filter(|_| depth < MAX_LIST_DEPTH) {
            let path = format!("{parent}LIST/{}", facts::name(list.trim_ascii_end()));
            walk.header(12, &path)?;
            let parent = format!("{path}/");
            while self.head(walk.rest()).is_some_and(|(_, size)| walk.at + CHUNK_HEAD + size <= end)
            {
                self.chunk(walk, &parent, depth + 1)?;
            }
            return walk.up_to(end, Role::Metadata, path);
        }
        if id.eq_ignore_ascii_case(b"id3 ")
            && let Some(tag) = Tag::parse(data).filter(|tag| tag.len <= size)
        {
            let path = format!("{parent}{}", facts::name(id));
            tag.walk(walk, CHUNK_HEAD, &path)?;
            return walk.up_to(end, Role::Metadata, format_args!("{path}/padding"));
        }
        let name = facts::name(id.trim_ascii_end());
        let frame = Frame::new(CHUNK_HEAD, size, padding);
        walk.chunk(frame, role(*id), format_args!("{parent}{name}"))?;
        if let Some(fact) = self.describe(walk, *id, data) {
            walk.prove();
            walk.detail(&fact);
            walk.fact(fact);
        } else if id == b"JUNK" {
            walk.prove();
        }
        Some(())
    }

    /// Steps over the samples or pixels. A writer that cannot seek gives their size as 0 or far
    /// too much.
    fn data(&mut self, walk: &mut Walk, id: Id, size: usize) -> Option<()> {
        self.has_data = true;
        let body = read::from(walk.rest(), CHUNK_HEAD);
        let stated = self.long_data.unwrap_or(size);
        let unstated = stated == 0
            && self.head(body).is_none()
            && !read::until(body, 16).iter().copied().all(is_plain);
        let size = if unstated || stated > body.len() {
            let streamed = unstated || stated >= read::size(0x7fff_0000_u32);
            walk.damaged(if streamed {
                "it does not give the size of its data"
            } else {
                "its data is cut short"
            });
            let left = self.end.and_then(|end| end.checked_sub(walk.at + CHUNK_HEAD));
            left.filter(|&left| left > 0).unwrap_or(ENDLESS)
        } else {
            stated
        };
        if walk.facts.is_empty()
            && let Some(fact) = self.describe(walk, id, body)
        {
            walk.prove();
            walk.fact(fact);
        }
        let path = if &id == b"LIST" { b"LIST/movi" } else { id.trim_ascii_end() };
        let frame = Frame::new(CHUNK_HEAD, size, self.padding(walk, size));
        walk.chunk(frame, Role::Data, facts::name(path))?;
        if self.byte_rate > 0 {
            let own_fields = if &id == b"SSND" { 8 } else { 0 };
            facts::sound_length(walk, size.saturating_sub(own_fields), self.byte_rate);
        }
        Some(())
    }

    /// A chunk of odd size should have one more byte, which some writers leave out.
    fn padding(&self, walk: &Walk, size: usize) -> usize {
        let end = walk.at + CHUNK_HEAD + size;
        let after = read::from(walk.input, end);
        let within = self.end.map_or(!self.has_data, |file_end| end < file_end);
        let padded =
            after.first().is_some_and(|&b| b == 0 || (within && self.head(after).is_none()));
        usize::from(size % 2 == 1 && padded)
    }

    /// What a chunk says about the whole file, if it makes sense.
    fn describe(&mut self, walk: &mut Walk, id: Id, data: &[u8]) -> Option<String> {
        match (&self.form, &id) {
            (b"WAVE", b"fmt ") => {
                let (short, long) = (|| word16(self.order), || word32(self.order));
                let (codec, channels, rate, byte_rate) =
                    read::at(data, 0, (short(), short(), long(), long()))?;
                self.byte_rate = byte_rate;
                walk.has_frames = codec == MP3_CODEC;
                Some(format!("{}, {}", wav_codec(codec), sound(channels, rate)?))
            }
            (b"AIFF" | b"AIFC", b"COMM") => {
                let (channels, _, bits, exponent, mantissa) =
                    read::at(data, 0, (be16, be32, be16, be16, be24))?;
                // The rate is an 80-bit float, of which the top 24 bits of the mantissa are enough.
                let rate =
                    mantissa.checked_shr(0x4016_usize.checked_sub(exponent)?.try_into().ok()?)?;
                self.byte_rate = read::times(rate, channels * bits.div_ceil(8));
                sound(channels, rate)
            }
            (b"AVI ", b"avih") => {
                let (micros, frames) = (read::at(data, 0, le_u32)?, read::at(data, 16, le_u32)?);
                let (width, height) = read::at(data, 32, (le32, le32))?;
                let duration = facts::duration(f64::from(frames) * f64::from(micros) / 1e6);
                Some(format!("{}, {duration}", facts::dimensions(width, height)))
            }
            (b"WEBP", _) => {
                webp_size(id, data).map(|(width, height)| facts::dimensions(width, height))
            }
            _ => None,
        }
    }
}

fn role(id: Id) -> Role {
    match &id {
        b"data" | b"SSND" | b"VP8 " | b"VP8L" | b"ALPH" | b"ANMF" => Role::Data,
        b"fmt " | b"fact" | b"ds64" | b"COMM" | b"FVER" | b"VP8X" | b"ANIM" | b"avih" | b"strh"
        | b"strf" | b"idx1" => Role::Structure,
        _ => Role::Metadata,
    }
}

fn sound(channels: usize, rate: usize) -> Option<String> {
    require((1..=256).contains(&channels) && (1..=3_072_000).contains(&rate))?;
    Some(facts::sound(channels, rate))
}

pub fn wav_codec(tag: usize) -> &'static str {
    match tag {
        0x01 => "PCM",
        0x02 | 0x11 => "ADPCM",
        0x03 => "floating point",
        0x06 => "A-law",
        0x07 => "µ-law",
        MP3_CODEC => "MP3",
        0xfffe => "extensible format",
        _ => "unknown codec",
    }
}

fn webp_size(id: Id, data: &[u8]) -> Option<(usize, usize)> {
    const FOURTEEN_BITS: usize = 0x3fff;
    match (&id, data) {
        (b"VP8 ", [_, _, _, 0x9d, 0x01, 0x2a, rest @ ..]) => {
            let (width, height) = read::at(rest, 0, (le16, le16))?;
            Some((width & FOURTEEN_BITS, height & FOURTEEN_BITS))
        }
        (b"VP8L", [0x2f, rest @ ..]) => {
            let bits = read::at(rest, 0, le_u32).filter(|bits| bits >> 29 == 0)?;
            let sides = read::size(bits & 0xfff_ffff);
            Some(((sides & FOURTEEN_BITS) + 1, (sides >> 14) + 1))
        }
        (b"VP8X", [_, 0, 0, 0, rest @ ..]) => {
            let (width, height) = read::at(rest, 0, (le24, le24))?;
            Some((width + 1, height + 1))
        }
        _ => None,
    }
}
