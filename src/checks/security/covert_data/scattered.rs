//! Opaque data in any alphabet, which may be cut into pieces that are each too short to notice.

use bstr::ByteSlice;

use super::blobs::{has_label, is_explained};
use crate::bytes::until;
use crate::checks::{Confidence, Description, Findings, Severity};
use crate::document::{Document, FreeText, Place};
use crate::edit;
use crate::encoding::entropy;
use crate::span::Span;
use crate::words;

/// A shorter word may be random by chance.
const MIN_WORD: usize = 16;
/// How many numbers make a line a list of bytes.
const MIN_NUMBERS: usize = 16;
/// A build's id and two hashes are less than this.
const MIN_TOTAL: usize = 176;
/// Less will do on this many lines.
const SEVERAL_LINES: usize = 3;
/// How much of a line is measured.
const SAMPLE: usize = 1024;
/// How many lines one fix removes. `fix` goes on until none is left.
const MAX_LINES: usize = 1 << 15;

/// The lines of the body that hold opaque data.
#[derive(Default)]
pub(super) struct Pieces {
    lines: Vec<Span>,
    count: usize,
    len: usize,
}

impl Pieces {
    pub fn add(&mut self, document: &Document<'_>, text: &FreeText<'_>) {
        if text.view.place != Place::Body {
            return;
        }
        let mut is_labelled = None;
        for line in text.lines(text.span).filter(|&line| !text.is_in_page(line)) {
            let len = opaque_len(until(text.get(line), SAMPLE));
            if len == 0 || *is_labelled.get_or_insert_with(|| has_label(text.bytes())) {
                continue;
            }
            if !is_explained(document, text, line) {
                (self.count, self.len) = (self.count + 1, self.len + len);
                self.lines.extend((self.count <= MAX_LINES).then(|| text.view.to_body(line)));
            }
        }
    }

    pub fn report(self, document: &Document<'_>, findings: &mut Findings<'_>) {
        let min_len = if self.count >= SEVERAL_LINES { MIN_TOTAL / 2 } else { MIN_TOTAL };
        let Some(&first) = self.lines.first().filter(|_| self.len >= min_len) else { return };
        let description = || {
            let lines = words::count(self.count, "line");
            Description::new(format!("opaque data that is no known file, on {lines}"))
                .confidence(Confidence::Possible)
        };
        findings.add(Severity::Warning, first, description).fixes(|| {
            let runs = Span::coalesce(self.lines.clone(), |gap| gap.len() <= "\r\n".len());
            edit::remove_all(document, runs, "remove the hidden data")
        });
        findings.explain(self.lines);
    }
}

/// How many bytes of a line are random words or a list of numbers.
fn opaque_len(line: &[u8]) -> usize {
    // Prose has hardly any digits, and every alphabet for data has some.
    if line.iter().filter(|byte| byte.is_ascii_digit()).count() < 2 {
        return 0;
    }
    let fields = line.split(|byte| b" ,;:\\%".contains(byte));
    if fields.filter(|field| is_byte(field)).count() >= MIN_NUMBERS.max(line.len() / 12) {
        return line.len();
    }
    let random = line.split(|&byte| byte == b' ').filter(|word| is_random_word(word));
    Some(random.map(<[u8]>::len).sum()).filter(|len| len * 2 >= line.len()).unwrap_or(0)
}

/// Whether it is one byte in decimal or hex. Binary is left to jokes for robots.
fn is_byte(field: &[u8]) -> bool {
    match field.strip_prefix(b"0x").or(field.strip_prefix(b"x")).unwrap_or(field) {
        [high, low] => high.is_ascii_hexdigit() && low.is_ascii_hexdigit(),
        digits @ [_, _, _] => digits.iter().all(u8::is_ascii_digit) && digits <= b"255".as_slice(),
        _ => false,
    }
}

/// A random word often switches between digits, capitals and small letters. Art repeats its
/// letters, and a URL, a path and a UUID have their own reasons to look so.
fn is_random_word(word: &[u8]) -> bool {
    let class = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_lowercase());
    let switches = || word.array_windows().filter(|&&[a, b]| class(a) != class(b)).count();
    let is_commit = || word.len() == 40 && word.iter().all(u8::is_ascii_hexdigit);
    let doubled = || word.array_windows().filter(|[a, b]| a == b).count();
    let alphanumeric = || word.iter().filter(|byte| byte.is_ascii_alphanumeric()).count();
    let is_address =
        || word.contains_str("://") || word.trim_start_with(|c| c == '#').starts_with(b"/");
    word.len() >= MIN_WORD
        && word.is_ascii()
        && switches() * 3 > word.len()
        && alphanumeric() * 5 > word.len() * 3
        && word.find_iter("-").count() * 10 < word.len()
        && doubled() * 6 < word.len()
        && !is_address()
        && !is_commit()
        && entropy(word) > 3.0
}
