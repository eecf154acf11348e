//! Files with secrets. Verdicts must come from their real bytes, but an example URL is made from
//! the rules, and so may be shown only as the masked files give it.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::served::Served;
use super::verdicts::{Change, Verdicts};
use crate::document::Document;
use crate::jobs::check::policy_of;
use crate::parser::GOOGLE;
use crate::policy::Policy;
use crate::policy::crawlers::Crawler;

/// What stands for a URL or an agent that has no masked form.
const HIDDEN: &str = "(masked)";

/// Both files as crawlers get them.
pub(super) struct Unmasked<'d> {
    documents: [&'d Document<'d>; 2],
    policies: [Cow<'d, Policy<'d>>; 2],
}

impl<'d> Unmasked<'d> {
    pub fn of(documents: [&'d Document<'d>; 2]) -> Self {
        // Google's parser stops at its size limit, so no file is too dense for it.
        let policies =
            documents.map(|it| policy_of(&GOOGLE, it).unwrap_or(Cow::Borrowed(&it.policy)));
        Self { documents, policies }
    }

    pub fn files(&self) -> [Served<'_>; 2] {
        [0, 1].map(|side| Served {
            policy: &self.policies[side],
            body: self.documents[side].unmasked_body(),
            ..Served::masked(self.documents[side])
        })
    }
}

/// Replaces each URL and agent of `real` that the same search of the `masked` files did not give.
pub(super) fn hide_secrets(real: &mut Verdicts, masked: &Verdicts) {
    let lines = |change: &Change| (change.old.line, change.new.line);
    let changes = || masked.shifts.iter().flat_map(|shift| &shift.changes);
    let urls: HashSet<&str> = changes().map(|change| &*change.url).collect();
    let by_lines: HashMap<_, &str> = changes().map(|it| (lines(it), &*it.url)).collect();
    let agents: HashSet<&String> = masked.shifts.iter().flat_map(|shift| &shift.agents).collect();
    let is_public = |agent: &String| {
        agent == "*" || agents.contains(agent) || Crawler::by_token(agent).is_some()
    };
    for shift in &mut real.shifts {
        for change in shift.changes.iter_mut().filter(|change| !urls.contains(&*change.url)) {
            by_lines.get(&lines(change)).copied().unwrap_or(HIDDEN).clone_into(&mut change.url);
        }
        for agent in shift.agents.iter_mut().filter(|agent| !is_public(agent)) {
            HIDDEN.clone_into(agent);
        }
    }
}
