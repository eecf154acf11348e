//! Fingerprints of evidence.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use sha2::{Digest, Sha256};

/// The SHA-256 of `bytes`, as `sha256sum` prints it.
pub fn sha256(bytes: &[u8]) -> String {
    // Formatting each byte with `write!` would take as long as hashing a typical file.
    let nibbles = Sha256::digest(bytes).into_iter().flat_map(|byte| [byte >> 4, byte & 0xf]);
    let mut hex = String::with_capacity(64);
    hex.extend(nibbles.filter_map(|nibble| char::from_digit(nibble.into(), 16)));
    hex
}

/// A short hash that stands in for `value` in memory. It is the same in every run.
pub(crate) fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}
