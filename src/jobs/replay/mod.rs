//! Who obeyed the file: its rules, replayed over the lines of an access log.
//!
//! ```
//! use robotscope::jobs::replay::{Entry, Replay, Scope};
//! use robotscope::parser::GOOGLE;
//! use robotscope::policy::{Circumstances, Policy};
//!
//! let policy = Policy::parse(&GOOGLE, b"User-agent: *\nDisallow: /drafts/\n");
//! let mut replay = Replay::new(&policy, Circumstances::default(), Scope::default())?;
//! let line = br#"192.0.2.1 - - [01/Oct/2026:09:00:00 +0000] "GET /drafts/a HTTP/1.1" 200 5 "-" "GPTBot/1.2""#;
//! replay.add(&Entry::parse(line).unwrap())?;
//! assert_eq!(replay.finish()?.clients[0].violations(), 1);
//! # Ok::<(), robotscope::jobs::replay::Error>(())
//! ```

mod agents;
mod client;
mod coverage;
mod entry;
mod evidence;
mod formats;
mod identity;
mod time;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::mem;
use std::rc::Rc;

pub use agents::{Agent, MAX_NAMES, OTHERS};
pub use client::{Client, Example, Tally};
pub use coverage::{Coverage, FailedLog, Gap, Lines, Unparsed, gaps};
pub use entry::{Address, Entry, UserAgent};
pub use evidence::{Evidence, Identity};
pub use formats::{Line, LogParser};
pub use identity::{Claim, Ranges, RangesError, Verifier};
pub use time::{Bound, Period, Time};

use self::agents::AgentTable;
use self::coverage::LogCoverage;
use crate::escape::quoted;
use crate::policy::equivalence::with_origin;
use crate::policy::url::{NotAUrl, request_target};
use crate::policy::{Circumstances, Policy, Rule, Verdict, Visit};

/// Which requests count, and what to watch for.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// When the rules applied.
    pub period: Period,
    /// The virtual hosts that serve the file, or `*` for all. Needed if the log names several.
    pub hosts: Vec<String>,
    /// Paths that only the file mentions. What is below one is bait too.
    pub baits: Vec<String>,
}

/// Why a replay would give a wrong answer.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The period ends before it starts.
    #[error("--since is later than --until")]
    Backwards,
    /// A bait is no path.
    #[error("the bait {0}")]
    BaitIsNoPath(#[from] NotAUrl),
    /// The file disallows this bait for nobody.
    #[error("the file does not disallow the bait {}, so a request for it shows nothing", quoted(.0))]
    BaitIsAllowed(String),
    /// The log names these two hosts, and none was chosen.
    #[error(
        "the log has requests for both {} and {}, and a robots.txt covers one host; \
         choose with --host, or give --host '*' if they all serve this file",
        quoted(.0), quoted(.1)
    )]
    SeveralHosts(String, String),
    /// The log has no chosen host, but has this one.
    #[error("no request is for a host that --host names; the log's first is {}", quoted(.0))]
    NoSuchHost(String),
}

/// What a replay found.
#[derive(Debug, Default)]
pub struct Outcome<'p> {
    /// Every name at every address, worst first.
    pub clients: Vec<Client<'p>>,
    /// The earliest and the latest request that counted.
    pub span: Option<(Time, Time)>,
    /// How many requests were outside the period.
    pub other_times: usize,
    /// How many were for other hosts.
    pub other_hosts: usize,
    /// How many of the rest lack a field.
    pub coverage: Coverage,
}

/// A replay in progress. Its memory grows with the number of clients, not of lines.
#[derive(Debug)]
pub struct Replay<'p> {
    scope: Scope,
    agents: AgentTable<'p>,
    tallies: HashMap<(usize, Address), Tally<'p>>,
    first_host: Option<String>,
    /// Whether a query can change the verdict for a path.
    rules_need_query: bool,
    current_log: LogCoverage,
    outcome: Outcome<'p>,
}

impl<'p> Replay<'p> {
    /// Starts a replay, if the scope is valid.
    pub fn new(
        policy: &'p Policy<'p>,
        circumstances: Circumstances,
        mut scope: Scope,
    ) -> Result<Self, Error> {
        if scope.period.is_backwards() {
            return Err(Error::Backwards);
        }
        for bait in &mut scope.baits {
            *bait = request_target(bait)?.into_owned();
            if !is_disallowed_for_anyone(policy, circumstances, bait) {
                return Err(Error::BaitIsAllowed(bait.clone()));
            }
        }
        let needs_query = |rule: &Rule<'_>| rule.pattern.iter().any(|byte| b"?=&$".contains(byte));
        Ok(Self {
            scope,
            agents: AgentTable::new(policy, circumstances),
            tallies: HashMap::new(),
            first_host: None,
            rules_need_query: policy.rules.iter().any(needs_query),
            current_log: LogCoverage::default(),
            outcome: Outcome::default(),
        })
    }

