//! `scan` over many inputs: the totals, the inputs to look at first, and a chart of the findings.

mod input;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{self, Write};

use askama::Template;

use self::input::{Input, shortened};
use super::shell;
use crate::analysis::Report;
use crate::checks::{Code, Severity};
use crate::report::Origin;
use crate::report::bulk::Totals;
use crate::words;

/// How many inputs are listed, and how many that could not be read.
const INPUTS: usize = 500;
const FAILURES: usize = 100;

/// How many inputs are listed for each code, even if they are not among the worst.
const EXAMPLES: usize = 5;

/// The inputs that an overview names. Its size does not grow with their number.
#[derive(Debug, Default)]
pub struct Listing {
    inputs: Vec<Input>,
    failures: Vec<(String, String)>,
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
        self.inputs.push(Input::new(origin, report));
    }

    /// Offers an input that could not be read.
    pub fn add_failure(&mut self, origin: Origin<'_>, error: &str) {
        self.failures.push((shortened(&origin), shortened(&error)));
    }

    /// Takes in the inputs that came next, and keeps the worst and a few with each code.
    pub fn merge(&mut self, later: Self) {
        self.inputs.extend(later.inputs);
        self.inputs.sort_by_key(|input| Reverse((input.rank, input.worst)));
        let (mut rank, mut examples) = (0, HashMap::<&str, usize>::new());
        self.inputs.retain(|input| {
            rank += 1;
            let mut is_kept = rank <= INPUTS;
            for code in &input.codes {
                let count = examples.entry(code.name).or_default();
                *count += 1;
                is_kept |= *count <= EXAMPLES;
            }
            is_kept
        });
        self.failures.extend(later.failures);
        self.failures.truncate(FAILURES);
    }

    /// Writes the overview.
    pub fn write(&self, out: &mut dyn Write, totals: &Totals) -> io::Result<()> {
        let title = words::count(totals.scanned(), "input");
        shell::OVERVIEW.around(&title, &Overview { listing: self, totals }).write_into(out)
    }
}

impl Slice {
    fn total(slices: &[Self]) -> usize {
        slices.iter().map(|slice| slice.count).sum()
    }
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

    /// What the user set. The flags hold for every input.
    fn overrides(&self) -> Option<String> {
        self.listing.inputs.first()?.stamp.overrides.sentence()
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
