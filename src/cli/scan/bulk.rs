//! `scan` over many inputs: listed, analysed in parallel, and written in order.

use std::io::ErrorKind::BrokenPipe;
use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::sync::mpsc::{self, Receiver};

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::inputs::{Inputs, LeftOut, Named};
use super::{Args, Format, PARTIAL};
use crate::cli::{Exit, complain, ensure_one_stdin};
use crate::input::directory::Input;
use crate::input::{Failure, Item, LoadedInput, pipeline};
use crate::report::bulk::{self, Totals};
use crate::report::style::Palette;
use crate::report::{Origin, html, sarif, text};
use crate::words;

/// What a worker makes of a batch.
#[derive(Default)]
struct Part {
    output: Vec<u8>,
    /// In place of `output`, for SARIF: its one document spans all the parts.
    entries: sarif::Entries,
    /// The same for HTML.
    listing: html::Listing,
    /// Lines for standard error, with their labels.
    complaints: Vec<(&'static str, String)>,
    totals: Totals,
    /// Why the rest of it could not be made.
    error: Option<io::Error>,
}

/// What a whole scan adds up to.
#[derive(Default)]
struct Outcome {
    totals: Totals,
    /// Whether a walk left out something that holds files.
    missed_files: bool,
}

impl Args {
    pub(super) fn scan_many(&self) -> Result<Exit> {
        ensure!(!self.source.saves(), "--save keeps the fetch of one URL; name only that");
        ensure_one_stdin(&self.named_files())?;
        let named = Named::new(self)?;
        let (sender, left_out) = mpsc::channel();
        let (inputs, bar) = with_progress(named.expand(sender));
        let mut outcome = Outcome::default();
        outcome.totals.filter = self.filter();
        let written = self.output.write(&self.named_files(), |out, palette| {
            self.write_many(out, palette, inputs, &left_out, &bar, &mut outcome)
        });
        bar.finish_and_clear();
        written?;
        let Outcome { totals, missed_files } = outcome;
        self.note_filter(if self.only.is_empty() { 0 } else { totals.with_worst(None) });
        if totals.unreadable > 0 {
            return Ok(Exit::Failed);
        }
        if totals.scanned() == 0 {
            // A gate that has seen nothing must not pass.
            ensure!(self.fail_on.is_none(), self.why_nothing());
            complain("warning", self.why_nothing());
        }
        if totals.scanned() == 1 && self.format == Format::Text && !self.full {
            complain("note", "--full prints the whole report");
        }
        Ok(self.gate(totals.worst(), totals.partial == 0 && !missed_files))
    }

    fn why_nothing(&self) -> &'static str {
        if self.inputs.iter().any(|input| self.is_whole_archive(input)) {
            "no response is for a robots.txt URL; --all-records takes every response"
        } else if self.globs.is_empty() {
            "there was no file to scan"
        } else {
            "no file matches --glob"
        }
    }

