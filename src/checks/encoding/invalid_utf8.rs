//! `invalid-utf8`: bytes that are not UTF-8, usually text in a legacy encoding.

use memchr::memchr;

use crate::bytes::{first_line, from, line_start, until};
use crate::checks::support::correction::quoted_directive;
use crate::checks::support::layers;
use crate::checks::support::line_effect::{LineEffect, RAISES};
use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::decode::{self, Origin};
use crate::document::Document;
use crate::document::legacy::InvalidLine;
use crate::edit::withhold::{self, DAMAGED, NOT_LIVE};
use crate::edit::{Applicability, Edit, Fix, spelling};
use crate::encoding::is_cyrillic;
use crate::escape::quoted;
use crate::parser::{GOOGLE, Key, LINE_LIMIT, SIZE_LIMIT};
use crate::span::Span;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "invalid-utf8",
        family: Family::Encoding,
        summary: "Bytes that are not UTF-8, usually text in a legacy encoding",
        explanation: "Google keeps the bytes, so a path with them misses the URL that was meant. \
            Protego deletes them, and robots-parser and crawler-commons replace them. Before its rewrite, Python's \
            urllib raises an exception on a single one, even in a comment. It is an error, except \
            in a page that holds no rules. The encoding is a guess. Where the file has too little \
            text to settle it, the fix is a choice.",
        source: "RFC 9309 §2.3 requires UTF-8.",
        help: "save the file as UTF-8, and percent-encode bytes that a URL really has",
    },
    scope: Scope::Served,
    supersedes: &[],
    run,
};

const NO_BREAK_SPACE: &[u8] = b"\xa0";

/// Where a line has its first bad byte. The lines of each place share a finding.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Comment,
    Directive,
    OtherText,
}

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let body = document.body;
    let mut under_wrapper =
        layers::of(document, decode::Family::CodePage).filter(|_| document.is_wrapped());
    if let Some(found) = under_wrapper.next() {
        return found.report(findings);
    }
    let lines = document.invalid_lines().map(|line| line.span.of(body));
    let Some(origin) = Origin::of(lines, body, document.response) else { return };
    let is_page = document.is_page();
    for line in document.invalid_lines().chain(lookalike_lines(document)) {
        if is_page {
            findings.add_grouped((), Severity::Note, line.run, || {
                describe(document.body, line, origin, Place::OtherText)
            });
            continue;
        }
        let before = Span::new(line.span.start, line.run.start).of(document.body);
        let place = match GOOGLE.lines(before).next() {
            Some(read) if read.comment_start.is_some() => Place::Comment,
            Some(read) if read.key().is_some() => Place::Directive,
            _ => Place::OtherText,
        };
        findings
            .add_grouped(place, Severity::Error, line.run, || {
                describe(document.body, line, origin, place)
            })
            .fixes(|| {
                let is_short = line.span.len() <= SIZE_LIMIT;
                if is_short { fixes(document, line, origin, place) } else { Vec::new() }
            });
    }
}

/// The lines in the file's code page that pass for UTF-8 by chance.
fn lookalike_lines<'d>(document: &'d Document<'d>) -> impl Iterator<Item = InvalidLine> {
    let body = document.body;
    let outermost = layers::of(document, decode::Family::CodePage).filter(|found| found.depth == 0);
    let mut end = 0;
    outermost.flat_map(|found| found.layer.changes()).filter_map(move |(run, _)| {
        let start = (run.start >= end).then(|| line_start(body, run.start))?;
        end = run.end + first_line(from(body, run.end)).len();
        let span = Span::new(start, end);
        str::from_utf8(span.of(body)).is_ok().then_some(InvalidLine { span, run })
    })
}

