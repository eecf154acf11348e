//! Matroska and WebM (RFC 9559): an EBML header (RFC 8794), then one segment of elements.

use std::iter;
use std::time::Duration;

use super::{Format, Kind, Magic, facts};
use crate::payload::Role;
use crate::payload::read::{self, require};
use crate::payload::walk::{Frame, Walk};

pub static MATROSKA: Format = Format {
    noun: "Matroska file",
    extension: "mkv",
    media_type: "video/matroska",
    magics: &[Magic::new(b"\x1a\x45\xdf\xa3")],
    ..Format::new("matroska", Kind::Video, walk)
};

const DOC_TYPE: u64 = 0x4282;
const SEGMENT: u64 = 0x1853_8067;
const INFO: u64 = 0x1549_a966;
const TIMESTAMP_SCALE: u64 = 0x2a_d7b1;
const DURATION: u64 = 0x4489;
const TRACKS: u64 = 0x1654_ae6b;
const VIDEO: u64 = 0xe0;
const PIXEL_WIDTH: u64 = 0xb0;
const PIXEL_HEIGHT: u64 = 0xba;
const CLUSTER: u64 = 0x1f43_b675;
const VOID: u64 = 0xec;
const CRC_32: u64 = 0xbf;

/// All that a cluster may hold: its timestamp, position and so on, and three kinds of block.
const IN_CLUSTER: [u64; 9] = [0xe7, 0x5854, 0xa7, 0xab, 0xa3, 0xa0, 0xaf, VOID, CRC_32];

/// How many children of an element are searched for a fact.
const MAX_CHILDREN: usize = 32;

/// The start of an element.
#[derive(Clone, Copy)]
struct Head {
    id: u64,
    len: usize,
    /// The size of its data. A writer that cannot seek leaves it open.
    size: Option<usize>,
}

impl Head {
    fn parse(input: &[u8]) -> Option<Self> {
        let id = variable_integer(input)?;
        let size = variable_integer(read::from(input, id.len()))?;
        let all_ones = (1 << (7 * size.len())) - 1;
        let stated = Some(unsigned(size) & all_ones).filter(|&size| size != all_ones);
        Some(Self { id: unsigned(id), len: id.len() + size.len(), size: stated.map(read::size) })
    }

    fn frame(self) -> Option<Frame> {
        Some(Frame::new(self.len, self.size?, 0))
    }

    /// Its name and role, if it may stand in a segment.
    fn in_segment(self) -> Option<(&'static str, Role)> {
        Some(match self.id {
            0x114d_9b74 => ("SeekHead", Role::Structure),
            0x1c53_bb6b => ("Cues", Role::Structure),
            0x1043_a770 => ("Chapters", Role::Metadata),
            0x1254_c367 => ("Tags", Role::Metadata),
            0x1941_a469 => ("Attachments", Role::Metadata),
            INFO => ("Info", Role::Metadata),
            TRACKS => ("Tracks", Role::Metadata),
            CLUSTER => ("Cluster", Role::Data),
            VOID => ("Void", Role::Metadata),
            CRC_32 => ("CRC-32", Role::Structure),
            _ => return None,
        })
    }
}

/// Whether a Matroska file says that it is WebM.
pub fn is_webm(file: &[u8]) -> bool {
    doc_type(file) == Some(b"webm")
}

fn doc_type(file: &[u8]) -> Option<&[u8]> {
    let (_, header) = children(file).next()?;
    Some(read::c_string(read::until(child(header, DOC_TYPE)?, 16)))
}

fn walk(walk: &mut Walk) -> Option<()> {
    require(matches!(doc_type(walk.input)?, b"matroska" | b"webm"))?;
    walk.prove();
    walk.has_frames = true;
    if is_webm(walk.input) {
        walk.fact("WebM");
    }
    walk.chunk(Head::parse(walk.input)?.frame()?, Role::Structure, "EBML header")?;
    while let Some(void) = Head::parse(walk.rest()).filter(|head| head.id == VOID) {
        walk.chunk(void.frame()?, Role::Metadata, "Void")?;
    }
    let segment = Head::parse(walk.rest()).filter(|head| head.id == SEGMENT)?;
    walk.header(segment.len, "Segment")?;
    let (start, end) = (walk.at, segment.size.map(|size| walk.at + size));
    while end.is_none_or(|end| walk.at < end) {
        let next = Head::parse(walk.rest()).and_then(|head| Some((head, head.in_segment()?)));
        let Some((head, (path, role))) = next else {
            // A segment of no stated size ends before the first thing that cannot be in it.
            return require(end.is_none() && walk.at > start);
        };
        if head.id == CLUSTER {
            cluster(walk, head, path)?;
        } else if let Some(fact) = describe(head.id, walk.chunk(head.frame()?, role, path)?) {
            walk.fact(fact);
        }
    }
    if end != Some(walk.at) {
        walk.damaged("its segment gives a wrong size");
    }
    Some(())
}

fn cluster(walk: &mut Walk, head: Head, path: &str) -> Option<()> {
    walk.repeat(Frame::new(head.len, head.size.unwrap_or(0), 0), Role::Data, path)?;
    while head.size.is_none()
        && let Some(child) = Head::parse(walk.rest()).filter(|it| IN_CLUSTER.contains(&it.id))
    {
        walk.repeat(child.frame()?, Role::Data, path)?;
    }
    Some(())
}

fn describe(id: u64, data: &[u8]) -> Option<String> {
    match id {
        INFO => {
            let ticks = float(child(data, DURATION)?)?;
            let nanos_per_tick = child(data, TIMESTAMP_SCALE).map_or(1_000_000, unsigned);
            let length = Duration::try_from_secs_f64(ticks * nanos_per_tick as f64 / 1e9).ok()?;
            Some(facts::duration(length.as_secs_f64()))
        }
        TRACKS => {
            let video = children(data).find_map(|(_, track)| child(track, VIDEO))?;
            let side = |id| child(video, id).map(unsigned).map(read::size);
            Some(facts::dimensions(side(PIXEL_WIDTH)?, side(PIXEL_HEIGHT)?))
        }
        _ => None,
    }
}

/// The ID and data of the first elements in `data`.
fn children(mut data: &[u8]) -> impl Iterator<Item = (u64, &[u8])> {
    let next = move || {
        let head = Head::parse(data)?;
        let (own, rest) = read::from(data, head.len).split_at_checked(head.size?)?;
        data = rest;
        Some((head.id, own))
    };
    iter::from_fn(next).take(MAX_CHILDREN)
}

fn child(data: &[u8], wanted: u64) -> Option<&[u8]> {
    children(data).find_map(|(id, own)| (id == wanted).then_some(own))
}

/// The bytes of the integer that `input` starts with. Its leading zeros give its length.
fn variable_integer(input: &[u8]) -> Option<&[u8]> {
    let first = input.first().filter(|&&first| first != 0)?;
    input.get(..=read::size(first.leading_zeros()))
}

fn unsigned(bytes: &[u8]) -> u64 {
    bytes.iter().take(8).fold(0, |number, &byte| number << 8 | u64::from(byte))
}

fn float(bytes: &[u8]) -> Option<f64> {
    let single = || bytes.try_into().map(f32::from_be_bytes).map(f64::from);
    bytes.try_into().map(f64::from_be_bytes).or_else(|_| single()).ok()
}
