//! Where real parsers disagree about a file: a URL that shows it, and the bytes responsible.
//!
//! ```
//! use robotscope::jobs::compare::{Cause, compare};
//! use robotscope::span::Span;
//!
//! let found = compare(b"User-agent: *\n# note\x0cDisallow: /drafts\n", None);
//! let hidden_rule = &found.disagreements[0];
//! assert_eq!((hidden_rule.cause, hidden_rule.span), (Cause::UnusualBreak, Span::at(20, 1)));
//! assert_eq!(hidden_rule.url, "/drafts");
//! ```

mod agent_search;
mod agents;
mod cause;
mod diagnosis;
mod excerpt;
mod parsed;
mod paths;
mod response;
mod search;
mod witnesses;

pub use cause::Cause;

use self::cause::Diagnosis;
use self::excerpt::Excerpt;
use crate::parser::{GOOGLE, PROFILES, Precedence, Profile};
use crate::policy::equivalence::with_origin;
use crate::policy::{Decision, Exception, Gap, Policy, TooDense, Verdict, memory_estimate};
use crate::span::Span;

/// The bound on the search for each parser, in steps of a few nanoseconds.
const STEPS_PER_PARSER: usize = 250_000_000;

/// What the parsers make of one file.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// For each of [`PROFILES`]. Empty if the body did not fit in memory.
    pub recovered: Vec<Recovered>,
    /// One for each cause: first those in the response and the file's bytes, then the known limitations.
    pub disagreements: Vec<Disagreement>,
    /// How far the search went.
    pub extent: Extent,
}

/// What one parser gets out of the file.
#[derive(Clone, Copy, Debug)]
pub struct Recovered {
    /// Which parser.
    pub parser: &'static Profile,
    /// How many groups.
    pub groups: usize,
    /// How many `Allow` and `Disallow` lines with a path.
    pub rules: usize,
    /// Set if it gives up on the file, and so recovers nothing.
    pub exception: Option<Exception>,
    /// The decision for every URL, if its client does not hand it the body.
    pub blanket: Option<Decision<'static>>,
    /// What the evidence does not show about its client's fetch.
    pub gap: Option<Gap>,
}

/// An agent and a URL for which real parsers give different verdicts.
#[derive(Clone, Debug)]
pub struct Disagreement {
    /// Who asks.
    pub agent: String,
    /// A path that a crawler can send: the shortest found for this cause.
    pub url: String,
    /// The raw verdict of each of [`PROFILES`]. For a cause in the response, the verdict of each
    /// client whose fetch the evidence shows.
    pub verdicts: Vec<(&'static Profile, Verdict)>,
    /// Why they differ.
    pub cause: Cause,
    /// The bytes responsible; empty for a cause in the response.
    pub span: Span,
    /// In how many places the search met this cause, this one included.
    pub places: usize,
}

/// How far a search went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    /// The agents that it tried.
    pub agents: usize,
    /// The agents that it did not get to, or whose URLs it did not finish.
    pub unfinished_agents: usize,
    /// The URLs that it tried, over all agents.
    pub urls: usize,
    /// The bytes of a huge file from which it took no rules, or only unusual ones.
    pub unsearched_bytes: usize,
    /// The clients that go on to a response which the evidence does not have.
    pub unknown_fetches: usize,
}

/// What a [`Comparison`] amounts to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conclusion {
    /// The search finished, and found no disagreement that counts.
    NoneFound,
    /// It found one.
    Differs,
    /// It found none, but stopped early.
    Inconclusive,
}

impl Comparison {
    /// Whether the parsers disagree on any URL but `/robots.txt`, which crawlers fetch regardless.
    pub fn differs(&self) -> bool {
        self.disagreements.iter().any(|found| found.cause != Cause::RobotsTxt)
    }

    /// Whether the parsers disagree, not counting known limitations if `ignore_limitations` is set.
    pub fn conclusion(&self, ignore_limitations: bool) -> Conclusion {
        let differs = if ignore_limitations {
            self.disagreements.iter().any(|found| !found.cause.is_known_limitation())
        } else {
            self.differs()
        };
        match (differs, self.extent.is_bounded()) {
            (true, _) => Conclusion::Differs,
            (false, true) => Conclusion::Inconclusive,
            (false, false) => Conclusion::NoneFound,
        }
    }
}

impl Extent {
    /// Whether a bound cut the search short, so that there may be further causes.
    pub const fn is_bounded(&self) -> bool {
        self.unfinished_agents > 0 || self.unsearched_bytes > 0 || self.unknown_fetches > 0
    }
}

