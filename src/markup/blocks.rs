//! Finds the outermost pieces of markup, without reading what is in them.

use memchr::memchr;

use super::tag::{self, Role, Tag};
use crate::bytes::{self, from, until};
use crate::encoding::Bom;
use crate::span::Span;

/// How many searches for a closing tag may fail. Each one reads the rest of the body.
const MAX_UNCLOSED: usize = 16;

/// An element with all that is in it, a comment, or a tag on its own.
pub(super) struct Block<'a> {
    pub span: Span,
    pub tag: Tag<'a>,
}

pub(super) struct Blocks<'a> {
    body: &'a [u8],
    skip: &'a [Span],
    at: usize,
    /// Where the current line began, or the last block on it ended.
    line_start: usize,
    /// Elements whose closing tag was not found, and is not searched for again. A comment has no name.
    unclosed: Vec<&'a [u8]>,
}

impl<'a> Blocks<'a> {
    pub fn new(body: &'a [u8], skip: &'a [Span]) -> Self {
        let at = if body.starts_with(Bom::UTF8.bytes) { Bom::UTF8.bytes.len() } else { 0 };
        Self { body, skip, at, line_start: at, unclosed: Vec::new() }
    }

    /// The next `<` that is neither skipped nor in a `#` comment.
    fn next_angle(&mut self) -> Option<usize> {
        loop {
            let angle = self.at + memchr(b'<', from(self.body, self.at))?;
            let passed = self.skip.partition_point(|span| span.end <= angle);
            if let Some(span) = self.skip.get(passed).filter(|span| span.contains(angle)) {
                (self.at, self.line_start) = (span.end, span.end);
                continue;
            }
            if let passed @ 1.. = bytes::line_start(from(self.body, self.at), angle - self.at) {
                self.at += passed;
                self.line_start = self.at;
            }
            let unread = Span::new(self.at, angle).of(self.body);
            // The `#` in `&#39;` does not start a comment.
            if memchr(b'#', unread).is_none_or(|hash| until(unread, hash).ends_with(b"&")) {
                self.at = angle + 1;
                return Some(angle);
            }
            self.at = angle + bytes::first_line(from(self.body, angle)).len();
        }
    }

    fn block_at(&mut self, start: usize) -> Option<Block<'a>> {
        let tag = Tag::at(self.body, start)?;
        let lead = Span::new(self.line_start, start).of(self.body);
        let in_rule = bytes::starts_with_directive(lead);
        // `Disallow: /*<script>` is a pattern for URLs, and `Disallow: /<id>` is a placeholder.
        let has_attribute = Span::new(start, tag.end).of(self.body).contains(&b'=');
        let is_injected = tag.role == Role::Comment || tag.opens_page() || has_attribute;
        if in_rule && (!is_injected || lead.ends_with(b"*")) {
            return None;
        }
        let end = match tag.role {
            _ if tag.opens_page() => self.page_end(tag),
            Role::Comment | Role::Cdata => match self.find_end(tag, |body| tag.section_end(body)) {
                Some(end) => end,
                None if in_rule => return None,
                None => tag.end + bytes::first_line(from(self.body, tag.end)).len(),
            },
            Role::Open => match self.find_end(tag, |body| tag.element_end(body)) {
                Some(end) => end,
                None if tag.is_html() && !in_rule => tag.end,
                None => return None,
            },
            Role::Close if !tag.is_html() => return None,
            _ => tag.end,
        };
        Some(Block { span: Span::new(start, end), tag })
    }

    fn find_end(&mut self, tag: Tag<'a>, end: impl Fn(&[u8]) -> Option<usize>) -> Option<usize> {
        if self.unclosed.len() >= MAX_UNCLOSED || self.unclosed.contains(&tag.name) {
            return None;
        }
        let end = end(self.body);
        if end.is_none() {
            self.unclosed.push(tag.name);
        }
        end
    }

    /// The end of the last `</html>` or `</body>`. A page with neither runs to the end of the body.
    fn page_end(&self, opener: Tag) -> usize {
        let closer = |name: &'static [u8]| {
            let from_the_back = tag::angles(self.body, opener.end).rev();
            tag::named(self.body, name, from_the_back).find(|tag| tag.role == Role::Close)
        };
        let last = closer(b"html").or_else(|| closer(b"body"));
        last.map_or(self.body.trim_ascii_end().len(), |tag| tag.end)
    }
}

impl<'a> Iterator for Blocks<'a> {
    type Item = Block<'a>;

    fn next(&mut self) -> Option<Block<'a>> {
        loop {
            let angle = self.next_angle()?;
            if let Some(block) = self.block_at(angle) {
                (self.at, self.line_start) = (block.span.end, block.span.end);
                return Some(block);
            }
        }
    }
}
