//! The `syntax` and `policy` families, and directives in text and markup.

mod groups;
mod lines;
mod markup;
mod policy;
mod values;

use proptest::prelude::*;
use robotscope::analyze;
use robotscope::checks::Finding;
use robotscope::jobs::suggest::Suggester;

fn label(finding: &Finding) -> String {
    format!("{} {}", finding.severity.name(), finding.code.name)
}

/// Each case is a body, all its findings as `severity code`, and a phrase from the first of them.
/// A case must come out the same with either line ending.
#[track_caller]
fn assert_cases(cases: &[(&str, &str, &str)]) {
    assert_cases_after("", cases);
}

/// The same, for lines in a group for `*`.
#[track_caller]
fn assert_lines(cases: &[(&str, &str, &str)]) {
    assert_cases_after("User-agent: *\n", cases);
}

#[track_caller]
fn assert_cases_after(head: &str, cases: &[(&str, &str, &str)]) {
    let mut failures = Vec::new();
    for (lines, expected, phrase) in cases {
        let body = format!("{head}{lines}");
        for body in [format!("{body}\n").replace('\n', "\r\n"), body] {
            let report = analyze(body.as_bytes(), None);
            let findings = &report.findings;
            let found = findings.iter().map(label).collect::<Vec<_>>().join(", ");
            let words = findings.first().map(|it| {
                let fixes = Suggester::new(&report).fixes(it);
                let titles: Vec<_> = fixes.iter().map(|fix| fix.title).collect();
                format!("{} {} {}", it.message, it.notes.join(" "), titles.join(" "))
            });
            let words = words.unwrap_or_default();
            if found != *expected || !words.contains(phrase) {
                failures.push(format!(
                    "{body:?}\n  wanted {expected}: {phrase}\n  found {found}: {words}"
                ));
                break;
            }
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn a_repeated_fault_is_one_finding_that_lists_its_lines() {
    assert_lines(&[
        ("Noindex: /a\nNoindex: /b", "warning unsupported-directive", "Line 3 has the same fault."),
        (
            "Disallow: a/\nDisallow: b/\nDisallow: c/\nDisallow: /d\nDisallow: e/",
            "error invalid-path",
            "3 more lines have the same fault: 3-4, 6.",
        ),
    ]);
}

#[test]
#[ignore = "needs the real files that ROBOTSCOPE_CORPUS names"]
fn real_faults_are_found_first() {
    let corpus = crate::common::corpus();
    for (name, expected) in [
        ("www.hermes.com", "error html-page"),
        ("www.wacom.com", "error run-together"),
        ("bitbucket.org", "error merged-group"),
        ("www.freeimages.com", "error overridden-rule"),
        ("www.nifty.org", "error invalid-path"),
    ] {
        let (_, body) = corpus.iter().find(|(file, _)| file == name).expect(name);
        assert_eq!(analyze(body, None).findings.first().map(label).as_deref(), Some(expected));
    }
}

const PIECES: &[&str] = &[
    "User-agent",
    "Disallow",
    "Allow",
    "Sitemap",
    "Crawl-delay",
    "Disalow",
    ":",
    ": ",
    " ",
    "\n",
    "\n",
    "\r",
    "/",
    "*",
    "$",
    "#",
    "a",
    "é",
    "“",
    "\u{a0}",
    "\0",
    "http://",
    ".",
    ",",
    "\\",
    "(",
    "<pre>",
    "</pre>",
    "<html>",
    "<!--",
    "-->",
    "<br>",
    "/* ",
    "*/",
    "```",
    "example:",
];

proptest! {
    #![proptest_config(crate::common::seeded(3000))]

    #[test]
    fn any_mixture_gives_findings_within_the_body(
        pieces in prop::collection::vec(prop::sample::select(PIECES), 0..24),
        head in prop::sample::select(&["", "User-agent: *\nDisallow: ", "User-agent: ", "Sitemap: "][..]),
    ) {
        let body = format!("{head}{}", pieces.concat());
        for finding in analyze(body.as_bytes(), None).findings {
            prop_assert!(finding.span.is_none_or(|span| span.start <= span.end && span.end <= body.len()));
            prop_assert!(!finding.message.contains(char::is_control), "{:?}", finding.message);
        }
    }
}
