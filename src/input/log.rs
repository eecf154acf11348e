//! Access logs, plain or gzipped, a line at a time; and lists of address ranges.

use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use memchr::memchr2;

use super::file;
use crate::encoding::Bom;
use crate::escape;
use crate::jobs::replay::{Entry, FailedLog, Line, Lines, LogParser, Ranges, Unparsed};

/// Servers refuse requests that would make a line anywhere near this long.
const MAX_LINE: usize = 1 << 20;

/// Gives `sink` every request in a log, and adds its lines to `lines`.
///
/// A log that cannot be read to its end is recorded in `lines` too, so that the other logs still
/// count. Only an error of `sink` is returned.
pub fn read<E>(
    input: &OsStr,
    mut parser: LogParser,
    lines: &mut Lines,
    mut sink: impl FnMut(&Entry<'_>) -> Result<(), E>,
) -> Result<(), E> {
    let source = super::name(input);
    let mut reader = match open(input) {
        Ok(reader) => reader,
        Err(error) => {
            lines.failed_logs.push(FailedLog { source, cause: format!("{error:#}") });
            return Ok(());
        }
    };
    let (mut line, mut first_unparsed, mut has_entries) = (Vec::new(), None, false);
    let mut failure = None;
    for number in 1.. {
        let ending = match next_line(&mut reader, &mut line) {
            Ok(Some(ending)) => ending,
            Ok(None) => break,
            Err(error) => {
                failure = Some(explain(&error, number));
                break;
            }
        };
        // Logs that were joined may each have brought a BOM.
        let text = line.strip_prefix(Bom::UTF8.bytes).unwrap_or(&line);
        match if line.len() < MAX_LINE { parser.parse(text) } else { Line::Unparsed } {
            Line::Other => continue,
            Line::Request(entry) => {
                has_entries = true;
                sink(&entry)?;
            }
            Line::Unparsed => {
                lines.unparsed += 1;
                first_unparsed.get_or_insert_with(|| Unparsed {
                    source: source.clone(),
                    line: number,
                    text: escape::excerpt(text.trim_ascii(), 200).to_string(),
                });
                if ending == Ending::EndOfFile && has_entries {
                    failure = Some(format!("it ends in the middle of line {number}"));
                }
            }
        }
        lines.count += 1;
    }
    let unknown_format = first_unparsed.as_ref().filter(|_| !has_entries).map(unknown_format);
    lines.failed_logs.extend(failure.or(unknown_format).map(|cause| FailedLog { source, cause }));
    lines.first_unparsed = lines.first_unparsed.take().or(first_unparsed);
    Ok(())
}

fn unknown_format(Unparsed { line, text, .. }: &Unparsed) -> String {
    format!(
        "no line has a time, an address and a URL in a known format (common or combined, JSON \
         lines, W3C with #Fields, AWS load balancer), plain or gzipped; line {line} is {}",
        escape::quoted(text)
    )
}

/// Reads a list of address ranges.
pub fn ranges(input: &OsStr) -> Result<Ranges> {
    let ranges = file::read_text(input).and_then(|text| Ok(Ranges::parse(&text)?));
    ranges.with_context(|| super::name(input))
}

fn open(input: &OsStr) -> Result<impl BufRead> {
    let (mut reader, _) = file::open(input)?;
    let mut magic = Vec::new();
    reader.by_ref().take(2).read_to_end(&mut magic)?;
    let is_gzip = magic == b"\x1f\x8b";
    let whole = io::Cursor::new(magic).chain(reader);
    let plain: Box<dyn Read> =
        if is_gzip { Box::new(MultiGzDecoder::new(whole)) } else { Box::new(whole) };
    // Bytes pass unchanged, unless they have the BOM of UTF-16, as Windows PowerShell saves them.
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(plain);
    Ok(BufReader::with_capacity(128 << 10, text))
}

/// What ends a line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    LineBreak,
    EndOfFile,
}

/// Puts the next line in `line`, or the first [`MAX_LINE`] bytes of it; `None` at the end.
/// Servers escape CR, so a bare one ends a line as LF and CRLF do.
fn next_line(reader: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<Option<Ending>> {
    line.clear();
    loop {
        let block = reader.fill_buf()?;
        let end = memchr2(b'\n', b'\r', block);
        let (text, rest) = block.split_at(end.unwrap_or(block.len()));
        line.extend_from_slice(&text[..text.len().min(MAX_LINE - line.len())]);
        let (length, ending) = (text.len(), rest.first().copied());
        reader.consume(length + usize::from(ending.is_some()));
        if ending == Some(b'\r') && reader.fill_buf()?.starts_with(b"\n") {
            reader.consume(1);
        }
        if ending.is_some() {
            return Ok(Some(Ending::LineBreak));
        }
        if length == 0 {
            return Ok((!line.is_empty()).then_some(Ending::EndOfFile));
        }
    }
}

fn explain(error: &io::Error, line: usize) -> String {
    match error.kind() {
        ErrorKind::UnexpectedEof => format!("the gzip data stops early, at line {line}"),
        ErrorKind::InvalidInput | ErrorKind::InvalidData => {
            format!("the gzip data is damaged, at or before line {line}")
        }
        _ => format!("cannot read line {line}: {error}"),
    }
}
