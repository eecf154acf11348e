//! Google's size limit, which falls elsewhere after every edit.
//!
//! The rounds of fixes ignore the limit. The steps here see to it that a directive which Google did
//! not read stays unread, and that one which it did read stays within reach.

use super::draft::Draft;
use super::{Applied, Refusal};
use crate::bytes::line_start;
use crate::checks::Code;
use crate::edit::withhold::NOT_LIVE;
use crate::edit::{Applicability, Edit, pack};
use crate::escape::quoted;
use crate::parser::{GOOGLE, GOOGLE_UNLIMITED, Line, LineKind, SIZE_LIMIT};
use crate::span::Span;
use crate::words;

/// What the limit did to the input.
pub(super) struct SizeLimit {
    /// The line in which it fell, if it fell inside one.
    across: Option<Line>,
    /// Where the first line starts that Google did not read at all.
    unread_start: usize,
    /// Whether the directives from there on have been withheld.
    has_withheld_all: bool,
}

impl SizeLimit {
    pub fn of(source: &[u8]) -> Self {
        let start =
            if source.len() > SIZE_LIMIT { line_start(source, SIZE_LIMIT) } else { source.len() };
        let across =
            GOOGLE_UNLIMITED.lines_from(source, start).next().filter(|_| start < SIZE_LIMIT);
        Self {
            across,
            unread_start: across.map_or(start, |line| line.next_start()),
            has_withheld_all: source.len() <= SIZE_LIMIT,
        }
    }

    /// Withholds the directives that were past the limit, if there is room for all of them. They
    /// can then be revived like any others. Without room, they stay for the crawlers that read on.
    pub fn withhold_unread(&mut self, draft: &mut Draft<'_>) {
        if !self.has_withheld_all && pack::make_room(draft.text()).is_some() {
            let unread: Vec<Line> =
                directives(draft.text()).filter(|line| self.was_unread(draft, line)).collect();
            withhold(draft, &unread);
            self.has_withheld_all = true;
        }
    }

    /// Brings every directive within the limit if that is needed and can be done, and says if it did.
    pub fn make_room(&self, draft: &mut Draft<'_>) -> bool {
        let is_needed = self.has_withheld_all && first_out_of_reach(draft.text()).is_some();
        let Some(fix) = is_needed.then(|| pack::make_room(draft.text())).flatten() else {
            return false;
        };
        draft.apply(&fix.edits, [applied(1, "past-limit", fix.title, Applicability::Safe)]);
        true
    }

    /// Withholds the directive that the limit cuts now, and those that the repair has brought
    /// within reach. A rule goes with its agent, so that it joins no other group.
    pub fn finish(&self, draft: &mut Draft<'_>) -> Result<(), Refusal> {
        if draft.text().len() <= SIZE_LIMIT && self.has_withheld_all {
            self.note_cut_directive(draft, &[]);
            return Ok(());
        }
        let mut withheld: Vec<Line> = Vec::new();
        let mut lost_group = None;
        for line in directives(draft.text()) {
            let shift = withheld.len() * NOT_LIVE.len();
            let (was_unread, fits) =
                (self.was_unread(draft, &line), line.content.end + shift <= SIZE_LIMIT);
            if !was_unread && !fits && !self.was_cut(draft, &line) {
                return Err(Refusal::TooLong(draft.origins().line(&line)));
            }
            let is_within_reach = line.span.start + shift < SIZE_LIMIT;
            if fits && (!was_unread || self.has_withheld_all) {
                continue;
            }
            if !is_within_reach && lost_group != Some(line.group) {
                break;
            }
            if line.kind == LineKind::OpensGroup {
                lost_group = Some(line.group);
            }
            withheld.push(line);
        }
        self.note_cut_directive(draft, &withheld);
        withhold(draft, &withheld);
        Ok(())
    }

    /// That Google reads the first part of a line which the limit cuts is only an assumption, so
    /// that part is never written. The line is whole or withheld, and either changes verdicts.
    fn note_cut_directive(&self, draft: &mut Draft<'_>, withheld: &[Line]) {
        let is_cut = |line: &Line| line.key().is_some() && line.content.end > SIZE_LIMIT;
        let Some(cut) = self.across.filter(is_cut).map(|line| line.content) else { return };
        let is_whole = !withheld.iter().any(|line| self.was_cut(draft, line));
        let (source, directive) = (draft.source(), quoted(cut.of(draft.source())));
        let title = if is_whole {
            format!("keep all of {directive}")
        } else {
            format!("keep the limit from cutting {directive}")
        };
        let line = GOOGLE.lines(source).take_while(|line| line.span.start <= cut.start).count();
        draft.apply(&[], [applied(line, "cut-by-limit", title, Applicability::Intended)]);
    }

    fn was_unread(&self, draft: &Draft<'_>, line: &Line) -> bool {
        origin(draft, line) >= self.unread_start
    }

    fn was_cut(&self, draft: &Draft<'_>, line: &Line) -> bool {
        let origin = origin(draft, line);
        self.across.is_some_and(|across| across.span.contains(origin) && origin >= SIZE_LIMIT)
    }
}

/// The offset in the input of the end of a directive.
fn origin(draft: &Draft<'_>, line: &Line) -> usize {
    draft.origins().offset(line.content.end - 1)
}

fn directives(text: &[u8]) -> impl Iterator<Item = Line> {
    GOOGLE_UNLIMITED.lines(text).filter(|line| line.key().is_some())
}

fn first_out_of_reach(text: &[u8]) -> Option<Line> {
    text.get(SIZE_LIMIT)?;
    let mut rest = GOOGLE_UNLIMITED.lines_from(text, line_start(text, SIZE_LIMIT));
    rest.find(|line| line.key().is_some() && line.content.end > SIZE_LIMIT)
}

fn withhold(draft: &mut Draft<'_>, lines: &[Line]) {
    let Some(first) = lines.first() else { return };
    let edits: Vec<Edit> = lines
        .iter()
        .map(|it| Edit::replace(Span::new(it.span.start, it.content.start), NOT_LIVE))
        .collect();
    let title =
        format!("withhold {} that Google did not read", words::count(lines.len(), "directive"));
    let line = draft.origins().line(first);
    draft.apply(&edits, [applied(line, "past-limit", title, Applicability::Safe)]);
}

fn applied(line: usize, code: &str, title: String, applicability: Applicability) -> Applied {
    Applied { line, code: Code::named(code).ok(), title, applicability }
}
