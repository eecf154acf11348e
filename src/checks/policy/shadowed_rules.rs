//! `shadowed-rules`: a crawler that loses the rules for `*` by having a group of its own.

use std::borrow::Cow;
use std::cell::{LazyCell, OnceCell};

use foldhash::HashSet;

use bstr::ByteSlice;

use crate::checks::support::assets::closes_assets;
use crate::checks::support::group_verdicts::{ANY_URL, BoundedVerdicts, Rules, example_url};
use crate::checks::{Check, Code, Description, Family, Findings, Harm, Scope, Severity};
use crate::document::Document;
use crate::edit::{Edit, Fix, lines, spelling};
use crate::escape::quoted;
use crate::parser::Key;
use crate::policy::crawlers::{CRAWLERS, Crawler};
use crate::policy::url::request_target;
use crate::policy::{
    Agent, Circumstances, Policy, Rule, Selection, Verdict, Visit, pattern, witness,
};
use crate::words;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "shadowed-rules",
        family: Family::Policy,
        summary: "A search or AI crawler has its own group, and so ignores the rules for `*`",
        explanation: "A crawler follows the groups that name it, and no others: nothing is \
            inherited from `*`. It is a warning if the named group looks like an addition to the \
            rules for `*`, or like a copy of them that was not kept up. A group with a policy of \
            its own is a note, and so is one for a minor crawler. A crawler that is let into a \
            closed site is not reported.",
        source: "RFC 9309 §2.2.1: a crawler obeys `*` only if no group names it.",
        help: "repeat the rules for `*` in each group that should have them",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

/// How many lost paths a finding lists.
const MAX_LISTED: usize = 5;

/// How many rules a fix repeats. With more, one group for both names is the better way.
const MAX_REPEATED: usize = 1000;

/// How many sitemaps each rule is tried on. `blocked-sitemap` tries them all.
const MAX_SITEMAPS: usize = 64;
/// A group with no more `Disallow` lines than this may have been meant to add them.
const MAX_ADDED: usize = 2;

/// The crawlers that follow the same groups.
struct Named<'d> {
    /// The first line that names one of them.
    agent: &'d Agent<'d>,
    tokens: Vec<&'static str>,
    rules: Rules<'d>,
}

/// What a named group appears to be, beside the rules for `*`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Intent {
    Addition,
    StaleCopy,
    OwnPolicy,
}

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let all_named = named(document);
    if all_named.is_empty() {
        return;
    }
    let star = Rules::new(document.policy.select("*"));
    if star.selection.decide(ANY_URL).verdict == Verdict::Disallow {
        return;
    }
    let mut verdicts = BoundedVerdicts::default();
    let sitemaps = LazyCell::new(|| {
        let sitemaps = document.values(|key| key == Key::Sitemap).take(MAX_SITEMAPS);
        sitemaps.filter_map(|it| request_target(it.text).ok()).collect::<Vec<_>>()
    });
    let disallows = star.selection.rules().filter(|rule| !rule.allows);
    let closing: Vec<_> = disallows.map(|rule| (rule, OnceCell::new())).collect();
    for named in &all_named {
        let own = disallowed(&named.rules.selection);
        let mut lost = Vec::new();
        for (rule, url) in closing.iter().filter(|(rule, _)| !own.contains(&*rule.pattern)) {
            // A URL that this very rule closes to `*`.
            let url = url.get_or_init(|| {
                let url =
                    is_worth_keeping(rule, &sitemaps).then(|| example_url(&rule.pattern))??;
                (verdicts.decide(&star, &url)?.line() == Some(rule.line)).then_some(url)
            });
            // An `Allow` of its own for the path shows that the author thought about it.
            let decision = url.as_ref().and_then(|url| verdicts.decide(&named.rules, url));
            if decision.is_some_and(|it| it.rule().is_none_or(opens_everything)) {
                lost.push(*rule);
            }
        }
        if lost.is_empty() {
            continue;
        }
        let intent = Intent::of(&named.rules.selection, &star.selection, &lost);
        let is_major = CRAWLERS.iter().any(|crawler| named.tokens.contains(&crawler.token));
        findings
            .add(
                Severity::warning_if(is_major && intent != Intent::OwnPolicy),
                named.agent.span,
                || describe(named, &lost, intent),
            )
            .fixes(|| repeat(document, named, &star.selection, &lost));
    }
    verdicts.finish("shadowed rules", findings);
}

