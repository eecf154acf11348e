//! The likely code page of text that is not UTF-8.

use std::collections::BTreeSet;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::code_page::CodePage;
use super::oddness::{first_script, oddness};

/// With one odd spot for this many bytes beyond ASCII, a reading is garbled.
const BYTES_PER_ODD_SPOT: usize = 8;

/// The detector's statistics can be trusted from this many different words beyond ASCII, or from
/// this many letters in them.
const FAIR_WORDS: usize = 3;
const FAIR_LETTERS: usize = 10;

/// The domains of countries that sites anywhere use.
const GENERIC_DOMAINS: [&str; 12] =
    ["ai", "cc", "co", "fm", "gg", "io", "ly", "me", "pw", "to", "tv", "ws"];

/// What a file and its site say about the code page.
#[derive(Clone, Copy, Debug)]
pub struct Evidence<'a> {
    /// Some of the lines that are not UTF-8.
    pub lines: &'a [u8],
    /// The site's host name.
    pub host: Option<&'a str>,
    /// What the rest of the file spells in UTF-8, perhaps by percent-encoding it.
    pub utf8_text: &'a str,
}

/// A code page, and whether another could be the right one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guess {
    /// The likeliest.
    pub page: CodePage,
    /// Whether the evidence is too little to rule out the others.
    pub is_weak: bool,
}

struct Reading {
    page: CodePage,
    text: String,
    oddness: usize,
}

impl Guess {
    /// There is always an answer, so rule out wide text and noise first.
    pub fn of(evidence: Evidence<'_>) -> Self {
        let read = |page: CodePage| {
            let text = page.decode(evidence.lines);
            Reading { page, oddness: oddness(&text), text }
        };
        let detected = read(detect(evidence.lines, evidence.host));
        let others: Vec<Reading> = CodePage::extending_ascii().map(read).collect();
        let all = || std::iter::once(&detected).chain(&others);
        if let Some(known) = all().find(|it| shares_a_word(&it.text, evidence.utf8_text)) {
            return Self { page: known.page, is_weak: false };
        }

        // The detector knows the frequencies of letters, but not every code page.
        let high_bytes = evidence.lines.iter().filter(|byte| !byte.is_ascii()).count();
        let is_garbled = |reading: &Reading| reading.oddness * BYTES_PER_ODD_SPOT > high_bytes;
        let is_candidate = |reading: &&Reading| {
            is_garbled(&detected) || first_script(&reading.text) == first_script(&detected.text)
        };
        let best = all().filter(is_candidate).min_by_key(|it| it.oddness).unwrap_or(&detected);

        let has_rival = all().any(|it| it.oddness <= best.oddness && it.text != best.text);
        let is_settled = if best.text == detected.text {
            !has_rival || has_enough_words(&best.text) || is_usual_in_country(best, evidence)
        } else {
            !has_rival && is_garbled(&detected)
        };
        Self { page: best.page, is_weak: is_garbled(best) || !is_settled }
    }
}

fn detect(lines: &[u8], host: Option<&str>) -> CodePage {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(lines, false);
    CodePage::web(detector.guess(country(host), Utf8Detection::Deny))
}

/// The top-level domain, if it says where the site is. The detector panics on one that is not in
/// lower-case ASCII.
fn country(host: Option<&str>) -> Option<&[u8]> {
    let domain =
        host?.rsplit('.').next().filter(|domain| !GENERIC_DOMAINS.contains(domain))?.as_bytes();
    let is_lower_case = domain.iter().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
    (is_lower_case && EncodingDetector::tld_may_affect_guess(Some(domain))).then_some(domain)
}

/// Whether the usual code page of the site's country gives the same text.
fn is_usual_in_country(reading: &Reading, evidence: Evidence<'_>) -> bool {
    country(evidence.host).is_some()
        && detect(b"", evidence.host).decode(evidence.lines) == reading.text
}

fn has_enough_words(text: &str) -> bool {
    let words: BTreeSet<&str> = words_beyond_ascii(text).collect();
    let letters = words.iter().flat_map(|word| word.chars()).filter(|c| !c.is_ascii());
    words.len() >= FAIR_WORDS || letters.count() >= FAIR_LETTERS
}

fn words_beyond_ascii(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_ascii())
}

/// Whether a word of the reading, with a letter beyond ASCII, is also in `known`.
fn shares_a_word(reading: &str, known: &str) -> bool {
    words_beyond_ascii(reading).any(|word| word.chars().count() > 1 && known.contains(word))
}
