//! `scan` over many inputs, for a terminal: a line for each, and then the totals.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use super::Origin;
use super::style::{Palette, Tone, padded};
use super::text::Options;
use crate::analysis::{Filter, Report};
use crate::checks::{Code, Finding, Harm, Severity};
use crate::document::VERSION;
use crate::words;

/// How many of the most harmful inputs are named.
const MOST_HARMFUL: usize = 10;

/// Each code in a report with its worst severity, worst first.
pub(super) fn codes(report: &Report<'_>) -> Vec<(Severity, &'static Code)> {
    let mut codes: Vec<_> = report.tallies.iter().map(|it| (it.severity, it.code)).collect();
    codes.sort_by_key(|&(severity, code)| (code.name, Reverse(severity)));
    codes.dedup_by_key(|(_, code)| code.name);
    codes.sort_by_key(|&(severity, _)| Reverse(severity));
    codes
}

/// Writes a line that names the input and its codes, if it has any to show.
pub fn write_line(
    out: &mut dyn Write,
    origin: Origin<'_>,
    report: &Report<'_>,
    Options { all, palette }: Options,
) -> io::Result<()> {
    let mut codes = codes(report);
    codes.retain(|&(severity, _)| all || severity > Severity::Note);
    let Some(&(worst, _)) = codes.first() else { return Ok(()) };
    write!(out, "{} {origin}", palette.paint(worst.into(), padded(worst.name(), 7)))?;
    for (index, &(severity, code)) in codes.iter().enumerate() {
        let separator = if index == 0 { ':' } else { ',' };
        write!(out, "{separator} {}", palette.paint(severity.into(), code.name))?;
    }
    let stamp = report.document.stamp();
    if let Some(remark) = if all { Some(stamp.to_string()) } else { stamp.remark() } {
        write!(out, " · {}", palette.paint(Tone::Faint, remark))?;
    }
    writeln!(out)
}

/// What a run of reports adds up to. Its size does not grow with their number.
#[derive(Debug, Default)]
pub struct Totals {
    /// The filter that every report has been through.
    pub filter: Filter,
    /// The inputs that could not be read.
    pub unreadable: usize,
    /// The entries of directories that were not scanned.
    pub left_out: usize,
    /// The inputs whose report is not exhaustive.
    pub partial: usize,
    /// The inputs that were read, by their worst finding.
    by_worst: BTreeMap<Option<Severity>, usize>,
    /// The inputs that have each code, by its worst severity in them.
    by_code: BTreeMap<(&'static str, Severity), usize>,
    most_harmful: Vec<Ranked>,
}

/// An input, with the rank and the headline of its leading finding.
#[derive(Debug)]
struct Ranked {
    rank: (Harm, Severity),
    name: String,
    headline: String,
}

impl Totals {
    /// Counts an input, without the details that only [`write`](Self::write) needs.
    pub fn count(&mut self, report: &Report<'_>) {
        *self.by_worst.entry(report.worst()).or_default() += 1;
        self.partial += usize::from(!report.is_exhaustive());
    }

    /// Counts an input and its codes.
    pub fn add(&mut self, origin: Origin<'_>, report: &Report<'_>) {
        self.count(report);
        let codes = codes(report);
        for &(severity, code) in &codes {
            *self.by_code.entry((code.name, severity)).or_default() += 1;
        }
        let Some(rank) = report.leading_finding().map(Finding::rank) else { return };
        if self.most_harmful.get(MOST_HARMFUL - 1).is_none_or(|last| rank > last.rank) {
            let (name, headline) = (origin.to_string(), report.headline());
            self.rank([Ranked { rank, name, headline }]);
        }
    }

    /// Adds the totals of the inputs that came next.
    pub fn merge(&mut self, later: Self) {
        self.unreadable += later.unreadable;
        self.left_out += later.left_out;
        self.partial += later.partial;
        for (worst, count) in later.by_worst {
            *self.by_worst.entry(worst).or_default() += count;
        }
        for (code, count) in later.by_code {
            *self.by_code.entry(code).or_default() += count;
        }
        self.rank(later.most_harmful);
    }

    /// The number of inputs that were read.
    pub fn scanned(&self) -> usize {
        self.by_worst.values().sum()
    }

