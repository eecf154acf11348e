//! WACZ files: ZIP archives that keep WARC files in `archive/`, or other WACZ files.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use flate2::read::DeflateDecoder;
use rawzip::{CompressionMethod, FileReader, ZipArchive, ZipArchiveEntryWayfinder};

use super::{Archive, warc};
use crate::input::Container;

const DAMAGED: &str = "the ZIP directory is damaged";

/// A file in the ZIP archive that holds records.
struct Member {
    name: String,
    is_wacz: bool,
    is_encrypted: bool,
    method: CompressionMethod,
    place: ZipArchiveEntryWayfinder,
}

/// The WACZ file, if the path goes on into it, as `a.wacz/archive/b.warc.gz` does in a report.
pub fn package_of(input: &OsStr) -> Option<&OsStr> {
    let mut folders = Path::new(input).ancestors().skip(1);
    let package =
        folders.find(|it| Container::named(it.as_os_str()) == Container::Wacz && it.is_file());
    package.map(Path::as_os_str)
}

/// Gives the archive every response in every WARC file of the package.
pub fn read(file: File, archive: &mut Archive) -> Result<()> {
    read_package(file, archive, false)
}

/// The same for a pipe. The directory of a ZIP archive is at its end, so it is copied to a file.
pub fn read_piped(pipe: &mut dyn Read, archive: &mut Archive) -> Result<()> {
    read(copy_to_file(pipe)?, archive)
}

fn copy_to_file(reader: &mut dyn Read) -> Result<File> {
    let mut file = tempfile::tempfile().context("cannot make a temporary file")?;
    io::copy(reader, &mut file).context("cannot copy it to a temporary file")?;
    Ok(file)
}

fn read_package(file: File, archive: &mut Archive, is_nested: bool) -> Result<()> {
    let size = file.metadata()?.len();
    ensure!(size > 0, "the file is empty");
    let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
    let Ok(zip) = ZipArchive::from_file(file, &mut buffer) else {
        bail!("it does not end in a ZIP directory, so it is cut short or is no WACZ file");
    };
    let members = list_members(&zip, &mut buffer, size)?;
    ensure!(!members.is_empty(), "the ZIP archive holds no WARC file");
    let package = archive.name.clone();
    for member in members {
        archive.name = format!("{package}/{}", member.name);
        if let Err(error) = read_member(&zip, &member, archive, is_nested) {
            archive.fail_as_a_whole(&error);
        }
        if archive.is_stopped {
            break;
        }
    }
    archive.name = package;
    Ok(())
}

fn list_members(zip: &ZipArchive<FileReader>, buffer: &mut [u8], size: u64) -> Result<Vec<Member>> {
    let (mut members, mut count, mut stored) = (Vec::new(), 0, 0_u64);
    let mut entries = zip.entries(buffer);
    while let Some(entry) = entries.next_entry().ok().context(DAMAGED)? {
        count += 1;
        stored = stored.saturating_add(entry.compressed_size_hint());
        let name = String::from_utf8_lossy(entry.file_path().as_ref()).into_owned();
        let container = Container::named(name.as_ref());
        let holds_records = name.starts_with("archive/")
            || matches!(container, Container::Warc | Container::Wacz | Container::Arc);
        let is_folder = entry.is_dir() && entry.uncompressed_size_hint() == 0;
        // The archiver of macOS keeps the attributes of each file under that file's name.
        if holds_records && !is_folder && !name.starts_with("__MACOSX/") {
            members.push(Member {
                name,
                is_wacz: container == Container::Wacz,
                is_encrypted: entry.flags().is_encrypted(),
                method: entry.compression_method(),
                place: entry.wayfinder(),
            });
        }
    }
    // Entries that share their data would have it read many times.
    ensure!(count >= zip.entries_hint() && stored <= size, DAMAGED);
    Ok(members)
}

fn read_member(
    zip: &ZipArchive<FileReader>,
    member: &Member,
    archive: &mut Archive,
    is_nested: bool,
) -> Result<()> {
    ensure!(!member.is_encrypted, "it is encrypted; unpack it with `unzip` first");
    let entry = zip.get_entry(member.place).ok().context("its ZIP header is damaged")?;
    let content: Box<dyn Read> = match member.method {
        CompressionMethod::STORE => Box::new(entry.reader()),
        CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(entry.reader())),
        _ => bail!("it is neither stored nor deflated; unpack it with `unzip` first"),
    };
    let mut content = UntilError { reader: entry.verifying_reader(content), error: None };
    let outcome = if member.is_wacz {
        // A deflated package could fill the disk.
        let is_plain = !is_nested && member.method == CompressionMethod::STORE;
        ensure!(is_plain, "it is deflated or nested too deeply; unpack it with `unzip` first");
        read_package(copy_to_file(&mut content)?, archive, true)
    } else {
        warc::read(&mut content, archive)
    };
    content.error.map_or(outcome, |error| Err(anyhow!("its ZIP data is damaged: {error}")))
}

/// Ends at the first error and keeps it, so that a wrong checksum is reported whatever the
/// records before it were like.
struct UntilError<R> {
    reader: R,
    error: Option<io::Error>,
}

impl<R: Read> Read for UntilError<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.error.is_some() {
            return Ok(0);
        }
        Ok(self.reader.read(out).unwrap_or_else(|error| {
            self.error = Some(error);
            0
        }))
    }
}
