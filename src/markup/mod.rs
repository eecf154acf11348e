//! HTML and XML in a body: a page served in place of the file, or blocks injected into it.

mod blocks;
mod cursor;
mod element;
mod page;
mod tag;
mod token;

pub use cursor::Cursor;
pub use page::{title, visible_text};
pub(crate) use tag::{Role, Tag, TagReader};
pub(crate) use token::{
    Token, TokenKind, decode_attribute, decode_references, is_event_handler, tags,
};

use blocks::Blocks;

use crate::bytes::{self, from, is_break, until};
use crate::encoding::{Bom, ByteClasses};
use crate::limits::Truncation;
use crate::span::Span;

/// The most separate stretches of markup that a scan lists.
const MAX_SPANS: usize = 1024;

/// The language of a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkupKind {
    /// HTML or XHTML.
    Html,
    /// Any other XML.
    Xml,
}

impl MarkupKind {
    /// `html` or `xml`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Html => "html",
            Self::Xml => "xml",
        }
    }
}

/// The markup in a body.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Markup {
    /// Set when the body as a whole is a document, even if rules follow its end.
    pub kind: Option<MarkupKind>,
    /// The document, or each run of blocks between the rules. Sorted and disjoint.
    pub spans: Vec<Span>,
    /// The first whole web page, wherever it lies.
    pub page: Option<Span>,
    /// Set when there were too many spans to list.
    pub truncated: Option<Truncation>,
}

impl Markup {
    /// A reader that names the elements at increasing offsets, in linear time overall.
    pub fn cursor<'a>(&'a self, body: &'a [u8]) -> Cursor<'a> {
        Cursor::new(self, body)
    }
}

/// Finds the markup outside `skip`, which must be sorted. Binary data has tags by chance, so skip it too.
pub fn scan(body: &[u8], byte_classes: ByteClasses, skip: &[Span]) -> Markup {
    let mut markup = Markup::default();
    if !byte_classes.angle {
        return markup;
    }
    let mut first_blocks = FirstBlocks::default();
    for block in Blocks::new(body, skip) {
        if block.tag.opens_page() {
            markup.page.get_or_insert(block.span);
        }
        let is_full = markup.spans.len() == MAX_SPANS;
        match markup.spans.last_mut() {
            Some(last) if !has_robots_line(Span::new(last.end, block.span.start).of(body)) => {
                last.end = block.span.end;
            }
            _ if is_full => {
                markup.truncated = Some(Truncation { what: "markup".to_owned(), omitted: 1 });
                break;
            }
            _ => markup.spans.push(block.span),
        }
        if markup.spans.len() == 1 {
            first_blocks.add(block.tag);
        }
    }
    let is_alone = markup.spans.len() == 1;
    if let Some(first) = markup.spans.first_mut()
        && skip.first().is_none_or(|payload| payload.start > first.start)
        && !has_robots_line(until(body, first.start))
    {
        let is_all = is_alone && !has_robots_line(from(body, first.end));
        markup.kind = first_blocks.kind.filter(|_| is_all || first_blocks.is_declared);
        if markup.kind.is_some() {
            *first = Span::new(0, if is_all { body.len() } else { first.end });
        }
    }
    if !skip.is_empty() {
        let outside = |span: &Span| span.without(skip.iter().copied());
        markup.spans = markup.spans.iter().flat_map(outside).collect();
    }
    markup
}

/// What the first run of blocks says about the body.
#[derive(Default)]
struct FirstBlocks {
    kind: Option<MarkupKind>,
    /// Whether it has a doctype, an XML declaration or `<html>`. An injected block has none.
    is_declared: bool,
}

impl FirstBlocks {
    fn add(&mut self, tag: Tag) {
        match tag.role {
            _ if tag.opens_page() => {
                *self = Self { kind: Some(MarkupKind::Html), is_declared: true }
            }
            _ if self.kind.is_some() => {}
            Role::Declaration | Role::Doctype => self.is_declared = true,
            // PHP wraps its warnings in `<br />` and `<b>`.
            Role::Open | Role::Empty if !matches!(tag.name, b"b" | b"br") => {
                self.kind = Some(if tag.is_html() { MarkupKind::Html } else { MarkupKind::Xml });
            }
            _ => {}
        }
    }
}

/// Whether any line is a directive or a `#` comment.
fn has_robots_line(bytes: &[u8]) -> bool {
    let bytes = bytes.strip_prefix(Bom::UTF8.bytes).unwrap_or(bytes);
    let mut lines = bytes.split(|&byte| is_break(byte)).filter(|line| !line.is_empty());
    lines.any(|line| line.starts_with(b"# ") || bytes::starts_with_directive(line))
}
