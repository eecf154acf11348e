//! Quotation marks around each line, as `echo` leaves them on Windows; around the whole text; or
//! around each value, as a word processor or a chat writes them.

use bstr::ByteSlice;

use crate::byte_set::ByteSet;
use crate::bytes::{first_line, is_comment, line_start, starts_with_directive, until};
use crate::decode::input::{Input, trim};
use crate::decode::layer::{Family, Layer, Traits};
use crate::decode::output::Output;
use crate::parser::{GOOGLE, SIZE_LIMIT};
use crate::span::Span;

static TRAITS: Traits = Traits {
    family: Family::Escapes,
    is_wrapper: false,
    undo: "remove the quotation marks",
    remedy: "write the lines without quotation marks, which `echo` on Windows keeps",
};

const STRAIGHT: [&str; 5] = ["\"\"\"", "'''", "\"", "'", "`"];
const TYPOGRAPHIC: [&str; 8] = ["“", "”", "„", "‘", "’", "‚", "«", "»"];

/// The bytes that these marks can start with.
const INITIALS: ByteSet = ByteSet::NON_ASCII.with(b"\"'`");

pub(super) fn decode(input: Input<'_>) -> Option<Layer> {
    let arounds: [fn(Input<'_>) -> Vec<Quotation>; 3] = [around_lines, around_all, around_values];
    let quotations = arounds.iter().map(|find| find(input)).find(|found| !found.is_empty())?;
    let mut output = Output::new(input);
    for Quotation { outer, inner } in &quotations {
        output.delete(Span::new(outer.start, inner.start));
        output.delete(Span::new(inner.end, outer.end));
    }
    if quotations.first()?.outer.of(input.bytes).first()?.is_ascii() {
        output.finish(&TRAITS, "quotation marks", "put in quotation marks")
    } else {
        output.finish(&TRAITS, "typographic quotes", "put in typographic quotes")
    }
}

#[derive(Clone, Copy)]
struct Quotation {
    outer: Span,
    inner: Span,
}

impl Quotation {
    /// The text at `outer`, if a mark opens it and a matching one closes it.
    fn at(bytes: &[u8], outer: Span) -> Option<Self> {
        let text = outer.of(bytes);
        let opening =
            STRAIGHT.iter().chain(&TYPOGRAPHIC).find(|mark| text.starts_with_str(mark))?;
        let rest = text.get(opening.len()..)?;
        let closings =
            if opening.is_ascii() { std::slice::from_ref(opening) } else { &TYPOGRAPHIC };
        let closing = closings.iter().find(|mark| rest.ends_with_str(mark))?;
        Some(Self {
            outer,
            inner: Span::new(outer.start + opening.len(), outer.end - closing.len()),
        })
    }
}

fn around_lines(input: Input<'_>) -> Vec<Quotation> {
    let bytes = input.bytes;
    let mut found: Vec<Quotation> = Vec::new();
    let start = input.trimmed().start;
    for line in input.lines_starting_with(INITIALS).take_while(|line| line.start < SIZE_LIMIT) {
        let Some(quotation) = Quotation::at(bytes, trim(bytes, line)) else { continue };
        // After a line of prose, it may be an example.
        let above = until(bytes, line.start).trim_ascii_end();
        let line_above = above.get(line_start(above, above.len())..).unwrap_or_default();
        if line.start == start
            || found.last().is_some_and(|last| last.outer.end == above.len())
            || is_comment(line_above)
            || starts_with_directive(line_above)
        {
            found.push(quotation);
        }
    }
    let has_directive = found.iter().any(|it| starts_with_directive(it.inner.of(bytes)));
    if has_directive { found } else { Vec::new() }
}

fn around_all(input: Input<'_>) -> Vec<Quotation> {
    let opens_file = |quotation: &Quotation| {
        let first = first_line(quotation.inner.of(input.bytes).trim_ascii_start());
        starts_with_directive(first) || is_comment(first)
    };
    Quotation::at(input.bytes, input.trimmed()).filter(opens_file).into_iter().collect()
}

/// A few values in quotes are slips of their lines. Most of them are the work of a tool.
fn around_values(input: Input<'_>) -> Vec<Quotation> {
    if !input.classes.non_ascii {
        return Vec::new();
    }
    let text = until(input.bytes, SIZE_LIMIT);
    let values = |span: Span| {
        let records =
            GOOGLE.lines_from(until(text, span.end), span.start).filter_map(|it| it.record);
        records.map(|record| record.value).filter(|value| !value.is_empty())
    };
    let lines = input.lines_with(ByteSet::NON_ASCII).take_while(|line| line.start < text.len());
    let is_typographic = |value: &Span| value.of(text).first().is_some_and(|it| !it.is_ascii());
    let quoted = lines.flat_map(values).filter(is_typographic);
    let found: Vec<_> = quoted.filter_map(|value| Quotation::at(text, value)).collect();
    if found.len() > 1 && found.len() * 2 > values(input.all()).count() {
        found
    } else {
        Vec::new()
    }
}
