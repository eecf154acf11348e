//! `fix`: a repaired copy of the file.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::{self, BufWriter};

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result, ensure};

use super::{Exit, Output, SourceArgs};
use crate::jobs::fix::{Options, Revive, fix};
use crate::report::style::Palette;
use crate::report::{self, text};

/// Write a repaired copy, which by default is proved to give Google the same verdicts
#[derive(Debug, clap::Args)]
#[command(after_help = "\
A summary of the repair goes to standard error. Exits with 1 if an error or injected text is left, \
or a warning has a fix that needs --revive; the file is still written.

Examples:
  robotscope fix robots.txt -o clean.txt
  robotscope fix hacked.txt --revive=1,2 --drop-line 7 -o -")]
pub struct Args {
    /// A file, a URL, or `-`
    input: OsString,

    /// Also make the fixes that change verdicts: alone, all whose intent is evident; with line
    /// numbers, the first fix for each of those lines. The two forms can be combined
    #[arg(long, value_name = "LINE", num_args = 0.., require_equals = true, value_delimiter = ',')]
    #[arg(default_missing_value = "all", value_parser = parse_target)]
    revive: Vec<Target>,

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

/// A value of `--revive`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Target {
    All,
    Line(usize),
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        ensure!(
            self.output.path.is_some(),
            "name the repaired file with -o FILE, or -o - for standard output"
        );
        let loaded = self.source.load(&self.input, &self.output)?;
        let revive = revive(&self.revive);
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

fn parse_target(text: &str) -> Result<Target, &'static str> {
    match text {
        "all" => Ok(Target::All),
        number => number.parse().map(Target::Line).map_err(|_| "expected a line number"),
    }
}

fn revive(targets: &[Target]) -> Revive {
    let line = |target: &Target| match *target {
        Target::All => None,
        Target::Line(number) => Some(number),
    };
    let lines: BTreeSet<usize> = targets.iter().filter_map(line).collect();
    match (targets.contains(&Target::All), lines.is_empty()) {
        (false, true) => Revive::Nothing,
        (false, false) => Revive::Lines(lines),
        (true, true) => Revive::All,
        (true, false) => Revive::AllAndLines(lines),
    }
}
