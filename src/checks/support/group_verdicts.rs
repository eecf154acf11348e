//! Whether a verdict depends on a line that Google does not read as it was meant.

use crate::checks::Findings;
use crate::parser::Key;
use crate::policy::url::request_target;
use crate::policy::{Agent, Decision, LazyMatcher, Policy, Rule, Selection, Verdict, witness};

/// A URL that only a rule for the whole site matches.
pub const ANY_URL: &str = "/Z";

/// How many bytes of URL may be compared with patterns. Without a bound, many wildcards that share
/// their literals and many faulty lines would take quadratic time.
const MAX_COMPARED_BYTES: usize = 1 << 28;

/// Google's verdicts for the agents of each group. Ask in file order: it keeps the index of one
/// group's rules at a time.
pub struct GroupVerdicts<'r> {
    policy: &'r Policy<'r>,
    /// The rules of all groups for `*`.
    star: Option<Rules<'r>>,
    /// The latest group that was asked about, and its rules unless it is for `*`.
    latest: Option<(usize, Option<Rules<'r>>)>,
    compared_bytes: usize,
    /// How many questions came after the bound.
    unanswered: usize,
}

/// Some groups, which get an index once they have been asked often.
pub struct Rules<'r> {
    pub selection: Selection<'r>,
    matcher: LazyMatcher<'r>,
}

impl<'r> Rules<'r> {
    pub fn new(selection: Selection<'r>) -> Self {
        Self { selection, matcher: LazyMatcher::default() }
    }
}

impl<'r> GroupVerdicts<'r> {
    pub fn new(policy: &'r Policy<'r>) -> Self {
        Self { policy, star: None, latest: None, compared_bytes: 0, unanswered: 0 }
    }

    /// Whether a verdict would change if Google had this directive in `group`. Past the bound, the
    /// answer is yes.
    pub fn would_change(&mut self, group: Option<usize>, key: Key, value: &[u8]) -> bool {
        let wanted = match key {
            Key::Allow => Verdict::Allow,
            Key::Disallow => Verdict::Disallow,
            _ => return key == Key::UserAgent,
        };
        let Some(url) = example_url(value).filter(|_| !value.is_empty()) else { return false };
        if self.compared_bytes > MAX_COMPARED_BYTES {
            self.unanswered += 1;
            return true;
        }
        self.decide(group, &url).verdict != wanted
    }

    /// What `group` says of `url`. All groups for `*` answer as one, and also for a line that is in
    /// no group.
    pub fn decide(&mut self, group: Option<usize>, url: &str) -> Decision<'r> {
        let policy = self.policy;
        self.latest.take_if(|(index, _)| Some(*index) != group);
        let own = group.and_then(|index| {
            let (_, own) = self.latest.get_or_insert_with(|| {
                let is_for_star =
                    policy.agents_of(&policy.groups[index]).iter().any(Agent::is_star);
                (index, (!is_for_star).then(|| Rules::new(policy.select_group(index))))
            });
            own.as_ref()
        });
        let Rules { selection, matcher } =
            own.unwrap_or_else(|| self.star.get_or_insert_with(|| Rules::new(policy.select("*"))));
        matcher.decide_watching(selection, url, |_| self.compared_bytes += url.len())
    }

    /// Reports the questions that the bound left unanswered.
    pub fn finish(self, findings: &mut Findings<'_>) {
        findings.omit("verdicts of faulty lines", self.unanswered);
    }
}

/// The verdicts of any groups, within one bound on the work.
#[derive(Default)]
pub struct BoundedVerdicts {
    compared_bytes: usize,
    /// How many questions came after the bound.
    unanswered: usize,
}

impl BoundedVerdicts {
    /// What `rules` say of `url`; `None` past the bound.
    pub fn decide<'r>(&mut self, rules: &Rules<'r>, url: &str) -> Option<Decision<'r>> {
        if self.compared_bytes > MAX_COMPARED_BYTES {
            self.unanswered += 1;
            return None;
        }
        self.compared_bytes += url.len();
        let watch = |_: &Rule<'_>| self.compared_bytes += url.len();
        Some(rules.matcher.decide_watching(&rules.selection, url, watch))
    }

    /// Reports the questions about `what` that the bound left unanswered.
    pub fn finish(self, what: &str, findings: &mut Findings<'_>) {
        findings.omit(what, self.unanswered);
    }
}

/// A URL that stands for all that `pattern` is meant to match, as a crawler would send it.
pub fn example_url(pattern: &[u8]) -> Option<String> {
    let path = witness::filled(pattern, b'Z').next()?;
    Some(["http://host", &request_target(&path).ok()?].concat())
}
