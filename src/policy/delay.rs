//! The `Crawl-delay` that closes a site to a parser which will not wait that long.

use super::{Agent, Group, Policy, Rule};
use crate::span::Span;

/// A `Crawl-delay` line in a group, for a parser that has a longest delay.
#[derive(Clone, Debug)]
pub(super) struct Delay {
    /// Whether it is over that; `None` if it is no number to the parser.
    pub is_too_long: Option<bool>,
    /// What it amounts to if it is: `Disallow: /` on this line.
    pub ban: Rule<'static>,
}

/// Whether Java reads `value` as more than `max_seconds`; `None` if it reads no number.
pub(super) fn is_too_long(value: &[u8], max_seconds: i32) -> Option<bool> {
    let value = str::from_utf8(value).ok()?;
    if !value.contains('.') {
        return Some(value.parse::<i32>().ok()? > max_seconds);
    }
    // A Java literal may name its type, and the delay is rounded to milliseconds.
    let seconds: f64 = value.strip_suffix(['d', 'D', 'f', 'F']).unwrap_or(value).parse().ok()?;
    Some((seconds * 1000.0).round() > f64::from(max_seconds) * 1000.0)
}

impl Policy<'_> {
    /// Whether any `Crawl-delay` is too long for the parser.
    pub(crate) fn has_long_delay(&self) -> bool {
        self.delays.iter().any(|delay| delay.is_too_long == Some(true))
    }

    /// Whether the record at `span` is such a delay.
    pub(crate) fn is_long_delay(&self, span: Span) -> bool {
        let found = self.delays.binary_search_by_key(&span, |delay| delay.ban.span);
        found.is_ok_and(|index| self.delays[index].is_too_long == Some(true))
    }

    /// The delay that closes the site to the agent of these `User-agent` lines, if one does.
    ///
    /// Each line takes the first delay below it in its group, and of those the shortest counts.
    pub(super) fn ban_for<'p>(
        &'p self,
        lines: impl Iterator<Item = (&'p Group, &'p Agent<'p>)>,
    ) -> Option<&'p Rule<'p>> {
        let mut ban = None;
        for (group, agent) in lines {
            let next = self.delays.partition_point(|it| it.ban.span.start < agent.span.start);
            let next_group = self.agents.get(group.agents.end);
            let is_in_group = |delay: &&Delay| next_group.is_none_or(|it| delay.ban.line < it.line);
            match self.delays.get(next).filter(is_in_group) {
                Some(Delay { is_too_long: Some(false), .. }) => return None,
                Some(Delay { is_too_long: Some(true), ban: rule }) => ban = ban.or(Some(rule)),
                _ => {}
            }
        }
        ban
    }
}
