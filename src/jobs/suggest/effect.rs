//! What an edit does to Google's verdicts.

use std::fmt;

use crate::edit::Applicability;
use crate::escape::quoted;
use crate::jobs::diff::{Change, Served, Shift, Verdicts};
use crate::policy::crawlers::Crawler;
use crate::policy::witness::{Budget, free_character};
use crate::policy::{AccessLevel, Chosen, Policy, Verdict, Visit};
use crate::words;

/// How many URLs, agents and clauses the description of an effect names.
const MAX_NAMED: usize = 3;

/// The verdicts that an edit changes. It displays as a clause: ``closes `/admin/` to `*` ``.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Effect {
    /// A URL for each pair of lines that decide differently, for each agent.
    pub verdicts: Verdicts,
    /// For each of its [`shifts`](Verdicts::shifts), what happens to the site as a whole.
    site_changes: Vec<Option<SiteChange>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum SiteChange {
    Closes,
    Opens,
    /// It opens the site only to a name that was Google's misreading, and that no line has now.
    OpensToNobody,
}

impl Effect {
    /// The effect of going from one file to another, each given with its policy.
    pub(crate) fn between(
        old: (&Policy<'_>, &[u8]),
        new: (&Policy<'_>, &[u8]),
        budget: &mut Budget,
    ) -> Self {
        let files = [old, new].map(|(policy, body)| Served::plain(policy, body));
        let verdicts = Verdicts::raw_within(files, budget);
        let site_changes =
            verdicts.shifts.iter().map(|shift| SiteChange::of(old.0, new.0, shift)).collect();
        Self { verdicts, site_changes }
    }

    /// The consent that a fix with this effect needs. If it `is_verbatim`, any ban is the author's.
    pub(crate) fn applicability(&self, is_verbatim: bool) -> Applicability {
        let needs_choice = |change: &SiteChange| *change == SiteChange::Opens || !is_verbatim;
        if !self.verdicts.complete || self.site_changes.iter().flatten().any(needs_choice) {
            Applicability::Choice
        } else {
            Applicability::of_correction(!self.verdicts.shifts.is_empty())
        }
    }
}

impl SiteChange {
    fn of(old: &Policy<'_>, new: &Policy<'_>, shift: &Shift) -> Option<Self> {
        let agent = shift.agents.first()?;
        let [(old_default, old_level), (new_default, new_level)] = [old, new].map(|policy| {
            let visit = Visit::of_parser(policy.select(agent));
            // A URL that only a rule for the whole site matches.
            let free = free_character(visit.selection.rules().map(|rule| &*rule.pattern));
            let any_url = format!("/{}", char::from(free));
            (visit.selection.decide(&any_url).verdict, visit.access_level())
        });
        let becomes = |verdict, access_level| {
            (old_default != verdict && new_default == verdict)
                || (old_level != access_level && new_level == access_level)
        };
        let is_real = |agent: &String| {
            agent == "*"
                || Crawler::by_token(agent).is_some()
                || matches!(new.select(agent).chosen, Chosen::ByName(_))
        };
        if becomes(Verdict::Disallow, AccessLevel::Blocked) {
            Some(Self::Closes)
        } else if becomes(Verdict::Allow, AccessLevel::Open) {
            Some(if shift.agents.iter().any(is_real) { Self::Opens } else { Self::OpensToNobody })
        } else {
            None
        }
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // What happens to a whole site comes first, so that it is never left out.
        let mut shifts: Vec<_> = self.verdicts.shifts.iter().zip(&self.site_changes).collect();
        shifts.sort_by_key(|(_, site_change)| {
            !matches!(site_change, Some(SiteChange::Closes | SiteChange::Opens))
        });
        let mut clauses: Vec<String> =
            shifts.iter().take(MAX_NAMED).map(|(shift, site)| describe(shift, **site)).collect();
        if shifts.len() > MAX_NAMED {
            let others: usize =
                shifts[MAX_NAMED..].iter().map(|(shift, _)| shift.agents.len()).sum();
            clauses.push(format!("changes verdicts for {}", words::count(others, "more agent")));
        }
        if clauses.is_empty() {
            f.write_str("changes no verdict for Google")
        } else {
            f.write_str(&clauses.join("; "))
        }
    }
}

fn describe(shift: &Shift, site_change: Option<SiteChange>) -> String {
    // A rule with a space in it matches a URL that no crawler sends.
    let is_sent = |change: &&Change| !change.url.contains([' ', '\t']);
    let has_sent = shift.changes.iter().any(|change| is_sent(&change));
    let clause = |verb: &str, verdict: Verdict, is_whole_site: bool| {
        let changes = shift.changes.iter().filter(|change| is_sent(change) || !has_sent);
        let changes = changes.filter(|change| change.new.verdict == verdict);
        let urls: Vec<&String> = changes.map(|change| &change.url).collect();
        let what = if is_whole_site { "the whole site".to_owned() } else { first_few(&urls) };
        (!urls.is_empty()).then(|| format!("{verb} {what}"))
    };
    let clauses = [
        clause("closes", Verdict::Disallow, site_change == Some(SiteChange::Closes)),
        clause("opens", Verdict::Allow, site_change.is_some_and(|it| it != SiteChange::Closes)),
    ];
    let clauses: Vec<String> = clauses.into_iter().flatten().collect();
    format!("{} to {}", clauses.join(", and "), first_few(&shift.agents))
}

fn first_few(items: &[impl AsRef<[u8]>]) -> String {
    let named = items.iter().take(MAX_NAMED).map(|item| quoted(item).to_string());
    let more = (items.len() > MAX_NAMED)
        .then(|| format!("{} more", words::number(items.len() - MAX_NAMED)));
    words::list(named.chain(more))
}
