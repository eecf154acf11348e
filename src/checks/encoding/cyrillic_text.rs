//! `cyrillic-text`: Cyrillic in a file that addresses Yandex.

use crate::bytes::starts_with_ignore_case;
use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::document::syntax::Form;
use crate::encoding::is_cyrillic;
use crate::parser::Line;
use crate::span::Span;
use crate::words;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "cyrillic-text",
        family: Family::Encoding,
        summary: "Cyrillic in a file that addresses Yandex",
        explanation: "Yandex documents that Cyrillic is not allowed in robots.txt, and makes no \
            exception for comments. What its crawler does on meeting some is not documented, and \
            RFC 9309 admits it, so this is a note. Only files that name a Yandex robot or use \
            `Clean-param` get it.",
        source: "Yandex's documentation, at second hand, forbids Cyrillic in the file.",
        help: "write hosts in Punycode, percent-encode paths, and keep comments in Latin letters",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    if !addresses_yandex(document) {
        return;
    }
    let lines = document.unusual_lines().filter(|line| !document.is_opaque(line.span));
    let mut words = lines.filter_map(|line| first_cyrillic_word(document.body, &line));
    let Some(first) = words.next() else { return };
    findings.add(Severity::Note, first, || {
        let lines = words::count(1 + words.count(), "line");
        Description::new(format!("Cyrillic on {lines} of a file that addresses Yandex"))
            .note("What Yandex does with such lines is not documented.")
    });
}

fn addresses_yandex(document: &Document<'_>) -> bool {
    let is_clean_param = |form| matches!(form, Form::Extension(it, _) if it.name == "clean-param");
    document.policy.agents.iter().any(|agent| starts_with_ignore_case(agent.name, b"yandex"))
        || document.syntax.lines.iter().any(|line| is_clean_param(line.form))
}

fn first_cyrillic_word(body: &[u8], line: &Line) -> Option<Span> {
    let text = str::from_utf8(line.span.of(body)).ok()?;
    let start = text.find(is_cyrillic)?;
    let word = text[start..].split(|c| !is_cyrillic(c)).next()?;
    Some(Span::at(line.span.start + start, word.len()))
}
