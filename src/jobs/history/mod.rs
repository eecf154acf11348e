//! How a file changed over many snapshots, and when each finding came and went.
//!
//! Any snapshot can show that a finding was there. Only one on which its check ran in full can
//! show that it was not, and only a whole file can show that the rules had changed.

mod findings;
mod series;
mod serving;

use std::sync::{Arc, OnceLock};

pub use findings::Occurrence;
pub use series::{Order, Series};
pub use serving::ServingChange;

use self::findings::Coverage;
use super::check::Obstacle;
use crate::Report;
use crate::checks::{Family, Severity};
use crate::http::Response;
use crate::limits::Limits;

/// The file at one time.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// Its path or URL. Not escaped.
    pub source: String,
    /// The archive that held it, and its offset there.
    pub archive: Option<(String, u64)>,
    /// Most snapshots are the same as others, so they may share this.
    pub body: Arc<[u8]>,
    pub response: Option<Response>,
    /// The body with its secrets masked, once a report needs that.
    pub masked: OnceLock<Vec<u8>>,
}

impl Snapshot {
    pub fn analyze(&self, limits: Limits) -> Report<'_> {
        self.analyze_with(None, limits)
    }

    /// The same, with an `assumed` response in place of its own.
    fn analyze_with<'a>(&'a self, assumed: Option<&'a Response>, limits: Limits) -> Report<'a> {
        Report::new(&self.body, assumed.or(self.response.as_ref()), limits).masked(&self.masked)
    }
}

/// The history of one site. Its indices count the snapshots of the series.
#[derive(Debug)]
pub struct Timeline<'a> {
    pub series: Series<'a>,
    /// One for each snapshot.
    pub entries: Vec<Entry>,
    /// The findings, worst first and then as they came.
    pub occurrences: Vec<Occurrence>,
}

/// What one snapshot shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub state: State,
    /// How it was served otherwise than before.
    pub serving: Vec<ServingChange>,
    /// Whether a search stopped early, so that it may have more findings.
    pub is_partial: bool,
}

/// How a snapshot relates to the last whole file before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum State {
    /// There is none; this is the first, and the sentence says what it is.
    First(String),
    /// It has the same bytes as that one.
    Same(usize),
    /// It has other bytes than that one.
    Changed(usize),
    /// The server gave no file, with the effect that the sentence says.
    NoFile(String),
    /// What crawlers got is not known, for this reason.
    Unknown(String),
}

impl<'a> Timeline<'a> {
    /// Analyses each snapshot once, and holds two reports at a time.
    pub fn new(series: Series<'a>, limits: Limits, trusts_status: bool) -> Self {
        let assumed = series.assumed_responses();
        let (mut entries, mut tracker) = (Vec::new(), findings::Tracker::default());
        let mut last_serving = serving::Serving::default();
        let mut last_file: Option<(usize, &[u8])> = None;
        for (index, snapshot) in series.snapshots.iter().enumerate() {
            let mut report = snapshot.analyze_with(assumed[index].as_ref(), limits);
            let state = without_file(&report, trusts_status).unwrap_or_else(|| {
                match last_file.replace((index, &snapshot.body)) {
                    None => State::First(report.headline()),
                    Some((last, body)) if *body == *snapshot.body => State::Same(last),
                    Some((last, _)) => State::Changed(last),
                }
            });
            let is_file = !matches!(state, State::NoFile(_) | State::Unknown(_));
            let is_partial = is_file && !report.is_exhaustive();
            let mut serving = Vec::new();
            if matches!(state, State::Unknown(_)) {
                // These are about the capture that failed, not about the site.
                report.retain(|code| code.family != Family::Http);
                tracker.add(index, report, Coverage::Nothing);
            } else {
                serving = last_serving.update(snapshot.response.as_ref(), is_file);
                let is_whole = is_file && !is_partial;
                tracker.add(index, report, if is_whole { Coverage::File } else { Coverage::Head });
            }
            entries.push(Entry { state, serving, is_partial });
        }
        let occurrences = tracker.finish();
        Self { series, entries, occurrences }
    }

    /// How many errors came after the first snapshot, or else were there in it.
    pub fn errors(&self, are_new: bool) -> usize {
        let errors = self.occurrences.iter().filter(|it| it.finding.severity == Severity::Error);
        errors.filter(|it| it.is_new == are_new).count()
    }

    /// How many snapshots may hide an error.
    pub fn doubtful(&self) -> usize {
        self.entries.iter().filter(|entry| entry.is_doubtful()).count()
    }
}

impl Entry {
    /// Whether the bytes changed, or how they are served.
    pub fn is_change(&self) -> bool {
        matches!(self.state, State::Changed(_)) || !self.serving.is_empty()
    }

    pub fn is_doubtful(&self) -> bool {
        self.is_partial || matches!(self.state, State::Unknown(_))
    }
}

/// The state of a snapshot that is not a whole file.
fn without_file(report: &Report<'_>, trusts_status: bool) -> Option<State> {
    let document = &report.document;
    let response = document.response?;
    match Obstacle::first(document.policy.profile, response, document.body, &[], trusts_status) {
        Some(obstacle @ Obstacle::Elsewhere(_)) => {
            let target = response.next_url().map(|url| format!("; it redirects to {url}"));
            Some(State::Unknown(format!("{obstacle}{}", target.unwrap_or_default())))
        }
        Some(obstacle) => Some(State::Unknown(obstacle.to_string())),
        None if document.is_served() => None,
        None => {
            let summary = report.summary();
            Some(State::NoFile(format!("{} Crawlers: {}.", summary.headline, summary.crawlers)))
        }
    }
}
