//! Markup that runs code, and how sure that is.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::bytes::from;
use crate::span::Span;

/// Markup that runs code, or may.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Script {
    /// The tag, or the part of it that gives it away.
    pub span: Span,
    /// What makes it run.
    pub trigger: Trigger,
}

/// What makes a script run. The surest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trigger {
    /// Opening the page.
    Load,
    /// An event that may never come, such as a click or a failed image.
    Event,
    /// The answer from another URL, which is not fetched.
    Fetch,
    /// An XSL style sheet, which not every browser applies.
    StyleSheet,
    /// Static reading cannot tell.
    Unknown,
}

impl Script {
    pub(super) const fn shift(self, by: usize) -> Self {
        Self { span: self.span.shift(by), ..self }
    }

    pub(super) const fn in_doubt(self) -> Self {
        Self { trigger: Trigger::Unknown, ..self }
    }

    /// Keeps the script at `span` if it is the first, and stops the search if it is sure to run.
    pub(super) fn keep(
        found: &mut Option<Self>,
        span: Span,
        trigger: Option<Trigger>,
    ) -> ControlFlow<()> {
        let script = trigger.map(|trigger| Self { span, trigger });
        if trigger == Some(Trigger::Load) {
            *found = script;
            return ControlFlow::Break(());
        }
        *found = found.or(script);
        ControlFlow::Continue(())
    }

    /// The first thing from `start` on that could be code, however the text around it is parsed.
    pub(super) fn suspected(text: &[u8], start: usize) -> Option<Self> {
        static MARKS: LazyLock<Option<Regex>> = LazyLock::new(|| {
            let marks = [
                r"<([^\s<>:]+:)?(script|i?frame|object|embed)\b",
                r"\bon[a-z]{3,}\s*=",
                r"javascript:|<\?xml-stylesheet",
                // A character reference can spell any of those.
                r#"=\s*["']?\s*[a-z]*&|<!ENTITY[^>]*&"#,
            ];
            Regex::new(&format!("(?i-u){}", marks.join("|"))).ok()
        });
        let span = Span::from(MARKS.as_ref()?.find(from(text, start))?.range()).shift(start);
        Some(Self { span, trigger: Trigger::Unknown })
    }
}
