//! The line engine: find the line, cut it, split it, and place it in a group.

mod recoded;
mod skip;

use memchr::{memchr, memchr_iter};

use super::{
    Breaks, Comments, Cut, Decoding, Ending, Key, Line, LineKind, Profile, Reach, Recoding, Record,
    grammar, python, routine,
};
use crate::byte_set::ByteSet;
use crate::bytes::{from, until};
use crate::span::Span;

/// The lines of a body as one parser reads them. A clone goes on from the same position.
#[derive(Clone, Debug)]
pub struct Lines<'a> {
    profile: &'static Profile,
    body: &'a [u8],
    recoding: Recoding,
    position: usize,
    number: usize,
    groups: Groups,
}

impl Profile {
    /// Reads `body` line by line, also past this parser's size limit.
    pub fn lines<'a>(&'static self, body: &'a [u8]) -> Lines<'a> {
        Lines::new(self, body, 0)
    }

    /// Reads on from the line that starts at `offset`. Line numbers and groups count from there.
    pub(crate) fn lines_from<'a>(&'static self, body: &'a [u8], offset: usize) -> Lines<'a> {
        Lines::new(self, body, offset)
    }
}

impl<'a> Lines<'a> {
    fn new(profile: &'static Profile, body: &'a [u8], position: usize) -> Self {
        let groups = Groups::default();
        Self { profile, body, recoding: Recoding::of(profile, body), position, number: 0, groups }
    }

    /// What the parser does to the bytes before it reads a line.
    pub(crate) const fn recoding(&self) -> Recoding {
        self.recoding
    }

    /// Where the next line starts.
    pub(crate) const fn offset(&self) -> usize {
        self.position
    }

    /// The next line if it is routine, exactly as [`any_line`](Self::any_line) would read it. Hot
    /// loops call the two separately, so that the compiler can keep a routine line in registers.
    #[inline(always)]
    pub(crate) fn routine_line(&mut self) -> Option<Line> {
        let (profile, start) = (self.profile, self.position);
        let (record, end) = routine::record(self.body, start).unzip();
        let span = Span::new(start, end.unwrap_or(start));
        let ending = match self.body.get(span.end..)? {
            [b'\n', ..] => Ending::Lf,
            [b'\r', b'\n', ..] if profile.breaks != Breaks::Lf => Ending::CrLf,
            [b'\r', ..] if profile.breaks != Breaks::Lf => Ending::Cr,
            [] if record.is_some() => Ending::EndOfFile,
            _ => return None,
        };
        let reach = if start >= profile.size_limit { Reach::Past } else { Reach::Within };
        if span.len() > profile.line_limit
            || self.recoding.utf16.is_some()
            || (reach == Reach::Within && span.end > profile.size_limit)
        {
            return None;
        }
        let kind = match record {
            None if profile.empty_line_ends_group && self.groups.open.is_some() => return None,
            None => LineKind::Blank,
            Some(record) if record.key.is_rule() && self.groups.open.is_none() => return None,
            Some(record) => self.classify_record(record),
        };
        self.position = span.end + ending.width();
        self.number += 1;
        Some(Line {
            number: self.number,
            span,
            ending,
            reach,
            seen: span,
            cut: None,
            comment_start: None,
            content: record.map_or(span, |record| record.span()),
            record,
            group: self.groups.open,
            kind,
            is_routine: true,
        })
    }

    /// Reads on after `line` for as long as the lines are routine `Disallow`s like it, which change
    /// nothing but the list of rules. `each` gets their numbers, contents and paths.
    #[inline(always)]
    pub(crate) fn more_disallows(&mut self, line: &Line, mut each: impl FnMut(usize, Span, Span)) {
        if line.is_routine
            && line.key() == Some(Key::Disallow)
            && self.profile.breaks == Breaks::CrOrLf
        {
            let limit =
                if line.reach == Reach::Past { usize::MAX } else { self.profile.size_limit };
            let mut number = self.number;
            self.position =
                routine::disallows(until(self.body, limit), self.position, |start, path| {
                    number += 1;
                    each(number, Span::new(start, path.end), path);
                });
            self.number = number;
        }
    }

    /// The next line, whatever it is.
    #[inline(never)]
    pub(crate) fn any_line(&mut self) -> Option<Line> {
        let (profile, body) = (self.profile, self.body);
        let rest = body.get(self.position..).filter(|rest| !rest.is_empty())?;
        if !self.recoding.is_none() {
            return Some(self.recoded_line());
        }
        // Most lines are visible ASCII to their end, and then nothing else needs looking for.
        let plain = const { ByteSet::PRINTABLE.without(b"#") }.run_len(rest);
        let (more, ending) = profile.breaks.first_line(from(rest, plain));
        let span = Span::at(self.position, plain + more);
        self.position = span.end + ending.width();
        self.number += 1;

        let (reach, mut seen, mut cut) = self.apply_limits(span);
        let mut comment_start = None;
        if more > 0 {
            if profile.nul_ends_line
                && let Some(nul) = memchr(0, seen.of(body))
            {
                (seen, cut) = (Span::at(seen.start, nul), Some(Cut::Nul));
            }
            comment_start = self.find_comment(seen);
        }
        let content = profile.trim(body, Span::new(seen.start, comment_start.unwrap_or(seen.end)));
        let record = if content.is_empty() { None } else { profile.split(body, content) };

        let mut line = Line {
            number: self.number,
            span,
            ending,
            reach,
            seen,
            cut,
            comment_start,
            content,
            record,
            group: None,
            kind: LineKind::Blank,
            is_routine: false,
        };
        line.kind = self.classify(&line);
        line.group = self.groups.open;
        Some(line)
    }

