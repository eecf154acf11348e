//! The rules that Google recovers, the directives that it loses, and what that leaves each crawler.

use crate::escape;
use crate::jobs::check::access_levels;
use crate::policy::crawlers::Crawler;
use crate::policy::{AccessLevel, Agent};
use crate::report::fold::fold;
use crate::report::labels::{LISTED_PURPOSES, breadcrumbs, purpose_label};
use crate::span::Span;
use crate::view::ReportView;

const RULES: usize = 200;
const GROUPS: usize = 100;
const AGENTS: usize = 12;
const DEAD: usize = 40;

pub struct Rules<'a> {
    pub groups: Vec<Group<'a>>,
    pub dead: Vec<Entry>,
    pub omitted: usize,
    pub omitted_groups: usize,
    pub omitted_dead: usize,
    access_levels: Vec<(&'static Crawler, AccessLevel)>,
}

pub struct Group<'a> {
    pub agents: &'a [Agent<'a>],
    pub omitted_agents: usize,
    pub rules: Vec<Entry>,
    pub omitted: usize,
    /// The line of the first rule that is omitted.
    pub next_line: Option<usize>,
}

pub struct Entry {
    pub key: String,
    pub value: String,
    pub line: usize,
    pub span: Span,
    /// Where a rule lies, or why a directive is dead.
    pub remark: Option<String>,
    /// How many times it is written in a row.
    pub count: usize,
}

impl<'a> Rules<'a> {
    pub fn new(view: &ReportView<'a>) -> Self {
        let live_groups = view.rules.live_groups();
        let groups = groups(view, live_groups.get(..GROUPS).unwrap_or(live_groups));
        let shown: usize =
            groups.iter().flat_map(|group| &group.rules).map(|rule| rule.count).sum();
        let (dead, all_dead) = view.rules.dead();
        let dead = dead.take(DEAD).map(|directive| Entry {
            key: escape::excerpt(directive.name().as_ref(), 40).to_string(),
            value: fold(directive.value, 80).text,
            line: directive.line,
            span: directive.span,
            remark: Some(directive.status.describe().to_owned()),
            count: 1,
        });
        let dead: Vec<Entry> = dead.collect();
        Self {
            omitted: view.rules.live().count() - shown,
            omitted_groups: live_groups.len() - groups.len(),
            omitted_dead: if dead.is_empty() { 0 } else { all_dead.saturating_sub(dead.len()) },
            groups,
            dead,
            access_levels: access_levels(&view.report.document),
        }
    }

    pub fn spans(&self) -> impl Iterator<Item = Span> {
        self.groups.iter().flat_map(|group| &group.rules).chain(&self.dead).map(|entry| entry.span)
    }

    /// The crawlers under each heading.
    pub fn crawlers(&self) -> [(&'static str, Vec<&(&'static Crawler, AccessLevel)>); 4] {
        LISTED_PURPOSES.map(|purpose| {
            let alike = self.access_levels.iter().filter(|(crawler, _)| crawler.purpose == purpose);
            (purpose_label(purpose), alike.collect())
        })
    }

    /// How many crawlers have each access level that any has.
    pub fn tally(&self) -> Vec<String> {
        let tally = AccessLevel::ALL.map(|access_level| {
            match self.access_levels.iter().filter(|&&(_, its)| its == access_level).count() {
                0 => None,
                all if all == self.access_levels.len() => {
                    Some(format!("All {all} {}", access_level.label()))
                }
                some => Some(format!("{some} {}", access_level.label())),
            }
        });
        tally.into_iter().flatten().collect()
    }
}

/// Each group gets a share of the room, so that a long one does not crowd out the others.
fn groups<'a>(view: &ReportView<'a>, shown: &[crate::policy::Group]) -> Vec<Group<'a>> {
    let document = &view.report.document;
    let (policy, mut locate, mut room) = (&document.policy, document.locator(), RULES);
    let groups = shown.iter().enumerate().map(|(index, group)| {
        let later = shown.iter().skip(index + 1);
        let reserved: usize =
            later.map(|it| policy.rules_of(it).len().min(RULES / shown.len())).sum();
        let all = view.rules.rules_of(group);
        let rules = all.clone().take(room.saturating_sub(reserved)).map(|rule| Entry {
            key: if rule.allows { "allow" } else { "disallow" }.to_owned(),
            value: fold(&rule.pattern, 120).text,
            line: rule.line,
            span: rule.span,
            remark: locate(rule.span).map(|path| format!("in {}", breadcrumbs(&path))),
            count: 1,
        });
        let (rules, agents): (Vec<Entry>, _) = (rules.collect(), policy.agents_of(group));
        room -= rules.len();
        Group {
            agents: agents.get(..AGENTS).unwrap_or(agents),
            omitted_agents: agents.len().saturating_sub(AGENTS),
            omitted: all.clone().count() - rules.len(),
            next_line: all.clone().nth(rules.len()).map(|rule| rule.line),
            rules: without_repeats(rules, document.body),
        }
    });
    groups.collect()
}

fn without_repeats(mut entries: Vec<Entry>, body: &[u8]) -> Vec<Entry> {
    entries.dedup_by(|entry, first| {
        let is_repeat = entry.span.of(body) == first.span.of(body) && entry.remark == first.remark;
        first.count += usize::from(is_repeat);
        is_repeat
    });
    entries
}
