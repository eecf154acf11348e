//! `blocks-everything`: a site that is closed to `*` or to a search crawler.

use crate::bytes::starts_with_directive;
use crate::checks::{Check, Code, Description, Family, Findings, Harm, Scope, Severity};
use crate::document::Document;
use crate::escape::quoted;
use crate::policy::crawlers::{CRAWLERS, Purpose};
use crate::policy::{AccessLevel, Circumstances, Rule, Visit};
use crate::words;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "blocks-everything",
        family: Family::Policy,
        summary: "The whole site is closed to `*` or to a search crawler",
        explanation: "A `Disallow: /` does what it says, so this is never an error. It is a \
            warning if Googlebot or Bingbot is shut out, as when a staging file goes live, and a \
            note if only other crawlers are. Closed pages can still be listed in results, and \
            anyone can still fetch them.",
        source: "RFC 9309 §2.2.2: `/` matches every path.",
        help: "if the site should be found, narrow the rule or remove it",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

/// Sites shut out smaller engines on purpose every day, but hardly ever these.
const MAJOR_CRAWLERS: [&str; 2] = ["Googlebot", "Bingbot"];

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    if !document.policy.rules.iter().any(Rule::is_ban) {
        return;
    }
    let ban_of_star = ban(document, "*");
    let bans = search_crawlers().filter_map(|token| Some((token, ban(document, token)?)));
    let (banned, rules): (Vec<&str>, Vec<&Rule<'_>>) = bans.unzip();
    let Some(rule) = ban_of_star.or(rules.first().copied()) else { return };
    let severity = Severity::warning_if(banned.iter().any(|token| MAJOR_CRAWLERS.contains(token)));
    findings.add(severity, rule.span, || {
        let rule = rule.span.of(document.body);
        let description = match ban_of_star {
            Some(_) => describe_ban_of_star(rule, &banned),
            None => Description::new(format!(
                "{} closes the whole site to {}",
                quoted(rule),
                words::list(&banned)
            )),
        };
        description
            .note("`Disallow` is neither access control nor de-indexing.")
            .harm(Harm::Closed)
            .headline(format!("The whole site is closed to {}.", words::list_up_to(&banned, 2)))
            .next_step("if the site should be found, narrow the rule or remove it")
    });
}

fn search_crawlers() -> impl Iterator<Item = &'static str> {
    CRAWLERS
        .iter()
        .filter(|crawler| crawler.purpose == Purpose::Search)
        .map(|crawler| crawler.token)
}

/// The rule that closes the site to this crawler, if nothing at all is open to it.
fn ban<'r>(document: &'r Document<'_>, token: &str) -> Option<&'r Rule<'r>> {
    let visit = Visit::new(&document.policy, token, Circumstances::of(document.body, None));
    let rule = visit.selection.rules().find(|rule| rule.is_ban())?;
    (visit.access_level() == AccessLevel::Blocked).then_some(rule)
}

fn describe_ban_of_star(rule: &[u8], banned: &[&str]) -> Description {
    let description = Description::new(format!("{} closes the whole site to `*`", quoted(rule)));
    let others = words::list(search_crawlers().filter(|token| !banned.contains(token)));
    if !starts_with_directive(rule) {
        // Only Google's parser takes `Disallow-training` for a `Disallow`.
        description.note("That is how Google's parser reads this key.")
    } else if others.is_empty() {
        description.note("No search engine may crawl it.")
    } else {
        description.note(format!("Of the search crawlers, that leaves {others}."))
    }
}
