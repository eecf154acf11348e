//! Turns the entries of a table into signatures, and says what is wrong with a user's.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use super::index::{self, Clause, Index, Row};
use super::table::{self, BadSignature, Entry, Field, Table, choose};
use super::{Definitions, Pattern, SECRET, Searcher, Signature, Signatures, compile, literals};
use crate::finder::{Array, Finder, Link, Literal};
use crate::severity::Severity;

pub(super) const BUILT_IN: &str = include_str!("built_in.txt");

/// The build script writes them.
#[expect(clippy::unreadable_literal, reason = "the code is generated")]
static BUILT_IN_INDEXES: [Index; table::Place::ALL.len()] =
    include!(concat!(env!("OUT_DIR"), "/indexes.rs"));

const CODES: [&str; 8] = [
    "signature",
    SECRET,
    "defacement",
    "spam",
    "covert-data",
    "script-code",
    "agent-instructions",
    "sensitive-path",
];
/// The keys of a signature, and whether each may be repeated.
const KEYS: [(&str, bool); 9] = [
    ("code", false),
    ("severity", false),
    ("in", false),
    ("pattern", false),
    ("with", true),
    ("unless", true),
    ("message", false),
    ("match", true),
    ("no-match", true),
];

impl Signatures {
    /// Reads a user's table. Every pattern is compiled, and every example is tried.
    pub fn parse(text: &str) -> Result<Self, BadSignature> {
        let table = Table::parse(text)?;
        check_keys(&table)?;
        let definitions = Definitions::load(&table, |field| {
            let source = table::expand(&field.value, &table.fragments);
            let source = source.map_err(|cause| field.bad_pattern(cause))?;
            // The parser's own message is one line, where that of `Regex` draws the pattern.
            literals::parse(&source).map_err(|cause| field.bad_pattern(&cause))?;
            let regex = compile(&source).map_err(|error| field.bad_pattern(&error.to_string()))?;
            if field.key == "pattern" && regex.is_match(b"") {
                return Err(field.bad_pattern("the pattern matches empty text"));
            }
            Ok(Pattern { source, regex: regex.into() })
        })?;
        let indexes = Array::new(index::of_table(&table)?);
        let signatures = Self { indexes, definitions: definitions.into() };
        table.entries.iter().try_for_each(|entry| signatures.check_examples(entry))?;
        Ok(signatures)
    }

    /// Whether the table has no signature.
    pub fn is_empty(&self) -> bool {
        self.definitions().signatures.is_empty()
    }

    /// The table that comes with the program.
    pub(crate) fn built_in() -> &'static Self {
        static SIGNATURES: Signatures = Signatures {
            indexes: Array::compiled(&BUILT_IN_INDEXES),
            definitions: OnceLock::new(),
        };
        &SIGNATURES
    }

    pub(super) fn definitions(&self) -> &Definitions {
        self.definitions.get_or_init(|| {
            let pattern = |field: &Field<'_>| {
                Ok(Pattern { source: field.value.to_string(), regex: OnceLock::new() })
            };
            let loaded =
                Table::parse(BUILT_IN).and_then(|table| Definitions::load(&table, pattern));
            loaded.expect("a test loads the same table")
        })
    }

    fn check_examples(&self, entry: &Entry<'_>) -> Result<(), BadSignature> {
        let (mut searcher, places) = (Searcher::new(self), entry.places()?);
        for (key, cause) in [("match", "does not match"), ("no-match", "matches")] {
            for example in entry.all(key) {
                let (text, mut matches) = (example.value.replace(r"\n", "\n"), false);
                for &place in &places {
                    searcher.search(place, text.as_bytes(), |found| {
                        matches |= found.signature.id == entry.id;
                    });
                }
                if matches != (key == "match") {
                    let cause = format!("`{}` {cause} this example", entry.id);
                    return Err(BadSignature::new(example.line, cause));
                }
            }
        }
        Ok(())
    }
}

impl Definitions {
    fn load(
        table: &Table<'_>,
        mut new_pattern: impl FnMut(&Field<'_>) -> Result<Pattern, BadSignature>,
    ) -> Result<Self, BadSignature> {
        let (mut signatures, mut patterns, mut known) = (Vec::new(), Vec::new(), HashMap::new());
        for entry in &table.entries {
            let mut patterns_of = |key: &'static str| {
                let mut indexes = Vec::new();
                for field in entry.all(key) {
                    let index = *known.entry((key, &field.value)).or_insert(patterns.len());
                    if index == patterns.len() {
                        patterns.push(new_pattern(field)?);
                    }
                    indexes.push(index);
                }
                Ok(indexes)
            };
            let no_pattern = || BadSignature::new(entry.line, "the signature has no `pattern`");
            let severities = Severity::ALL.map(|severity| (severity.name(), severity));
            signatures.push(Signature {
                id: entry.id.to_owned(),
                code: entry.one_of("code", &CODES.map(|code| (code, code)))?.unwrap_or(CODES[0]),
                severity: entry.one_of("severity", &severities)?.unwrap_or(Severity::Warning),
                message: entry.all("message").map(|field| &*field.value).collect(),

                pattern: patterns_of("pattern")?.pop().ok_or_else(no_pattern)?,
                with: patterns_of("with")?,
                unless: patterns_of("unless")?,
            });
        }
        Ok(Self { signatures, patterns, fragments: table.fragments.clone() })
    }
}

fn check_keys(table: &Table<'_>) -> Result<(), BadSignature> {
    let mut ids = HashSet::new();
    for entry in &table.entries {
        if entry.id.is_empty() || !ids.insert(entry.id) {
            return Err(BadSignature::new(entry.line, "each signature needs an id of its own"));
        }
        let mut keys = HashSet::new();
        for Field { key, value, line } in &entry.fields {
            let may_repeat = choose(key, *line, &KEYS)?;
            if !keys.insert(key) && !may_repeat {
                return Err(BadSignature::new(*line, format!("`{key}` is given twice")));
            }
            if value.is_empty() {
                return Err(BadSignature::new(*line, format!("`{key}` has no value")));
            }
        }
    }
    Ok(())
}
