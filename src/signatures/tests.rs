//! The built-in table against its own examples, and the prefilter against the patterns.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::load::BUILT_IN;
use super::table::Table;
use super::*;

/// The table with each `<random N>` filled in. It holds no string that is shaped like a token.
fn with_random_text() -> String {
    let mut pieces = BUILT_IN.split("<random ");
    let mut text = pieces.next().unwrap().to_owned();
    for (len, rest) in pieces.map(|piece| piece.split_once('>').unwrap()) {
        text.extend("7F3A9C1E5B8D2046".chars().cycle().take(len.parse().unwrap_or(0)));
        text += rest;
    }
    text
}

#[test]
fn each_built_in_signature_has_examples_and_passes_them() {
    let text = with_random_text();
    for entry in Table::parse(&text).unwrap().entries {
        for key in ["code", "severity", "in", "message", "match", "no-match"] {
            assert!(entry.fields.iter().any(|it| it.key == key), "{} lacks {key}", entry.id);
        }
    }
    let (checked, built_in) = (Signatures::parse(&text).unwrap(), Signatures::built_in());
    assert!(format!("{:?}", checked.indexes) == format!("{:?}", built_in.indexes));
}

#[test]
fn an_ordinary_file_reads_no_definition() {
    let indexes = Signatures::built_in().indexes.clone();
    let signatures = Signatures { indexes, definitions: OnceLock::new() };
    let comments = "# This file keeps crawlers out of parts of the site.\n# Directories\n# Files";
    let mut searcher = Searcher::new(&signatures);
    let texts = [
        (Place::Text, comments),
        (Place::Prose, comments),
        (Place::Disallow, "/wp-admin/"),
        (Place::Sitemap, "https://example.com/sitemap.xml"),
    ];
    for (place, text) in texts {
        searcher.search(place, text.as_bytes(), |found| panic!("{found:?}"));
    }
    assert!(signatures.definitions.get().is_none());
}

#[test]
fn a_fault_names_its_line() {
    for (text, fault) in [
        ("pattern = a", "line 1: an `[id]` must come first"),
        ("[a]\nhello", "line 2: expected `[id]` or `key = value`"),
        ("\n[a]\nmessage = b", "line 2: the signature has no `pattern`"),
        ("[a]\npattern = (a", "line 2: bad pattern: unclosed group"),
        ("[a]\npattern = a*", "line 2: bad pattern: the pattern matches empty text"),
        ("[a]\npattern = a\npattern = b", "line 3: `pattern` is given twice"),
        ("[a]\npattern = a\n[a]", "line 3: each signature needs an id of its own"),
        ("[a]\npattern = a\nseverity = high", "line 3: `high` is not one of `error`, `warning`"),
        ("[a]\npatern = a", "line 2: `patern` is not one of"),
        ("[a]\npattern = ab\nmatch = b", "line 3: `a` does not match this example"),
        ("[a]\npattern = ab\nno-match = abc", "line 3: `a` matches this example"),
    ] {
        let error = Signatures::parse(text).unwrap_err().to_string();
        assert!(error.starts_with(fault), "{error}");
    }
}

#[test]
fn unless_sees_only_the_value_where_there_is_one() {
    let table = r"[a]
pattern = key=(?<value>\w+)
with = login
unless = demo
match = demo login\nkey=abc
no-match = login\nkey=demo";
    assert_eq!(Signatures::parse(table).unwrap().definitions().signatures.len(), 1);
}

const PATTERN: &str =
    r"(\(\?i\))?(([abB.é@-]|\\b|\[ab\]|\((ab|b-a|é|\\bB)\|[ab]{0,3}\))[?+*]?){1,7}";

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(9309), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_prefilter_loses_no_match(
        pattern in PATTERN,
        texts in prop::collection::vec("[aabbABé@ -]{0,10}", 60),
    ) {
        let Ok(signatures) = Signatures::parse(&format!("[a]\npattern = {pattern}")) else {
            return Ok(());
        };
        for text in texts {
            let mut found = false;
            Searcher::new(&signatures).search(Place::Text, text.as_bytes(), |_| found = true);
            prop_assert_eq!(found, signatures.definitions().regex(0).is_match(text.as_bytes()), "{}", text);
        }
    }
}
