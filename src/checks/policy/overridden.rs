//! A `Disallow` that an `Allow` of the same path cancels, in its own group or in another for the
//! same crawler.

use std::cmp::Reverse;

use memchr::memmem;

use super::{OVERRIDDEN_RULE, is_total_ban};
use crate::checks::{Detail, Results, Severity};
use crate::encoding::text::until;
use crate::escape::quoted;
use crate::policy::{Agent, Group, Policy, Rule};
use crate::reading::Reading;

/// How many kinds of path the sieve tells apart.
const SLOTS: usize = 128;

/// A rule that may have an opposite.
struct Contender<'p> {
    path: &'p [u8],
    rule: &'p Rule<'p>,
    group: usize,
    is_cancelled: bool,
}

pub(super) fn check(reading: &Reading<'_>, findings: &mut Results) {
    let policy = &reading.policy;
    let mut contenders = sift(policy);
    if contenders.is_empty() {
        return;
    }
    // Among equal paths, each rule now comes after all that beat it.
    contenders.sort_by_key(|it| (it.path, Reverse((it.rule.pattern.len(), it.rule.allows))));
    let names = names(policy, contenders.iter().map(|it| it.group).collect());
    let crawlers: Vec<_> = names.chunk_by(|a, b| a.0 == b.0).collect();
    let mut contests: Vec<_> = contenders.chunk_by_mut(|a, b| a.path == b.path).collect();
    // A bit for each of 64 crawlers at a time keeps many names times many rules affordable.
    for batch in crawlers.chunks(64) {
        let mut followers = vec![0_u64; policy.groups.len()];
        for (bit, crawler) in batch.iter().enumerate() {
            crawler.iter().for_each(|&(_, group)| followers[group] |= 1 << bit);
        }
        for contest in &mut contests {
            settle(reading, contest, &followers, findings);
        }
    }
}

/// The rules whose path and crawlers both resemble those of a rule of the other kind. Most files
/// have none, and then nothing is allocated.
fn sift<'p>(policy: &'p Policy<'p>) -> Vec<Contender<'p>> {
    if !policy.rules.iter().any(|rule| rule.allows) {
        return Vec::new();
    }
    let mut allowed = [0; SLOTS];
    for group in &policy.groups {
        let mut mask = None;
        for rule in policy.rules_of(group).iter().filter(|rule| rule.allows) {
            allowed[slot(rule)] |= *mask.get_or_insert_with(|| name_mask(policy, group));
        }
    }
    let mut contenders = Vec::new();
    let mut gather = |allows: bool, opposed: &[u64; SLOTS]| {
        let mut found = [0; SLOTS];
        for (index, group) in policy.groups.iter().enumerate() {
            let mut mask = None;
            for rule in policy.rules_of(group).iter().filter(|rule| rule.allows == allows) {
                let slot = slot(rule);
                if opposed[slot] != 0
                    && let mask = *mask.get_or_insert_with(|| name_mask(policy, group))
                    && opposed[slot] & mask != 0
                    && rule.can_match()
                {
                    found[slot] |= mask;
                    let (path, group) = (path(rule), index);
                    contenders.push(Contender { path, rule, group, is_cancelled: false });
                }
            }
        }
        (!contenders.is_empty()).then_some(found)
    };
    if let Some(disallowed) = gather(false, &allowed) {
        gather(true, &disallowed);
    }
    contenders
}

/// The pattern without the stars at its end, which change its rank but not what it matches.
#[inline]
fn path<'p>(rule: &'p Rule<'_>) -> &'p [u8] {
    let mut path = &*rule.pattern;
    while let [rest @ .., b'*'] = path {
        path = rest;
    }
    if path.is_empty() { b"/" } else { path }
}

#[inline]
fn slot(rule: &Rule<'_>) -> usize {
    let path = path(rule);
    let byte = |at: usize| usize::from(path.get(at).copied().unwrap_or_default());
    (path.len() * 29 + byte(path.len() / 2) * 7 + byte(path.len().wrapping_sub(2))) % SLOTS
}

