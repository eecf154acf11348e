//! The index against trying every rule.

use proptest::prelude::*;
use robotscope::parser::{GOOGLE, PROFILES};
use robotscope::policy::{Circumstances, Policy, Verdict, Visit};

fn body(rules: &[(bool, String)]) -> String {
    let line = |(allows, path): &(bool, String)| {
        [if *allows { "Allow: " } else { "Disallow: " }, path, "\n"].concat()
    };
    format!("User-agent: *\n{}", rules.iter().map(line).collect::<String>())
}

proptest! {
    #![proptest_config(crate::common::seeded(400))]

    #[test]
    fn every_parser_names_the_same_rule(
        rules in prop::collection::vec((any::<bool>(), "/?([ab/*$]|\\*|abab|/index.html){0,5}"), 0..24),
        paths in prop::collection::vec("/([ab/*$]|abab){0,6}", 16),
    ) {
        let body = body(&rules);
        for profile in PROFILES {
            let policy = Policy::parse(profile, body.as_bytes());
            let selection = policy.select("FooBot");
            let matcher = selection.index();
            for path in &paths {
                let (fast, slow) = (matcher.decide(path), selection.decide(path));
                prop_assert_eq!(fast.verdict, slow.verdict);
                prop_assert_eq!(fast.rule().map(std::ptr::from_ref), slow.rule().map(std::ptr::from_ref));
            }
        }
    }
}

#[test]
fn a_visit_answers_alike_before_and_after_it_indexes() {
    let policy = Policy::parse(&GOOGLE, b"User-agent: *\nDisallow: /*7\nAllow: /*77$\n");
    let visit = Visit::new(&policy, "FooBot", Circumstances::default());
    for path in (0..1000).map(|n| format!("/{n}")) {
        let is_closed = path.contains('7') && !path.ends_with("77");
        assert_eq!(visit.ask(&path).unwrap().verdict == Verdict::Disallow, is_closed, "{path}");
    }
}

#[test]
fn a_file_of_stars_that_share_every_literal() {
    let rules: Vec<_> =
        (1..600).map(|stars| (false, format!("/{}b", "*a".repeat(stars)))).collect();
    let body = body(&rules);
    let policy = Policy::parse(&GOOGLE, body.as_bytes());
    let matcher = policy.select("FooBot").index();
    assert_eq!(matcher.decide(&format!("/{}", "a".repeat(2000))).line(), None);
    assert_eq!(matcher.decide(&format!("/{}b", "a".repeat(300))).line(), Some(301));
}
