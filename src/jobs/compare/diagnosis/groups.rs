//! Why one parser follows a rule's group and another does not.

use super::Diagnoser;
use super::lines::decoding;
use crate::jobs::compare::cause::{Cause, Diagnosis};
use crate::jobs::compare::parsed::{ParsedFile, ParserView};
use crate::parser::grammar::is_product_token;
use crate::parser::{AgentMatch, Key, Line, LineKind};
use crate::policy::{Agent, Chosen, Group, Rule};
use crate::span::Span;

const STEPS_PER_LINE: usize = 40;

impl Diagnoser<'_> {
    /// Why `other` does not apply the group in which `owner` has `rule`; `None` if it does.
    pub fn why_not_in_group(
        &mut self,
        rule: &Rule<'_>,
        owner: &ParserView<'_>,
        other: &ParserView<'_>,
    ) -> Option<Diagnosis> {
        let group = self.group_of(rule, other.file);
        if group.is_some_and(|group| other.follows(group)) {
            return None;
        }
        let name = self.name_that_applies(rule, owner)?;
        if let Some(diagnosis) = self.record_difference(name.span.start, owner.file, other.file) {
            return Some(diagnosis);
        }
        if group.is_none_or(|group| other.file.start_of(group) > name.span.start) {
            return self.early_end(name, other.file, owner.file);
        }
        Some(self.selection_difference(name, owner, other))
    }

    fn group_of<'r>(&mut self, rule: &Rule<'_>, file: &'r ParsedFile<'_>) -> Option<&'r Group> {
        if file.counterparts(rule).next().is_some() {
            return file.group_before(rule.span.start);
        }
        let line = self.find_line(file, rule.span.start, |_| true)?;
        file.policy.groups.get(line.group?)
    }

    /// The line through which `view` follows the group of `rule`.
    fn name_that_applies<'r>(
        &mut self,
        rule: &Rule<'_>,
        view: &ParserView<'r>,
    ) -> Option<&'r Agent<'r>> {
        let (Chosen::ByName(first) | Chosen::ByStar(first)) = view.selection.chosen else {
            return None;
        };
        let names = view.file.names_before(rule.span.start);
        self.budget.spend(4 * names.len());
        let same = names.iter().find(|name| name.name.eq_ignore_ascii_case(first.name));
        let alike = |name: &&Agent<'_>| name.token().eq_ignore_ascii_case(first.token());
        same.or_else(|| names.iter().find(alike)).or(names.first())
    }

    /// Why one parser, `splitter`, ends the group of `name` earlier than the other, `joiner`.
    fn early_end(
        &mut self,
        name: &Agent<'_>,
        splitter: &ParsedFile<'_>,
        joiner: &ParsedFile<'_>,
    ) -> Option<Diagnosis> {
        let group = splitter.group_before(name.span.start)?;
        let names_end = splitter.policy.agents_of(group).last()?.span.end;
        let rules_end = splitter.policy.rules_of(group).last().map_or(names_end, |r| r.span.end);
        let ends = |line: &Line| {
            line.span.start >= rules_end
                && matches!(line.kind, LineKind::EndsGroup | LineKind::OpensGroup)
        };
        let end = self.find_line(splitter, rules_end, ends)?;
        if end.kind == LineKind::EndsGroup {
            return Some(Cause::EmptyLine.at(Span::new(end.span.start, end.next_start())));
        }
        if let Some(diagnosis) = self.record_difference(end.content.start, splitter, joiner) {
            return Some(diagnosis);
        }
        // Both see the next name, and only one lets it open a group.
        let enders = splitter.profile().group_enders.without(Key::UserAgent);
        let is_ender = |line: &Line| line.record.is_some_and(|record| enders.contains(record.key));
        let ender = self.find_line(splitter, names_end, is_ender)?;
        let is_rule = ender.key().is_some_and(Key::is_rule);
        let misread =
            is_rule.then(|| self.record_difference(ender.content.start, splitter, joiner));
        Some(misread.flatten().unwrap_or(Cause::RecordEndsGroup.at(ender.content)))
    }

    /// Both have the rule under `name`, but `other` chose differently for the agent.
    fn selection_difference(
        &mut self,
        name: &Agent<'_>,
        owner: &ParserView<'_>,
        other: &ParserView<'_>,
    ) -> Diagnosis {
        let other_name = match other.selection.chosen {
            Chosen::ByName(other_name) => Some(other_name),
            Chosen::ByStar(_) | Chosen::Nothing => None,
        };
        let (owner, other) = (owner.file, other.file);
        if let Some(diagnosis) = other_name
            .and_then(|other_name| self.record_difference(other_name.span.start, other, owner))
        {
            return diagnosis;
        }
        // Each name, and the parser that passed it over.
        let passed_over =
            || [(name, other)].into_iter().chain(other_name.map(|other_name| (other_name, owner)));
        let inexact = passed_over().find_map(|(name, _)| self.inexact_name(name, owner, other));
        let shared = || passed_over().find_map(|(name, file)| shared_with_star(name, file));
        inexact.or_else(shared).unwrap_or_else(|| match other_name {
            Some(other_name) if name.is_star() => self.ignored_group(other_name, other, owner),
            _ => Cause::RepeatedGroup.at(name.span),
        })
    }

    /// Why parsers may differ on whether `name` fits the agent.
    fn inexact_name(
        &self,
        name: &Agent<'_>,
        a: &ParsedFile<'_>,
        b: &ParsedFile<'_>,
    ) -> Option<Diagnosis> {
        if name.name.is_empty() {
            return Some(Cause::OddName.at(name.span));
        }
        let value = Span::new(name.span.end - name.name.len(), name.span.end);
        if !is_product_token(name.name) {
            let misread = decoding(value, [a.profile(), b.profile()], a.body);
            let deleted = misread.filter(|diagnosis| diagnosis.cause == Cause::DeletedBytes);
            return Some(deleted.unwrap_or(Cause::OddName.at(value)));
        }
        let is_exact = name.is_star() || name.name.eq_ignore_ascii_case(self.agent.as_bytes());
        (!is_exact).then_some(Cause::PartialName.at(value))
    }

    /// `ignorer` falls back to `*` although a group names the agent, because it has no rules there.
    fn ignored_group(
        &mut self,
        name: &Agent<'_>,
        follower: &ParsedFile<'_>,
        ignorer: &ParsedFile<'_>,
    ) -> Diagnosis {
        let group = follower.group_before(name.span.start);
        let has_rules = group.is_some_and(|group| !follower.policy.rules_of(group).is_empty());
        let first_rule = group.and_then(|group| follower.policy.rules_of(group).first());
        let misread =
            first_rule.and_then(|rule| self.record_difference(rule.span.start, follower, ignorer));
        let cut_off = || has_rules.then(|| self.early_end(name, ignorer, follower)).flatten();
        misread.or_else(cut_off).unwrap_or(Cause::EmptyGroup.at(name.span))
    }

    fn find_line(
        &mut self,
        file: &ParsedFile<'_>,
        from: usize,
        wanted: impl Fn(&Line) -> bool,
    ) -> Option<Line> {
        self.budget.spend(file.steps_per_seek());
        let mut lines = file.lines_from(from);
        lines.find(|line| {
            self.budget.spend(STEPS_PER_LINE + line.span.len());
            wanted(line)
        })
    }
}

fn shared_with_star(name: &Agent<'_>, file: &ParsedFile<'_>) -> Option<Diagnosis> {
    let overlooks =
        matches!(file.profile().agent_match, AgentMatch::FirstSubstring | AgentMatch::Wget);
    let has_star = || file.names_before(name.span.start).iter().any(|other| other.name == b"*");
    (overlooks && !name.is_star() && has_star()).then_some(Cause::SharedWithStar.at(name.span))
}
