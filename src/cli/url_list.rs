//! `--urls`: the user's own URLs, for `check` and `diff`.

use std::ffi::{OsStr, OsString};

use anyhow::{Context, Result, ensure};

use super::complain;
use crate::http::urls;
use crate::input;
use crate::input::list::{Column, Content, Entry, List};
use crate::policy::url::request_target;

/// The flags that name a list.
#[derive(Debug, clap::Args)]
pub struct UrlList {
    /// A file of URLs: one to a line, a sitemap, or a CSV or TSV table, which may have an `agent` column
    #[arg(long = "urls", value_name = "FILE")]
    list: Option<OsString>,

    /// Read that file as a table, and take the column with this heading or number
    #[arg(long, requires = "list")]
    column: Option<Column>,
}

impl UrlList {
    pub fn path(&self) -> Option<&OsStr> {
        self.list.as_deref()
    }

    /// The entries; none if no list is named. Unless they are `raw`, each must be a URL or a path.
    pub fn read(&self, raw: bool) -> Result<Vec<Entry>> {
        let Some(file) = self.path() else { return Ok(Vec::new()) };
        let List { entries, assumptions } = List::read(file, Content::Urls, self.column.as_ref())?;
        let name = input::name(file);
        ensure!(!entries.is_empty(), "{name} lists no URL");
        if !raw {
            for entry in &entries {
                request_target(&urls::redact(&entry.text))
                    .with_context(|| format!("{name}: line {}", entry.line))?;
            }
        }
        for assumption in assumptions {
            complain("warning", assumption);
        }
        Ok(entries)
    }
}
