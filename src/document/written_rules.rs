//! The rules as a person who reads the whole file finds them.

use super::Document;
use crate::parser::Key;
use crate::span::Span;

impl Document<'_> {
    /// Calls `each` with the key, span and path of every rule in a group, also past Google's size limit.
    pub(crate) fn for_each_written_rule(&self, mut each: impl FnMut(Key, Span, &[u8])) {
        for rule in self.policy.written_rules() {
            each(if rule.allows { Key::Allow } else { Key::Disallow }, rule.span, &rule.pattern);
        }
        self.for_each_rule_past_limit(each);
    }
}
