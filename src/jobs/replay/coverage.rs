//! How much of the logs could be judged, and when that is too little for an answer.

use super::formats::is_blank;
use super::{Entry, Outcome, UserAgent};

/// A replay is incomplete if one line in this many, or more, cannot be judged.
const INCOMPLETE_AT_ONE_IN: usize = 10;

/// What came of reading the logs.
#[derive(Clone, Debug, Default)]
pub struct Lines {
    /// How many lines are requests or did not parse.
    pub count: usize,
    /// How many did not parse.
    pub unparsed: usize,
    /// The first of those.
    pub first_unparsed: Option<Unparsed>,
    /// The logs that could not be read to their end.
    pub failed_logs: Vec<FailedLog>,
}

/// A line in no known format.
#[derive(Clone, Debug)]
pub struct Unparsed {
    /// The path of its log. Not escaped.
    pub source: String,
    /// Its number there.
    pub line: usize,
    /// Its start, escaped.
    pub text: String,
}

/// A log that is missing, cut, damaged, or in no known format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FailedLog {
    /// Its path. Not escaped.
    pub source: String,
    /// What is wrong with it. Not escaped.
    pub cause: String,
}

/// How many of the requests in scope lack each field that a verdict needs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Coverage {
    /// All requests in scope.
    pub requests: usize,
    /// Those whose log does not record the `User-Agent`.
    pub agent_not_logged: usize,
    /// Those whose line does not show which field is the `User-Agent`.
    pub agent_ambiguous: usize,
    /// Those that may have lost a query on which a rule depends.
    pub query_not_logged: usize,
    /// Those that `--host` could not filter, because their line names no host.
    pub host_not_logged: usize,
}

/// What the requests of one log lack. A client may send no `User-Agent` and no query, so that
/// counts against the log only if none of its requests has one.
#[derive(Debug, Default)]
pub(super) struct LogCoverage {
    blank_agents: usize,
    assumed_agents: usize,
    has_agents: bool,
    omitted_queries: usize,
    has_queries: bool,
}

impl LogCoverage {
    pub fn add(&mut self, entry: &Entry<'_>, is_in_scope: bool) {
        if let UserAgent::Logged(value) = &entry.user_agent {
            self.blank_agents += usize::from(is_in_scope && is_blank(value));
            self.has_agents |= !is_blank(value);
        }
        if let UserAgent::Assumed(_) = entry.user_agent {
            self.assumed_agents += usize::from(is_in_scope);
        }
        if entry.may_omit_query {
            self.omitted_queries += usize::from(is_in_scope);
            self.has_queries |= entry.target.contains('?');
        }
    }

    pub fn add_to(self, coverage: &mut Coverage, rules_need_query: bool) {
        if !self.has_agents {
            coverage.agent_not_logged += self.blank_agents;
            coverage.agent_ambiguous += self.assumed_agents;
        }
        if !self.has_queries && rules_need_query {
            coverage.query_not_logged += self.omitted_queries;
        }
    }
}

/// A reason why finding no fault would prove nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap<'a> {
    /// A log was not read to its end.
    FailedLog(&'a FailedLog),
    /// Too many lines did not parse.
    Unparsed,
    /// The period holds no request.
    NothingInPeriod,
    /// The `User-Agent` of too many requests was not found.
    UserAgent,
    /// Too many requests may have lost their query.
    Query,
}

impl Coverage {
    /// How many requests have a `User-Agent` that was not found.
    pub fn agent_not_found(&self) -> usize {
        self.agent_not_logged + self.agent_ambiguous
    }

    /// Whether the logs record no `User-Agent` at all, as in the common format.
    pub fn has_no_agents(&self) -> bool {
        self.requests > 0 && self.agent_not_logged == self.requests
    }
}

/// Every reason why the replay is incomplete. Bait can be judged without a `User-Agent`, so a log
/// that records none is enough if `bait_is_enough`.
pub fn gaps<'a>(lines: &'a Lines, outcome: &Outcome<'_>, bait_is_enough: bool) -> Vec<Gap<'a>> {
    let is_too_many =
        |part: usize, whole: usize| part > 0 && part.saturating_mul(INCOMPLETE_AT_ONE_IN) >= whole;
    let coverage = outcome.coverage;
    let needs_agents = !(bait_is_enough && coverage.has_no_agents());
    let tests = [
        (Gap::Unparsed, is_too_many(lines.unparsed, lines.count)),
        (Gap::NothingInPeriod, coverage.requests == 0),
        (
            Gap::UserAgent,
            needs_agents && is_too_many(coverage.agent_not_found(), coverage.requests),
        ),
        (Gap::Query, is_too_many(coverage.query_not_logged, coverage.requests)),
    ];
    let found = tests.into_iter().filter_map(|(gap, applies)| applies.then_some(gap));
    lines.failed_logs.iter().map(Gap::FailedLog).chain(found).collect()
}
