//! Names the element that holds an offset.

use super::element::Element;
use super::tag::{self, Role, Tag};
use super::{Markup, MarkupKind};

/// Elements nested deeper than this count as part of their parent.
const MAX_DEPTH: usize = 64;

/// Reads a body's markup once, however many offsets it is asked about in increasing order.
#[derive(Clone, Debug)]
pub struct Cursor<'a> {
    markup: &'a Markup,
    body: &'a [u8],
    /// The next `<` that has not been read.
    next: Option<usize>,
    /// The latest offset that was asked about.
    asked: usize,
    open: Vec<&'a [u8]>,
    /// The name and end of the latest tag, comment or script, in which nothing nests.
    leaf: Option<(&'a [u8], usize)>,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(markup: &'a Markup, body: &'a [u8]) -> Self {
        let next = markup.spans.first().and_then(|span| tag::angles(body, span.start).next());
        Self { markup, body, next, asked: 0, open: Vec::new(), leaf: None }
    }

    /// The language and the innermost element at `offset`, such as `html/pre`, `html/comment` or
    /// `xml/robots-txt`. `None` outside the markup. An earlier offset starts the reading again.
    pub fn inside(&mut self, offset: usize) -> Option<String> {
        let spans = &self.markup.spans;
        let span_from = |offset| spans.get(spans.partition_point(|span| span.end <= offset));
        span_from(offset).filter(|span| span.contains(offset))?;
        if offset < self.asked {
            *self = Self::new(self.markup, self.body);
        }
        self.asked = offset;
        while let Some(angle) = self.next.filter(|&angle| angle < offset) {
            let resume = match span_from(angle) {
                Some(span) if span.contains(angle) => self.read(angle),
                later => later.map_or(self.body.len(), |span| span.start),
            };
            self.next = tag::angles(self.body, resume).next();
        }
        let language = self.markup.kind.unwrap_or(MarkupKind::Html).name();
        let leaf = self.leaf.filter(|&(_, end)| offset < end).map(|(name, _)| name);
        Some(match leaf.or(self.open.last().copied()) {
            Some(name) if !name.eq_ignore_ascii_case(b"html") => {
                format!("{language}/{}", String::from_utf8_lossy(name).to_ascii_lowercase())
            }
            _ => language.to_owned(),
        })
    }

    /// Reads the tag at `angle`, and returns where to continue.
    fn read(&mut self, angle: usize) -> usize {
        let Some(tag) = Tag::at(self.body, angle) else { return angle + 1 };
        let rest = self.body.len();
        let (name, end) = match tag.role {
            Role::Comment => (b"comment".as_slice(), tag.section_end(self.body).unwrap_or(rest)),
            Role::Cdata => return tag.section_end(self.body).unwrap_or(rest),
            Role::Open if matches!(tag.element, Element::Raw(_)) => {
                (tag.name, tag.element_end(self.body).unwrap_or(rest))
            }
            Role::Open if self.open.len() < MAX_DEPTH => {
                self.open.push(tag.name);
                return tag.end;
            }
            Role::Close => {
                let opened = self.open.iter().rposition(|name| name.eq_ignore_ascii_case(tag.name));
                self.open.truncate(opened.unwrap_or(MAX_DEPTH));
                return tag.end;
            }
            _ => (tag.name, tag.end),
        };
        self.leaf = Some((name, end));
        end
    }
}
