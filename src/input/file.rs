//! Files and standard input, with messages that say what to type instead.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};

use super::Container;
use crate::bytes::is_listed;
use crate::decompress::{Codec, Ending, decompress};
use crate::{escape, http, words};

/// How much larger than its body a saved response may be.
pub const ROOM_FOR_HEADS: usize = 4 * http::MAX_HEAD_SIZE;

/// The largest list of inputs, URLs or addresses.
const MAX_LIST_SIZE: usize = 1 << 30;

const IS_DIRECTORY: &str = "it is a directory; name one file in it";

/// Opens a file, or standard input for `-`, and gives its size if that is known.
pub fn open(input: &OsStr) -> Result<(Box<dyn Read>, u64)> {
    if input == "-" {
        return Ok((Box::new(io::stdin()), 0));
    }
    let file = File::open(input).map_err(|error| explain(input, &error))?;
    let metadata = file.metadata()?;
    ensure!(!metadata.is_dir(), IS_DIRECTORY);
    Ok((Box::new(file), metadata.len()))
}

/// Reads a body of at most `max_size` bytes, with at most `overhead` bytes around it.
pub fn read(input: &OsStr, max_size: usize, overhead: usize) -> Result<Vec<u8>> {
    let (bytes, is_whole) = read_up_to(input, max_size.saturating_add(overhead))
        .map_err(|error| advice_on_fetching(input).unwrap_or(error))?;
    if is_whole {
        return Ok(bytes);
    }
    let too_large = http::Error::TooLarge(max_size);
    match Container::hint(&bytes).filter(|_| overhead == 0) {
        Some(hint) => bail!("{too_large}. But {hint}"),
        None => bail!(too_large),
    }
}

/// Reads a list, which may be gzipped, as text: UTF-8, unless it has the BOM of UTF-16, as Windows
/// PowerShell saves it.
pub fn read_text(input: &OsStr) -> Result<String> {
    let too_large = || anyhow!("the list is larger than {}", words::size(MAX_LIST_SIZE));
    let (mut bytes, is_whole) = read_up_to(input, MAX_LIST_SIZE)?;
    ensure!(is_whole, too_large());
    if Codec::Gzip.magic().is_some_and(|magic| bytes.starts_with(magic)) {
        let unpacked = decompress(Codec::Gzip, &bytes, MAX_LIST_SIZE);
        bytes = match unpacked.ending {
            Ending::Complete if unpacked.consumed == bytes.len() => unpacked.bytes,
            Ending::Complete | Ending::Damaged => bail!("the gzip stream is damaged"),
            Ending::CutShort => bail!("the gzip stream is cut short"),
            Ending::OverLimit => return Err(too_large()),
        };
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// The bytes, and whether they are all. For a file that is too large, they are enough to name its type.
fn read_up_to(input: &OsStr, limit: usize) -> Result<(Vec<u8>, bool)> {
    let ((reader, size), limit) = (open(input)?, limit as u64);
    let wanted = if size > limit { 4096 } else { limit.saturating_add(1) };
    let mut bytes = Vec::with_capacity(usize::try_from(size.min(wanted))?);
    reader.take(wanted).read_to_end(&mut bytes)?;
    let is_whole = size.max(bytes.len() as u64) <= limit;
    Ok((bytes, is_whole))
}

fn explain(path: &OsStr, error: &io::Error) -> anyhow::Error {
    let is_url = path.to_string_lossy().contains("://");
    match error.kind() {
        // Windows denies access to a directory, and takes `*`, `?` and `:` for a bad name.
        _ if Path::new(path).is_dir() => anyhow!(IS_DIRECTORY),
        ErrorKind::PermissionDenied => anyhow!("permission denied"),
        ErrorKind::NotFound | ErrorKind::InvalidFilename if is_url => {
            anyhow!("a file of this kind is not fetched; download it first")
        }
        ErrorKind::NotFound | ErrorKind::InvalidFilename => anyhow!("no such file"),
        _ => anyhow!("{error}"),
    }
}

/// The error for an input that names no file, and may have been meant as a URL.
fn advice_on_fetching(input: &OsStr) -> Option<anyhow::Error> {
    let name = &*input.to_string_lossy();
    if Path::new(input).exists() {
        None
    } else if name.contains("://") {
        Some(anyhow!(
            "only http:// and https:// URLs are fetched; try `curl URL | robotscope scan -`"
        ))
    } else {
        let advice = || anyhow!("no such file; to fetch it, type https://{}", escape::text(name));
        looks_like_host(name).then(advice)
    }
}

/// Whether this is `example.com` or `example.com/robots.txt`, rather than a mistyped file name.
fn looks_like_host(name: &str) -> bool {
    const EXTENSIONS: &str = "arc bak bin csv gz har html http json log txt wacz warc wav xml zst";
    let host = name.split(['/', ':']).next().unwrap_or_default().to_ascii_lowercase();
    let is_label =
        |label: &str| !label.is_empty() && label.chars().all(|c| c.is_alphanumeric() || c == '-');
    let has_domain =
        host.rsplit_once('.').is_some_and(|(_, last)| !is_listed(last.as_bytes(), EXTENSIONS));
    host == "localhost"
        || has_domain && !host.starts_with("robots.") && host.split('.').all(is_label)
}
