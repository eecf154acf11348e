//! The models against verdicts recorded from the real parsers, and against the RFC's examples.

use crate::common::{cases, in_package, in_shared, items, text};
use robotscope::parser::{GOOGLE, Profile, RFC9309};
use robotscope::policy::{Policy, Verdict};

#[test]
fn every_recorded_verdict_of_the_installed_parsers() {
    assert_eq!(replay("tests/data/parser-cases.jsonl"), 1105);
}

#[test]
fn every_verdict_that_a_model_once_got_wrong() {
    assert_eq!(replay("tests/data/parser-regressions.jsonl"), 174);
}

/// Checks the verdicts in a file, and counts them.
fn replay(file: &str) -> usize {
    let (mut checked, mut wrong) = (0, Vec::new());
    for (case, body) in cases(&in_package(file)) {
        for query in items(&case, "queries") {
            let (agent, url) = (text(query, "agent"), text(query, "url"));
            for (parser, expected) in query["verdicts"].as_object().expect("verdicts") {
                let policy = Policy::parse(Profile::named(parser).expect("a parser"), &body);
                checked += 1;
                if policy.decide(agent, url).verdict.name() != expected {
                    wrong.push(format!(
                        "{}: {parser} says {expected} to {agent} {url}",
                        case["name"]
                    ));
                }
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
    checked
}

#[test]
#[ignore = "needs Google's test cases in ../shared"]
fn every_verdict_of_googles_own_tests() {
    let mut checked = 0;
    for (case, body) in cases(&in_shared("data/google-spec-cases.jsonl")) {
        for query in items(&case, "queries") {
            let policy = Policy::parse(&GOOGLE, &body);
            let verdict = policy.decide(text(query, "agent"), text(query, "url")).verdict;
            assert_eq!(verdict == Verdict::Allow, query["allowed"], "{}: {query}", case["name"]);
            checked += 1;
        }
    }
    assert_eq!(checked, 146);
}

#[test]
fn the_percent_encoding_examples_of_the_rfc() {
    for (rule, path) in [
        ("/foo/bar?baz=quz", "/foo/bar?baz=quz"),
        ("/foo/bar?baz=https://foo.bar", "/foo/bar?baz=https%3A%2F%2Ffoo.bar"),
        ("/foo/bar/ツ", "/foo/bar/%E3%83%84"),
        ("/foo/bar/%62%61%7A", "/foo/bar/baz"),
        ("/path/file-with-a-%2A.html", "/path/file-with-a-*.html"),
        ("/path/foo-%24", "/path/foo-$"),
    ] {
        let body = format!("User-agent: *\nDisallow: {rule}\n");
        let policy = Policy::parse(&RFC9309, body.as_bytes());
        assert_eq!(policy.decide("FooBot", path).verdict, Verdict::Disallow, "{rule}");
    }
}
