//! A user's file of signatures.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::signatures::Signatures;

const MAX_SIZE: u64 = 16 << 20;

/// Reads the file, which is UTF-8 unless it starts with a byte order mark. Errors start with its name.
pub fn read(path: &OsStr) -> Result<Signatures> {
    let load = || {
        let (file, mut text) = (File::open(path)?, String::new());
        let decoded = DecodeReaderBytesBuilder::new().strip_bom(true).build(file);
        let len = decoded.take(MAX_SIZE + 1).read_to_string(&mut text)?;
        ensure!(len as u64 <= MAX_SIZE, "it is larger than 16 MiB");
        let signatures = Signatures::parse(&text.replace("\r\n", "\n").replace('\r', "\n"))?;
        ensure!(!signatures.is_empty(), "it has no signature");
        Ok(signatures)
    };
    load().with_context(|| super::name(path))
}
