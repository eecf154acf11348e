//! EBCDIC, the encoding of IBM's mainframes.

use crate::bytes::until;
use crate::decode::input::Input;
use crate::decode::layer::{Family, Layer, Traits};
use crate::decode::line_counts::LineCounts;
use crate::decode::output::Output;
use crate::encoding::{CodePage, is_ebcdic_text, oddness};
use crate::span::Span;

static TRAITS: Traits = Traits {
    family: Family::Foreign,
    is_wrapper: true,
    undo: "write the text as UTF-8",
    remedy: "convert the file to UTF-8, or have the server translate it",
};

/// How many bytes the code page is chosen by.
const SAMPLE_LEN: usize = 64 << 10;

/// The places of these hold letters in the national code pages.
const VARIANT_SYMBOLS: &str = r"![\]^`{|}~";

pub(super) fn decode(input: Input<'_>) -> Option<Layer> {
    // A transfer may have added a line break in ASCII.
    let text = input.bytes.strip_suffix(b"\n").unwrap_or(input.bytes);
    let sample = until(text, SAMPLE_LEN);
    if !input.classes.invalid_utf8 || !sample.iter().all(|&byte| is_ebcdic_text(byte)) {
        return None;
    }
    let mut readings: Vec<Reading> =
        CodePage::ebcdic().map(|page| Reading::new(page, sample)).collect();
    readings.sort_by_key(|reading| reading.flaws);
    let (best, others) = readings.split_first()?;
    let is_rival = |other: &Reading| other.flaws == best.flaws && other.rules().ne(best.rules());

    let every_byte: Vec<u8> = (0..=u8::MAX).collect();
    let chars: Vec<char> = best.page.decode(&every_byte).chars().collect();
    let mut output = Output::new(input);
    for (at, &byte) in text.iter().enumerate() {
        output.replace_with_char(Span::at(at, 1), *chars.get(usize::from(byte))?);
    }
    let doubt = others
        .iter()
        .any(is_rival)
        .then_some("several of its code pages fit, and they give other paths");
    Some(
        output
            .finish(&TRAITS, "EBCDIC", format!("saved in EBCDIC ({})", best.page.name()))?
            .doubting(doubt),
    )
}

struct Reading {
    page: CodePage,
    text: String,
    /// Faulty lines, odd spots, and characters beyond ASCII: the less, the likelier.
    flaws: [usize; 3],
}

impl Reading {
    fn new(page: CodePage, bytes: &[u8]) -> Self {
        let text = page.decode(bytes);
        let flaws = [
            LineCounts::of(text.as_bytes()).faults,
            oddness(&text) + misplaced_symbols(&text),
            text.chars().filter(|c| !c.is_ascii()).count(),
        ];
        Self { page, text, flaws }
    }

    /// The lines without their comments.
    fn rules(&self) -> impl Iterator<Item = Option<&str>> {
        self.text.lines().map(|line| line.split('#').next())
    }
}

/// How many [variant symbols](VARIANT_SYMBOLS) stand inside a word, or lack their pair.
fn misplaced_symbols(text: &str) -> usize {
    let is_variant = |c: char| VARIANT_SYMBOLS.contains(c);
    let words = text.split(|c: char| !c.is_alphabetic() && !is_variant(c));
    let inside: usize =
        words.map(|word| word.trim_matches(is_variant).matches(is_variant).count()).sum();
    let unpaired = |opening: char, closing: char| {
        text.matches(opening).count().abs_diff(text.matches(closing).count())
    };
    inside + unpaired('{', '}') + unpaired('[', ']')
}
