//! Lists of URLs or inputs: plain text, tables and sitemaps.

mod column;
mod plain;
mod remark;
mod rows;
mod sitemap;
mod table;

use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

pub use column::Column;

use super::{as_url, file, name};
use crate::escape::quoted;
use crate::http::urls;
use crate::policy::url::request_target;

/// What a list holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// URLs of any scheme, and paths that start with `/`.
    Urls,
    /// Files, directories and `http` or `https` URLs.
    Inputs,
}

impl Content {
    /// Whether `text` is certainly an entry, and so no title, heading or other column.
    fn is_entry(self, text: &str) -> bool {
        match self {
            Self::Urls => request_target(text).is_ok(),
            Self::Inputs => urls::is_http(text) || Path::new(text).exists(),
        }
    }

    /// Whether `text` starts with a URL. A file's name may hold anything, so it has no remark.
    fn is_url(self, text: &str) -> bool {
        match self {
            Self::Urls => self.is_entry(text),
            Self::Inputs => urls::is_http(text),
        }
    }
}

/// One URL or path of a list.
#[derive(Debug, Default)]
pub struct Entry {
    /// The line on which it starts, from 1.
    pub line: usize,
    /// The URL or path. Not escaped.
    pub text: String,
    /// Its cell in the column `agent`, if the table has one. Not escaped.
    pub agent: Option<String>,
    /// The same for the column `expect`.
    pub expect: Option<String>,
}

impl Entry {
    fn new(line: usize, text: impl Into<String>) -> Self {
        Self { line, text: text.into(), ..Self::default() }
    }
}

/// The entries of a list, and how they were chosen.
#[derive(Debug, Default)]
pub struct List {
    /// The entries, in order.
    pub entries: Vec<Entry>,
    /// What was assumed where the file is ambiguous. The user must be told.
    pub assumptions: Vec<String>,
}

impl List {
    /// Reads a list, or standard input for `-`. To name a `column` says that it is a table.
    pub fn read(input: &OsStr, content: Content, column: Option<&Column>) -> Result<Self> {
        let name = name(input);
        ensure!(as_url(input).is_none(), "{name}: a list is not fetched; download it first");
        let mut list = file::read_text(input)
            .and_then(|text| Self::parse(&normalized(&text), &extension(&name), content, column))
            .with_context(|| name.clone())?;
        for assumption in &mut list.assumptions {
            *assumption = format!("{name}: {assumption}");
        }
        Ok(list)
    }

    fn parse(
        text: &str,
        extension: &str,
        content: Content,
        column: Option<&Column>,
    ) -> Result<Self> {
        ensure!(
            !text.contains('\0'),
            "it is not UTF-8 text; save the list as UTF-8, or a workbook as CSV"
        );
        // No URL starts with `<`, so a sitemap is also known in a pipe.
        let list = if extension == "xml" || text.trim_start().starts_with('<') {
            ensure!(content == Content::Urls, "it is XML; only `check --urls` reads a sitemap");
            ensure!(column.is_none(), "it is XML, which has no columns; leave out --column");
            Self { entries: sitemap::read(text)?, ..Self::default() }
        } else if extension == "csv" || column.is_some() {
            remark::keep(table::read(text, &rows::DELIMITERS, content, column)?, content)
        } else if extension == "tsv" && text.contains('\t') {
            remark::keep(table::read(text, b"\t", content, None)?, content)
        } else {
            plain::read(text, content)?
        };
        if let Some(Entry { line, text, .. }) =
            list.entries.iter().find(|entry| entry.text.contains('\u{fffd}'))
        {
            bail!("line {line}: {} is not UTF-8; save the list as UTF-8", shown(text));
        }
        Ok(list)
    }
}

/// The extension in lower case, without a final `.gz`.
fn extension(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    let extension = Path::new(name.strip_suffix(".gz").unwrap_or(&name)).extension();
    extension.unwrap_or_default().to_string_lossy().into_owned()
}

/// The text with every line ended by LF, and without the BOMs that joining files leaves inside.
fn normalized(text: &str) -> String {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    lines.flat_map(|line| [line.trim_start_matches('\u{feff}'), "\n"]).collect()
}

/// What is inside the double quotes that enclose `text`, as "Copy as path" writes them.
fn inside_quotes(text: &str) -> Option<&str> {
    text.strip_prefix('"')?.strip_suffix('"').filter(|inside| !inside.contains('"'))
}

/// Text from a list, as a message may show it.
fn shown(text: &str) -> String {
    quoted(&urls::redact(text)).to_string()
}
