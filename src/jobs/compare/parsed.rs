//! The file as one parser reads it, with its lines and rules found by byte offset.

use super::excerpt::Excerpt;
use crate::parser::{LINE_LIMIT, Line, LineKind, Lines, Profile, Record};
use crate::policy::{Agent, Builder, Group, Matcher, Policy, Rule, Selection};
use crate::span::Span;

/// Checkpoints are at least this many bytes apart, and further in a file that would have too many.
const MIN_CHECKPOINT_SPACING: usize = 128;
const MAX_CHECKPOINTS: usize = 1 << 14;

/// A longer rule is left out of the search, which would make many escaped copies of it. Google's
/// parser keeps the start of such a rule, and that is enough to find a witness.
const MAX_RULE_LEN: usize = 4 * LINE_LIMIT;

pub struct ParsedFile<'a> {
    pub body: &'a [u8],
    pub policy: Policy<'a>,
    /// The total length of the rules that were left out as too long.
    pub skipped_bytes: usize,
    /// Places to resume reading from.
    checkpoints: Vec<Lines<'a>>,
}

/// A parser that has chosen its groups for an agent.
pub struct ParserView<'r> {
    pub file: &'r ParsedFile<'r>,
    pub selection: Selection<'r>,
    pub matcher: Matcher<'r>,
}

impl<'a> ParsedFile<'a> {
    pub fn new(profile: &'static Profile, excerpt: &Excerpt<'a>) -> Self {
        let body = excerpt.body;
        let (mut builder, mut lines) = (Builder::new(profile, body), profile.lines(body));
        let (mut checkpoints, mut due) = (vec![lines.clone()], spacing(body));
        let mut skipped_bytes = 0;
        while let Some(line) = lines.next() {
            let value_len = line.record.map_or(0, |record| record.value.len());
            if line.kind == LineKind::Rule && value_len > MAX_RULE_LEN {
                skipped_bytes += value_len;
            } else if line.kind != LineKind::Rule || excerpt.takes(line.span) {
                builder.add(&line);
            }
            if line.next_start() >= due {
                checkpoints.push(lines.clone());
                due = line.next_start() + spacing(body);
            }
            if line.key().is_none() {
                lines.skip_keyless(due);
            }
        }
        Self { body, policy: builder.finish(), skipped_bytes, checkpoints }
    }

    pub const fn profile(&self) -> &'static Profile {
        self.policy.profile
    }

    /// The lines from the one that holds `offset` on.
    pub fn lines_from(&self, offset: usize) -> impl Iterator<Item = Line> {
        let passed = self.checkpoints.partition_point(|lines| lines.offset() <= offset);
        let lines = self.checkpoints[..passed].last().cloned();
        lines.into_iter().flatten().skip_while(move |line| line.next_start() <= offset)
    }

    /// What it costs to get to a line.
    pub fn steps_per_seek(&self) -> usize {
        2 * spacing(self.body)
    }

    pub fn line_at(&self, offset: usize) -> Option<Line> {
        self.lines_from(offset).next()
    }

    /// The key and value of one of its own rules.
    pub fn record(&self, rule: &Rule<'_>) -> Option<Record> {
        self.policy.record(self.body, rule)
    }

    /// This parser's rules from the line on which another parser found `rule`.
    pub fn counterparts(&self, rule: &Rule<'_>) -> impl Iterator<Item = &Rule<'a>> {
        let (rules, key) = (&self.policy.rules, Span::at(rule.span.start, 1));
        let first = rules.partition_point(|own| own.span.end <= key.start);
        let allows = rule.allows;
        rules[first..]
            .iter()
            .take_while(move |own| own.span.start == key.start)
            .filter(move |own| own.allows == allows)
    }

    /// The last group that starts at or before `offset`.
    pub fn group_before(&self, offset: usize) -> Option<&Group> {
        let groups = &self.policy.groups;
        groups[..groups.partition_point(|group| self.start_of(group) <= offset)].last()
    }

    /// The names of that group.
    pub fn names_before(&self, offset: usize) -> &[Agent<'a>] {
        self.group_before(offset).map_or(&[], |group| self.policy.agents_of(group))
    }

    /// Where a group starts, which also identifies it.
    pub fn start_of(&self, group: &Group) -> usize {
        self.policy.agents_of(group).first().map_or(0, |name| name.span.start)
    }
}

impl<'r> ParserView<'r> {
    pub fn new(file: &'r ParsedFile<'r>, selection: Selection<'r>) -> Self {
        Self { file, matcher: selection.index(), selection }
    }

    pub fn follows(&self, group: &Group) -> bool {
        let start_of = |group: &Group| self.file.start_of(group);
        self.selection.groups.binary_search_by_key(&start_of(group), |own| start_of(own)).is_ok()
    }
}

fn spacing(body: &[u8]) -> usize {
    MIN_CHECKPOINT_SPACING.max(body.len() / MAX_CHECKPOINTS)
}
