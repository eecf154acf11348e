//! Naming the cause of a disagreement.
//!
//! One parser disallows a URL by some rule. Follow that rule through the other parser's steps: does
//! it read the line, follow the group, and match the URL? The first step that fails is the cause.
//! If none does, an `Allow` won there, and the same is asked of it the other way round. If both
//! parsers have both rules, they differ in precedence.

mod groups;
mod lines;
mod matching;

use self::lines::{first_tag, invalid_bytes};
use self::matching::Mismatch;
use super::cause::{Cause, Diagnosis};
use super::parsed::ParserView;
use crate::parser::{Precedence, Tags, page_tag};
use crate::policy::equivalence::with_origin;
use crate::policy::url::is_robots_txt;
use crate::policy::witness::Budget;
use crate::policy::{Decision, Exception, Rule};
use crate::span::Span;

/// Finds out why two parsers give different verdicts for one agent and path.
pub struct Diagnoser<'d> {
    pub agent: &'d str,
    pub path: &'d str,
    pub budget: &'d mut Budget,
}

type ParserDecision<'s, 'r> = (&'s ParserView<'r>, Decision<'r>);

pub fn exception(exception: Exception, body: &[u8]) -> Diagnosis {
    match invalid_bytes(exception.span, body) {
        Some(bytes) if exception.name == "UnicodeDecodeError" => Cause::DecodingRaises.at(bytes),
        _ => Cause::ValueRaises.at(exception.span),
    }
}

/// What makes one of the parsers treat all of the file in another way, if anything does.
fn whole_file(views: [&ParserView<'_>; 2]) -> Option<Diagnosis> {
    views.into_iter().find_map(|ParserView { file, selection, .. }| {
        let recoding = file.policy.recoding;
        if recoding.utf16.is_some() {
            Some(Cause::Utf16.at(Span::at(0, 2)))
        } else if recoding.tags == Tags::Page {
            page_tag(file.body).map(|tag| Cause::Markup.at(tag))
        } else {
            selection.ban.map(|ban| Cause::LongDelay.at(ban.span))
        }
    })
}

impl Diagnoser<'_> {
    /// `strict` disallows the path, and `lenient` does not.
    pub fn diagnose(
        &mut self,
        strict: ParserDecision<'_, '_>,
        lenient: ParserDecision<'_, '_>,
    ) -> Option<Diagnosis> {
        let ((strict, disallowed), (lenient, allowed)) = (strict, lenient);
        let disallow = disallowed.rule()?;
        if let Some(diagnosis) = whole_file([strict, lenient]) {
            return (!is_robots_txt(self.path)).then_some(diagnosis);
        }
        if lenient.file.profile().allows_robots_txt && is_robots_txt(self.path) {
            // The exemption is the cause only if the parser would otherwise follow the rule.
            let is_the_reason = self.why_not_followed(disallow, strict, lenient).is_none();
            return is_the_reason.then_some(Cause::RobotsTxt.at(disallow.span));
        }
        self.why_not_followed(disallow, strict, lenient).or_else(|| {
            let allow = allowed.rule()?;
            let diagnosis = self.why_not_followed(allow, lenient, strict);
            Some(
                diagnosis
                    .unwrap_or_else(|| self.precedence([(strict, disallow), (lenient, allow)])),
            )
        })
    }

    /// Why `other` does not apply a rule of `owner` to the URL; `None` if it does.
    fn why_not_followed(
        &mut self,
        rule: &Rule<'_>,
        owner: &ParserView<'_>,
        other: &ParserView<'_>,
    ) -> Option<Diagnosis> {
        let url = with_origin(self.path);
        let path = other.file.profile().escapes.rewrite_url(&url)?;
        if other
            .file
            .counterparts(rule)
            .any(|counterpart| other.file.profile().matches(&counterpart.pattern, &path))
        {
            return self.why_not_in_group(rule, owner, other);
        }
        let in_line = self.line_difference(rule, owner, other);
        in_line.or_else(|| self.why_not_in_group(rule, owner, other)).or_else(|| {
            let (record, body) = (owner.file.record(rule)?, owner.file.body);
            let parsers = [owner, other].map(|view| view.file.profile());
            let tag = || first_tag([owner.file, other.file], record.value);
            let mismatch = Mismatch { rule, value: record.value, parsers, body, path: self.path };
            Some(tag().unwrap_or_else(|| mismatch.diagnose()))
        })
    }

    /// Why `other` finds another key or value on the line of `rule`, if it does.
    fn line_difference(
        &mut self,
        rule: &Rule<'_>,
        owner: &ParserView<'_>,
        other: &ParserView<'_>,
    ) -> Option<Diagnosis> {
        let counterpart = other.file.counterparts(rule).next();
        if counterpart.and_then(|counterpart| other.file.record(counterpart))
            == owner.file.record(rule)
        {
            return None;
        }
        self.record_difference(rule.span.start, owner.file, other.file)
    }

    /// Both parsers match both rules, and each lets its own win. The `Allow` comes second.
    fn precedence(&mut self, sides: [(&ParserView<'_>, &Rule<'_>); 2]) -> Diagnosis {
        let winner_by = |precedence| {
            let side = sides.iter().find(|side| side.0.file.profile().precedence == precedence);
            side.map(|(_, rule)| rule.span)
        };
        if let Some(first) = winner_by(Precedence::FirstMatch) {
            return Cause::FirstMatch.at(first);
        }
        let [(strict, disallow), (lenient, allow)] = sides;
        let is_wild = |rule: &Rule<'_>| rule.pattern.iter().any(|byte| b"*$".contains(byte));
        let by_match_length =
            winner_by(Precedence::LongestMatch).filter(|_| is_wild(allow) || is_wild(disallow));
        self.line_difference(disallow, strict, lenient)
            .or_else(|| self.line_difference(allow, lenient, strict))
            .or(by_match_length.map(|span| Cause::LongestMatch.at(span)))
            .unwrap_or(Cause::PatternLength.at(allow.span))
    }
}
