//! Lines whose trouble is another family's to report, so that one cause gets one finding.

use crate::checks::Results;
use crate::checks::encoding::{Disguise, GARBLED_BOMS, false_bom_len, is_explained};
use crate::checks::payload::{EMBEDDED_EXECUTABLE, ENCODED_PAYLOAD};
use crate::encoding::text::is_control;
use crate::escape::is_hidden;
use crate::parser::{GOOGLE, Line, PROTEGO, Profile};
use crate::reading::Reading;
use crate::span::Span;

/// The text at `span`, unless it has bad bytes, or characters that cannot be seen.
#[inline]
pub(super) fn intact<'a>(reading: &Reading<'a>, span: Span) -> Option<&'a str> {
    let text = str::from_utf8(span.of(reading.body)).ok()?;
    let may_hide = reading.census.control || !text.is_ascii();
    (!may_hide || !text.contains(is_unseen)).then_some(text)
}

fn is_unseen(c: char) -> bool {
    c != '\t' && is_hidden(c)
}

/// Whether the line is no directive, comment or blank only because of the bytes that are in it.
pub(super) fn explains(reading: &Reading<'_>, line: &Line) -> bool {
    let bytes = line.content.of(reading.body);
    if is_explained(reading, line.content)
        || (reading.census.control && bytes.iter().copied().any(is_control))
        || (line.number == 1 && false_bom_len(reading.body) > 0)
    {
        return true;
    }
    if bytes.is_ascii() {
        return false;
    }
    let Ok(text) = str::from_utf8(bytes) else { return true };
    let healed = healed(text);
    let has_key =
        |profile: &'static Profile| profile.lines(healed.as_bytes()).any(|it| it.key().is_some());
    Disguise::opening(text).is_some()
        || (healed != text.replace('\t', " ")
            && (healed.trim().is_empty() || has_key(&GOOGLE) || has_key(&PROTEGO)))
}

/// Whether a damaged line was to be a `User-agent`.
pub(super) fn was_agent(line: &[u8]) -> bool {
    let text = String::from_utf8_lossy(line).replace(char::REPLACEMENT_CHARACTER, "");
    healed(&text).to_ascii_lowercase().contains("agent")
        || Disguise::opening(&text).is_some_and(|key| key.meant.starts_with("User"))
}

/// The text as a reader sees it.
fn healed(text: &str) -> String {
    let visible =
        |c: char| if c.is_whitespace() { Some(' ') } else { (!is_unseen(c)).then_some(c) };
    let bom = GARBLED_BOMS.into_iter().find(|bom| text.contains(bom));
    text.replace(bom.unwrap_or_default(), "").chars().filter_map(visible).collect()
}

/// The code, leaked output and injected markup that other families have put a name to.
pub(super) struct Claims(Vec<Span>);

impl Claims {
    pub fn of(findings: &Results) -> Self {
        let code = ["script-code", ENCODED_PAYLOAD.name, EMBEDDED_EXECUTABLE.name];
        let text = ["hidden-links", "server-error", "suspicious-sitemap"];
        let theirs =
            findings.kept.iter().filter(|it| [code, text].as_flattened().contains(&it.code.name));
        Self(coalesced(theirs.filter_map(|finding| finding.span).collect(), |_| false))
    }

    pub fn overlap(&self, span: Span) -> bool {
        any_overlaps(&self.0, span)
    }
}

/// Sorts the spans, and joins those that overlap or whose gap `bridges` accepts.
pub(super) fn coalesced(mut spans: Vec<Span>, bridges: impl Fn(Span) -> bool) -> Vec<Span> {
    spans.sort_unstable();
    spans.dedup_by(|next, last| {
        let joins = next.start <= last.end || bridges(Span::new(last.end, next.start));
        if joins {
            *last = last.join(*next);
        }
        joins
    });
    spans
}

/// Whether one of the sorted and disjoint `spans` overlaps `span`.
pub(super) fn any_overlaps(spans: &[Span], span: Span) -> bool {
    let index = spans.partition_point(|other| other.end <= span.start);
    spans.get(index).is_some_and(|other| other.overlaps(span))
}
