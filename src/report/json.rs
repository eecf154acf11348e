//! JSON, one object to a line.

use std::io::{self, BufWriter, IntoInnerError, Write};

use serde::Serialize;

use super::Origin;
use crate::escape;

/// Writes `value` as one line. Characters that a terminal could act on become `\u` escapes, which
/// changes nothing for a program that parses the line.
pub fn write_line(out: &mut (impl Write + ?Sized), value: &impl Serialize) -> io::Result<()> {
    let mut line = BufWriter::with_capacity(4096, Visible(out));
    serde_json::to_writer(&mut line, value)?;
    line.write_all(b"\n")?;
    line.into_inner().map(drop).map_err(IntoInnerError::into_error)
}

/// Escapes the hidden characters that JSON allows in a string. It takes whole characters, and a
/// buffer in front of it lets it test many strings at once.
struct Visible<W>(W);

impl<W: Write> Write for Visible<W> {
    fn write(&mut self, json: &[u8]) -> io::Result<usize> {
        let mut written = 0;
        if json.iter().fold(false, |found, &byte| found | (byte >= 0x7f)) {
            let text = str::from_utf8(json).map_err(io::Error::other)?;
            for (at, hidden) in text.match_indices(|c| c >= '\x7f' && escape::is_hidden(c)) {
                self.0.write_all(&json[written..at])?;
                hidden.encode_utf16().try_for_each(|unit| write!(self.0, "\\u{unit:04x}"))?;
                written = at + hidden.len();
            }
        }
        self.0.write_all(&json[written..]).map(|()| json.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// An input that could not be read.
#[derive(Debug, Serialize)]
pub struct FailureJson<'a> {
    source: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    archive: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    offset: Option<u64>,
    error: &'a str,
}

impl<'a> FailureJson<'a> {
    /// The input, and what went wrong.
    pub fn new(Origin { source, archive }: Origin<'a>, error: &'a str) -> Self {
        let (archive, offset) = archive.unzip();
        Self { source, archive, offset, error }
    }
}
