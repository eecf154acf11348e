//! The history of a site, as text and as JSON.

mod json;
mod text;

use super::Origin;
use super::diff::Comparison;
use crate::document::Stamp;
use crate::jobs::diff::diff;
use crate::jobs::history::{Order, Snapshot, Timeline};
use crate::limits::Limits;
use crate::words;

pub use text::Totals;

/// A timeline, and the limits within which its changes are worked out as they are written.
#[derive(Clone, Copy, Debug)]
pub struct History<'a> {
    pub timeline: &'a Timeline<'a>,
    pub limits: Limits,
    /// How many inputs and records could not be read. Any may belong to this site.
    pub unreadable: usize,
}

impl History<'_> {
    fn snapshot(&self, index: usize) -> &Snapshot {
        self.timeline.series.snapshots[index]
    }

    /// Gives `write` the difference between two snapshots.
    fn compare<T>(&self, old: usize, new: usize, write: impl FnOnce(Comparison<'_>) -> T) -> T {
        let (old, new) = (self.snapshot(old), self.snapshot(new));
        let (before, after) = (old.analyze(self.limits), new.analyze(self.limits));
        let diff = &diff(&before, &after);
        write(Comparison {
            old: (&old.source, &before),
            new: (&new.source, &after),
            diff,
            flips: None,
        })
    }

    /// What the order of the snapshots rests on.
    fn order(&self) -> String {
        let series = &self.timeline.series;
        let Order { untimed, tied } = series.order;
        if untimed == series.snapshots.len() {
            return "in the order given".to_owned();
        }
        let exceptions = [(untimed, "with no time"), (tied, "with the time of the one before")];
        let exceptions = exceptions.into_iter().filter(|&(count, _)| count > 0);
        match words::list(exceptions.map(|(count, why)| format!("{} {why}", words::number(count))))
        {
            none if none.is_empty() => "by time".to_owned(),
            exceptions => format!("by time, but in the order given for {exceptions}"),
        }
    }
}

fn origin(snapshot: &Snapshot) -> Origin<'_> {
    let archive = snapshot.archive.as_ref().map(|(name, offset)| (name.as_str(), *offset));
    Origin { source: &snapshot.source, archive }
}

fn stamp(snapshot: &Snapshot) -> Stamp {
    Stamp::new(&snapshot.body, snapshot.response.as_ref())
}