impl Disagreement {
    /// The parsers that answer `verdict`, without Wget unless it is the one who asks.
    pub fn parsers_that_say(&self, verdict: Verdict) -> impl Iterator<Item = &'static Profile> {
        let agree = self.verdicts.iter().filter(move |&&(_, said)| said == verdict);
        agree.map(|&(parser, _)| parser).filter(|parser| parser.can_ask_as(&self.agent))
    }

    fn verdict_of(&self, parser: &Profile) -> Option<Verdict> {
        self.verdicts.iter().find(|(by, _)| *by == parser).map(|&(_, verdict)| verdict)
    }
}

/// Compares the real parsers on `body`, for one agent or for those that the file suggests.
///
/// If some parser could not hold the body within the memory limit, nothing is compared, and the
/// conclusion is [`Conclusion::Inconclusive`].
pub fn compare(body: &[u8], agent: Option<&str>) -> Comparison {
    try_compare(body, agent).unwrap_or_else(|_| Comparison {
        recovered: Vec::new(),
        disagreements: Vec::new(),
        extent: Extent { unsearched_bytes: body.len(), ..Extent::default() },
    })
}

/// Like [`compare`], but a body that does not fit in the memory limit is an error.
pub fn try_compare(body: &[u8], agent: Option<&str>) -> Result<Comparison, TooDense> {
    memory_estimate::ensure_fits_every_parser(body)?;
    Ok(compare_within(body, agent, STEPS_PER_PARSER))
}

/// [`compare`] with a shorter search, for a report of which it is only one part.
#[cfg(feature = "report")]
pub(crate) fn compare_briefly(body: &[u8]) -> Comparison {
    compare_within(body, None, STEPS_PER_PARSER / 6)
}

fn compare_within(body: &[u8], agent: Option<&str>, steps_per_parser: usize) -> Comparison {
    let excerpt = Excerpt::of(body);
    let (witnesses, mut extent) = search::run(&excerpt, agent, steps_per_parser);
    // A rule that is too long may lie outside the excerpt too, so the sum could count it twice.
    extent.unsearched_bytes = extent.unsearched_bytes.max(body.len() - excerpt.len());

    let disagreements = witnesses.iter().map(|(witness, places)| {
        let Diagnosis { cause, span } = witness.diagnosis;
        let (agent, url) = (witness.agent.clone(), witness.path.clone());
        Disagreement { agent, url, verdicts: Vec::new(), cause, span, places }
    });
    let mut disagreements: Vec<_> = disagreements.collect();
    let default_agent = agent.unwrap_or(agents::WGET);
    // The search may have seen only an excerpt, so the reported verdicts come from the whole file.
    let mut at_root = Vec::new();
    let recovered = PROFILES.map(|parser| {
        let policy = Policy::parse_unchecked(parser, body);
        let ask =
            |agent: &str, path: &str| (parser, policy.decide(agent, &with_origin(path)).verdict);
        for found in &mut disagreements {
            found.verdicts.push(ask(&found.agent, &found.url));
        }
        at_root.push(ask(default_agent, "/"));
        Recovered::of(&policy, body)
    });
    let mut parsers = witnesses.iter().map(|(witness, _)| witness.parser);
    disagreements.retain(|found| parsers.next().is_some_and(|it| differs_from_google(it, found)));

    for exception in recovered.iter().filter_map(|recovered| recovered.exception) {
        let Diagnosis { cause, span } = diagnosis::exception(exception, body);
        let (agent, url, verdicts) = (default_agent.to_owned(), "/".to_owned(), at_root.clone());
        disagreements.push(Disagreement { agent, url, verdicts, cause, span, places: 1 });
    }
    disagreements.sort_by_key(|found| found.cause);
    disagreements.dedup_by_key(|found| found.cause);
    Comparison { recovered: recovered.into(), disagreements, extent }
}

impl Recovered {
    /// Whether it rests on an assumption about what the client receives or does.
    pub const fn is_assumed(&self) -> bool {
        matches!(self.gap, Some(Gap::Negotiation | Gap::Mislabelled))
    }

    fn of(policy: &Policy<'_>, body: &[u8]) -> Self {
        let Policy { profile: parser, exception, .. } = *policy;
        let nothing = Self { parser, groups: 0, rules: 0, exception, blanket: None, gap: None };
        if exception.is_some() {
            return nothing;
        }
        // Only where the first match wins is an empty path a rule.
        let has_path = |span| {
            parser.precedence != Precedence::FirstMatch
                || parser.split(body, span).is_some_and(|rule| !rule.value.is_empty())
        };
        let rules = policy.rules.iter().filter(|rule| !rule.implied && has_path(rule.span)).count();
        Self { parser, groups: policy.groups.len(), rules, ..nothing }
    }
}

/// Whether `parser` gives a verdict that is not Google's.
fn differs_from_google(parser: &Profile, found: &Disagreement) -> bool {
    let verdict = found.verdict_of(parser);
    verdict != found.verdict_of(&GOOGLE) && verdict != Some(Verdict::Error)
}
