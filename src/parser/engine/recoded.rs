//! Lines that a parser decodes from UTF-16, or strips of tags, before it reads them.

use memchr::memchr;

use super::Lines;
use crate::bytes::from;
use crate::parser::{Line, LineKind, Reach, Tags};
use crate::span::Span;

impl Lines<'_> {
    /// The next line. Its parts are found in the parser's text, and then located in the body.
    #[cold]
    pub(super) fn recoded_line(&mut self) -> Line {
        let Self { profile, body, recoding, position, .. } = *self;
        let (len, ending) = recoding.first_line(profile.breaks, from(body, position));
        let span = Span::at(position, len);
        self.position = span.end + ending.width();
        self.number += 1;

        let bom = || recoding.bom_len().unwrap_or_else(|| profile.bom.skipped(body));
        let seen = Span::new(if position == 0 { bom() } else { position }, span.end);
        let text = recoding.apply(seen.of(body));
        let hash = memchr(b'#', &text);
        let locate = |part| recoding.locate(body, seen, part);
        let content = locate(profile.trim(&text, Span::new(0, hash.unwrap_or(text.len()))));
        let is_page = recoding.tags == Tags::Page;
        let has_record = !is_page && !content.is_empty();
        let mut line = Line {
            number: self.number,
            span,
            ending,
            reach: Reach::Within,
            seen,
            cut: None,
            comment_start: hash.map(|hash| locate(Span::at(hash, 1)).start),
            content,
            record: has_record.then(|| recoding.split(profile, body, content)).flatten(),
            group: None,
            kind: LineKind::InPage,
            is_routine: false,
        };
        if !is_page || content.is_empty() {
            line.kind = self.classify(&line);
        }
        line.group = self.groups.open;
        line
    }
}
