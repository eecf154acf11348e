//! `secret`: a password, key or token that the file publishes.

use bstr::ByteSlice;

use crate::checks::support::hits::most_severe;
use crate::checks::{Check, Code, Description, Family, Findings, Harm, Scope};
use crate::document::{Document, FreeText, Hit};
use crate::edit::{self, Edit, Fix};
use crate::signatures::{Place, SECRET};
use crate::span::Span;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: SECRET,
        family: Family::Security,
        summary: "A password, private key or token",
        explanation: "Anyone can read the file, and archives keep it, so a secret in it must be \
            replaced and not only removed. Private keys, the tokens of well-known providers, and \
            passwords in URLs, settings and sentences are errors; an unexplained token in a rule, \
            or a random value near a word such as \"login\", is a warning. Placeholders, public keys and site verification codes are not reported. \
            Every report shows the value as `xxxx`, except `hex` and `trace`.",
        source: "CWE-538: sensitive information in a file that anyone can read.",
        help: "rotate it, and remove it from the file",
    },
    scope: Scope::Any,
    supersedes: &[
        "stray-text",
        "unknown-directive",
        "invalid-sitemap",
        "suspicious-sitemap",
        "covert-data",
    ],
    run,
};

const ROTATE: &str = "(and rotate the secret)";

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    document.for_each_match(SECRET, |text, hits| {
        for on_line in hits.chunk_by(|a, b| a.block.overlaps(b.block)) {
            if let Some(hit) = most_severe(on_line) {
                report(document, text, hit, findings);
            }
        }
    });
}

fn report(
    document: &Document<'_>,
    text: &FreeText<'_>,
    hit: &Hit<'_>,
    findings: &mut Findings<'_>,
) {
    let (what, severity) = (&hit.signature.message, hit.signature.severity);
    let (span, place) = match hit.place {
        Place::Text if text.is_in_comment(hit.span.start) => (hit.block, "a comment"),
        Place::Text => (hit.block, "the file"),
        Place::Allow | Place::Disallow => (text.span, "a rule"),
        Place::Page => (hit.span, "the page"),
        Place::Sitemap => (text.span, "a sitemap"),
        _ => (text.span, "a directive"),
    };
    let description = || {
        Description::new(format!("{place} gives away {what}"))
            .note("It is masked in this report.")
            .notes(text.view.place_note())
            .harm(Harm::Exposed)
            .next_step("rotate it, since copies of the file remain; then remove it from the file")
            .heuristic(severity)
    };
    findings.add(severity, text.view.to_body(span), description).fixes(|| {
        let span = text.view.removable(span)?;
        match hit.place {
            Place::Text => Some(edit::remove(document, span, format!("remove it {ROTATE}"))),
            // Without its `User-agent` line, a group's rules would bind another crawler.
            Place::Page | Place::Agent => None,
            place => Some(fix_directive(document, place, span, text.view.removable(hit.span)?)),
        }
    });
}

fn fix_directive(document: &Document<'_>, place: Place, directive: Span, secret: Span) -> Fix {
    let body = document.body;
    let authority = Span::new(directive.start, secret.start).of(body).rfind("://");
    match (place, authority) {
        // The shorter rule still closes the URL.
        (Place::Disallow, _) => {
            let rest = Span::new(secret.start, directive.end);
            Fix::intended(format!("end the rule before the secret {ROTATE}"), [Edit::delete(rest)])
        }
        (Place::Allow, _) => {
            let edit = edit::lines::delete_rule(document, directive);
            Fix::intended(format!("remove the rule {ROTATE}"), [edit])
        }
        (_, Some(at)) if body.get(secret.end) == Some(&b'@') => {
            let login = Span::new(directive.start + at + "://".len(), secret.end + 1);
            Fix::safe(format!("remove the login from the URL {ROTATE}"), [Edit::delete(login)])
        }
        _ => Fix::safe(format!("remove the line {ROTATE}"), [edit::lines::delete(body, directive)]),
    }
}
