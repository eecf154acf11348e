//! What one name did from one address.

use std::rc::Rc;

use super::{Address, Agent, Entry, Evidence, Identity, Time};
use crate::escape;
use crate::http::urls;
use crate::policy::crawlers::CallerKind;
use crate::policy::url::{is_robots_txt, request_target};
use crate::policy::{Basis, Rule, Verdict, Visit};

/// How many URLs are kept for a client, and how many characters of each.
const EXAMPLES: usize = 3;
const EXAMPLE_LENGTH: usize = 200;

/// A name at an address.
#[derive(Debug)]
pub struct Client<'p> {
    /// What it calls itself.
    pub agent: Rc<Agent>,
    /// Where its requests came from.
    pub address: Address,
    /// What it asked for.
    pub tally: Tally<'p>,
    /// What a check of its identity found, if there was one.
    pub evidence: Option<Evidence>,
}

/// The requests of a client.
#[derive(Debug, Default)]
pub struct Tally<'p> {
    /// All of them.
    pub requests: usize,
    /// Those for `/robots.txt`.
    pub robots_txt: usize,
    /// Those that the rules for its name disallow, even if it is no crawler.
    pub disallowed: usize,
    /// Those for a bait.
    pub bait_hits: usize,
    /// Those for a bait that the rules for its name allow. These are no fault.
    pub bait_allowed: usize,
    /// The first few URLs that were violations.
    pub examples: Vec<Example<'p>>,
    /// The first request for a bait.
    pub bait: Option<Box<Example<'p>>>,
}

/// One request.
#[derive(Debug)]
pub struct Example<'p> {
    /// Its target, escaped and perhaps cut.
    pub url: String,
    /// Its `User-Agent`, escaped and perhaps cut.
    pub user_agent: String,
    /// When it came.
    pub time: Time,
    /// How the server answered, if the log says.
    pub status: Option<u16>,
    /// The rule that decides it, if one does.
    pub rule: Option<&'p Rule<'p>>,
}

impl Client<'_> {
    /// How many of its requests broke rules that apply to it.
    pub fn violations(&self) -> usize {
        if self.agent.kind == CallerKind::Crawler { self.tally.disallowed } else { 0 }
    }

    /// Whether it asked for a bait that the file does not allow it.
    pub fn took_bait(&self) -> bool {
        self.tally.bait_hits > self.tally.bait_allowed
    }

    /// Whether it is who it says.
    pub fn identity(&self) -> Identity {
        self.evidence.as_ref().map_or(Identity::Unchecked, Evidence::identity)
    }

    /// Whether it broke a rule, took a bait, or used a false name.
    pub fn is_at_fault(&self) -> bool {
        self.violations() > 0 || self.took_bait() || self.identity() == Identity::Impostor
    }
}

impl<'p> Tally<'p> {
    pub(super) fn add(
        &mut self,
        entry: &Entry<'_>,
        kind: CallerKind,
        visit: &Visit<'p>,
        baits: &[String],
    ) {
        self.requests += 1;
        // `OPTIONS *`, `CONNECT host:443` and garbage ask for no URL.
        let Ok(target) = request_target(&entry.target) else { return };
        if is_robots_txt(&target) {
            self.robots_txt += 1;
            return;
        }
        let Ok(answer) = visit.ask(&target) else { return };
        let is_disallowed = answer.verdict == Verdict::Disallow;
        let url = || escape::excerpt(&urls::redact(&entry.target), EXAMPLE_LENGTH).to_string();
        let example = || Example {
            url: url(),
            user_agent: escape::excerpt(entry.user_agent.as_bytes(), EXAMPLE_LENGTH).to_string(),
            time: entry.time,
            status: entry.status,
            rule: answer.rule(),
        };
        if baits.iter().any(|bait| is_within(&target, bait)) {
            self.bait_hits += 1;
            let is_allowed = !is_disallowed && !matches!(answer.basis, Basis::IgnoresFile);
            self.bait_allowed += usize::from(is_allowed);
            self.bait.get_or_insert_with(|| Box::new(example()));
        }
        self.disallowed += usize::from(is_disallowed);
        if is_disallowed && kind == CallerKind::Crawler && self.examples.len() < EXAMPLES {
            let url = url();
            if self.examples.iter().all(|example| example.url != url) {
                self.examples.reserve_exact(1);
                self.examples.push(example());
            }
        }
    }
}

/// `/trap` covers `/trap/a` and `/trap?a`, but not `/trapeze`.
fn is_within(target: &str, bait: &str) -> bool {
    target.strip_prefix(bait).is_some_and(|rest| {
        rest.is_empty() || rest.starts_with(['/', '?', '&']) || bait.ends_with(['/', '?', '='])
    })
}
