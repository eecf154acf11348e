//! A difference for a terminal.

use std::collections::HashSet;
use std::io::{self, Write};

use super::conclusion::{conclusion, other_parser_conclusions};
use super::lists::{Lists, ROOM, finding_line};
use super::{Comparison, urls};
use crate::checks::{Finding, Severity};
use crate::document::VERSION;
use crate::escape;
use crate::jobs::diff::{Change, Diff, ParserChanges, Verdicts};
use crate::report::style::Tone;
use crate::report::text::Options;

/// How many URLs are shown for the same agents and another parser without `--all`.
const ROOM_FOR_OTHER_PARSERS: usize = 3;

impl Comparison<'_> {
    /// Writes the report for a terminal.
    pub fn write_text(&self, out: &mut dyn Write, options: Options) -> io::Result<()> {
        let palette = options.palette;
        for (label, (source, report)) in [("old", self.old), ("new", self.new)] {
            let (source, summary) =
                (palette.paint(Tone::Strong, escape::text(source)), report.summary());
            write!(out, "{label}  {source}: {}", summary.description)?;
            if report.document.is_served() {
                write!(out, " {}.", summary.crawlers)?;
            }
            writeln!(out, "\n     {}", palette.paint(Tone::Faint, report.document.stamp()))?;
        }
        writeln!(out, "{}", palette.paint(Tone::Faint, format_args!("by   robotscope {VERSION}")))?;
        self.write_changes(out, options)
    }

    /// Writes what changed, and the conclusion.
    pub(in crate::report) fn write_changes(
        &self,
        out: &mut dyn Write,
        options: Options,
    ) -> io::Result<()> {
        let (diff, palette) = (self.diff, options.palette);
        self.flips.map_or(Ok(()), |flips| urls::write(out, flips, options))?;
        let mut lists = Lists { out, options };
        let is_served = self.old.1.document.is_served() && self.new.1.document.is_served();
        let basis = if is_served { "google" } else { "google, from the bodies alone" };
        lists.verdicts(&format!("Changed verdicts ({basis})"), &diff.raw, ROOM)?;
        lists.verdicts(
            "Further changes for crawlers (from their documents)",
            &diff.crawlers,
            ROOM,
        )?;
        for ParserChanges { parser, verdicts } in &diff.other_parsers {
            let shown = if options.all { verdicts } else { &not_in_google(verdicts, diff) };
            let heading = format!("Changed verdicts ({})", parser.name);
            lists.verdicts(&heading, shown, ROOM_FOR_OTHER_PARSERS)?;
        }
        lists.delta("Sitemaps", &diff.sitemaps)?;
        lists.delta("Other records", &diff.records)?;
        lists.lines("directives", &diff.directives)?;
        lists.lines("comments and other text", &diff.text)?;
        let payloads = diff.new_payloads.iter().map(|p| format!("{p}, bytes {}", p.span));
        lists.list("New embedded files", payloads, diff.new_payloads.len())?;

        let is_shown =
            |(finding, _): &(&Finding, _)| options.all || finding.severity > Severity::Note;
        let findings: Vec<_> = self.new_findings().filter(is_shown).collect();
        let lines = findings.iter().map(|&(finding, line)| finding_line(finding, line, palette));
        lists.list("New findings", lines, findings.len())?;
        let (tone, conclusion) = conclusion(diff);
        writeln!(out, "\n{}", palette.paint(tone, conclusion))?;
        let mut sentences = other_parser_conclusions(&diff.other_parsers).into_iter();
        sentences.try_for_each(|(tone, text)| writeln!(out, "{}", palette.paint(tone, text)))
    }

    fn new_findings(&self) -> impl Iterator<Item = (&Finding, Option<usize>)> {
        let mut numbers = self.new.1.document.line_numbers();
        self.diff.new_findings.iter().map(move |&f| (f, f.span.map(|span| numbers.at(span.start))))
    }
}

/// `verdicts` without the changes that the report already shows, by the same lines, for Google.
fn not_in_google(verdicts: &Verdicts, diff: &Diff<'_>) -> Verdicts {
    let key = |change: &Change| [&change.old, &change.new].map(|it| (it.verdict, it.line));
    let shifts = diff.raw.shifts.iter().chain(&diff.crawlers.shifts);
    let shown: HashSet<_> = shifts.flat_map(|shift| &shift.changes).map(key).collect();
    let mut rest = verdicts.clone();
    rest.shifts.retain_mut(|shift| {
        shift.changes.retain(|change| !shown.contains(&key(change)));
        !shift.changes.is_empty()
    });
    rest
}
