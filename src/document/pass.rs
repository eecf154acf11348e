//! The one pass over the lines, and all that is gathered on the way.

use super::{PastLimit, Region, regions};
use crate::parser::{Cut, GOOGLE, Key, Line, LineKind, Lines, Reach, buried_records, grammar};
use crate::policy::Builder;
use crate::span::Span;

/// How many unusual lines are stored. Any more are read again when they are asked for.
const STORED_LINES: usize = 8192;

pub(super) struct Pass<'a, 'f> {
    body: &'a [u8],
    foreign_lines: ForeignLines<'a, 'f>,
    has_agent: bool,
    pub policy: Builder<'a>,
    pub map: regions::Builder<'a, 'f>,
    pub first_grammar_error: Option<Line>,
    pub past_limit: Option<PastLimit>,
    pub unusual: Vec<Line>,
    pub unstored: Option<Lines<'a>>,
}

impl<'a, 'f> Pass<'a, 'f> {
    pub fn new(body: &'a [u8], foreign: &'f [Region]) -> Self {
        Self {
            body,
            foreign_lines: ForeignLines::new(body, foreign),
            has_agent: false,
            policy: Builder::new(&GOOGLE, body),
            map: regions::Builder::new(body, foreign),
            first_grammar_error: None,
            past_limit: None,
            // About one line in five is unusual, and growing the list would copy them all.
            unusual: Vec::with_capacity(body.len().min(16 << 10) / 128),
            unstored: None,
        }
    }

    /// Reads the lines of `text`, which is the body without any cut line.
    pub fn run(&mut self, text: &'a [u8]) {
        let mut lines = GOOGLE.lines(text);
        loop {
            if let Some(line) = lines.routine_line() {
                self.add(&line, true);
                self.add_run(&line, &mut lines);
                self.map.add_routine(&line, lines.offset());
            } else if let Some(line) = &lines.any_line() {
                self.add_unusual(line, &mut lines);
            } else {
                return self.map.add_cut_line(text.len());
            }
        }
    }

    /// Like [`run`](Self::run), but no line counts as routine and none is skipped.
    pub fn run_without_short_cuts(&mut self, text: &'a [u8]) {
        let mut lines = GOOGLE.lines(text);
        while let Some(line) = lines.any_line() {
            self.map.add(&line);
            self.add(&line, grammar::admits(line.span.of(self.body)));
            if !self.foreign_lines.holds(&line) {
                self.unusual.push(line);
            }
        }
        self.map.add_cut_line(text.len());
    }

    #[inline(always)]
    fn add(&mut self, line: &Line, is_admitted: bool) {
        self.policy.add(line);
        if line.reach == Reach::Past {
            self.count_past_limit(line);
        } else if line.cut == Some(Cut::SizeLimit) {
            self.count_cut_key(line);
        }
        if self.first_grammar_error.is_none() && !(is_admitted && self.is_in_place(line)) {
            self.first_grammar_error = Some(*line);
        }
    }

    #[inline(always)]
    fn add_run(&mut self, line: &Line, lines: &mut Lines<'a>) {
        match &mut self.past_limit {
            Some(past) if line.reach == Reach::Past => {
                lines.more_disallows(line, |_, span, _| past.add(span, LineKind::Rule));
            }
            _ => self.policy.add_run(line, lines),
        }
    }

    #[inline(never)]
    fn add_unusual(&mut self, line: &Line, lines: &mut Lines<'a>) {
        self.map.add(line);
        self.add(
            line,
            self.first_grammar_error.is_none() && grammar::admits(line.span.of(self.body)),
        );
        if self.foreign_lines.holds(line) {
            // Once the first grammar error is known, foreign lines without a key add nothing.
            if self.first_grammar_error.is_some() {
                lines.skip_keyless(self.map.end().min(self.foreign_lines.next_buried));
            }
        } else if self.unstored.is_none() {
            self.unusual.push(*line);
            self.unstored = (self.unusual.len() == STORED_LINES).then(|| lines.clone());
        }
    }

    /// False for a rule that comes before the first group. To the grammar, `Useragent:` and
    /// `Disalow:` are other records, which open no group and need none.
    #[inline(always)]
    fn is_in_place(&mut self, line: &Line) -> bool {
        if self.has_agent {
            return true;
        }
        let record =
            line.record.filter(|record| line.is_routine || record.is_well_spelt(self.body));
        let key = record.map_or(Key::Other, |record| record.key);
        self.has_agent = key == Key::UserAgent;
        !key.is_rule()
    }

    #[inline(always)]
    fn count_past_limit(&mut self, line: &Line) {
        if line.key().is_some() && line.kind != LineKind::Orphan {
            let first = PastLimit { span: line.span, ..PastLimit::default() };
            self.past_limit.get_or_insert(first).add(line.span, line.kind);
        }
    }

    /// Counts the line across the limit as lost, if the limit falls before its value.
    #[cold]
    fn count_cut_key(&mut self, line: &Line) {
        let text = line.span.of(self.body);
        let whole = GOOGLE.lines(text).next().and_then(|whole| whole.record);
        let Some(whole) = whole.filter(|it| it.key != Key::Other && !it.value.is_empty()) else {
            return;
        };
        let kind = match whole.key {
            _ if line.span.start + whole.value.start < line.seen.end => return,
            key if key.is_rule() && line.group.is_none() => return,
            key if key.is_rule() => LineKind::Rule,
            Key::UserAgent => LineKind::OpensGroup,
            _ => LineKind::Extension,
        };
        let first = PastLimit { span: line.span, ..PastLimit::default() };
        self.past_limit.insert(first).add(line.span, kind);
    }
}

impl PastLimit {
    #[inline]
    fn add(&mut self, line: Span, kind: LineKind) {
        self.span.end = line.end;
        self.directives += 1;
        self.rules += usize::from(kind == LineKind::Rule);
        self.groups += usize::from(kind == LineKind::OpensGroup);
    }
}

/// Recognises the lines that lie wholly in a payload, markup or other foreign bytes, and hold no
/// directive.
pub(super) struct ForeignLines<'a, 'f> {
    body: &'a [u8],
    ahead: &'f [Region],
    /// No buried directive starts between the last foreign line and here.
    next_buried: usize,
}

impl<'a, 'f> ForeignLines<'a, 'f> {
    pub fn new(body: &'a [u8], foreign: &'f [Region]) -> Self {
        Self { body, ahead: foreign, next_buried: 0 }
    }

    /// Whether the line has only foreign bytes and no directive. Call it in file order.
    #[inline]
    pub fn holds(&mut self, line: &Line) -> bool {
        if self.ahead.is_empty() || !self.is_foreign(line.span) || line.key().is_some() {
            return false;
        }
        if self.next_buried <= line.span.start {
            let next =
                buried_records(self.body, Span::new(line.span.start, self.body.len())).next();
            self.next_buried = next.map_or(usize::MAX, |record| record.spelling.start);
        }
        self.next_buried >= line.span.end
    }

    fn is_foreign(&mut self, span: Span) -> bool {
        while self.ahead.first().is_some_and(|region| region.span.end <= span.start) {
            self.ahead.split_off_first();
        }
        let mut covered = span.start;
        let mut adjacent = self.ahead.iter().map_while(|region| {
            covered = (region.span.start <= covered).then_some(region.span.end)?;
            Some(covered)
        });
        adjacent.any(|end| end >= span.end)
    }
}
