//! Carriage returns with no line feed, as one finding for the file.

use memchr::memchr_iter;

use super::codes::LINE_SEPARATOR;
use crate::checks::{Detail, Results, Severity};
use crate::encoding::text::{from, until};
use crate::parser::{Line, Profile, URLLIB_LEGACY, WGET};
use crate::reading::Reading;
use crate::reading::terminal::overprinting_returns;
use crate::span::Span;
use crate::words;

pub(super) fn check(reading: &Reading<'_>, findings: &mut Results) {
    let body = reading.body;
    let is_among_text =
        |at: usize| reading.foreign_in(Span::new(at.saturating_sub(1), at + 2)).next().is_none();
    // Those are `terminal-escape`'s.
    let mut overprinting = overprinting_returns(body).peekable();
    let mut lone = memchr_iter(b'\r', body)
        .filter(|at| overprinting.next_if_eq(at).is_none())
        .filter(|&at| body.get(at + 1) != Some(&b'\n') && is_among_text(at))
        .peekable();
    let Some(&first) = lone.peek() else { return };
    let (mut meant, mut done, mut count) = (Vec::with_capacity(body.len()), 0, 0);
    for at in lone {
        meant.extend(Span::new(done, at).of(body));
        // CR CR LF and LF CR are single breaks that were converted once too often.
        let is_extra = from(body, at + 1).starts_with(b"\r\n") || until(body, at).ends_with(b"\n");
        meant.extend((!is_extra).then_some(b'\n'));
        (done, count) = (at + 1, count + 1);
    }
    meant.extend(from(body, done));

    let effects = [
        (&WGET, "wget ends lines at LF alone, so it runs these together and loses directives."),
        (&URLLIB_LEGACY, "urllib-legacy sees empty lines, and drops the rules that follow them."),
    ];
    let effects =
        effects.map(|(profile, effect)| is_misled(profile, body, &meant).then_some(effect));
    let severity = if effects == [None, None] { Severity::Note } else { Severity::Warning };
    findings.add(&LINE_SEPARATOR, severity, Span::at(first, 1), || {
        Detail::new(format!("{} with no line feed", words::count(count, "carriage return")))
            .notes(effects.into_iter().flatten())
            .note("Google is not affected.")
    });
}

fn is_misled(profile: &'static Profile, actual: &[u8], meant: &[u8]) -> bool {
    let directives = |text| {
        let live = profile.lines(text).filter(Line::is_live);
        live.filter_map(move |line| Some((line.key(), line.record?.value.of(text))))
    };
    directives(actual).ne(directives(meant))
}