/// A bit for the start of each name in the group.
fn name_mask(policy: &Policy<'_>, group: &Group) -> u64 {
    let bit = |agent: &Agent<'_>| match agent.name {
        [b'*', ..] => 0,
        [a, b, ..] => 1 + (usize::from(a & 0x1f) * 11 + usize::from(b & 0x1f)) % 63,
        _ => 1,
    };
    policy.agents_of(group).iter().fold(0, |mask, agent| mask | 1 << bit(agent))
}

/// Each crawler that one of the groups names, with that group; sorted.
fn names(policy: &Policy<'_>, mut groups: Vec<usize>) -> Vec<(Vec<u8>, usize)> {
    groups.sort_unstable();
    groups.dedup();
    let mut names = Vec::new();
    for index in groups {
        let agents = policy.agents_of(&policy.groups[index]);
        names.extend(agents.iter().map(|agent| (identity(agent).to_ascii_lowercase(), index)));
    }
    names.sort_unstable();
    names.dedup();
    names
}

/// The name without a version. `Sogou web spider` and `Sogou inst spider` stay two crawlers.
fn identity<'p>(agent: &'p Agent<'_>) -> &'p [u8] {
    let (token, rest) = agent.name.split_at(agent.token().len());
    match rest {
        _ if agent.is_star() => b"*",
        [b'/' | b'*', ..] if !token.is_empty() && !rest.contains(&b' ') => token,
        _ => agent.name,
    }
}

/// Reports each `Disallow` that comes after an `Allow` with a follower in common.
fn settle(
    reading: &Reading<'_>,
    contest: &mut [Contender<'_>],
    followers: &[u64],
    findings: &mut Results,
) {
    let mut let_in = 0;
    for index in 0..contest.len() {
        let (stronger, [this, ..]) = contest.split_at_mut(index) else { break };
        let its = followers[this.group];
        if this.rule.allows {
            let_in |= its;
        } else if let_in & its != 0 && !std::mem::replace(&mut this.is_cancelled, true) {
            report(reading, this, stronger, followers, findings);
        }
    }
}

fn report(
    reading: &Reading<'_>,
    loser: &Contender<'_>,
    stronger: &[Contender<'_>],
    followers: &[u64],
    findings: &mut Results,
) {
    let rule = loser.rule;
    let severity = if is_total_ban(rule) { Severity::Error } else { Severity::Warning };
    findings.add(&OVERRIDDEN_RULE, severity, rule.span, || {
        let beats = |it: &&Contender<'_>| {
            it.rule.allows && followers[it.group] & followers[loser.group] != 0
        };
        let winner = stronger.iter().find(beats).unwrap_or(loser);
        let [allow, disallow] = [winner.rule, rule].map(|rule| quoted(rule.span.of(reading.body)));
        let message = format!("{allow} on line {} cancels {disallow}", winner.rule.line);
        let mut detail = match shared_name(&reading.policy, [winner.group, loser.group]) {
            Some(name) => Detail::new(format!("{message} for {}", quoted(name)))
                .note("Both their groups name it, and it follows them as one."),
            None if rule.line < winner.rule.line => Detail::new(message)
                .note("urllib-legacy and wget take the first match, and may still obey it."),
            None => Detail::new(message),
        };
        if is_cloudflares(reading.body, winner.rule) {
            detail = detail
                .note("The `Allow` is in the block that Cloudflare puts in front of the file.");
        }
        detail
    });
}

/// A crawler that two different groups both name, as the second spells it.
fn shared_name<'p>(policy: &'p Policy<'_>, groups: [usize; 2]) -> Option<&'p [u8]> {
    let names = names(policy, groups.into());
    let [(shared, _), _] = names.array_windows().find(|[a, b]| a.0 == b.0)?;
    let mut spellings = policy.agents_of(&policy.groups[groups[1]]).iter().map(identity);
    spellings.find(|name| name.eq_ignore_ascii_case(shared))
}

fn is_cloudflares(body: &[u8], rule: &Rule<'_>) -> bool {
    let before = until(body, rule.span.start);
    memmem::rfind(before, b"# BEGIN Cloudflare Managed")
        > memmem::rfind(before, b"# END Cloudflare Managed")
}
