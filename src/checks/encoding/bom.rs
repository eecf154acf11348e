//! `bom`: a UTF-8 byte order mark at the start.

use crate::bytes::first_line;
use crate::checks::support::line_effect::LineEffect;
use crate::checks::{Check, Code, Description, Family, Findings, Scope};
use crate::document::Document;
use crate::document::hidden::HiddenLine;
use crate::edit::{Edit, Fix};
use crate::encoding::Bom;
use crate::span::Span;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "bom",
        family: Family::Encoding,
        summary: "A UTF-8 byte order mark at the start",
        explanation: "Google skips the mark, but Python's urllib and Wget take it for part of line \
            1 and lose that line. It is a warning if line 1 is a directive, and a note \
            otherwise.",
        source: "The grammar of RFC 9309 §2.2 has no place for a byte order mark.",
        help: "save the file as UTF-8 without a BOM",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let (body, bom) = (document.body, Bom::UTF8.bytes);
    // A doubled mark has one cause, which `stray-bom` reports.
    if body.strip_prefix(bom).is_none_or(|rest| rest.starts_with(bom)) {
        return;
    }
    // Any other fault of the line is repaired, so that the effect is that of the mark alone.
    let meant = HiddenLine::new(body, Span::at(0, first_line(body).len())).repaired();
    let effect = LineEffect::new(&[bom, &meant].concat(), &meant, true);
    let span = Span::at(0, bom.len());
    findings
        .add(effect.severity(), span, || {
            effect.explain(Description::new("the file starts with a UTF-8 byte order mark"))
        })
        .fix(|| Fix::safe("remove the byte order mark", [Edit::delete(span)]));
}
