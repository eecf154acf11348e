//! Follows each finding from snapshot to snapshot, by what `diff` takes for the same finding.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use crate::Report;
use crate::checks::{Family, Finding, Severity};
use crate::jobs::diff::findings::{self, identity};

/// A finding, from when it came until it went. The numbers are those of snapshots.
#[derive(Clone, Debug)]
pub struct Occurrence {
    /// As it is in the first snapshot that has it.
    pub finding: Finding,
    /// Its line there.
    pub line: Option<usize>,
    /// Whether it came after the first snapshot of the series.
    pub is_new: bool,
    /// The last whole file before it with no finding of its code and severity.
    pub last_clean: Option<usize>,
    /// The last whole file before it, which may have other findings of the kind.
    pub last_without: Option<usize>,
    pub first_seen: usize,
    pub last_seen: usize,
    /// The first whole file after it.
    pub gone: Option<usize>,
}

type Kind = (&'static str, Severity);

/// A finding's kind, and a digest of its evidence.
type Key = (Kind, u64);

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
    /// The last whole file.
    baseline: Option<(usize, Report<'a>)>,
    /// For each kind that the baseline has, the last whole file that had none of it.
    last_clean: HashMap<Kind, Option<usize>>,
}

impl<'a> Tracker<'a> {
    /// Takes a whole file, which shows what is gone too.
    pub fn add_whole(&mut self, index: usize, report: Report<'a>) {
        let present: HashSet<Key> = report.findings.iter().map(|it| key(&report, it)).collect();
        let mut missing: Vec<_> = self.open.extract_if(|key, _| !present.contains(key)).collect();
        missing.sort_by_key(|(_, open)| Reverse(open.occurrences.first().copied()));
        let mut missing_by_kind: HashMap<Kind, Vec<Open>> = HashMap::new();
        for ((kind, _), open) in missing {
            missing_by_kind.entry(kind).or_default().push(open);
        }
        self.add(index, &report, |kind| missing_by_kind.get_mut(&kind)?.pop());
        for open in missing_by_kind.into_values().flatten() {
            self.close(&open, Some(index));
        }
        let kinds = present.into_iter().map(|(kind, _)| (kind, self.last_clean(kind)));
        self.last_clean = kinds.collect();
        self.baseline = Some((index, report));
    }

    /// Takes an error response, or a file that was not searched to its end.
    pub fn add_part(&mut self, index: usize, report: &Report<'_>) {
        self.add(index, report, |_| None);
    }

    /// Takes a capture that failed. Its findings about HTTP are about that failure, not the site.
    pub fn add_doubtful(&mut self, index: usize, mut report: Report<'_>) {
        report.retain(|code| code.family != Family::Http);
        self.add_part(index, &report);
    }

    pub fn finish(mut self) -> Vec<Occurrence> {
        for open in std::mem::take(&mut self.open).into_values() {
            self.close(&open, None);
        }
        self.occurrences.sort_by_key(|it| Reverse(it.finding.severity));
        self.occurrences
    }

    /// A finding that is not new may have other evidence than before, if lines were reordered.
    /// It then carries on from one of its kind that `take_missing` gives.
    fn add(
        &mut self,
        index: usize,
        report: &Report<'_>,
        mut take_missing: impl FnMut(Kind) -> Option<Open>,
    ) {
        let last_without = self.baseline.as_ref().map(|&(index, _)| index);
        let new: HashSet<Key> = match &self.baseline {
            Some((_, old)) => findings::new(old, report).iter().map(|it| key(report, it)).collect(),
            None => report.findings.iter().map(|it| key(report, it)).collect(),
        };
        let mut numbers = report.document.line_numbers();
        for finding in &report.findings {
            let key @ (kind, _) = key(report, finding);
            let (is_new, last_clean) = (new.contains(&key), self.last_clean(kind));
            let carried_on = || if is_new { None } else { take_missing(kind) };
            let mut open = self.open.remove(&key).or_else(carried_on).unwrap_or_default();
            let came = open.occurrences.last().map(|&last| self.occurrences[last].first_seen);
            if came.is_none() || (is_new && came <= last_without) {
                open.occurrences.push(self.occurrences.len());
                self.occurrences.push(Occurrence {
                    finding: Finding { fixes: Vec::new(), ..finding.clone() },
                    line: finding.span.map(|span| numbers.at(span.start)),
                    is_new: is_new && index > 0,
                    last_clean,
                    last_without,
                    first_seen: index,
                    last_seen: index,
                    gone: None,
                });
            }
            self.open.insert(key, Open { last_seen: index, ..open });
        }
    }

    fn last_clean(&self, kind: Kind) -> Option<usize> {
        let baseline = self.baseline.as_ref().map(|&(index, _)| index);
        self.last_clean.get(&kind).copied().unwrap_or(baseline)
    }

    fn close(&mut self, open: &Open, gone: Option<usize>) {
        for &index in &open.occurrences {
            let occurrence = &mut self.occurrences[index];
            (occurrence.last_seen, occurrence.gone) = (open.last_seen, gone);
        }
    }
}

fn key(report: &Report<'_>, finding: &Finding) -> Key {
    let (code, digest) = identity(report, finding);
    ((code, finding.severity), digest)
}
