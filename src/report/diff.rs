//! What changed between two files, as text and as JSON.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, Write};
use std::net::IpAddr;

use serde::{Serialize, Serializer};

use super::diff_text::{self, TextJson};
use super::diff_urls::{self, FlipsJson};
use super::labels::first_names;
use super::style::{Palette, Tone};
use super::text::Options;
use crate::checks::{Finding, Severity};
use crate::document::VERSION;
use crate::jobs::diff::{Change, Delta, Diff, Flips, ParserChanges, Record, Shift, Verdicts};
use crate::view::FindingList;
use crate::view::json::finding::FindingJson;
use crate::view::json::scan::{PayloadJson, TruncationJson};
use crate::{Report, escape, words};

/// How many entries of a list are shown without `--all`.
const ROOM: usize = 10;

/// How many URLs are shown for the same agents and another parser without `--all`.
const ROOM_FOR_OTHER_PARSERS: usize = 3;

/// The most rows in a list of changes in JSON. Agents times witnesses can run to millions.
const MAX_ROWS: usize = 100_000;
const MAX_ROWS_FOR_OTHER_PARSERS: usize = 10_000;

/// Two files and their difference.
#[derive(Clone, Copy, Debug)]
pub struct Comparison<'a> {
    /// The path or URL of the old file, and its report.
    pub old: (&'a str, &'a Report<'a>),
    /// The same for the new one.
    pub new: (&'a str, &'a Report<'a>),
    /// What changed.
    pub diff: &'a Diff<'a>,
    /// What became of the user's own URLs, if there are any.
    pub flips: Option<&'a Flips>,
}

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
    pub(super) fn write_changes(&self, out: &mut dyn Write, options: Options) -> io::Result<()> {
        let (diff, palette) = (self.diff, options.palette);
        self.flips.map_or(Ok(()), |flips| diff_urls::write(out, flips, options))?;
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
        let max_chars = if options.all { usize::MAX } else { 200 };
        for (verb, sign, side) in
            [("Added", '+', &diff.text.added), ("Removed", '-', &diff.text.removed)]
        {
            let entries = diff_text::entries(side, sign, max_chars);
            lists.list(&format!("{verb} comments and other text"), entries, side.count())?;
        }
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

impl Serialize for Comparison<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let diff = self.diff;
        let lists = [("changes", &diff.raw), ("crawler_changes", &diff.crawlers)];
        let [changes, crawler_changes] = lists.map(|(_, list)| rows(list, MAX_ROWS));
        let truncated = lists.map(|(what, list)| truncation(what, list, MAX_ROWS));
        let truncated_for_others = diff.other_parsers.iter().map(|it| {
            let what = format!("other_parsers.{}", it.parser.name);
            truncation(&what, &it.verdicts, MAX_ROWS_FOR_OTHER_PARSERS)
        });
        let findings = FindingList::new(self.new.1, diff.new_findings.iter().copied());
        let untried = findings.truncation().map(TruncationJson::from);
        let truncated = truncated.into_iter().chain(truncated_for_others).chain([untried]);
        let truncated = truncated.chain(diff_text::truncations(&diff.text));
        let [before, after] = [self.old, self.new].map(|(_, report)| report.document.stamp());
        let object = DiffJson {
            version: VERSION,
            old: self.old.0,
            new: self.new.0,
            old_sha256: before.sha256,
            new_sha256: after.sha256,
            old_captured: before.captured,
            new_captured: after.captured,
            old_address: before.address,
            new_address: after.address,
            equivalent: diff.raw.equivalent(),
            different: diff.is_different(),
            complete: diff.is_complete(),
            changes,
            crawler_changes,
            urls: self.flips.map(FlipsJson::from),
            other_parsers: diff.other_parsers.iter().map(ParserJson::from).collect(),
            sitemaps: (&diff.sitemaps).into(),
            records: (&diff.records).into(),
            text: (&diff.text).into(),
            new_findings: findings.shown.iter().map(FindingJson::new).collect(),
            new_payloads: diff.new_payloads.iter().copied().map(PayloadJson::new).collect(),
            truncated: truncated.flatten().collect(),
        };
        object.serialize(serializer)
    }
}

