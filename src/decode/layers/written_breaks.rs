//! Line breaks that are written out, as `\n` is by `echo` and between single quotes in PHP.

use std::cell::LazyCell;
use std::iter;

use bstr::ByteSlice;

use crate::byte_set::ByteSet;
use crate::bytes::{from, is_blank, is_comment, starts_with_directive, until};
use crate::decode::backslash::{Escape, escapes, unescape};
use crate::decode::input::Input;
use crate::decode::layer::{Family, Layer, Traits};
use crate::decode::line_counts::LineCounts;
use crate::decode::output::Output;
use crate::escape::quoted;
use crate::span::Span;

static TRAITS: Traits = Traits {
    family: Family::LineBreaks,
    is_wrapper: false,
    undo: "write real line breaks",
    remedy: "have the script write real line breaks: `printf` for `echo`, or double quotes for single",
};

/// In most languages, in PowerShell, and as a terminal shows a CR. A longer one comes before its
/// own start.
pub(crate) const WRITTEN_BREAKS: [&str; 9] =
    [r"\r\n", r"\n", r"\r", r"\u000a", r"\u000A", "`r`n", "`n", "`r", "^M"];

const INITIALS: ByteSet = ByteSet::of(b"\\`^");

pub(super) fn decode(input: Input<'_>) -> Option<Layer> {
    let bytes = input.bytes;
    let has_rules = LazyCell::new(|| LineCounts::of(bytes).directives > 1);
    let (mut output, mut first_break, mut doubt) = (Output::new(input), None, None);
    for line in input.lines_with(INITIALS) {
        let text = line.of(bytes);
        // Among live rules, a comment may quote a script.
        let is_meant = starts_with_directive(text)
            || breaks(bytes, line).next().is_some_and(|(span, _)| span.start == line.start)
            || (is_comment(text) && !*has_rules);
        let Some(written) = is_meant.then(|| first_that_ends_line(bytes, line)).flatten() else {
            continue;
        };
        // `/*\n` is a rule against broken links, unless the lines above end in the same way.
        let is_defence = text
            .trim_ascii_end()
            .strip_suffix(written.as_bytes())
            .is_some_and(|rest| rest.ends_with(b"/*") && !rest.contains_str(written));
        if is_defence && first_break.is_none() {
            continue;
        }
        first_break.get_or_insert(written);
        if written.starts_with('\\') && escapes(bytes, line).all(|(_, it)| is_text_escape(it)) {
            unescape(&mut output, bytes, line, false);
            continue;
        }
        let alike =
            breaks(bytes, line).filter(|(_, it)| it.ends_with(written) || written.ends_with(it));
        alike.for_each(|(span, _)| output.replace(span, "\n"));
        if escapes(bytes, line).any(|(span, _)| span.len() > r"\n".len()) {
            doubt = Some("some of its backslashes look like escapes, and others do not");
        }
    }
    let cause = format!("written with {} in place of line breaks", quoted(first_break?));
    Some(output.finish(&TRAITS, "written-out line breaks", cause)?.doubting(doubt))
}

/// The first written-out break that a directive or a comment follows, or that ends the real line.
fn first_that_ends_line(bytes: &[u8], line: Span) -> Option<&'static str> {
    let ends_line = |&(span, _): &(Span, &str)| {
        let rest = Span::new(span.end, line.end).of(bytes);
        starts_with_directive(rest) || is_comment(until(rest, 80)) || is_blank(rest)
    };
    breaks(bytes, line).find(ends_line).map(|(_, written)| written)
}

/// Whether a program may have written the escape. A path for Windows has others by chance.
const fn is_text_escape(escape: Escape) -> bool {
    !matches!(
        escape,
        Escape::Unknown | Escape::Char('\x07' | '\x08' | '\x0b' | '\x0c') | Escape::Byte(..0x20)
    )
}

/// The written-out line breaks in `line`.
fn breaks(bytes: &[u8], line: Span) -> impl Iterator<Item = (Span, &'static str)> {
    let (bytes, mut next) = (until(bytes, line.end), line.start);
    iter::from_fn(move || {
        loop {
            let at = next + INITIALS.find(from(bytes, next))?;
            let written =
                WRITTEN_BREAKS.iter().find(|it| from(bytes, at).starts_with(it.as_bytes()));
            next = at + written.map_or(1, |it| it.len());
            if let Some(written) = written {
                return Some((Span::new(at, next), *written));
            }
        }
    })
}
