//! Character references of HTML, such as `&amp;`, which a template puts into all that it prints.

use std::collections::HashSet;

use bstr::ByteSlice;
use memchr::memchr_iter;

use crate::byte_set::ByteSet;
use crate::bytes::{from, starts_with_directive, until};
use crate::decode::input::Input;
use crate::decode::layer::{Family, Layer, Traits};
use crate::decode::output::Output;
use crate::markup::decode_references;
use crate::parser::SIZE_LIMIT;
use crate::span::Span;

static TRAITS: Traits = Traits {
    family: Family::Escapes,
    is_wrapper: false,
    undo: "write the characters in place of the entities",
    remedy: "turn off HTML escaping in the template or editor that writes the file",
};

const NAME_BYTES: ByteSet = ByteSet::ALPHANUMERIC.with(b"#");

/// The longest name has 31 letters.
const MAX_NAME_LEN: usize = 32;

pub(super) fn decode(input: Input<'_>) -> Option<Layer> {
    let bytes = input.bytes;
    let lines = || input.lines_with(ByteSet::of(b"&")).take_while(|line| line.start < SIZE_LIMIT);
    let escaped: Vec<(Span, Vec<u8>)> =
        lines().filter_map(|line| Some((line, meant_directives(bytes, line)?))).collect();
    if escaped.is_empty() {
        return None;
    }
    let plain: HashSet<&[u8]> = lines()
        .filter(|&line| has_bare_ampersand(bytes, line))
        .map(|line| line.of(bytes).trim_ascii())
        .filter(|line| starts_with_directive(line))
        .collect();

    let (mut output, mut doubt) = (Output::new(input), None);
    if plain.is_empty() {
        replace_references(&mut output, bytes, input.all());
    } else {
        // The file was not escaped as a whole. A rule beside its plain twin is there on purpose.
        for (line, _) in escaped.iter().filter(|(_, meant)| !plain.contains(meant.trim_ascii())) {
            replace_references(&mut output, bytes, *line);
            if line.of(bytes).contains_str("&amp;") {
                doubt = Some("other rules have a plain `&`, so the site may really have such URLs");
            }
        }
    }
    Some(output.finish(&TRAITS, "HTML entities", "escaped for HTML")?.doubting(doubt))
}

/// Writes the characters that the references in `span` stand for.
pub(super) fn replace_references(output: &mut Output<'_>, bytes: &[u8], span: Span) {
    for (reference, text) in references(bytes, span) {
        output.replace(reference, text);
    }
}

/// The references that end in `;`, each with its text. Without that, `&copy=1` is a parameter.
pub(crate) fn references(bytes: &[u8], span: Span) -> impl Iterator<Item = (Span, Vec<u8>)> {
    let text = span.of(bytes);
    memchr_iter(b'&', text).filter_map(move |at| {
        let name_len = NAME_BYTES.run_len(until(from(text, at + 1), MAX_NAME_LEN));
        let written =
            text.get(at..at + name_len + 2).filter(|it| name_len > 1 && it.ends_with(b";"))?;
        let decoded = decode_references(written);
        let is_whole = decoded == b";" || !decoded.ends_with(b";");
        // An editor writes a space as `&nbsp;` wherever it would be collapsed.
        let decoded = if decoded == "\u{a0}".as_bytes() { b" ".to_vec() } else { decoded };
        is_whole.then(|| (Span::at(span.start + at, written.len()), decoded))
    })
}

/// The line without its references, if one of them damages a directive.
fn meant_directives(bytes: &[u8], line: Span) -> Option<Vec<u8>> {
    let (mut meant, mut copied) = (Vec::new(), line.start);
    let (mut is_damaged, mut is_in_comment) = (false, false);
    for (reference, text) in references(bytes, line.clip(Span::at(line.start, SIZE_LIMIT))) {
        let before = Span::new(copied, reference.start).of(bytes);
        is_in_comment = (is_in_comment || before.contains(&b'#')) && text != b"\n";
        is_damaged |= !is_in_comment && !is_defence(bytes, line, reference);
        meant.extend([before, &text].concat());
        copied = reference.end;
    }
    is_damaged.then_some(())?;
    meant.extend(Span::new(copied, line.end).of(bytes));
    let is_directive = |line: &[u8]| starts_with_directive(line.trim_start_with(|c| c == '"'));
    meant.lines().any(is_directive).then_some(meant)
}

/// Whether the reference is all that a rule looks for, as in `/*&amp;*`: broken links have them.
fn is_defence(bytes: &[u8], line: Span, reference: Span) -> bool {
    let after = Span::new(reference.end, line.end).of(bytes);
    matches!(until(bytes, reference.start), [.., b'*' | b'/'])
        && matches!(after, [] | [b'*' | b'$' | b' ' | b'\t', ..])
}

fn has_bare_ampersand(bytes: &[u8], line: Span) -> bool {
    memchr_iter(b'&', line.of(bytes)).count() > references(bytes, line).count()
}