fn conclusion(diff: &Diff<'_>) -> (Tone, String) {
    const EQUIVALENT: &str =
        "Equivalent for Google's parser: every URL keeps its verdict for every agent (proved).";
    const SAME_VERDICTS: &str = "For Google's parser, every URL keeps its verdict (proved).";
    const BOUND: &str = "the search for changed verdicts hit its bound";
    if !diff.is_different() {
        return if let Some(tally) = diff_text::tally(&diff.text).filter(|_| diff.is_complete()) {
            (Tone::Caution, format!("The text changed: {tally}. {SAME_VERDICTS}"))
        } else if diff.is_complete() {
            let aside = if diff.records.is_empty() { "" } else { " Only other records changed." };
            (Tone::Good, format!("{EQUIVALENT}{aside}"))
        } else {
            (
                Tone::Caution,
                format!("Not proved: no change was found for Google's parser, but {BOUND}."),
            )
        };
    }
    let shifts = diff.raw.shifts.iter().chain(&diff.crawlers.shifts);
    let sitemaps = diff.sitemaps.added.len() + diff.sitemaps.removed.len();
    let errors = diff.new_findings.iter().filter(|f| f.severity == Severity::Error).count();
    let verdicts = shifts.map(|shift| shift.changes.len()).sum();
    let counts =
        [(verdicts, "changed verdict"), (sitemaps, "sitemap change"), (errors, "new error")];
    let parts = counts.into_iter().filter(|&(n, _)| n > 0).map(|(n, noun)| words::count(n, noun));
    let caveat = match (diff.is_complete(), verdicts) {
        (false, _) => format!(" There may be more: {BOUND}."),
        (true, 0) => format!(" {SAME_VERDICTS}"),
        (true, _) => String::new(),
    };
    (Tone::Bad, format!("Different: {}.{caveat}", words::list(parts)))
}

/// Which of the other parsers change a verdict, and for which that is not known.
fn other_parser_conclusions(parsers: &[ParserChanges]) -> Vec<(Tone, String)> {
    let names = |wanted: fn(&Verdicts) -> bool| {
        let matching = parsers.iter().filter(|it| wanted(&it.verdicts));
        Some(words::list(matching.map(|it| it.parser.name))).filter(|names| !names.is_empty())
    };
    let sentences = [
        names(|verdicts| !verdicts.shifts.is_empty())
            .map(|names| (Tone::Caution, format!("Verdicts change for {names}."))),
        names(|verdicts| !verdicts.complete).map(|names| {
            (
                Tone::Caution,
                format!("The search stopped early for {names}, and may have missed changes."),
            )
        }),
        names(|verdicts| verdicts.equivalent() == Some(true))
            .map(|names| (Tone::Faint, format!("No change was found for {names}."))),
    ];
    sentences.into_iter().flatten().collect()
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

/// A finding in one line.
pub(super) fn finding_line(finding: &Finding, line: Option<usize>, palette: Palette) -> String {
    let label = format!("{}[{}]", finding.severity.name(), finding.code.name);
    let place = line.map(|line| format!(" line {line}")).unwrap_or_default();
    let label = palette.paint(finding.severity.into(), label);
    format!("{label}{place}: {}", escape::text(&finding.message))
}

/// Writes lists under headings, cut to a length that can be read.
pub(super) struct Lists<'a> {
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

    fn delta(&mut self, heading: &str, Delta { removed, added }: &Delta) -> io::Result<()> {
        let entry = |sign: char, Record { key, value, agents, line }: &Record| {
            let owners =
                agents.as_ref().map(|agents| format!(", for {agents}")).unwrap_or_default();
            format!(
                "{sign} {}: {}  (line {line}{owners})",
                escape::text(key),
                escape::excerpt(value, 200)
            )
        };
        let entries =
            added.iter().map(|r| entry('+', r)).chain(removed.iter().map(|r| entry('-', r)));
        self.list(heading, entries, added.len() + removed.len())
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
        let url = escape::excerpt(url, if options.all { usize::MAX } else { 200 });
        format!("{was} → {is}  {url}\n      old  {}\n      new  {}", old.reason, new.reason)
    });
    // Writing to a vector cannot fail.
    _ = writeln!(text, "{followers}");
    _ = Lists { out: &mut text, options }.entries(changes, shift.changes.len(), room, "    ");
    String::from_utf8_lossy(text.trim_ascii_end()).into_owned()
}

