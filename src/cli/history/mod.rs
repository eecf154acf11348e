//! `history`: when did it change, and when did each finding come?

mod collection;

use std::ffi::OsString;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use globset::{Glob, GlobSet};

use self::collection::Collection;
use super::{Exit, Format, Output, SourceArgs, Trust, complain, ensure_one_stdin};
use crate::input::directory::{self, Found, NameOrder};
use crate::input::{Failure, Loader, Skipped, wildcards};
use crate::jobs::diff::LIMITS;
use crate::jobs::history::{Series, Timeline};
use crate::limits::Limits;
use crate::parser::SIZE_LIMIT;
use crate::report::history::{History, Totals};
use crate::report::json::{self, FailureJson};
use crate::report::style::Palette;
use crate::report::text::Options;

/// Show each change in a series of snapshots, and when each finding appeared and disappeared
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Files are taken in the order given, and those in a directory by name (9 before 10). Captures and \
the records of archives are taken by their time, for each site. Exits with 1 if an error appears \
after the first snapshot, and otherwise with 2 if a snapshot could not be read or fully analysed.

Examples:
  robotscope history monday.txt tuesday.txt https://example.com
  robotscope history captures/
  robotscope history crawl/*.warc.gz --format json")]
pub struct Args {
    /// Files, captures, directories, archives, URLs, or `-` for standard input
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<OsString>,

    /// Show every snapshot, notes too, and every entry of each list
    #[arg(long)]
    all: bool,

    /// In a directory, take only the files whose name or path matches; may be repeated
    #[arg(long = "glob", value_name = "PATTERN", value_parser = Glob::new)]
    globs: Vec<Glob>,

    #[command(flatten)]
    trust: Trust,

    /// The form of the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    source: SourceArgs,

    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(mut self) -> Result<Exit> {
        ensure!(!self.source.saves(), "--save keeps one fetch; use it with `scan`");
        ensure_one_stdin(&self.inputs)?;
        self.inputs = wildcards::expand(self.inputs);
        let mut collection = Collection::default();
        let files = self.read_into(&mut collection)?;
        let (snapshots, failures) = collection.finish();
        ensure!(!snapshots.is_empty(), "there is no snapshot of a robots.txt to read");

        if snapshots.iter().any(|snapshot| snapshot.body.len() > SIZE_LIMIT) {
            super::source::return_freed_memory();
        }
        let limits = Limits { max_size: self.source.max_size(), ..LIMITS };
        let timeline = |series| Timeline::new(series, limits, self.trust.trust_status);
        let timelines: Vec<_> = Series::all(&snapshots).into_iter().map(timeline).collect();
        let mut totals = Totals { unreadable: failures.len(), ..Totals::default() };
        for timeline in &timelines {
            totals.add(timeline);
        }
        self.output.write(&files, |out, palette| {
            for timeline in &timelines {
                self.write(out, History { timeline, limits, unreadable: failures.len() }, palette)?;
            }
            match self.format {
                Format::Text => totals.write(out, palette),
                Format::Json => failures.iter().try_for_each(|failure| {
                    json::write_line(out, &FailureJson::new(failure.origin(), &failure.error))
                }),
            }
        })?;
        if totals.new_errors == 0 && !totals.is_complete() {
            complain("error", "not every snapshot could be judged, so an error may be missing");
            return Ok(Exit::Failed);
        }
        Ok(Exit::flagged_if(totals.new_errors > 0))
    }

    fn write(&self, out: &mut dyn Write, history: History<'_>, palette: Palette) -> io::Result<()> {
        match self.format {
            Format::Text => history.write_text(out, Options { all: self.all, palette }),
            Format::Json => history.write_json(out),
        }
    }

    /// Reads every input, and returns the names of the files among them.
    fn read_into(&self, collection: &mut Collection) -> Result<Vec<OsString>> {
        let loader = Loader { revisits: true, ..self.source.loader() };
        let globs = GlobSet::new(&self.globs)?;
        let directories = self.inputs.iter().filter(|input| directory::is_directory(input));
        let roots: Vec<PathBuf> = directories.flat_map(std::fs::canonicalize).collect();
        let expand =
            |input: &OsString| directory::expand(input.clone(), &globs, &roots, NameOrder::Natural);
        let (mut files, mut skipped) = (Vec::new(), Skipped::default());
        for found in self.inputs.iter().flat_map(expand) {
            match found {
                Found::Input(Ok(input)) => {
                    skipped += loader.each(&input, &mut |item| {
                        collection.add(item);
                        ControlFlow::Continue(())
                    });
                    files.push(input);
                }
                Found::Input(Err(failure)) => collection.add(Err(failure)),
                Found::LeftOut(source, why) if why.hides_files() => {
                    collection.add(Err(Failure {
                        source,
                        place: None,
                        error: why.reason().into(),
                    }));
                }
                Found::LeftOut(name, why) => {
                    complain("warning", format_args!("{name}: {}", why.reason()));
                }
            }
        }
        skipped.notes().for_each(|note| complain("note", note));
        Ok(files)
    }
}
