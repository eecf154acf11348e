//! Finds code between its own tags, such as `<?php … ?>` and `<script>…</script>`.

use std::iter;
use std::rc::Rc;

use bstr::ByteSlice;
use regex::bytes::{Regex, regex};

use super::syntax::{self, MAX_OPENING};
use crate::bytes::{first_line, from, is_comment, is_plain, starts_with_ignore_case, until};
use crate::document::FreeText;
use crate::markup::{Role, Tag, TagReader};
use crate::script;
use crate::span::Span;

/// Code with its tags.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub kind: Kind,
    pub span: Span,
}

/// What opens a block of code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Php,
    /// `<% … %>`.
    Template,
    /// `<!--#exec … -->`.
    Include,
    Script,
    /// A tag that loads or runs something by its attributes.
    ActiveTag,
}

impl Kind {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Php => "PHP code",
            Self::Template => "ASP or JSP code",
            Self::Include => "a server-side include",
            Self::Script => "a script",
            Self::ActiveTag => "markup that loads or runs something",
        }
    }

    /// What ends such a block. `None` if it is a single tag.
    fn closing_tag(self) -> Option<&'static Regex> {
        match self {
            Self::Php => Some(regex!(r"\?>")),
            Self::Template => Some(regex!("%>")),
            Self::Include => Some(regex!("-->")),
            Self::Script => Some(regex!("(?i-u)</script>")),
            Self::ActiveTag => None,
        }
    }
}

/// The outermost blocks of every kind.
pub(super) fn blocks(text: &FreeText<'_>) -> impl Iterator<Item = Block> {
    blocks_at(text, text.angles())
}

/// The blocks that open with `<?php` or `<?=`.
pub(super) fn php_blocks(text: &FreeText<'_>) -> impl Iterator<Item = Block> {
    let candidates = text.bytes().find_iter("<?").map(|at| text.span.start + at);
    let opens_php = |at: &usize| {
        let rest = from(text.up_to_end(), *at);
        starts_with_ignore_case(rest, b"<?php") || rest.starts_with(b"<?=")
    };
    blocks_at(text, candidates.filter(opens_php))
}

/// The runs of plain text in binary data that start with `<?`.
pub(super) fn text_from_php_tags<'a>(data: &FreeText<'a>) -> impl Iterator<Item = FreeText<'a>> {
    let (bytes, mut done) = (data.up_to_end(), data.span.start);
    iter::from_fn(move || {
        let start = done + from(bytes, done).find("<?")?;
        done = start + from(bytes, start).iter().take_while(|&&byte| is_plain(byte)).count();
        Some(FreeText { view: Rc::clone(&data.view), span: Span::new(start, done) })
    })
}

fn blocks_at(
    text: &FreeText<'_>,
    angles: impl Iterator<Item = usize>,
) -> impl Iterator<Item = Block> {
    // The kinds whose closing tag is not in the rest of the text, so that it is searched for once.
    let mut unclosed: Vec<Kind> = Vec::new();
    let mut tags = TagReader::new(text.up_to_end());
    let mut done = 0;
    angles.filter_map(move |angle| {
        if angle < done {
            return None;
        }
        let opening =
            opening_tag(text.up_to_end(), angle, &mut tags).filter(|&tag| opens_code(text, tag))?;
        done = end_of_block(text, opening, &mut unclosed);
        Some(Block { kind: opening.kind, span: Span::new(angle, done) })
    })
}

/// The opening tag of a block, if there is one at `angle`.
fn opening_tag(text: &[u8], angle: usize, tags: &mut TagReader<'_>) -> Option<Block> {
    let rest = from(text, angle);
    let (kind, len) = match rest {
        _ if starts_with_ignore_case(rest, b"<?php") => (Kind::Php, 5),
        [_, b'?', b'=', ..] => (Kind::Php, 3),
        [_, b'?', b'\t'..=b' ' | b'$' | b'@', ..] => (Kind::Php, 2),
        [_, b'?', ..] if script::marks(until(rest, 20)).next().is_some() => (Kind::Php, 2),
        [_, b'%', ..] => (Kind::Template, 2),
        _ if starts_with_ignore_case(rest, b"<!--#exec ") => (Kind::Include, 10),
        _ => {
            let tag = tags.at(angle)?;
            match tag.role {
                Role::Open | Role::Empty if tag.name.eq_ignore_ascii_case(b"script") => {
                    (Kind::Script, tag.end - angle)
                }
                Role::Open | Role::Empty if is_active(text, tag) => {
                    (Kind::ActiveTag, tag.end - angle)
                }
                _ => return None,
            }
        }
    };
    Some(Block { kind, span: Span::at(angle, len) })
}

/// Whether the tag has an event handler or a `javascript:` URL, embeds a page, or redirects.
fn is_active(text: &[u8], tag: Tag<'_>) -> bool {
    let element = tag.name.to_ascii_lowercase();
    tag.attributes(text).any(|(name, value)| match (&element[..], &name.to_ascii_lowercase()[..]) {
        _ if starts_with_ignore_case(value, b"javascript:") => true,
        (_, [b'o', b'n', ..]) => value.find_byteset("(=`").is_some(),
        (b"iframe" | b"frame" | b"embed" | b"object", b"src" | b"srcdoc" | b"data") => true,
        (b"meta", b"content") => value.to_ascii_lowercase().contains_str("url="),
        _ => false,
    })
}

/// Whether code follows the tag. A comment may only mention it, and a rule may block URLs with it.
fn opens_code(text: &FreeText<'_>, opening: Block) -> bool {
    let tag = text.get(opening.span);
    let before = text.line_before(opening.span.start);
    let after = from(text.up_to_end(), opening.span.end);
    // A comment may quote a tag that loads one of the site's own files.
    let is_example = || {
        text.follows_prose(opening.span.start)
            && !regex!(r"(?i-u)//|\\|&#| on|:|srcdoc").is_match(tag)
    };
    let is_code = match opening.kind {
        Kind::Include => true,
        Kind::ActiveTag => !is_example(),
        Kind::Script if regex!("(?i-u)src ?=").is_match(tag) => !is_example(),
        Kind::Php | Kind::Script if before.is_empty() && tag.len() > "<?=".len() => true,
        _ => syntax::starts_as_code(after),
    };
    // No rule needs working PHP to keep crawlers from a URL.
    let is_working_php =
        || opening.kind == Kind::Php && syntax::uses_power(first_line(until(after, MAX_OPENING)));
    is_code && (!syntax::ends_in_url_pattern(before) || is_working_php())
}

fn end_of_block(text: &FreeText<'_>, opening: Block, unclosed: &mut Vec<Kind>) -> usize {
    let after = from(text.up_to_end(), opening.span.end);
    let Some(closing_tag) = opening.kind.closing_tag() else {
        let closing = Tag::at(after, 0).filter(|_| after.starts_with(b"</"));
        return opening.span.end + closing.map_or(0, |tag| tag.end);
    };
    if !unclosed.contains(&opening.kind) {
        match closing_tag.find(after) {
            Some(found) => return opening.span.end + found.end(),
            None => unclosed.push(opening.kind),
        }
    }
    end_of_unclosed_block(text, opening.span.start)
}

/// A block that is never closed ends before the first comment that is not code.
fn end_of_unclosed_block(text: &FreeText<'_>, start: usize) -> usize {
    let is_code = |line: &Span| !is_comment(text.get(*line)) || syntax::is_code(text.get(*line));
    let last = text.lines(Span::new(start, text.span.end)).take_while(is_code).last();
    text.without_directives(Span::new(start, last.map_or(text.span.end, |line| line.end))).end
}
