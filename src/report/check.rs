//! Verdicts, as text, JSON and CSV.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::style::{Palette, Tone, padded};
use super::{csv, json};
use crate::escape::{self, spreadsheet};
use crate::http::Overrides;
use crate::jobs::check::ExplainedVerdict;
use crate::parser::Profile;
use crate::policy::Verdict;
use crate::words;

const CSV_HEADER: &str = "url,agent,parser,verdict,expected,line,reason,remark\n";

/// The verdicts that some agents got.
#[derive(Clone, Debug)]
pub struct CheckReport<'a> {
    /// One for each URL and agent.
    pub rows: Vec<Row<'a>>,
    /// For each agent, which group applied and why: a sentence each, escaped.
    pub contexts: HashMap<&'a str, Vec<String>>,
    /// What the user set in the response.
    pub overrides: Overrides,
}

/// One agent's verdict on one URL.
#[derive(Clone, Debug)]
pub struct Row<'a> {
    /// The agent as it was given.
    pub agent: &'a str,
    /// The parser that answered.
    pub parser: &'static Profile,
    /// What it got.
    pub explained: ExplainedVerdict,
    /// What it should get, if the user said so.
    pub expected: Option<Verdict>,
}

impl Row<'_> {
    /// Whether it fails the gate. Unless the user says otherwise, a URL should be allowed.
    pub fn fails(&self) -> bool {
        self.explained.verdict != self.expected.unwrap_or(Verdict::Allow)
    }
}

#[derive(Serialize)]
struct VerdictJson<'a> {
    url: &'a str,
    agent: &'a str,
    parser: &'static str,
    verdict: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    expected: Option<&'static str>,
    line: Option<usize>,
    reason: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    remark: Option<&'a str>,
    context: &'a [String],
    #[serde(skip_serializing_if = "Overrides::is_empty")]
    overrides: Overrides,
}

impl CheckReport<'_> {
    /// Writes a line per verdict, then the context and the totals.
    pub fn write_text(&self, out: &mut dyn Write, palette: Palette) -> io::Result<()> {
        let width =
            |of: fn(&Row<'_>) -> usize, max| self.rows.iter().map(of).max().unwrap_or(0).min(max);
        let (url_width, agent_width) =
            (width(|it| it.explained.url.width(), 60), width(|it| it.agent.width(), 24));
        for row in &self.rows {
            let ExplainedVerdict { url, verdict, reason, remark, .. } = &row.explained;
            write!(out, "{}  ", palette.paint((*verdict).into(), padded(verdict.name(), 8)))?;
            if self.contexts.len() > 1 {
                write!(out, "{}  ", padded(escape::excerpt(row.agent, 60), agent_width))?;
            }
            write!(out, "{}  ", padded(escape::text(url), url_width))?;
            if let Some(expected) = row.expected.filter(|_| row.fails()) {
                let failure = format!("FAIL, expected {}:", expected.name());
                write!(out, "{} ", palette.paint(Tone::Bad, failure))?;
            }
            writeln!(
                out,
                "{reason}{}",
                remark.as_ref().map(|it| format!("; {it}")).unwrap_or_default()
            )?;
        }
        writeln!(out)?;
        let (mut agents, mut sentences) = (HashSet::new(), HashSet::new());
        let firsts = self.rows.iter().filter(|row| agents.insert(row.agent));
        for sentence in firsts.flat_map(|row| self.context(row)).filter(|&it| sentences.insert(it))
        {
            writeln!(out, "{sentence}")?;
        }
        self.overrides.sentence().map_or(Ok(()), |sentence| writeln!(out, "{sentence}"))?;
        let mut names = HashSet::new();
        for Profile { name, models, .. } in
            self.rows.iter().map(|row| row.parser).filter(|it| names.insert(it.name))
        {
            writeln!(out, "{}", palette.paint(Tone::Faint, format!("Parser: {name} ({models}).")))?;
        }
        self.totals()
            .map_or(Ok(()), |totals| writeln!(out, "{}", palette.paint(Tone::Strong, totals)))
    }

    /// Writes an object per verdict.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        self.rows.iter().try_for_each(|row| {
            let object = VerdictJson {
                url: &row.explained.url,
                agent: row.agent,
                parser: row.parser.name,
                verdict: row.explained.verdict.name(),
                expected: row.expected.map(Verdict::name),
                line: row.explained.line,
                reason: &row.explained.reason,
                remark: row.explained.remark.as_deref(),
                context: self.context(row),
                overrides: self.overrides,
            };
            json::write_line(out, &object)
        })
    }

    /// Writes a header, and a row per verdict.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(CSV_HEADER.as_bytes())?;
        let overrides = (!self.overrides.is_empty()).then(|| self.overrides.to_string());
        let rows = self.rows.iter().map(|Row { agent, parser, explained, expected }| {
            let remarks: Vec<&str> =
                explained.remark.iter().chain(&overrides).map(String::as_str).collect();
            (
                spreadsheet(&explained.url),
                spreadsheet(agent),
                parser.name,
                explained.verdict.name(),
                expected.map(Verdict::name),
                explained.line,
                spreadsheet(&explained.reason),
                spreadsheet(&remarks.join("; ")),
            )
        });
        csv::write_rows(out, rows)
    }

    fn context(&self, row: &Row<'_>) -> &[String] {
        self.contexts.get(row.agent).map_or(&[], Vec::as_slice)
    }

    /// One verdict needs none, unless it was tested against an expectation.
    fn totals(&self) -> Option<String> {
        let counts = count_verdicts(self.rows.iter().map(|row| Some(row.explained.verdict)));
        let totals = format!("{}: {counts}", words::count(self.rows.len(), "verdict"));
        if self.rows.iter().all(|row| row.expected.is_none()) {
            return (self.rows.len() > 1).then(|| format!("{totals}."));
        }
        Some(match self.rows.iter().filter(|row| row.fails()).count() {
            0 => format!("{totals}; all as expected."),
            failed => format!("{totals}; {} not as expected.", words::number(failed)),
        })
    }
}

/// Such as `2 allowed and 1 disallowed`. `None` stands for a URL that got no verdict.
pub fn count_verdicts(verdicts: impl Iterator<Item = Option<Verdict>>) -> String {
    let verdicts: Vec<_> = verdicts.collect();
    let kinds = [
        (Some(Verdict::Allow), "allowed"),
        (Some(Verdict::Disallow), "disallowed"),
        (Some(Verdict::Error), "with an exception"),
        (None, "with no verdict"),
    ];
    words::list(kinds.into_iter().filter_map(|(kind, word)| {
        let count = verdicts.iter().filter(|&&verdict| verdict == kind).count();
        (count > 0).then(|| format!("{} {word}", words::number(count)))
    }))
}
