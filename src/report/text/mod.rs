//! The `scan` report for a terminal.

mod evidence;
mod findings;
mod indicators;
mod overview;
mod rules;

use std::io::{self, Write};

pub(super) use evidence::{write_evidence, write_remark};

use super::labels::{filter_label, nothing_found};
use super::style::{Palette, Tone};
use crate::analysis::Report;
use crate::checks::Severity;
use crate::document::VERSION;
use crate::view::ReportView;
use crate::{escape, words};

/// How many findings of one code and severity are shown without `--all`.
const PER_GROUP: usize = 3;

/// How much to show, and how.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Whether to show notes, and every entry of each list.
    pub all: bool,
    /// The colours.
    pub palette: Palette,
}

/// One report on its way to a writer.
struct Page<'a> {
    pub out: &'a mut dyn Write,
    pub view: &'a ReportView<'a>,
    pub all: bool,
    pub palette: Palette,
}

/// Writes the report for the input called `source`.
pub fn write(
    out: &mut dyn Write,
    source: &str,
    report: &Report<'_>,
    options: Options,
) -> io::Result<()> {
    let (least, per_group) =
        if options.all { (Severity::Note, usize::MAX) } else { (Severity::Warning, PER_GROUP) };
    let view = ReportView::abridged(source.into(), report, least, per_group);
    let mut page = Page { out, view: &view, all: options.all, palette: options.palette };
    page.title()?;
    page.first_screen()?;
    page.byte_map()?;
    page.findings()?;
    if view.rules.is_served {
        page.rules()?;
        page.crawlers()?;
    }
    page.indicators()?;
    page.stamp()?;
    page.footer()
}

impl Page<'_> {
    pub fn heading(&mut self, text: &str, aside: &str) -> io::Result<()> {
        let aside = if aside.is_empty() { String::new() } else { format!("  {aside}") };
        let (text, aside) =
            (self.palette.paint(Tone::Strong, text), self.palette.paint(Tone::Faint, aside));
        writeln!(self.out, "\n{text}{aside}")
    }

    /// How many entries of a list to show.
    fn room(&self, usual: usize) -> usize {
        if self.all { usize::MAX } else { usual }
    }

    /// Ends a list that was cut.
    fn more(&mut self, omitted: usize, noun: &str) -> io::Result<()> {
        if omitted == 0 {
            return Ok(());
        }
        let hint = if self.all { "" } else { " (--all lists them)" };
        let text = format!("… and {}{hint}", words::count(omitted, &format!("more {noun}")));
        writeln!(self.out, "  {}", self.palette.paint(Tone::Faint, text))
    }

    fn stamp(&mut self) -> io::Result<()> {
        let stamp = format!("robotscope {VERSION} · {}", self.view.report.document.stamp());
        writeln!(self.out, "\n{}", self.palette.paint(Tone::Faint, stamp))
    }

    fn footer(&mut self) -> io::Result<()> {
        let report = self.view.report;
        let counts: Vec<String> = Severity::ALL
            .into_iter()
            .filter(|&severity| report.count(severity) > 0)
            .map(|severity| {
                let count = words::count(report.count(severity), severity.name());
                self.palette.paint(severity.into(), count).to_string()
            })
            .collect();
        let hides_notes = !self.all && report.count(Severity::Note) > 0;
        let hint = if hides_notes { " (--all shows notes)" } else { "" };
        let counts =
            if counts.is_empty() { nothing_found(report).to_owned() } else { counts.join(", ") };
        writeln!(self.out, "{counts}{hint}")?;
        if let Some(filter) = filter_label(report) {
            writeln!(self.out, "{filter}")?;
        }
        // The lists of findings say for themselves where they are cut.
        for cut in self.view.truncations().filter(|cut| !cut.what.starts_with("findings:")) {
            let (what, omitted) = (escape::text(&cut.what), words::number(cut.omitted));
            writeln!(self.out, "The cap on {what} was hit: at least {omitted} left out")?;
        }
        Ok(())
    }
}
