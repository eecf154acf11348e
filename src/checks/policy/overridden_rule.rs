//! `overridden-rule`: a `Disallow` that an `Allow` of the same path cancels, in its own group or in
//! another for the same crawler.

use std::cell::OnceCell;
use std::collections::HashMap;

use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::edit::{Fix, lines};
use crate::escape::quoted;
use crate::policy::{Agent, Policy, Rule};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "overridden-rule",
        family: Family::Policy,
        summary: "A `Disallow` that an equal `Allow` cancels",
        explanation: "All groups for one crawler are merged, and `Allow` wins a tie wherever it \
            stands. Parsers that take the first match may decide the other way. It is a warning, \
            and an error if a ban of the whole site is lifted, as when a block is put in front of \
            the file.",
        source: "RFC 9309 §2.2.2: of two equivalent rules, `Allow` should be used.",
        help: "remove the rule that you do not mean",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

/// How many pairs of names may be compared. Without a bound, thousands of groups with the same
/// paths would take quadratic time.
const MAX_COMPARISONS: usize = 1 << 25;

/// A rule, and the index of its group.
#[derive(Clone, Copy)]
struct GroupRule<'p> {
    rule: &'p Rule<'p>,
    group: usize,
    /// The rule's [`sort_key`].
    key: (usize, &'p [u8]),
}

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let policy = &document.policy;
    let mut allows: Vec<GroupRule<'_>> = rules(policy).filter(|it| it.rule.allows).collect();
    if allows.is_empty() {
        return;
    }
    allows.sort_by_key(|it| it.key);
    let mut names = SharedNames { policy, known: HashMap::new(), comparisons: 0 };
    let (mut unchecked, blocks) = (0, OnceCell::new());
    for disallow in rules(policy).filter(|it| !it.rule.allows) {
        let first = allows.partition_point(|it| it.key < disallow.key);
        let mut same_path =
            allows[first..].iter().take_while(|it| it.key == disallow.key).peekable();
        if same_path.peek().is_some() && names.comparisons > MAX_COMPARISONS {
            unchecked += 1;
            continue;
        }
        // Stars at the end change the rank of a rule, but not what it matches.
        let outranks =
            |allow: &&GroupRule<'_>| allow.rule.pattern.len() >= disallow.rule.pattern.len();
        let shares_name =
            |allow: &&GroupRule<'_>| names.shared(allow.group, disallow.group).is_some();
        let winners: Vec<GroupRule<'_>> =
            same_path.filter(outranks).filter(shares_name).copied().collect();
        if let Some(&winner) = winners.first() {
            let name = names
                .shared(winner.group, disallow.group)
                .filter(|_| winner.group != disallow.group);
            let manager = || {
                let mut blocks = blocks.get_or_init(|| document.managed_blocks()).iter();
                blocks.find(|block| block.span.covers(winner.rule.span)).map(|it| it.manager.name)
            };
            findings
                .add(Severity::error_if(disallow.rule.is_ban()), disallow.rule.span, || {
                    let description = describe(document.body, winner.rule, disallow.rule, name);
                    let Some(manager) = manager() else { return description };
                    // The only edit that is left would give up the owner's rule.
                    description
                        .note(format!("The `Allow` is in the block that {manager} writes."))
                        .next_step(format!(
                            "for line {} to count, change or turn off the block that {manager} writes",
                            disallow.rule.line
                        ))
                })
                .fixes(|| fixes(document, &winners, disallow.rule, manager().is_some()));
        }
    }
    findings.omit("overridden rules", unchecked);
}

/// The rules that can match a URL.
fn rules<'p>(policy: &'p Policy<'p>) -> impl Iterator<Item = GroupRule<'p>> {
    let of_group = |(group, it)| {
        policy.rules_of(it).iter().map(move |rule| GroupRule { rule, group, key: sort_key(rule) })
    };
    policy.groups.iter().enumerate().flat_map(of_group).filter(|it| it.rule.can_match())
}

/// The path without the stars at its end. Its length comes first, which settles most comparisons.
fn sort_key<'p>(rule: &'p Rule<'_>) -> (usize, &'p [u8]) {
    let mut path = &*rule.pattern;
    while let [rest @ .., b'*'] = path {
        path = rest;
    }
    if path.is_empty() { (1, b"/") } else { (path.len(), path) }
}

/// Finds the crawlers that two groups both name.
struct SharedNames<'p> {
    policy: &'p Policy<'p>,
    /// The answers for pairs of groups with many names.
    known: HashMap<(usize, usize), Option<&'p [u8]>>,
    comparisons: usize,
}

impl<'p> SharedNames<'p> {
    /// A crawler that both groups name, as the second spells it.
    fn shared(&mut self, first: usize, second: usize) -> Option<&'p [u8]> {
        let [ours, theirs] =
            [first, second].map(|group| self.policy.agents_of(&self.policy.groups[group]));
        let pairs = ours.len() * theirs.len();
        let mut search = || {
            self.comparisons += pairs;
            let is_ours = |name: &&[u8]| {
                ours.iter().any(|agent| crawler_name(agent).eq_ignore_ascii_case(name))
            };
            theirs.iter().map(crawler_name).find(is_ours)
        };
        if pairs < 1000 {
            search()
        } else {
            *self.known.entry((first, second)).or_insert_with(search)
        }
    }
}

/// The name without a version. `Sogou web spider` and `Sogou inst spider` stay two crawlers.
fn crawler_name<'p>(agent: &'p Agent<'_>) -> &'p [u8] {
    let (token, rest) = agent.name.split_at(agent.token().len());
    match rest {
        _ if agent.is_star() => b"*",
        [b'/' | b'*', ..] if !token.is_empty() && !rest.contains(&b' ') => token,
        _ => agent.name,
    }
}

/// `name` is the crawler for which the two rules meet, if they are in different groups.
fn describe(
    body: &[u8],
    allow: &Rule<'_>,
    disallow: &Rule<'_>,
    name: Option<&[u8]>,
) -> Description {
    let [winner, loser] = [allow, disallow].map(|rule| quoted(rule.span.of(body)));
    let message = format!("{winner} on line {} cancels {loser}", allow.line);
    match name {
        Some(name) => Description::new(format!("{message} for {}", quoted(name)))
            .note("Both groups name that crawler, so it merges their rules."),
        None if disallow.line < allow.line => Description::new(message)
            .note("urllib-legacy and wget take the first match, and may still obey it."),
        None => Description::new(message),
    }
}

/// Only the owner knows which of the two rules is meant.
fn fixes(
    document: &Document<'_>,
    winners: &[GroupRule<'_>],
    disallow: &Rule<'_>,
    is_managed: bool,
) -> Vec<Fix> {
    let title = |rule: &Rule<'_>| {
        format!("remove {} on line {}", quoted(rule.span.of(document.body)), rule.line)
    };
    let mut fixes = Vec::new();
    // An implied `Allow` has no line of its own, and the owner cannot edit a managed one.
    if let [GroupRule { rule: allow, .. }] = winners
        && !allow.implied
        && !is_managed
    {
        fixes.push(Fix::choice(title(allow), [lines::delete_rule(document, allow.span)]));
    }
    fixes.push(Fix::choice(title(disallow), [lines::delete_rule(document, disallow.span)]));
    fixes
}
