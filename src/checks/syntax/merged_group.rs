//! `merged-group`: `User-agent` lines that were written as two groups, and are read as one.

use std::collections::BTreeMap;

use crate::bytes::{first_line, from};
use crate::checks::support::group_verdicts::ANY_URL;
use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::edit::{Edit, Fix, spelling};
use crate::escape::quoted;
use crate::parser::{GOOGLE, PROFILES};
use crate::policy::crawlers::{self, Crawler, Purpose};
use crate::policy::{Agent, Group, Policy, Rule};
use crate::span::Span;
use crate::words;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "merged-group",
        family: Family::Syntax,
        summary: "Agents that share rules because no rule separates their `User-agent` lines",
        explanation: "Only `Allow` and `Disallow` end a list of agents. An agent that has just a \
            `Crawl-delay`, a `Sitemap` or an empty line under it also gets the rules of the next. \
            After a record that is a warning, and an error if it closes the site to `*` or to a \
            search crawler. After an empty line it is often meant, and so a note, or a warning if it \
            closes the site to `*` or to one of Google's crawlers.",
        source: "RFC 9309 §2.2.4: other records must not interfere with groups.",
        help: "give each group the rules that it is meant to have",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

/// How many bytes of rules all the fixes together may repeat.
const MAX_REPEATED: usize = 1 << 20;

/// What the author put between two `User-agent` lines to end a group.
#[derive(Clone, Copy)]
struct Boundary<'a> {
    /// The index in its group of the agent after it.
    next_agent: usize,
    /// The key of a record such as `Crawl-delay`, or `None` if there is only an empty line.
    key: Option<&'a [u8]>,
    /// Where the last line ends that belongs to the agents before it.
    end: usize,
}

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let policy = &document.policy;
    let mut bans = Bans::default();
    let mut repeated = 0;
    for group in &policy.groups {
        let (agents, rules) = (policy.agents_of(group), policy.rules_of(group));
        let boundaries =
            if rules.is_empty() { Vec::new() } else { boundaries(document.body, agents) };
        // A record says more than an empty line does, and the last boundary cuts off the most names.
        let Some(boundary) = boundaries.iter().max_by_key(|boundary| boundary.key.is_some()) else {
            continue;
        };
        let (earlier, second) = (&agents[..boundary.next_agent], &agents[boundary.next_agent]);
        let has_ban = rules.iter().any(Rule::is_ban);
        let banned = earlier.iter().find(|agent| {
            has_ban
                && is_ban_unlikely(agent, boundary.key.is_some())
                && bans.is_banned_by(policy, agent, rules)
        });
        let severity = match (boundary.key, banned) {
            (None, _) => Severity::warning_if(banned.is_some()),
            (Some(_), Some(_)) => Severity::Error,
            (Some(_), None) => Severity::warning_if(rules.iter().any(|rule| !rule.allows)),
        };
        let first = banned.unwrap_or(&agents[boundary.next_agent - 1]);
        findings
            .add_grouped(boundary.key.is_some(), severity, first.span.join(second.span), || {
                describe(first, second, boundary.key, has_ban)
            })
            .fixes(|| {
                (repeated < MAX_REPEATED)
                    .then(|| split_group(document, group, &boundaries, &mut repeated))?
            });
    }
}

