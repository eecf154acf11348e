//! `fix`: a clean file with the same verdicts.

use std::ffi::OsString;
use std::io::{self, BufWriter};

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result, ensure};

use super::{Exit, Output, SourceArgs};
use crate::jobs::fix::{Options, Revive, fix};
use crate::report::style::Palette;
use crate::report::{self, text};

/// Write a plain, conforming file that is proved to give Google the same verdicts
#[derive(Debug, clap::Args)]
#[command(after_help = "\
The account of the repair goes to standard error. Exits with 1 while errors remain or dead \
directives await --revive; the file is written all the same.

Examples:
  robotscope fix robots.txt -o clean.txt
  robotscope fix hacked.txt --revive=1,2 --drop-line 7 -o -")]
pub struct Args {
    /// A file, a URL, or `-`
    input: OsString,

    /// Make dead directives live: all, or those on these lines of the input
    #[arg(long, value_name = "LINE", num_args = 0.., require_equals = true, value_delimiter = ',')]
    revive: Option<Vec<usize>>,

    /// Leave out this line of the input; may be repeated
    #[arg(long = "drop-line", value_name = "N", value_delimiter = ',')]
    drop_lines: Vec<usize>,

    /// Show every entry of each list
    #[arg(long)]
    all: bool,

    #[command(flatten)]
    source: SourceArgs,

    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        ensure!(
            self.output.path.is_some(),
            "name the repaired file with -o FILE, or -o - for standard output"
        );
        let loaded = self.source.load(&self.input, &self.output)?;
        let revive = match self.revive {
            None => Revive::Nothing,
            Some(lines) if lines.is_empty() => Revive::All,
            Some(lines) => Revive::Lines(lines.into_iter().collect()),
        };
        let drop_lines = self.drop_lines.into_iter().collect();
        let options = Options { revive, drop_lines, max_size: Some(self.source.max_size()) };
        let repair = fix(&loaded.body, loaded.response.as_ref(), &options)
            .with_context(|| loaded.source.clone())?;
        self.output.write(&[&self.input], |out, _| out.write_all(repair.text.as_bytes()))?;

        let palette = Palette { colour: AutoStream::choice(&io::stderr()) != ColorChoice::Never };
        let (mut stderr, shown) =
            (BufWriter::new(anstream::stderr()), text::Options { all: self.all, palette });
        // The file is written, whether or not anyone reads the account.
        _ = report::fix::write(&mut stderr, &loaded.source, &repair, shown);
        Ok(Exit::flagged_if(repair.needs_attention()))
    }
}
