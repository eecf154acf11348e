//! `trace`: the parser's work made visible.

use std::ffi::OsString;

use anyhow::Result;

use super::{Exit, Output, SourceArgs, complain, parser_names, trust};
use crate::jobs::check::{delivery_sentence, policy_of};
use crate::parser::Profile;
use crate::policy::Delivery;
use crate::report::trace;

/// Show line by line how a parser splits the bytes, and what it keeps, cuts or drops
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  robotscope trace robots.txt --parser protego")]
pub struct Args {
    /// A file, a URL, or `-` for standard input
    #[arg(value_name = "INPUT")]
    input: OsString,

    /// The parser to trace
    #[arg(long, default_value = "google", value_parser = parser_names())]
    parser: &'static Profile,

    #[command(flatten)]
    source: SourceArgs,

    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let loaded = self.source.load_partial(&self.input, &self.output)?;
        trust::warn_if_incomplete(&loaded, "only whole lines are traced");
        let document = self.source.document(&loaded);
        self.source.warn_unless_served(&loaded, &document);
        let delivery = Delivery::to(self.parser, document.unmasked_body(), document.response);
        if let Some(sentence) = delivery_sentence(&delivery) {
            complain("warning", format_args!("{}: {sentence}", loaded.source));
        }
        let policy = policy_of(delivery.parser, &document)?;
        self.output.write(&[&self.input], |out, palette| {
            trace::write(out, &loaded.source, &document, &policy, palette)
        })?;
        Ok(Exit::Done)
    }
}
