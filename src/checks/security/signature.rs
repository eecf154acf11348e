//! `signature`: a match of the user's own signatures.

use crate::checks::{Check, Code, Description, Family, Findings, Scope};
use crate::document::Document;
use crate::escape;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "signature",
        family: Family::Security,
        summary: "A match of one of your own signatures",
        explanation: "`scan --signatures FILE` runs your patterns over the same free text, values \
            and decoded parts as the built-in ones. Each signature sets its own severity and message.",
        source: "Your own file of signatures.",
        help: "see why the signature was written",
    },
    scope: Scope::Any,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    for hits in document.own_hits.all() {
        document.for_each_area(hits, |text, hits| {
            for hit in hits {
                findings.add(hit.signature.severity, text.view.to_body(hit.span), || {
                    let id = escape::quoted(&hit.signature.id);
                    let found = escape::quoted(text.get(hit.span));
                    let message = match &*hit.signature.message {
                        "" => format!("{id} matches {found}"),
                        message => format!("{}: {id} matches {found}", escape::text(message)),
                    };
                    Description::new(message).notes(text.view.place_note())
                });
            }
        });
    }
}
