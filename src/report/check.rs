//! Verdicts, as text and as JSON.

use std::io::{self, Write};

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::json;
use super::style::{Palette, Tone, padded};
use crate::escape;
use crate::jobs::check::ExplainedVerdict;
use crate::parser::Profile;

/// The verdicts that one agent got from one parser.
#[derive(Clone, Debug)]
pub struct CheckReport<'a> {
    /// The agent as it was given.
    pub agent: &'a str,
    /// Whose verdicts they are.
    pub profile: &'static Profile,
    /// Which group applied and why: a sentence each, escaped.
    pub context: Vec<String>,
    /// One for each URL.
    pub verdicts: Vec<ExplainedVerdict>,
}

#[derive(Serialize)]
struct VerdictJson<'a> {
    url: &'a str,
    agent: &'a str,
    parser: &'static str,
    verdict: &'static str,
    line: Option<usize>,
    reason: &'a str,
    context: &'a [String],
}

impl CheckReport<'_> {
    /// Writes a line per URL, then the context.
    pub fn write_text(&self, out: &mut dyn Write, palette: Palette) -> io::Result<()> {
        let width = self.verdicts.iter().map(|it| it.url.width()).max().unwrap_or(0).min(60);
        for ExplainedVerdict { url, verdict, reason, .. } in &self.verdicts {
            let verdict = palette.paint((*verdict).into(), padded(verdict.name(), 8));
            writeln!(out, "{verdict}  {}  {reason}", padded(escape::text(url), width))?;
        }
        writeln!(out)?;
        for sentence in &self.context {
            writeln!(out, "{sentence}")?;
        }
        let Profile { name, models, .. } = self.profile;
        writeln!(out, "{}", palette.paint(Tone::Faint, format!("Parser: {name} ({models}).")))
    }

    /// Writes an object per URL.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        self.verdicts.iter().try_for_each(|explained| {
            let object = VerdictJson {
                url: &explained.url,
                agent: self.agent,
                parser: self.profile.name,
                verdict: explained.verdict.name(),
                line: explained.line,
                reason: &explained.reason,
                context: &self.context,
            };
            json::write_line(out, &object)
        })
    }
}
