//! `compare`: where real parsers disagree.

use std::ffi::OsString;

use anyhow::Result;

use super::{Exit, Format, Output, SourceArgs, complain, trust};
use crate::jobs::compare::{Conclusion, try_compare};
use crate::policy::crawlers::product_token;
use crate::report::compare::{write_json, write_text};

/// Show where real parsers disagree: a URL that proves it, and the bytes responsible
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Exits with 1 if they disagree on any URL but /robots.txt itself, and with 2 if the search stopped \
early and found nothing.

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

    /// Exit with 0 if there are only known limitations, such as a parser having no wildcards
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
        let loaded = self.source.load(&self.input, &self.output)?;
        trust::ensure_complete_body(&loaded)?;
        let document = self.source.analyze(&loaded).document;
        self.source.warn_unless_served(&loaded, &document);
        if let Some(agent) = &self.agent
            && let token = product_token(agent)
            && token != agent
        {
            complain("note", format_args!("most parsers expect a bare token, such as {token}"));
        }
        let (body, agent) = (document.body, self.agent.as_deref());
        let comparison = try_compare(body, agent)?.with_response(body, document.response, agent);
        let conclusion = comparison.conclusion(self.ignore_gaps);
        self.output.write(&[&self.input], |out, palette| match self.format {
            Format::Text => write_text(out, &loaded.source, &document, &comparison, palette),
            Format::Json => write_json(out, &loaded.source, &document, &comparison, conclusion),
        })?;
        Ok(match conclusion {
            Conclusion::NoneFound => Exit::Done,
            Conclusion::Differs => Exit::Flagged,
            Conclusion::Inconclusive => {
                complain("error", "the search stopped early, so the parsers may still disagree");
                Exit::Failed
            }
        })
    }
}
