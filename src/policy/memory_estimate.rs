//! How much memory a policy takes, worked out before it is built.
//!
//! A parser with no size limit holds every rule, and a rule can take far more room than its line:
//! if the line is very short, or if most of its bytes must be escaped.

use super::escapes::plain::ends_in_index_page;
use super::{Exception, Rule, is_plain_pattern};
use crate::parser::{CRAWLER_COMMONS, Key, Line, PROTEGO, Profile, ROBOTS_PARSER};
use crate::span::Span;
use crate::words;

/// A rule, in a list that may be growing.
const BYTES_PER_RECORD: usize = 3 * size_of::<Rule<'_>>() / 2;

/// What an allocation takes besides its content.
const BYTES_PER_ALLOCATION: usize = 16;

/// What a policy may take besides a multiple of the body.
const ALLOWANCE: usize = 24 << 20;

/// No parser needs more memory than one of these. Protego and crawler-commons find the most
/// directives, and robots-parser makes the most of bytes that are not UTF-8.
pub(crate) static COSTLIEST_PARSERS: [&Profile; 3] = [&PROTEGO, &ROBOTS_PARSER, &CRAWLER_COMMONS];

/// A body that a parser could not hold within the memory limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the file's directives are too many or too long to hold as {parser} would: memory runs out \
     on line {}. `scan` and the google parser can still read it",
    words::number(*.line)
)]
pub struct TooDense {
    parser: &'static str,
    line: usize,
    span: Span,
}

impl TooDense {
    pub(super) const fn into_exception(self) -> Exception {
        Exception { name: "TooDense", line: self.line, span: self.span }
    }
}

/// Refuses a body whose policy would take more than 8 times its size, plus 24 MiB.
pub(super) fn ensure_fits(profile: &'static Profile, body: &[u8]) -> Result<(), TooDense> {
    let read = Span::at(0, body.len().min(profile.size_limit)).of(body);
    first_overflow(profile, read, max_room(read)).map_or(Ok(()), |line| {
        Err(TooDense { parser: profile.name, line: line.number, span: line.span })
    })
}

/// Refuses a body that some parser could not hold within the memory limit.
pub(crate) fn ensure_fits_every_parser(body: &[u8]) -> Result<(), TooDense> {
    COSTLIEST_PARSERS.iter().try_for_each(|parser| ensure_fits(parser, body))
}

/// The lines of `body` that every parser can hold within the memory limit.
#[cfg(feature = "report")]
pub(crate) fn fitting_prefix(body: &[u8]) -> &[u8] {
    let overflows = COSTLIEST_PARSERS.map(|parser| first_overflow(parser, body, max_room(body)));
    let end = overflows.into_iter().flatten().map(|line| line.span.start).min();
    end.map_or(body, |end| Span::at(0, end).of(body))
}

const fn max_room(body: &[u8]) -> usize {
    8 * body.len() + ALLOWANCE
}

/// The most that a policy of `body` may take if it is to be compared with another.
pub(crate) fn search_room(body: &[u8]) -> usize {
    /// What the process leaves of the 32 MiB that any file may take.
    const SPARE_MEMORY: usize = 12 << 20;
    /// Two policies, their indexes and the paths to try take this many times the room of one policy.
    const GROWTH: usize = 6;
    /// About as many rules as a search has steps for.
    const MAX_ROOM: usize = 8 << 20;
    MAX_ROOM.min((8 * body.len() + SPARE_MEMORY) / GROWTH)
}

/// Whether the parser's policy of `body` fits in its [`search_room`].
pub(crate) fn fits_beside_another(profile: &'static Profile, body: &[u8]) -> bool {
    first_overflow(profile, body, search_room(body)).is_none()
}

/// The first line that the parser could not hold in `room` bytes.
pub(crate) fn first_overflow(
    profile: &'static Profile,
    body: &[u8],
    mut room: usize,
) -> Option<Line> {
    let mut lines = profile.lines(body);
    // Even the densest lines take under 32 times their size.
    while body.len() - lines.offset() > room / 32 {
        let line = lines.next()?;
        let Some(record) = line.record.filter(|record| record.key != Key::Other) else {
            lines.skip_keyless(body.len());
            continue;
        };
        let value = &*lines.recoding().apply(record.value.of(body));
        let cost = cost(record.key, value);
        room = room.saturating_sub(cost);
        // While a parser rewrites a value, it holds a decoded and an escaped copy as well.
        if cost > 0 && room <= value.len() + escaped_len(value) {
            return Some(line);
        }
    }
    None
}

fn cost(key: Key, value: &[u8]) -> usize {
    let copy = || BYTES_PER_ALLOCATION + escaped_len(value);
    match key {
        // It may open a group.
        Key::UserAgent => 3 * BYTES_PER_RECORD / 2 + copy(),
        Key::CrawlDelay => BYTES_PER_RECORD,
        _ if !key.is_rule() => 0,
        _ if is_plain_pattern(value) && !value.contains(&b'*') => BYTES_PER_RECORD,
        // Some parsers make two rules of these.
        _ if value.ends_with(b"$") || ends_in_index_page(value) => 2 * (BYTES_PER_RECORD + copy()),
        _ => BYTES_PER_RECORD + copy(),
    }
}

/// The most that a parser makes of `value` by escaping it.
fn escaped_len(value: &[u8]) -> usize {
    let escaped = value.iter().filter(|&&byte| !byte.is_ascii_alphanumeric() && byte != b'/');
    // Such a byte may become U+FFFD, which is three escapes.
    let invalid: usize = value.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
    value.len() + 2 * escaped.count() + 6 * invalid
}

#[cfg(test)]
mod tests {
    use super::ensure_fits;
    use crate::parser::{GOOGLE, PROTEGO};
    use crate::policy::{Policy, Verdict};

    #[test]
    fn a_body_that_does_not_fit_gives_no_verdict() {
        let flood = format!("User-agent: *\n{}", "allow:$\n".repeat(200_000));
        let policy = Policy::parse(&PROTEGO, flood.as_bytes());
        assert_eq!(policy.exception.map(|exception| exception.name), Some("TooDense"));
        assert_eq!((policy.rules.len(), policy.decide("a", "/").verdict), (0, Verdict::Error));
    }

    #[test]
    fn only_a_flood_of_tiny_rules_is_refused() {
        let flood = "allow:$\n".repeat(200_000);
        assert!(ensure_fits(&PROTEGO, flood.as_bytes()).is_err());
        assert!(ensure_fits(&GOOGLE, flood.as_bytes()).is_ok());
        let ordinary = "Disallow: /shop/cart/123\n".repeat(64_000);
        assert!(ensure_fits(&PROTEGO, ordinary.as_bytes()).is_ok());
    }
}
