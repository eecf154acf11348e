//! The input flags that every command shares.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::output::NO_INPUTS;
use super::{Output, complain, trust};
use crate::Report;
use crate::document::Document;
use crate::http::{Fields, Header, Response};
use crate::input::fetch::{self, Fetcher};
use crate::input::{self, Container, Failure, LoadedInput, Loader};
use crate::limits::Limits;

const FETCHING: &str = "Fetching";

/// How to read INPUT.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Input")]
pub struct SourceArgs {
    /// What INPUT is [default: by its name: .http, .warc, .warc.gz, .warc.zst, .wacz, .har, else raw]
    #[arg(long = "input", value_name = "KIND")]
    container: Option<Container>,

    /// The Content-Type with which a raw body was served
    #[arg(long, value_name = "TYPE")]
    content_type: Option<String>,

    /// Another header with which it was served; may be repeated
    #[arg(long = "header", value_name = "NAME: VALUE")]
    headers: Vec<String>,

    /// The HTTP status with which it was served
    #[arg(long, value_name = "CODE", value_parser = clap::value_parser!(u16).range(200..600))]
    status: Option<u16>,

    /// The largest body to read, before or after decompression
    #[arg(long, value_name = "SIZE", default_value = "64MiB", value_parser = parse_size)]
    max_size: usize,

    /// Take every response in an archive, not only those for a robots.txt
    #[arg(long)]
    all_records: bool,

    /// Read only the response at this offset in an archive, as a report gives it
    #[arg(long, value_name = "N")]
    offset: Option<u64>,

    /// The User-Agent with which a URL is fetched
    #[arg(long, value_name = "TEXT", default_value = fetch::USER_AGENT, help_heading = FETCHING)]
    user_agent: String,

    /// The time allowed for a fetch, with its redirects
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = parse_seconds)]
    #[arg(help_heading = FETCHING)]
    timeout: Duration,

    /// Keep the evidence of the fetch in a file that every command can read
    #[arg(long, value_name = "FILE.http", help_heading = FETCHING)]
    save: Option<PathBuf>,

    /// Fetch again as three crawlers and a browser, and compare the answers
    #[arg(long, help_heading = FETCHING)]
    cloaking: bool,

    /// Read the response that --cloaking got under this name, such as Googlebot, live or from a saved fetch
    #[arg(long, value_name = "NAME", help_heading = FETCHING)]
    variant: Option<String>,
}

impl SourceArgs {
    /// Reads the one document that `input` names. Errors start with its escaped name. The
    /// `--force` of `output` holds for `--save` too. An incomplete robots.txt is an error.
    pub fn load(&self, input: &OsStr, output: &Output) -> Result<LoadedInput> {
        self.load_beside(input, NO_INPUTS, output)
    }

    /// The same, where the command has `others` to read, which `--save` must not replace.
    pub fn load_beside(
        &self,
        input: &OsStr,
        others: &[impl AsRef<OsStr>],
        output: &Output,
    ) -> Result<LoadedInput> {
        let loaded = self.read_or_save(input, others, output)?;
        trust::ensure_complete_file(&loaded)?;
        Ok(loaded)
    }

    /// Like [`load`](Self::load), for a command that shows what arrived and gives no verdict.
    pub fn load_partial(&self, input: &OsStr, output: &Output) -> Result<LoadedInput> {
        self.read_or_save(input, NO_INPUTS, output)
    }

    fn read_or_save(
        &self,
        input: &OsStr,
        others: &[impl AsRef<OsStr>],
        output: &Output,
    ) -> Result<LoadedInput> {
        let Some(path) = &self.save else { return self.read(input) };
        let loaded = self.fetch_and_save(input, path, others, output);
        Ok(loaded.map_err(|error| Failure::new(input::name(input), &error))?)
    }

    /// Reads two documents. `--save` is for the one that is a URL.
    pub fn load_pair(&self, old: &OsStr, new: &OsStr, output: &Output) -> Result<[LoadedInput; 2]> {
        let is_url = |input| input::as_url(input).is_some();
        ensure!(
            !self.saves() || is_url(old) != is_url(new),
            "--save keeps one fetch, so just one of OLD and NEW must be a URL"
        );
        let load = |input, other: &OsStr| {
            if is_url(input) {
                return self.load_beside(input, &[other], output);
            }
            let loaded = self.read(input)?;
            trust::ensure_complete_file(&loaded).map(|()| loaded)
        };
        Ok([load(old, new)?, load(new, old)?])
    }

    /// The largest body, which also bounds what is decompressed from it.
    pub fn max_size(&self) -> usize {
        self.max_size
    }

