//! Turns the entries of a table into signatures, and says what is wrong with a user's.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::{LazyLock, OnceLock};

use super::table::{self, BadSignature, Entry, Field, Table};
use super::{Pattern, Place, SECRET, Searcher, Signature, Signatures, compile, literals};
use crate::severity::Severity;
use crate::words;

pub(super) const BUILT_IN: &str = include_str!("built_in.txt");

/// The clauses of each built-in pattern, by its line. The build script writes them.
static CLAUSES: &[(usize, &[&[u8]])] = include!(concat!(env!("OUT_DIR"), "/clauses.rs"));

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
        let signatures = Self::load(&table, |field| {
            let bad =
                |cause: String| BadSignature::new(field.line, format!("bad pattern: {cause}"));
            let source = table::expand(&field.value, &table.fragments);
            let source = source.map_err(|cause| bad(cause.to_owned()))?;
            let clauses = literals::clauses(&source).map_err(bad)?;
            let regex = compile(&source).map_err(|error| bad(error.to_string()))?;
            if field.key == "pattern" && regex.is_match(b"") {
                return Err(bad("the pattern matches empty text".to_owned()));
            }
            let clauses = clauses.into_iter().map(Cow::Owned).collect();
            Ok(Pattern { source, clauses, regex: regex.into() })
        })?;
        for (entry, signature) in table.entries.iter().zip(&signatures.all) {
            signatures.check_examples(entry, signature)?;
        }
        Ok(signatures)
    }

    /// Whether the table has no signature.
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// The table that comes with the program.
    pub(crate) fn built_in() -> &'static Self {
        static LOADED: LazyLock<Signatures> = LazyLock::new(|| {
            let pattern = |field: &Field<'_>| {
                let row = CLAUSES.binary_search_by_key(&field.line, |&(line, _)| line);
                let clauses = row.map_or(&[][..], |row| CLAUSES[row].1);
                let clauses = clauses.iter().copied().map(Cow::Borrowed).collect();
                Ok(Pattern { source: field.value.to_string(), clauses, regex: OnceLock::new() })
            };
            let loaded = Table::parse(BUILT_IN).and_then(|table| Signatures::load(&table, pattern));
            loaded.expect("a test loads the same table")
        });
        &LOADED
    }

    fn load(
        table: &Table<'_>,
        mut new_pattern: impl FnMut(&Field<'_>) -> Result<Pattern, BadSignature>,
    ) -> Result<Self, BadSignature> {
        let (mut all, mut patterns, mut known) = (Vec::new(), Vec::new(), HashMap::new());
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
            all.push(Signature {
                id: entry.id.to_owned(),
                code: entry.one_of("code", &CODES.map(|code| (code, code)))?.unwrap_or(CODES[0]),
                severity: entry.one_of("severity", &severities)?.unwrap_or(Severity::Warning),
                message: entry.all("message").map(|field| &*field.value).collect(),
                places: entry.places()?,
                pattern: patterns_of("pattern")?.pop().ok_or_else(no_pattern)?,
                with: patterns_of("with")?,
                unless: patterns_of("unless")?,
            });
        }
        Ok(Self { all, patterns, fragments: table.fragments.clone(), ..Self::default() })
    }

    fn check_examples(&self, entry: &Entry<'_>, signature: &Signature) -> Result<(), BadSignature> {
        let mut searcher = Searcher::new(self);
        for (key, cause) in [("match", "does not match"), ("no-match", "matches")] {
            for example in entry.all(key) {
                let (text, mut matches) = (example.value.replace(r"\n", "\n"), false);
                for &place in &signature.places {
                    searcher.search(place, text.as_bytes(), |found| {
                        matches |= found.signature.id == signature.id;
                    });
                }
                if matches != (key == "match") {
                    let cause = format!("`{}` {cause} this example", signature.id);
                    return Err(BadSignature::new(example.line, cause));
                }
            }
        }
        Ok(())
    }
}

impl Entry<'_> {
    fn all(&self, key: &str) -> impl Iterator<Item = &Field<'_>> {
        self.fields.iter().filter(move |field| field.key == key)
    }

    fn one_of<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>, BadSignature> {
        self.all(key).next().map(|field| choose(&field.value, field.line, choices)).transpose()
    }

    /// Without `in`, a signature applies to all that is written in the file.
    fn places(&self) -> Result<Vec<Place>, BadSignature> {
        let Some(field) = self.all("in").next() else {
            let places = Place::ALL.into_iter().map(|(_, place)| place);
            return Ok(places.filter(|&place| place != Place::Prose).collect());
        };
        let names = field.value.split([' ', ',']).filter(|name| !name.is_empty());
        names.map(|name| choose(name, field.line, &Place::ALL)).collect()
    }
}

fn choose<T: Copy>(name: &str, line: usize, choices: &[(&str, T)]) -> Result<T, BadSignature> {
    let chosen = choices.iter().find(|(known, _)| *known == name).map(|&(_, choice)| choice);
    chosen.ok_or_else(|| {
        let known = words::list(choices.iter().map(|(known, _)| format!("`{known}`")));
        BadSignature::new(line, format!("`{name}` is not one of {known}"))
    })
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
