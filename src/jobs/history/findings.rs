//! Follows each finding from snapshot to snapshot, by what `diff` takes for the same finding.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use crate::Report;
use crate::checks::{self, Code, Family, Finding, Severity};
use crate::jobs::diff::findings::{self, identities};

/// A finding, from when it came until it went. The numbers are those of snapshots.
#[derive(Clone, Debug)]
pub struct Occurrence {
    /// As it is in the first snapshot that has it.
    pub finding: Finding,
    /// Its line there.
    pub line: Option<usize>,
    /// Whether it came after the first snapshot of the series.
    pub is_new: bool,
    /// The last snapshot before it that rules out any finding of its code and severity.
    pub last_clean: Option<usize>,
    /// The last one that rules out this very finding. It may have others of the kind.
    pub last_without: Option<usize>,
    pub first_seen: usize,
    pub last_seen: usize,
    /// The first one after it that rules it out.
    pub gone: Option<usize>,
}

/// The part of a snapshot that is known in full, so that it can rule findings out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Coverage {
    Nothing,
    /// The status and the headers.
    Head,
    /// The file, with its head if it has one.
    File,
}

impl Coverage {
    fn includes(self, code: &Code) -> bool {
        self == Self::File || (self == Self::Head && code.family == Family::Http)
    }
}

type Kind = (&'static str, Severity);

/// A finding's kind, and a digest of its evidence.
type Key = (Kind, u64);

/// How a finding relates to the last whole file, by `diff`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Relation {
    /// That file lacks it, or there is no such file.
    Absent,
    /// That file has it, though perhaps on another of its lines.
    Present,
    /// That file has it less often.
    Commoner,
}

/// A finding that has not been seen to go.
#[derive(Default)]
struct Open {
    /// Its occurrences. There is one more each time that it becomes commoner.
    occurrences: Vec<usize>,
    last_seen: usize,
}

#[derive(Default)]
pub(super) struct Tracker<'a> {
    occurrences: Vec<Occurrence>,
    open: HashMap<Key, Open>,
    /// The last whole file, and the keys of its findings.
    baseline: Option<(Report<'a>, HashSet<Key>)>,
    /// For each code, the last snapshot on which its check ran in full.
    last_checked: HashMap<&'static str, usize>,
    /// For each kind, the last such snapshot that had none of it.
    last_clean: HashMap<Kind, usize>,
}

impl<'a> Tracker<'a> {
    /// Takes the next snapshot.
    pub fn add(&mut self, index: usize, report: Report<'a>, coverage: Coverage) {
        let checked = checks::able_to_run(&report.document).filter(|code| coverage.includes(code));
        let checked: HashSet<&str> = checked.map(|code| code.name).collect();
        let keys = keys(&report);
        let present: HashSet<Key> = keys.iter().copied().collect();
        let mut missing = self.take_missing(&checked, &present);

        let relations = self.relations(&report, &keys);
        let mut numbers = report.document.line_numbers();
        for ((finding, key), relation) in report.findings.iter().zip(keys).zip(relations) {
            let mut earlier = self.open.remove(&key);
            if earlier.is_none() && relation == Relation::Present {
                // Lines were reordered, so it carries on from one that had other evidence.
                earlier = missing.get_mut(&key.0).and_then(Vec::pop);
                if earlier.is_none() && !checked.contains(finding.code.name) {
                    continue;
                }
            }
            // A part is not counted, or the next whole file would report the same spread again.
            let has_spread = relation == Relation::Commoner && coverage == Coverage::File;
            let has_come = earlier.is_none();
            let mut open = Open { last_seen: index, ..earlier.unwrap_or_default() };
            if has_come || has_spread {
                let line = finding.span.map(|span| numbers.at(span.start));
                let is_new = index > 0 && relation != Relation::Present;
                open.occurrences.push(self.begin(index, finding, line, is_new));
            }
            self.open.insert(key, open);
        }
        for open in missing.into_values().flatten() {
            self.close(&open, Some(index));
        }

        self.note_checked(index, &checked, &present);
        if coverage == Coverage::File {
            self.baseline = Some((report, present));
        }
    }

    pub fn finish(mut self) -> Vec<Occurrence> {
        for open in std::mem::take(&mut self.open).into_values() {
            self.close(&open, None);
        }
        self.occurrences.sort_by_key(|it| Reverse(it.finding.severity));
        self.occurrences
    }

    /// Removes the open findings that were looked for and not found. The oldest of a kind is last.
    fn take_missing(
        &mut self,
        checked: &HashSet<&str>,
        present: &HashSet<Key>,
    ) -> HashMap<Kind, Vec<Open>> {
        let is_missing =
            |key @ ((code, _), _): &Key| checked.contains(code) && !present.contains(key);
        let mut missing: Vec<_> = self.open.extract_if(|key, _| is_missing(key)).collect();
        missing.sort_by_key(|(_, open)| Reverse(open.occurrences.first().copied()));
        let mut by_kind: HashMap<Kind, Vec<Open>> = HashMap::new();
        for ((kind, _), open) in missing {
            by_kind.entry(kind).or_default().push(open);
        }
        by_kind
    }

    /// One for each finding of `report`.
    fn relations(&self, report: &Report<'_>, keys: &[Key]) -> Vec<Relation> {
        let Some((old, old_keys)) = &self.baseline else {
            return vec![Relation::Absent; keys.len()];
        };
        let added: HashSet<_> =
            findings::new(old, report).into_iter().map(std::ptr::from_ref).collect();
        let relation = |(finding, key): (&Finding, &Key)| {
            // A head can change between two whole files, so only the open findings say what it had.
            if finding.code.family == Family::Http {
                return Relation::Absent;
            }
            match (added.contains(&std::ptr::from_ref(finding)), old_keys.contains(key)) {
                (false, _) => Relation::Present,
                (true, true) => Relation::Commoner,
                (true, false) => Relation::Absent,
            }
        };
        report.findings.iter().zip(keys).map(relation).collect()
    }

    /// Adds an occurrence, and gives its number.
    fn begin(
        &mut self,
        index: usize,
        finding: &Finding,
        line: Option<usize>,
        is_new: bool,
    ) -> usize {
        self.occurrences.push(Occurrence {
            finding: Finding { fixes: Vec::new(), ..finding.clone() },
            line,
            is_new,
            last_clean: self.last_clean.get(&(finding.code.name, finding.severity)).copied(),
            last_without: self.last_checked.get(finding.code.name).copied(),
            first_seen: index,
            last_seen: index,
            gone: None,
        });
        self.occurrences.len() - 1
    }

    fn close(&mut self, open: &Open, gone: Option<usize>) {
        for &index in &open.occurrences {
            let occurrence = &mut self.occurrences[index];
            (occurrence.last_seen, occurrence.gone) = (open.last_seen, gone);
        }
    }

    fn note_checked(
        &mut self,
        index: usize,
        checked: &HashSet<&'static str>,
        present: &HashSet<Key>,
    ) {
        let found: HashSet<Kind> = present.iter().map(|&(kind, _)| kind).collect();
        for &code in checked {
            self.last_checked.insert(code, index);
            let kinds = [Severity::Note, Severity::Warning, Severity::Error].map(|it| (code, it));
            let clean = kinds.into_iter().filter(|kind| !found.contains(kind));
            self.last_clean.extend(clean.map(|kind| (kind, index)));
        }
    }
}

/// One for each finding.
fn keys(report: &Report<'_>) -> Vec<Key> {
    let findings = report.findings.iter().zip(identities(report));
    findings.map(|(finding, (code, digest))| ((code, finding.severity), digest)).collect()
}
