//! `orphan-rule`: rules before the first `User-agent`.

use crate::bytes::line_start;
use crate::checks::support::group_verdicts::GroupVerdicts;
use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::edit::{Edit, Fix};
use crate::escape::quoted;
use crate::parser::{Key, Record, buried_records};
use crate::span::Span;
use crate::words;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "orphan-rule",
        family: Family::Syntax,
        summary: "Rules before the first `User-agent`",
        explanation: "Such rules apply to nobody. They are one finding: an error if they would \
            change a verdict for `*`, and a note otherwise. Where their `User-agent` line was lost \
            to another fault, that fault is reported instead.",
        source: "RFC 9309 §2.2.2: crawlers should ignore rules that are not in any group.",
        help: "move the rules into the group of the crawlers that they are meant for, or remove \
            them",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

/// The last `User-agent` that is written before the rules, and that no parser reads.
struct UnreadAgent {
    record: Record,
    /// What comes before it on its line.
    lead: Span,
    is_commented_out: bool,
}

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let (body, orphans) = (document.body, &document.syntax.orphans);
    let Some(span) = orphans.iter().map(Record::span).reduce(Span::join) else { return };
    let mut verdicts = GroupVerdicts::new(&document.policy);
    let changes_verdict =
        orphans.iter().any(|it| verdicts.would_change(None, it.key, it.value.of(body)));
    verdicts.finish(findings);

    let agent = unread_agent(body, span.start);
    let describe = || {
        let subject = match orphans.len() {
            1 => format!("{} comes", quoted(span.of(body))),
            count => format!("{} come", words::count(count, "rule")),
        };
        Description::new(format!("{subject} before any `User-agent`"))
            .headline(format!("{subject} before any `User-agent`, outside every group."))
            .note("Every parser drops a rule that is in no group.")
            .notes((!changes_verdict).then_some("Here no verdict for `*` depends on that."))
            .notes(agent.as_ref().map(|agent| {
                let why = if agent.is_commented_out {
                    "is commented out"
                } else {
                    "does not start its line"
                };
                format!(
                    "The `User-agent` on line {} {why}.",
                    document.line_numbers().at(agent.lead.end)
                )
            }))
    };
    let severity = if changes_verdict { Severity::Error } else { Severity::Note };
    findings
        .add(severity, span, describe)
        .fixes(|| fixes(document, span, agent.as_ref(), changes_verdict));
}

fn unread_agent(body: &[u8], end: usize) -> Option<UnreadAgent> {
    let record =
        buried_records(body, Span::new(0, end)).filter(|it| it.key == Key::UserAgent).last()?;
    let lead = Span::new(line_start(body, record.spelling.start), record.spelling.start);
    Some(UnreadAgent { record, lead, is_commented_out: lead.of(body).contains(&b'#') })
}

fn fixes(
    document: &Document<'_>,
    span: Span,
    agent: Option<&UnreadAgent>,
    changes_verdict: bool,
) -> Vec<Fix> {
    let (body, orphans) = (document.body, &document.syntax.orphans);
    let title = "make the rules comments";
    let comments = orphans.iter().map(|it| Edit::insert(it.spelling.start, "# "));
    let is_proper = |it: &Record| matches!(it.value.of(body), [] | [b'/' | b'*', ..]);
    if let Some(UnreadAgent { record, lead, .. }) = agent {
        // The owner may have switched the group off on purpose.
        let is_mark = lead.of(body).iter().all(|byte| b"# \t".contains(byte));
        let edit = if is_mark {
            Edit::delete(*lead)
        } else {
            Edit::insert(lead.end, document.line_ending())
        };
        let revive = Fix::choice(format!("make {} live", quoted(record.span().of(body))), [edit]);
        vec![revive, Fix::choice(title, comments)]
    } else if !changes_verdict && orphans.iter().all(is_proper) {
        vec![Fix::safe(title, comments)]
    } else {
        let group = Edit::insert(span.start, format!("User-agent: *{}", document.line_ending()));
        vec![
            Fix::intended("put `User-agent: *` above the rules", [group]),
            Fix::choice(title, comments),
        ]
    }
}
