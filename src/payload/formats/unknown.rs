//! Binary data that no walker knows. Only its first bytes suggest what it is.

use infer::{MatcherType, Type};

use super::{Format, Kind};
use crate::payload::Role;
use crate::payload::read::{from, until};
use crate::payload::walk::Walk;

/// Data that was not proved to be anything.
pub static UNKNOWN: Format = Format {
    noun: "binary file",
    extension: "bin",
    ..Format::new("unknown", Kind::Document, walk)
};

/// How many bytes are given to `infer`, some of whose tests search all that they get.
const SAMPLE_LEN: usize = 64 << 10;

/// How far before binary data its magic number is looked for, and how many bytes that may take.
const MAX_HEAD_LEN: usize = 512;
const MAGIC_LEN: usize = 32;

/// The format that `bytes` start like.
pub fn guess(bytes: &[u8]) -> Option<Type> {
    // infer calls any markup or script a type of its own.
    infer::get(until(bytes, SAMPLE_LEN)).filter(|kind| kind.matcher_type() != MatcherType::Text)
}

/// Whether the [`guess`] for these few bytes rests on four or more of them. Hashes and keys
/// often start with a shorter magic number by chance.
pub fn has_long_magic(start: &[u8]) -> bool {
    let Some(kind) = guess(start) else { return false };
    let matters = |&index: &usize| {
        let mut changed = start.to_vec();
        changed[index] ^= 0xff;
        guess(&changed) != Some(kind)
    };
    (0..start.len()).filter(matters).count() >= 4
}

/// How many of the bytes before `data` belong to its file, since a head may read like text. The
/// file begins at the nearest long magic number in `bytes`, if there is one.
pub fn head_len(bytes: &[u8], data: usize) -> usize {
    let starts_file = |len: &usize| has_long_magic(until(from(bytes, data - len), MAGIC_LEN));
    (0..=data.min(MAX_HEAD_LEN)).find(starts_file).unwrap_or(0)
}

/// The extension that the [`guess`] suggests, unless a system would run such a file.
pub fn extension(bytes: &[u8]) -> Option<&'static str> {
    let kind = guess(bytes).filter(|kind| kind.matcher_type() != MatcherType::App)?;
    Some(kind.extension()).filter(|&extension| extension != "msi")
}

fn walk(walk: &mut Walk) -> Option<()> {
    if let Some(kind) = guess(walk.input) {
        walk.fact(format_args!("starts as a .{} file would, but is not proved", kind.extension()));
    }
    walk.up_to(walk.input.len(), Role::Data, "data")
}
