//! Lines that were turned into HTML, with `<br>` or `<p>` for their breaks, as a CMS's editor does.

use bstr::ByteSlice;
use memchr::memchr_iter;

use super::entities::replace_references;
use crate::bytes::{closing_key, is_blank, is_break, is_comment, until};
use crate::decode::input::{Input, trim};
use crate::decode::layer::{Family, Layer, Traits};
use crate::decode::output::Output;
use crate::markup::{Token, TokenKind, is_event_handler};
use crate::parser::SIZE_LIMIT;
use crate::span::Span;

static TRAITS: Traits = Traits {
    family: Family::Escapes,
    is_wrapper: false,
    undo: "write the text without its markup",
    remedy: "serve the text as it is, without the rich-text editor or page template",
};

/// A page with a line of prose for so few directives is about rules, and not made of them.
const MIN_DIRECTIVES_PER_PROSE_LINE: usize = 5;

/// What an element does to the text.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    /// It ends a line, even an empty one.
    Break,
    /// It starts and ends on a line of its own.
    Block,
    Inline,
}

pub(super) fn decode(input: Input<'_>) -> Option<Layer> {
    let bytes = input.bytes;
    if !input.classes.angle || !input.is_text() || !formats_directives(until(bytes, SIZE_LIMIT)) {
        return None;
    }
    // Where tags make the lines, a line break in the source is only a space.
    let breaks = tags(bytes).take_while(|tag| tag.is_some_and(|(span, _)| span.start < SIZE_LIMIT));
    let breaks = breaks
        .flatten()
        .filter(|(span, layout)| *layout != Layout::Inline && !span.of(bytes).starts_with(b"</"));
    let joins_source_lines = breaks.count() + 1 >= count_keys(until(bytes, SIZE_LIMIT));

    let (mut output, mut end) = (Output::new(input), 0);
    for tag in tags(bytes).chain([Some((Span::at(bytes.len(), 0), Layout::Inline))]) {
        let (span, layout) = tag?;
        write_text(&mut output, bytes, Span::new(end, span.start), joins_source_lines);
        let ends_line =
            layout == Layout::Break || (layout == Layout::Block && !starts_line(&output));
        output.replace(span, if ends_line { "\n" } else { "" });
        end = span.end;
    }
    let layer = output.finish(&TRAITS, "HTML line breaks", "formatted as HTML")?;
    let text = until(layer.text(), SIZE_LIMIT);
    let is_prose = |line: &&[u8]| !is_blank(line) && !is_comment(line) && !line.contains(&b':');
    let prose = text.lines().filter(|line| {
        is_prose(line) || line.trim_ascii_end().ends_with(b":") && count_keys(line) == 0
    });
    (prose.count() * MIN_DIRECTIVES_PER_PROSE_LINE <= count_keys(text)).then_some(layer)
}

/// Whether most directives share their line with a tag.
fn formats_directives(text: &[u8]) -> bool {
    if tags(text).take(16).any(|tag| tag.is_none()) {
        return false;
    }
    let has_tag = |line: &&[u8]| line.contains(&b'<') || line.contains(&b'>');
    text.lines().filter(has_tag).map(count_keys).sum::<usize>() * 2 > count_keys(text)
}

fn count_keys(text: &[u8]) -> usize {
    memchr_iter(b':', text).filter(|&colon| closing_key(until(text, colon)).is_some()).count()
}

/// Each piece of markup with its layout, or `None` for one that does more than format text.
fn tags(bytes: &[u8]) -> impl Iterator<Item = Option<(Span, Layout)>> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let token = Token::next(bytes, next)?;
        let end =
            token.raw_text(bytes).map_or(token.span.end, |raw| raw.end.unwrap_or(bytes.len()));
        next = end;
        Some(layout(bytes, token).map(|layout| (Span::new(token.span.start, end), layout)))
    })
}

fn layout(bytes: &[u8], token: Token) -> Option<Layout> {
    match token.kind {
        // Rules in a comment are another matter, and PHP is no comment.
        TokenKind::Comment => {
            let text = token.span.of(bytes);
            let is_idle =
                count_keys(text) == 0 && (text.starts_with(b"<!") || text.starts_with(b"<?xml"));
            return is_idle.then_some(Layout::Inline);
        }
        TokenKind::Doctype => return Some(Layout::Inline),
        TokenKind::Unclosed => return None,
        TokenKind::StartTag { .. } | TokenKind::EndTag => {}
    }
    let hides = |name: &[u8], value: &[u8]| {
        let style = value.to_ascii_lowercase();
        name.eq_ignore_ascii_case(b"hidden")
            || style.contains_str("display:none")
            || style.contains_str("display: none")
    };
    if token
        .attributes(bytes)
        .any(|(name, value)| is_event_handler(name, value) || hides(name, value))
    {
        return None;
    }
    match token.name.of(bytes).to_ascii_lowercase().as_slice() {
        b"br" => Some(Layout::Break),
        b"p" | b"div" | b"pre" | b"li" | b"ul" | b"ol" | b"body" => Some(Layout::Block),
        b"html" | b"head" | b"meta" | b"title" | b"style" | b"span" | b"font" | b"code" | b"b"
        | b"i" | b"u" | b"em" | b"strong" | b"o:p" => Some(Layout::Inline),
        b"a" => shows_its_target(bytes, token).then_some(Layout::Inline),
        _ => None,
    }
}

/// Whether a link is one that an editor made of a URL or an e-mail address in the text.
fn shows_its_target(bytes: &[u8], link: Token) -> bool {
    let target = link.attributes(bytes).find(|(name, _)| name.eq_ignore_ascii_case(b"href"));
    target.is_none_or(|(_, url)| {
        let shown = url.rsplit_once_str(":").map_or(url, |(_, rest)| rest).trim_with(|c| c == '/');
        Span::at(link.span.end, url.len() + 256)
            .clip(Span::at(0, bytes.len()))
            .of(bytes)
            .contains_str(shown)
    })
}

fn starts_line(output: &Output<'_>) -> bool {
    output.text().last().is_none_or(|&byte| is_break(byte))
}

/// Writes the text between two tags, without the line breaks and indentation of the source.
fn write_text(output: &mut Output<'_>, bytes: &[u8], span: Span, joins_source_lines: bool) {
    let mut rest = span;
    if starts_line(output) {
        rest.start = trim(bytes, span).start;
        output.delete(Span::new(span.start, rest.start));
    }
    while joins_source_lines && let Some(at) = rest.of(bytes).find_byteset("\r\n") {
        let line = Span::at(rest.start, at);
        rest.start = trim(bytes, Span::new(line.end, rest.end)).start;
        replace_references(output, bytes, line);
        output.replace(Span::new(line.end, rest.start), " ");
    }
    replace_references(output, bytes, rest);
    output.copy_to(rest.end);
}
