//! `blocks-everything`: a site or a home page that is closed to `*` or to a search crawler.

use crate::bytes::{first_line, from, line_start, starts_with_directive};
use crate::checks::{Check, Code, Description, Family, Findings, Harm, Scope, Severity};
use crate::document::Document;
use crate::document::syntax::Form;
use crate::escape::quoted;
use crate::parser::Key;
use crate::policy::crawlers::{CRAWLERS, Crawler, Purpose};
use crate::policy::{AccessLevel, Agent, Chosen, Circumstances, Rule, Visit, pattern};
use crate::span::Span;
use crate::words;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "blocks-everything",
        family: Family::Policy,
        summary: "The whole site, or its home page, is closed to `*` or to a search crawler",
        explanation: "It is a warning if Googlebot or Bingbot is shut out, as when a staging file \
            goes live, and a note if only other crawlers are. An `Allow` for a few paths does not \
            change that. It is an error if any search crawler is shut out by accident: by a line \
            that is cut or misread, or by a ban that was written for another crawler. Closed pages \
            can still be listed in results, and anyone can still fetch them.",
        source: "RFC 9309 §2.2.2: `/` matches every path.",
        help: "if the site should be found, narrow the rule or remove it",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

/// Sites shut out smaller engines on purpose every day, but hardly ever these.
const LEADING_ENGINES: [&str; 2] = ["Googlebot", "Bingbot"];

/// How many exceptions to a ban are listed.
const MAX_EXCEPTIONS: usize = 5;

/// A crawler, or `*`, and the rule that closes the home page to it.
struct Ban<'d> {
    token: &'static str,
    visit: Visit<'d>,
    rule: &'d Rule<'d>,
}

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let policy = &document.policy;
    if !policy.rules.iter().any(|rule| !rule.allows && pattern::matches(&rule.pattern, b"/")) {
        return;
    }
    let crawlers = policy.relevant_crawlers(|crawler| crawler.purpose == Purpose::Search);
    let tokens = crawlers.map(|crawler| crawler.token).chain(["*"]);
    let bans: Vec<Ban<'_>> = tokens.filter_map(|token| Ban::of(document, token)).collect();
    if let Some((ban, cause)) = bans.iter().find_map(|ban| Some((ban, ban.accident(document)?))) {
        findings.add(Severity::Error, ban.rule.span, || {
            let (extent, crawlers) = (ban.extent(), ban.sharers(&bans));
            let is_assumed =
                document.rule_cut_by_limit().is_some_and(|it| it.span == ban.rule.span);
            let is = if is_assumed { "is probably" } else { "is" };
            let stands_in = ban.visit.crawler.is_some_and(|crawler| !crawler.is_googles());
            ban.describe(document, &bans)
                .notes(stands_in.then_some("This assumes that each reads the file as Google does."))
                .headline(format!("By accident, {extent} {is} closed to {crawlers}."))
                .next_step(
                    "correct the faulty line, so that the ban binds only what it was meant for",
                )
                .caused_by(cause)
        });
        return;
    }
    let leading = bans.iter().find(|ban| LEADING_ENGINES.contains(&ban.token));
    let of_star = bans.iter().find(|ban| ban.token == "*");
    let is_well_known = |ban: &&Ban<'_>| ban.visit.crawler.is_some_and(Crawler::is_major);
    let Some(ban) = leading.or(of_star).or_else(|| bans.iter().find(is_well_known)) else { return };
    findings.add(Severity::warning_if(leading.is_some()), ban.rule.span, || {
        let (extent, crawlers) = (words::capitalized(ban.extent()), ban.sharers(&bans));
        ban.describe(document, &bans).headline(format!("{extent} is closed to {crawlers}."))
    });
}

impl<'d> Ban<'d> {
    fn of(document: &'d Document<'_>, token: &'static str) -> Option<Self> {
        let visit = Visit::new(&document.policy, token, Circumstances::of(document.body, None));
        let rule = visit.rule_closing_home()?;
        Some(Self { token, visit, rule })
    }

