//! The command line: a file per command.

mod check;
mod compare;
mod diff;
mod draft;
mod embed;
mod explain;
mod extract;
mod fix;
mod hex;
mod history;
mod install;
mod logs;
mod output;
mod scan;
mod serve;
mod source;
mod trace;
mod trust;
mod url_list;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::escape;
use crate::parser::{PROFILES, Profile};
use output::Output;
use source::{SourceArgs, ensure_one_stdin};
use trust::Trust;

/// Byte-level forensics for robots.txt: what is in the file, whether it conforms to RFC 9309, and
/// what real parsers recover from it.
#[derive(Debug, Parser)]
#[command(name = "robotscope", version, arg_required_else_help = true, max_term_width = 100)]
#[command(after_help = "\
The default command is `scan`. The exit code is 0 for success, 1 if a URL is disallowed or a \
comparison or check fails, and 2 if the command could not do its job.

Examples:
  robotscope robots.txt
  robotscope check https://example.com/private/page")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Only the command that is run is defined, which shortens every start.
#[derive(Debug, Subcommand)]
#[command(defer = true)]
enum Command {
    Scan(scan::Args),
    Trace(trace::Args),
    Hex(hex::Args),
    Check(check::Args),
    Compare(compare::Args),
    Extract(extract::Args),
    Diff(diff::Args),
    History(history::Args),
    Fix(fix::Args),
    Logs(logs::Args),
    Explain(explain::Args),
    Serve(serve::Args),
    Embed(embed::Args),
    Completions(install::Completions),
    Man(install::ManPages),
}

impl Command {
    fn run(self) -> Result<Exit> {
        match self {
            Self::Scan(args) => args.run(),
            Self::Trace(args) => args.run(),
            Self::Hex(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Compare(args) => args.run(),
            Self::Extract(args) => args.run(),
            Self::Diff(args) => args.run(),
            Self::History(args) => args.run(),
            Self::Fix(args) => args.run(),
            Self::Logs(args) => args.run(),
            Self::Explain(args) => args.run(),
            Self::Serve(args) => args.run(),
            Self::Embed(args) => args.run(),
            Self::Completions(args) => args.run(),
            Self::Man(args) => args.run(),
        }
    }
}

/// How a command ends. The worst of several is the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    /// Done, allowed, or the same.
    Done = 0,
    /// Disallowed, different, or over the gate.
    Flagged = 1,
    /// Could not do the job, or not all of it.
    Failed = 2,
}

impl Exit {
    const fn flagged_if(condition: bool) -> Self {
        if condition { Self::Flagged } else { Self::Done }
    }
}

/// The formats of a command that has only these two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

/// Runs the command that `args` name, the first being the program itself.
pub fn run(args: impl IntoIterator<Item = OsString>) -> ExitCode {
    let exit = match parse(with_default_command(args.into_iter().collect())) {
        Ok(cli) => cli.command.run().unwrap_or_else(|error| {
            complain("error", format_args!("{error:#}"));
            Exit::Failed
        }),
        Err(error) => report_usage(&error),
    };
    // Memory that is given back piece by piece would only hold up the exit.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, -1);
    ExitCode::from(exit as u8)
}

fn parse(args: Vec<OsString>) -> Result<Cli, clap::Error> {
    let command = args.get(1).and_then(|first| first.to_str());
    let definition =
        if command.is_some_and(Command::has_subcommand) { Cli::command() } else { described() };
    Cli::from_arg_matches_mut(&mut definition.try_get_matches_from(args)?)
}

/// The definition with a description of every command, which deferring them leaves out.
fn described() -> clap::Command {
    Cli::command().mut_subcommands(|command| {
        let mut built = command.clone();
        built.build();
        command.about(built.get_about().cloned().unwrap_or_default())
    })
}

fn with_default_command(mut args: Vec<OsString>) -> Vec<OsString> {
    // As a scan, `chek robots.txt Googlebot /` would go through the whole disk.
    let is_typo = |word: &str| {
        word.bytes().all(|byte| byte.is_ascii_alphabetic())
            && word != "localhost"
            && !Path::new(word).exists()
    };
    let names_command = |first: &str| {
        Command::has_subcommand(first)
            || ["help", "-h", "--help", "-V", "--version"].contains(&first)
            || is_typo(first)
    };
    if args.get(1).is_some_and(|first| !first.to_str().is_some_and(names_command)) {
        args.insert(1, "scan".into());
    }
    args
}

/// Help as clap writes it; a mistake as one line, since it quotes what was typed.
fn report_usage(error: &clap::Error) -> Exit {
    if !error.use_stderr() || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        // A reader that has gone away wants no help.
        _ = error.print();
        return if error.use_stderr() { Exit::Failed } else { Exit::Done };
    }
    let text = error.render().to_string();
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let cause: Vec<&str> = lines
        .take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"))
        .filter(|line| !line.starts_with("tip: to pass"))
        .collect();
    let cause = cause.join(" ").replace(" tip: ", "; ");
    complain("error", format_args!("{} (see --help)", cause.trim_start_matches("error: ")));
    Exit::Failed
}

/// Writes one escaped line to standard error, which may be closed.
fn complain(label: &str, message: impl Display) {
    _ = writeln!(std::io::stderr(), "{label}: {}", escape::text(&message.to_string()));
}

/// Reads `--parser`, and lists the names in help and completions.
fn parser_names() -> impl clap::builder::TypedValueParser<Value = &'static Profile> {
    use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
    let names = PROFILES.map(|profile| PossibleValue::new(profile.name).help(profile.models));
    PossibleValuesParser::new(names).try_map(|name| Profile::named(&name))
}
