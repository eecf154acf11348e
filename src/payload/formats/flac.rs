//! FLAC (RFC 9639). A frame does not give its length, so its bits must be stepped through.

use crc::{CRC_16_UMTS, Crc};

use super::{Format, Kind, Magic, facts};
use crate::payload::Role;
use crate::payload::read::{self, be16, be24, byte, require};
use crate::payload::walk::{Frame, Walk};

pub static FLAC: Format = Format {
    noun: "FLAC file",
    media_type: "audio/flac",
    magics: &[Magic::new(b"fLaC")],
    ..Format::new("flac", Kind::Sound, walk)
};

static FRAME_CRC: Crc<u16> = Crc::<u16>::new(&CRC_16_UMTS);

/// The STREAMINFO block.
pub struct StreamInfo {
    pub rate: usize,
    pub channels: usize,
    depth: usize,
    /// The number of samples, or 0 if the encoder did not know it.
    samples: usize,
}

impl StreamInfo {
    /// Reads the block from a stream that starts with `fLaC`.
    pub fn parse(stream: &[u8]) -> Option<Self> {
        let (kind, len, smallest, largest) = read::at(stream, 4, (byte, be24, be16, be16))?;
        require(kind.is_multiple_of(0x80) && len == 34 && smallest <= largest)?;
        let mut bits = Bits { bytes: read::from(stream, 18), at: 0 };
        let (rate, channels, depth) = (bits.take(20)?, bits.take(3)? + 1, bits.take(5)? + 1);
        Some(Self { rate, channels, depth, samples: bits.take(36)? }).filter(|_| rate > 0)
    }
}

fn walk(walk: &mut Walk) -> Option<()> {
    let info = StreamInfo::parse(walk.input)?;
    walk.prove();
    walk.fact(facts::sound(info.channels, info.rate));
    walk.header(4, "signature")?;
    while !metadata_block(walk)? {}
    let mut samples = 0;
    while info.samples == 0 || samples < info.samples {
        let mut bits = Bits { bytes: walk.rest(), at: 0 };
        let frame = bits.frame(info.depth);
        walk.spend(bits.at / 8);
        match frame {
            Some(more) => samples = samples.saturating_add(more),
            None if info.samples == 0 && samples > 0 && bits.at <= 15 => break,
            None => return walk.stop_in_chunk("frames", "its sound breaks off"),
        }
        walk.repeat(Frame::bare(bits.at / 8), Role::Data, "frames")?;
    }
    facts::sound_length(walk, samples, info.rate);
    Some(())
}

/// Steps over a block, and tells whether it was the last.
fn metadata_block(walk: &mut Walk) -> Option<bool> {
    let (kind, len) = read::at(walk.rest(), 0, (byte, be24))?;
    let (name, role) = match kind & 0x7f {
        0 => ("STREAMINFO", Role::Structure),
        1 => ("PADDING", Role::Metadata),
        2 => ("APPLICATION", Role::Metadata),
        3 => ("SEEKTABLE", Role::Structure),
        4 => ("VORBIS_COMMENT", Role::Metadata),
        5 => ("CUESHEET", Role::Metadata),
        6 => ("PICTURE", Role::Metadata),
        _ if 4 + len <= walk.rest().len() => ("reserved block", Role::Metadata),
        _ => return None,
    };
    walk.chunk(Frame::new(4, len, 0), role, name)?;
    Some(kind >= 0x80)
}

/// A reader of bits, most significant first.
struct Bits<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl Bits<'_> {
    /// Steps over a frame whose checksum is right, and returns how many samples it holds.
    fn frame(&mut self, stream_depth: usize) -> Option<usize> {
        require(self.take(15)? == 0x7ffc)?;
        self.skip(1)?;
        let (size_code, rate_code, layout) = (self.take(4)?, self.take(4)?, self.take(4)?);
        let depth = *[stream_depth, 8, 12, 0, 16, 20, 24, 32].get(self.take(3)?)?;
        self.skip(1)?;
        // The frame's number is coded like a UTF-8 character.
        let lead = u8::try_from(self.take(8)?).ok()?;
        self.skip(8 * lead.leading_ones().saturating_sub(1) as usize)?;
        let samples = match size_code {
            0 => return None,
            1 => 192,
            2..=5 => 144 << size_code,
            6 => self.take(8)? + 1,
            7 => self.take(16)? + 1,
            _ => 1 << size_code,
        };
        let rate_bits = match rate_code {
            12 => 8,
            13 | 14 => 16,
            _ => 0,
        };
        self.skip(rate_bits + 8)?;
        // A channel that holds the difference of two others needs one more bit.
        let (channels, side) = match layout {
            0..=7 => (layout + 1, None),
            8 | 10 => (2, Some(1)),
            9 => (2, Some(0)),
            _ => return None,
        };
        for channel in 0..channels {
            self.subframe(samples, depth + usize::from(side == Some(channel)))?;
        }
        self.at = self.at.next_multiple_of(8) + 16;
        (FRAME_CRC.checksum(self.bytes.get(..self.at / 8)?) == 0).then_some(samples)
    }

    fn subframe(&mut self, samples: usize, depth: usize) -> Option<()> {
        let kind = self.take(7)?;
        let wasted = if self.take(1)? == 1 { self.unary()? + 1 } else { 0 };
        let depth = depth.checked_sub(wasted)?;
        match kind {
            0 => self.skip(depth),
            1 => self.skip(depth * samples),
            8..=12 => {
                self.skip(depth * (kind - 8))?;
                self.residual(samples, kind - 8)
            }
            32..=63 => {
                let order = kind - 31;
                self.skip(depth * order)?;
                let precision = self.take(4)? + 1;
                self.skip(5 + precision * order)?;
                self.residual(samples, order)
            }
            _ => None,
        }
    }

    fn residual(&mut self, samples: usize, order: usize) -> Option<()> {
        let parameter_bits = *[4, 5].get(self.take(2)?)?;
        let partitions = 1 << self.take(4)?;
        for partition in 0..partitions {
            let count =
                (samples / partitions).checked_sub(if partition == 0 { order } else { 0 })?;
            let parameter = self.take(parameter_bits)?;
            if parameter == (1 << parameter_bits) - 1 {
                let raw_bits = self.take(5)?;
                self.skip(raw_bits * count)?;
                continue;
            }
            for _ in 0..count {
                self.unary()?;
                self.at += parameter;
            }
        }
        Some(())
    }

    fn take(&mut self, count: usize) -> Option<usize> {
        let mut value = 0_u64;
        for _ in 0..count {
            value = value << 1 | u64::from(self.bytes.get(self.at / 8)? >> (7 - self.at % 8) & 1);
            self.at += 1;
        }
        Some(read::size(value))
    }

    /// Steps over zeros and the one that ends them, and returns how many zeros there were.
    fn unary(&mut self) -> Option<usize> {
        let start = self.at;
        loop {
            let unread = self.bytes.get(self.at / 8)? << (self.at % 8);
            if unread != 0 {
                self.at += unread.leading_zeros() as usize + 1;
                return Some(self.at - 1 - start);
            }
            self.at += 8 - self.at % 8;
        }
    }

    fn skip(&mut self, count: usize) -> Option<()> {
        self.at += count;
        require(self.at / 8 <= self.bytes.len())
    }
}
