//! A history as one JSON object.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::{History, origin, stamp};
use crate::document::{Stamp, VERSION};
use crate::jobs::history::{Occurrence, ServingChange, State};
use crate::report::json;
use crate::view::json::Streamed;

#[derive(Serialize)]
struct HistoryJson<'a, Snapshots, Findings> {
    schema: u32,
    version: &'static str,
    site: Option<&'a str>,
    untimed: usize,
    tied: usize,
    new_errors: usize,
    complete: bool,
    snapshots: Snapshots,
    findings: Findings,
}

/// Which snapshot is meant.
#[derive(Serialize)]
struct ReferenceJson<'a> {
    index: usize,
    source: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    archive: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    offset: Option<u64>,
    #[serde(flatten)]
    stamp: &'a Stamp,
}

#[derive(Serialize)]
struct SnapshotJson<'a> {
    #[serde(flatten)]
    reference: ReferenceJson<'a>,
    status: Option<u16>,
    state: &'static str,
    reason: Option<&'a str>,
    serving: Vec<ServingJson<'a>>,
    exhaustive: bool,
    compared_with: Option<usize>,
    diff: Option<ChangeJson<'a>>,
}

#[derive(Serialize)]
struct ServingJson<'a> {
    what: &'static str,
    old: &'a str,
    new: &'a str,
}

/// The object of `diff` for two snapshots.
struct ChangeJson<'a> {
    history: &'a History<'a>,
    old: usize,
    new: usize,
}

impl Serialize for ChangeJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.history.compare(self.old, self.new, |comparison| comparison.serialize(serializer))
    }
}

#[derive(Serialize)]
struct FindingJson<'a> {
    code: &'static str,
    severity: &'static str,
    message: &'a str,
    line: Option<usize>,
    start: Option<usize>,
    end: Option<usize>,
    new: bool,
    last_clean: Option<ReferenceJson<'a>>,
    last_without: Option<ReferenceJson<'a>>,
    first_seen: ReferenceJson<'a>,
    last_seen: ReferenceJson<'a>,
    gone: Option<ReferenceJson<'a>>,
}

impl History<'_> {
    /// Writes one object. Each difference is worked out as it is written.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let (timeline, series) = (self.timeline, &self.timeline.series);
        let stamps: Vec<Stamp> = series.snapshots.iter().copied().map(stamp).collect();
        let snapshots = (0..stamps.len()).map(|index| self.snapshot_json(index, &stamps));
        let findings = timeline.occurrences.iter().map(|it| self.finding_json(it, &stamps));
        let object = HistoryJson {
            schema: 1,
            version: VERSION,
            site: series.site.as_deref(),
            untimed: series.order.untimed,
            tied: series.order.tied,
            new_errors: timeline.errors(true),
            complete: timeline.doubtful() + self.unreadable == 0,
            snapshots: Streamed::new(snapshots),
            findings: Streamed::new(findings),
        };
        json::write_line(out, &object)
    }

    fn snapshot_json<'a>(&'a self, index: usize, stamps: &'a [Stamp]) -> SnapshotJson<'a> {
        let entry = &self.timeline.entries[index];
        let (state, reason, compared_with) = match &entry.state {
            State::First(_) => ("first", None, None),
            State::Same(old) => ("same", None, Some(*old)),
            State::Changed(old) => ("changed", None, Some(*old)),
            State::NoFile(effect) => ("no-file", Some(effect.as_str()), None),
            State::Unknown(why) => ("unknown", Some(why.as_str()), None),
        };
        let changed_from = compared_with.filter(|_| matches!(entry.state, State::Changed(_)));
        SnapshotJson {
            reference: self.reference(index, stamps),
            status: self.snapshot(index).response.as_ref().map(|response| response.status),
            state,
            reason,
            serving: entry
                .serving
                .iter()
                .map(|ServingChange { what, old, new }| ServingJson { what, old, new })
                .collect(),
            exhaustive: !entry.is_doubtful(),
            compared_with,
            diff: changed_from.map(|old| ChangeJson { history: self, old, new: index }),
        }
    }

    fn finding_json<'a>(&'a self, it: &'a Occurrence, stamps: &'a [Stamp]) -> FindingJson<'a> {
        let reference = |index| self.reference(index, stamps);
        FindingJson {
            code: it.finding.code.name,
            severity: it.finding.severity.name(),
            message: &it.finding.message,
            line: it.line,
            start: it.finding.span.map(|span| span.start),
            end: it.finding.span.map(|span| span.end),
            new: it.is_new,
            last_clean: it.last_clean.map(reference),
            last_without: it.last_without.map(reference),
            first_seen: reference(it.first_seen),
            last_seen: reference(it.last_seen),
            gone: it.gone.map(reference),
        }
    }

    fn reference<'a>(&'a self, index: usize, stamps: &'a [Stamp]) -> ReferenceJson<'a> {
        let origin = origin(self.snapshot(index));
        let (archive, offset) = origin.archive.unzip();
        ReferenceJson { index, source: origin.source, archive, offset, stamp: &stamps[index] }
    }
}
