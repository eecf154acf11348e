//! The added and removed directives that no other part of a difference shows.

use std::collections::{HashMap, HashSet};

use super::text::Counts;
use super::{Change, Diff, Outcome, Record, TextDelta, TextLine, TextLines};
use crate::document::{Directive, Document};
use crate::escape;
use crate::parser::Key;

pub(super) fn compare(old: &Document<'_>, new: &Document<'_>, diff: &Diff<'_>) -> TextDelta {
    let Diff { sitemaps, records, text, .. } = diff;
    let of_old =
        Shown::new(diff, |it| &it.old, [&sitemaps.removed, &records.removed], &text.removed);
    let of_new = Shown::new(diff, |it| &it.new, [&sitemaps.added, &records.added], &text.added);
    TextDelta { removed: only_in(old, new, &of_old), added: only_in(new, old, &of_new) }
}

fn only_in(own: &Document<'_>, other: &Document<'_>, shown: &Shown<'_>) -> TextLines {
    let (mut known, mut found) = (Counts::default(), TextLines::default());
    for directive in other.directives() {
        known.add((directive.name(), directive.value));
    }
    for directive in own.directives().filter(|it| !shown.has(it)) {
        if !known.take((directive.name(), directive.value)) {
            let Directive { spelling, value, line, span, .. } = directive;
            found.push(|| TextLine { text: [spelling, b": ", value].concat(), line, span });
        }
    }
    found
}

/// What the rest of the difference shows of one file.
struct Shown<'a> {
    /// The agents whose verdicts changed.
    agents: HashSet<&'a [u8]>,
    /// How each deciding line is quoted, by its number.
    reasons: HashMap<usize, &'a str>,
    /// The numbers of the lines that are listed as records, and as text.
    records: HashSet<usize>,
    text: HashSet<usize>,
}

impl<'a> Shown<'a> {
    fn new(
        diff: &'a Diff<'_>,
        side: fn(&Change) -> &Outcome,
        records: [&[Record]; 2],
        text: &TextLines,
    ) -> Self {
        let shifts = || diff.raw.shifts.iter().chain(&diff.crawlers.shifts);
        let outcomes = shifts().flat_map(|shift| &shift.changes).map(side);
        Self {
            agents: shifts().flat_map(|shift| &shift.agents).map(String::as_bytes).collect(),
            reasons: outcomes.filter_map(|it| Some((it.line?, it.reason.as_str()))).collect(),
            records: records.into_iter().flatten().map(|record| record.line).collect(),
            text: text.lines.iter().map(|it| it.line).collect(),
        }
    }

    fn has(&self, Directive { key, value, line, .. }: &Directive<'_>) -> bool {
        match key {
            Key::UserAgent => self.agents.contains(value),
            // The quotation of a long rule is cut, and may lack the part that changed.
            _ if key.is_rule() => self
                .reasons
                .get(line)
                .is_some_and(|it| it.contains(&escape::text(value).to_string())),
            _ => self.records.contains(line) || (*key == Key::Other && self.text.contains(line)),
        }
    }
}