/// The known search and AI crawlers that have groups of their own, and are not banned in them.
fn named<'d>(document: &'d Document<'_>) -> Vec<Named<'d>> {
    let policy = &document.policy;
    let mut all: Vec<Named<'d>> = Vec::new();
    let mut seen: Vec<&str> = Vec::new();
    for agent in candidates(policy) {
        let crawler = str::from_utf8(agent.name).ok().and_then(Crawler::by_token);
        let Some(Crawler { token, .. }) = crawler.filter(|it| it.is_search_or_ai()) else {
            continue;
        };
        if seen.contains(token) {
            continue;
        }
        seen.push(token);
        let visit = Visit::new(policy, token, Circumstances::default());
        if visit.selection.decide(ANY_URL).verdict == Verdict::Disallow {
            continue;
        }
        match all.iter_mut().find(|other| other.rules.selection.has_same_groups(&visit.selection)) {
            Some(other) => other.tokens.push(token),
            None => {
                all.push(Named { agent, tokens: vec![token], rules: Rules::new(visit.selection) });
            }
        }
    }
    all
}

/// The agents of the groups that are no plain ban, if there is more than one group.
fn candidates<'d>(policy: &'d Policy<'d>) -> impl Iterator<Item = &'d Agent<'d>> {
    let groups = policy.groups.iter().filter(|group| {
        policy.groups.len() > 1 && !matches!(policy.rules_of(group), [only] if only.is_ban())
    });
    groups.flat_map(|group| policy.agents_of(group)).filter(|agent| !agent.is_star())
}

/// A crawler is better off without a rule that closes what it needs, or that no URL can match.
fn is_worth_keeping(rule: &Rule<'_>, sitemaps: &[Cow<'_, str>]) -> bool {
    !closes_assets(rule)
        && !sitemaps.iter().any(|path| pattern::matches(&rule.pattern, path.as_bytes()))
        && !rule.pattern.contains(&b'\\')
}

fn opens_everything(rule: &Rule<'_>) -> bool {
    rule.allows && pattern::matches_everything(&rule.pattern)
}

impl Intent {
    fn of(named: &Selection<'_>, star: &Selection<'_>, lost: &[&Rule<'_>]) -> Self {
        let (own, of_star) = (disallowed(named), disallowed(star));
        let shared = own.intersection(&of_star).count();
        // An empty `Disallow:` is the old way to say "everything", and says it on purpose.
        let is_emptied = named.rules().next().is_none()
            && named.groups.iter().any(|group| group.keys.contains(Key::Disallow));
        if is_emptied {
            Self::OwnPolicy
        } else if shared == 0 && own.len() <= MAX_ADDED && own.len() <= lost.len() {
            Self::Addition
        } else if shared == own.len() && shared >= lost.len() && seem_forgotten(star, lost) {
            Self::StaleCopy
        } else {
            Self::OwnPolicy
        }
    }
}

/// A copy may leave out rules on purpose, to let one engine at images or search results. It has
/// more likely missed those that were added last, and those for private pages.
fn seem_forgotten(star: &Selection<'_>, lost: &[&Rule<'_>]) -> bool {
    const PRIVATE: [&str; 9] =
        ["admin", "login", "auth", "account", "checkout", "cart", "basket", "private", "internal"];
    let latest = star.rules().filter(|rule| !rule.allows).last();
    lost.iter().any(|rule| {
        latest.is_some_and(|latest| latest.span == rule.span)
            || PRIVATE.iter().any(|word| rule.pattern.contains_str(word))
    })
}

fn disallowed<'d>(selection: &Selection<'d>) -> HashSet<&'d [u8]> {
    selection.rules().filter(|rule| !rule.allows).map(|rule| &*rule.pattern).collect()
}