    /// What the parser sees of the line at `span`, as far as its limits decide that.
    #[inline]
    fn apply_limits(&self, span: Span) -> (Reach, Span, Option<Cut>) {
        let Profile { size_limit, line_limit, bom, .. } = *self.profile;
        let start = if span.start == 0 { bom.skipped(self.body) } else { span.start };
        let (reach, end, cut) = if span.start >= size_limit {
            (Reach::Past, span.end, None)
        } else if span.end > size_limit {
            (Reach::Across, size_limit, Some(Cut::SizeLimit))
        } else {
            (Reach::Within, span.end, None)
        };
        if end - start > line_limit {
            (reach, Span::at(start, line_limit), Some(Cut::LineLimit))
        } else {
            (reach, Span::new(start, end), cut)
        }
    }

    #[inline]
    fn find_comment(&self, seen: Span) -> Option<usize> {
        let text = seen.of(self.body);
        let follows_space = |at: usize| {
            let before = at.checked_sub(1).and_then(|before| text.get(before));
            before.is_none_or(|&byte| self.profile.whitespace.has(char::from(byte)))
        };
        let found = match self.profile.comments {
            Comments::Anywhere => memchr(b'#', text),
            Comments::AfterSpace => memchr_iter(b'#', text).find(|&at| follows_space(at)),
        };
        found.map(|at| seen.start + at)
    }

    #[inline]
    fn classify(&mut self, line: &Line) -> LineKind {
        let (profile, body) = (self.profile, self.body);
        if profile.decoding == Decoding::Raise && str::from_utf8(line.span.of(body)).is_err() {
            return LineKind::Raises("UnicodeDecodeError");
        }
        if profile.grammar_only && !grammar::admits(line.span.of(body)) {
            return LineKind::OffGrammar;
        }
        match line.record {
            Some(record) => self.classify_record(record),
            None if !line.content.is_empty() => LineKind::NoRecord,
            None if line.comment_start.is_some() => LineKind::Comment,
            None if profile.empty_line_ends_group && line.span.is_empty() => self.groups.end(),
            None => LineKind::Blank,
        }
    }

    #[inline(always)]
    fn classify_record(&mut self, Record { key, value, .. }: Record) -> LineKind {
        if key == Key::UserAgent {
            return self.groups.add_agent();
        }
        self.groups.takes_agents &= !self.profile.group_enders.contains(key);
        let in_group = self.groups.open.is_some();
        match key {
            Key::Allow | Key::Disallow if !in_group => LineKind::Orphan,
            Key::Allow | Key::Disallow if value.is_empty() => LineKind::EmptyRule,
            Key::Allow | Key::Disallow => LineKind::Rule,
            Key::CrawlDelay | Key::RequestRate
                if in_group && python::number_raises(self.profile, key, value.of(self.body)) =>
            {
                LineKind::Raises("ValueError")
            }
            Key::Other => LineKind::UnknownKey,
            _ => LineKind::Extension,
        }
    }
}

impl Iterator for Lines<'_> {
    type Item = Line;

    #[inline]
    fn next(&mut self) -> Option<Line> {
        if let Some(line) = self.routine_line() {
            return Some(line);
        }
        self.any_line()
    }
}

/// How many groups there have been, and which one is open.
#[derive(Clone, Debug, Default)]
struct Groups {
    count: usize,
    open: Option<usize>,
    takes_agents: bool,
}

impl Groups {
    fn add_agent(&mut self) -> LineKind {
        if self.takes_agents {
            return LineKind::JoinsGroup;
        }
        *self = Self { count: self.count + 1, open: Some(self.count), takes_agents: true };
        LineKind::OpensGroup
    }

    fn end(&mut self) -> LineKind {
        self.takes_agents = false;
        if self.open.take().is_some() { LineKind::EndsGroup } else { LineKind::Blank }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::parser::{GOOGLE, PROFILES};

    const LINES: &str = "((User-agent|DISALLOW|allow|Sitemap)[:\x1a] {0,2}([/*a][a/%2Ff$!:# é]{0,3}x{0,40})? {0,2}(\n|\r\n|\r|\n\n)?){0,5}";

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(9309), ..ProptestConfig::default() })]

        #[test]
        fn a_run_of_rules_is_read_as_its_lines_are(body in "User-agent: a\n([Dd]isallow: ?/(x{0,70}|[a*$%: #]{0,3})(\n|\r\n|\r)){0,12}") {
            let facts = |line: Line| line.record.map(|record| (line.number, line.content, record.value));
            let (mut lines, mut read) = (GOOGLE.lines(body.as_bytes()), Vec::new());
            while let Some(line) = lines.next() {
                read.extend(facts(line));
                lines.more_disallows(&line, |number, content, path| read.push((number, content, path)));
            }
            prop_assert!(read.into_iter().eq(GOOGLE.lines(body.as_bytes()).filter_map(facts)));
        }

        #[test]
        fn the_short_cut_changes_nothing(body in LINES) {
            for profile in PROFILES {
                let mut slow = profile.lines(body.as_bytes());
                for line in profile.lines(body.as_bytes()) {
                    prop_assert_eq!(Some(Line { is_routine: false, ..line }), slow.any_line());
                }
                prop_assert_eq!(slow.any_line(), None);
            }
        }
    }
}
