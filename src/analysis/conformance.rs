//! Whether the file conforms to RFC 9309, and why not.

use std::fmt;

use super::Report;
use crate::http::Response;
use crate::parser::{Line, LineKind, grammar};
use crate::words;

/// A requirement of RFC 9309 that the file breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Nonconformance {
    /// §2.3: the file must be UTF-8.
    NotUtf8,
    /// §2.3: it must be served as `text/plain`.
    NotTextPlain,
    /// §2.2: the first line that the grammar does not admit.
    OffGrammar {
        /// Its number.
        line: usize,
        /// What is wrong with it, as it goes on after "line 4".
        reason: &'static str,
    },
}

impl Nonconformance {
    fn off_grammar(body: &[u8], line: &Line) -> Self {
        let reason = match line.kind {
            _ if line.seen.start != line.span.start => "starts with a byte order mark",
            LineKind::Orphan => "is a rule with no `User-agent` before it",
            _ => grammar::why_refused(line.span.of(body)),
        };
        Self::OffGrammar { line: line.number, reason }
    }
}

impl fmt::Display for Nonconformance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotUtf8 => f.write_str("not UTF-8"),
            Self::NotTextPlain => f.write_str("not text/plain"),
            Self::OffGrammar { line, reason } => {
                write!(f, "line {} {reason}", words::number(*line))
            }
        }
    }
}

impl Report<'_> {
    /// The requirements of RFC 9309 that the file breaks.
    pub fn nonconformances(&self) -> impl Iterator<Item = Nonconformance> {
        let document = &self.document;
        let is_not_utf8 = document.byte_classes.invalid_utf8 || !document.encoding.wide.is_empty();
        // A line with bad bytes is off the grammar too, which is no news.
        let first_grammar_error = document.first_grammar_error.filter(|_| !is_not_utf8);
        let is_mislabelled = document.response.and_then(Response::is_text_plain) == Some(false);
        [
            is_not_utf8.then_some(Nonconformance::NotUtf8),
            first_grammar_error.map(|line| Nonconformance::off_grammar(document.body, &line)),
            is_mislabelled.then_some(Nonconformance::NotTextPlain),
        ]
        .into_iter()
        .flatten()
    }

    pub(super) fn describe_conformance(&self) -> String {
        let broken: Vec<String> = self.nonconformances().map(|why| why.to_string()).collect();
        if !self.document.is_served() {
            "no file was served, so there is none to judge".to_owned()
        } else if !broken.is_empty() {
            format!("does not conform: {}", broken.join("; "))
        } else if self.document.cut.is_some() {
            "unknown: only a part of the file arrived".to_owned()
        } else if self.document.response.and_then(Response::is_text_plain).is_none() {
            "conforms (the media type was not checked)".to_owned()
        } else {
            "conforms".to_owned()
        }
    }
}
