//! `accidental-directive`: rules that crawlers obey although nobody meant them as rules.

use crate::checks::{Check, Code, Confidence, Description, Family, Findings, Scope, Severity};
use crate::document::embedded::{LiveRules, QuotationKind, live_records};
use crate::document::{Document, RegionKind};
use crate::edit::{Edit, Fix, lines};
use crate::escape::quoted;
use crate::parser::Record;
use crate::payload::{self, Role};
use crate::span::Span;
use crate::{markup, words};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "accidental-directive",
        family: Family::Payload,
        summary: "Media data or a quoted example that a parser takes for a rule",
        explanation: "A parser cannot tell a rule from bytes that happen to look like one, so it \
            obeys sample data and the examples on a help page alike.",
        source: "RFC 9309 §2.3.1.5: crawlers must use every parseable rule.",
        help: "serve a plain file that holds only the rules you mean",
    },
    scope: Scope::Served,
    supersedes: &["stray-text"],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    in_media_data(document, findings);
    in_binary_data(document, findings);
    in_markup(document, findings);
    in_quotations(document, findings);
}

/// Samples or pixels that happen to spell a directive.
fn in_media_data(document: &Document<'_>, findings: &mut Findings<'_>) {
    for found in document.directives_in_payloads() {
        let are_deliberate = found.are_deliberate();
        for in_chunk in found.directives.chunk_by(|a, b| a.chunk.span == b.chunk.span) {
            let (first, format) = (&in_chunk[0], in_chunk[0].payload.format);
            let is_media = matches!(
                format.kind,
                payload::Kind::Sound | payload::Kind::Picture | payload::Kind::Video
            );
            if first.chunk.role == Role::Data && (is_media || !are_deliberate) {
                let source = format!("the data of {} {}", format.article, format.noun);
                report_data(document, first.record, in_chunk.len() - 1, &source, findings);
            }
        }
    }
}

fn in_binary_data(document: &Document<'_>, findings: &mut Findings<'_>) {
    let Some(last) = document.encoding.binary.last() else { return };
    for record in live_records(document.body).take_while(|it| it.spelling.start < last.end) {
        if document
            .foreign_at(record.spelling.start)
            .is_some_and(|it| it.kind == RegionKind::Binary)
        {
            report_data(document, record, 0, "binary data", findings);
        }
    }
}

fn report_data(
    document: &Document<'_>,
    first: Record,
    more: usize,
    source: &str,
    findings: &mut Findings<'_>,
) {
    findings
        .add(Severity::Error, first.span(), || {
            let directive = quoted(first.span().of(document.body));
            Description::new(format!("crawlers take {source} for the directive {directive}")).notes(
                (more > 0).then(|| {
                    format!("They find {} after it.", words::count(more, "more directive"))
                }),
            )
        })
        // The same number of bytes keeps the file around them whole.
        .fix(|| {
            Fix::choice(
                "overwrite it with spaces",
                [Edit::replace(first.span(), " ".repeat(first.span().len()))],
            )
        });
}

/// Rules in a `<!-- -->` comment, or in an example on a help page.
fn in_markup(document: &Document<'_>, findings: &mut Findings<'_>) {
    for found in document.directives_in_markup() {
        let element = found.place.rsplit('/').next().unwrap_or_default();
        let is_quoted = matches!(element, "pre" | "code" | "samp" | "blockquote" | "textarea");
        let span = found.live.span;
        if found.are_commented_out {
            report_text(
                document,
                &found.live,
                span,
                "a `<!-- -->` comment",
                Confidence::Certain,
                findings,
            );
        } else if found.language == Some(markup::MarkupKind::Html)
            && is_quoted
            && document.is_article()
        {
            report_text(
                document,
                &found.live,
                span,
                "an example on a page",
                Confidence::Likely,
                findings,
            );
        }
    }
}

/// Rules between `/*` and `*/`, or after words such as "for example".
fn in_quotations(document: &Document<'_>, findings: &mut Findings<'_>) {
    for quotation in document.quotations() {
        let Some(live) = document.live_rules_in(quotation.span) else { continue };
        let (source, confidence) = match quotation.kind {
            QuotationKind::BlockComment => ("a `/* */` comment", Confidence::Certain),
            QuotationKind::FencedExample => ("a quoted example", Confidence::Likely),
            QuotationKind::Example => ("a quoted example", Confidence::Possible),
        };
        report_text(document, &live, quotation.span, source, confidence, findings);
    }
}

fn report_text(
    document: &Document<'_>,
    live: &LiveRules<'_>,
    span: Span,
    source: &str,
    confidence: Confidence,
    findings: &mut Findings<'_>,
) {
    let Some(first) = live.rules.first() else { return };
    let describe = || {
        let all = (live.count() > 1)
            .then(|| format!("They obey {} in it.", words::count(live.count(), "rule")));
        Description::new(format!(
            "crawlers obey {}, which is in {source}",
            quoted(first.span.of(document.body))
        ))
        .notes(all)
        .note("Only a `#` before it switches a directive off.")
        .confidence(confidence)
    };
    findings.add(Severity::error_if(confidence != Confidence::Possible), span, describe).fix(
        || {
            Fix::choice(
                "start each of these lines with `#`",
                lines::comment_out(document.body, span),
            )
        },
    );
}
