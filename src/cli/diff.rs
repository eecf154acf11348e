//! `diff`: what changed for which crawler?

use std::ffi::{OsStr, OsString};

use anyhow::{Result, ensure};

use super::url_list::UrlList;
use super::{Exit, Format, Output, SourceArgs, Trust, complain, ensure_one_stdin};
use crate::jobs::diff::{LIMITS, Probe, diff, flips};
use crate::limits::Limits;
use crate::parser::GOOGLE;
use crate::report::diff::Comparison;
use crate::report::json;
use crate::report::text::Options;

/// Say what changed for which crawler, with URLs that show it, or prove that nothing did
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Changed comments and other text are shown, but like order and spelling they change no verdict. \
Exits with 1 on a changed verdict of Google's parser, a \
changed sitemap or a new error, and with 2 if it finds none but cannot prove that. Changes for other \
parsers are reported, and do not set the exit code. The input flags apply to both files.

Examples:
  robotscope diff yesterday.txt robots.txt
  robotscope diff live.txt draft.txt --urls sitemap.xml
  robotscope diff https://example.com/robots.txt public/robots.txt --format json")]
pub struct Args {
    /// The earlier file: a path, a URL, or `-`
    old: OsString,

    /// The later one
    new: OsString,

    #[command(flatten)]
    list: UrlList,

    /// Show new notes too, and every entry of each list
    #[arg(long)]
    all: bool,

    #[command(flatten)]
    trust: Trust,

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
        let inputs: Vec<&OsStr> =
            [Some(&*self.old), Some(&*self.new), self.list.path()].into_iter().flatten().collect();
        ensure_one_stdin(&inputs)?;
        let entries = self.list.read(false)?;
        let documents = self.source.load_pair(&self.old, &self.new, &self.output)?;
        ensure!(
            documents
                .iter()
                .all(|it| it.source != "-" || !it.body.is_empty() || it.response.is_some()),
            "standard input is empty, so the command before the pipe may have failed; \
             to compare with an empty file, name one"
        );
        documents
            .iter()
            .try_for_each(|loaded| self.trust.ensure_answerable(&GOOGLE, loaded, &[]))?;
        let limits = Limits { max_size: self.source.max_size(), ..LIMITS };
        let [old, new] = documents.each_ref().map(|loaded| loaded.report(limits, None));
        let diff = diff(&old, &new);
        let probes = entries.iter().map(|entry| Probe {
            url: &entry.text,
            agent: entry.agent.as_deref().filter(|agent| !agent.is_empty()),
        });
        let flips = self.list.path().map(|_| flips(&old, &new, &diff, &probes.collect::<Vec<_>>()));
        let flips = flips.transpose()?;
        let [before, after] = documents.each_ref().map(|loaded| &*loaded.source);
        let comparison = Comparison {
            old: (before, &old),
            new: (after, &new),
            diff: &diff,
            flips: flips.as_ref(),
        };
        self.output.write(&inputs, |out, palette| match self.format {
            Format::Text => comparison.write_text(out, Options { all: self.all, palette }),
            Format::Json => json::write_line(out, &comparison),
        })?;
        // What was not proved must not pass a gate.
        let is_different = diff.is_different() || flips.is_some_and(|it| it.flipped > 0);
        let may_hide_error = !diff.is_identical && new.document.is_served() && !new.is_exhaustive();
        if may_hide_error {
            let doubt = "it was analysed only in part, so a new error may be missing";
            complain("warning", format_args!("{after}: {doubt}"));
        }
        let is_unproved = !is_different && (may_hide_error || !diff.is_complete());
        Ok(if is_unproved { Exit::Failed } else { Exit::flagged_if(is_different) })
    }
}