    /// Analyses a document within the limit that the flags set, and masks its secrets.
    pub fn analyze<'a>(&self, loaded: &'a LoadedInput) -> Report<'a> {
        loaded.report(self.limits(), None)
    }

    /// The facts alone, with secrets as they are, for a command that shows the bytes themselves.
    pub fn document<'a>(&self, loaded: &'a LoadedInput) -> Document<'a> {
        Document::new(&loaded.body, loaded.response.as_ref(), self.limits())
    }

    /// Says so if crawlers do not read the body that a command is about to show.
    pub fn warn_unless_served(&self, loaded: &LoadedInput, document: &Document<'_>) {
        if !document.is_served() {
            complain("warning", self.analyze(loaded).summary().description);
        }
    }

    /// The limits that the flags set.
    pub fn limits(&self) -> Limits {
        Limits { max_size: self.max_size, ..Limits::default() }
    }

    /// What reads inputs as the flags say, but for `--save`.
    pub fn loader(&self) -> Loader {
        let fetcher = Fetcher {
            user_agent: self.user_agent.trim().to_owned(),
            timeout: self.timeout,
            max_size: self.max_size,
            cloaking: self.cloaking || self.variant.is_some(),
            ..Fetcher::default()
        };
        Loader {
            container: self.container,
            described: self.described(),
            all_records: self.all_records,
            offset: self.offset,
            revisits: false,
            variant: self.variant.clone(),
            fetcher,
        }
    }

    /// Whether `--save` was given.
    pub fn saves(&self) -> bool {
        self.save.is_some()
    }

    fn read(&self, input: &OsStr) -> Result<LoadedInput> {
        return_freed_memory();
        let loaded = self.loader().load(input)?;
        if let Some(hint) = &loaded.hint {
            complain("note", format_args!("{}: {hint}", loaded.source));
        }
        Ok(loaded)
    }

    fn fetch_and_save(
        &self,
        input: &OsStr,
        path: &Path,
        others: &[impl AsRef<OsStr>],
        output: &Output,
    ) -> Result<LoadedInput> {
        let url = input::as_url(input).context("--save keeps a fetch, and this is not a URL")?;
        let loader = self.loader();
        let capture = loader.fetcher.fetch(url)?;
        let file = Output { path: Some(path.into()), force: output.force };
        file.write(others, |out, _| out.write_all(&capture.to_bytes()))?;
        ensure!(
            !output.replaces()(path.as_os_str()),
            "the fetch is saved, but -o names the same file; choose another for the report"
        );
        loader.captured(&capture)
    }

    /// The response that the flags describe, if they say anything.
    fn described(&self) -> Option<Response> {
        let mut fields = Fields::default();
        for line in &self.headers {
            match Header::parse(line.trim().as_bytes()) {
                Some(header) => fields.headers.push(header),
                None => fields.malformed.push(line.clone().into_bytes()),
            }
        }
        let content_type = self.content_type.as_deref().map(str::trim);
        fields.headers.extend(content_type.map(|value| Header::new("Content-Type", value)));
        let status = self.status.or((fields != Fields::default()).then_some(200))?;
        Some(Response::described(status, fields))
    }
}

/// Refuses if more than one of the `inputs` is standard input.
pub(super) fn ensure_one_stdin(inputs: &[impl AsRef<OsStr>]) -> Result<()> {
    let count = inputs.iter().filter(|input| input.as_ref() == "-").count();
    ensure!(count <= 1, "standard input can be read only once");
    Ok(())
}

pub(super) fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds =
        text.trim_end_matches('s').parse().ok().filter(|s| (0.001..=86_400.0).contains(s));
    seconds.map(Duration::from_secs_f64).ok_or("expected seconds, above 0 and up to 86400")
}

/// Reads `4096`, `500k`, `64MiB` or `1 GB`.
pub(super) fn parse_size(text: &str) -> Result<usize, &'static str> {
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let scale = match unit.trim().to_ascii_lowercase().as_str() {
        "" | "b" => Some(1),
        "k" | "kib" => Some(1 << 10),
        "m" | "mib" => Some(1 << 20),
        "g" | "gib" => Some(1 << 30),
        "kb" => Some(1_000),
        "mb" => Some(1_000_000),
        "gb" => Some(1_000_000_000),
        _ => None,
    };
    let number = text.strip_suffix(unit).and_then(|digits| digits.parse::<usize>().ok());
    let size = number.zip(scale).and_then(|(number, scale)| number.checked_mul(scale));
    size.ok_or("expected a whole number and a unit, such as 500KiB or 64MiB")
}

/// The memory limit is per body, so what one job frees must not linger. A bulk scan does without
/// this, and is quicker for reusing it.
pub(super) fn return_freed_memory() {
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_units() {
        assert_eq!(parse_size("64MiB"), Ok(64 << 20));
        assert_eq!(parse_size("500 kB"), Ok(500_000));
        assert_eq!(parse_size("12"), Ok(12));
        assert!(parse_size("MiB").is_err() && parse_size("1.5M").is_err());
    }
}
