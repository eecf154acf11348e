//! ZIP archives, read from the front: members, the central directory, then its end record.

use nom::bytes::complete::take;

use super::facts::{self, Members};
use super::{Format, Kind, Magic};
use crate::decompress::Codec;
use crate::payload::Role;
use crate::payload::read::{self, le_u32, le16, le32, le64, require};
use crate::payload::walk::{Frame, Walk};
use crate::span::Span;

pub static ZIP: Format = Format {
    noun: "ZIP archive",
    media_type: "application/zip",
    magics: &[Magic::new(MEMBER), Magic::new(EMPTY)],
    ..Format::new("zip", Kind::Archive, walk)
};

const MEMBER: &[u8] = b"PK\x03\x04";
const DESCRIPTOR: &[u8] = b"PK\x07\x08";
const ENTRY: &[u8] = b"PK\x01\x02";
/// The end record of an archive with no members, up to the length of its comment.
const EMPTY: &[u8] = b"PK\x05\x06\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";

const DIRECTORY: &str = "central directory";
const ENCRYPTED: usize = 1;
const SIZE_COMES_AFTER: usize = 8;

fn walk(walk: &mut Walk) -> Option<()> {
    if walk.input.starts_with(EMPTY) {
        walk.prove();
    }
    let mut members = Members::default();
    let ended = records(walk, &mut members);
    walk.fact(members);
    ended
}

fn records(walk: &mut Walk, members: &mut Members) -> Option<()> {
    while walk.rest().starts_with(MEMBER) {
        member(walk, members)?;
    }
    if !walk.rest().starts_with(b"PK") {
        // Signatures, or something hidden, can lie before the directory.
        let directory = walk.find(walk.at, ENTRY)?;
        let gap = Span::new(walk.at, directory).of(walk.input);
        require(memchr::memmem::find(gap, MEMBER).is_none())?;
        walk.up_to(directory, Role::Metadata, "gap")?;
    }
    loop {
        let record = walk.rest();
        let len = match record.strip_prefix(b"PK")? {
            [1, 2, ..] => {
                let (name, extra, comment) = read::at(record, 28, (le16, le16, le16))?;
                let head = 46 + name + extra;
                if !read::from(record, head + comment).starts_with(b"PK") {
                    return walk.stop_in_chunk(DIRECTORY, "its directory is cut short");
                } else if comment > 0 {
                    walk.chunk(Frame::new(head, comment, 0), Role::Metadata, "file comment")?;
                    continue;
                }
                head
            }
            [6, 6, ..] => 12 + read::at(record, 4, le64)?,
            [6, 7, ..] => 20,
            [5, 6, ..] => {
                let comment = read::at(record, 20, le16)?;
                walk.header(22, "EOCD")?;
                return walk.up_to(walk.at + comment, Role::Metadata, "EOCD comment");
            }
            _ => return None,
        };
        walk.repeat(Frame::bare(len), Role::Structure, DIRECTORY)?;
    }
}

fn member(walk: &mut Walk, members: &mut Members) -> Option<()> {
    let (version, flags, method) = read::at(walk.rest(), 4, (le16, le16, le16))?;
    let (size, _, name_len, extra_len) = read::at(walk.rest(), 18, (le_u32, le32, le16, le16))?;
    require(version & 0xff <= 63 && matches!(method, 0..=20 | 93..=99))?;
    require((1..=4096).contains(&name_len))?;
    let name = read::at(walk.rest(), 30, take(name_len))?;
    walk.spend(name_len + extra_len);
    require(!name.contains(&0))?;
    walk.prove();
    members.add(name);

    let path = facts::name(name).to_string();
    let head = 30 + name_len + extra_len;
    let start = walk.at + head;
    let long_size = zip64_size(Span::new(30 + name_len, head).of(walk.rest()));
    let (size, tail) = if flags & SIZE_COMES_AFTER == 0 {
        (long_size.filter(|_| size == u32::MAX).unwrap_or(read::size(size)), 0)
    } else if let Some(sizes) = described_size(walk, start, long_size.is_some()) {
        sizes
    } else {
        walk.header(head, &path)?;
        return walk.stop_in_chunk(&path, "a member has no end");
    };
    let encrypted = flags & ENCRYPTED != 0;
    if let Some(codec) = codec(method).filter(|_| !encrypted) {
        walk.unpack(codec, Span::at(start, size).clip(Span::at(0, walk.input.len())));
    }
    let role = if method == 0 && !encrypted { Role::Member } else { Role::Data };
    walk.chunk(Frame::new(head, size, tail), role, path)?;
    walk.detail(match role {
        _ if encrypted => "encrypted",
        Role::Member => "stored",
        _ => "compressed",
    });
    Some(())
}

fn codec(method: usize) -> Option<Codec> {
    match method {
        8 => Some(Codec::Deflate),
        12 => Some(Codec::Bzip2),
        93 => Some(Codec::Zstd),
        95 => Some(Codec::Xz),
        _ => None,
    }
}

/// The compressed size in a member's ZIP64 extra field.
fn zip64_size(mut extra: &[u8]) -> Option<usize> {
    loop {
        let (id, len) = read::at(extra, 0, (le16, le16))?;
        if id == 1 {
            return read::at(extra, 12, le64);
        }
        extra = extra.get(4 + len..)?;
    }
}

/// The size of data that is followed by a descriptor, and that of the descriptor: the first one that
/// gives its own distance. Its signature is optional; without one, the next record shows its end.
fn described_size(walk: &mut Walk, start: usize, is_zip64: bool) -> Option<(usize, usize)> {
    let data = read::from(walk.input, start);
    let fields = if is_zip64 { 20 } else { 12 };
    let found = memchr::memmem::find_iter(data, b"PK").find_map(|offset| {
        let (size, signature) = match data.get(offset..offset + 4)? {
            DESCRIPTOR => (offset, DESCRIPTOR.len()),
            MEMBER | ENTRY => (offset.checked_sub(fields)?, 0),
            _ => return None,
        };
        // The size follows the CRC.
        (read::at(data, size + signature + 4, le32)? == size).then_some((size, signature + fields))
    });
    walk.spend(found.map_or(data.len(), |(size, _)| size));
    found
}
