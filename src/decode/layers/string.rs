//! The file as a string of JSON, JavaScript, Python or a shell: one, a list of lines, or a member
//! of a JSON object.

use std::iter;

use memchr::memchr2;
use serde::de::IgnoredAny;

use crate::byte_set::ByteSet;
use crate::bytes::{from, until};
use crate::decode::backslash::{Escape, escapes, unescape};
use crate::decode::input::Input;
use crate::decode::layer::{Family, Layer, Traits};
use crate::decode::output::Output;
use crate::parser::key_offsets;
use crate::span::Span;

static TRAITS: Traits = Traits {
    family: Family::Escapes,
    is_wrapper: true,
    undo: "write the text of the string",
    remedy: "return plain text from the route",
};

const QUOTES: ByteSet = ByteSet::of(b"\"'`");

/// What may stand before, between and after the strings: brackets, operators and prefixes.
const SYNTAX: ByteSet = ByteSet::of(b" \t\r\n[](),;+.bu$");

/// How a bundler turns a text file into a module.
const EXPORTS: [&[u8]; 2] = [b"export default", b"module.exports ="];

pub(super) fn decode(input: Input<'_>) -> Option<Layer> {
    let (bytes, mut code) = (input.bytes, input.trimmed());
    code.start += EXPORTS.iter().find(|it| code.of(bytes).starts_with(it)).map_or(0, |it| it.len());
    let is_object = code.of(bytes).starts_with(b"{");
    if !is_object && !is_sequence(bytes, code) {
        return None;
    }
    let is_json = serde_json::from_slice::<IgnoredAny>(code.of(bytes)).is_ok();
    let (part, has_other_rules) =
        if is_object { member_with_rules(bytes, code)? } else { (code, false) };
    let strings = || contents(bytes, part);
    let all_escapes = || strings().flat_map(|content| escapes(bytes, content));

    let prefix = until(bytes, strings().next()?.start - 1).last();
    let name = match prefix {
        _ if is_json => "JSON string",
        _ if is_object => return None,
        Some(b'b' | b'u') => "Python string",
        Some(b'$') => "shell string",
        Some(b'[') => "quoted string",
        _ if all_escapes().any(|(_, escape)| escape == Escape::Char('\n')) => "quoted string",
        // It is only text in quotation marks, which is another layer.
        _ => return None,
    };
    let output = join(input, strings(), matches!(prefix, Some(b'b' | b'$')))?;
    let doubt = if strings().last()?.end == code.end {
        Some("the string is never closed, so its end may be missing")
    } else if has_other_rules {
        Some("several members of the object hold rules")
    } else {
        let is_unclear = all_escapes().any(|(_, escape)| escape == Escape::Unknown);
        is_unclear.then_some("it has an escape that languages read in different ways")
    };
    Some(output.finish(&TRAITS, name, format!("sent as a {name}"))?.doubting(doubt))
}

/// The first string of a JSON object that holds a directive, with any items after it in its list,
/// and whether a later string holds one too.
fn member_with_rules(bytes: &[u8], object: Span) -> Option<(Span, bool)> {
    let has_directive = |content: &Span| key_offsets(bytes, *content).next().is_some();
    let is_name =
        |content: &Span| from(bytes, content.end + 1).trim_ascii_start().starts_with(b":");
    let mut strings = contents(bytes, object).peekable();
    let mut member = strings.find(has_directive)?;
    while let Some(item) = strings.next_if(|next| {
        Span::new(member.end + 1, next.start - 1).of(bytes).trim_ascii() == b"," && !is_name(next)
    }) {
        member.end = item.end;
    }
    Some((Span::new(member.start - 1, member.end + 1), strings.any(|it| has_directive(&it))))
}

/// Whether `code` is one or more strings, with nothing but [`SYNTAX`] around them.
fn is_sequence(bytes: &[u8], code: Span) -> bool {
    let syntax_end = |start: usize| start + SYNTAX.run_len(Span::new(start, code.end).of(bytes));
    let mut next = syntax_end(code.start);
    bytes.get(next).is_some_and(|&byte| QUOTES.has(byte))
        && contents(bytes, code).all(|content| {
            let follows = content.start == next + 1;
            next = syntax_end(content.end + 1);
            follows
        })
        && next >= code.end
}

/// The text of the strings. Each item of a list is a line.
fn join(
    input: Input<'_>,
    strings: impl Iterator<Item = Span>,
    is_bytes: bool,
) -> Option<Output<'_>> {
    let (mut output, mut end) = (Output::new(input), 0);
    for content in strings {
        let gap = Span::new(end, content.start);
        let has = |byte| gap.of(input.bytes).contains(&byte);
        let is_joined = end == 0 || has(b'+') || output.text().ends_with(b"\n");
        if !is_joined && !has(b',') {
            return None;
        }
        output.replace(gap, if is_joined { "" } else { "\n" });
        unescape(&mut output, input.bytes, content, is_bytes);
        output.copy_to(content.end);
        end = content.end;
    }
    output.delete(Span::new(end, input.bytes.len()));
    Some(output)
}

/// What stands between the quotes of each string in `span`. The last may lack its closing quote.
fn contents(bytes: &[u8], span: Span) -> impl Iterator<Item = Span> {
    let (bytes, mut next) = (until(bytes, span.end), span.start);
    iter::from_fn(move || {
        let opening = next + QUOTES.find(from(bytes, next))?;
        let (quote, mut at) = (*bytes.get(opening)?, opening + 1);
        loop {
            at = memchr2(quote, b'\\', from(bytes, at))
                .map_or(bytes.len(), |distance| at + distance);
            if bytes.get(at) != Some(&b'\\') {
                next = at + 1;
                return Some(Span::new(opening + 1, at));
            }
            at += 2;
        }
    })
}
