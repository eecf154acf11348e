//! `scan` over many inputs: the totals, a chart of the findings, and the inputs to look at first.

use std::cmp::Reverse;
use std::io::{self, Write};

use askama::Template;

use super::shell;
use crate::analysis::{Report, Summary};
use crate::checks::{Code, Finding, Harm, Severity};
use crate::document::Stamp;
use crate::report::Origin;
use crate::report::bulk::{self, Totals};
use crate::{escape, words};

/// How many inputs are listed, and how many that could not be read.
const INPUTS: usize = 500;
const FAILURES: usize = 100;

/// How many findings of an input are quoted.
const QUOTED: usize = 4;

/// The inputs that an overview names. Its size does not grow with their number.
#[derive(Debug, Default)]
pub struct Listing {
    inputs: Vec<Input>,
    failures: Vec<(String, String)>,
}

#[derive(Debug)]
struct Input {
    name: String,
    size: usize,
    stamp: Stamp,
    summary: Summary,
    worst: Option<Severity>,
    /// That of its leading finding.
    rank: Option<(Harm, Severity)>,
    /// Whether to have no findings makes it clean.
    is_unqualified: bool,
    codes: Vec<(Severity, &'static Code)>,
    /// The first finding of each of the first codes.
    quotes: Vec<(Severity, String)>,
}

#[derive(Template)]
#[template(path = "overview.html", config = "src/report/html/askama.toml")]
struct Overview<'a> {
    listing: &'a Listing,
    totals: &'a Totals,
}

/// A stretch of a bar, in percent.
struct Slice {
    class: &'static str,
    count: usize,
    start: f64,
    width: f64,
}

impl Listing {
    /// Offers an input for the list.
    pub fn add(&mut self, origin: Origin<'_>, report: &Report<'_>) {
        let codes = bulk::codes(report);
        let quotes = codes.iter().take(QUOTED).filter_map(|&(severity, code)| {
            let finding = report.findings.iter().find(|finding| finding.code == code)?;
            Some((severity, shortened(&finding.message)))
        });
        self.inputs.push(Input {
            name: shortened(&origin),
            size: report.document.body.len(),
            stamp: report.document.stamp(),
            summary: report.summary(),
            worst: report.worst(),
            rank: report.leading_finding().map(Finding::rank),
            is_unqualified: report.is_unqualified(),
            quotes: quotes.collect(),
            codes,
        });
    }

    /// Offers an input that could not be read.
    pub fn add_failure(&mut self, origin: Origin<'_>, error: &str) {
        self.failures.push((shortened(&origin), shortened(&error)));
    }

    /// Takes in the inputs that came next, and keeps the worst.
    pub fn merge(&mut self, later: Self) {
        self.inputs.extend(later.inputs);
        self.inputs.sort_by_key(|input| Reverse((input.rank, input.worst)));
        self.inputs.truncate(INPUTS);
        self.failures.extend(later.failures);
        self.failures.truncate(FAILURES);
    }

    /// Writes the overview.
    pub fn write(&self, out: &mut dyn Write, totals: &Totals) -> io::Result<()> {
        let title = words::count(totals.scanned(), "input");
        shell::OFFLINE.around(&title, &Overview { listing: self, totals }).write_into(out)
    }
}

fn shortened(text: &impl ToString) -> String {
    escape::excerpt(&text.to_string(), 240).to_string()
}

impl Overview<'_> {
    fn headline(&self) -> String {
        let (all, worst) = (self.totals.scanned(), self.totals.worst());
        let inputs = words::count(all, "input");
        match worst.filter(|&worst| worst > Severity::Note) {
            None if all == 0 => "No input was scanned.".to_owned(),
            None if self.totals.filter.is_active() => {
                format!("No error or warning in {inputs} passes the filter.")
            }
            None if self.totals.gaps().next().is_some() => {
                format!("No errors or warnings in what was analysed of {inputs}.")
            }
            None => format!("No errors or warnings in {inputs}."),
            Some(worst) => {
                let count = self.totals.with_worst(Some(worst));
                let verb = if count == 1 { "has" } else { "have" };
                format!("{} of {inputs} {verb} {}s.", words::number(count), worst.name())
            }
        }
    }

    /// All the inputs by their worst finding, each slice with its caption.
    fn shares(&self) -> impl Iterator<Item = (Slice, &'static str)> {
        let levels = [Some(Severity::Error), Some(Severity::Warning), Some(Severity::Note), None];
        let counts = levels.map(|worst| self.totals.with_worst(worst));
        let mut slices = slices(&counts, self.totals.scanned());
        if let Some(rest) = slices.last_mut().filter(|_| !self.totals.is_unqualified()) {
            rest.class = "unknown";
        }
        slices.into_iter().zip(levels.map(|worst| self.totals.having(worst)))
    }

    /// A bar for each code, split by its worst severity in each input.
    fn chart(&self) -> Vec<(&'static Code, Vec<Slice>)> {
        let rows = self.totals.by_code();
        let longest = rows.iter().map(|(_, counts)| counts.iter().sum()).max().unwrap_or(0);
        rows.into_iter().map(|(code, counts)| (code, slices(&counts, longest))).collect()
    }
}

fn slices(counts: &[usize], whole: usize) -> Vec<Slice> {
    let mut end = 0.0;
    let slices = counts.iter().zip(["error", "warning", "note", "good"]).map(|(&count, class)| {
        let (start, width) = (end, 100.0 * count as f64 / whole.max(1) as f64);
        end += width;
        Slice { class, count, start, width }
    });
    slices.collect()
}
