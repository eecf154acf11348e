//! Microsoft cabinets (MS-CAB): a header, tables of folders and files, then each folder's blocks.

use nom::bytes::complete::take;

use super::facts::Members;
use super::{Format, Kind, Magic};
use crate::decompress::{Codec, Ending, decompress};
use crate::payload::Role;
use crate::payload::read::{self, byte, le_u32, le16, le32, require};
use crate::payload::walk::{Frame, Walk};
use crate::span::Span;

pub static CAB: Format = Format {
    noun: "CAB archive",
    media_type: "application/vnd.ms-cab-compressed",
    magics: &[Magic::new(b"MSCF\0\0\0\0")],
    ..Format::new("cab", Kind::Archive, walk)
};

const HAS_PREVIOUS: usize = 1;
const HAS_NEXT: usize = 2;
const HAS_RESERVE: usize = 4;

const STORED: usize = 0;
const MSZIP: usize = 1;

/// The most that one block holds, and how far back an MSZIP block may refer.
const BLOCK_SIZE: usize = 32 << 10;
/// The longest name, with its NUL.
const MAX_NAME: usize = 257;

/// The sizes of the areas that a writer has reserved in each kind of record.
#[derive(Clone, Copy, Default)]
struct Reserve {
    header: usize,
    folder: usize,
    block: usize,
}

/// A run of blocks that are compressed together.
struct Folder {
    start: usize,
    blocks: usize,
    method: usize,
}

fn walk(walk: &mut Walk) -> Option<()> {
    let (size, _, files_start) = read::at(walk.input, 8, (le32, le32, le32))?;
    let (minor, major, folders, files, flags) =
        read::at(walk.input, 24, (byte, byte, le16, le16, le16))?;
    require((major, minor) == (1, 3) && flags < 8)?;
    require((36 + 8 * folders..=size).contains(&files_start))?;
    walk.prove();
    let reserve = header(walk, flags)?;
    let folders = folder_table(walk, folders, reserve)?;
    walk.up_to(files_start, Role::Metadata, "padding")?;
    file_table(walk, files)?;
    for (index, folder) in folders.iter().enumerate() {
        walk.up_to(folder.start, Role::Metadata, "padding")?;
        folder.walk(walk, &format!("folder {}", index + 1), reserve)?;
    }
    if walk.at > size {
        walk.damaged("its header gives a wrong size");
    }
    walk.up_to(size, Role::Metadata, "padding")?;
    // Authenticode keeps a signature past the stated size, and its place in the reserved area.
    match read::at(walk.input, 44, (le32, le32)) {
        Some((start, len)) if reserve.header == 20 && start == size => {
            walk.up_to(size + len, Role::Metadata, "signature")
        }
        _ => Some(()),
    }
}

fn header(walk: &mut Walk, flags: usize) -> Option<Reserve> {
    walk.header(36, "header")?;
    let mut reserve = Reserve::default();
    if flags & HAS_RESERVE != 0 {
        let (header, folder, block) = read::at(walk.rest(), 0, (le16, byte, byte))?;
        walk.chunk(Frame::new(4, header, 0), Role::Metadata, "reserve")?;
        reserve = Reserve { header, folder, block };
    }
    // Each neighbour in a set has the name of its file and of its disk.
    for _ in 0..2 * (flags & (HAS_PREVIOUS | HAS_NEXT)).count_ones() {
        let len = name(walk.rest(), 0).len() + 1;
        walk.repeat(Frame::bare(len), Role::Metadata, "names in the set")?;
    }
    Some(reserve)
}

fn folder_table(walk: &mut Walk, count: usize, reserve: Reserve) -> Option<Vec<Folder>> {
    let folder = |_| {
        let entry = walk.repeat(Frame::bare(8 + reserve.folder), Role::Structure, "folders")?;
        let (start, blocks, compression) = read::at(entry, 0, (le32, le16, le16))?;
        Some(Folder { start, blocks, method: compression & 0xf })
    };
    let mut folders: Vec<Folder> = (0..count).map(folder).collect::<Option<_>>()?;
    folders.sort_by_key(|folder| folder.start);
    Some(folders)
}

