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
    // The other members of an object are such as a status and headers.
    let longest = is_object.then(|| contents(bytes, code).max_by_key(|it| it.len())).flatten();
    let strings =
        || contents(bytes, code).filter(|&it| longest.is_none_or(|longest| it == longest));
    let all_escapes = || strings().flat_map(|content| escapes(bytes, content));

    let prefix = until(bytes, strings().next()?.start - 1).last();
    let name = match prefix {
        _ if is_json => "JSON string",
        _ if is_object => return None,
        Some(b'b' | b'u') => "Python string",
        Some(b'$') => "shell string",
        Some(b'[') => "quoted string",
        // Without an escape, it is only text in quotation marks, which is another layer.
        _ => all_escapes().next().map(|_| "quoted string")?,
    };
    let output = join(input, strings(), matches!(prefix, Some(b'b' | b'$')))?;
    let doubt = all_escapes()
        .any(|(_, escape)| escape == Escape::Unknown)
        .then_some("it has an escape that languages read in different ways");
    Some(output.finish(&TRAITS, name, format!("sent as a {name}"))?.doubting(doubt))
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
        && next == code.end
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

/// What stands between the quotes of each string in `span`.
fn contents(bytes: &[u8], span: Span) -> impl Iterator<Item = Span> {
    let (bytes, mut next) = (until(bytes, span.end), span.start);
    iter::from_fn(move || {
        let opening = next + QUOTES.find(from(bytes, next))?;
        let (quote, mut at) = (*bytes.get(opening)?, opening + 1);
        loop {
            at += memchr2(quote, b'\\', from(bytes, at))?;
            if bytes.get(at) == Some(&quote) {
                next = at + 1;
                return Some(Span::new(opening + 1, at));
            }
            at += 2;
        }
    })
}
