//! From lines to verdicts: groups, matching, statuses and crawlers.
//!
//! A [`Policy`] answers as its parser does, given an agent and a URL as they are. A [`Visit`] adds
//! what the crawler around the parser does.
//!
//! ```
//! use robotscope::parser::GOOGLE;
//! use robotscope::policy::{Policy, Verdict};
//!
//! let policy = Policy::parse(&GOOGLE, b"User-agent: *\nDisallow: /*.pdf$\n");
//! let decision = policy.decide("ExampleBot", "https://example.com/a.pdf");
//! assert_eq!((decision.verdict, decision.line()), (Verdict::Disallow, Some(2)));
//! ```

mod access_level;
mod build;
pub mod crawlers;
mod decide;
mod delay;
mod delivery;
#[doc(hidden)]
pub mod equivalence;
mod escapes;
mod failure;
mod index;
pub(crate) mod memory_estimate;
pub(crate) mod pattern;
mod percent;
mod refresh;
mod robots;
mod select;
mod trie;
pub mod url;
mod visit;
#[doc(hidden)]
pub mod witness;

use std::borrow::Cow;
use std::ops::Range;

pub use access_level::AccessLevel;
pub(crate) use build::Builder;
pub use decide::{Basis, Decision, Verdict};
pub use delivery::{Delivery, Gap};
pub(crate) use escapes::crawler_commons::is_java_uri;
pub(crate) use escapes::plain::is_pattern as is_plain_pattern;
pub use failure::Failure;
pub(crate) use index::LazyMatcher;
pub use index::Matcher;
pub use memory_estimate::TooDense;
pub use robots::Robots;
pub use select::{Chosen, Selection};
pub use visit::{Circumstances, Visit};

use crate::parser::{Keys, Profile, Recoding, Record};
use crate::span::Span;

/// The groups and rules that one parser recovers from a body.
#[derive(Clone, Debug)]
pub struct Policy<'a> {
    /// The parser that read the body.
    pub profile: &'static Profile,
    /// In file order; [`Line::group`](crate::parser::Line::group) is an index into them.
    pub groups: Vec<Group>,
    /// The `User-agent` lines of all groups, in file order.
    pub agents: Vec<Agent<'a>>,
    /// The rules of all groups, in file order.
    pub rules: Vec<Rule<'a>>,
    /// Set if the parser gives up on the file.
    pub exception: Option<Exception>,
    /// For each of `agents`, the name as a Python, JavaScript or Java parser holds it.
    folded_names: Vec<Box<str>>,
    /// In file order, for a parser to which a long one closes the site.
    delays: Vec<delay::Delay>,
    /// What the parser did to the bytes before it read lines.
    pub(crate) recoding: Recoding,
}

impl<'a> Policy<'a> {
    /// Reads `body` as the parser of `profile` does.
    ///
    /// A parser with no size limit may find more directives than fit in the memory limit. The
    /// policy then has no rules, its [`exception`](Self::exception) is `TooDense`, and every verdict
    /// is [`Verdict::Error`]. That never happens with Google's parser, or with a body under 1 MiB.
    pub fn parse(profile: &'static Profile, body: &'a [u8]) -> Self {
        Self::try_parse(profile, body).unwrap_or_else(|error| Self {
            exception: Some(error.into_exception()),
            ..Self::with_rules(profile, Vec::new())
        })
    }

    /// Like [`parse`](Self::parse), but a body that does not fit in the memory limit is an error.
    pub fn try_parse(profile: &'static Profile, body: &'a [u8]) -> Result<Self, TooDense> {
        memory_estimate::ensure_fits(profile, body)?;
        Ok(Self::parse_unchecked(profile, body))
    }

    /// Like [`parse`](Self::parse), for a caller that has made sure that the result fits in memory.
    pub(crate) fn parse_unchecked(profile: &'static Profile, body: &'a [u8]) -> Self {
        let mut builder = Builder::new(profile, body);
        let mut lines = profile.lines(body);
        while lines.offset() < profile.size_limit {
            if let Some(line) = lines.routine_line() {
                builder.add(&line);
                builder.add_run(&line, &mut lines);
            } else if let Some(line) = &lines.any_line() {
                builder.add(line);
                lines.skip_keyless(profile.size_limit);
            } else {
                break;
            }
        }
        builder.finish()
    }

    /// A policy that has these rules, and no groups.
    fn with_rules(profile: &'static Profile, rules: Vec<Rule<'a>>) -> Self {
        let (groups, agents, folded_names) = (Vec::new(), Vec::new(), Vec::new());
        let (delays, recoding) = (Vec::new(), Recoding::default());
        Self { profile, groups, agents, rules, exception: None, folded_names, delays, recoding }
    }