    fn extent(&self) -> &'static str {
        match self.visit.access_level() {
            AccessLevel::Blocked => "the whole site",
            AccessLevel::MostlyBlocked => "most of the site",
            AccessLevel::Restricted | AccessLevel::Open => "the home page",
        }
    }

    /// The bans that come from the same rule.
    fn alike<'b>(&self, bans: &'b [Self]) -> impl Iterator<Item = &'b Self> {
        let rule = self.rule.span;
        bans.iter().filter(move |other| other.rule.span == rule)
    }

    /// Whom its rule shuts out, for the headline.
    fn sharers(&self, bans: &[Self]) -> String {
        if self.alike(bans).any(|ban| ban.token == "*") && spared(bans).next().is_none() {
            return "search engines".to_owned();
        }
        let name = |ban: &Self| if ban.token == "*" { "other crawlers" } else { ban.token };
        words::list_up_to(self.alike(bans).map(name), 3)
    }

    fn describe(&self, document: &Document<'_>, bans: &[Self]) -> Description {
        let rule = self.rule.span.of(document.body);
        let is_for_star = self.alike(bans).any(|ban| ban.token == "*");
        let banned = if is_for_star {
            "`*`".to_owned()
        } else {
            words::list(self.alike(bans).map(|ban| ban.token))
        };
        let others = bans.iter().filter(|ban| !is_for_star && ban.rule.span != self.rule.span);
        let others = words::list(others.map(|ban| ban.token));
        let spared = words::list(spared(bans));
        let reach = if !starts_with_directive(rule) {
            // Only Google's parser takes `Disallow-training` for a `Disallow`.
            "That is how Google's parser reads this key.".to_owned()
        } else if self.visit.access_level() != AccessLevel::Blocked {
            "Crawlers start at the home page, and find other pages through it.".to_owned()
        } else if spared.is_empty() {
            "No search engine may crawl it.".to_owned()
        } else {
            format!("Of the search crawlers, that leaves {spared}.")
        };
        let description =
            Description::new(format!("{} closes {} to {banned}", quoted(rule), self.extent()))
                .notes(is_for_star.then_some(reach))
                .notes((!others.is_empty()).then(|| format!("Other rules shut out {others}.")))
                .notes(self.exceptions(document.body))
                .note("`Disallow` is neither access control nor de-indexing.")
                .harm(Harm::Closed);
        if has_noindex(document) { with_noindex(description) } else { description }
    }

    /// A sentence on the rules that open something in spite of the ban.
    fn exceptions(&self, body: &[u8]) -> Option<String> {
        let is_exception = |rule: &&Rule<'_>| {
            rule.allows
                && !rule.implied
                && rule.can_match()
                && rule.pattern.len() >= self.rule.pattern.len()
        };
        let allows = self.visit.selection.rules().filter(is_exception);
        let listed = words::list_up_to(allows.map(|it| quoted(it.span.of(body))), MAX_EXCEPTIONS);
        (self.rule.is_ban() && !listed.is_empty()).then(|| format!("The exceptions: {listed}."))
    }

    /// The bytes that make a ban which the author did not write for this crawler.
    fn accident(&self, document: &Document<'_>) -> Option<Span> {
        let (Chosen::ByName(agent) | Chosen::ByStar(agent)) = self.visit.selection.chosen else {
            return None;
        };
        misread_rule(document, self.rule).or_else(|| self.misdirected_rule(document, agent))
    }

    /// `first_agent` is the first line that names the crawler.
    fn misdirected_rule(&self, document: &Document<'_>, first_agent: &Agent<'_>) -> Option<Span> {
        let policy = &document.policy;
        let agents = policy.agents_of(&policy.groups[policy.group_at(self.rule.span.start)?]);
        let is_ours = |agent: &&Agent<'_>| {
            Agent::read_name(agent.name).eq_ignore_ascii_case(Agent::read_name(first_agent.name))
        };
        let (ours, last) = (agents.iter().rfind(is_ours)?, agents.last()?);
        let names_another = ours
            .name
            .get(ours.token().len()..)
            .is_some_and(|rest| matches!(rest, [b' ', next, ..] if next.is_ascii_alphabetic()));
        if names_another && self.visit.crawler.is_some_and(Crawler::is_googles) {
            return Some(ours.span);
        }
        let among_agents = Span::new(ours.span.end, last.span.start);
        let before_rule = Span::new(last.span.end, self.rule.span.start);
        let slip = document.syntax.lines.iter().find_map(|line| match line.form {
            // A record such as `Crawl-delay` looks as if it ended the group.
            Form::Extension(..) if among_agents.covers(line.content) => {
                Some(ours.span.join(last.span))
            }
            Form::Mistyped(it) if it.key == Key::UserAgent && before_rule.covers(line.content) => {
                Some(line.content)
            }
            _ => None,
        });
        slip.or_else(|| {
            let mut unread =
                document.lost_directives().take_while(|it| it.span.end <= before_rule.end);
            let agent =
                unread.find(|it| it.key == Key::UserAgent && before_rule.covers(it.span))?;
            Some(Span::new(line_start(document.body, agent.span.start), agent.span.end))
        })
    }
}

/// The rule's line, if it says more than Google reads, or was never meant as a rule.
fn misread_rule(document: &Document<'_>, rule: &Rule<'_>) -> Option<Span> {
    let rest = first_line(from(document.body, rule.span.end));
    let line = Span::new(rule.span.start, rule.span.end + rest.len());
    let is_chance = || {
        let found = document.directives_in_payloads();
        found.iter().any(|it| it.payload.span.covers(rule.span) && !it.are_deliberate())
    };
    let is_prose = || {
        let mut lines = document.syntax.lines.iter();
        lines.any(|it| it.content.start == rule.span.start && matches!(it.form, Form::Prose(_)))
    };
    if document.is_opaque(rule.span) {
        return is_chance().then_some(line);
    }
    let is_cut = match rest {
        // `Disallow: /#/admin`, where a comment would have more words.
        [b'#', fragment @ ..] => !fragment.trim_ascii_end().contains(&b' '),
        [b'\0', ..] => rest.iter().any(u8::is_ascii_graphic),
        _ => rest.first().is_some_and(|byte| !byte.is_ascii_whitespace()),
    };
    (is_cut || is_prose()).then_some(line)
}

/// The major search crawlers to which the home page is open.
fn spared(bans: &[Ban<'_>]) -> impl Iterator<Item = &'static str> {
    let search = CRAWLERS.iter().filter(|crawler| crawler.purpose == Purpose::Search);
    search.map(|crawler| crawler.token).filter(|&token| bans.iter().all(|ban| ban.token != token))
}

fn has_noindex(document: &Document<'_>) -> bool {
    let values = document.response.into_iter().flat_map(|response| response.list("x-robots-tag"));
    // A value may start with a crawler's name and a colon.
    let mut rules = values.filter_map(|value| value.rsplit(|&byte| byte == b':').next());
    rules.any(|rule| {
        [&b"noindex"[..], b"none"].iter().any(|it| rule.trim_ascii().eq_ignore_ascii_case(it))
    })
}

fn with_noindex(description: Description) -> Description {
    description
        .note(
            "The response has `X-Robots-Tag: noindex`. If the pages have it too, crawlers cannot \
             see it, and their URLs can stay in results.",
        )
        .next_step(
            "remove the rule: crawlers must fetch a page to see its `noindex`. If the site should \
             be found, remove that header too",
        )
}
