//! A history for a terminal: each change in turn, then the dates of each finding.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};

use super::{History, origin, stamp};
use crate::checks::Severity;
use crate::document::VERSION;
use crate::jobs::history::{Entry, Occurrence, ServingChange, State, Timeline};
use crate::report::diff::finding_line;
use crate::report::style::{Palette, Tone};
use crate::report::text::Options;
use crate::{escape, words};

/// How many findings of one code and severity are dated without `--all`.
const PER_KIND: usize = 10;

impl History<'_> {
    /// Writes the report for a terminal.
    pub fn write_text(&self, out: &mut dyn Write, options: Options) -> io::Result<()> {
        let Timeline { series, entries, occurrences } = self.timeline;
        let site = escape::text(series.site.as_deref().unwrap_or("Files"));
        let (site, count) = (options.palette.paint(Tone::Strong, site), entries.len());
        writeln!(out, "{site} · {}, {}", words::count(count, "snapshot"), self.order())?;
        let dates = occurrences.iter().flat_map(|it| [Some(it.first_seen), it.gone]);
        let dates: HashSet<usize> = dates.flatten().collect();
        let adds_nothing = |&before: &usize, &index: &usize| {
            !options.all && !dates.contains(&index) && repeats(&entries[before], &entries[index])
        };
        let indices: Vec<usize> = (0..count).collect();
        for run in indices.chunk_by(adds_nothing) {
            self.write_entry(out, run[0], options)?;
            if let [_, .., last] = *run {
                let more = words::count(run.len() - 1, "more snapshot");
                writeln!(out, "    The same in {more}, up to {}", self.label(last))?;
            }
        }
        self.write_occurrences(out, options)?;
        writeln!(out)
    }

    fn write_entry(&self, out: &mut dyn Write, index: usize, options: Options) -> io::Result<()> {
        let (palette, snapshot) = (options.palette, self.snapshot(index));
        let Entry { state, serving, is_partial } = &self.timeline.entries[index];
        writeln!(out, "\n{}", palette.paint(Tone::Strong, self.label(index)))?;
        let stamp = stamp(snapshot);
        let address = stamp.address.map(|it| format!(" · from {it}")).unwrap_or_default();
        let evidence = format!("SHA-256 {}{address}", stamp.sha256);
        writeln!(out, "    {}", palette.paint(Tone::Faint, evidence))?;
        stamp.overrides.sentence().map_or(Ok(()), |sentence| writeln!(out, "    {sentence}"))?;
        if let Some(hop) = snapshot.response.as_ref().and_then(|it| it.redirects.last()) {
            writeln!(out, "    Redirected to {}", escape::text(&hop.to))?;
        }
        let (tone, sentence) = match state {
            State::First(headline) => (Tone::Plain, headline.clone()),
            State::Same(old) if !serving.is_empty() => (
                Tone::Caution,
                format!("The bytes of #{}, after a change in how they are served.", old + 1),
            ),
            State::Same(old) => (Tone::Plain, format!("The same bytes as #{}.", old + 1)),
            State::Changed(old) => (Tone::Caution, format!("Changed since {}", self.label(*old))),
            State::NoFile(effect) => (Tone::Caution, effect.clone()),
            State::Unknown(why) => (Tone::Caution, format!("Not compared: {why}.")),
        };
        writeln!(out, "    {}", palette.paint(tone, escape::text(&sentence)))?;
        for ServingChange { what, old, new } in serving {
            writeln!(out, "    The {what} changed: {} → {}", escape::text(old), escape::text(new))?;
        }
        if *is_partial {
            writeln!(out, "    It was analysed only in part, so it never counts as clean.")?;
        }
        if let State::Changed(old) = *state {
            let mut changes = Vec::new();
            self.compare(old, index, |it| it.write_changes(&mut changes, options))?;
            for line in String::from_utf8_lossy(&changes).lines().filter(|it| !it.is_empty()) {
                writeln!(out, "    {line}")?;
            }
        }
        Ok(())
    }

    fn write_occurrences(&self, out: &mut dyn Write, options: Options) -> io::Result<()> {
        let mut all: Vec<&Occurrence> = self.timeline.occurrences.iter().collect();
        all.retain(|it| options.all || it.finding.severity > Severity::Note);
        let mut counts = BTreeMap::new();
        for occurrence in all {
            let Occurrence { finding, line, .. } = occurrence;
            let count = counts.entry((finding.code.name, finding.severity)).or_insert(0);
            *count += 1;
            if options.all || *count <= PER_KIND {
                writeln!(out, "\n{}", finding_line(finding, *line, options.palette))?;
                self.write_dates(out, occurrence)?;
            }
        }
        for ((code, severity), count) in counts {
            if !options.all && count > PER_KIND {
                let (more, severity) = (words::number(count - PER_KIND), severity.name());
                writeln!(out, "\n… and {more} more of {severity}[{code}] (--all lists them)")?;
            }
        }
        Ok(())
    }

    fn write_dates(&self, out: &mut dyn Write, occurrence: &Occurrence) -> io::Result<()> {
        let &Occurrence { last_clean, last_without, first_seen, last_seen, gone, .. } = occurrence;
        match last_clean {
            Some(index) => writeln!(out, "    last clean    {}", self.label(index))?,
            None => writeln!(out, "    last clean    none: it may be older than these snapshots")?,
        }
        if let Some(index) = last_without.filter(|_| last_without != last_clean) {
            writeln!(out, "    last without  {}, which has others like it", self.label(index))?;
        }
        writeln!(out, "    first seen    {}", self.label(first_seen))?;
        let is_latest = last_seen + 1 == self.timeline.entries.len();
        let remark = match gone {
            Some(_) => "",
            None if is_latest => ", the latest",
            None => "; no later snapshot shows that it is gone",
        };
        writeln!(out, "    last seen     {}{remark}", self.label(last_seen))?;
        gone.map_or(Ok(()), |index| writeln!(out, "    gone by       {}", self.label(index)))
    }

    /// The number of a snapshot, its time if that is known, and where it is kept.
    fn label(&self, index: usize) -> String {
        let snapshot = self.snapshot(index);
        let time = snapshot.time().map(|time| format!("{time} ")).unwrap_or_default();
        let mut origin = origin(snapshot);
        // The heading has the site already.
        origin.source = origin.archive.map_or(origin.source, |(archive, _)| archive);
        format!("#{} {time}{origin}", index + 1)
    }
}

