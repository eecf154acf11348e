//! What a limit does to the directive that it falls in.

use bstr::ByteSlice;

use crate::bytes::until;
use crate::checks::{Description, Severity};
use crate::escape::quoted;
use crate::parser::{GOOGLE, Key, Line, Record};
use crate::span::Span;

#[derive(Clone, Copy)]
pub struct CutDirective {
    /// The directive as it is written.
    whole: Record,
    /// What Google reads of it, if that still has a key.
    pub kept: Option<Record>,
}

impl CutDirective {
    /// `None` if the line holds no directive, or one that ends before `limit`.
    pub fn of(body: &[u8], line: &Line, limit: usize) -> Option<Self> {
        let text = Span::new(line.seen.start, line.span.end).of(body);
        let text = until(text, text.find_byteset(b"#\0").unwrap_or(text.len()));
        let indent = text.len() - text.trim_ascii_start().len();
        let content = Span::at(line.seen.start + indent, text.trim_ascii().len());
        let whole = GOOGLE.split(body, content).filter(|record| record.key != Key::Other)?;
        let kept = line.record.filter(|record| record.key != Key::Other);
        (content.end > limit).then_some(Self { whole, kept })
    }

    pub fn severity(self) -> Severity {
        Severity::error_if(self.whole.key != Key::Sitemap)
    }

    /// Adds what Google reads in place of the directive.
    pub fn explain(self, body: &[u8], description: Description) -> Description {
        let Some(kept) = self.kept else {
            return description
                .note(format!("Google loses {}.", quoted(self.whole.span().of(body))));
        };
        let read = quoted(kept.span().of(body));
        let lost = quoted(Span::new(kept.value.end, self.whole.value.end).of(body).trim_ascii());
        let description =
            description.note(format!("Google reads {read}, without the final {lost}."));
        match (kept.key, kept.value.of(body)) {
            (Key::Allow | Key::Disallow, b"") => {
                description.note("With no path, it is not a rule.")
            }
            (Key::Disallow, b"/" | b"/*") => {
                description.note("That closes the whole site to its group.")
            }
            (Key::Allow | Key::Disallow, _) => {
                description.note("The shorter path matches more URLs.")
            }
            _ => description,
        }
    }
}
