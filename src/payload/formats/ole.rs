//! OLE compound files (MS-CFB), such as old Office documents and Windows installers: sectors, and
//! a table (the FAT) that chains them. The file ends with the last sector that is in use.

use std::collections::HashSet;

use super::facts::Members;
use super::{Format, Kind, Magic};
use crate::payload::Role;
use crate::payload::read::{self, le16, le32, require};
use crate::payload::walk::{Frame, Walk};

pub static OLE: Format = Format {
    article: "an",
    noun: "OLE compound file",
    media_type: "application/x-ole-storage",
    magics: &[Magic::new(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")],
    ..Format::new("ole", Kind::Document, walk)
};

/// The entries of the FAT that are no sector number. The DIFAT lists the sectors of the FAT.
const DIFAT_SECTOR: u32 = 0xffff_fffc;
const FAT_SECTOR: u32 = 0xffff_fffd;
const FREE: u32 = 0xffff_ffff;

const DIRECTORY_ENTRY: usize = 128;
const STREAM: u8 = 2;

struct File<'a> {
    input: &'a [u8],
    sector_size: usize,
}

fn walk(walk: &mut Walk) -> Option<()> {
    let (version, order, shift, mini_shift) = read::at(walk.input, 26, (le16, le16, le16, le16))?;
    require(matches!((version, shift), (3 | 4, 9 | 12)) && order == 0xfffe && mini_shift == 6)?;
    let file = File { input: walk.input, sector_size: 1 << shift };
    walk.prove();
    walk.header(file.sector_size, "header")?;
    let Some(fat) = file.fat(walk) else {
        return walk.stop_in_chunk("sectors", "its table of sectors is missing or wrong");
    };
    let directory = file.directory(walk, &fat);
    let used = fat.iter().rposition(|&entry| entry != FREE)? + 1;
    let ended = fat.iter().take(used).enumerate().try_for_each(|(number, &entry)| {
        let (role, path) = match entry {
            FAT_SECTOR => (Role::Structure, "FAT"),
            DIFAT_SECTOR => (Role::Structure, "DIFAT"),
            FREE => (Role::Metadata, "free sectors"),
            _ if directory.contains(&number) => (Role::Structure, "directory"),
            _ => (Role::Data, "streams"),
        };
        walk.repeat(Frame::bare(file.sector_size), role, path).map(drop)
    });
    // Streams have no framing, so a cut may be anywhere.
    walk.uncertain_from = file.sector_size;
    ended
}

impl<'a> File<'a> {
    fn sector(&self, number: usize) -> Option<&'a [u8]> {
        self.input.get(read::times(number + 1, self.sector_size)..)?.get(..self.sector_size)
    }

    /// The entries of the FAT, if all of it is there and makes sense.
    fn fat(&self, walk: &mut Walk) -> Option<Vec<u32>> {
        let count = read::at(self.input, 44, le32)?;
        require((1..=self.input.len() / self.sector_size).contains(&count))?;
        walk.spend(count * self.sector_size);
        let mut numbers: Vec<u32> = words(self.input.get(76..512)?).collect();
        let mut next = read::at(self.input, 68, le32)?;
        while numbers.len() < count {
            numbers.extend(words(self.sector(next)?));
            next = read::size(numbers.pop()?);
        }
        numbers.truncate(count);
        let mut fat = Vec::new();
        for &number in &numbers {
            fat.extend(words(self.sector(read::size(number))?));
        }
        let is_valid = |&entry: &u32| entry >= DIFAT_SECTOR || read::size(entry) < fat.len();
        let is_marked = |&number: &u32| fat.get(read::size(number)) == Some(&FAT_SECTOR);
        (fat.iter().all(is_valid) && numbers.iter().all(is_marked)).then_some(fat)
    }

    /// The sectors of the directory. The names of its streams become a fact.
    fn directory(&self, walk: &mut Walk, fat: &[u32]) -> HashSet<usize> {
        let (mut sectors, mut members) = (HashSet::new(), Members::default());
        let mut next = read::at(self.input, 48, le32);
        while let Some(number) = next.filter(|&number| sectors.insert(number))
            && let Some(sector) = self.sector(number)
        {
            let entries = sector.as_chunks::<DIRECTORY_ENTRY>().0.iter();
            for entry in entries.filter(|entry| entry[66] == STREAM) {
                let (name, _) = encoding_rs::UTF_16LE.decode_without_bom_handling(&entry[..64]);
                members.add(read::c_string(name.as_bytes()));
            }
            walk.spend(self.sector_size);
            next = fat.get(number).copied().map(read::size);
        }
        walk.fact(members);
        sectors
    }
}

fn words(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes)
}
