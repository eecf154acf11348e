//! `scan`: the main job.

mod bulk;
mod inputs;

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};

use anyhow::Result;
use globset::Glob;

use super::{Exit, Output, SourceArgs, complain};
use crate::Report;
use crate::analysis::Filter;
use crate::checks::{Code, Severity};
use crate::input::list::Column;
use crate::input::{self, Failure, LoadedInput, directory, wildcards};
use crate::report::json::{self, FailureJson};
use crate::report::style::Palette;
use crate::report::{Origin, csv, html, sarif, text};
use crate::signatures::Signatures;
use crate::view::ReportView;
use crate::words;

/// The heading of the flags for many inputs.
const MANY: &str = "Many inputs";

const PARTIAL: &str = "it was analysed only in part, so a finding may be missing";

/// Show what is in a file, whether it conforms, and what crawlers recover from it
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  robotscope scan robots.txt
  robotscope scan sound.wav --content-type audio/wav
  robotscope scan https://example.com --format html -o report.html
  robotscope scan crawl/*.warc.gz --only polyglot
  curl -siL https://example.com/robots.txt | robotscope scan - --input http")]
pub struct Args {
    /// Files, URLs, directories, archives, or `-` for standard input
    #[arg(value_name = "INPUT", required_unless_present = "from")]
    inputs: Vec<OsString>,

    /// The form of the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Show notes, and every entry of each list
    #[arg(long)]
    all: bool,

    /// Leave regions, directives, indicators and crawlers out of the JSON
    #[arg(long)]
    brief: bool,

    /// Silence a finding code; may be repeated
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = Code::named)]
    ignore: Vec<&'static Code>,

    /// Report only this code, and only the inputs that have it; may be repeated
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = Code::named)]
    only: Vec<&'static Code>,

    /// Also report the matches of the signatures in this file
    #[arg(long = "signatures", value_name = "FILE")]
    signature_file: Option<OsString>,

    #[arg(skip)]
    signatures: Option<Signatures>,

    /// Exit with 1 if a finding has this severity or worse, and otherwise with 2 if one may have been missed
    #[arg(long, value_name = "SEVERITY", overrides_with = "fail_on")]
    fail_on: Option<Severity>,

    /// A file that lists more inputs, one to a line or as a CSV or TSV table; `-` is standard input
    #[arg(long, value_name = "FILE", help_heading = MANY)]
    from: Option<OsString>,

    /// Read that file as a table, and take the column with this heading or number
    #[arg(long, requires = "from", help_heading = MANY)]
    column: Option<Column>,

    /// In a directory, take only the files whose name or path matches; may be repeated
    #[arg(long = "glob", value_name = "PATTERN", value_parser = Glob::new, help_heading = MANY)]
    globs: Vec<Glob>,

    /// How many inputs to read, and bodies to analyse, at once [default: the number of cores]
    #[arg(short, long, value_name = "N", help_heading = MANY)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=512))]
    jobs: Option<u16>,

    /// Print each input's whole report rather than a line
    #[arg(long, help_heading = MANY)]
    full: bool,

    #[command(flatten)]
    source: SourceArgs,

    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Csv,
    Sarif,
    Html,
}

impl Args {
    pub(super) fn run(mut self) -> Result<Exit> {
        self.inputs = wildcards::expand(self.inputs);
        self.signatures =
            self.signature_file.as_deref().map(input::signatures::read).transpose()?;
        match (self.inputs.as_slice(), &self.from) {
            ([input], None) if !self.is_whole_archive(input) && !directory::is_directory(input) => {
                self.scan_one(input)
            }
            _ => self.scan_many(),
        }
    }

    fn scan_one(&self, input: &OsStr) -> Result<Exit> {
        let loaded = self.source.load_partial(input, &self.output).inspect_err(|error| {
            // A program that reads the output learns of the failure there too.
            if let (Some(failure), None) = (error.downcast_ref(), self.output.file()) {
                let mut out = io::stdout().lock();
                _ = self.begin(&mut out).and_then(|()| self.write_failure(&mut out, failure));
            }
        })?;
        let report = self.analyze(&loaded);
        self.output.write(&self.named_files(), |out, palette| {
            self.begin(out)?;
            self.write(out, loaded.origin(), &report, palette)
        })?;
        self.note_filter(usize::from(!self.is_wanted(&report)));
        if !report.is_exhaustive() && (self.fail_on.is_some() || !self.is_wanted(&report)) {
            complain("warning", format_args!("{}: {PARTIAL}", loaded.origin()));
        }
        Ok(self.gate(report.worst(), report.is_exhaustive()))
    }

    fn is_whole_archive(&self, input: &OsStr) -> bool {
        let loader = self.source.loader();
        loader.offset.is_none() && loader.is_archive(input)
    }

    /// The arguments that name something to read.
    fn named_files(&self) -> Vec<&OsString> {
        self.inputs.iter().chain(&self.from).chain(&self.signature_file).collect()
    }

    fn analyze<'a>(&'a self, loaded: &'a LoadedInput) -> Report<'a> {
        let mut report = loaded.report(self.source.limits(), self.signatures.as_ref());
        report.apply(self.filter());
        report
    }

    fn filter(&self) -> Filter {
        Filter { only: self.only.clone(), ignore: self.ignore.clone() }
    }

    /// JSON and CSV have no record of an input that `--only` drops, so they may be empty.
    fn note_filter(&self, dropped: usize) {
        if dropped > 0 && matches!(self.format, Format::Json | Format::Csv) {
            let (filter, inputs) = (self.filter(), words::count(dropped, "input"));
            complain("note", format_args!("filtered by {filter}: {inputs} not listed"));
        }
    }

    /// Whether the report passes `--only`.
    fn is_wanted(&self, report: &Report<'_>) -> bool {
        self.only.is_empty() || report.worst().is_some()
    }

    /// A gate passes only if everything was searched.
    fn gate(&self, worst: Option<Severity>, is_exhaustive: bool) -> Exit {
        match self.fail_on {
            Some(threshold) if worst >= Some(threshold) => Exit::Flagged,
            Some(_) if !is_exhaustive => {
                complain("error", "--fail-on cannot pass, since not everything was searched");
                Exit::Failed
            }
            _ => Exit::Done,
        }
    }

    /// Whoever asks for a code by name wants to see it, even as a note.
    fn text_options(&self, palette: Palette) -> text::Options {
        text::Options { all: self.all || !self.only.is_empty(), palette }
    }

    /// Writes what comes before the first report.
    fn begin(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.format == Format::Csv { out.write_all(csv::HEADER.as_bytes()) } else { Ok(()) }
    }

    fn write(
        &self,
        out: &mut dyn Write,
        origin: Origin<'_>,
        report: &Report<'_>,
        palette: Palette,
    ) -> io::Result<()> {
        match self.format {
            Format::Text => text::write(out, origin.source, report, self.text_options(palette)),
            Format::Html => html::write(out, origin, report),
            Format::Sarif => {
                let mut entries = sarif::Entries::default();
                entries.add_report(origin, report)?;
                entries.write_alone(out, &report.filter)
            }
            _ if !self.is_wanted(report) => Ok(()),
            Format::Json => {
                json::write_line(out, &ReportView::new(origin, report).brief(self.brief))
            }
            Format::Csv => csv::write(out, origin, report),
        }
    }

    fn write_failure(&self, out: &mut dyn Write, failure: &Failure) -> io::Result<()> {
        let origin = failure.origin();
        match self.format {
            Format::Text | Format::Html => Ok(()),
            Format::Json => json::write_line(out, &FailureJson::new(origin, &failure.error)),
            Format::Csv => csv::write_failure(out, origin, &failure.error),
            Format::Sarif => {
                let mut entries = sarif::Entries::default();
                entries.add_failure(origin, &failure.error);
                entries.write_alone(out, &self.filter())
            }
        }
    }
}
