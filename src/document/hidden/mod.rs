//! Lines with characters that a reader does not see for what they are.

mod lookalike;
mod run;

use std::borrow::Cow;
use std::iter;

use memchr::memchr;

pub use lookalike::{LookalikeKey, imitates};
pub use run::{HiddenKind, HiddenRun, false_bom_len, is_direction_mark};

use super::Document;
use crate::bytes::{NOT_PLAIN, first_line, from, line_start, starts_with_directive, until};
use crate::encoding::Bom;
use crate::parser::LINE_LIMIT;
use crate::span::Span;

/// Which kinds of hidden character a body has, and where.
#[derive(Clone, Debug, Default)]
pub struct HiddenCharacters {
    kinds: Vec<HiddenKind>,
    /// From the first line that has one to the last.
    span: Span,
}

impl HiddenCharacters {
    pub fn find(document: &Document<'_>) -> Self {
        let mut found = Self::default();
        for line in unusual_lines(document, Span::at(0, document.body.len())) {
            for run in line.runs() {
                let first = if found.kinds.is_empty() { line.span } else { found.span };
                found.span = first.join(line.span);
                if !found.kinds.contains(&run.kind) {
                    found.kinds.push(run.kind);
                }
            }
        }
        found
    }
}

impl<'a> Document<'a> {
    /// Each line that has a run of this kind, with the first such run. Lines that are partly
    /// binary data or wide text are left out.
    pub(crate) fn hidden_runs(
        &self,
        kind: HiddenKind,
    ) -> impl Iterator<Item = (HiddenLine<'a>, HiddenRun)> {
        let within =
            if self.hidden.kinds.contains(&kind) { self.hidden.span } else { Span::default() };
        unusual_lines(self, within).filter_map(move |line| {
            let run = line.runs().find(|run| run.kind == kind)?;
            Some((line, run))
        })
    }
}

/// The lines that are not printable ASCII, and one that starts with the mark of UTF-7, which is.
fn unusual_lines<'a>(
    document: &Document<'a>,
    within: Span,
) -> impl Iterator<Item = HiddenLine<'a>> {
    let text = until(document.body, within.end);
    let mut offset = within.start;
    iter::from_fn(move || {
        while offset < text.len() {
            let unusual = if offset == 0 && false_bom_len(text) > 0 {
                0
            } else {
                offset + NOT_PLAIN.find(from(text, offset))?
            };
            let end = unusual + first_line(from(text, unusual)).len();
            let line = Span::new(line_start(text, unusual), end);
            let opaque = document.foreign_in(line).find(|region| region.kind.is_opaque());
            offset = opaque.map_or(0, |region| region.span.end).max(end + 1);
            if opaque.is_none() {
                return Some(HiddenLine::new(document.body, line));
            }
        }
        None
    })
}

/// A line that may have hidden characters.
#[derive(Clone, Copy)]
pub struct HiddenLine<'a> {
    /// Where it lies in the body. A byte order mark that starts the file is no part of it.
    pub span: Span,
    pub text: &'a [u8],
    /// The offset in `text` of its `#`, or else its length.
    pub comment_start: usize,
}

impl<'a> HiddenLine<'a> {
    pub fn new(body: &'a [u8], mut span: Span) -> Self {
        if span.start == 0 && body.starts_with(Bom::UTF8.bytes) {
            span.start = Bom::UTF8.bytes.len();
        }
        let text = span.of(body);
        Self { span, text, comment_start: memchr(b'#', text).unwrap_or(text.len()) }
    }

    /// Its runs of hidden characters, in order. A key in look-alike letters counts as one.
    pub fn runs(&self) -> impl Iterator<Item = HiddenRun> + use<'a> {
        let kind = HiddenKind::Lookalike;
        let lookalike = self.lookalike_key().map(|key| HiddenRun { kind, span: key.span });
        let mut others = run::find(self.text, self.span.start == 0).peekable();
        let key = lookalike.map_or(Span::default(), |run| run.span);
        let before: Vec<_> =
            iter::from_fn(|| others.next_if(|run| run.span.end <= key.start)).collect();
        let after = others.filter(move |run| !run.span.overlaps(key));
        before.into_iter().chain(lookalike).chain(after)
    }

    pub fn lookalike_key(&self) -> Option<LookalikeKey> {
        let head = until(self.text, self.comment_start.min(128));
        (!head.is_ascii()).then(|| LookalikeKey::starting(head.utf8_chunks().next()?.valid()))?
    }

    pub fn is_in_comment(&self, run: HiddenRun) -> bool {
        run.span.start > self.comment_start
    }

    /// What the author took a run for.
    pub fn meant(&self, run: HiddenRun) -> Cow<'static, str> {
        let (before, after) = (until(self.text, run.span.start), from(self.text, run.span.end));
        // The `allow:` behind `Dis` is no new directive.
        let replaces_line_break = || {
            starts_with_directive(after)
                && !before.is_empty()
                && !self.is_in_comment(run)
                && !before.trim_ascii().eq_ignore_ascii_case(b"dis")
        };
        Cow::Borrowed(match run.kind {
            HiddenKind::Lookalike if let Some(key) = self.lookalike_key() => {
                return format!("{}:", key.meant).into();
            }
            HiddenKind::Space => " ",
            HiddenKind::Separator if after.starts_with(b"#") || starts_with_directive(after) => {
                "\n"
            }
            HiddenKind::Nul | HiddenKind::Control | HiddenKind::Bom if replaces_line_break() => {
                "\n"
            }
            _ => "",
        })
    }

    /// The line as its author saw it, as far as Google reads a line.
    pub fn repaired(&self) -> Vec<u8> {
        let text = until(self.text, LINE_LIMIT);
        let (mut repaired, mut copied) = (Vec::with_capacity(text.len()), 0);
        for run in self.runs().take_while(|run| run.span.end <= text.len()) {
            repaired.extend(Span::new(copied, run.span.start).of(text));
            repaired.extend(self.meant(run).as_bytes());
            copied = run.span.end;
        }
        repaired.extend(from(text, copied));
        repaired
    }
}
