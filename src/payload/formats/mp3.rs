//! MP3: an optional ID3 tag, then a chain of MPEG audio layer III frames.

use super::id3::Tag;
use super::{Format, Kind, Magic, facts};
use crate::payload::Role;
use crate::payload::read::{self, be_u32, be32, le32, require};
use crate::payload::walk::{Frame, Walk};

pub static MP3: Format = Format {
    article: "an",
    noun: "MP3 file",
    media_type: "audio/mpeg",
    magics: &[
        Magic::new(b"ID3"),
        Magic::new(b"\xff\xfb"),
        Magic::new(b"\xff\xfa"),
        Magic::new(b"\xff\xf3"),
        Magic::new(b"\xff\xf2"),
        Magic::new(b"\xff\xe3"),
        Magic::new(b"\xff\xe2"),
    ],
    ..Format::new("mp3", Kind::Sound, walk)
};

/// Noise has a frame header every 16 KiB, but this many in a chain about once in 10^20 bytes.
const FRAMES_FOR_PROOF: usize = 4;

/// Kilobits per second in MPEG-1, and in MPEG-2 and 2.5, from bit-rate index 1.
const BIT_RATES: [[usize; 14]; 2] = [
    [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
    [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
];

#[derive(Clone, Copy)]
struct Header {
    rate: usize,
    channels: usize,
    samples: usize,
    len: usize,
}

impl Header {
    fn parse(input: &[u8]) -> Option<Self> {
        let word = read::at(input, 0, be_u32)?;
        require(word >> 21 == 0x7ff)?;
        let bits = read::size(word & 0x1f_ffff);
        require(bits >> 17 & 3 == 1)?;
        let (table, divisor, samples) = match bits >> 19 & 3 {
            3 => (BIT_RATES[0], 1, 1152),
            2 => (BIT_RATES[1], 2, 576),
            0 => (BIT_RATES[1], 4, 576),
            _ => return None,
        };
        let bit_rate = table.get((bits >> 12 & 15).checked_sub(1)?)? * 1000;
        let rate = [44_100, 48_000, 32_000].get(bits >> 10 & 3)? / divisor;
        let channels = if bits >> 6 & 3 == 3 { 1 } else { 2 };
        Some(Self { rate, channels, samples, len: samples / 8 * bit_rate / rate + (bits >> 9 & 1) })
    }

    /// The number of frames that an encoder's summary gives, if this frame is one.
    fn stated_frames(self, frame: &[u8]) -> Option<usize> {
        let side_info = match (self.samples, self.channels) {
            (1152, 2) => 32,
            (576, 1) => 9,
            _ => 17,
        };
        let summary = read::from(frame, 4 + side_info);
        require(summary.starts_with(b"Xing") || summary.starts_with(b"Info"))?;
        read::at(summary, 4, (be_u32, be32)).filter(|(flags, _)| flags & 1 == 1).map(|(_, n)| n)
    }
}

fn walk(walk: &mut Walk) -> Option<()> {
    match Tag::parse(walk.input) {
        Some(tag) => tag.walk(walk, 0, "ID3v2")?,
        None => require(starts_a_chain(walk.input))?,
    }
    let zeros = walk.zeros(4096);
    let Some(first) = Header::parse(read::from(walk.rest(), zeros)) else {
        walk.damaged("it has a tag but no sound");
        return Some(());
    };
    walk.prove();
    walk.has_frames = true;
    walk.fact(facts::sound(first.channels, first.rate));
    walk.up_to(walk.at + zeros, Role::Metadata, "padding")?;
    let stated = first.stated_frames(walk.rest());
    let mut frames = 0;
    while let Some(header) = Header::parse(walk.rest()).filter(|header| header.rate == first.rate)
        && (frames == 0 || header.stated_frames(walk.rest()).is_none())
    {
        walk.repeat(Frame::bare(header.len), Role::Data, "frames")?;
        frames += 1;
    }
    let sounding = frames - usize::from(stated.is_some());
    facts::sound_length(walk, read::times(sounding, first.samples), first.rate);
    if stated.is_some_and(|stated| frames < stated) {
        walk.damaged("it has fewer frames than it says");
        return None;
    }
    trailing_tags(walk)
}

fn starts_a_chain(input: &[u8]) -> bool {
    let Some(first) = Header::parse(input) else { return false };
    let chain = std::iter::successors(Some(first.len), |&offset| {
        let next = Header::parse(read::from(input, offset)).filter(|next| next.rate == first.rate);
        next.map(|next| offset + next.len)
    });
    let needed = if first.stated_frames(input).is_some() { 1 } else { FRAMES_FOR_PROOF };
    // A steady tone or a flat colour can repeat the same four bytes at just the right distance.
    let (header, frame) = (read::until(input, 4), read::from(read::until(input, first.len), 1));
    chain.take(needed).count() == needed && memchr::memmem::find(frame, header).is_none()
}

fn trailing_tags(walk: &mut Walk) -> Option<()> {
    if walk.rest().starts_with(b"APETAGEX") {
        let size = read::at(walk.rest(), 12, le32)?;
        walk.chunk(Frame::new(32, size, 0), Role::Metadata, "APEv2")?;
    }
    if walk.rest().starts_with(b"TAG") && walk.rest().len() >= 128 {
        walk.chunk(Frame::new(3, 125, 0), Role::Metadata, "ID3v1")?;
    }
    Some(())
}
