//! `defacement`: a note that an intruder left to be seen.

use crate::checks::support::hits::most_severe;
use crate::checks::support::symptoms;
use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::free_text::uncommented;
use crate::document::{Document, Hit};
use crate::signatures::Place;
use crate::{edit, escape};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "defacement",
        family: Family::Security,
        summary: "A \"hacked by\" note, a crew's greetings or a ransom demand",
        explanation: "Whoever wrote it could write to the server, and may have changed more than this \
            file. The usual wording is known in the main languages of the web and in leetspeak, also \
            in a page that is served in place of the file. Two weaker signs in one paragraph, such as a \
            boast and a taunt, are a warning. An owner's remark on an earlier break-in, \
            and a call for hackers to apply, are not reported.",
        source: "MITRE ATT&CK T1491.002: external defacement.",
        help: "treat the server as compromised, and find out how the note got there",
    },
    scope: Scope::Any,
    supersedes: symptoms::OF_INJECTED_TEXT,
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    document.for_each_match(CHECK.code.name, |text, hits| {
        let is_page = hits[0].place == Place::Page;
        for note in hits.chunk_by(|a, b| is_page || a.block == b.block) {
            let Some((first, severity)) = weigh(note) else { continue };
            let (what, is_prose) = (&first.signature.message, first.place == Place::Prose);
            let span = match first.place {
                Place::Prose if severity == Severity::Error => text.whole_lines(first.block),
                // On less evidence, the comments around it are taken to be the owner's.
                Place::Prose => {
                    text.whole_lines(note.iter().fold(first.span, |all, it| all.join(it.span)))
                }
                Place::Page => first.span,
                _ => text.span,
            };
            let description = || {
                let said =
                    escape::quoted(uncommented(text.get(if is_prose { first.span } else { span })));
                Description::new(format!("{what}: {said}"))
                    .notes(text.view.place_note())
                    .heuristic(severity)
                    .intrusion(severity, &format!("the file holds {what}"))
            };
            findings.add(severity, text.view.to_body(span), description).fixes(|| {
                let span = text.view.removable(span).filter(|_| is_prose)?;
                Some(edit::remove(document, span, "remove the note"))
            });
        }
    });
}

/// The hit that speaks for a paragraph. A weak sign needs another of a different kind.
fn weigh<'s>(hits: &[Hit<'s>]) -> Option<(Hit<'s>, Severity)> {
    let first = *most_severe(hits)?;
    if first.signature.severity > Severity::Note {
        return Some((first, first.signature.severity));
    }
    let has_other_kind = hits.iter().any(|hit| hit.signature.id != first.signature.id);
    has_other_kind.then_some((first, Severity::Warning))
}
