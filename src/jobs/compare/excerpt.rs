//! The part of a file that can be searched within the memory limit.

use crate::bytes::{from, until};
use crate::parser::{GOOGLE, Key, LINE_LIMIT, SIZE_LIMIT};
use crate::policy::is_plain_pattern;
use crate::policy::memory_estimate::{COSTLIEST_PARSERS, first_overflow, search_room};
use crate::span::Span;

/// The memory for rules past Google's size limit.
const ROOM_PAST_LIMIT: usize = 32 << 10;
/// How many bytes of faulty lines are taken from the gap, and how many of other unusual ones.
const MAX_UNUSUAL: usize = 8 << 10;

/// The whole file, unless it has too many rules. Then it is the first rules, the unusual ones among
/// the rest that Google reads, and the first rules past Google's size limit.
pub struct Excerpt<'a> {
    pub body: &'a [u8],
    /// The bytes whose rules are skipped.
    gap: Span,
    /// The lines in the gap that are taken all the same, in order.
    unusual: Vec<Span>,
}

impl<'a> Excerpt<'a> {
    pub fn of(body: &'a [u8]) -> Self {
        let end_of = |start: usize, room| {
            let overflows = COSTLIEST_PARSERS.map(|it| first_overflow(it, from(body, start), room));
            let too_much = overflows.into_iter().flatten().min_by_key(|line| line.span.start);
            // Enough of the last line to show that Google cuts it.
            let end = too_much.map(|line| line.span.end.min(line.span.start + 2 * LINE_LIMIT));
            end.map_or(body.len(), |end| start + end)
        };
        let end = end_of(0, search_room(body));
        if end == body.len() || end > SIZE_LIMIT + LINE_LIMIT {
            return Self { body: until(body, end), gap: Span::default(), unusual: Vec::new() };
        }
        let gap = Span::new(end, body.len().min(SIZE_LIMIT));
        let unusual = unusual_lines(until(body, gap.end), gap.start);
        let body = until(body, end.max(end_of(gap.end, ROOM_PAST_LIMIT)));
        Self { body, gap, unusual }
    }

    /// How many bytes are taken whole.
    pub fn len(&self) -> usize {
        self.body.len() - self.gap.len()
    }

    /// Whether a rule on this line is taken.
    pub fn takes(&self, line: Span) -> bool {
        let next = || self.unusual.partition_point(|unusual| unusual.end <= line.start);
        !self.gap.covers(line) || self.unusual.get(next()).is_some_and(|it| it.overlaps(line))
    }
}

/// The lines from `start` on that may hold a rule, except a plain `Disallow` after another rule.
fn unusual_lines(body: &[u8], start: usize) -> Vec<Span> {
    let (mut lines, mut taken, mut follows_rule) = (Vec::new(), [0; 2], false);
    for line in GOOGLE.lines(body) {
        let path = line.record.map_or(&[][..], |record| record.value.of(body));
        let is_usual = line.is_routine
            && follows_rule
            && line.key() == Some(Key::Disallow)
            && is_plain_pattern(path)
            && !path.contains(&b'*');
        let may_hold_rule =
            line.key().is_some_and(Key::is_rule) || line.span.of(body).contains(&b'/');
        let taken = &mut taken[usize::from(line.is_routine)];
        if line.span.end > start && !is_usual && may_hold_rule && *taken < MAX_UNUSUAL {
            *taken += line.span.len().min(MAX_UNUSUAL / 8);
            lines.push(line.span);
        }
        follows_rule = line.key().is_some_and(Key::is_rule);
    }
    lines
}
