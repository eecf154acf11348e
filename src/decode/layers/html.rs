//! Lines that were turned into HTML, with `<br>` or `<p>` for their breaks, as a CMS's editor does.

use bstr::ByteSlice;
use memchr::memchr_iter;

use super::entities::replace_references;
use crate::bytes::{
    closing_key, from, is_blank, is_break, is_comment, starts_with_directive,
    starts_with_ignore_case, until,
};
use crate::decode::input::{Input, trim_start};
use crate::decode::layer::{Family, Layer, Traits};
use crate::decode::output::Output;
use crate::markup::{Token, TokenKind, is_event_handler, tags};
use crate::parser::SIZE_LIMIT;
use crate::parser::grammar::TOKEN_BYTES;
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

/// The properties of a style that editors write, by their first letters. Others can hide text.
const PLAIN_STYLES: [&str; 11] = [
    "background",
    "box-sizing",
    "color",
    "font",
    "line-height",
    "margin",
    "mso-",
    "padding",
    "text-align",
    "text-decoration",
    "white-space",
];

pub(super) fn decode(input: Input<'_>) -> Option<Layer> {
    let bytes = input.bytes;
    if !input.classes.angle || !formats_directives(until(bytes, SIZE_LIMIT)) {
        return None;
    }
    let (mut output, mut end, mut may_hide_text) = (Output::new(input), 0, false);
    for (token, span) in tags(bytes) {
        let layout = layout(bytes, token)?;
        may_hide_text |= may_hide(bytes, token);
        write_text(&mut output, bytes, Span::new(end, span.start));
        let ends_line =
            layout == Layout::Break || (layout == Layout::Block && !starts_line(&output));
        output.replace(span, if ends_line { "\n" } else { "" });
        end = span.end;
    }
    write_text(&mut output, bytes, Span::new(end, bytes.len()));
    let layer = output.finish(&TRAITS, "HTML line breaks", "formatted as HTML")?;

    let text = until(layer.text(), SIZE_LIMIT);
    let prose_lines = text.lines().filter(|line| is_prose(line)).count();
    let doubt =
        may_hide_text.then_some("a style may hide some of the text, which may be an intruder's");
    (prose_lines * MIN_DIRECTIVES_PER_PROSE_LINE <= count_keys(text)).then(|| layer.doubting(doubt))
}

/// Whether a line is neither a comment nor like `key: value`.
fn is_prose(line: &[u8]) -> bool {
    let has_value = line.split_once_str(":").is_some_and(|(_, value)| !is_blank(value));
    !(is_blank(line) || is_comment(line) || has_value || starts_with_directive(line))
}

/// Whether most directives share their line with a tag.
fn formats_directives(text: &[u8]) -> bool {
    if tags(text).take(16).any(|(token, _)| layout(text, token).is_none()) {
        return false;
    }
    let has_tag = |line: &&[u8]| line.contains(&b'<') || line.contains(&b'>');
    text.lines().filter(has_tag).map(count_keys).sum::<usize>() * 2 > count_keys(text)
}

fn count_keys(text: &[u8]) -> usize {
    memchr_iter(b':', text).filter(|&colon| closing_key(until(text, colon)).is_some()).count()
}

/// `None` for markup that does more than format text.
fn layout(bytes: &[u8], token: Token) -> Option<Layout> {
    match token.kind {
        // To the tokenizer, PHP is a comment too.
        TokenKind::Comment
            if matches!(token.span.of(bytes), [b'<', b'?', b'p' | b'P' | b'=' | b' ', ..]) =>
        {
            return None;
        }
        TokenKind::Comment | TokenKind::Doctype => return Some(Layout::Inline),
        TokenKind::Unclosed => return None,
        TokenKind::StartTag { .. } | TokenKind::EndTag => {}
    }
    if token.attributes(bytes).any(|(name, value)| is_event_handler(name, value)) {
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

fn may_hide(bytes: &[u8], tag: Token) -> bool {
    let is_plain = |declaration: &[u8]| {
        let declaration = declaration.trim_ascii();
        let is_zero_size = declaration.starts_with(b"font-size")
            && declaration.find_byteset("123456789").is_none();
        let has_plain_name =
            PLAIN_STYLES.iter().any(|name| starts_with_ignore_case(declaration, name.as_bytes()));
        !declaration.contains(&b':') || (has_plain_name && !is_zero_size)
    };
    tag.attributes(bytes).any(|(name, value)| {
        name.eq_ignore_ascii_case(b"hidden")
            || (name.eq_ignore_ascii_case(b"style") && !value.split_str(";").all(is_plain))
    })
}

/// Writes the text between two tags. An editor indents the source, and wraps its long lines.
fn write_text(output: &mut Output<'_>, bytes: &[u8], span: Span) {
    let mut rest = span;
    if starts_line(output) {
        rest = trim_start(bytes, span);
        output.delete(Span::new(span.start, rest.start));
    }
    while let Some(at) = rest.of(bytes).find_byteset("\r\n") {
        let line = Span::at(rest.start, at);
        rest = trim_start(bytes, Span::new(line.end, rest.end));
        replace_references(output, bytes, line);
        let next = from(bytes, rest.start);
        let is_wrapped = !rest.is_empty() && !is_comment(next) && !starts_with_key(next);
        if is_wrapped {
            output.replace(Span::new(line.end, rest.start), " ");
        }
    }
    replace_references(output, bytes, rest);
    output.copy_to(rest.end);
}

/// Whether the text starts with a word and a colon, and is no URL.
fn starts_with_key(text: &[u8]) -> bool {
    let word_len = TOKEN_BYTES.run_len(text);
    starts_with_directive(text) || (word_len > 0 && from(text, word_len).starts_with(b": "))
}