    /// Bytes from one line of the body, decoded from UTF-16 and without tags if the parser does that.
    pub fn text<'t>(&self, bytes: &'t [u8]) -> Cow<'t, [u8]> {
        self.recoding.apply(bytes)
    }

    /// The value of `record` as the parser holds it.
    #[inline]
    pub(crate) fn value<'t>(&self, body: &'t [u8], record: Record) -> Cow<'t, [u8]> {
        match self.recoding.apply(record.value.of(body)) {
            Cow::Borrowed(_) => self.profile.value(body, record),
            Cow::Owned(recoded) => recoded.into(),
        }
    }

    /// The key and value of one of its rules.
    pub(crate) fn record(&self, body: &[u8], rule: &Rule<'_>) -> Option<Record> {
        self.recoding.split(self.profile, body, rule.span)
    }

    /// The `User-agent` lines of a group.
    pub fn agents_of(&self, group: &Group) -> &[Agent<'a>] {
        self.agents.get(group.agents.clone()).unwrap_or_default()
    }

    /// Whether a rule starts within `span`.
    pub fn has_rule_in(&self, span: Span) -> bool {
        let next = self.rules.partition_point(|rule| rule.span.start < span.start);
        self.rules.get(next).is_some_and(|rule| span.contains(rule.span.start))
    }

    /// The index of the group that the byte at `offset` lies in.
    pub(crate) fn group_at(&self, offset: usize) -> Option<usize> {
        let starts_earlier =
            |group: &Group| self.agents_of(group).first().is_some_and(|it| it.span.start <= offset);
        self.groups.partition_point(starts_earlier).checked_sub(1)
    }

    /// Whether the line that starts at `offset` has the only rule of its group.
    pub(crate) fn is_only_rule_at(&self, offset: usize) -> bool {
        let Some(group) = self.group_at(offset) else { return false };
        let rules = self.rules_of(&self.groups[group]);
        !rules.is_empty() && rules.iter().all(|rule| rule.span.start == offset)
    }

    /// The rules, without those that the parser adds by itself.
    pub(crate) fn written_rules(&self) -> impl Iterator<Item = &Rule<'a>> {
        self.rules.iter().filter(|rule| !rule.implied)
    }

    /// The rules that start in `span`.
    pub(crate) fn rules_in(&self, span: Span) -> &[Rule<'a>] {
        starting_in(&self.rules, span, |rule| rule.span)
    }

    /// The agents that start in `span`.
    pub(crate) fn agents_in(&self, span: Span) -> &[Agent<'a>] {
        starting_in(&self.agents, span, |agent| agent.span)
    }

    /// The rules of a group.
    pub fn rules_of(&self, group: &Group) -> &[Rule<'a>] {
        self.rules.get(group.rules.clone()).unwrap_or_default()
    }
}

fn starting_in<T>(sorted: &[T], span: Span, span_of: impl Fn(&T) -> Span) -> &[T] {
    let index = |offset| sorted.partition_point(|item| span_of(item).start < offset);
    sorted.get(index(span.start)..index(span.end)).unwrap_or_default()
}

/// One or more `User-agent` lines, and the rules that follow them.
#[derive(Clone, Debug)]
pub struct Group {
    agents: Range<usize>,
    rules: Range<usize>,
    /// The keys that occur in it: some parsers ignore a group that has only names.
    pub(crate) keys: Keys,
}

/// A `User-agent` line.
#[derive(Clone, Copy, Debug)]
pub struct Agent<'a> {
    /// The value as it is written.
    pub name: &'a [u8],
    /// The number of the line.
    pub line: usize,
    /// From the key to the end of the value.
    pub span: Span,
}

/// An `Allow` or `Disallow`, as the parser holds it.
#[derive(Clone, Debug)]
pub struct Rule<'a> {
    /// Whether a match allows the URL.
    pub allows: bool,
    /// The path after the parser's rewriting, in which `*` is any bytes and a final `$` the end.
    pub pattern: Cow<'a, [u8]>,
    /// Whether the parser made it up from the line's own rule, as `/d/$` from `/d/index.html`.
    pub implied: bool,
    /// The number of the line.
    pub line: usize,
    /// From the key to the end of the value.
    pub span: Span,
}

impl Rule<'_> {
    /// A copy that does not borrow the body.
    fn to_static(&self) -> Rule<'static> {
        let Self { allows, implied, line, span, .. } = *self;
        Rule { allows, pattern: self.pattern.to_vec().into(), implied, line, span }
    }

    /// Whether it is `Disallow: /`, however that is spelt.
    pub fn is_ban(&self) -> bool {
        !self.allows && pattern::matches_everything(&self.pattern)
    }

    /// Whether any path could match it: each starts with `/`.
    pub fn can_match(&self) -> bool {
        matches!(self.pattern.first(), Some(b'/' | b'*'))
    }
}

/// Why a parser gives no verdict at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exception {
    /// Its type, such as `UnicodeDecodeError`.
    pub name: &'static str,
    /// The number of the line that causes it.
    pub line: usize,
    /// That line.
    pub span: Span,
}
