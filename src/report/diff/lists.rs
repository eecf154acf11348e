//! The lists of a difference, for a terminal.

use std::fmt::Display;
use std::io::{self, Write};

use crate::bytes::from;
use crate::checks::Finding;
use crate::jobs::diff::{Change, Delta, Record, Shift, TextDelta, TextLine, Verdicts};
use crate::report::labels::first_names;
use crate::report::style::{Palette, Tone};
use crate::report::text::Options;
use crate::{escape, words};

/// How many entries of a list are shown without `--all`.
pub const ROOM: usize = 10;

/// How many characters of a line are shown without `--all`.
const WIDTH: usize = 200;

/// How many bytes are shown before the first difference between two long lines.
const CONTEXT: usize = 40;

/// A finding in one line.
pub fn finding_line(finding: &Finding, line: Option<usize>, palette: Palette) -> String {
    let label = format!("{}[{}]", finding.severity.name(), finding.code.name);
    let place = line.map(|line| format!(" line {line}")).unwrap_or_default();
    let label = palette.paint(finding.severity.into(), label);
    format!("{label}{place}: {}", escape::text(&finding.message))
}

/// Writes lists under headings, cut to a length that can be read.
pub struct Lists<'a> {
    pub out: &'a mut dyn Write,
    pub options: Options,
}

impl Lists<'_> {
    /// Writes `entries`, which are escaped, of a list that has `total`. An empty list has no heading.
    pub fn list(
        &mut self,
        heading: &str,
        entries: impl Iterator<Item = impl Display>,
        total: usize,
    ) -> io::Result<()> {
        if total > 0 {
            writeln!(self.out, "\n{}", self.options.palette.paint(Tone::Strong, heading))?;
        }
        self.entries(entries, total, ROOM, "  ")
    }

    /// Writes the affected agents, each with at most `room` URLs.
    pub fn verdicts(&mut self, heading: &str, verdicts: &Verdicts, room: usize) -> io::Result<()> {
        let options = self.options;
        let shifts = verdicts.shifts.iter().map(|shift| shift_text(shift, room, options));
        self.list(heading, shifts, verdicts.shifts.len())
    }

    /// Writes the records that were added and removed.
    pub fn delta(&mut self, heading: &str, Delta { removed, added }: &Delta) -> io::Result<()> {
        let options = self.options;
        let entry =
            |sign: char, Record { key, value, agents, line }: &Record, others: &[Record]| {
                let owners =
                    agents.as_ref().map(|agents| format!(", for {agents}")).unwrap_or_default();
                let others = others.iter().map(|other| other.value.as_bytes());
                let value = excerpt(value.as_bytes(), others, options);
                format!("{sign} {}: {value}  (line {line}{owners})", escape::text(key))
            };
        let entries = added.iter().map(|it| entry('+', it, removed));
        let entries = entries.chain(removed.iter().map(|it| entry('-', it, added)));
        self.list(heading, entries, added.len() + removed.len())
    }

    /// Writes the lines that were added, and then those that were removed.
    pub fn lines(
        &mut self,
        what: &str,
        TextDelta { removed, added }: &TextDelta,
    ) -> io::Result<()> {
        let options = self.options;
        for (verb, sign, own, other) in
            [("Added", '+', added, removed), ("Removed", '-', removed, added)]
        {
            let entries = own.lines.iter().map(|TextLine { text, line, .. }| {
                let others = other.lines.iter().map(|other| other.text.as_slice());
                format!("{sign} {}  (line {line})", excerpt(text, others, options))
            });
            self.list(&format!("{verb} {what}"), entries, own.count())?;
        }
        Ok(())
    }

    fn entries(
        &mut self,
        entries: impl Iterator<Item = impl Display>,
        total: usize,
        room: usize,
        indent: &str,
    ) -> io::Result<()> {
        let mut omitted = total;
        for entry in entries.take(if self.options.all { total } else { room }) {
            writeln!(self.out, "{indent}{entry}")?;
            omitted = omitted.saturating_sub(1);
        }
        if omitted > 0 {
            let hint = if self.options.all { "" } else { " (--all lists them)" };
            writeln!(self.out, "{indent}… and {} more{hint}", words::number(omitted))?;
        }
        Ok(())
    }
}

fn shift_text(shift: &Shift, room: usize, options: Options) -> String {
    let palette = options.palette;
    let some = |names, room| first_names(names, if options.all { usize::MAX } else { room });
    let agents = some(shift.agents.iter().map(String::as_str).collect(), 6);
    let mut text = format!("For {}", palette.paint(Tone::Strong, agents)).into_bytes();
    let followers = match some(shift.followers.clone(), 3) {
        none if none.is_empty() => none,
        names => format!(", and so for {names}"),
    };
    let changes = shift.changes.iter().map(|Change { url, old, new }| {
        let [was, is] = [old, new].map(|o| palette.paint(o.verdict.into(), o.verdict.name()));
        let url = escape::excerpt(url, if options.all { usize::MAX } else { WIDTH });
        format!("{was} → {is}  {url}\n      old  {}\n      new  {}", old.reason, new.reason)
    });
    // Writing to a vector cannot fail.
    _ = writeln!(text, "{followers}");
    _ = Lists { out: &mut text, options }.entries(changes, shift.changes.len(), room, "    ");
    String::from_utf8_lossy(text.trim_ascii_end()).into_owned()
}

/// A line, escaped and cut. If it starts like one of the `others`, the part that differs is kept.
fn excerpt<'a>(line: &[u8], others: impl Iterator<Item = &'a [u8]>, options: Options) -> String {
    if options.all || line.len() <= WIDTH {
        return escape::text(line).to_string();
    }
    let shared = |other: &[u8]| line.iter().zip(other).take_while(|(a, b)| a == b).count();
    let shared = others.map(shared).max().unwrap_or(0);
    if shared + CONTEXT <= WIDTH {
        return escape::excerpt(line, WIDTH).to_string();
    }
    let rest = from(line, shared - CONTEXT);
    let inside_char = rest.iter().take(3).take_while(|byte| matches!(byte, 0x80..0xc0)).count();
    format!("…{}", escape::excerpt(from(rest, inside_char), WIDTH))
}
