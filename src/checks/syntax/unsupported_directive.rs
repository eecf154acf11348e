//! `unsupported-directive`: a known key that Google ignores.

use crate::checks::support::correction::quoted_directive;
use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::document::syntax::{Form, SyntaxLine};
use crate::escape::quoted;
use crate::keys::Support;
use crate::policy::crawlers::Crawler;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "unsupported-directive",
        family: Family::Syntax,
        summary: "A known key that Google ignores, such as `Noindex` or `Crawl-delay`",
        explanation: "`Noindex` and keys like it are warnings, because the pages stay in the index; \
            `Disallow` does not remove them either. `Crawl-delay` is a note, unless it is not a \
            number or is addressed to a crawler that ignores it. Extensions in current use, such \
            as `Content-Signal`, `Clean-param` and `License`, are not reported.",
        source: "RFC 9309 §2.2.4 leaves other records to each crawler.",
        help: "keep it only for a crawler that documents it",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

const USE_A_TAG: &str = "It works in a `robots` meta tag or an `X-Robots-Tag` header, on a page \
    that crawlers may fetch.";

const SLOW_IT_ELSEWHERE: &str =
    "remove the line, and slow that crawler down in its operator's own tools or on the server";

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    for line in &document.syntax.lines {
        let Form::Extension(extension, record) = line.form else { continue };
        let ignored = |why| {
            Description::new(format!(
                "Google ignores {}",
                quoted(record.spelling.of(document.body))
            ))
            .note(why)
        };
        match extension.support {
            Support::Current => {}
            Support::Delay => {
                report_delay(document, line, record.value.of(document.body), findings);
            }
            Support::Unused(why) => {
                findings.add_grouped(extension.name, Severity::Note, line.content, || ignored(why));
            }
            Support::Misleading(why) => {
                findings.add_grouped(extension.name, Severity::Warning, line.content, || {
                    let (key, name) = (extension.spelling, extension.name);
                    let headline = format!(
                        "Google ignores `{key}` in a robots.txt, so it has no effect on results."
                    );
                    let next_step = format!(
                        "put `{name}` in a `robots` meta tag on those pages, and leave them open \
                         to crawlers"
                    );
                    ignored(why).note(USE_A_TAG).headline(headline).next_step(next_step)
                });
            }
        }
    }
}

fn report_delay(
    document: &Document<'_>,
    line: &SyntaxLine,
    value: &[u8],
    findings: &mut Findings<'_>,
) {
    let is_digits = |part: &[u8]| part.iter().all(u8::is_ascii_digit);
    let is_number = value.iter().any(u8::is_ascii_digit)
        && value.splitn(2, |&byte| byte == b'.').all(is_digits);
    if !is_number {
        findings.add_grouped("no number", Severity::Warning, line.content, || {
            Description::new(format!(
                "{} gives no plain number",
                quoted_directive("Crawl-delay", value)
            ))
            .note("Parsers take only the seconds, as in `Crawl-delay: 10`.")
            .next_step("give only the seconds, as in `Crawl-delay: 10`")
        });
        return;
    }
    let ignoring = only_crawler(document, line)
        .filter(|it| matches!(it.operator, "Google" | "Yandex" | "Apple"));
    findings.add_grouped("delay", Severity::warning_if(ignoring.is_some()), line.content, || {
        let description = match ignoring {
            Some(Crawler { token, .. }) => {
                Description::new(format!("{token} ignores the `Crawl-delay` in its group"))
                    .next_step(SLOW_IT_ELSEWHERE)
            }
            None => Description::new("Google, Yandex and Apple ignore `Crawl-delay`"),
        };
        description.note("Bing and Anthropic say that they honour it.")
    });
}

/// The known crawler for which the line's group is, if it is for just one.
fn only_crawler(document: &Document<'_>, line: &SyntaxLine) -> Option<&'static Crawler> {
    let [agent] = document.policy.agents_of(document.policy.groups.get(line.group?)?) else {
        return None;
    };
    Crawler::by_token(str::from_utf8(agent.name).ok()?)
}