    /// The worst severity in any of them.
    pub fn worst(&self) -> Option<Severity> {
        *self.by_worst.last_key_value()?.0
    }

    /// Whether the inputs without findings are known to have nothing wrong.
    pub(super) fn is_unqualified(&self) -> bool {
        !self.filter.is_active() && self.partial == 0
    }

    /// What the inputs with this worst finding have.
    pub(super) fn having(&self, worst: Option<Severity>) -> &'static str {
        match worst {
            Some(Severity::Error) => "errors",
            Some(Severity::Warning) => "warnings at worst",
            Some(Severity::Note) => "only notes",
            None if self.is_unqualified() => "no findings",
            None if self.filter.is_active() => "none of the codes asked for",
            None => "nothing found",
        }
    }

    /// How many inputs the totals do not cover in full, for each reason.
    pub(super) fn gaps(&self) -> impl Iterator<Item = (usize, &'static str)> {
        let gaps = [
            (self.partial, "analysed only in part"),
            (self.unreadable, "could not be read"),
            (self.left_out, "left out"),
        ];
        gaps.into_iter().filter(|&(count, _)| count > 0)
    }

    /// The number of inputs whose worst finding is this.
    pub fn with_worst(&self, worst: Option<Severity>) -> usize {
        self.by_worst.get(&worst).copied().unwrap_or(0)
    }

    /// The number of inputs that have each code as an error, a warning and a note, worst first.
    pub(super) fn by_code(&self) -> Vec<(&'static Code, [usize; 3])> {
        let count = |name, severity| self.by_code.get(&(name, severity)).copied().unwrap_or(0);
        let codes = crate::checks::codes();
        let mut rows: Vec<_> =
            codes.map(|code| (code, Severity::ALL.map(|s| count(code.name, s)))).collect();
        rows.retain(|(_, counts)| *counts != [0; 3]);
        rows.sort_by_key(|&(code, counts)| (Reverse(counts), code.name));
        rows
    }

    fn rank(&mut self, candidates: impl IntoIterator<Item = Ranked>) {
        self.most_harmful.extend(candidates);
        self.most_harmful.sort_by_key(|input| Reverse(input.rank));
        self.most_harmful.truncate(MOST_HARMFUL);
    }

    /// Writes the summary.
    pub fn write(&self, out: &mut dyn Write, palette: Palette) -> io::Result<()> {
        self.write_codes(out, palette)?;
        if self.scanned() > 1 && !self.most_harmful.is_empty() {
            writeln!(out, "\n{}", palette.paint(Tone::Strong, "Look at these first"))?;
            for Ranked { name, headline, .. } in &self.most_harmful {
                writeln!(out, "  {name}\n    {}", palette.paint(Tone::Faint, headline))?;
            }
        }
        let parts = self.by_worst.iter().rev().map(|(&worst, &count)| {
            format!("{} with {}", words::number(count), self.having(worst))
        });
        writeln!(out, "\n{}", palette.paint(Tone::Faint, format_args!("robotscope {VERSION}")))?;
        if self.filter.is_active() {
            writeln!(out, "Filtered by {}", self.filter)?;
        }
        write!(out, "Scanned {}", words::count(self.scanned(), "input"))?;
        if self.scanned() > 0 {
            write!(out, ": {}", words::list(parts))?;
        }
        for (count, gap) in self.gaps() {
            write!(out, "; {} {gap}", words::number(count))?;
        }
        writeln!(out)
    }

    fn write_codes(&self, out: &mut dyn Write, palette: Palette) -> io::Result<()> {
        let rows = self.by_code();
        if !rows.is_empty() {
            let heading =
                format!("{:26}{:>12}{:>12}{:>12}", "Inputs by finding", "error", "warning", "note");
            writeln!(out, "\n{}", palette.paint(Tone::Strong, heading))?;
        }
        for (Code { name, .. }, counts) in rows {
            let cell =
                |count| if count == 0 { "-".into() } else { words::number(count).to_string() };
            let [errors, warnings, notes] = counts.map(cell);
            writeln!(out, "  {name:24}{errors:>12}{warnings:>12}{notes:>12}")?;
        }
        Ok(())
    }
}
