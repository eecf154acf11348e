//! Which groups apply to an agent: the step in which parsers differ most.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use percent_encoding::percent_decode;

use super::{Agent, Group, Policy, Rule};
use crate::ascii;
use crate::bytes::starts_with_ignore_case;
use crate::parser::grammar::is_token_byte;
use crate::parser::{AgentMatch, Key, Keys, Whitespace};
use crate::span::Span;

/// The groups that a parser applies to one agent.
#[derive(Clone, Debug)]
pub struct Selection<'p> {
    pub(super) policy: &'p Policy<'p>,
    /// In file order.
    pub groups: Vec<&'p Group>,
    /// Why these, and the first `User-agent` line that made them apply.
    pub chosen: Chosen<'p>,
    /// A `Crawl-delay` that is too long for the parser, as the ban that replaces all groups.
    pub ban: Option<&'p Rule<'p>>,
}

/// Why a [`Selection`] has the groups that it has.
#[derive(Clone, Copy, Debug)]
pub enum Chosen<'p> {
    /// A name fits the agent.
    ByName(&'p Agent<'p>),
    /// No name fits, and there is a group for `*`.
    ByStar(&'p Agent<'p>),
    /// No group applies, so everything is allowed.
    Nothing,
}

impl<'p> Selection<'p> {
    /// The policy that it was made from.
    pub fn policy(&self) -> &'p Policy<'p> {
        self.policy
    }

    /// Whether both have the very same groups.
    pub(crate) fn has_same_groups(&self, other: &Self) -> bool {
        self.groups.len() == other.groups.len()
            && self.ban.map(|ban| ban.span) == other.ban.map(|ban| ban.span)
            && self.groups.iter().zip(&other.groups).all(|(&a, &b)| std::ptr::eq(a, b))
    }

    /// The rules of all its groups, in file order.
    pub fn rules(&self) -> impl Iterator<Item = &'p Rule<'p>> + Clone {
        let policy = self.policy;
        let ban = self.ban.map(std::slice::from_ref);
        self.groups.iter().map(move |group| policy.rules_of(group)).chain(ban).flatten()
    }
}

impl Agent<'_> {
    /// Whether Google's parser takes the name for `*`: what follows white space does not count.
    pub fn is_star(&self) -> bool {
        let is_space = |&byte: &u8| Whitespace::Ascii.has(char::from(byte));
        self.name.strip_prefix(b"*").is_some_and(|rest| rest.first().is_none_or(is_space))
    }

    /// The name as Google's parser reads it: cut at the first byte that no token may hold.
    pub fn token(&self) -> &[u8] {
        self.name.split(|&byte| !is_token_byte(byte)).next().unwrap_or_default()
    }

    /// Whom a `User-agent` value names for Google's parser: `*`, a token, or nobody if it is empty.
    pub(crate) fn read_name(name: &[u8]) -> &[u8] {
        let agent = Agent { name, line: 0, span: Span::default() };
        if agent.is_star() { b"*" } else { &name[..agent.token().len()] }
    }

    #[inline]
    fn has_token(&self, token: &[u8]) -> bool {
        // Most names differ in their first letter, so the end of the token is looked for last.
        starts_with_ignore_case(self.name, token) && self.token().len() == token.len()
    }

    /// Whether the name is `token`, perhaps followed by a version or a remark.
    fn has_whole_token(&self, token: &[u8]) -> bool {
        starts_with_ignore_case(self.name, token)
            && match self.name[token.len()..] {
                [b'.', next, ..] | [next, ..] => !is_token_byte(next) && !next.is_ascii_digit(),
                [] => true,
            }
    }
}

impl AgentMatch {
    /// A decoded name as the parser compares it; `None` if it compares the bytes as they are.
    #[inline]
    pub(super) fn fold<'n>(self, name: impl FnOnce() -> Cow<'n, [u8]>) -> Option<Box<str>> {
        let folded = match self {
            Self::LettersOnly | Self::WholeToken | Self::Wget => return None,
            Self::FirstSubstring => percent_decode(&name()).decode_utf8_lossy().to_lowercase(),
            Self::BeforeSlash => trimmed_product(&String::from_utf8_lossy(&name())),
            Self::WholeOrLetters => String::from_utf8_lossy(&name()).to_lowercase(),
            Self::ExactThenSubstring | Self::LongestAtWordStart => {
                keeping_invalid_bytes(&name()).to_lowercase()
            }
        };
        Some(folded.into())
    }
}

