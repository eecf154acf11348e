//! `cut-by-limit`: the directive across byte 512,000.

use crate::checks::support::cut::CutDirective;
use crate::checks::{Check, Code, Description, Family, Findings, Scope};
use crate::document::Document;
use crate::edit::withhold::NOT_LIVE;
use crate::edit::{Edit, Fix, pack};
use crate::parser::{LINE_LIMIT, SIZE_LIMIT};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "cut-by-limit",
        family: Family::Limits,
        summary: "The directive across byte 512,000, and what it turns into",
        explanation: "A path that is cut short matches more URLs: `Disallow: /private` cut after \
            the slash closes the site. That Google's crawler keeps the first part of the line is \
            an assumption: its parser would, but Google does not say. It is an error for a rule or \
            an agent, and a warning for any other directive.",
        source: "RFC 9309 §2.5 lets a crawler stop at 500 KiB, and Google documents that it \
            does.",
        help: "keep the file under 500 KiB",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

const ASSUMPTION: &str = "This assumes that the crawler keeps the first part of the line, as its \
    parser would. Google does not say.";

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let body = document.body;
    // A line that is cut earlier is a `long-line`.
    let Some(line) =
        document.line_across_limit().filter(|it| it.seen.start + LINE_LIMIT >= SIZE_LIMIT)
    else {
        return;
    };
    let Some(cut) = CutDirective::of(body, &line, SIZE_LIMIT) else { return };
    findings
        .add(cut.severity(), line.span, || {
            let description = Description::new("the 500 KiB limit cuts a directive short");
            cut.explain(body, description).notes(cut.kept.map(|_| ASSUMPTION))
        })
        .fixes(|| {
            let comment =
                Fix::intended("comment the line out", [Edit::insert(line.span.start, NOT_LIVE)]);
            pack::make_room(body).into_iter().chain([comment])
        });
}
