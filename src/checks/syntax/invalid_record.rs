//! `invalid-record`: a value that the specification of its extension does not admit.

use bstr::ByteSlice;
use url::Url;

use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::document::preferences::{Preference, Vocabulary};
use crate::document::syntax::Form;
use crate::edit::{Edit, Fix};
use crate::escape::quoted;
use crate::span::Span;
use crate::words;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "invalid-record",
        family: Family::Syntax,
        summary: "A bad value for `Content-Signal`, `Content-Usage` or `License`",
        explanation: "A reader skips what it does not understand, so the site then states no \
            preference at all. `Content-Signal` takes `search`, `ai-input` and `ai-train` with `yes` \
            or `no`, and `use`. `Content-Usage` takes `train-ai` and `search` with `y` or `n`. \
            `License` takes an absolute URL. An unknown label is a note, since \
            the vocabularies still grow.",
        source: "The Content Signals Policy, the IETF's drafts on AI preferences, and RSL 1.0.",
        help: "write one of the values that the extension admits",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

const EFFECT: &str = "A reader skips it, so it states no preference.";

/// What people write for yes, and for no.
const ANSWERS: [[&str; 4]; 2] = [["yes", "y", "true", "allow"], ["no", "n", "false", "disallow"]];

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    for preference in document.preferences() {
        let mut start = preference.list.start;
        for item in preference.list.of(document.body).split(|&byte| byte == b',') {
            let indent = item.len() - item.trim_ascii_start().len();
            let span = Span::at(start + indent, item.trim_ascii().len());
            // A comma at the end does no harm.
            if !span.is_empty() || start == preference.list.start {
                check_item(document.body, preference, span, findings);
            }
            start += item.len() + 1;
        }
    }
    for line in &document.syntax.lines {
        if let Form::Extension(key, record) = line.form
            && key.name == "license"
            && Url::parse(&record.value.of(document.body).to_str_lossy()).is_err()
        {
            findings.add_grouped("license", Severity::Warning, line.content, || {
                let value = quoted(record.value.of(document.body));
                Description::new(format!("the `License` {value} is not an absolute URL"))
                    .next_step("give the whole URL of the licence document")
            });
        }
    }
}

fn check_item(body: &[u8], preference: Preference<'_>, item: Span, findings: &mut Findings<'_>) {
    let Preference { vocabulary, line, .. } = preference;
    let (key, text) = (vocabulary.key, item.of(body));
    let Some((label, value)) = text.split_once_str("=") else {
        findings.add_grouped("form", Severity::Warning, line.content, || {
            Description::new(format!("`{key}` takes `label=value`, not {}", quoted(text)))
                .note(EFFECT)
        });
        return;
    };
    let (label, value) = (label.trim_ascii(), value.trim_ascii());
    let is = |text: &[u8], word: &str| {
        text == word.as_bytes()
            || (!vocabulary.is_case_sensitive && text.eq_ignore_ascii_case(word.as_bytes()))
    };
    let Some(&(meant, values)) = closest_label(vocabulary, label) else {
        findings.add_grouped("label", Severity::Note, line.content, || {
            format!("`{key}` has no label {}", quoted(label))
        });
        return;
    };
    if is(label, meant) && values.iter().any(|word| is(value, word)) {
        return;
    }
    findings
        .add(Severity::Warning, item, || {
            let forms = words::list(values.iter().map(|value| format!("`{meant}={value}`")));
            Description::new(format!("`{key}` does not admit {}", quoted(text)))
                .note(EFFECT)
                .note(format!("It admits {forms}."))
                .headline(format!(
                    "{} is not a valid `{key}`, so it states no preference.",
                    quoted(text)
                ))
        })
        .fixes(|| {
            let corrected = format!("{meant}={}", meant_value(values, value)?);
            Some(Fix::intended(format!("write `{corrected}`"), [Edit::replace(item, corrected)]))
        });
}

/// The label with the same words in any order, or one typo away.
fn closest_label(
    vocabulary: &Vocabulary,
    written: &[u8],
) -> Option<&'static (&'static str, &'static [&'static str])> {
    let written = str::from_utf8(written).ok().filter(|it| it.len() < 20)?;
    let written = written.to_ascii_lowercase().replace('_', "-").replace("training", "train");
    vocabulary.labels.iter().find(|(label, _)| {
        strsim::osa_distance(label, &written) <= 1 || label.split('-').eq(written.rsplit('-'))
    })
}

fn meant_value(values: &[&'static str], written: &[u8]) -> Option<&'static str> {
    let is_written = |word: &&str| written.eq_ignore_ascii_case(word.as_bytes());
    let synonyms = ANSWERS.iter().find(|words| words.iter().any(is_written));
    let is_meant =
        |value: &&str| is_written(value) || synonyms.is_some_and(|it| it.contains(value));
    values.iter().copied().find(is_meant)
}
