//! The layers over a body, and what they cost Google.

use std::collections::HashSet;

use super::syntax::Form;
use super::{Document, ShortCuts};
use crate::byte_set::ByteSet;
use crate::decode::{self, Decoded, Input, Layer};
use crate::digest::hash;
use crate::limits::Truncation;
use crate::parser::{GOOGLE, key_offsets};
use crate::policy::{Agent, Policy};
use crate::span::Span;

/// How many rules there are under the layers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Recovery {
    pub meant: usize,
    /// Those that Google reads in the body as they were meant, and for the same agents.
    pub recovered: usize,
}

impl Document<'_> {
    /// The layers of the whole body, outermost first, and then those of its parts.
    pub fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.decoded.iter().flat_map(Decoded::layers)
    }

    /// The body as a whole, decoded, if it has layers.
    pub fn decoded_whole(&self) -> Option<&Decoded> {
        self.decoded.first().filter(|decoded| decoded.is_whole)
    }

    /// Whether the whole body is in another format, so that its lines are not the author's.
    pub(crate) fn is_wrapped(&self) -> bool {
        self.decoded_whole().is_some_and(|decoded| !decoded.wrappers().is_empty())
    }

    pub(crate) fn recovery(&self, decoded: &Decoded) -> Recovery {
        let live: HashSet<u64> = rule_hashes(&self.policy).collect();
        let meant: Vec<u64> = rule_hashes(&Policy::parse(&GOOGLE, decoded.text())).collect();
        Recovery {
            meant: meant.len(),
            recovered: meant.iter().filter(|it| live.contains(it)).count(),
        }
    }

    pub(super) fn find_layers(&self, short_cuts: ShortCuts) -> (Vec<Decoded>, Option<Truncation>) {
        if short_cuts == ShortCuts::On && !self.may_have_layers() {
            return (Vec::new(), None);
        }
        decode::find(Input {
            bytes: self.body,
            classes: self.byte_classes,
            inventory: &self.inventory,
            encoding: &self.encoding,
            response: self.response,
            limit: self.limits.max_size,
        })
    }

    /// False for a well-formed robots.txt in ASCII, and for a page that has no directive.
    fn may_have_layers(&self) -> bool {
        let (body, classes) = (self.body, self.byte_classes);
        if !self.inventory.payloads.is_empty() || classes.control {
            return true;
        }
        if self.is_bare_page() {
            return key_offsets(body, Span::at(0, body.len())).next().is_some();
        }
        let is_proper = |form| matches!(form, Form::Directive(_) | Form::Extension(..));
        classes.non_ascii
            || classes.angle
            || !self.is_served()
            || self.policy.agents.is_empty()
            || !self.syntax.stray_lines.is_empty()
            || !self.syntax.lines.iter().all(|line| is_proper(line.form))
            // A proper value can have a character reference, UTF-7, an escape or a written-out break.
 || const { ByteSet::of(b";+\\`^") }.find(body).is_some()
    }
}

/// A hash of each rule that is written, together with the agents of its group.
fn rule_hashes(policy: &Policy<'_>) -> impl Iterator<Item = u64> {
    policy.groups.iter().flat_map(|group| {
        let names: Vec<&[u8]> =
            policy.agents_of(group).iter().map(|it| Agent::read_name(it.name)).collect();
        let agents = hash(names);
        let rules = policy.rules_of(group).iter().filter(|rule| !rule.implied);
        rules.map(move |rule| hash((agents, rule.allows, &rule.pattern)))
    })
}
