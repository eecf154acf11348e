//! Sitemaps and other records that only one of the files has.

use std::collections::{BTreeSet, HashSet};

use percent_encoding::{AsciiSet, percent_encode};

use crate::document::{Directive, Document, Status};
use crate::parser::{Key, SIZE_LIMIT};
use crate::{escape, words};

/// The keys that hold for the whole site, wherever they stand. Any other belongs to its group.
pub(crate) const SITE_WIDE: [&str; 4] = ["sitemap", "host", "clean-param", "license"];

/// How many agents are named as the owners of a record.
const NAMED_AGENTS: usize = 8;

/// The records that were added and removed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Delta {
    /// Those that only the old file has, in its order.
    pub removed: Vec<Record>,
    /// Those that only the new file has, in its order.
    pub added: Vec<Record>,
}

/// A record that is neither an agent nor a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// Its canonical key.
    pub key: String,
    /// Its value, with all but ASCII percent-encoded. Not escaped.
    pub value: String,
    /// The agents that it follows, unless it holds for the whole site. Escaped.
    pub agents: Option<String>,
    /// The number of its line.
    pub line: usize,
}

impl Delta {
    /// Whether nothing was added or removed.
    pub fn is_empty(&self) -> bool {
        self.removed.is_empty() && self.added.is_empty()
    }

    fn new(old: &[Record], new: &[Record]) -> Self {
        Self { removed: only_in(old, new), added: only_in(new, old) }
    }
}

/// The change in the sitemaps, and in all other records.
pub(super) fn compare(old: &Document<'_>, new: &Document<'_>) -> (Delta, Delta) {
    let (old, new) = (records(old), records(new));
    (Delta::new(&old.0, &new.0), Delta::new(&old.1, &new.1))
}

fn only_in(own: &[Record], other: &[Record]) -> Vec<Record> {
    fn meaning(record: &Record) -> (&str, &str, Option<&str>) {
        (&record.key, &record.value, record.agents.as_deref())
    }
    let mut seen: HashSet<_> = other.iter().map(meaning).collect();
    own.iter().filter(|record| seen.insert(meaning(record))).cloned().collect()
}

/// The sitemaps and the other records, as far as Google reads.
fn records(document: &Document<'_>) -> (Vec<Record>, Vec<Record>) {
    let is_read = |it: &Directive<'_>| matches!(it.status, Status::Live | Status::Unsupported);
    let end = if document.is_served() { SIZE_LIMIT } else { 0 };
    let directives = document.directives_before(end).filter(is_read);
    let (mut records, mut run, mut owners) = (Vec::new(), BTreeSet::new(), None);
    for directive in directives {
        if directive.key == Key::UserAgent {
            run.insert(directive.value.to_ascii_lowercase());
            continue;
        }
        if !run.is_empty() {
            owners = Some(name_all(&std::mem::take(&mut run)));
        }
        if !directive.key.is_rule() && !directive.value.is_empty() {
            let key = directive.name().into_owned();
            let agents = owners.clone().filter(|_| !SITE_WIDE.contains(&&*key));
            let value = percent_encode(directive.value, &AsciiSet::EMPTY).to_string();
            records.push(Record { key, value, agents, line: directive.line });
        }
    }
    records.into_iter().partition(|record| record.key == Key::Sitemap.name())
}

fn name_all(agents: &BTreeSet<Vec<u8>>) -> String {
    let named = agents.iter().take(NAMED_AGENTS).map(|name| escape::excerpt(name, 30).to_string());
    let others = agents.len().saturating_sub(NAMED_AGENTS);
    words::list(named.chain((others > 0).then(|| words::count(others, "other").to_string())))
}
