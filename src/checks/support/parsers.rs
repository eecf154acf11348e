//! Which parsers accept a line, found by giving it to each of them.

use super::group_verdicts::example_url;
use crate::document::syntax::{Mistyped, SyntaxLine};
use crate::parser::{GOOGLE, Key, LineKind, PROFILES, Profile};
use crate::policy::{Policy, Verdict};
use crate::words;

/// Whether Google reads a mistyped line as it was meant.
pub fn google_reads(body: &[u8], line: &SyntaxLine, mistyped: Mistyped) -> bool {
    reads(&GOOGLE, line.content.of(body), mistyped.key, mistyped.value.of(body))
}

/// Sentences on which parsers read a mistyped line as it was meant, and on what follows from that.
pub fn who_reads(body: &[u8], line: &SyntaxLine, mistyped: Mistyped) -> Vec<String> {
    let (content, key, value) = (line.content.of(body), mistyped.key, mistyped.value.of(body));
    let has_no_path = key.is_rule() && !matches!(value, [] | [b'/' | b'*', ..]);
    let mut sentences = Vec::new();
    if key != Key::Other && !has_no_path {
        sentences.push(where_it_works(|profile| reads(profile, content, key, value)));
    }
    if key == Key::UserAgent && GOOGLE.lines(content).all(|line| line.key().is_none()) {
        sentences.push(after_lost_agent(line).to_owned());
    }
    sentences
}

/// A sentence on which parsers apply the path `written` to what the path `meant` matches.
pub fn who_matches(written: &str, meant: &str) -> String {
    let file = format!("User-agent: *\nDisallow: {written}\n");
    let url = example_url(meant.as_bytes()).unwrap_or_default();
    where_it_works(|profile| {
        let policy = Policy::parse(profile, file.as_bytes());
        policy.select_group(0).decide(&url).verdict == Verdict::Disallow
    })
}

/// A sentence on what follows when a `User-agent` on this line is lost.
pub const fn after_lost_agent(line: &SyntaxLine) -> &'static str {
    match line.group {
        Some(_) => "The rules after it go to the group above.",
        None => "The rules after it are in no group, so crawlers drop them.",
    }
}

/// Whether the parser reads `line` as this key and value.
fn reads(profile: &'static Profile, line: &[u8], key: Key, value: &[u8]) -> bool {
    let read = profile.lines(line).next().filter(|line| line.kind != LineKind::OffGrammar);
    let record = read.and_then(|line| line.record);
    record.is_some_and(|record| record.key == key && record.value.of(line) == value)
}

fn where_it_works(works: impl Fn(&'static Profile) -> bool) -> String {
    let (working, failing): (Vec<_>, Vec<_>) =
        PROFILES.into_iter().partition(|profile| works(profile));
    let names = |profiles: Vec<&Profile>| words::list(profiles.iter().map(|profile| profile.name));
    if working.is_empty() {
        "It works in no parser.".to_owned()
    } else if failing.is_empty() {
        "It still works in every parser.".to_owned()
    } else {
        format!("It works in {}, but not in {}.", names(working), names(failing))
    }
}
