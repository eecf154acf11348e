//! `escaped-text`: text that was written for another language to read.

use crate::checks::support::{layers, symptoms};
use crate::checks::{Check, Code, Family, Findings, Scope};
use crate::decode;
use crate::document::Document;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "escaped-text",
        family: Family::Encoding,
        summary: "A JSON, Python or shell string; HTML entities or line breaks; chunk framing",
        explanation: "A framework, template, editor, shell or proxy has escaped, quoted or framed the \
            text, and crawlers undo none of that. It is an error if a rule or an agent changes, a \
            warning if only a sitemap does or if the site may really have such URLs, and a note \
            otherwise. A rule that only looks for an entity, such as `/*&amp;*`, is left alone.",
        source: "RFC 9309 §2.2 has no escapes but percent-encoding, and no quotes.",
        help: "serve the text as it was written",
    },
    scope: Scope::Served,
    supersedes: symptoms::OF_LAYERS,
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    layers::report(document, decode::Family::Escapes, findings);
}