fn boundaries<'a>(body: &'a [u8], agents: &[Agent<'_>]) -> Vec<Boundary<'a>> {
    let pairs = agents.array_windows().enumerate();
    let apart =
        pairs.filter(|(_, [a, b])| b.line > a.line + 1 && !a.name.eq_ignore_ascii_case(b.name));
    let boundary = |(index, [a, b]): (usize, &[Agent<'_>; 2])| {
        let start = a.span.end + first_line(from(body, a.span.end)).len();
        let between = Span::new(start, b.span.start).of(body);
        let mut boundary = Boundary { next_agent: index + 1, key: None, end: start };
        let mut has_empty_line = false;
        for line in GOOGLE.lines(between).skip(1).filter(|line| line.ending.width() > 0) {
            has_empty_line |= line.span.is_empty();
            let key =
                line.record.filter(|record| record.has_colon).map(|it| it.spelling.of(between));
            if key.is_some_and(|key| {
                key.iter().all(|&byte| byte.is_ascii_alphabetic() || byte == b'-')
            }) {
                boundary.key = boundary.key.or(key);
                boundary.end = start + line.span.end;
            }
        }
        (has_empty_line || boundary.key.is_some()).then_some(boundary)
    };
    apart.filter_map(boundary).collect()
}

/// Whether a ban of this agent is unlikely to be meant. Lists of unwanted crawlers have empty lines in them,
/// and search engines among them, so those count only if a record separates them from the ban.
fn is_ban_unlikely(agent: &Agent<'_>, has_record: bool) -> bool {
    let Some(crawler) = str::from_utf8(agent.name).ok().and_then(Crawler::by_token) else {
        return agent.is_star();
    };
    let mut engines = crawlers::known().filter(|it| it.purpose == Purpose::Search);
    crawler.is_googles()
        || (has_record && engines.any(|it| it == crawler || it.fallbacks.contains(&crawler.token)))
}

/// The line that closes the site to `*` and to each known crawler, as far as was asked.
#[derive(Default)]
struct Bans(BTreeMap<&'static str, Option<usize>>);

impl Bans {
    /// Whether one of `rules` is what closes the site to the agent.
    fn is_banned_by(&mut self, policy: &Policy<'_>, agent: &Agent<'_>, rules: &[Rule<'_>]) -> bool {
        let crawler = str::from_utf8(agent.name).ok().and_then(Crawler::by_token);
        let token = crawler.map_or("*", |it| it.token);
        let line = self.0.entry(token).or_insert_with(|| {
            policy.decide(token, ANY_URL).rule().filter(|rule| !rule.allows).map(|rule| rule.line)
        });
        line.is_some_and(|line| rules.binary_search_by_key(&line, |rule| rule.line).is_ok())
    }
}

fn describe(
    first: &Agent<'_>,
    second: &Agent<'_>,
    key: Option<&[u8]>,
    has_ban: bool,
) -> Description {
    let shared = if has_ban { "the `Disallow: /`" } else { "the rules" };
    let cause = key.map_or_else(
        || "An empty line does not end a group, except in urllib-legacy.".to_owned(),
        |key| {
            let ending =
                PROFILES.iter().filter(|profile| profile.group_enders.contains(profile.key(key)));
            let names = words::list(ending.map(|profile| profile.name));
            let exceptions = if names.is_empty() { names } else { format!(", except in {names}") };
            format!("{} does not end a group{exceptions}.", quoted(key))
        },
    );
    Description::new(format!(
        "{} also gets {shared} under {}",
        quoted(first.name),
        quoted(second.name)
    ))
    .note(cause)
}

/// Ends the group at each boundary. A crawler with a group of its own ignores the rules for `*`, so
/// the agents that are split off get a copy of those.
fn split_group(
    document: &Document<'_>,
    group: &Group,
    boundaries: &[Boundary<'_>],
    repeated: &mut usize,
) -> Option<Fix> {
    let (policy, ending) = (&document.policy, document.line_ending());
    let agents = policy.agents_of(group);
    let star_is_split_off = !agents[boundaries.last()?.next_agent..].iter().any(Agent::is_star);
    let star = policy.select("*");
    let star_groups =
        star.groups.iter().filter(|it| !(star_is_split_off && std::ptr::eq(**it, group)));
    let mut copy = String::new();
    for rule in star_groups
        .flat_map(|it| policy.rules_of(it))
        .filter(|rule| rule.can_match() && !rule.implied)
    {
        copy += ending;
        copy += &spelling::plain(rule.span.of(document.body));
    }
    *repeated += agents.len() + policy.agents.len() + copy.len() * boundaries.len();
    if *repeated >= MAX_REPEATED {
        return None;
    }

    let empty_rule = format!("{ending}Disallow:");
    let (mut edits, mut first_agent, mut copies) = (Vec::new(), 0, false);
    for boundary in boundaries {
        let needs_copy = !copy.is_empty()
            && !agents[first_agent..boundary.next_agent].iter().any(Agent::is_star);
        edits.push(Edit::insert(boundary.end, if needs_copy { &copy } else { &empty_rule }));
        first_agent = boundary.next_agent;
        copies |= needs_copy;
    }
    let name = quoted(agents.first()?.name);
    let rules = if copies { "a copy of the rules for `*`" } else { "an empty `Disallow:`" };
    Some(Fix::choice(format!("end the group of {name} with {rules}"), edits))
}
