//! Text that was read with the wrong width of character, and saved again as UTF-8.

use crate::bytes::{is_comment, is_plain, starts_with_directive};
use crate::decode::input::Input;
use crate::decode::layer::{Family, Layer, Traits};
use crate::decode::output::Output;
use crate::encoding::{self, Bom, ByteClasses, CodePage};
use crate::span::Span;

static TRAITS: Traits = Traits {
    family: Family::Mojibake,
    is_wrapper: true,
    undo: "restore the garbled text",
    remedy: "save the decoded text as UTF-8, and tell the tool that converted it the right encoding",
};

/// What is left of a UTF-16 byte order mark that was read as UTF-8.
const LOST_BOM: &str = "\u{fffd}\u{fffd}";

/// How many characters show that a text was read as UTF-16.
const PROBED_CHARS: usize = 8;

/// UTF-16 that was read in a code page, or as UTF-8: `ÿþU␀s␀e␀r␀`.
pub(super) fn read_as_narrow(input: Input<'_>) -> Option<Layer> {
    let (start, text) = utf8_text(input).filter(|_| input.classes.nul)?;
    // The first character that is not ASCII is usually the mark, which few code pages can give.
    let first = text.matches(|c: char| !c.is_ascii()).take(2).collect::<String>();
    let single_byte = || CodePage::extending_ascii().filter(|page| page.is_single_byte());
    let gives_bom =
        |page: &CodePage| page.encode(&first).is_some_and(|it| Bom::opening(&it).is_some());
    let page = single_byte().find(gives_bom).or_else(|| single_byte().next())?;

    let mut output = Output::new(input);
    output.delete(Span::at(0, start));
    let lost_bom = if text.starts_with(LOST_BOM) { LOST_BOM.len() } else { 0 };
    output.delete(Span::at(start, lost_bom));
    let mut has_lost_bytes = false;
    for (at, c) in text.match_indices(|c: char| !c.is_ascii()).filter(|&(at, _)| at >= lost_bom) {
        let is_lost = c == "\u{fffd}";
        has_lost_bytes |= is_lost;
        let bytes = if is_lost { b"?".to_vec() } else { page.encode(c)? };
        output.replace(Span::at(start + at, c.len()), bytes);
    }
    let name = if lost_bom > 0 || has_lost_bytes { "UTF-8" } else { page.name() };
    let layer = output.finish(&TRAITS, "mojibake", format!("read as {name} and saved again"))?;
    let doubt =
        has_lost_bytes.then_some("the letters beyond ASCII were lost when it was saved again");
    is_wide(layer.text()).then(|| layer.doubting(doubt))
}

/// UTF-8 that was read as UTF-16, so that each pair of letters became one Chinese character.
pub(super) fn read_as_wide(input: Input<'_>) -> Option<Layer> {
    let (start, text) =
        utf8_text(input).filter(|(_, text)| !text.starts_with(|c: char| c.is_ascii()))?;
    let orders =
        [("UTF-16LE", u16::to_le_bytes as fn(u16) -> [u8; 2]), ("UTF-16BE", u16::to_be_bytes)];
    let (name, to_bytes) = orders.into_iter().find(|&(_, to_bytes)| {
        let opening: Vec<u8> = text.encode_utf16().take(PROBED_CHARS).flat_map(to_bytes).collect();
        let opening = opening.strip_prefix(Bom::UTF8.bytes).unwrap_or(&opening);
        let is_plain_comment =
            is_comment(opening) && opening.iter().take(3).all(|&byte| is_plain(byte));
        is_plain_comment || starts_with_directive(opening)
    })?;

    let mut output = Output::new(input);
    output.delete(Span::at(0, start));
    for (at, c) in text.trim_ascii_end().char_indices() {
        let bytes: Vec<u8> =
            c.encode_utf16(&mut [0; 2]).iter().copied().flat_map(to_bytes).collect();
        // A last odd byte is padded, or lost.
        let bytes = if c == char::REPLACEMENT_CHARACTER { "\u{fffd}".as_bytes() } else { &bytes };
        output.replace(
            Span::at(start + at, c.len_utf8()),
            bytes.strip_suffix(b"\0").unwrap_or(bytes),
        );
    }
    output.finish(&TRAITS, "mojibake", format!("read as {name} and saved again"))
}

/// The input after any byte order mark, and where that is, if it is UTF-8 and not just ASCII.
fn utf8_text(input: Input<'_>) -> Option<(usize, &str)> {
    if !input.classes.non_ascii || input.classes.invalid_utf8 {
        return None;
    }
    let text = input.bytes.strip_prefix(Bom::UTF8.bytes).unwrap_or(input.bytes);
    Some((input.bytes.len() - text.len(), simdutf8::basic::from_utf8(text).ok()?))
}

fn is_wide(bytes: &[u8]) -> bool {
    let scan = encoding::scan(bytes, ByteClasses::of(bytes), &[]);
    scan.wide.first().is_some_and(|wide| wide.span.start == 0 && wide.span.end + 2 >= bytes.len())
}
