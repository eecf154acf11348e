//! `line-separator`: a line break that only some parsers see.

use std::cell::LazyCell;

use memchr::memchr_iter;

use crate::bytes::{from, until};
use crate::checks::support::hidden::Hidden;
use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::document::hidden::HiddenKind;
use crate::edit::{self, Edit, Fix};
use crate::parser::{GOOGLE, Key, Line, Profile, SIZE_LIMIT, URLLIB_LEGACY, WGET};
use crate::span::Span;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "line-separator",
        family: Family::Encoding,
        summary: "A line break that only some parsers see",
        explanation: "Parsers in Python also end a line at VT, FF, FS, GS, RS, NEL, U+2028 and \
            U+2029, and Wget does not end one at a lone CR. The same bytes are then one line for \
            some crawlers and two for others. It is an error if Google misreads a directive, a \
            warning if parsers merely disagree, and a note otherwise.",
        source: "RFC 9309 §2.2 ends a line with CR, LF or CRLF.",
        help: "end every line with LF or CRLF",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    for separator in Hidden::all(document, HiddenKind::Separator) {
        python_break(&separator, findings);
    }
    if document.byte_classes.lone_cr {
        lone_returns(document, findings);
    }
}

/// A character at which only Python ends a line.
fn python_break(separator: &Hidden<'_>, findings: &mut Findings<'_>) {
    let ends_group = ends_group(separator);
    let mut severity = separator.severity_of_effect();
    if separator.is_in_comment() {
        severity = severity.min(Severity::Warning);
    }
    if ends_group {
        severity = severity.max(Severity::Warning);
    }
    if !separator.is_worth_reporting(severity) {
        return;
    }
    let describe = || {
        let (description, effect) = (separator.message(&separator.name()), separator.effect());
        let is_ascii = separator.span().of(separator.document.body).is_ascii();
        let who = if is_ascii { "Parsers in Python" } else { "Parsers in Python and Java" };
        if ends_group {
            description
                .note("urllib-legacy sees an empty line here, and drops the rest of the group.")
        } else if separator.is_in_comment() && effect.is_directive() {
            description.note(format!(
                "{who} end the line here, and read {}. To the others, Google among them, the comment \
                 goes on.",
                effect.meant()
            ))
        } else {
            separator
                .explain(description.note(format!("{who} end the line here; the others read on.")))
        }
    };
    findings.add(severity, separator.span(), describe).fixes(|| separator.fixes());
}

/// Beside a real break, a separator makes an empty line, which ends urllib-legacy's group.
fn ends_group(separator: &Hidden<'_>) -> bool {
    let Hidden { document, line, run } = *separator;
    let rule_follows = || {
        let following = GOOGLE.lines(until(from(document.body, line.span.end), 256)).skip(1);
        let mut before_gap = following.take(8).take_while(|line| !line.span.is_empty());
        before_gap.find_map(|line| line.key()).is_some_and(Key::is_rule)
    };
    (run.span.start == 0 || run.span.end == line.text.len())
        && document.policy.group_at(line.span.end).is_some()
        && rule_follows()
}

/// Carriage returns with no line feed. They share one finding.
fn lone_returns(document: &Document<'_>, findings: &mut Findings<'_>) {
    let body = document.body;
    let is_lone = |&offset: &usize| body.get(offset + 1) != Some(&b'\n');
    let is_in_text = |&offset: &usize| {
        document.foreign_in(Span::new(offset.saturating_sub(1), offset + 2)).next().is_none()
    };
    let repairs = || {
        memchr_iter(b'\r', body).filter(is_lone).filter(is_in_text).map(|offset| {
            // CR CR LF and LF CR are single breaks that were converted once too often.
            let is_extra =
                from(body, offset + 1).starts_with(b"\r\n") || until(body, offset).ends_with(b"\n");
            Edit::replace(Span::at(offset, 1), if is_extra { "" } else { "\n" })
        })
    };

    let consequences = LazyCell::new(|| consequences(until(body, SIZE_LIMIT), repairs()));
    for repair in repairs() {
        let severity = Severity::warning_if(!consequences.is_empty());
        findings
            .add_grouped("carriage return", severity, repair.span, || {
                Description::new("a carriage return with no line feed")
                    .notes(consequences.iter().copied())
                    .note("Google is not affected.")
            })
            .fix(|| Fix::safe("end the line with a line feed", [repair]));
    }
}

/// A sentence for each parser that reads `text` differently with and without the `repairs`.
fn consequences(text: &[u8], repairs: impl Iterator<Item = Edit>) -> Vec<&'static str> {
    let repairs: Vec<Edit> = repairs.take_while(|edit| edit.span.end <= text.len()).collect();
    let meant = edit::apply(text, &repairs);
    let all = [
        (&WGET, "wget ends lines at LF alone, so it runs these together and loses directives."),
        (&URLLIB_LEGACY, "urllib-legacy sees empty lines, and drops the rules that follow them."),
    ];
    all.into_iter()
        .filter(|(profile, _)| misreads(profile, text, &meant))
        .map(|(_, it)| it)
        .collect()
}

fn misreads(profile: &'static Profile, actual: &[u8], meant: &[u8]) -> bool {
    let directives = |text| {
        let live = profile.lines(text).filter(Line::is_live);
        live.filter_map(move |line| Some((line.key(), line.record?.value.of(text))))
    };
    directives(actual).ne(directives(meant))
}
