//! The files under a directory, and what a walk leaves out.

use std::cmp::Ordering;
use std::ffi::{OsStr, OsString};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use bstr::ByteSlice;
use globset::GlobSet;
use walkdir::{DirEntry, WalkDir};

use super::{Failure, name};

/// A file, URL or `-` to read, or something that could not be listed.
pub type Input = Result<OsString, Failure>;

/// One item that a walk of a directory finds.
#[derive(Debug)]
pub enum Found {
    /// Something to scan.
    Input(Input),
    /// The name of something that is not scanned, and why.
    LeftOut(String, Omission),
}

/// Why a walk leaves something out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Omission {
    /// A link to a directory that the walk does not reach. To follow it could scan the whole disk.
    LinkOutside,
    /// A link to a directory that the walk reaches under its own name.
    LinkInside,
    /// A pipe, socket or device. It stores nothing, and to read it may never end.
    Special,
}

impl Omission {
    /// Whether files go unscanned because of it.
    pub fn hides_files(self) -> bool {
        self == Self::LinkOutside
    }

    /// The reason, for the user.
    pub const fn reason(self) -> &'static str {
        match self {
            Self::LinkOutside => "left out: it links to a directory; name it to scan it",
            Self::LinkInside => "left out: it links to a directory that is scanned anyway",
            Self::Special => "left out: it is a pipe, socket or device",
        }
    }
}

/// How the names in a directory are sorted.
#[derive(Clone, Copy, Debug)]
pub enum NameOrder {
    Bytes,
    /// With numbers by their value: `v9` before `v10`.
    Natural,
}

impl NameOrder {
    fn compare(self, a: &OsStr, b: &OsStr) -> Ordering {
        match self {
            Self::Bytes => a.cmp(b),
            Self::Natural => natural_key(a).cmp(natural_key(b)).then_with(|| a.cmp(b)),
        }
    }
}

/// A key for each number and each other byte. Among the other bytes, a number sorts as `0` does.
fn natural_key(name: &OsStr) -> impl Iterator<Item = (u8, usize, &[u8])> {
    let parts = name.as_encoded_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    parts.map(|part| match *part {
        [byte] if !byte.is_ascii_digit() => (byte, 0, part),
        _ => {
            let digits = part.trim_start_with(|c| c == '0');
            (b'0', digits.len(), digits)
        }
    })
}

/// The input itself or, for a directory, what is under it in the order of the names. Links to
/// files are followed. Unless `globs` is empty, a file's name or its path from the directory must
/// match one. `roots` are all the directories of the scan, as canonical paths.
pub fn expand<'a>(
    root: OsString,
    globs: &'a GlobSet,
    roots: &'a [PathBuf],
    order: NameOrder,
) -> Box<dyn Iterator<Item = Found> + Send + 'a> {
    if !is_directory(&root) {
        return Box::new([Found::Input(Ok(root))].into_iter());
    }
    let by_name = move |a: &DirEntry, b: &DirEntry| order.compare(a.file_name(), b.file_name());
    let walk = WalkDir::new(&root).min_depth(1).sort_by(by_name).into_iter();
    Box::new(walk.filter_map(move |entry| match entry {
        Ok(entry) => {
            let is_wanted = globs.is_empty()
                || globs.is_match(entry.file_name())
                || entry.path().strip_prefix(&root).is_ok_and(|path| globs.is_match(path));
            classify(&entry, is_wanted, roots)
        }
        Err(error) => {
            let cause =
                error.io_error().map_or_else(|| error.to_string(), |e| e.kind().to_string());
            Some(failure(error.path().unwrap_or(root.as_ref()), cause))
        }
    }))
}

/// Whether the input names a directory.
pub fn is_directory(input: &OsStr) -> bool {
    input != "-" && Path::new(input).is_dir()
}

fn classify(entry: &DirEntry, is_wanted: bool, roots: &[PathBuf]) -> Option<Found> {
    let path = entry.path();
    let left_out = |why| Some(Found::LeftOut(name(path.as_os_str()), why));
    if entry.file_type().is_dir() {
        return None;
    }
    if entry.file_type().is_file() {
        return is_wanted.then(|| Found::Input(Ok(path.into())));
    }
    match path.metadata() {
        // Whatever its own name, a directory may hold files that match.
        Ok(kind) if kind.is_dir() => {
            let target = path.canonicalize();
            let is_inside = target.is_ok_and(|it| roots.iter().any(|root| it.starts_with(root)));
            left_out(if is_inside { Omission::LinkInside } else { Omission::LinkOutside })
        }
        _ if !is_wanted => None,
        Ok(kind) if kind.is_file() => Some(Found::Input(Ok(path.into()))),
        Ok(_) => left_out(Omission::Special),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            Some(failure(path, "it is a broken link".to_owned()))
        }
        Err(error) => Some(failure(path, format!("the link cannot be followed: {error}"))),
    }
}

fn failure(path: &Path, cause: String) -> Found {
    Found::Input(Err(Failure::new(name(path.as_os_str()), &anyhow!(cause))))
}
