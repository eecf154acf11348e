//! Ogg (RFC 3533): pages with checksums, which carry the packets of one or more streams.

use crc::{Algorithm, CRC_32_CKSUM, Crc};
use nom::bytes::complete::tag;
use nom::multi::length_data;

use super::flac::StreamInfo;
use super::{Format, Kind, Magic, facts};
use crate::payload::Role;
use crate::payload::read::{self, ENDLESS, byte, le_u32, le32, le64, require};
use crate::payload::walk::{Frame, Walk};
use crate::span::Span;

pub static OGG: Format = Format {
    article: "an",
    noun: "Ogg file",
    media_type: "audio/ogg",
    magics: &[Magic::new(b"OggS\0\x02")],
    ..Format::new("ogg", Kind::Sound, walk)
};

static PAGE_CRC: Crc<u32> = Crc::<u32>::new(&Algorithm { xorout: 0, ..CRC_32_CKSUM });

const CONTINUED: usize = 1;
const FIRST: usize = 2;
const LAST: usize = 4;
const CHECKSUM: Span = Span::at(22, 4);

struct Page<'a> {
    flags: usize,
    /// How many samples have been played by the end of the page.
    position: usize,
    serial: u32,
    checksum: u32,
    /// The length of each segment. One below 255 ends a packet.
    lacing: &'a [u8],
}

impl<'a> Page<'a> {
    fn parse(input: &'a [u8]) -> Option<Self> {
        let (_, flags, position, serial, _, checksum, lacing) = read::at(
            input,
            0,
            (tag("OggS\0"), byte, le64, le_u32, le32, le_u32, length_data(byte)),
        )?;
        Some(Self { flags, position, serial, checksum, lacing })
    }

    fn frame(&self) -> Frame {
        Frame::new(27 + self.lacing.len(), total(self.lacing), 0)
    }

    fn is_intact(&self, input: &[u8]) -> bool {
        let Frame { head, data, .. } = self.frame();
        let mut digest = PAGE_CRC.digest();
        digest.update(read::until(input, CHECKSUM.start));
        digest.update(&[0; CHECKSUM.len()]);
        digest.update(Span::new(CHECKSUM.end, head + data).of(input));
        digest.finalize() == self.checksum
    }
}

fn total(lacing: &[u8]) -> usize {
    lacing.iter().copied().map(usize::from).sum()
}

fn walk(walk: &mut Walk) -> Option<()> {
    let (mut open_streams, mut position) = (0_usize, 0);
    let mut sound = None;
    let mut open_comment = None;
    let mut started = false;
    loop {
        let page = Page::parse(walk.rest())?;
        let frame = page.frame();
        let body = read::until(read::from(walk.rest(), frame.head), frame.data);
        // The first pages of all streams come first, so a later first page starts another file.
        require(!started || page.flags & FIRST == 0)?;
        walk.spend(frame.data);
        if page.is_intact(walk.rest()) {
            walk.prove();
        } else if body.len() == frame.data {
            require(walk.proved)?;
            walk.damaged("a page fails its checksum");
        }
        if page.flags & FIRST != 0 {
            open_streams += 1;
            sound = identify(walk, body).map(|rate| (page.serial, rate)).or(sound);
            walk.header(frame.head + frame.data, "identification header")?;
        } else {
            started = true;
            let continued = open_comment.take().filter(|_| page.flags & CONTINUED != 0);
            match continued.or_else(|| comment_name(body)) {
                Some(name) => open_comment = comment(walk, &page, name)?.then_some(name),
                None => drop(walk.repeat(frame, Role::Data, "pages")?),
            }
        }
        if sound.is_some_and(|(serial, _)| serial == page.serial) && page.position < ENDLESS {
            position = page.position;
        }
        open_streams -= usize::from(page.flags & LAST != 0);
        if open_streams == 0 {
            break;
        }
    }
    if let Some((_, rate)) = sound {
        facts::sound_length(walk, position, rate);
    }
    require(walk.damage.is_none())
}

/// Notes a stream's codec and, if it is audio, returns the rate at which its position counts.
fn identify(walk: &mut Walk, packet: &[u8]) -> Option<usize> {
    let (codec, (channels, rate)) = if packet.starts_with(b"\x01vorbis") {
        ("Vorbis", read::at(packet, 11, (byte, le32))?)
    } else if packet.starts_with(b"OpusHead") {
        ("Opus", (read::at(packet, 9, byte)?, 48_000))
    } else if packet.starts_with(b"\x7fFLAC") {
        ("FLAC", StreamInfo::parse(read::from(packet, 9)).map(|info| (info.channels, info.rate))?)
    } else {
        if packet.starts_with(b"\x80theora") {
            walk.fact("Theora video");
        }
        return None;
    };
    walk.fact(format_args!("{codec}, {}", facts::sound(channels, rate)));
    Some(rate)
}

fn comment_name(packet: &[u8]) -> Option<&'static str> {
    match packet {
        [3, b'v', b'o', b'r', b'b', b'i', b's', ..] => Some("Vorbis comment header"),
        [0x81, b't', b'h', b'e', b'o', b'r', b'a', ..] => Some("Theora comment header"),
        [0x04 | 0x84, 0, _, _, _, 0, 0, 0, ..] => Some("VORBIS_COMMENT"),
        _ => packet.starts_with(b"OpusTags").then_some("OpusTags"),
    }
}

/// Steps over a page that starts with comments, and tells whether they go on in the next.
fn comment(walk: &mut Walk, page: &Page, name: &str) -> Option<bool> {
    let Frame { head, data, .. } = page.frame();
    let last = page.lacing.iter().position(|&len| len < 255);
    let len = last.map_or(data, |last| total(read::until(page.lacing, last + 1)));
    let start = walk.at;
    if page.flags & CONTINUED != 0 {
        walk.seam(Span::at(start, head));
    }
    walk.repeat(Frame::new(head, len, 0), Role::Metadata, name)?;
    walk.up_to(start + head + data, Role::Structure, "setup header")?;
    Some(last.is_none())
}