    /// Judges the crawlers that are known to run the parser of `policy` by that. Call it first.
    pub fn use_own_parser(&mut self, policy: &'p Policy<'p>, circumstances: Circumstances) {
        self.agents.own_parser = Some((policy, circumstances));
    }

    /// Adds the next request.
    pub fn add(&mut self, entry: &Entry<'_>) -> Result<(), Error> {
        let is_for_host = entry.host.as_deref().map_or(Ok(true), |host| self.covers(host))?;
        let is_in_scope = is_for_host && self.scope.period.contains(entry.time);
        self.current_log.add(entry, is_in_scope);
        if is_in_scope {
            let (first, last) = self.outcome.span.unwrap_or((entry.time, entry.time));
            self.outcome.span = Some((first.min(entry.time), last.max(entry.time)));
            self.count_missing_fields(entry);
            let index = self.agents.index_of(entry.user_agent.as_bytes());
            let tally = self.tallies.entry((index, entry.address.clone())).or_default();
            let (agent, visit) = &self.agents.rows[index];
            tally.add(entry, agent.kind, visit, &self.scope.baits);
        } else if is_for_host {
            self.outcome.other_times += 1;
        } else {
            self.outcome.other_hosts += 1;
        }
        Ok(())
    }

    /// Marks the end of one log among several, since each may record other fields.
    pub fn end_log(&mut self) {
        mem::take(&mut self.current_log).add_to(&mut self.outcome.coverage, self.rules_need_query);
    }

    /// Ends the replay. It is an error if every request was for another host.
    pub fn finish(mut self) -> Result<Outcome<'p>, Error> {
        self.end_log();
        let Self { agents, tallies, first_host, outcome, .. } = self;
        if let Some(host) = first_host.filter(|_| tallies.is_empty() && outcome.other_times == 0) {
            return Err(Error::NoSuchHost(host));
        }
        let client = |((index, address), tally): ((usize, _), _)| Client {
            agent: Rc::clone(&agents.rows[index].0),
            address,
            tally,
            evidence: None,
        };
        let mut clients: Vec<_> = tallies.into_iter().map(client).collect();
        let severity =
            |c: &Client<'_>| Reverse((c.violations(), c.tally.bait_hits, c.tally.requests));
        clients.sort_unstable_by(|a, b| {
            let order = |c| (severity(c), &c.agent.name, c.agent.kind, &c.address);
            order(a).cmp(&order(b))
        });
        Ok(Outcome { clients, ..outcome })
    }

    fn count_missing_fields(&mut self, entry: &Entry<'_>) {
        let coverage = &mut self.outcome.coverage;
        coverage.requests += 1;
        match entry.user_agent {
            UserAgent::Logged(_) | UserAgent::Assumed(_) => {}
            UserAgent::NotLogged => coverage.agent_not_logged += 1,
            UserAgent::Ambiguous => coverage.agent_ambiguous += 1,
        }
        if entry.host.is_none() && self.scope.hosts.iter().any(|host| host != "*") {
            coverage.host_not_logged += 1;
        }
    }

    fn covers(&mut self, host: &str) -> Result<bool, Error> {
        let first = self.first_host.get_or_insert_with(|| host.to_owned());
        match self.scope.hosts.as_slice() {
            [] if first.eq_ignore_ascii_case(host) => Ok(true),
            [] => Err(Error::SeveralHosts(first.clone(), host.to_owned())),
            hosts => Ok(hosts.iter().any(|it| it == "*" || it.eq_ignore_ascii_case(host))),
        }
    }
}

fn is_disallowed_for_anyone(policy: &Policy<'_>, circumstances: Circumstances, path: &str) -> bool {
    // `Visit::new` reads every name in the file, so try only the groups that disallow the path.
    let url = with_origin(path);
    let disallows = |index| policy.select_group(index).decide(&url).verdict == Verdict::Disallow;
    let groups = policy.groups.iter().enumerate().filter(|&(index, _)| disallows(index));
    let names = groups.flat_map(|(_, group)| policy.agents_of(group)).map(|agent| agent.name);
    names.chain([&b"*"[..]]).any(|name| {
        let visit = Visit::new(policy, &String::from_utf8_lossy(name), circumstances);
        visit.ask(path).is_ok_and(|answer| answer.verdict == Verdict::Disallow)
    })
}
