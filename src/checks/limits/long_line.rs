//! `long-line`: a line that Google's parser does not read to its end.

use crate::checks::support::cut::CutDirective;
use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::parser::{LINE_LIMIT, Line, Reach, SIZE_LIMIT, buried_records};
use crate::span::Span;
use crate::words;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "long-line",
        family: Family::Limits,
        summary: "A line of more than 16,663 bytes",
        explanation: "Google's parser keeps the start of such a line and drops the rest, while the \
            others read it all. It is an error if that changes a rule or an agent, a warning if it \
            changes another directive, and a note otherwise.",
        source: "Google's open-source parser keeps 16,663 bytes of a line.",
        help: "shorten the line, or restore the line breaks that it lost",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let lines = document.unusual_lines().take_while(|line| line.reach != Reach::Past);
    for line in lines.filter(|line| line.span.end.min(SIZE_LIMIT) > line.seen.start + LINE_LIMIT) {
        let dropped = Span::new(line.seen.start + LINE_LIMIT, line.span.end);
        let cut = CutDirective::of(document.body, &line, dropped.start);
        // Long lines are usual in markup and in binary data.
        if cut.is_some() || document.foreign_in(line.span).next().is_none() {
            let severity = cut.map_or(Severity::Note, CutDirective::severity);
            findings.add(severity, dropped, || describe(document.body, &line, dropped, cut));
        }
    }
}

fn describe(body: &[u8], line: &Line, dropped: Span, cut: Option<CutDirective>) -> Description {
    let [len, kept] = [line.span.len(), LINE_LIMIT].map(words::number);
    let description =
        Description::new(format!("a line of {len} bytes, of which Google keeps {kept}"))
            .headline(format!("A line has {len} bytes, and Google reads only the first {kept}."));
    match (cut, buried_records(body, dropped).count()) {
        (Some(cut), _) => cut.explain(body, description),
        (None, 0) => description.note("No directive is in the part that it drops."),
        (None, count) => description.note(format!(
            "The rest holds {}, which no parser finds in the middle of a line.",
            words::count(count, "directive")
        )),
    }
}
