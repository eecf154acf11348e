//! `compare`: where real parsers disagree.

use std::ffi::OsString;

use anyhow::Result;

use super::{Exit, Format, Output, SourceArgs, complain, trust};
use crate::jobs::compare::compare;
use crate::parser::PROTEGO;
use crate::policy::crawlers::product_token;
use crate::policy::footprint;
use crate::report::compare::{write_json, write_text};

/// Show where real parsers disagree: a URL that proves it, and the bytes responsible
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Exits with 1 if they disagree on any URL but /robots.txt itself.

Examples:
  robotscope compare robots.txt
  robotscope compare robots.txt --agent GPTBot --ignore-gaps")]
pub struct Args {
    /// A file, a URL, or `-` for standard input
    #[arg(value_name = "INPUT")]
    input: OsString,

    /// Ask only as this agent, which the parsers get untouched [default: those the file suggests]
    #[arg(long)]
    agent: Option<String>,

    /// Exit with 0 if there are only standing gaps, such as a parser having no wildcards
    #[arg(long)]
    ignore_gaps: bool,

    /// The form of the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    source: SourceArgs,

    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let document = self.source.load(&self.input, &self.output)?;
        trust::ensure_complete_body(&document)?;
        let reading = self.source.survey(&document);
        self.source.warn_unless_served(&document, &reading);
        if let Some(agent) = &self.agent
            && let token = product_token(agent)
            && token != agent
        {
            complain("note", format_args!("most parsers expect a bare token, such as {token}"));
        }
        footprint::ensure_fits(&PROTEGO, &document.body)?;
        let comparison = compare(&document.body, self.agent.as_deref());
        self.output.write(&[&self.input], |out, palette| match self.format {
            Format::Text => write_text(out, &document.source, &reading, &comparison, palette),
            Format::Json => write_json(out, &document.source, &comparison),
        })?;
        let in_bytes = comparison.disagreements.iter().any(|found| !found.cause.is_standing_gap());
        Ok(Exit::flagged_if(if self.ignore_gaps { in_bytes } else { comparison.differs() }))
    }
}