fn file_table(walk: &mut Walk, count: usize) -> Option<()> {
    let mut members = Members::default();
    for _ in 0..count {
        let name = name(walk.rest(), 16);
        walk.repeat(Frame::bare(16 + name.len() + 1), Role::Structure, "files")?;
        members.add(name);
    }
    walk.fact(members);
    Some(())
}

fn name(record: &[u8], offset: usize) -> &[u8] {
    read::c_string(read::until(read::from(record, offset), MAX_NAME))
}

impl Folder {
    fn walk(&self, walk: &mut Walk, path: &str, reserve: Reserve) -> Option<()> {
        let (start, mut blocks) = (walk.at, Vec::new());
        let is_in_one_piece = self.method == STORED && self.blocks == 1;
        let role = if is_in_one_piece { Role::Member } else { Role::Data };
        let ended = (0..self.blocks).try_for_each(|_| {
            blocks.push(block(walk, role, path, reserve)?);
            Some(())
        });
        if self.method > MSZIP {
            walk.fact(format_args!("{path} was not unpacked"));
        } else if !is_in_one_piece {
            // Each block costs as much as a full one, whatever it holds.
            let allowed = blocks.len().min(walk.capacity.bytes.div_ceil(BLOCK_SIZE));
            let content = self.content(&blocks[..allowed]);
            walk.keep(Span::new(start, walk.at), content, allowed * BLOCK_SIZE);
            walk.streams_cut += usize::from(allowed < blocks.len());
        }
        ended
    }

    /// What the blocks hold, as far as they are sound.
    fn content(&self, blocks: &[&[u8]]) -> Vec<u8> {
        let mut content = Vec::new();
        for &block in blocks {
            if self.method == STORED {
                content.extend_from_slice(block);
            } else if let Some(bytes) = inflate(block, &content) {
                content.extend(bytes);
            } else {
                break;
            }
        }
        content
    }
}

/// Steps over one block, and returns its data.
fn block<'a>(walk: &mut Walk<'a>, role: Role, path: &str, reserve: Reserve) -> Option<&'a [u8]> {
    let (stated, len) = read::at(walk.rest(), 0, (le_u32, le16))?;
    let sizes = read::at(walk.rest(), 4, take(4_usize))?;
    let data = walk.repeat(Frame::new(8 + reserve.block, len, 0), role, path)?;
    walk.spend(len);
    // The checksum is optional, and readers differ on whether it covers the reserved area.
    if stated != 0 && reserve.block == 0 && stated != checksum(data) ^ checksum(sizes) {
        walk.damaged(format_args!("a block of {path} fails its checksum"));
        return None;
    }
    Some(data)
}

/// The XOR of all little-endian words. The bytes that are left over count as a big-endian one.
fn checksum(bytes: &[u8]) -> u32 {
    let (words, rest) = bytes.as_chunks();
    let last = rest.iter().fold(0, |word, &byte| word << 8 | u32::from(byte));
    words.iter().fold(last, |sum, &word| sum ^ u32::from_le_bytes(word))
}

/// An MSZIP block is a deflate stream that may refer to the bytes `before` it, so it is decoded
/// behind a stored block that holds those.
fn inflate(block: &[u8], before: &[u8]) -> Option<Vec<u8>> {
    let history = read::from(before, before.len().saturating_sub(BLOCK_SIZE));
    let len = u16::try_from(history.len()).ok()?;
    let [len, complement] = [len, !len].map(u16::to_le_bytes);
    let stream = [&[0], &len[..], &complement, history, block.strip_prefix(b"CK")?].concat();
    let mut inflated = decompress(Codec::Deflate, &stream, 2 * BLOCK_SIZE);
    require(inflated.ending == Ending::Complete && inflated.bytes.len() >= history.len())?;
    Some(inflated.bytes.split_off(history.len()))
}
