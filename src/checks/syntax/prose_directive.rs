//! `prose-directive`: a sentence or a made-up key that Google's parser takes for a directive.

use crate::checks::support::correction::quoted_directive;
use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::document::syntax::{Form, SyntaxLine};
use crate::edit::{Edit, Fix};
use crate::escape::quoted;
use crate::parser::{Key, Record};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "prose-directive",
        family: Family::Syntax,
        summary: "A sentence or a made-up key that Google's parser takes for a directive",
        explanation: "Google's parser compares only the start of a key, so `Allowing nobody into: \
            /vault` is an `Allow`, and `Disallow-training: /` closes the site. Other parsers drop \
            such a line. It is an error if the value is a path or the line takes rules from a \
            group, and a warning otherwise.",
        source: "Google's open-source parser matches keys by prefix.",
        help: "start the line with `#`, or write the directive that you mean",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let body = document.body;
    for line in &document.syntax.lines {
        let Form::Prose(record) = line.form else { continue };
        let (severity, consequence) = consequence(document, line, record);
        findings
            .add_grouped(record.spelling.of(body), severity, line.content, || {
                let read = quoted_directive(record.key.spelling(), record.value.of(body));
                Description::new(format!(
                    "Google reads {} as {read}",
                    quoted(line.content.of(body))
                ))
                .note(consequence)
            })
            .fix(|| comment_out(document, line));
    }
}

fn consequence(
    document: &Document<'_>,
    line: &SyntaxLine,
    record: Record,
) -> (Severity, &'static str) {
    let policy = &document.policy;
    let group = line.group.and_then(|index| policy.groups.get(index));
    let has_rules_to_itself =
        group.is_some_and(|it| policy.agents_of(it).len() == 1 && !policy.rules_of(it).is_empty());
    let is_path = matches!(record.value.of(document.body), [b'/' | b'*', ..]);
    match record.key {
        Key::Allow if is_path => (Severity::Error, "It opens that path to Google's crawlers."),
        Key::Disallow if is_path => (Severity::Error, "It closes that path to Google's crawlers."),
        Key::UserAgent if has_rules_to_itself => {
            (Severity::Error, "It starts a group, which takes the rules that follow.")
        }
        Key::UserAgent => (Severity::Warning, "It adds that name to a group."),
        Key::Sitemap => (Severity::Warning, "It is not a rule, so no verdict changes."),
        _ => (Severity::Warning, "That is not a path, so it matches nothing."),
    }
}

/// A choice, since the author may want what Google makes of the line.
fn comment_out(document: &Document<'_>, line: &SyntaxLine) -> Fix {
    // Without any rule, the group would merge with the next.
    let mark =
        if document.policy.is_only_rule_at(line.content.start) { "Disallow: # " } else { "# " };
    Fix::choice("make the line a comment", [Edit::insert(line.content.start, mark)])
}
