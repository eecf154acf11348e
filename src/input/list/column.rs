//! Which column of a table holds the URLs.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;

use anyhow::{Context, Result, bail};

use super::rows::Row;
use super::shown;
use crate::words;

/// Headings of the column that an export is about, in lower case and without spaces.
const URL_HEADINGS: [&str; 16] = [
    "address",
    "file",
    "fullurl",
    "input",
    "landingpage",
    "link",
    "loc",
    "page",
    "pagepath",
    "pages",
    "pageurl",
    "path",
    "toppages",
    "uri",
    "url",
    "urls",
];

/// A column as the user names it.
#[derive(Clone, Debug)]
pub enum Column {
    /// Its place, from 1.
    Number(NonZeroUsize),
    /// Its heading.
    Heading(String),
}

impl From<&str> for Column {
    fn from(text: &str) -> Self {
        text.parse().map_or_else(|_| Self::Heading(text.to_owned()), Self::Number)
    }
}

impl Column {
    /// Whether this is the column's heading.
    pub(super) fn has_heading(&self, cell: &str) -> bool {
        matches!(self, Self::Heading(heading) if simplified(heading) == simplified(cell))
    }

    /// Its place, from 0.
    pub(super) fn index(&self, header: Option<&Row>) -> Result<usize> {
        match self {
            Self::Number(number) => Ok(number.get() - 1),
            Self::Heading(heading) => header
                .and_then(|header| header.cells().position(|cell| self.has_heading(cell)))
                .with_context(|| format!("no column has the heading {}", shown(heading))),
        }
    }
}

/// Whether a cell is a usual heading for URLs.
pub fn is_url_heading(cell: &str) -> bool {
    URL_HEADINGS.contains(&simplified(cell).as_str())
}

/// The column that has one of these `headings`, which are in lower case and without spaces.
pub fn find(headings: &[&str], header: Option<&Row>) -> Result<Option<usize>> {
    let cells = header.into_iter().flat_map(Row::cells).enumerate();
    let mut found = cells.filter(|(_, cell)| headings.contains(&simplified(cell).as_str()));
    match (found.next(), found.next()) {
        (Some((first, _)), Some((second, _))) => {
            bail!(
                "columns {} and {} mean the same; remove one",
                label(first, header),
                label(second, header)
            )
        }
        (first, _) => Ok(first.map(|(index, _)| index)),
    }
}

fn simplified(heading: &str) -> String {
    heading.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The only one of the columns that hold entries, or else the only one with a usual heading.
pub fn choose(candidates: &BTreeSet<usize>, header: Option<&Row>) -> Result<usize> {
    let all: Vec<usize> = candidates.iter().copied().collect();
    let is_named = |&index: &usize| header.is_some_and(|it| is_url_heading(it.cell(index)));
    let named: Vec<usize> = all.iter().copied().filter(is_named).collect();
    match (all.as_slice(), named.as_slice()) {
        ([], _) => bail!("no column holds a URL with its scheme, or a path"),
        (&[only], _) | (_, &[only]) => Ok(only),
        _ => {
            let labels = words::list(all.iter().take(10).map(|&index| label(index, header)));
            bail!("there are URLs in columns {labels}; choose one with --column")
        }
    }
}

/// A column in a message: `2`, with its heading if it has one.
pub fn label(index: usize, header: Option<&Row>) -> String {
    match header.map(|header| header.cell(index)).filter(|heading| !heading.is_empty()) {
        Some(heading) => format!("{} ({})", index + 1, shown(heading)),
        None => (index + 1).to_string(),
    }
}
