//! UTF-8 that was read in a code page and saved again, so that `ü` became `Ã¼`.

use std::cmp::Reverse;

use crate::bytes::is_comment;
use crate::decode::input::{Input, non_ascii_words};
use crate::decode::layer::{Family, Layer, Traits};
use crate::decode::output::Output;
use crate::encoding::{CodePage, oddness};
use crate::parser::LINE_LIMIT;
use crate::span::Span;

static TRAITS: Traits = Traits {
    family: Family::Mojibake,
    is_wrapper: false,
    undo: "restore the garbled characters",
    remedy: "open and save the file as UTF-8 in every tool that handles it",
};

/// How many lines the code page is chosen by.
const SAMPLED_LINES: usize = 32;

/// Real writing of so many characters beyond ASCII is next to never other real writing in disguise.
const LONG_TEXT: usize = 3;

pub(super) fn decode(input: Input<'_>) -> Option<Layer> {
    let bytes = input.bytes;
    if !input.classes.non_ascii || input.classes.invalid_utf8 {
        return None;
    }
    let lines = input.non_ascii_lines();
    let lines = lines.filter(|line| line.len() <= LINE_LIMIT && !line.of(bytes).is_ascii());
    let text_of = |span: Span| str::from_utf8(span.of(bytes)).unwrap_or_default();
    let sample: Vec<_> = lines.clone().take(SAMPLED_LINES).map(text_of).collect();
    let pages = sample.first().map(|_| likeliest_pages(&sample))?;
    let page = *pages.first()?;

    let (mut output, mut has_garbled_rule) = (Output::new(input), false);
    for line in lines {
        let text = text_of(line);
        if undo(page, text).is_none_or(|meant| oddness(&meant) > oddness(text)) {
            has_garbled_rule |= !is_comment(text.as_bytes()) && oddness(text) > 0;
            continue;
        }
        for word in non_ascii_words(bytes, line) {
            output.replace(word, page.encode(text_of(word))?);
        }
    }
    let mut rules = sample.iter().filter(|line| !is_comment(line.as_bytes()));
    let doubt = if has_garbled_rule {
        Some("some characters were lost, so a line stays garbled")
    } else {
        let has_rival =
            rules.any(|line| pages.iter().any(|&other| undo(other, line) != undo(page, line)));
        // The code pages of Windows are by far the commonest.
        (has_rival && !page.name().starts_with("windows-"))
            .then_some("several code pages fit, and they give other paths")
    };
    let cause = format!("read as {} and saved again", page.name());
    Some(output.finish(&TRAITS, "mojibake", cause)?.doubting(doubt))
}

/// The code pages in which the most lines are evidently garbled UTF-8, and the least odd.
fn likeliest_pages(lines: &[&str]) -> Vec<CodePage> {
    let is_garbled = |page, line: &str| {
        undo(page, line).is_some_and(|meant| {
            let is_long = line.chars().filter(|c| !c.is_ascii()).count() >= LONG_TEXT;
            // A garbled byte order mark on its own is no layer.
            !meant.split('\u{feff}').all(str::is_ascii)
                && oddness(&meant) < oddness(line) + usize::from(is_long)
        })
    };
    let score = |page: CodePage| {
        // Encoding in two-byte code pages is slow, and the first line tells.
        if !page.is_single_byte() && !is_garbled(page, lines.first()?) {
            return None;
        }
        let garbled: Vec<&str> =
            lines.iter().copied().filter(|line| is_garbled(page, line)).collect();
        let meant: String = garbled.iter().filter_map(|line| undo(page, line)).collect();
        (!garbled.is_empty()).then(|| (Reverse(garbled.len()), oddness(&meant)))
    };
    let scores: Vec<_> =
        CodePage::extending_ascii().filter_map(|page| Some((score(page)?, page))).collect();
    let best = scores.iter().map(|(score, _)| *score).min();
    scores.into_iter().filter(|(score, _)| Some(*score) == best).map(|(_, page)| page).collect()
}

/// What `text` said before it was read in this code page, if it can have been.
fn undo(page: CodePage, text: &str) -> Option<String> {
    let (mut meant, mut copied) = (String::new(), 0);
    // Real writing fails at its first word.
    for word in non_ascii_words(text.as_bytes(), Span::at(0, text.len())) {
        let bytes = page.encode(text.get(word.start..word.end)?)?;
        let restored = str::from_utf8(&bytes).ok()?;
        meant.extend([text.get(copied..word.start)?, restored]);
        copied = word.end;
    }
    Some(meant + text.get(copied..)?)
}
