//! The `security` findings: attacks in many words and shapes, and the harmless text that looks like
//! them. In a case, `⟦` and `⟧` mark the span that is expected.

mod agent_instructions;
mod code;
mod injections;
mod places;
mod values;

use robotscope::analyze;
use robotscope::checks::{Family, Finding, Severity};

const RULES: &str = "User-agent: *\nDisallow: /vault\n";

fn findings(body: impl AsRef<[u8]>) -> Vec<Finding> {
    let mut found = analyze(body.as_ref(), None).findings;
    found.retain(|finding| finding.code.family == Family::Security);
    found
}

fn words(body: &str) -> String {
    let all = findings(body).into_iter().flat_map(|f| [f.message].into_iter().chain(f.notes));
    all.collect::<Vec<_>>().join("\n")
}

/// The case between rules, as it is and as Windows would save it.
fn bodies(case: &str) -> [String; 2] {
    let body = format!("{RULES}{case}\nDisallow: /end\n");
    [format!("\u{feff}{}\r\n", body.replace('\n', "\r\n")), body]
}

/// Checks that each case gives findings of this code and severity alone, on the marked bytes or
/// else on all of it.
#[track_caller]
fn assert_found(code: &str, severity: Severity, cases: &[impl AsRef<str>]) {
    let mark =
        |case: &str| if case.contains('⟦') { case.to_owned() } else { format!("⟦{case}⟧") };
    let wrong = cases.iter().filter_map(|case| {
        bodies(&mark(case.as_ref())).into_iter().find_map(|marked| {
            let body = marked.replace(['⟦', '⟧'], "");
            let expected = marked.split('⟦').skip(1).filter_map(|rest| rest.split('⟧').next());
            let expected = expected.map(|text| (code, severity, text));
            let found = findings(&body);
            let found = found.iter().map(|finding| {
                let span = finding.span.expect("a span");
                (finding.code.name, finding.severity, &body[span.start..span.end])
            });
            found
                .clone()
                .ne(expected)
                .then(|| format!("{:?}\n  gave {:?}\n", case.as_ref(), found.collect::<Vec<_>>()))
        })
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[track_caller]
fn assert_harmless(cases: &[&str]) {
    let said = cases.iter().flat_map(|case| bodies(case)).map(|body| words(&body));
    let alarms: Vec<String> = said.filter(|words| !words.is_empty()).collect();
    assert!(alarms.is_empty(), "{}", alarms.join("\n"));
}

#[track_caller]
fn assert_says(case: &str, phrase: &str) {
    let words = words(&bodies(case)[1]);
    assert!(words.contains(phrase), "{phrase:?} is not in {words:?}");
}
