//! `Content-Signal` and `Content-Usage`: what a site says about the use of its pages.

use super::Document;
use super::syntax::{Form, SyntaxLine};
use crate::span::Span;

/// One such line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Preference<'a> {
    pub line: &'a SyntaxLine,
    pub vocabulary: &'static Vocabulary,
    /// The pattern of the URLs that it is about; `None` for all.
    pub path: Option<&'a [u8]>,
    /// The list of `label=value`.
    pub list: Span,
}

/// The labels of one extension, each with the values that it admits.
#[derive(Debug)]
pub(crate) struct Vocabulary {
    pub key: &'static str,
    pub labels: &'static [(&'static str, &'static [&'static str])],
    pub is_case_sensitive: bool,
}

const YES_NO: &[&str] = &["yes", "no"];
const Y_N: &[&str] = &["y", "n"];

static VOCABULARIES: [Vocabulary; 2] = [
    // Cloudflare's Content Signals Policy.
    Vocabulary {
        key: "Content-Signal",
        labels: &[
            ("search", YES_NO),
            ("ai-input", YES_NO),
            ("ai-train", YES_NO),
            ("use", &["immediate", "reference", "full"]),
        ],
        is_case_sensitive: false,
    },
    // The drafts of the IETF's working group on AI preferences.
    Vocabulary {
        key: "Content-Usage",
        labels: &[("train-ai", Y_N), ("search", Y_N)],
        is_case_sensitive: true,
    },
];

impl Document<'_> {
    /// The lines that state a preference, in order.
    pub(crate) fn preferences(&self) -> impl Iterator<Item = Preference<'_>> {
        self.syntax.lines.iter().filter_map(|line| {
            let Form::Extension(key, record) = line.form else { return None };
            let vocabulary = VOCABULARIES.iter().find(|it| it.key == key.spelling)?;
            let value = record.value.of(self.body);
            let first_word = value.split(u8::is_ascii_whitespace).next();
            let path = first_word.filter(|word| matches!(word, [b'/' | b'*', ..]));
            let list =
                Span::new(record.value.start + path.map_or(0, <[u8]>::len), record.value.end);
            Some(Preference { line, vocabulary, path, list })
        })
    }
}
