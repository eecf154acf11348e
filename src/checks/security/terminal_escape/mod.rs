//! `terminal-escape`: bytes that make a terminal show something other than the file.
//!
//! A row is a line as a terminal sees it. A lone carriage return ends a line for crawlers, but only
//! moves the cursor back within the row.

mod screen;

use std::iter;

use bstr::ByteSlice;

use crate::bytes::{
    first_line, from, is_blank, is_comment, line_start, starts_with_directive, until,
};
use crate::checks::{Check, Code, Confidence, Description, Family, Findings, Scope, Severity};
use crate::document::{Document, Place, View};
use crate::edit::{self, Edit, Fix};
use crate::escape;
use crate::parser::buried_records;
use crate::span::Span;
use crate::terminal::{next_sequence, overprinting_returns, row_at, sequence_len};
use screen::{Effect, Screen};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "terminal-escape",
        family: Family::Security,
        summary: "A sequence that changes what `cat` or `curl` shows",
        explanation: "A terminal obeys escape sequences, backspaces and carriage returns, and crawlers \
            do not, so a reviewer can be shown other rules than those in force. Erasing, overwriting \
            or concealing text, and commands to the terminal itself, are errors. Colours in a comment \
            are a note.",
        source: "RFC 9309 §2.2 admits no control characters; ECMA-48 says what they do.",
        help: "read the file with `cat -v`, and check that you meant the rules that it shows",
    },
    scope: Scope::Any,
    supersedes: &["control-character", "line-separator"],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    for view in document.text_views() {
        let mut done = 0;
        while let Some(sequence) = next_sequence(view.bytes, done) {
            let row = row_at(view.bytes, sequence.start);
            check_row(document, &view, row, findings);
            done = row.end;
        }
        for carriage_return in overprinting_returns(view.bytes) {
            report_overprinting(document, &view, carriage_return, findings);
        }
    }
}

/// Reports the sequences in a row, by the worst that any of them does.
fn check_row(document: &Document<'_>, view: &View<'_>, row: Span, findings: &mut Findings<'_>) {
    let text = view.bytes;
    let screen = Screen::print(row.of(text));
    let all = sequences(text, row).reduce(Span::join).unwrap_or(row);
    let is_in_comment = Span::new(line_start(text, all.start), all.start).of(text).contains(&b'#')
        && !all.of(text).contains(&b'\r');
    let severity = match screen.effect {
        Effect::Shift | Effect::Colour if is_in_comment => {
            return report_harmless(view, all, screen.effect, findings);
        }
        Effect::Shift | Effect::Colour | Effect::Unknown => Severity::Warning,
        _ => Severity::Error,
    };
    for span in injected_spans(text, row, screen.effect > Effect::Colour) {
        let description = || {
            describe(screen.effect).notes(contrast(&screen, row.of(text))).notes(view.place_note())
        };
        findings.add(severity, view.to_body(span), description).fixes(|| {
            view.removable(span).map(|it| edit::remove(document, it, "remove the control sequence"))
        });
    }
}

/// Reports colours or a switch of the character set in a comment. `all` reaches from the first sequence to the last.
fn report_harmless(view: &View<'_>, all: Span, effect: Effect, findings: &mut Findings<'_>) {
    let description = || describe(effect).notes(view.place_note());
    if view.place != Place::Body {
        findings.add(Severity::Note, view.to_body(all), description);
        return;
    }
    // Coloured art is one cause, however many lines it has.
    let added = findings.add_grouped(effect, Severity::Note, view.to_body(all), description);
    added.fixes(|| strip_sequences(view, all));
}

/// The fix that keeps only the text between the sequences in `span`. It is one edit, because a line
/// may have millions of them. Text in a legacy encoding has to be converted first.
fn strip_sequences(view: &View<'_>, span: Span) -> Option<Fix> {
    let kept = span.without(sequences(view.bytes, span)).flat_map(|piece| piece.of(view.bytes));
    let text = String::from_utf8(kept.copied().collect()).ok()?;
    Some(Fix::safe("remove the control sequences", [Edit::replace(view.to_body(span), text)]))
}

fn report_overprinting(
    document: &Document<'_>,
    view: &View<'_>,
    carriage_return: usize,
    findings: &mut Findings<'_>,
) {
    let row = row_at(view.bytes, carriage_return);
    let span = Span::new(carriage_return, row.end);
    let description = || {
        let hidden = Span::new(row.start, carriage_return).of(view.bytes);
        Description::new("a carriage return lets other text print over a directive")
            .notes(contrast(&Screen::print(row.of(view.bytes)), hidden))
            .notes(view.place_note())
            .confidence(Confidence::Likely)
    };
    findings.add(Severity::Error, view.to_body(span), description).fixes(|| {
        let title = "remove the text that prints over the directive";
        view.removable(span).map(|span| edit::remove(document, span, title))
    });
}

fn describe(effect: Effect) -> Description {
    Description::new(format!("a control sequence {}", effect.describe()))
}

/// One sentence for what a person sees, and one for what crawlers read.
fn contrast(screen: &Screen, read: &[u8]) -> [String; 2] {
    let shown = match screen.shown().as_str() {
        "" => "`cat` shows an empty line.".to_owned(),
        shown => format!("`cat` shows `{}`.", escape::excerpt(shown, 200)),
    };
    [shown, format!("Crawlers read `{}`.", escape::excerpt(read, 200))]
}

fn sequences(text: &[u8], row: Span) -> impl Iterator<Item = Span> {
    let text = until(text, row.end);
    iter::successors(next_sequence(text, row.start), |last| next_sequence(text, last.end))
}

/// The sequences in a row. If the row `deceives`, each span also has the text that is printed in
/// place of the real one.
fn injected_spans(text: &[u8], row: Span, deceives: bool) -> impl Iterator<Item = Span> {
    let text = until(text, row.end);
    let mut done = row.start;
    iter::from_fn(move || {
        let mut span = next_sequence(text, done)?;
        while let Some(len) = sequence_len(from(text, span.end)) {
            span.end += len;
        }
        let start_of_line = done + line_start(from(text, done), span.start - done);
        let before = Span::new(start_of_line, span.start);
        // A directive that would start its line without the sequences is the author's own.
        let opens_own_directive =
            is_blank(before.of(text)) && starts_with_directive(from(text, span.end));
        if deceives && !opens_own_directive {
            span = with_decoy(text, before, span);
        }
        done = span.end;
        Some(span)
    })
}

/// Widens the span of some sequences to the rest of their line, with the carriage return that ends
/// it and a `#` that only serves to hold them. `before` is the part of the line before them.
fn with_decoy(row: &[u8], before: Span, sequences: Span) -> Span {
    let end = match from(row, sequences.end).find_byte(b'\r').map(|at| sequences.end + at + 1) {
        // For crawlers, a new line starts here. It is kept unless it is only there to be printed.
        Some(next) if !is_one_comment(from(row, next)) => next,
        _ => row.len(),
    };
    let mut span = Span::new(sequences.start, end);
    if is_blank(before.of(row))
        && !span.of(row).contains(&b'#')
        && let Some(directive) = buried_records(row, span).next()
    {
        span.end = directive.spelling.start;
    }
    if let Some(kept) = before.of(row).trim_ascii_end().strip_suffix(b"#")
        && !kept.contains(&b'#')
    {
        span.start = before.start + kept.len();
    }
    span
}

fn is_one_comment(text: &[u8]) -> bool {
    first_line(text).len() == text.len() && is_comment(text)
}
