//! `embed`: build the WAV polyglot.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{Exit, Output, complain, ensure_one_stdin};
use crate::analyze;
use crate::input::{Container, Loader};
use crate::jobs::embed::{Options, embed};

/// Put rules inside a WAV file that still plays, to teach with; the result does not conform
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  robotscope embed sound.wav rules.txt -o polyglot.wav")]
pub struct Args {
    /// A WAV file
    media: OsString,

    /// A plain robots.txt
    rules: OsString,

    /// The file to write, or `-` for standard output
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    path: PathBuf,

    /// Leave out the guard lines, so that binary bytes touch the first and last rule
    #[arg(long)]
    no_guards: bool,

    /// Put the rules after the audio, where a long sound pushes them past 500 KiB
    #[arg(long)]
    after_audio: bool,

    /// Replace the file if it exists; an input is never replaced
    #[arg(long)]
    force: bool,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        ensure_one_stdin(&[&self.media, &self.rules])?;
        let loader = Loader { container: Some(Container::Raw), ..Loader::default() };
        let (media, rules) = (loader.load(&self.media)?, loader.load(&self.rules)?);
        let options = Options { no_guards: self.no_guards, after_audio: self.after_audio };
        let polyglot = embed(&media.body, &rules.body, options)?;
        let is_terminal = self.path == *"-" && std::io::stdout().is_terminal();
        ensure!(!is_terminal, "a WAV file is not for a terminal; name a file after -o");
        let output = Output { path: Some(self.path), force: self.force };
        output.write(&[&self.media, &self.rules], |out, _| out.write_all(&polyglot))?;

        let summary = analyze(&polyglot, None).summary();
        complain("note", format_args!("{} {}.", summary.description, summary.crawlers));
        complain(
            "warning",
            "the result does not conform to RFC 9309, which asks for UTF-8 plain text; \
             teach with it, but do not serve it",
        );
        Ok(Exit::Done)
    }
}