impl Policy<'_> {
    /// The groups that the parser applies to `agent`.
    pub fn select(&self, agent: &str) -> Selection<'_> {
        self.select_by(self.profile.agent_match, agent)
    }

    pub(super) fn select_by(&self, method: AgentMatch, agent: &str) -> Selection<'_> {
        match method {
            AgentMatch::LettersOnly => self.named_or_star(
                |name| name.has_token(agent.as_bytes()) && !name.is_star(),
                Agent::is_star,
            ),
            AgentMatch::WholeToken => self.named_or_star(
                |name| name.has_whole_token(agent.as_bytes()) && !name.is_star(),
                Agent::is_star,
            ),
            AgentMatch::FirstSubstring => self.first_substring(agent),
            AgentMatch::ExactThenSubstring => self.exact_then_substring(agent),
            AgentMatch::LongestAtWordStart => self.longest_at_word_start(agent),
            AgentMatch::BeforeSlash => self.before_slash(agent),
            AgentMatch::WholeOrLetters => self.whole_or_letters(agent),
            AgentMatch::Wget => self.wget(),
        }
    }

    /// The group at `index` alone, whoever it is for.
    pub(crate) fn select_group(&self, index: usize) -> Selection<'_> {
        let group = self.groups.get(index);
        let agent = group.and_then(|group| self.agents_of(group).first());
        let chosen = agent.map_or(Chosen::Nothing, Chosen::ByName);
        Selection { policy: self, groups: group.into_iter().collect(), chosen, ban: None }
    }

    pub(super) fn select_nothing(&self) -> Selection<'_> {
        Selection { policy: self, groups: Vec::new(), chosen: Chosen::Nothing, ban: None }
    }

    fn named_or_star<'p>(
        &'p self,
        is_named: impl Fn(&Agent<'p>) -> bool,
        is_star: impl Fn(&Agent<'p>) -> bool,
    ) -> Selection<'p> {
        self.first_that_fits(
            |group| self.agents_of(group).iter().find(|name| is_named(name)),
            |group| self.agents_of(group).iter().find(|name| is_star(name)),
        )
    }

    /// The groups for which `named` gives a line, or else those for which `star` does.
    fn first_that_fits<'p>(
        &'p self,
        named: impl Fn(&'p Group) -> Option<&'p Agent<'p>>,
        star: impl Fn(&'p Group) -> Option<&'p Agent<'p>>,
    ) -> Selection<'p> {
        self.gather(named, Chosen::ByName)
            .or_else(|| self.gather(star, Chosen::ByStar))
            .unwrap_or_else(|| self.select_nothing())
    }

    fn gather<'p>(
        &'p self,
        fitting_line: impl Fn(&'p Group) -> Option<&'p Agent<'p>>,
        reason: fn(&'p Agent<'p>) -> Chosen<'p>,
    ) -> Option<Selection<'p>> {
        let mut first = None;
        let fits =
            |group: &&'p Group| fitting_line(group).map(|line| first.get_or_insert(line)).is_some();
        let groups = self.groups.iter().filter(fits).collect();
        Some(Selection { policy: self, groups, chosen: reason(first?), ban: None })
    }

    /// The `User-agent` lines of a group, each with its folded name.
    fn names_of(&self, group: &Group) -> impl Iterator<Item = (&Agent<'_>, &str)> + use<'_> {
        let names = self.folded_names.get(group.agents.clone()).unwrap_or_default();
        self.agents_of(group).iter().zip(names.iter().map(|name| &**name))
    }

    /// The first line of `group` whose folded name `fits`.
    fn line_in(&self, group: &Group, fits: impl Fn(&str) -> bool) -> Option<&Agent<'_>> {
        self.names_of(group).find(|(_, name)| fits(name)).map(|(line, _)| line)
    }

    fn first_substring(&self, agent: &str) -> Selection<'_> {
        let ours = product(agent);
        let counts = |group: &Group| group.keys.intersects(self.profile.group_enders);
        let star = |group| self.line_in(group, |name| name == "*").filter(|_| counts(group));
        let named = |group| {
            let line = self.line_in(group, |name| ours.contains(name));
            line.filter(|_| counts(group) && star(group).is_none())
        };
        let mut selection = self.first_that_fits(named, star);
        selection.groups.truncate(1);
        selection
    }

    /// Groups are merged by name, and a merged group keeps only the names that all its parts list.
    /// A substring of the agent among those names selects the merged group, whoever it is for.
    fn exact_then_substring(&self, agent: &str) -> Selection<'_> {
        let (exact, ours) = (agent.to_lowercase(), product(agent));
        let wanted = if self.folded_names.iter().any(|name| **name == exact) {
            Some(exact.as_str())
        } else {
            self.first_name_listed_with(|name| name != "*" && ours.contains(name))
        };
        self.first_that_fits(
            |group| wanted.and_then(|wanted| self.line_in(group, |name| name == wanted)),
            |group| self.line_in(group, |name| name == "*"),
        )
    }

    /// The first name all of whose groups share a line that `fits`, spelt the same way.
    fn first_name_listed_with(&self, fits: impl Fn(&str) -> bool) -> Option<&str> {
        if !self.folded_names.iter().any(|name| fits(name)) {
            return None;
        }
        let mut groups_of = HashMap::<&str, Vec<usize>>::new();
        let mut fitting = Vec::<HashSet<&[u8]>>::new();
        for (index, group) in self.groups.iter().enumerate() {
            let lines = self.names_of(group).filter(|(_, name)| fits(name));
            fitting.push(lines.map(|(line, _)| line.name).collect());
            for (_, name) in self.names_of(group) {
                groups_of.entry(name).or_default().push(index);
            }
        }
        // Names that always come together have the same answer, which is worked out once.
        let mut tried = HashSet::new();
        self.folded_names.iter().map(|name| &**name).find(|name| {
            let Some(groups) = groups_of.remove(name).filter(|groups| tried.insert(groups.clone()))
            else {
                return false;
            };
            let lists = groups.iter().filter_map(|&group| fitting.get(group));
            let mut shortest = lists.clone().min_by_key(|list| list.len()).into_iter().flatten();
            shortest.any(|spelling| lists.clone().all(|list| list.contains(spelling)))
        })
    }

    fn longest_at_word_start(&self, agent: &str) -> Selection<'_> {
        let ours = agent.trim_matches(|c| Whitespace::Python.has(c)).to_lowercase();
        let in_word = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
        let after_gaps = ours.match_indices(|c| !in_word(c)).map(|(at, gap)| at + gap.len());
        let word_starts: Vec<_> = [0].into_iter().chain(after_gaps).map(|at| &ours[at..]).collect();
        let fits = |name: &str| name == "*" || word_starts.iter().any(|s| s.starts_with(name));
        // `*` scores like a name of one letter, and the first of equals wins.
        let names = self.folded_names.iter().flat_map(|name| with_and_without_stars(name));
        let best = names.filter(|name| fits(name)).min_by_key(|name| Reverse(name.chars().count()));
        let Some(best) = best else { return self.select_nothing() };
        let line =
            |group| self.line_in(group, |name| with_and_without_stars(name).any(|n| n == best));
        self.first_that_fits(|group| (best != "*").then(|| line(group))?, line)
    }

    fn before_slash(&self, agent: &str) -> Selection<'_> {
        const BODY: Keys = Keys::RULES.with(Key::CrawlDelay);
        let line = |group: &Group, wanted: &str| {
            let mut names = self.names_of(group).filter(|(line, _)| !line.name.is_empty());
            let (line, _) = names.find(|&(_, name)| name == wanted)?;
            group.keys.intersects(BODY).then_some(line)
        };
        let ours = trimmed_product(if agent.is_empty() { "*" } else { agent });
        self.first_that_fits(|group| line(group, &ours), |group| line(group, "*"))
    }

    fn whole_or_letters(&self, agent: &str) -> Selection<'_> {
        let ours = agent.to_lowercase();
        let is_ours = |name: &str| {
            let letters = name.split(|c| !u8::try_from(c).is_ok_and(is_token_byte)).next();
            !matches!(&*ours, "" | "*") && (name == ours || letters == Some(&ours))
        };
        let mut selection = self.first_that_fits(
            |group| self.line_in(group, is_ours),
            |group| self.line_in(group, |name| name == "*"),
        );
        let is_named = matches!(selection.chosen, Chosen::ByName(_));
        let fits = |name: &str| if is_named { is_ours(name) } else { name == "*" };
        selection.ban = self.ban_for(selection.groups.iter().flat_map(|&group| {
            self.names_of(group).filter(|(_, name)| fits(name)).map(move |(line, _)| (group, line))
        }));
        if selection.ban.is_some() {
            selection.groups.clear();
        }
        selection
    }

    fn wget(&self) -> Selection<'_> {
        let is_wget = |line: &&Agent<'_>| line.name.eq_ignore_ascii_case(b"wget");
        let first = |group| self.agents_of(group).iter().find(|l| is_wget(l) || l.name == b"*");
        self.first_that_fits(|group| first(group).filter(is_wget), first)
    }
}

/// The agent up to its version, in lower case.
fn product(agent: &str) -> String {
    ascii::before(agent, b'/').to_lowercase()
}

fn trimmed_product(agent: &str) -> String {
    product(agent).trim_matches(|c| Whitespace::JavaScript.has(c)).to_owned()
}

fn with_and_without_stars(name: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let starless = name.contains('*').then(|| name.replace('*', "").into());
    [name.into()].into_iter().chain(starless).filter(|name: &Cow<'_, str>| !name.is_empty())
}

/// Gives each invalid byte a character of its own, as Python's `surrogateescape` does.
fn keeping_invalid_bytes(bytes: &[u8]) -> String {
    const PRIVATE_USE: u32 = 0x10_fe00;
    let stand_in = |&byte: &u8| char::from_u32(PRIVATE_USE + u32::from(byte));
    let chunks = bytes.utf8_chunks();
    chunks.flat_map(|c| c.valid().chars().chain(c.invalid().iter().filter_map(stand_in))).collect()
}
