//! `incomplete-body`: some bytes of the body are missing.

use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::http::Loss;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "incomplete-body",
        family: Family::Http,
        summary: "The evidence does not hold all the bytes that the server sent or promised",
        explanation: "The transfer ended early, the body is shorter than its framing says, a 206 gave \
            only a range, or an archive kept only a part. The report is about the lines that arrived \
            whole, and commands that give verdicts exit with 2. A HAR file that kept decoded text in \
            place of the bytes gets this finding too, but still gives verdicts.",
        source: "RFC 9112 §8 says when a response is incomplete.",
        help: "fetch it again, and keep every byte (`robotscope scan --save FILE.http`)",
    },
    scope: Scope::Served,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let Some(response) = document.response else { return };
    let description = match (response.cut(), &response.loss) {
        (Some(loss), _) => Description::new(format!("the body is incomplete: {loss}"))
            .note("This report is about the lines that arrived whole.")
            .headline(format!("An incomplete file: {loss}.")),
        (None, Some(loss @ Loss::Transcoded)) => Description::new(loss.to_string())
            .note("A BOM, another encoding or binary data would not show in this report."),
        (None, _) => return,
    };
    findings.add(Severity::Warning, None, || description);
}
