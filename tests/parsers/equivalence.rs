//! The equivalence proof, against brute force on a small alphabet.

use std::sync::LazyLock;

use proptest::prelude::*;
use robotscope::parser::{GOOGLE, Profile, WGET};
use robotscope::policy::Policy;
use robotscope::policy::equivalence::{Differences, compare, with_origin};
use robotscope::policy::witness::Budget;

fn file(rules: &[impl AsRef<str>]) -> String {
    rules.iter().fold("User-agent: *\n".to_owned(), |file, rule| file + rule.as_ref() + "\n")
}

fn differences(profile: &'static Profile, old: &str, new: &str) -> Differences {
    let [old, new] = [old, new].map(|body| Policy::parse(profile, body.as_bytes()));
    compare(&old.select("*"), &new.select("*"), &mut Budget::new(100_000_000))
}

fn witnesses(old: &[&str], new: &[&str]) -> Vec<String> {
    let found = differences(&GOOGLE, &file(old), &file(new));
    assert!(found.complete);
    found.witnesses
}

#[test]
fn an_anchor_matters() {
    assert_eq!(witnesses(&["Disallow: /a"], &["Disallow: /a$"]), ["/aZ"]);
}

#[test]
fn finds_a_change_that_only_two_rules_together_show() {
    let old = ["Disallow: /*a", "Allow: /*b*a"];
    assert_eq!(witnesses(&old, &[old[0], old[1], "Allow: /*b"]), ["/ZaZb"]);
}

#[test]
fn a_star_changes_precedence_though_not_what_matches() {
    assert!(witnesses(&["Disallow: /a"], &["Disallow: /a*"]).is_empty());
    assert_eq!(witnesses(&["Disallow: /a", "Allow: /a"], &["Disallow: /a*", "Allow: /a"]), ["/a"]);
}

#[test]
fn an_index_page_opens_its_directory() {
    let found = witnesses(&["Disallow: /d"], &["Disallow: /d", "Allow: /d/index.html"]);
    assert!(found.contains(&"/d/index.html".to_owned()), "{found:?}");
    let spelt_out = ["Disallow: /d", "Allow: /d/index.htm", "Allow: /d/$"];
    assert!(witnesses(&spelt_out[..2], &spelt_out).is_empty());
    let starred = ["Disallow: /d", "Allow: /d/*index.htm"];
    assert!(witnesses(&spelt_out[..2], &starred).contains(&"/d/".to_owned()));
}

#[test]
fn rules_that_decide_nothing_are_no_change() {
    let idle = ["Disallow: /a", "Disallow: /a/b", "Disallow: admin", "Allow: /c", "Allow: /"];
    assert!(witnesses(&idle[..1], &idle).is_empty());
    assert!(witnesses(&["Disallow: /é"], &["Disallow: /%c3%a9"]).is_empty());
    assert!(witnesses(&["Disallow: *"], &["Disallow: /"]).is_empty());
}

#[test]
fn decides_files_that_use_every_character() {
    let every: String = ('!'..='~').filter(|&c| c != '#').collect();
    let rule = format!("Disallow: /{every}");
    assert_eq!(witnesses(&[&rule, "Disallow: /a$"], &[&rule, "Disallow: /a"]), ["/a*"]);
}

#[test]
fn says_so_at_the_bound() {
    let [a, b] = ["*a", "*b"].map(|part| part.repeat(30));
    let old = [format!("Disallow: /{a}"), format!("Allow: /{a}***")];
    let new = [old[0].clone(), old[1].clone(), format!("Allow: /{b}*")];
    let found = differences(&GOOGLE, &file(&old), &file(&new));
    assert_eq!(found, Differences { witnesses: Vec::new(), complete: false });
}

/// Every path of up to five characters after the slash. No rule holds a `c`.
static PATHS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let mut paths = vec!["/".to_owned()];
    for index in 0..341 {
        let longer = ["a", "/", "$", "c"].map(|next| format!("{}{next}", paths[index]));
        paths.extend(longer);
    }
    paths
});

fn agrees_with_brute_force(profile: &'static Profile, old: &str, new: &str) {
    let found = differences(profile, old, new);
    let policies = [old, new].map(|body| Policy::parse(profile, body.as_bytes()));
    let [before, after] = policies.each_ref().map(|policy| policy.select("*"));
    let differs = |path: &String| {
        let url = with_origin(path);
        before.decide(&url).verdict != after.decide(&url).verdict
    };
    assert!(found.complete && found.witnesses.iter().all(differs));
    if found.witnesses.is_empty() {
        assert_eq!(PATHS.iter().find(|path| differs(path)), None, "\n{old}\n{new}");
    }
}

fn rules(count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<String>> {
    prop::collection::vec("(Allow|Disallow): [//*a][a/$**]{0,3}", count)
}

proptest! {
    #![proptest_config(crate::common::seeded(600))]

    #[test]
    fn longest_match_is_decided(kept in rules(0..6), gone in rules(0..2), added in rules(0..3)) {
        let (old, new) = ([&kept[..], &gone].concat(), [added, kept].concat());
        agrees_with_brute_force(&GOOGLE, &file(&old), &file(&new));
    }
}

proptest! {
    #![proptest_config(crate::common::seeded(100))]

    #[test]
    fn first_match_is_decided(head in rules(0..3), tail in rules(0..3), added in rules(0..2)) {
        let (old, new) = ([&head[..], &tail].concat(), [tail, added, head].concat());
        agrees_with_brute_force(&WGET, &file(&old), &file(&new));
    }
}
