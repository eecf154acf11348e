//! `unrendered-source`: what is in the repository, served in place of what it should become.

mod conflict;
mod script;
mod template;

use bstr::ByteSlice;

use crate::bytes::{first_line, until};
use crate::checks::{Check, Code, Description, Family, Findings, Harm, Scope, Severity};
use crate::document::Document;
use crate::edit::{Fix, lines};
use crate::encoding::Bom;
use crate::parser::{GOOGLE, Key};
use crate::span::Span;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "unrendered-source",
        family: Family::Syntax,
        summary: "A template, server script, front matter, merge conflict or Git LFS pointer, \
            served as it is",
        explanation: "A step of the build or the server did not run. Crawlers drop the tags and \
            the code, obey the rules of every branch, and take a placeholder for part of a value. \
            It is an error if the rules depend on that step, and a warning otherwise. Code that \
            does more than write the file is `script-code`.",
        source: "RFC 9309 §2.2 admits only records, `#` comments and empty lines.",
        help: "serve the output of the template or script, not its source",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[
        "accidental-directive",
        "glued-directive",
        "invalid-agent",
        "invalid-path",
        "invalid-sitemap",
        "missing-colon",
        "misspelt-key",
        "polyglot",
        "prose-directive",
        "script-code",
        "stray-text",
        "unencoded-path",
        "unknown-directive",
    ],
    run,
};

/// The first line of a pointer, in the specification of Git LFS.
const LFS_VERSION: &[u8] = b"version https://git-lfs.github.com/spec/";

/// How far the end of the front matter is looked for.
const MAX_FRONT_MATTER: usize = 4096;

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let body = document.body;
    if body.starts_with(LFS_VERSION) {
        findings.add(Severity::Error, Span::at(0, body.len()), || {
            Description::new("the file is a Git LFS pointer, and the rules are not in it")
                .harm(Harm::NotTheFile)
                .next_step(
                    "run `git lfs pull` before the deployment, or take the file out of Git LFS",
                )
        });
    }
    if let Some(span) = front_matter(body) {
        findings
            .add(Severity::Warning, span, || {
                Description::new(
                    "the file starts with front matter, which no site generator removed",
                )
                .note("Crawlers drop these lines.")
                .next_step("publish the generated site, not its source")
            })
            .fix(|| Fix::safe("remove the front matter", [lines::delete(body, span)]));
    }
    conflict::report(document, findings);
    script::report(document, findings);
    template::report(document, findings);
}

/// The settings for Jekyll, Hugo and the like, between two lines of `---` or `+++`.
fn front_matter(body: &[u8]) -> Option<Span> {
    let start = if body.starts_with(Bom::UTF8.bytes) { Bom::UTF8.bytes.len() } else { 0 };
    let fence = first_line(Span::at(start, 4).clip(Span::at(0, body.len())).of(body));
    if !matches!(fence, b"---" | b"+++") {
        return None;
    }
    let head = until(body, MAX_FRONT_MATTER);
    let is_setting = |text: &[u8]| {
        text.is_empty() || text.find_byteset(":=").is_some() || text.starts_with(b"- ")
    };
    // Lines of dashes may also frame a group. `sitemap` is a setting of Jekyll's too.
    let mut lines = GOOGLE.lines(head).skip(1).take_while(|line| match line.key() {
        Some(Key::Sitemap) => !line.content.of(head).contains(&b'/'),
        key => key.is_none(),
    });
    let last = lines.find(|line| !is_setting(line.content.of(head)))?;
    (last.content.of(head) == fence).then_some(Span::new(start, last.span.end))
}
