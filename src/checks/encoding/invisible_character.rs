//! `invisible-character`: a no-break space, or a zero-width, direction or tag character.

use crate::bytes::until;
use crate::checks::support::hidden::Hidden;
use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::document::hidden::{HiddenKind, HiddenRun, is_direction_mark};
use crate::escape::excerpt;
use crate::parser::GOOGLE;
use crate::span::Span;
use crate::words;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "invisible-character",
        family: Family::Encoding,
        summary: "A no-break space, or a zero-width, direction or tag character",
        explanation: "These come along when rules are copied from a web page or a word processor. \
            To Google they are part of the key or the path. It is an error if Google misreads the \
            line, a warning if only other parsers do or if the characters carry or reorder text, \
            and a note otherwise. Joiners in emoji and in scripts that need them, and unusual \
            spaces in comments, are not reported.",
        source: "RFC 9309 §2.2 takes only the space and the tab for white space.",
        help: "retype the line, or percent-encode the character if the URL really has it",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

/// So many zero-width characters in a row are no accident.
const COVERT_RUN: usize = 8;

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    for kind in
        [HiddenKind::Tag, HiddenKind::DirectionOverride, HiddenKind::ZeroWidth, HiddenKind::Space]
    {
        for first in Hidden::all(document, kind) {
            report(first, findings);
            // The first run speaks for its line, unless a later one carries something.
            if !is_covert(&first) {
                let runs = first.line.runs().filter(|run| run.kind == kind);
                if let Some(covert) = runs.map(|run| Hidden { run, ..first }).find(is_covert) {
                    report(covert, findings);
                }
            }
        }
    }
}

fn report(hidden: Hidden<'_>, findings: &mut Findings<'_>) {
    let is_space = hidden.run.kind == HiddenKind::Space;
    if hidden.is_in_comment() && (is_space || sets_direction(&hidden)) {
        return;
    }
    let severity = if is_space && is_inside_path(&hidden) {
        // A URL may really have such a space, where a plain one is no more likely.
        Severity::Warning
    } else if is_covert(&hidden) {
        hidden.severity().max(Severity::Warning)
    } else {
        hidden.severity()
    };
    if hidden.is_worth_reporting(severity) {
        findings.add(severity, hidden.span(), || describe(&hidden)).fixes(|| hidden.fixes());
    }
}

fn describe(hidden: &Hidden<'_>) -> Description {
    let description = match hidden.run.kind {
        HiddenKind::Tag => {
            let mut ascii = tag_text(hidden);
            let name = words::count(ascii.len(), "invisible tag character").to_string();
            ascii.retain(|byte| !byte.is_ascii_control());
            hidden
                .message(&name)
                .note(format!("Unseen by people, they spell `{}`.", excerpt(&ascii, 400)))
        }
        HiddenKind::DirectionOverride => hidden
            .message(&hidden.name())
            .note("An editor shows the text after it in another order."),
        _ if is_covert(hidden) => hidden
            .message(&hidden.name())
            .note("A run this long can carry data that people do not see."),
        _ => hidden.message(&hidden.name()),
    };
    hidden.explain(description)
}

/// Whether the run shows people and programs different text.
fn is_covert(hidden: &Hidden<'_>) -> bool {
    match hidden.run.kind {
        HiddenKind::ZeroWidth => hidden.text().chars().count() >= COVERT_RUN,
        kind => matches!(kind, HiddenKind::Tag | HiddenKind::DirectionOverride),
    }
}

/// Whether the run is a mark or two that Hebrew or Arabic text on its line needs.
fn sets_direction(hidden: &Hidden<'_>) -> bool {
    let is_right_to_left = |c: char| matches!(c, '\u{5d0}'..='\u{5ff}' | '\u{620}'..='\u{67f}');
    hidden.text().chars().count() <= 2
        && hidden.text().chars().all(is_direction_mark)
        && String::from_utf8_lossy(hidden.line.text).contains(is_right_to_left)
}

/// Whether the run is in the path of a rule, with visible text on both sides.
fn is_inside_path(hidden: &Hidden<'_>) -> bool {
    let (text, run) = (until(hidden.line.text, hidden.line.comment_start), hidden.run.span);
    GOOGLE.lines(text).find_map(|line| line.record).is_some_and(|record| {
        let after = Span::new(run.end, record.value.end).of(text);
        record.key.is_rule()
            && record.value.start < run.start
            && !String::from_utf8_lossy(after).trim().is_empty()
    })
}

/// What the tag characters of the line say: each is an ASCII character, moved up by U+E0000.
fn tag_text(hidden: &Hidden<'_>) -> Vec<u8> {
    let runs = hidden.line.runs().filter(|run| run.kind == HiddenKind::Tag);
    let tags = runs.flat_map(|run: HiddenRun| run.text(hidden.line.text).chars());
    tags.filter_map(|tag| u8::try_from(u32::from(tag) & 0x7f).ok()).collect()
}
