//! `script-code`: code between its own tags, and code that has none.

mod syntax;
mod tagged;
mod untagged;

use regex::bytes::regex;

use crate::bytes::is_comment;
use crate::checks::support::symptoms;
use crate::checks::{Check, Code, Confidence, Description, Family, Findings, Scope, Severity};
use crate::document::free_text::uncommented;
use crate::document::{Document, FreeText, Hit};
use crate::edit::Applicability;
use crate::span::Span;
use crate::{edit, escape, script, words};
use tagged::{Block, Kind};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "script-code",
        family: Family::Security,
        summary: "PHP, ASP, JSP, JavaScript, shell or PowerShell code in the file",
        explanation: "Crawlers skip code, so the file keeps working while it stores a backdoor for \
            another script to include, or shows that something appends to every response. A script \
            element, or code that decodes, runs or sends something, is an error. A template that the \
            server failed to run, the scripts of a page around the rules and a remark that pipes a \
            download to a shell are warnings. A rule such as \
            `Disallow: /*<script>` and a sentence that quotes a call are not reported.",
        source: "RFC 9309 §2.2 admits only records and comments.",
        help: "find out how it got there before you remove it (`robotscope fix`)",
    },
    scope: Scope::Any,
    supersedes: symptoms::OF_INJECTED_MARKUP,
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    for text in document.free_text() {
        check_free_text(document, &text, findings);
    }
    check_signatures(document, findings);
    // Scripts are normal in a page and pixels spell anything, but PHP runs wherever its tag is.
    if let Some(page) = document.page_view().map(FreeText::whole) {
        for block in tagged::php_blocks(&page) {
            report_block(document, &page, block, findings);
        }
    }
    for data in document.data_views().map(FreeText::whole) {
        for text in tagged::text_from_php_tags(&data) {
            for block in tagged::php_blocks(&text) {
                report_block(document, &text, block, findings);
            }
        }
    }
}

/// Reports the lines that only a signature recognises.
fn check_signatures(document: &Document<'_>, findings: &mut Findings<'_>) {
    let reported = findings.claimed();
    document.for_each_match(CHECK.code.name, |text, hits| {
        for on_line in hits.chunk_by(|a, b| a.block == b.block) {
            let Hit { signature, block, .. } = on_line[0];
            if reported.overlaps(text.view.to_body(block)) || text.is_in_page(block) {
                continue;
            }
            let (code, what) = (text.get(block), &signature.message);
            let description = || {
                describe(what, is_comment(code), uncommented(code))
                    .notes(text.view.place_note())
                    .confidence(Confidence::Likely)
                    .intrusion(signature.severity, &format!("the file holds {what}"))
            };
            findings.add(signature.severity, text.view.to_body(block), description).fixes(|| {
                text.view.removable(block).map(|it| edit::remove(document, it, "remove the code"))
            });
        }
    });
}

fn check_free_text(document: &Document<'_>, text: &FreeText<'_>, findings: &mut Findings<'_>) {
    let mut done = text.span.start;
    let mut has_reported_page = false;
    for block in tagged::blocks(text) {
        check_untagged(document, text, Span::new(done, block.span.start), findings);
        done = block.span.end;
        // One finding stands for all the scripts of a page.
        let is_part_of_page = is_part_of_page(text, block);
        if !(is_part_of_page && has_reported_page) {
            report_block(document, text, block, findings);
        }
        has_reported_page |= is_part_of_page;
    }
    check_untagged(document, text, Span::new(done, text.span.end), findings);
}

fn is_part_of_page(text: &FreeText<'_>, block: Block) -> bool {
    matches!(block.kind, Kind::Script | Kind::ActiveTag) && text.is_in_page(block.span)
}