/// Whether `next` adds nothing to the entry before it.
fn repeats(entry: &Entry, next: &Entry) -> bool {
    let has_same_state = match (&entry.state, &next.state) {
        (State::First(_) | State::Same(_) | State::Changed(_), State::Same(_)) => true,
        (state, next) => state == next,
    };
    has_same_state && !next.is_change()
}

/// What all the timelines add up to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub snapshots: usize,
    pub changes: usize,
    pub new_errors: usize,
    pub old_errors: usize,
    /// The snapshots in which the server gave no file.
    pub without_file: usize,
    /// The snapshots that may hide an error.
    pub doubtful: usize,
    /// The inputs and records that could not be read.
    pub unreadable: usize,
}

impl Totals {
    pub fn add(&mut self, timeline: &Timeline<'_>) {
        for entry in &timeline.entries {
            self.snapshots += 1;
            self.changes += usize::from(entry.is_change());
            self.without_file += usize::from(matches!(entry.state, State::NoFile(_)));
        }
        self.new_errors += timeline.errors(true);
        self.old_errors += timeline.errors(false);
        self.doubtful += timeline.doubtful();
    }

    /// Whether no error can have been missed.
    pub fn is_complete(&self) -> bool {
        self.doubtful + self.unreadable == 0
    }

    /// Writes the conclusion.
    pub fn write(&self, out: &mut dyn Write, palette: Palette) -> io::Result<()> {
        writeln!(out, "{}", palette.paint(Tone::Faint, format_args!("robotscope {VERSION}")))?;
        let changes = words::count(self.changes, "change");
        write!(out, "{changes} in {}", words::count(self.snapshots, "snapshot"))?;
        let gaps = [
            (self.without_file, "had no file"),
            (self.doubtful, "could not be judged in full"),
            (self.unreadable, "more could not be read"),
        ];
        for (count, gap) in gaps.into_iter().filter(|&(count, _)| count > 0) {
            write!(out, "; {} {gap}", words::number(count))?;
        }
        let (tone, conclusion) = match self.new_errors {
            0 if !self.is_complete() => (Tone::Caution, "An error may have been missed".to_owned()),
            0 if self.old_errors > 0 => (Tone::Caution, "No further error appeared".to_owned()),
            0 => (Tone::Good, "No error appeared".to_owned()),
            count => (Tone::Bad, format!("{} appeared", words::count(count, "error"))),
        };
        if self.old_errors > 0 {
            write!(out, ". The history starts with {}", words::count(self.old_errors, "error"))?;
        }
        writeln!(out, ". {}.", palette.paint(tone, conclusion))
    }
}
