//! A site that is closed to `*` or to a search crawler.

use std::sync::LazyLock;

use super::BLOCKS_EVERYTHING;
use crate::checks::{Detail, Results, Severity};
use crate::encoding::text::{opens_directive, opens_with};
use crate::escape::quoted;
use crate::policy::crawlers::{CRAWLERS, Crawler, Purpose};
use crate::policy::{Agent, Circumstances, Rule, Standing, Visit};
use crate::reading::Reading;
use crate::words;

static SEARCHERS: LazyLock<Vec<&Crawler>> =
    LazyLock::new(|| CRAWLERS.iter().filter(|it| it.purpose == Purpose::Search).collect());

/// Each token that a search crawler follows, with that crawler's bit, by its first letter.
static BY_INITIAL: LazyLock<[Vec<(&str, u32)>; 32]> = LazyLock::new(|| {
    let mut lists: [Vec<_>; 32] = Default::default();
    for (bit, crawler) in SEARCHERS.iter().enumerate() {
        for &token in crawler.fallbacks.iter().chain([&crawler.token]) {
            let initial = token.bytes().next().unwrap_or_default();
            lists[usize::from(initial % 32)].push((token, 1 << bit));
        }
    }
    lists
});

/// Sites shut out smaller engines on purpose every day, but hardly ever these.
const FOREMOST: [&str; 2] = ["Googlebot", "Bingbot"];

/// Whether the rule is `Disallow: /`, however it is spelt.
#[inline]
pub(in crate::checks) fn is_total_ban(rule: &Rule<'_>) -> bool {
    let rest = match &*rule.pattern {
        [b'/'] => b"",
        [b'/', rest @ ..] if rest.starts_with(b"*") => rest,
        rest @ [b'*', ..] => rest.strip_prefix(b"*/").filter(|it| *it != b"$").unwrap_or(rest),
        _ => return false,
    };
    !rule.allows && rest.strip_suffix(b"*$").unwrap_or(rest).iter().all(|&byte| byte == b'*')
}

pub(super) fn check(reading: &Reading<'_>, findings: &mut Results) {
    let policy = &reading.policy;
    // A bit for each search crawler that a group with a ban may be for; all bits for `*`.
    let mut suspects = 0;
    for group in policy.groups.iter().filter(|it| policy.rules_of(it).iter().any(is_total_ban)) {
        suspects = policy.agents_of(group).iter().fold(suspects, |all, it| all | addressees(it));
    }
    if suspects == 0 {
        return;
    }
    let ban = |token| {
        let visit = Visit::new(policy, token, Circumstances::of(reading.body, None));
        let is_blocked =
            visit.selection.rules().any(is_total_ban) && visit.standing() == Standing::Blocked;
        is_blocked.then(|| visit.selection.rules().find(|rule| is_total_ban(rule))).flatten()
    };
    let everyone = (suspects == u32::MAX).then(|| ban("*")).flatten();
    let suspected = SEARCHERS.iter().enumerate().filter(|(bit, _)| suspects >> bit & 1 == 1);
    let barred: Vec<_> = suspected.filter_map(|(_, it)| Some((it.token, ban(it.token)?))).collect();
    let Some(rule) = everyone.or(barred.first().map(|&(_, rule)| rule)) else { return };
    let is_grave = barred.iter().any(|(token, _)| FOREMOST.contains(token));
    let severity = if is_grave { Severity::Warning } else { Severity::Note };
    findings.add(&BLOCKS_EVERYTHING, severity, rule.span, || {
        let tokens: Vec<&str> = barred.iter().map(|&(token, _)| token).collect();
        describe(rule.span.of(reading.body), everyone.is_some(), &tokens)
    });
}

#[inline]
fn addressees(agent: &Agent<'_>) -> u32 {
    let Some(initial) = agent.name.first() else { return 0 };
    if agent.is_star() {
        return u32::MAX;
    }
    let fits = |&&(token, _): &&(&str, u32)| opens_with(agent.name, token.as_bytes());
    BY_INITIAL[usize::from(initial % 32)].iter().filter(fits).fold(0, |all, (_, bit)| all | bit)
}

fn describe(rule: &[u8], bars_everyone: bool, barred: &[&str]) -> Detail {
    // Only Google's parser takes `Disallow-training` for a `Disallow`.
    let is_plain = opens_directive(rule);
    let rule = quoted(rule);
    let detail = if bars_everyone {
        let detail = Detail::new(format!("{rule} closes the whole site to `*`"));
        let others = SEARCHERS.iter().map(|it| it.token).filter(|it| !barred.contains(it));
        match words::list(others) {
            _ if !is_plain => detail.note("That is how Google's parser reads this key."),
            others if others.is_empty() => detail.note("No search engine may crawl it."),
            others => detail.note(format!("Of the search crawlers, that leaves {others}.")),
        }
    } else {
        Detail::new(format!("{rule} closes the whole site to {}", words::list(barred)))
    };
    detail.note("`Disallow` is neither access control nor de-indexing.")
}