fn describe(body: &[u8], line: InvalidLine, origin: Origin, place: Place) -> Description {
    let actual = until(line.span.of(body), LINE_LIMIT);
    let effect = LineEffect::new(actual, meant(actual, origin).as_bytes(), line.span.start == 0);
    let preview = origin.preview(line.span.of(body));
    let decoded = format!("Decoded, it reads {}.", quoted(preview.trim_ascii()));
    let description = match place {
        Place::Comment => Description::new(format!("a comment has {origin}"))
            .note(decoded)
            .note("Google is not affected by a comment."),
        _ if effect.is_directive() => {
            effect.explain(Description::new(format!("a directive has {origin}")))
        }
        _ => Description::new(format!("a line has {origin}")).note(decoded),
    };
    let remark = if line.run.of(body) == NO_BREAK_SPACE {
        Some(r"`\xa0` is the no-break space of many legacy encodings.")
    } else if origin.is_weak_guess() {
        Some("With so few such bytes, the encoding is a weak guess.")
    } else if preview.contains(is_cyrillic) {
        Some("Yandex's documentation forbids Cyrillic anywhere in the file, in any encoding.")
    } else {
        None
    };
    description.note(RAISES).notes(remark)
}

/// The text as its author saw it. Bytes that break a key were never meant as text.
fn meant(bytes: &[u8], origin: Origin) -> String {
    let has_key = |text: &String| GOOGLE.lines(text.as_bytes()).any(|line| line.key().is_some());
    let [decoded, stripped] =
        [origin, Origin::BrokenUtf8].map(|it| it.decode(bytes).replace(char::is_whitespace, " "));
    if !has_key(&decoded) && has_key(&stripped) { stripped } else { decoded }
}

fn fixes(document: &Document<'_>, line: InvalidLine, origin: Origin, place: Place) -> Vec<Fix> {
    let body = document.body;
    let content =
        Span::at(line.span.start, memchr(b'#', line.span.of(body)).unwrap_or(line.span.len()));
    let decode = |span: Span, text: &str| {
        Fix::safe(
            "write the text as UTF-8",
            [Edit::replace(span, text.replace(spelling::is_active, " "))],
        )
    };
    if place == Place::Comment {
        let comment = Span::new(content.end, line.span.end);
        return vec![decode(comment, &origin.decode(comment.of(body)))];
    }

    let content = Span::at(content.start, content.of(body).trim_ascii_end().len());
    let meant = meant(content.of(body), origin);
    let record = GOOGLE
        .lines(meant.as_bytes())
        .find_map(|line| line.record)
        .filter(|it| it.key != Key::Other);
    let (key, value) =
        record.map_or((Key::Other, &[][..]), |it| (it.key, it.value.of(meant.as_bytes())));
    if withhold::keeps_verdicts(document, content, &meant) {
        // A sitemap's URL has these very bytes, whatever they stand for.
        let text = if key == Key::Sitemap && !value.is_ascii() {
            spelling::ascii(content.of(body))
        } else {
            meant
        };
        return vec![decode(content, &text)];
    }

    let is_cut = matches!(origin, Origin::BrokenUtf8) && place == Place::Directive;
    let is_guess = origin.is_weak_guess() && (!value.is_ascii() || value.contains(&b' '));
    let (applicability, prefix) = if is_cut || is_guess {
        (Applicability::Choice, DAMAGED)
    } else {
        (Applicability::Intended, NOT_LIVE)
    };
    let encoded = spelling::ascii(value);
    let directive = spelling::directive(key.spelling(), &encoded);
    let quoted = quoted_directive(key.spelling(), encoded.as_bytes());
    let repair = if key.is_rule() && place == Place::Directive && !value.is_ascii() {
        // The site's URLs may really be in the legacy encoding, so the old rule stays.
        let mut legacy = spelling::ascii(content.of(body));
        if !meant.contains('\\') {
            // It is the second byte of a character.
            legacy = legacy.replace('\\', "%5C");
        }
        let both = [legacy, directive.clone()].join(document.line_ending());
        Fix::new(
            applicability,
            format!("add the path in UTF-8: {quoted}"),
            [Edit::replace(content, both)],
        )
    } else {
        Fix::new(applicability, format!("write {quoted}"), [Edit::replace(content, &directive)])
    };
    vec![repair.verbatim(), withhold::fix(document, content, &directive, prefix)]
}
