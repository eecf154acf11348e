//! Runs of characters that do not show.

use std::iter;

use crate::bytes::{NOT_PLAIN, first_char, from, until};
use crate::encoding::Bom;
use crate::escape::is_hidden;
use crate::span::Span;

/// A UTF-8 BOM that was read as windows-1252, -1251, -1250, ISO-8859-2, IBM866 or IBM437 and saved
/// again, and a UTF-16 one that was read as windows-1252.
const GARBLED_BOMS: [&str; 7] = ["ï»¿", "п»ї", "ď»ż", "ďťż", "я╗┐", "∩╗┐", "ÿþ"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HiddenKind {
    Nul,
    Control,
    /// A line break to Python alone.
    Separator,
    /// A space other than U+0020.
    Space,
    ZeroWidth,
    /// It forces a direction on the text that follows.
    DirectionOverride,
    /// An invisible copy of an ASCII character.
    Tag,
    /// A byte order mark that no parser skips: misplaced, garbled, partial or of another encoding.
    Bom,
    /// A key in which some character stands in for an ASCII one.
    Lookalike,
}

impl HiddenKind {
    fn of(c: char) -> Option<Self> {
        Some(match c {
            '\0' => Self::Nul,
            '\x0b' | '\x0c' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}' => {
                Self::Separator
            }
            '\u{feff}' => Self::Bom,
            '\u{202d}' | '\u{202e}' => Self::DirectionOverride,
            '\u{e0000}'..='\u{e007f}' => Self::Tag,
            // Private-use characters have glyphs, if only boxes.
            '\t' | '\n' | '\r' | '\u{e000}'..='\u{f8ff}' | '\u{f0000}'.. => return None,
            _ if !is_hidden(c) => return None,
            _ if c.is_control() => Self::Control,
            _ if c.is_whitespace() => Self::Space,
            _ => Self::ZeroWidth,
        })
    }
}

/// Hidden characters of one kind, side by side.
#[derive(Clone, Copy, Debug)]
pub struct HiddenRun {
    pub kind: HiddenKind,
    /// Where it lies in its line.
    pub span: Span,
}

impl HiddenRun {
    /// Its characters; none for a byte order mark that is not UTF-8.
    pub fn text(self, line: &[u8]) -> &str {
        str::from_utf8(self.span.of(line)).unwrap_or_default()
    }

    /// Whether it is how an emoji, a flag or a script such as Persian or Thai is written.
    fn is_ordinary_writing(self, line: &[u8]) -> bool {
        let (before, after) = (until(line, self.span.start), from(line, self.span.end));
        let follows_non_ascii = before.last().is_some_and(|byte| !byte.is_ascii());
        let precedes_non_ascii = after.first().is_some_and(|byte| !byte.is_ascii());
        let text = self.text(line);
        match self.kind {
            HiddenKind::Tag => {
                before.ends_with("🏴".as_bytes()) && text.len() <= 32 && text.ends_with('\u{e007f}')
            }
            HiddenKind::ZeroWidth if matches!(text, "\u{fe0e}" | "\u{fe0f}") => {
                follows_non_ascii || precedes_non_ascii
            }
            HiddenKind::ZeroWidth => text.len() <= 6 && follows_non_ascii && precedes_non_ascii,
            HiddenKind::Space => text == "\u{3000}" && follows_non_ascii && precedes_non_ascii,
            _ => false,
        }
    }
}

/// Whether it is one of the marks that Hebrew and Arabic need beside Latin text.
pub const fn is_direction_mark(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202c}' | '\u{2066}'..='\u{2069}')
}

/// The length of what starts a file if that is a part of the UTF-8 byte order mark, or the mark of
/// another encoding; otherwise 0.
pub fn false_bom_len(body: &[u8]) -> usize {
    match (Bom::opening(body), body) {
        (Some(Bom::UTF8), _) | (None, [0xef, 0xbb, 0x80..0xc0, ..]) => 0,
        (Some(other), _) => other.bytes.len(),
        (None, [0xef, 0xbb, ..] | [0xbb, 0xbf, ..]) => 2,
        (None, [0xef, ..0x80, ..]) => 1,
        _ => 0,
    }
}

/// The runs of a line, in order.
pub(super) fn find(line: &[u8], starts_file: bool) -> impl Iterator<Item = HiddenRun> {
    let mut offset = if starts_file { false_bom_len(line) } else { 0 };
    let false_bom =
        (offset > 0).then_some(HiddenRun { kind: HiddenKind::Bom, span: Span::new(0, offset) });
    // In a legacy encoding, the bytes of a no-break space are parts of other characters.
    let is_utf8 = str::from_utf8(from(line, offset)).is_ok();
    let runs = iter::from_fn(move || {
        loop {
            if line.get(offset)?.is_ascii() {
                offset += NOT_PLAIN.find(from(line, offset))?;
            }
            let start = offset;
            let (kind, len) = classify(from(line, offset), is_utf8);
            offset += len;
            let Some(kind) = kind else { continue };
            while let (next, len) = classify(from(line, offset), is_utf8)
                && next == Some(kind)
            {
                offset += len;
            }
            return Some(HiddenRun { kind, span: Span::new(start, offset) });
        }
    });
    false_bom.into_iter().chain(runs.filter(|run| !run.is_ordinary_writing(line)))
}

/// The kind and length of the first character.
fn classify(bytes: &[u8], is_utf8: bool) -> (Option<HiddenKind>, usize) {
    match bytes.first() {
        Some(&byte) if byte.is_ascii() => (HiddenKind::of(byte.into()), 1),
        Some(&lead) if is_utf8 => {
            match GARBLED_BOMS.iter().find(|bom| bytes.starts_with(bom.as_bytes())) {
                Some(bom) => (Some(HiddenKind::Bom), bom.len()),
                None => (first_char(bytes).and_then(HiddenKind::of), lead.leading_ones() as usize),
            }
        }
        _ => (None, 1),
    }
}
