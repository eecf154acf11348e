//! `malformed-header`: a header line that clients skip or reject.

use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::http::Header;
use crate::{escape, words};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "malformed-header",
        family: Family::Http,
        summary: "A line in the head of the response that is not `Name: value`, or lengths that differ",
        explanation: "Browsers skip such a line, so whatever it was meant to do is not done. Strict \
            HTTP clients reject the whole response, and a crawler built on one never sees the rules.",
        source: "RFC 9112 §5 makes a field a name, a colon and a value.",
        help: "correct the line in the server's configuration",
    },
    scope: Scope::Any,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let Some(response) = document.response else { return };
    if response.has_conflicting_lengths() {
        findings.add(Severity::Warning, None, || {
            let values = response.list("content-length").take(8).map(escape::quoted);
            Description::new(format!(
                "Content-Length has different values: {}",
                words::list(values)
            ))
            .note("Clients reject the response, or disagree on where the body ends.")
        });
    }
    for line in &response.malformed {
        findings.add(Severity::Warning, None, || {
            let description =
                Description::new(format!("{} is not a header field", escape::quoted(line)))
                    .note("Browsers skip the line, and strict clients reject the response.")
                    .headline(format!(
                        "The response has a broken header line: {}.",
                        escape::quoted(line)
                    ));
            match corrected(line) {
                Some(line) => {
                    description.note(format!("It may have meant {}.", escape::quoted(&line)))
                }
                None => description,
            }
        });
    }
}

/// The line with a colon in place of whatever follows a hyphenated name.
fn corrected(line: &[u8]) -> Option<Vec<u8>> {
    let is_separator = |byte: &u8| b" \t;=:".contains(byte);
    let (name, rest) = line.split_at_checked(line.iter().position(is_separator)?)?;
    let value = rest.get(rest.iter().position(|byte| !is_separator(byte))?..)?;
    let line = [name, b": ", value].concat();
    Header::parse(&line).filter(|header| header.name.contains('-')).map(|_| line)
}