fn report_block(
    document: &Document<'_>,
    text: &FreeText<'_>,
    block: Block,
    findings: &mut Findings<'_>,
) {
    let code = text.get(block.span);
    if block.kind == Kind::Php && is_job_advert(text, block.span) && !can_do_harm(code) {
        return;
    }
    let page = text.view.page.filter(|_| is_part_of_page(text, block));
    let (severity, effect) = match block.kind {
        _ if page.is_some() => {
            (Severity::Warning, "It belongs to the web page that is served with the rules.")
        }
        Kind::Script | Kind::ActiveTag => (
            Severity::Error,
            "A browser runs it if it takes the file for HTML, and whatever added it may add it to \
                every page.",
        ),
        Kind::Php | Kind::Template if !can_do_harm(code) => {
            (Severity::Warning, "The code was not run, so anyone who fetches the file can read it.")
        }
        Kind::Php | Kind::Template | Kind::Include => (
            Severity::Error,
            "It does nothing here, but runs if another script includes this file.",
        ),
    };
    let span = text.with_comment_mark(block.span);
    let description = || {
        describe(block.kind.name(), text.is_in_comment(block.span.start), code)
            .note(effect)
            .intrusion(severity, &format!("the file holds {}", block.kind.name()))
            .notes(text.view.place_note())
    };
    findings.add(severity, text.view.to_body(span), description).fixes(|| {
        let (span, title) = match page {
            Some(page) => (page, "remove the web page"),
            None => (span, "remove the script"),
        };
        let mut fix = edit::remove(document, text.view.removable(span)?, title);
        // A template may decide which of the rules around it are served.
        if matches!(block.kind, Kind::Php | Kind::Template) && severity == Severity::Warning {
            fix.applicability = Applicability::Choice;
        }
        Some(fix)
    });
}

/// Whether it is a comment that speaks of jobs in code, and at most leads to another page.
fn is_job_advert(text: &FreeText<'_>, span: Span) -> bool {
    let code = text.get(span);
    (is_comment(code) || text.is_in_comment(span.start))
        && regex!(r"(?i-u)\bjobs?\b|career|hiring").is_match(code)
        && script::powers(code).iter().all(|&power| power == script::Power::ChangesPage)
}

/// Whether a server's code does more than a template does: it has a dangerous call, runs a shell,
/// includes a file, reads the request, or calls a function whose name is in a variable.
fn can_do_harm(code: &[u8]) -> bool {
    !script::powers(code).is_empty()
        || regex!(r"(?i-u)`|include|require|\$_[GPRCF=]|\]\(|\$\w*\(").is_match(code)
}

/// Reports each run of code lines in `area` that either does something dangerous or is long.
fn check_untagged(
    document: &Document<'_>,
    text: &FreeText<'_>,
    area: Span,
    findings: &mut Findings<'_>,
) {
    // No run passes a test that the whole area fails.
    if script::marks(text.get(area)).next().is_none() && !syntax::is_long(text.get(area)) {
        return;
    }
    for span in untagged::code_runs(text, area) {
        let code = text.get(span);
        if is_job_advert(text, span) {
            continue;
        }
        let (severity, confidence) = if syntax::uses_power(code) {
            // Such as "Install our tool: curl … | sh".
            let is_advice =
                untagged::start_after_prose(text, span).is_some() && !syntax::is_backdoor(code);
            if is_advice {
                (Severity::Warning, Confidence::Possible)
            } else {
                (Severity::Error, Confidence::Likely)
            }
        } else if syntax::is_long(code) {
            (Severity::Warning, Confidence::Possible)
        } else {
            continue;
        };
        let description = || {
            describe("code", is_comment(code), uncommented(code))
                .notes(text.view.place_note())
                .confidence(confidence)
                .intrusion(severity, "the file holds code")
        };
        findings.add(severity, text.view.to_body(span), description).fixes(|| {
            text.view.removable(span).map(|span| edit::remove(document, span, "remove the code"))
        });
    }
}

fn describe(what: &str, is_in_comment: bool, code: &[u8]) -> Description {
    let place = if is_in_comment { " in a comment" } else { "" };
    let description = Description::new(format!("{what}{place}: {}", escape::quoted(code)));
    match script::powers(code) {
        powers if powers.is_empty() => description,
        powers => {
            description.note(format!("It {}.", words::list(powers.iter().map(|p| p.describe()))))
        }
    }
}
