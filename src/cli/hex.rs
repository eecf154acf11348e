//! `hex`: the bytes themselves.

use std::ffi::OsString;

use anyhow::{Result, ensure};

use super::{Exit, Output, SourceArgs, complain, trust};
use crate::Report;
use crate::report::hex;
use crate::span::Span;

/// Show the bytes in hex, with regions and findings marked
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  robotscope hex robots.txt --range 0x20..0xc0")]
pub struct Args {
    /// A file, a URL, or `-` for standard input
    #[arg(value_name = "INPUT")]
    input: OsString,

    /// The bytes to show, in decimal or hex; `..` is all [default: all of a small file, and the
    /// start of each region and finding in a large one]
    #[arg(long, value_name = "A..B", value_parser = parse_range)]
    range: Option<Span>,

    #[command(flatten)]
    source: SourceArgs,

    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let loaded = self.source.load_partial(&self.input, &self.output)?;
        trust::warn_if_incomplete(&loaded, "these are the bytes that arrived");
        let size = loaded.body.len();
        if let Some(Span { start, .. }) = self.range {
            ensure!(
                start == 0 || start < size,
                "--range starts at byte {start}, but the body has only {size}"
            );
        }
        if size == 0 {
            complain("note", "the body is empty");
        }
        let report = Report::new(&loaded.body, loaded.response.as_ref(), self.source.limits());
        self.output
            .write(&[&self.input], |out, palette| hex::write(out, &report, self.range, palette))?;
        Ok(Exit::Done)
    }
}

fn parse_range(text: &str) -> Result<Span, &'static str> {
    let offset = |text: &str, unsaid| match text.trim().replace([',', '_'], "").to_ascii_lowercase()
    {
        digits if digits.is_empty() => Some(unsaid),
        digits => match digits.strip_prefix("0x") {
            Some(hex) => usize::from_str_radix(hex, 16).ok(),
            None => digits.parse().ok(),
        },
    };
    let range = text
        .split_once("..")
        .and_then(|(a, b)| Some(Span::new(offset(a, 0)?, offset(b, usize::MAX)?)));
    match range {
        None => Err("expected two offsets, such as 0x20..0xc0, 512000.. or ..64"),
        Some(range) if range.is_empty() => Err("the end must come after the start"),
        Some(range) => Ok(range),
    }
}
