//! The marks that version control leaves around the two sides of a merge conflict.

use crate::checks::{Description, Findings, Severity};
use crate::document::Document;
use crate::edit::{Fix, lines};
use crate::escape::quoted;
use crate::span::Span;

/// The lines that mark one conflict. Any but the first may have been deleted by hand.
#[derive(Default)]
struct Conflict {
    /// `<<<<<<<`
    start: Span,
    /// `|||||||`, before the common ancestor.
    base: Option<Span>,
    /// `=======`
    middle: Option<Span>,
    /// `>>>>>>>`
    end: Option<Span>,
}

pub(super) fn report(document: &Document<'_>, findings: &mut Findings<'_>) {
    let body = document.body;
    let mut conflicts: Vec<Conflict> = Vec::new();
    for &line in &document.syntax.stray_lines {
        let open = conflicts.last_mut().filter(|conflict| conflict.end.is_none());
        match (line.of(body), open) {
            (text, _) if text.starts_with(b"<<<<<<< ") => {
                conflicts.push(Conflict { start: line, ..Conflict::default() });
            }
            (text, Some(open)) if text.starts_with(b"|||||||") && open.middle.is_none() => {
                open.base = Some(line);
            }
            (b"=======", Some(open)) => open.middle = Some(line),
            (text, Some(open)) if text.starts_with(b">>>>>>>") => open.end = Some(line),
            _ => {}
        }
    }
    for conflict in &conflicts {
        findings
            .add(Severity::Warning, conflict.start, || {
                Description::new(format!(
                    "crawlers drop the marks of a merge conflict: {}",
                    quoted(conflict.start.of(body))
                ))
                .note("They obey the rules of both sides.")
                .headline(
                    "The file has a merge conflict, so crawlers obey the rules of both sides.",
                )
            })
            .fixes(|| conflict.resolutions(body));
    }
    findings.explain(conflicts.iter().flat_map(Conflict::marks));
}

impl Conflict {
    fn marks(&self) -> impl Iterator<Item = Span> {
        [Some(self.start), self.base, self.middle, self.end].into_iter().flatten()
    }

    fn resolutions(&self, body: &[u8]) -> Vec<Fix> {
        let without = |title, spans: &[Span]| {
            Fix::choice(title, spans.iter().map(|&span| lines::delete(body, span)))
        };
        let (Some(middle), Some(end)) = (self.middle, self.end) else {
            return vec![without("remove the marks", &self.marks().collect::<Vec<_>>())];
        };
        let between = self.base.unwrap_or(middle).join(middle);
        vec![
            without("keep the first side", &[self.start, between.join(end)]),
            without("keep the second side", &[self.start.join(middle), end]),
            without("keep both sides", &[self.start, between, end]),
        ]
    }
}
