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

mod literals;
mod load;
mod prefilter;
mod prose;
mod search;
mod table;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::iter;
use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

pub(crate) use prose::untagged;
pub(crate) use search::{Match, Searcher};
pub use table::BadSignature;

use crate::severity::Severity;
use prefilter::{ClauseId, Prefilter};

/// The code of the signatures whose matches are masked.
pub(crate) const SECRET: &str = "secret";

/// A table of signatures. The manual's page on security describes its format.
#[derive(Debug, Default)]
pub struct Signatures {
    all: Vec<Signature>,
    patterns: Vec<Pattern>,
    fragments: Vec<table::Fragment>,
    indexes: Box<[OnceLock<Index>; Place::ALL.len()]>,
}

/// One row of the table. Its patterns are indexes into [`Signatures::patterns`].
#[derive(Debug)]
pub(crate) struct Signature {
    pub id: String,
    /// The check that reads its matches.
    pub code: &'static str,
    pub severity: Severity,
    pub message: String,
    places: Vec<Place>,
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
    clauses: Vec<Cow<'static, [u8]>>,
    regex: OnceLock<Regex>,
}

/// What a signature can be applied to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// Free text, as it is written.
    Text,
    /// Free text, folded to one sentence a line.
    Prose,
    /// The source of a web page that is served in place of the file.
    Page,
    Agent,
    Allow,
    Disallow,
    Sitemap,
    /// The value of any other directive.
    Other,
}

/// What is needed to search one place.
#[derive(Debug)]
struct Index {
    /// Indexes into [`Signatures::all`].
    signatures: Vec<usize>,
    prefilter: Prefilter,
    /// Whether one of them needs no literal, and so is run on every text.
    has_unfiltered: bool,
}

impl Place {
    const ALL: [(&str, Self); 8] = [
        ("text", Self::Text),
        ("prose", Self::Prose),
        ("page", Self::Page),
        ("agent", Self::Agent),
        ("allow", Self::Allow),
        ("disallow", Self::Disallow),
        ("sitemap", Self::Sitemap),
        ("other", Self::Other),
    ];
}

impl Signature {
    /// The patterns that must all match.
    fn required(&self) -> impl Iterator<Item = usize> {
        iter::once(self.pattern).chain(self.with.iter().copied())
    }
}

impl Pattern {
    /// A bit for each of its clauses.
    fn bits(&self) -> u8 {
        u8::try_from((1_usize << self.clauses.len()) - 1).unwrap_or(u8::MAX)
    }
}

impl Signatures {
    #[inline]
    fn index(&self, place: Place) -> &Index {
        self.indexes[place as usize].get_or_init(|| self.build_index(place))
    }

    fn build_index(&self, place: Place) -> Index {
        let signatures: Vec<usize> =
            (0..self.all.len()).filter(|&at| self.all[at].places.contains(&place)).collect();
        let applied = || signatures.iter().map(|&at| &self.all[at]);
        let mut patterns: Vec<usize> = applied().flat_map(Signature::required).collect();
        patterns.sort_unstable();
        patterns.dedup();
        let mut prefilter = Prefilter::new();
        for pattern in patterns {
            for (number, literals) in self.patterns[pattern].clauses.iter().enumerate() {
                prefilter.add(ClauseId { pattern, bit: 1 << number }, literals);
            }
        }
        let has_unfiltered =
            applied().any(|it| it.required().all(|at| self.patterns[at].clauses.is_empty()));
        Index { signatures, prefilter, has_unfiltered }
    }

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
