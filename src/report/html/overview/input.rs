//! What an overview keeps of one input.

use std::borrow::Cow;

use crate::analysis::{Report, Summary};
use crate::checks::{Code, Finding, Harm, Severity, Tally};
use crate::document::Stamp;
use crate::escape;
use crate::report::html::{Medium, findings};
use crate::report::{Origin, bulk, labels};
use crate::view::{FindingGroup, ReportView};

/// How many kinds of finding are quoted.
const QUOTED: usize = 6;

#[derive(Debug)]
pub struct Input {
    pub name: String,
    pub size: usize,
    pub stamp: Stamp,
    pub summary: Summary,
    pub next_step: Option<String>,
    pub worst: Option<Severity>,
    /// That of its leading finding.
    pub rank: Option<(Harm, Severity)>,
    /// Whether to have no findings makes it clean.
    pub is_unqualified: bool,
    /// How many findings it has of each severity that it has.
    pub counts: Vec<(Severity, usize)>,
    pub codes: Vec<&'static Code>,
    pub quotes: Vec<Quote>,
    /// The codes of the findings that are not quoted.
    pub unquoted: Vec<&'static str>,
    /// The command that writes its full report.
    pub command: Option<String>,
}

/// The first finding of a code and severity.
#[derive(Debug)]
pub struct Quote {
    pub tally: Tally,
    pub line: Option<usize>,
    pub message: String,
    pub fix: Option<String>,
}

impl Input {
    pub fn new(origin: Origin<'_>, report: &Report<'_>) -> Self {
        let view = ReportView::abridged(origin, report, Severity::Note, 1);
        let groups = view.groups();
        let counts = Severity::ALL.map(|severity| (severity, report.count(severity)));
        Self {
            name: shortened(&origin),
            size: report.document.body.len(),
            stamp: report.document.stamp(),
            summary: report.summary(),
            next_step: view.next_step().map(|step| shortened(&labels::next_step(&step))),
            worst: report.worst(),
            rank: report.leading_finding().map(Finding::rank),
            is_unqualified: report.is_unqualified(),
            counts: counts.into_iter().filter(|&(_, count)| count > 0).collect(),
            codes: bulk::codes(report).into_iter().map(|(_, code)| code).collect(),
            quotes: groups.iter().take(QUOTED).filter_map(Quote::new).collect(),
            unquoted: groups.iter().skip(QUOTED).map(|group| group.tally.code.name).collect(),
            command: command(origin),
        }
    }
}

impl Quote {
    fn new(group: &FindingGroup<'_>) -> Option<Self> {
        let shown = group.shown.first()?;
        let fix = shown.fixes.first().map(|fix| findings::describe(shown, fix, Medium::File));
        Some(Self {
            tally: group.tally,
            line: shown.line,
            message: shortened(&shown.finding.message),
            fix: fix.as_deref().or(group.help()).map(|fix| shortened(&fix)),
        })
    }
}

pub fn shortened(text: &impl ToString) -> String {
    escape::excerpt(&text.to_string(), 300).to_string()
}

/// There is none for standard input, nor for a name that cannot be shown as it is.
fn command(Origin { source, archive }: Origin<'_>) -> Option<String> {
    let name = archive.map_or(source, |(archive, _)| archive);
    if name == "-" || name.len() > 1000 || name.contains(escape::is_hidden) {
        return None;
    }
    let folder = if name.starts_with('-') { "./" } else { "" };
    let record = archive.map(|(_, offset)| format!(" --offset {offset}")).unwrap_or_default();
    Some(format!(
        "robotscope scan {folder}{}{record} --format html -o report.html",
        shell_word(name)
    ))
}

/// `text` as one word of a POSIX shell.
fn shell_word(text: &str) -> Cow<'_, str> {
    if text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:".contains(c)) {
        return text.into();
    }
    format!("'{}'", text.replace('\'', r"'\''")).into()
}
