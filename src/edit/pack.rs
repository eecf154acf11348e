//! Making room, so that every directive is within the 500 KiB that Google reads.

use super::{Edit, Fix, spelling};
use crate::parser::{GOOGLE_UNLIMITED, SIZE_LIMIT};
use crate::span::Span;

/// Moves the comments behind the last directive and removes the empty lines. The spaces after the
/// colons go too if that is what it takes. `None` if the directives would still not fit.
pub fn make_room(body: &[u8]) -> Option<Fix> {
    let edits = pack(body, false).or_else(|| pack(body, true))?;
    Some(
        Fix::intended("move the comments to the end, so that all directives fit", edits).verbatim(),
    )
}

fn pack(body: &[u8], removes_spaces: bool) -> Option<Vec<Edit>> {
    let mut packed = Packed::default();
    // How much of `packed` concerns the lines up to the last directive.
    let (mut edits_len, mut comments_len, mut end) = (0, 0, 0);
    for line in GOOGLE_UNLIMITED.lines(body) {
        if let Some(comment) = line.comment() {
            packed.comments += &spelling::plain(Span::new(comment.start, line.span.end).of(body));
            packed.comments.push('\n');
        }
        if line.content.is_empty() {
            packed.delete(Span::new(line.span.start, line.next_start()));
            continue;
        }
        packed.delete(Span::new(line.span.start, line.content.start));
        if let Some(record) = line.record.filter(|it| removes_spaces && it.is_well_spelt(body)) {
            let gap = Span::new(record.spelling.end, record.value.start);
            let colon = gap.start + gap.of(body).iter().position(|&byte| byte == b':')?;
            packed.delete(Span::new(colon + 1, gap.end));
        }
        if line.content.end - packed.deleted > SIZE_LIMIT {
            return None;
        }
        packed.delete(Span::new(line.content.end, line.span.end));
        if line.key().is_some() {
            (edits_len, comments_len, end) =
                (packed.edits.len(), packed.comments.len(), line.next_start());
        }
    }
    let Packed { mut edits, mut comments, .. } = packed;
    edits.truncate(edits_len);
    if let Some(last) = edits.last_mut() {
        last.span.end = last.span.end.min(end);
    }
    comments.truncate(comments_len);
    if !comments.is_empty() {
        let ends_line = matches!(body.get(end - 1), Some(b'\n' | b'\r'));
        edits.push(Edit::insert(end, if ends_line { comments } else { format!("\n{comments}") }));
    }
    Some(edits)
}

#[derive(Default)]
struct Packed {
    edits: Vec<Edit>,
    deleted: usize,
    comments: String,
}

impl Packed {
    fn delete(&mut self, span: Span) {
        self.deleted += span.len();
        match self.edits.last_mut() {
            _ if span.is_empty() => {}
            Some(last) if last.span.end == span.start => last.span.end = span.end,
            _ => self.edits.push(Edit::delete(span)),
        }
    }
}
