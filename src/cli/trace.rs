//! `trace`: the parser's work made visible.

use std::ffi::OsString;

use anyhow::Result;

use super::{Exit, Output, SourceArgs, parser_names, trust};
use crate::jobs::check::policy_of;
use crate::parser::Profile;
use crate::report::trace;

/// Show line by line how a parser splits the bytes, and what it keeps, cuts or drops
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  robotscope trace robots.txt --parser protego")]
pub struct Args {
    /// A file, a URL, or `-` for standard input
    #[arg(value_name = "INPUT")]
    input: OsString,

    /// Whose reading to show
    #[arg(long, default_value = "google", value_parser = parser_names())]
    parser: &'static Profile,

    #[command(flatten)]
    source: SourceArgs,

    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let document = self.source.load_partial(&self.input, &self.output)?;
        trust::warn_if_incomplete(&document, "only whole lines are traced");
        let reading = self.source.survey(&document);
        self.source.warn_unless_served(&document, &reading);
        let policy = policy_of(self.parser, &reading)?;
        self.output.write(&[&self.input], |out, palette| {
            trace::write(out, &document.source, &reading, &policy, palette)
        })?;
        Ok(Exit::Done)
    }
}
