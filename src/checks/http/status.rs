//! `status`: a status other than 200.

use crate::checks::{Check, Code, Description, Family, Findings, Harm, Scope, Severity};
use crate::document::Document;
use crate::http::{Access, Loss, Refusal, Response};
use crate::words;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "status",
        family: Family::Http,
        summary: "A status other than 200, which counts for more than the body",
        explanation: "After a 4xx, crawlers may fetch anything. After a 5xx they must fetch nothing, \
            and Google treats 429 the same. Yandex takes the site as open after any status but 200. \
            A closed site is an error, and so are rules that come with a status that voids them; a \
            plain 404 is a note. A live 401, 403, 429 or challenge page may be meant for robotscope \
            alone, so it is a warning that says nothing of what crawlers get. So is such a \
            status in an archive, which was sent to that archive's crawler.",
        source: "RFC 9309 §2.3.1 says what each kind of status means.",
        help: "answer 200 with the rules, or 404 if there are none, whoever asks",
    },
    scope: Scope::Any,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let Some(response) = document.response else { return };
    if let Some((severity, description)) = assess(document, response) {
        findings.add(severity, None, || description);
    }
}

fn assess(document: &Document<'_>, response: &Response) -> Option<(Severity, Description)> {
    let status = response.status;
    if let Some(refusal) = response.refusal(document.body) {
        return Some((Severity::Warning, refused(refusal, response)));
    }
    if response.is_refusal_of_another_client() {
        return Some((Severity::Warning, refused_another(response)));
    }
    let rules = document.policy.written_rules().count();
    let (severity, effect, note) = match status {
        200 | 300..=303 | 305..=399 => return None,
        206 if matches!(response.cut(), Some(Loss::Range { .. })) => {
            (Severity::Warning, "means that this is only a part of the file", PARTIAL)
        }
        201..=299 if rules == 0 => (Severity::Note, "counts as success, but not to Yandex", OPEN),
        201..=299 => (Severity::Warning, "makes Yandex ignore the rules", "Google uses them."),
        304 => (Severity::Note, "means that the client had a copy", "Fetch it without a cache."),
        429 | 500.. => (Severity::Error, "closes the whole site to Google", closed(status)),
        _ if rules > 0 => (Severity::Error, "voids the rules in the body", OPEN),
        404 | 410 => (Severity::Note, "means that there is no robots.txt", OPEN),
        401 | 403 => (Severity::Warning, "does not keep crawlers out", OPEN_BUT_FOR_URLLIB),
        _ => (Severity::Warning, "counts as having no robots.txt", OPEN),
    };
    let description = Description::new(format!("status {status} {effect}")).note(note);
    let cause = words::capitalized(&response.status_clause());
    let description = match response.access() {
        Access::Unreachable => description
            .harm(Harm::Closed)
            .headline(format!("{cause}, so Google stops crawling the site.")),
        Access::Unavailable if rules > 0 => description
            .harm(Harm::RulesLost)
            .headline(format!("{cause}, so Google ignores the rules and the whole site is open.")),
        Access::Unavailable => description.harm(Harm::NotTheFile).headline(format!(
            "{cause}, which Google takes for no robots.txt: the whole site is open."
        )),
        Access::Success | Access::Elsewhere => description,
    };
    Some((severity, description))
}

const PARTIAL: &str =
    "Fetch it without a `Range` header. If crawlers get this answer too, Yandex ignores the rules.";
const OPEN: &str = "Google and Yandex may fetch anything.";
const OPEN_BUT_FOR_URLLIB: &str =
    "Google and Yandex may fetch anything; Python's urllib takes it as a ban on the whole site.";

fn closed(status: u16) -> &'static str {
    if status == 429 {
        "Google treats it as a server error, though the RFC counts it as no file. Yandex may fetch \
         anything."
    } else {
        "The ban is temporary: Google stops for 12 hours, then uses its last good copy for 30 \
         days. Yandex may fetch anything."
    }
}

fn refused_another(response: &Response) -> Description {
    let status = response.status;
    let note = if status == 429 { closed(status) } else { OPEN_BUT_FOR_URLLIB };
    Description::new(format!(
        "status {status} was sent to the archive's crawler; Google may get another answer"
    ))
    .note(format!("If all get this answer: {note}"))
    .harm(Harm::NotTheFile)
    .next_step("fetch the live URL under the names of crawlers (`robotscope scan --cloaking`)")
}

fn refused(refusal: Refusal, response: &Response) -> Description {
    let effect = match response.access() {
        Access::Unreachable => "stops crawling for a time",
        _ => "may fetch anything",
    };
    Description::new(format!("we were refused with {refusal}; crawlers may see something else"))
        .note(format!("If Google gets the same answer, it {effect}."))
        .harm(Harm::NotTheFile)
        .next_step("ask again under the names of crawlers (`robotscope scan --cloaking`)")
}
