//! Directives that share their line with text or markup.

use crate::bytes::{from, starts_with_ignore_case};
use crate::checks::support::group_verdicts::GroupVerdicts;
use crate::checks::support::parsers::after_lost_agent;
use crate::checks::{Description, Findings, Severity};
use crate::document::Document;
use crate::document::syntax::{Form, SyntaxLine, uncommented_records};
use crate::edit::{Applicability, Edit, Fix};
use crate::escape::quoted;
use crate::parser::{Key, LINE_LIMIT, Record, buried_records};
use crate::span::Span;

pub(super) fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let mut verdicts = GroupVerdicts::new(&document.policy);
    for line in &document.syntax.lines {
        match line.form {
            Form::TextBefore(record) => {
                text_before(document, line, record, &mut verdicts, findings);
            }
            Form::MarkupAfter(record, offset) => {
                markup_after(document, line, record, offset, &mut verdicts, findings);
            }
            _ => {}
        }
    }
    verdicts.finish(findings);
}

/// The directive is lost, because it does not start its line.
fn text_before(
    document: &Document<'_>,
    line: &SyntaxLine,
    record: Record,
    verdicts: &mut GroupVerdicts<'_>,
    findings: &mut Findings<'_>,
) {
    let body = document.body;
    let is_markup = document.is_markup(line.content.start);
    let lead = Span::new(line.content.start, record.spelling.start);
    let rest = Span::new(lead.end, if is_markup { line.end } else { line.content.end });
    let mut lost = buried_records(body, rest.clip(Span::at(rest.start, LINE_LIMIT)));
    let changes_verdict =
        lost.any(|it| verdicts.would_change(line.group, it.key, it.value.of(body)));
    // A word before a rule may be there to switch it off.
    let has_word = lead.of(body).iter().filter(|byte| byte.is_ascii_alphabetic()).count() > 1;
    let is_unclear = record.key.is_rule() && has_word && !is_markup;
    let applicability = if is_unclear { Applicability::Choice } else { Applicability::Intended };

    let describe = || {
        let lead = if is_markup {
            "markup".to_owned()
        } else {
            quoted(lead.of(body).trim_ascii()).to_string()
        };
        Description::new(format!(
            "{} is lost: {lead} comes before it on its line",
            quoted(record.span().of(body))
        ))
        .notes((record.key == Key::UserAgent).then(|| after_lost_agent(line)))
        .misleading_google()
    };
    let kind = ("before", applicability);
    findings.add_grouped(kind, Severity::error_if(changes_verdict), record.span(), describe).fix(
        || {
            let is_one_word = !lead.of(body).trim_ascii().contains(&b' ');
            let fix = if is_markup {
                Fix::new(
                    applicability,
                    "put each directive on a line of its own",
                    own_lines(document, rest),
                )
            } else if is_one_word {
                Fix::new(
                    applicability,
                    format!("remove {}", quoted(lead.of(body).trim_ascii())),
                    [Edit::delete(lead)],
                )
            } else {
                Fix::new(
                    applicability,
                    "put the directive on a line of its own",
                    [Edit::insert(lead.end, document.line_ending())],
                )
            };
            fix.verbatim()
        },
    );
}

/// The directive is altered, because the markup at `offset` is read as part of its value.
fn markup_after(
    document: &Document<'_>,
    line: &SyntaxLine,
    record: Record,
    offset: usize,
    verdicts: &mut GroupVerdicts<'_>,
    findings: &mut Findings<'_>,
) {
    let body = document.body;
    let (meant, rest) =
        (Span::new(record.value.start, offset).of(body), Span::new(offset, line.end));
    let hides_more = buried_records(body, rest).next().is_some();
    // Google cuts a name where the markup starts, but `*` only at a space.
    let is_altered = record.key != Key::UserAgent || meant == b"*";
    let changes_verdict = hides_more
        || (is_altered && verdicts.would_change(line.group, record.key, meant.trim_ascii()));

    let describe = || {
        let meant = quoted(Span::new(record.spelling.start, offset).of(body).trim_ascii());
        Description::new(format!("{meant} is altered: markup follows it on its line"))
            .note(format!("Crawlers read its value as {}.", quoted(record.value.of(body))))
            .notes(hides_more.then_some("The directives after it on the line are lost."))
            .misleading_google()
    };
    findings.add_grouped("after", Severity::error_if(changes_verdict), line.content, describe).fix(
        || {
            let edits = [Edit::insert(offset, document.line_ending())]
                .into_iter()
                .chain(own_lines(document, rest));
            let fix = Fix::new(
                Applicability::of_correction(changes_verdict),
                "end the line before the markup",
                edits,
            );
            // Any other markup may have been put in the middle of the value.
            let ends_text = ["<br", "</", "-->", "]]>"]
                .iter()
                .any(|it| starts_with_ignore_case(from(body, offset), it.as_bytes()));
            if ends_text { fix.verbatim() } else { fix }
        },
    );
}

/// Line breaks around each directive in `span`.
fn own_lines(document: &Document<'_>, span: Span) -> Vec<Edit> {
    let records = uncommented_records(document.body, span.clip(Span::at(span.start, LINE_LIMIT)));
    let mut offsets: Vec<usize> =
        records.flat_map(|it| [it.spelling.start, it.value.end]).collect();
    offsets.dedup();
    offsets.retain(|&offset| offset < span.end);
    offsets.into_iter().map(|offset| Edit::insert(offset, document.line_ending())).collect()
}
