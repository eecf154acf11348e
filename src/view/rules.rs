//! Which rules are live. None is if the response makes crawlers ignore the body.

use crate::document::{Directive, Document};
use crate::policy::{Group, Rule};
use crate::span::Span;

#[derive(Clone, Copy, Debug)]
pub(crate) struct RulesView<'a> {
    document: &'a Document<'a>,
    /// Whether Google uses the body at all.
    pub is_served: bool,
}

impl<'a> RulesView<'a> {
    pub fn new(document: &'a Document<'a>) -> Self {
        Self { document, is_served: document.is_served() }
    }

    pub fn live_groups(self) -> &'a [Group] {
        if self.is_served { &self.document.policy.groups } else { &[] }
    }

    /// The rules of one of the [live groups](Self::live_groups).
    pub fn rules_of(self, group: &Group) -> impl Iterator<Item = &'a Rule<'a>> + Clone + use<'a> {
        written(self.document.policy.rules_of(group))
    }

    pub fn live(self) -> impl Iterator<Item = &'a Rule<'a>> {
        self.live_in(Span::at(0, self.document.body.len()))
    }

    /// The live rules that start within `span`.
    pub fn live_in(self, span: Span) -> impl DoubleEndedIterator<Item = &'a Rule<'a>> + Clone {
        written(if self.is_served { self.document.policy.rules_in(span) } else { &[] })
    }

    pub fn has_live_in(self, span: Span) -> bool {
        self.live_in(span).next().is_some()
    }

    /// The directives that are lost to a fault in the file, and their number. A body that is not
    /// served has none: its status is the one cause.
    pub fn dead(self) -> (impl Iterator<Item = Directive<'a>>, usize) {
        let (dead, count) = self.is_served.then(|| self.document.dead_directives()).unzip();
        (dead.into_iter().flatten(), count.unwrap_or(0))
    }
}

/// Without the rules that the parser adds by itself.
fn written<'a>(rules: &'a [Rule<'a>]) -> impl DoubleEndedIterator<Item = &'a Rule<'a>> + Clone {
    rules.iter().filter(|rule| !rule.implied)
}
