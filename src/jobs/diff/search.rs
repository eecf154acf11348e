//! The search for changed verdicts: for a parser's own answers, and for whole crawlers.

use std::sync::LazyLock;

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};

use super::affected::affected_agents;
use super::served::{Reparsed, Served};
use super::verdicts::{Change, Outcome, Route, Shift, Source, Verdicts};
use crate::parser::{AgentMatch, GOOGLE};
use crate::policy::crawlers::{CRAWLERS, Crawler, product_token};
use crate::policy::equivalence::{self, Differences, with_origin};
use crate::policy::witness::Budget;
use crate::policy::{Chosen, LazyMatcher, Policy, Selection, Visit};

/// About a second of work, for all agents together.
const STEPS: usize = 400_000_000;

impl Verdicts {
    /// What changes in the parser's own answers, whatever the status.
    pub(crate) fn raw(files: [Served<'_>; 2]) -> Self {
        Self::raw_up_to(files, usize::MAX)
    }

    /// The same, but the search stops once it has `max_changes`.
    pub(super) fn raw_up_to(files: [Served<'_>; 2], max_changes: usize) -> Self {
        Self::search_raw(files, Search::default(), max_changes).finish()
    }

    /// The same, but the work also counts against `budget`.
    pub(crate) fn raw_within(files: [Served<'_>; 2], budget: &mut Budget) -> Self {
        let steps = budget.left().min(STEPS);
        let search = Search { budget: Budget::new(steps), ..Search::default() };
        let search = Self::search_raw(files, search, usize::MAX);
        budget.spend(steps - search.budget.left());
        search.finish()
    }

    fn search_raw(files: [Served<'_>; 2], mut search: Search, mut room: usize) -> Search {
        let [old, new] = files.map(|file| file.policy);
        let names =
            affected_agents(old, new).map(|(policy, agent)| match old.profile.agent_match {
                AgentMatch::LettersOnly => String::from_utf8_lossy(agent.token()).into_owned(),
                _ => String::from_utf8_lossy(&policy.text(agent.name)).into_owned(),
            });
        let raises = old.exception.or(new.exception).is_some();
        let agents = match old.profile.agent_match {
            AgentMatch::Wget => vec!["Wget".to_owned()],
            _ if raises => vec!["*".to_owned()],
            _ => distinct(["*".to_owned()].into_iter().chain(names)),
        };
        for agent in agents {
            if !search.spend_on_selecting(old, new) {
                break;
            }
            let selections = [old.select(&agent), new.select(&agent)];
            let route = selections.each_ref().map(Source::of);
            search.add(agent, route, |budget| {
                let matchers = <[LazyMatcher<'_>; 2]>::default();
                let found = if raises {
                    Differences { witnesses: vec!["/".to_owned()], complete: true }
                } else {
                    equivalence::compare_with(selections.each_ref(), &matchers, budget, room)
                };
                room = room.saturating_sub(found.witnesses.len());
                let ask = |side: usize, path: &str| {
                    let decision = matchers[side].decide(&selections[side], &with_origin(path));
                    Some(files[side].outcome(decision, &selections[side]))
                };
                (changes(found.witnesses, ask), found.complete)
            });
        }
        search
    }

    /// What changes for crawlers beyond `raw`: through their fallbacks, their whole tokens, or the
    /// status. A known crawler whose changes `raw` already lists is added to the followers there.
    pub(crate) fn of_crawlers(files: [Served<'_>; 2], raw: &mut Self) -> Self {
        let [old, new] = files.map(|file| file.policy);
        let mut search = Search::default();
        let known = CRAWLERS.iter().map(|crawler| crawler.token.to_owned());
        let named = affected_agents(old, new)
            .map(|(_, agent)| agent)
            .filter(|agent| !agent.is_star())
            .filter_map(|agent| Some(product_token(str::from_utf8(agent.name).ok()?).to_owned()));
        for agent in distinct(["*".to_owned()].into_iter().chain(known).chain(named)) {
            if !search.spend_on_selecting(old, new) {
                break;
            }
            if search.add_by_own_parser(&agent, files) {
                continue;
            }
            // For `*`, ask under a name that no line can hold.
            let visits = files.map(|file| file.visit(if agent == "*" { "#" } else { &agent }));
            let route = [0, 1].map(|side| Source::of_visit(files[side], &visits[side]));
            if route == [old, new].map(|policy| Source::of(&policy.select(&agent))) {
                raw.add_follower(&route, &visits[0]);
                continue;
            }
            search.add(agent, route, |budget| crawler_changes(files, &visits, budget));
        }
        search.finish()
    }

    fn add_follower(&mut self, route: &Route, visit: &Visit<'_>) {
        if let Some(crawler) = Crawler::by_token(&visit.token)
            && let Some(shift) = self.shifts.iter_mut().find(|shift| shift.route == *route)
            && !shift.agents.iter().any(|agent| agent.eq_ignore_ascii_case(crawler.token))
        {
            shift.followers.push(crawler.token);
        }
    }
}

/// Compares the rules once for all agents that have the same [`Route`].
struct Search {
    budget: Budget,
    complete: bool,
    shifts: Vec<Shift>,
    /// For each route seen, its place in `shifts` if anything changed on it.
    seen: HashMap<Route, Option<usize>>,
}

impl Default for Search {
    fn default() -> Self {
        Self {
            budget: Budget::new(STEPS),
            complete: true,
            shifts: Vec::new(),
            seen: HashMap::new(),
        }
    }
}

impl Search {
    fn spend_on_selecting(&mut self, old: &Policy<'_>, new: &Policy<'_>) -> bool {
        // The other parsers put every name in lower case before they compare it.
        let per_name = if *old.profile == GOOGLE { 8 } else { 32 };
        self.budget.spend((old.agents.len() + new.agents.len()) * per_name)
    }

    fn add(
        &mut self,
        agent: String,
        route: Route,
        compare: impl FnOnce(&mut Budget) -> (Vec<Change>, bool),
    ) {
        let place = *self.seen.entry(route).or_insert_with_key(|route| {
            let (changes, complete) = compare(&mut self.budget);
            self.complete &= complete;
            (!changes.is_empty()).then(|| {
                let (agents, followers, route) = (Vec::new(), Vec::new(), route.clone());
                self.shifts.push(Shift { agents, followers, changes, route });
                self.shifts.len() - 1
            })
        });
        if let Some(shift) = place.and_then(|place| self.shifts.get_mut(place)) {
            shift.agents.push(agent);
        }
    }

    /// Adds the changes for a crawler whose parser is known, unless Google's finds the same ones.
    /// Returns whether it did.
    fn add_by_own_parser(&mut self, agent: &str, files: [Served<'_>; 2]) -> bool {
        let parser = Crawler::parser_for(agent);
        if *parser == GOOGLE {
            return false;
        }
        let Some(own) = Reparsed::by(parser, files) else {
            self.complete = false;
            return false;
        };
        let [own, googles] = [own.files(), files].map(|files| {
            crawler_changes(files, &files.map(|file| file.visit(agent)), &mut self.budget)
        });
        let outline = |changes: &[Change]| -> Vec<_> {
            changes.iter().map(|it| (it.url.clone(), it.new.verdict)).collect()
        };
        let differs = outline(&own.0) != outline(&googles.0);
        if differs {
            self.add(agent.to_owned(), [Source::OwnParser, Source::OwnParser], |_| own);
        }
        differs
    }

    fn finish(self) -> Verdicts {
        Verdicts { shifts: self.shifts, complete: self.complete && !self.budget.ran_out() }
    }
}

impl Source {
    fn of(selection: &Selection<'_>) -> Self {
        let start = |group| Some(selection.policy().agents_of(group).first()?.span.start);
        match selection.chosen {
            _ if let Some(ban) = selection.ban => Self::Groups(vec![ban.span.start]),
            Chosen::ByStar(_) => Self::Star,
            _ => Self::Groups(selection.groups.iter().copied().filter_map(start).collect()),
        }
    }

    fn of_visit(file: Served<'_>, visit: &Visit<'_>) -> Self {
        visit.blanket.map(|answer| file.outcome(answer, &visit.selection)).map_or_else(
            || Self::of(&visit.selection),
            |outcome| Self::Blanket(outcome.verdict, outcome.reason),
        )
    }
}

/// What changes between two visits of one crawler, and whether that is all.
fn crawler_changes(
    files: [Served<'_>; 2],
    visits: &[Visit<'_>; 2],
    budget: &mut Budget,
) -> (Vec<Change>, bool) {
    let [before, after] = visits.each_ref().map(effective_rules);
    let found = equivalence::compare(&before, &after, budget);
    let ask = |side: usize, path: &str| {
        let visit = &visits[side];
        Some(files[side].outcome(visit.ask(path).ok()?, &visit.selection))
    };
    (changes(found.witnesses, ask), found.complete)
}

/// The rules that a crawler follows, with a blanket answer written as rules too.
fn effective_rules<'p>(visit: &Visit<'p>) -> Selection<'p> {
    static BLANKETS: LazyLock<Policy<'static>> =
        LazyLock::new(|| Policy::parse(&GOOGLE, b"User-agent: disallow\nDisallow: /\n"));
    match visit.blanket {
        Some(answer) => BLANKETS.select(answer.verdict.name()),
        None => visit.selection.clone(),
    }
}

/// The witnesses on which the old side, 0, and the new side, 1, really give different answers.
fn changes(witnesses: Vec<String>, ask: impl Fn(usize, &str) -> Option<Outcome>) -> Vec<Change> {
    let confirm = |url: String| {
        let (old, new) = (ask(0, &url)?, ask(1, &url)?);
        (old.verdict != new.verdict).then_some(Change { url, old, new })
    };
    witnesses.into_iter().filter_map(confirm).collect()
}

/// The first spelling of each name.
fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = HashSet::new();
    names.filter(|name| !name.is_empty() && seen.insert(name.to_ascii_lowercase())).collect()
}
