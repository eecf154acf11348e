//! Indicators that are escaped for JSON or HTML, or are in UTF-16 among binary data.

use std::iter;

use super::plain::{MAX_DECODED, Search};
use super::{Content, Match};
use crate::bytes::from;
use crate::decode::references;
use crate::span::Span;

/// No URL or address has fewer characters.
const MIN_WIDE_CHARS: usize = 6;

/// What `piece` holds once `\/` and character references are decoded; `None` if it has none.
pub fn in_escaped(piece: &str, content: Content) -> Option<Vec<Match<'static>>> {
    if piece.len() > MAX_DECODED || !piece.contains(['\\', '&']) {
        return None;
    }
    let bytes = piece.as_bytes();
    let slashes = piece.match_indices(r"\/").map(|(at, _)| (Span::at(at, 2), b"/".to_vec()));
    // A crawler sends the `&amp;` of a sitemap's URL as it is written.
    let references = references(bytes, Span::at(0, bytes.len())).filter(|(_, text)| text != b"&");
    let mut escapes: Vec<_> = slashes.chain(references).collect();
    if escapes.is_empty() {
        return None;
    }
    escapes.sort_unstable();

    // For each byte of the text and for its end, the offset in the piece.
    let (mut text, mut offsets, mut copied) = (Vec::new(), Vec::new(), 0);
    for (escape, meaning) in escapes {
        text.extend([Span::new(copied, escape.start).of(bytes), &meaning].concat());
        offsets.extend((copied..escape.start).chain(iter::repeat_n(escape.start, meaning.len())));
        copied = escape.end;
    }
    text.extend(from(bytes, copied));
    offsets.extend(copied..=bytes.len());

    let found = Search::new(str::from_utf8(&text).ok()?, content).map(|it| {
        let span = Span::new(offsets[it.span.start], offsets[it.span.end]);
        it.decoded_from(span)
    });
    Some(found.collect())
}

/// What the runs of ASCII characters in UTF-16 hold, in either byte order.
pub fn in_utf16<'a>(bytes: &[u8]) -> impl Iterator<Item = Match<'a>> {
    let mut at = 0;
    let runs = iter::from_fn(move || {
        loop {
            let is_wide = |unit: &[u8]| unit[0].is_ascii_graphic() && unit[1] == 0;
            let start = at + from(bytes, at).windows(2).position(is_wide)?;
            let units = from(bytes, start).chunks_exact(2).take(MAX_DECODED);
            let count = units.take_while(|unit| is_wide(unit)).count();
            at = start + 2 * count;
            if count >= MIN_WIDE_CHARS {
                return Some(Span::new(start, at));
            }
        }
    });
    runs.flat_map(move |run| {
        // If the zero comes first, the last character has none after it.
        let is_big_endian = bytes[..run.start].ends_with(b"\0")
            && bytes.get(run.end).is_some_and(u8::is_ascii_graphic);
        let shift = usize::from(is_big_endian);
        let chars = Span::new(run.start, run.end + shift).of(bytes).iter().step_by(2);
        let text: String = chars.copied().map(char::from).collect();
        let found = Search::new(&text, Content::Data).map(|it| {
            let span = Span::new(2 * it.span.start, 2 * it.span.end).shift(run.start - shift);
            it.decoded_from(span)
        });
        found.collect::<Vec<_>>()
    })
}