fn describe(named: &Named<'_>, lost: &[&Rule<'_>], intent: Intent) -> Description {
    let crawlers = words::list_up_to(&named.tokens, 3);
    let paths = |max| words::list_up_to(lost.iter().map(|rule| quoted(&rule.pattern)), max);
    let rules = words::count(lost.len(), "rule");
    let appearance = match intent {
        Intent::Addition => {
            "The group looks like an addition to the rules for `*`, but it replaces them."
        }
        Intent::StaleCopy => {
            "The group looks like a copy of the rules for `*` that was not kept up."
        }
        Intent::OwnPolicy => "The group has a policy of its own, so this may be meant.",
    };
    let description = Description::new(format!("the group for {crawlers} drops {rules} of `*`"))
        .note(format!("That opens {}.", paths(MAX_LISTED)))
        .note(appearance)
        .harm(Harm::RulesLost)
        .headline(format!(
            "The group for {crawlers} replaces the rules for `*`, which opens {}.",
            paths(2)
        ));
    let misleads_google = intent != Intent::OwnPolicy && named.tokens.contains(&"Googlebot");
    if misleads_google { description.misleading_google() } else { description }
}

/// Repeats the lost rules, and the exceptions that `*` has to them.
fn repeat(
    document: &Document<'_>,
    named: &Named<'_>,
    star: &Selection<'_>,
    lost: &[&Rule<'_>],
) -> Option<Fix> {
    let allows = || star.rules().filter(|it| it.allows && !it.implied && !opens_everything(it));
    if lost.len() + allows().count() > MAX_REPEATED {
        return None;
    }
    let is_exception = |allow: &&Rule<'_>| {
        let url = witness::filled(&allow.pattern, b'Z').next().unwrap_or_default();
        lost.iter().any(|rule| pattern::matches(&rule.pattern, url.as_bytes()))
    };
    let as_written = |rule: &Rule<'_>| spelling::plain(rule.span.of(document.body));
    let assets: Vec<String> = asset_exceptions(named, lost).take(MAX_REPEATED + 1).collect();
    if assets.len() > MAX_REPEATED {
        return None;
    }
    let but = if assets.is_empty() { "" } else { ", sparing scripts and styles" };
    // The exceptions come first, for the parsers that take the first match.
    let rules = allows().filter(is_exception).chain(lost.iter().copied());
    let text = assets.into_iter().chain(rules.map(as_written));
    let (place, edit) = add_rules(document, named, text)?;
    let title = format!("repeat {} of `*` in {place}{but}", words::count(lost.len(), "rule"));
    Some(Fix::choice(title, [edit]))
}

/// An `Allow: /*.js` would lose to each longer rule that is repeated, so each gets one that wins.
fn asset_exceptions(named: &Named<'_>, lost: &[&Rule<'_>]) -> impl Iterator<Item = String> {
    let allows = named.rules.selection.rules().filter(|rule| rule.allows);
    allows.filter(|allow| is_asset_extension(&allow.pattern)).flat_map(move |allow| {
        let ending = allow.pattern.trim_start_with(|c| c == '/');
        let longer = lost.iter().filter(move |rule| rule.pattern.len() > allow.pattern.len());
        let starts = longer.map(|rule| rule.pattern.trim_end_with(|c| c == '*'));
        starts.filter(|start| !start.ends_with(b"$")).map(move |start| {
            spelling::directive("Allow", &spelling::ascii(&[start, ending].concat()))
        })
    })
}

/// Whether the path stands for all scripts or all styles, as `/*.js` and `*.css$` do.
fn is_asset_extension(path: &[u8]) -> bool {
    let path = path.trim_start_with(|c| c == '/').trim_end_with(|c| matches!(c, '*' | '$' | '?'));
    matches!(path, b"*.js" | b"*.css")
}

/// Gives `rules` to the crawlers of `named` and to no others, and says where.
fn add_rules(
    document: &Document<'_>,
    named: &Named<'_>,
    rules: impl Iterator<Item = String>,
) -> Option<(&'static str, Edit)> {
    let policy = &document.policy;
    let agents = policy.agents_of(&policy.groups[policy.group_at(named.agent.span.start)?]);
    let is_ours = |agent: &Agent<'_>| {
        named.tokens.iter().any(|token| agent.name.eq_ignore_ascii_case(token.as_bytes()))
    };
    if agents.iter().all(is_ours) {
        return Some(("this group", lines::insert_below(document, agents.last()?.span, rules)));
    }
    // The group is shared, perhaps with AdsBot, which never had the rules for `*`.
    let header = named.tokens.iter().map(|token| spelling::directive("User-agent", token));
    let ending = document.line_ending();
    let group: String = header.chain(rules).map(|line| line + ending).collect();
    Some(("a new group", Edit::insert(agents.first()?.span.start, group + ending)))
}
