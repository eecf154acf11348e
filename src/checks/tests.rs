//! What must not change the findings: the order of the checks, a short cut, or a comment.

use std::path::Path;

use base64::prelude::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::limits::Limits;
use crate::parser::{GOOGLE, SIZE_LIMIT};

fn files_in(folder: &Path) -> Vec<Vec<u8>> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.filter(|path| path.is_file()).map(|path| std::fs::read(path).unwrap()).collect()
}

fn samples() -> Vec<Vec<u8>> {
    let folders = ["samples", "tests/data/field-cases", "tests/data/command-cases"];
    folders
        .iter()
        .flat_map(|it| files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join(it)))
        .collect()
}

fn excerpt(body: &[u8]) -> String {
    crate::escape::excerpt(body, 300).to_string()
}

fn assert_order_is_irrelevant(body: &[u8], rng: &mut fastrand::Rng) {
    let document = Document::new(body, None, Limits::default());
    let mut shuffled: Vec<_> = all().collect();
    rng.shuffle(&mut shuffled);
    let (usual, other) = (run(&document), run_in_order(&document, &check::causes_first(shuffled)));
    assert_eq!((usual.kept, usual.tallies), (other.kept, other.tallies), "{}", excerpt(body));
}

fn assert_short_cuts_are_irrelevant(body: &[u8]) {
    let facts = |document: &Document<'_>| {
        let Results { kept, tallies, truncated, .. } = run(document);
        let rules: Vec<_> =
            document.policy.rules.iter().map(|it| (it.span, it.pattern.to_vec())).collect();
        let directives: Vec<_> =
            document.lost_directives().map(|it| (it.span, it.status)).collect();
        let first_grammar_error = document.first_grammar_error.map(|line| line.span);
        (
            kept,
            tallies,
            truncated,
            rules,
            directives,
            first_grammar_error,
            document.regions.clone(),
            document.past_limit,
        )
    };
    let fast = Document::new(body, None, Limits::default());
    assert_eq!(facts(&fast), facts(&Document::without_short_cuts(body)), "{}", excerpt(body));
}

/// Files with foreign bytes are left out: a comment would change those.
fn assert_comments_are_irrelevant(body: &[u8]) {
    let labels = |body: &[u8]| {
        let document = Document::new(body, None, Limits::default());
        let mut numbers = document.line_numbers();
        let label = |it: &Finding| {
            (it.code.name, it.severity, it.span.map(|span| numbers.at(span.start)), it.repeats)
        };
        let is_text = document.regions.iter().all(|region| region.kind.is_text());
        is_text.then(|| run(&document).kept.iter().map(label).collect::<Vec<_>>())
    };
    let mut commented = Vec::new();
    for line in GOOGLE.lines(body) {
        commented.extend(line.span.of(body));
        let is_directive =
            line.record.is_some_and(|it| it.is_well_spelt(body)) && line.cut.is_none();
        if is_directive && line.comment_start.is_none() && line.span.of(body).is_ascii() {
            commented.extend(b" # a remark");
        }
        commented.extend(&body[line.span.end..line.next_start()]);
    }
    if let Some(plain) = labels(body).filter(|_| commented.len() < SIZE_LIMIT - 12_000) {
        assert_eq!(Some(plain), labels(&commented), "{}", excerpt(body));
    }
}

fn assert_all(bodies: &[Vec<u8>]) {
    assert!(!bodies.is_empty());
    let mut rng = fastrand::Rng::with_seed(9309);
    for body in bodies {
        assert_order_is_irrelevant(body, &mut rng);
        assert_short_cuts_are_irrelevant(body);
        assert_comments_are_irrelevant(body);
    }
}

#[test]
fn samples_have_the_same_findings_in_every_way() {
    assert_all(&samples());
}

#[test]
fn injections_have_the_same_findings_without_the_prefilter() {
    let cases = include_str!("../../tests/data/injection-cases.jsonl").lines();
    for case in cases.map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()) {
        let body = BASE64_STANDARD.decode(case["body_b64"].as_str().unwrap()).unwrap();
        assert_short_cuts_are_irrelevant(&body);
    }
}

#[test]
#[ignore = "needs the real files that ROBOTSCOPE_CORPUS names"]
fn real_files_have_the_same_findings_in_every_way() {
    assert_all(&files_in(Path::new(&std::env::var_os("ROBOTSCOPE_CORPUS").unwrap())));
}

const DIRECTIVES: &str = "(User-agent: (\\*|all|Googlebot|[a-z]{1,3})\n\
    ((Disallow|Allow): [/*]([a-c/*$.,?=&'()!@;~_\\[\\]0-9-]|%2F|BACKUP|\\.git|pdf|--){0,6}\n|\
    Sitemap: https?://(undefined|localhost|a\\.example)/[a-c,.]{0,3}\n|Crawl-delay: 1\n|\n){0,4}){1,3}";

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(9309), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn directives_have_the_same_findings_in_every_way(body in DIRECTIVES) {
        assert_all(&[body.into_bytes()]);
    }
}

#[test]
fn a_code_supersedes_only_known_codes_that_run_after_it() {
    let ordered = check::causes_first(all().collect());
    for (index, check) in ordered.iter().enumerate() {
        for name in check.supersedes {
            let runs_later = ordered[index + 1..].iter().any(|other| other.code.name == *name);
            assert!(runs_later, "{} supersedes {name}", check.code.name);
        }
    }
}
