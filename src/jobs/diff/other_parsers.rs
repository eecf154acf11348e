//! Which verdicts change for the real parsers other than Google's.
//!
//! These parsers rewrite URLs, and one ranks rules by the length of the match. So a change that is
//! found is real, but finding none is no proof.

use super::verdicts::{Served, Verdicts};
use crate::parser::{GOOGLE, Profile, REAL_PARSERS};
use crate::policy::{Basis, Decision, Policy, Verdict, memory_estimate};

/// The most changes kept for one parser, which bounds their memory.
const MAX_CHANGES: usize = 1000;

/// The changed verdicts of one parser.
#[derive(Clone, Debug)]
pub struct ParserChanges {
    /// Which parser.
    pub parser: &'static Profile,
    /// What changes for it, given the bodies and their HTTP statuses.
    pub verdicts: Verdicts,
}

/// Compares the files for one parser at a time.
pub(super) fn compare(files: [Served<'_>; 2]) -> Vec<ParserChanges> {
    let others = REAL_PARSERS.into_iter().filter(|&parser| *parser != GOOGLE);
    others.map(|parser| ParserChanges { parser, verdicts: changes_for(parser, files) }).collect()
}

fn changes_for(parser: &'static Profile, files: [Served<'_>; 2]) -> Verdicts {
    let by_status = files.map(|file| decision_by_status(parser, file));
    let bodies = [0, 1].map(|side| by_status[side].map_or(files[side].body, equivalent_body));
    if bodies[0] == bodies[1] {
        return Verdicts { shifts: Vec::new(), complete: true };
    }
    if !bodies.iter().all(|body| fits_in_memory(parser, body)) {
        return Verdicts { shifts: Vec::new(), complete: false };
    }
    let policies = bodies.map(|body| Policy::parse(parser, body));
    let parsed =
        [0, 1].map(|side| Served { policy: &policies[side], body: bodies[side], ..files[side] });
    let mut verdicts = Verdicts::raw_up_to(parsed, MAX_CHANGES);

    // Where the status decided, it is the reason, and not a line of the equivalent body.
    let [old, new] = [0, 1].map(|side| {
        by_status[side].map(|decision| parsed[side].outcome(decision, &policies[side].select("*")))
    });
    for change in verdicts.shifts.iter_mut().flat_map(|shift| &mut shift.changes) {
        for (outcome, by_status) in [(&mut change.old, &old), (&mut change.new, &new)] {
            if let Some(by_status) = by_status {
                outcome.clone_from(by_status);
            }
        }
    }
    verdicts
}

/// The parser's decision for every URL, if the HTTP status keeps it from reading the body.
fn decision_by_status(parser: &Profile, file: Served<'_>) -> Option<Decision<'static>> {
    let status = file.circumstances.status?;
    Some(Decision { verdict: parser.statuses.verdict(status)?, basis: Basis::Status(status) })
}

/// A body that gives `decision` for every URL.
fn equivalent_body<'a>(decision: Decision<'_>) -> &'a [u8] {
    if decision.verdict == Verdict::Disallow { b"User-agent: *\nDisallow: /\n" } else { b"" }
}

fn fits_in_memory(parser: &'static Profile, body: &[u8]) -> bool {
    memory_estimate::first_overflow(parser, body, memory_estimate::search_room(body)).is_none()
}
