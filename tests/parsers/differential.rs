//! The models against the real libraries, on real files and on generated hostile ones.
//!
//! `ROBOTSCOPE_DIFFERENTIAL=full` runs the counts that `docs/parsers.md` reports.

use crate::common::oracle::{self, Oracle};
use crate::hostile::{Dice, Query, is_full};
use base64::prelude::*;
use robotscope::jobs::compare::compare;
use robotscope::parser::{Profile, REAL_PARSERS, URLLIB, URLLIB_LEGACY, WGET};
use robotscope::policy::Policy;
use serde_json::json;

const QUERIES_PER_FILE: usize = 12;

struct Case {
    name: String,
    body: Vec<u8>,
    queries: Vec<Query>,
}

impl Case {
    fn new(name: String, body: Vec<u8>, dice: &mut Dice) -> Self {
        let queries = dice.queries(&body, QUERIES_PER_FILE);
        Self { name, body, queries }
    }
}

/// Each mismatch, as a line for `tests/data/parser-regressions.jsonl`.
fn mismatches<'c>(profile: &'static Profile, cases: impl Iterator<Item = &'c Case>) -> Vec<String> {
    let mut library = Oracle::start(profile);
    let (mut files, mut verdicts, mut wrong) = (0, 0, Vec::new());
    for Case { name, body, queries } in cases {
        let policy = Policy::parse(profile, body);
        for ((agent, path), real) in queries.iter().zip(library.ask(body, queries)) {
            let url = oracle::url(path);
            if policy.decide(agent, &url).verdict != real {
                let query = json!({ "agent": agent, "url": url, "verdicts": { profile.name: real.name() } });
                let body = BASE64_STANDARD.encode(body);
                wrong.push(
                    json!({ "name": name, "body_b64": body, "queries": [query] }).to_string(),
                );
            }
        }
        (files, verdicts) = (files + 1, verdicts + queries.len());
    }
    println!("{}: {} of {verdicts} verdicts on {files} files differ", profile.name, wrong.len());
    wrong
}

fn assert_none(mut wrong: Vec<String>) {
    wrong.sort_by_key(String::len);
    let shortest = wrong.iter().take(40).cloned().collect::<Vec<_>>().join("\n");
    assert!(wrong.is_empty(), "{} mismatches; the shortest:\n{shortest}", wrong.len());
}

/// Wget takes a whole crawl for each file, so it gets only one case in `wget_step`.
fn assert_agreement(cases: &[Case], wget_step: usize) {
    let of = |profile: &'static Profile| {
        mismatches(profile, cases.iter().step_by(if *profile == WGET { wget_step } else { 1 }))
    };
    assert_none(oracle::installed().flat_map(of).collect());
}

/// The verdicts that `compare` prints are the models', and the models' are the libraries'.
fn assert_witnesses_confirmed(cases: Vec<Case>, wget_step: usize) {
    let witnesses = |Case { name, body, .. }| {
        let found = compare(&body, None).disagreements;
        let queries: Vec<_> = found.iter().map(|d| (d.agent.clone(), d.url.clone())).collect();
        for (profile, policy) in REAL_PARSERS.map(|p| (p, Policy::parse(p, &body))) {
            for found in &found {
                let verdict = policy.decide(&found.agent, &oracle::url(&found.url)).verdict;
                assert!(found.verdicts.contains(&(profile, verdict)), "{name}: {found:?}");
            }
        }
        (!queries.is_empty()).then_some(Case { name, body, queries })
    };
    assert_agreement(&cases.into_iter().filter_map(witnesses).collect::<Vec<_>>(), wget_step);
}

#[test]
#[ignore = "needs the real parsers"]
fn hostile_files_and_their_witnesses() {
    let case = |seed| {
        let mut dice = Dice::new(seed);
        Case::new(format!("seed {seed}"), dice.file(), &mut dice)
    };
    let cases: Vec<_> = (0..if is_full() { 20_000 } else { 5_000 }).map(case).collect();
    assert_agreement(&cases, 20);
    assert_witnesses_confirmed(cases, 20);
}

#[test]
#[ignore = "needs the real parsers and a corpus"]
fn real_files_and_their_witnesses() {
    let files = crate::common::corpus().into_iter().zip(0..).step_by(if is_full() { 1 } else { 3 });
    let case = |((name, body), seed)| Case::new(name, body, &mut Dice::new(seed));
    let (cases, wget_step) = (files.map(case).collect::<Vec<_>>(), if is_full() { 1 } else { 10 });
    assert_agreement(&cases, wget_step);
    assert_witnesses_confirmed(cases, wget_step);
}

/// A numeral that passes a parser's guard makes it raise when a digit that `int` refuses follows.
#[test]
#[ignore = "needs both versions of Python"]
fn every_numeral_in_crawl_delay() {
    let endings = ["\x1f/1".to_owned(), "/1".to_owned()];
    let case = |numeral, ending| Case {
        name: format!("{numeral:?}"),
        body: format!("User-agent: *\nRequest-rate: {numeral}{ending}\n").into_bytes(),
        queries: vec![("FooBot".to_owned(), "/".to_owned())],
    };
    let numerals = (char::MIN..=char::MAX).filter(|c| c.is_numeric());
    let cases: Vec<_> = numerals.flat_map(|c| endings.iter().map(move |e| case(c, e))).collect();
    assert_none([&URLLIB, &URLLIB_LEGACY].map(|python| mismatches(python, cases.iter())).concat());
}
