//! `unknown-directive`: a record with a key that no parser knows.

use crate::bytes::starts_with_ignore_case;
use crate::checks::support::correction::quoted_directive;
use crate::checks::{Check, Code, Description, Family, Findings, Harm, Scope, Severity};
use crate::document::Document;
use crate::document::syntax::Form;
use crate::edit::{Edit, Fix};
use crate::escape::quoted;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "unknown-directive",
        family: Family::Syntax,
        summary: "A record with a key that no parser knows",
        explanation: "The file still conforms, but crawlers drop the line in silence, whatever its \
            author expects of it. It is a note if the line only points to another document, as \
            `LLMs: /llms.txt` does, and otherwise a warning.",
        source: "RFC 9309 §2.2.4 leaves other records to each crawler.",
        help: "keep it only for a crawler that documents it",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

/// Words that people write for `Disallow`.
const SYNONYMS: [&str; 7] = ["deny", "block", "disable", "exclude", "forbid", "ignore", "unallow"];

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    for line in &document.syntax.lines {
        let Form::UnknownKey(record) = line.form else { continue };
        let (key, value) = (record.spelling.of(document.body), record.value.of(document.body));
        let is_synonym = SYNONYMS.iter().any(|word| key.eq_ignore_ascii_case(word.as_bytes()));
        let means_disallow = is_synonym && value.starts_with(b"/");
        let points_to_document =
            !is_synonym && (starts_with_ignore_case(value, b"http") || value.ends_with(b".txt"));
        findings
            .add_grouped(
                (key, means_disallow),
                Severity::warning_if(!points_to_document),
                line.content,
                || {
                    let description =
                        Description::new(format!("no parser knows the key {}", quoted(key)))
                            .headline(format!(
                                "No crawler knows the key {}, so its line has no effect.",
                                quoted(key)
                            ));
                    if means_disallow { description.harm(Harm::RulesLost) } else { description }
                },
            )
            .fixes(|| {
                let title = format!("write {}", quoted_directive("Disallow", value));
                means_disallow
                    .then(|| Fix::intended(title, [Edit::replace(record.spelling, "Disallow")]))
            });
    }
}