    fn write_many(
        &self,
        out: &mut dyn Write,
        palette: Palette,
        inputs: Inputs<'_>,
        left_out: &Receiver<LeftOut>,
        bar: &ProgressBar,
        Outcome { totals, missed_files }: &mut Outcome,
    ) -> io::Result<()> {
        let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        let jobs = self.jobs.and_then(|jobs| NonZeroUsize::new(jobs.into())).unwrap_or(cores);
        let (replaces, mut replaces_input) = (self.output.replaces(), false);
        let inputs = inputs.inspect(|input| {
            replaces_input |= input.as_ref().is_ok_and(|input| replaces(input));
        });
        self.begin(out)?;
        let is_sarif = self.format == Format::Sarif;
        let mut log = is_sarif.then(|| sarif::Log::begin(out)).transpose()?;
        let mut overview = html::Listing::default();
        let work = |part: &mut Part, item: Item| {
            let outcome = match item {
                Ok(loaded) => self.add_report(part, &loaded, palette),
                Err(failure) => self.add_failure(part, &failure),
            };
            part.error = part.error.take().or(outcome.err());
        };
        let skipped =
            pipeline::run(inputs, &self.source.loader(), jobs, work, |part, inputs_finished| {
                let Part { mut output, entries, listing, complaints, totals: more, error } = part;
                error.map_or(Ok(()), Err)?;
                log.as_mut().map_or(Ok(()), |log| log.write(&mut output, entries))?;
                overview.merge(listing);
                totals.merge(more);
                bar.inc(inputs_finished);
                bar.set_message(words::count(totals.scanned(), "report").to_string());
                if output.is_empty() && complaints.is_empty() {
                    return Ok(());
                }
                bar.suspend(|| {
                    match out.write_all(&output).and_then(|()| out.flush()) {
                        // A gate must see every input, whether or not anyone reads on.
                        Err(error) if error.kind() == BrokenPipe && self.fail_on.is_some() => {}
                        outcome => outcome?,
                    }
                    for (label, line) in &complaints {
                        complain(label, line);
                    }
                    io::Result::Ok(())
                })
            })?;
        bar.finish_and_clear();
        skipped.notes().for_each(|note| complain("note", note));
        if replaces_input {
            return Err(io::Error::other("it is one of the inputs, which are never replaced"));
        }
        let mut omissions = sarif::Entries::default();
        for (source, why) in left_out.try_iter() {
            let origin = Origin { source: &source, archive: None };
            complain("warning", format_args!("{origin}: {}", why.reason()));
            omissions.add_omission(origin, why.reason());
            totals.left_out += 1;
            *missed_files |= why.hides_files();
        }
        if let Some(mut log) = log {
            log.write(out, omissions)?;
            log.end(out, &totals.filter)?;
        }
        match self.format {
            Format::Text => totals.write(out, palette),
            Format::Html => overview.write(out, totals),
            _ => Ok(()),
        }
    }

    fn add_report(
        &self,
        part: &mut Part,
        loaded: &LoadedInput,
        palette: Palette,
    ) -> io::Result<()> {
        let (report, origin, out) = (self.analyze(loaded), loaded.origin(), &mut part.output);
        part.complaints.extend(loaded.hint.iter().map(|it| ("note", format!("{origin}: {it}"))));
        if !report.is_exhaustive() {
            part.complaints.push(("warning", format!("{origin}: {PARTIAL}")));
        }
        match self.format {
            Format::Text | Format::Html => part.totals.add(origin, &report),
            Format::Json | Format::Csv | Format::Sarif => part.totals.count(&report),
        }
        match self.format {
            Format::Sarif => part.entries.add_report(origin, &report)?,
            Format::Json | Format::Csv => self.write(out, origin, &report, palette)?,
            _ if !self.is_wanted(&report) => {}
            Format::Html => part.listing.add(origin, &report),
            Format::Text if self.full => {
                text::write(out, &origin.to_string(), &report, self.text_options(palette))?;
                writeln!(out)?;
            }
            Format::Text => bulk::write_line(out, origin, &report, self.text_options(palette))?,
        }
        Ok(())
    }

    fn add_failure(&self, part: &mut Part, failure: &Failure) -> io::Result<()> {
        match self.format {
            Format::Sarif => part.entries.add_failure(failure.origin(), &failure.error),
            Format::Html => part.listing.add_failure(failure.origin(), &failure.error),
            _ => self.write_failure(&mut part.output, failure)?,
        }
        part.totals.unreadable += 1;
        part.complaints.push(("error", failure.to_string()));
        Ok(())
    }
}

/// A bar if standard error is a terminal. To know its length, the inputs are listed first, unless
/// there are too many to hold.
fn with_progress(mut inputs: Inputs<'_>) -> (Inputs<'_>, ProgressBar) {
    const MOST_LISTED: usize = 200_000;
    if !io::stderr().is_terminal() {
        return (inputs, ProgressBar::hidden());
    }
    let listed: Vec<Input> = inputs.by_ref().take(MOST_LISTED).collect();
    let template = match listed.len() {
        2..MOST_LISTED => "{bar:30} {human_pos}/{human_len} inputs, {msg}, {eta} left",
        _ => "{spinner} {msg} in {elapsed}",
    };
    let style = ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar());
    let bar = ProgressBar::new(listed.len() as u64).with_style(style).with_message("0 reports");
    (Box::new(listed.into_iter().chain(inputs)), bar)
}
