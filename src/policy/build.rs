//! Collecting lines into groups.

use super::delay::{self, Delay};
use super::escapes::{Rewritten, VALUE_ERROR};
use super::{Agent, Exception, Group, Policy, Rule};
use crate::parser::{
    Escapes, Key, Keys, Line, LineKind, Lines, Precedence, Profile, Reach, Recoding, Record,
};
use crate::span::Span;

/// Builds a [`Policy`] line by line, so that the analysis can share its pass over the body.
pub(crate) struct Builder<'a> {
    body: &'a [u8],
    policy: Policy<'a>,
}

impl<'a> Builder<'a> {
    pub fn new(profile: &'static Profile, body: &'a [u8]) -> Self {
        // Real rule lines average 28 bytes. Growing a vector costs more than parsing a small file.
        let rules = Vec::with_capacity(body.len().min(32 << 10) / 24);
        let room = body.len().min(4096) / 128;
        let (groups, agents) = (Vec::with_capacity(room), Vec::with_capacity(room));
        let recoding = Recoding::of(profile, body);
        Self {
            body,
            policy: Policy { groups, agents, recoding, ..Policy::with_rules(profile, rules) },
        }
    }

    #[inline(always)]
    pub fn add(&mut self, line: &Line) {
        if line.reach == Reach::Past {
            return;
        }
        match (line.kind, line.record) {
            (LineKind::Raises(name), _) => self.raise(name, line.number, line.span),
            (LineKind::OpensGroup | LineKind::JoinsGroup, Some(record)) => {
                self.add_agent(line.number, record, line.kind);
            }
            (LineKind::Rule | LineKind::EmptyRule, Some(record)) => {
                self.add_rule(line, record);
            }
            (LineKind::Extension, Some(record)) if line.group.is_some() => {
                self.add_extension(line.number, record);
            }
            _ => {}
        }
    }

    /// Adds the [run of rules](Lines::more_disallows) after `line`.
    #[inline(always)]
    pub fn add_run(&mut self, line: &Line, lines: &mut Lines<'a>) {
        if self.keeps_as_written(line) {
            lines
                .more_disallows(line, |number, span, path| self.add_as_written(number, span, path));
            self.note(Key::Disallow);
        }
    }

    pub fn finish(self) -> Policy<'a> {
        self.policy
    }

    #[inline(always)]
    fn add_agent(&mut self, line: usize, record: Record, kind: LineKind) {
        let folded = self.policy.profile.agent_match.fold(|| self.policy.value(self.body, record));
        let Policy { groups, agents, rules, folded_names, .. } = &mut self.policy;
        if kind == LineKind::OpensGroup {
            let (agents, rules) = (agents.len()..agents.len(), rules.len()..rules.len());
            groups.push(Group { agents, rules, keys: Keys::default() });
        }
        folded_names.extend(folded);
        let name = record.value.of(self.body);
        agents.push(Agent { name, line, span: record.span() });
        self.note(record.key);
    }

    fn add_extension(&mut self, line: usize, record: Record) {
        if let (Key::CrawlDelay, Some(max)) = (record.key, self.policy.profile.max_delay) {
            let is_too_long = delay::is_too_long(&self.policy.value(self.body, record), max);
            let (pattern, span) = (b"/".into(), record.span());
            let ban = Rule { allows: false, pattern, implied: true, line, span };
            self.policy.delays.push(Delay { is_too_long, ban });
        }
        self.note(record.key);
    }

    /// Google holds a routine `Disallow` just as it is written.
    #[inline(always)]
    fn keeps_as_written(&self, line: &Line) -> bool {
        self.policy.profile.escapes == Escapes::Google
            && line.is_routine
            && (line.kind, line.key()) == (LineKind::Rule, Some(Key::Disallow))
            && line.reach != Reach::Past
    }

    #[inline(always)]
    fn add_rule(&mut self, line: &Line, record: Record) {
        if self.keeps_as_written(line) {
            self.add_as_written(line.number, record.span(), record.value);
        } else {
            self.add_rewritten(line.number, line.span, record);
        }
        self.note(record.key);
    }

    #[inline(always)]
    fn add_as_written(&mut self, line: usize, span: Span, path: Span) {
        let pattern = path.of(self.body).into();
        self.policy.rules.push(Rule { allows: false, pattern, implied: false, line, span });
    }

    fn add_rewritten(&mut self, line: usize, whole_line: Span, record: Record) {
        let profile = self.policy.profile;
        let value = self.policy.value(self.body, record);
        // An empty path is no rule, except that where the first match wins it opens everything.
        if !value.is_empty() || profile.precedence == Precedence::FirstMatch {
            let allows = record.key == Key::Allow || value.is_empty();
            let rules = &mut self.policy.rules;
            let outcome = profile.escapes.rewrite_rule(value, allows, |pattern, implied| {
                rules.push(Rule { allows, pattern, implied, line, span: record.span() });
            });
            if outcome == Rewritten::Raises {
                self.raise(VALUE_ERROR, line, whole_line);
            }
        }
    }

    /// Extends the open group over what has been added.
    #[inline]
    fn note(&mut self, key: Key) {
        let Policy { groups, agents, rules, .. } = &mut self.policy;
        if let Some(group) = groups.last_mut() {
            group.agents.end = agents.len();
            group.rules.end = rules.len();
            group.keys = group.keys.with(key);
        }
    }

    fn raise(&mut self, name: &'static str, line: usize, span: Span) {
        // The whole file is decoded before any line is parsed, so a decoding error comes first.
        let earlier = self.policy.exception;
        if earlier.is_none_or(|earlier| earlier.name == VALUE_ERROR && name != VALUE_ERROR) {
            self.policy.exception = Some(Exception { name, line, span });
        }
    }
}
