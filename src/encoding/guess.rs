//! The likely code page of text that is not UTF-8.

use bstr::ByteSlice;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::code_page::CodePage;
use super::oddness::{first_script, oddness};

/// With one odd spot for this many bytes beyond ASCII, a reading is garbled.
const BYTES_PER_ODD_SPOT: usize = 8;

/// From this many bytes beyond ASCII, the detector's statistics can be trusted.
const FAIR_EVIDENCE: usize = 16;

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
        let detected = read(detect(evidence));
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
        let is_detected = best.text == detected.text
            && (high_bytes >= FAIR_EVIDENCE || has_prose(evidence.lines) || has_country(evidence));
        Self { page: best.page, is_weak: is_garbled(best) || (has_rival && !is_detected) }
    }
}

fn detect(evidence: Evidence<'_>) -> CodePage {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(evidence.lines, false);
    CodePage::web(detector.guess(top_level_domain(evidence), Utf8Detection::Deny))
}

/// The detector panics on a domain that is not in lower-case ASCII.
fn top_level_domain(evidence: Evidence<'_>) -> Option<&[u8]> {
    let domain = evidence.host?.rsplit('.').next()?.as_bytes();
    domain.iter().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()).then_some(domain)
}

fn has_country(evidence: Evidence<'_>) -> bool {
    EncodingDetector::tld_may_affect_guess(top_level_domain(evidence))
}

/// Whether a comment of several words is among the lines.
fn has_prose(lines: &[u8]) -> bool {
    let mut comments = lines.lines().filter_map(|line| line.split_once_str("#"));
    comments.any(|(_, text)| !text.is_ascii() && text.fields_with(char::is_whitespace).count() >= 3)
}

/// Whether a word of the reading, with a letter beyond ASCII, is also in `known`.
fn shares_a_word(reading: &str, known: &str) -> bool {
    let mut words = reading.split(|c: char| !c.is_alphabetic());
    words.any(|word| !word.is_ascii() && word.chars().count() > 1 && known.contains(word))
}
