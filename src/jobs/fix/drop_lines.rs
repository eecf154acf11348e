//! Leaving out the lines that the user names, without letting groups merge.

use std::collections::{BTreeSet, HashSet};

use super::Applied;
use super::draft::Draft;
use crate::edit::{Applicability, Edit};
use crate::escape::quoted;
use crate::jobs::diff::SITE_WIDE;
use crate::parser::{GOOGLE_UNLIMITED, Key, Line};
use crate::span::Span;

pub(super) fn apply(draft: &mut Draft<'_>, numbers: &BTreeSet<usize>) {
    if numbers.is_empty() {
        return;
    }
    let (text, mut origins) = (draft.text(), draft.origins());
    let (mut groups_with_agent, mut groups_with_rule) = (HashSet::new(), HashSet::new());
    for line in GOOGLE_UNLIMITED.lines(text).filter(|line| !numbers.contains(&origins.line(line))) {
        match line.key() {
            Some(Key::UserAgent) => groups_with_agent.insert(line.group),
            Some(Key::Allow | Key::Disallow) => groups_with_rule.insert(line.group),
            _ => continue,
        };
    }

    let (mut edits, mut applied) = (Vec::new(), Vec::new());
    for line in GOOGLE_UNLIMITED.lines(text) {
        let (number, shown) = (origins.line(&line), quoted(line.span.of(text)));
        let has_agent = groups_with_agent.contains(&line.group);
        let (edit, title) = if !numbers.contains(&number) {
            if has_agent || !belongs_to_group(text, &line) {
                continue;
            }
            (
                Edit::insert(line.content.start, "# no agent: "),
                format!("make {shown} a comment, as it has no agent now"),
            )
        } else if has_agent
            && line.key().is_some_and(Key::is_rule)
            && groups_with_rule.insert(line.group)
        {
            (
                Edit::replace(line.span, "Disallow:"),
                format!("drop {shown}, and end its group with `Disallow:`"),
            )
        } else {
            (Edit::delete(Span::new(line.span.start, line.next_start())), format!("drop {shown}"))
        };
        edits.push(edit);
        applied.push(Applied {
            line: number,
            code: None,
            title,
            applicability: Applicability::Choice,
        });
    }
    draft.apply(&edits, applied);
}

/// Whether the line would pass to the group above if its own lost its agents.
fn belongs_to_group(text: &[u8], line: &Line) -> bool {
    line.record.filter(|_| line.group.is_some()).is_some_and(|record| {
        let is_site_wide = SITE_WIDE
            .iter()
            .any(|key| record.spelling.of(text).eq_ignore_ascii_case(key.as_bytes()));
        record.key.is_rule() || (record.key == Key::Other && record.has_colon && !is_site_wide)
    })
}