#[derive(Serialize)]
struct DiffJson<'a> {
    version: &'static str,
    old: &'a str,
    new: &'a str,
    old_sha256: String,
    new_sha256: String,
    old_captured: Option<String>,
    new_captured: Option<String>,
    old_address: Option<IpAddr>,
    new_address: Option<IpAddr>,
    equivalent: Option<bool>,
    different: bool,
    complete: bool,
    changes: Vec<ChangeJson<'a>>,
    crawler_changes: Vec<ChangeJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    urls: Option<FlipsJson<'a>>,
    other_parsers: Vec<ParserJson<'a>>,
    sitemaps: DeltaJson<'a>,
    records: DeltaJson<'a>,
    text: TextJson<'a>,
    new_findings: Vec<FindingJson<'a>>,
    new_payloads: Vec<PayloadJson<'a>>,
    truncated: Vec<TruncationJson>,
}

#[derive(Serialize)]
struct ParserJson<'a> {
    parser: &'static str,
    changed: Option<bool>,
    complete: bool,
    changes: Vec<ChangeJson<'a>>,
}

impl<'a> From<&'a ParserChanges> for ParserJson<'a> {
    fn from(ParserChanges { parser, verdicts }: &'a ParserChanges) -> Self {
        Self {
            parser: parser.name,
            changed: verdicts.equivalent().map(|is_equivalent| !is_equivalent),
            complete: verdicts.complete,
            changes: rows(verdicts, MAX_ROWS_FOR_OTHER_PARSERS),
        }
    }
}

fn rows(verdicts: &Verdicts, max_rows: usize) -> Vec<ChangeJson<'_>> {
    verdicts.each().take(max_rows).map(ChangeJson::from).collect()
}

/// How many [`rows`] are left out, if any are.
fn truncation(what: &str, verdicts: &Verdicts, max_rows: usize) -> Option<TruncationJson> {
    let rows = verdicts.count();
    (rows > max_rows).then(|| TruncationJson { what: what.to_owned(), omitted: rows - max_rows })
}

#[derive(Serialize)]
struct ChangeJson<'a> {
    agent: &'a str,
    url: &'a str,
    old: &'static str,
    new: &'static str,
    old_line: Option<usize>,
    new_line: Option<usize>,
    old_reason: &'a str,
    new_reason: &'a str,
}

impl<'a> From<(&'a str, &'a Change)> for ChangeJson<'a> {
    fn from((agent, Change { url, old, new }): (&'a str, &'a Change)) -> Self {
        Self {
            agent,
            url,
            old: old.verdict.name(),
            new: new.verdict.name(),
            old_line: old.line,
            new_line: new.line,
            old_reason: &old.reason,
            new_reason: &new.reason,
        }
    }
}

#[derive(Serialize)]
struct DeltaJson<'a> {
    added: Vec<RecordJson<'a>>,
    removed: Vec<RecordJson<'a>>,
}

#[derive(Serialize)]
struct RecordJson<'a> {
    key: &'a str,
    value: &'a str,
    agents: Option<&'a str>,
    line: usize,
}

impl<'a> From<&'a Delta> for DeltaJson<'a> {
    fn from(delta: &'a Delta) -> Self {
        let json = |Record { key, value, agents, line }: &'a Record| RecordJson {
            key,
            value,
            agents: agents.as_deref(),
            line: *line,
        };
        let [added, removed] = [&delta.added, &delta.removed].map(|r| r.iter().map(json).collect());
        Self { added, removed }
    }
}
