//! Which agents an edit can affect, so that no other is searched.

use foldhash::HashSet;

use crate::parser::{AgentMatch, Keys, Precedence};
use crate::policy::{Agent, Group, Policy};

/// The `User-agent` lines of the agents whose rules may differ between the files.
pub(super) fn affected_agents<'p>(
    old: &'p Policy<'p>,
    new: &'p Policy<'p>,
) -> impl Iterator<Item = (&'p Policy<'p>, &'p Agent<'p>)> {
    let [before, after] = [old, new].map(|policy| -> Vec<_> {
        policy.groups.iter().map(|group| group_key(policy, group)).collect()
    });
    // Where a name must match exactly, only the agents of a changed group are affected. Other
    // parsers choose by substring or by order, so any change can give any agent another group.
    let affects_all = old.profile.agent_match != AgentMatch::LettersOnly
        && (before != after || old.has_long_delay() || new.has_long_delay());
    let mut agents = Vec::new();
    for (policy, own, other) in [(new, &after, &before), (old, &before, &after)] {
        let shared: HashSet<_> = other.iter().collect();
        let changed =
            policy.groups.iter().zip(own).filter(|(_, key)| affects_all || !shared.contains(key));
        agents
            .extend(changed.flat_map(|(group, _)| policy.agents_of(group)).map(|it| (policy, it)));
    }
    agents.into_iter()
}

/// All that matters about a group: its names, its rules, and the keys that make it count.
type GroupKey<'p> = (Vec<&'p [u8]>, Vec<(&'p [u8], bool)>, Keys);

fn group_key<'p>(policy: &'p Policy<'p>, group: &Group) -> GroupKey<'p> {
    let mut names: Vec<_> = policy.agents_of(group).iter().map(|agent| agent.name).collect();
    let mut rules: Vec<_> =
        policy.rules_of(group).iter().map(|r| (&*r.pattern, r.allows)).collect();
    if policy.profile.precedence != Precedence::FirstMatch {
        names.sort_unstable();
        rules.sort_unstable();
        rules.dedup();
    }
    (names, rules, group.keys)
}
