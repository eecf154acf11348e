//! Which verdicts change for the real parsers other than Google's.
//!
//! These parsers rewrite URLs, and one ranks rules by the length of the match. So a change that is
//! found is real, but finding none is no proof.

use super::served::Served;
use super::verdicts::Verdicts;
use crate::parser::{GOOGLE, Profile, REAL_PARSERS};
use crate::policy::memory_estimate::fits_beside_another;
use crate::policy::{Decision, Delivery, Gap, Policy, Verdict};

/// The most changes kept for one parser, which bounds their memory.
const MAX_CHANGES: usize = 1000;

/// The changed verdicts of one parser.
#[derive(Clone, Debug)]
pub struct ParserChanges {
    /// Which parser.
    pub parser: &'static Profile,
    /// What changes for it, given the bodies and their responses.
    pub verdicts: Verdicts,
}

/// Compares the files for one parser at a time.
pub(super) fn compare(files: [Served<'_>; 2]) -> Vec<ParserChanges> {
    let others = REAL_PARSERS.into_iter().filter(|&parser| *parser != GOOGLE);
    others.map(|parser| ParserChanges { parser, verdicts: changes_for(parser, files) }).collect()
}

fn changes_for(parser: &'static Profile, files: [Served<'_>; 2]) -> Verdicts {
    let deliveries = files.map(|file| Delivery::to(parser, file.body, file.response));
    let by_status = deliveries.map(|it| it.circumstances.blanket(parser));
    let bodies = [0, 1].map(|side| {
        let read = deliveries[side].other_bytes.unwrap_or(files[side].body);
        by_status[side].map_or(read, equivalent_body)
    });
    let is_known = |side: usize| deliveries[side].gap != Some(Gap::Elsewhere);
    if bodies[0] == bodies[1] && std::ptr::eq(deliveries[0].parser, deliveries[1].parser) {
        return Verdicts { shifts: Vec::new(), complete: is_known(0) && is_known(1) };
    }
    if !(0..2)
        .all(|side| is_known(side) && fits_beside_another(deliveries[side].parser, bodies[side]))
    {
        return Verdicts { shifts: Vec::new(), complete: false };
    }
    let policies = [0, 1].map(|side| Policy::parse(deliveries[side].parser, bodies[side]));
    let parsed = [0, 1].map(|side| Served {
        policy: &policies[side],
        body: bodies[side],
        shown: deliveries[side].quotable(files[side].shown),
        ..files[side]
    });
    let mut verdicts = Verdicts::raw_up_to(parsed, MAX_CHANGES);

    // Where the response decided, it is the reason, and not a line of the equivalent body.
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

/// A body that gives `decision` for every URL.
fn equivalent_body<'a>(decision: Decision<'_>) -> &'a [u8] {
    if decision.verdict == Verdict::Disallow { b"User-agent: *\nDisallow: /\n" } else { b"" }
}
