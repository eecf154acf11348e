//! Signatures: patterns that are kept as data, and the one engine that runs them.
//!
//! ```
//! use robotscope::Report;
//! use robotscope::limits::Limits;
//! use robotscope::signatures::Signatures;
//!
//! let own = Signatures::parse("[old-agency]\npattern = agency\\.example\nmessage = their host")?;
//! let body = b"Sitemap: https://agency.example/sitemap.xml\n";
//! let report = Report::with_signatures(body, None, Limits::default(), &own);
//! assert_eq!(report.findings[0].code.name, "signature");
//! # Ok::<(), robotscope::signatures::BadSignature>(())
//! ```

mod index;
mod literals;
mod load;
mod prose;
mod search;
mod table;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

pub(crate) use prose::untagged;
pub(crate) use search::{Match, Searcher};
pub use table::BadSignature;
pub(crate) use table::Place;

use crate::finder::Array;
use crate::severity::Severity;
use index::Index;

/// The code of the signatures whose matches are masked.
pub(crate) const SECRET: &str = "secret";

/// A table of signatures. The manual's page on security describes its format.
#[derive(Debug)]
pub struct Signatures {
    /// One for each of [`Place::ALL`].
    indexes: Array<Index>,
    /// Those of the built-in table are read only once a text has the literals of a signature.
    definitions: OnceLock<Definitions>,
}

#[derive(Debug)]
struct Definitions {
    signatures: Vec<Signature>,
    patterns: Vec<Pattern>,
    fragments: Vec<table::Fragment>,
}

/// One row of the table. Its patterns are indexes into [`Definitions::patterns`].
#[derive(Debug)]
pub(crate) struct Signature {
    pub id: String,
    /// The check that reads its matches.
    pub code: &'static str,
    pub severity: Severity,
    pub message: String,
    pattern: usize,
    /// Each must also match, on the same line or an earlier one.
    with: Vec<usize>,
    /// None may match the same line, or the value if the pattern names one.
    unless: Vec<usize>,
}

/// A regular expression that is compiled when it is first needed.
#[derive(Debug)]
struct Pattern {
    source: String,
    regex: OnceLock<Regex>,
}

impl Definitions {
    fn regex(&self, pattern: usize) -> &Regex {
        let Pattern { source, regex, .. } = &self.patterns[pattern];
        regex.get_or_init(|| {
            let source = table::expand(source, &self.fragments);
            let regex = source.ok().and_then(|source| compile(&source).ok());
            regex.expect("a user's patterns are compiled on loading, and a test compiles ours")
        })
    }
}

fn compile(pattern: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(pattern).unicode(false).multi_line(true).crlf(true).build()
}
