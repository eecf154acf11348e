//! A file whose line breaks were removed or turned into spaces, as a minifier or a one-line form
//! field does.

use bstr::ByteSlice;
use memchr::{memchr_iter, memrchr};

use crate::bytes::{
    closing_key, first_line, from, is_blank, is_comment, line_start, starts_with_directive, until,
};
use crate::decode::input::{Input, trim};
use crate::decode::layer::{Family, Layer, Traits};
use crate::decode::output::Output;
use crate::keys::KNOWN_KEYS;
use crate::parser::grammar::is_token_byte;
use crate::parser::{GOOGLE, Key, SIZE_LIMIT, buried_records, key_offsets};
use crate::span::Span;

static TRAITS: Traits = Traits {
    family: Family::LineBreaks,
    is_wrapper: false,
    undo: "put each directive on a line of its own",
    remedy: "keep the file out of the minifier, template or form field that joins its lines",
};

/// No key is longer.
const MAX_KEY_LEN: usize = 32;

pub(super) fn decode(input: Input<'_>) -> Option<Layer> {
    let (bytes, line) = (input.bytes, joined_line(input)?);
    let mut starts: Vec<usize> =
        key_offsets(bytes, line).chain(other_key_offsets(bytes, line)).collect();
    starts.sort_unstable();
    starts.dedup();

    starts.retain(|&start| start > line.start);
    // A shell without quotes, or PHP's `stripslashes`, leaves the `n` of each `\n`.
    let has_stray_n = starts.iter().all(|&start| until(bytes, start).ends_with(b"n"));

    let (mut output, mut previous, mut follows_comment) = (Output::new(input), line.start, false);
    for start in starts {
        let piece = trim(bytes, Span::new(previous, start));
        let comment = memrchr(b'#', piece.of(bytes)).map(|at| from(piece.of(bytes), at + 1));
        follows_comment |= comment.is_some();
        // Straight after a `#`, a directive is switched off.
        if !comment.is_some_and(is_blank) {
            output.replace(Span::new(piece.end - usize::from(has_stray_n), start), "\n");
        }
        previous = start;
    }
    let layer = output.finish(&TRAITS, "lost line breaks", "joined into one line")?;
    let doubt = if follows_comment {
        Some("nothing shows where a comment ended, so a directive after it may be part of it")
    } else if has_stray_n {
        Some("each line ends in `n`, which may be all that is left of `\\n`")
    } else {
        has_words_after_path(layer.text())
            .then_some("a path is followed by words that may have had a line of their own")
    };
    Some(layer.doubting(doubt))
}

/// The line that makes up most of the text, if it holds a whole group.
fn joined_line(input: Input<'_>) -> Option<Span> {
    let (bytes, all) = (input.bytes, input.trimmed());
    let start = line_start(bytes, all.start.midpoint(all.end)).max(all.start);
    let line = Span::at(start, first_line(from(bytes, start)).len());
    let text = line.of(bytes);
    let has = |test: fn(Key) -> bool| buried_records(bytes, line).any(|record| test(record.key));
    let is_joined = line.len() * 2 > all.len()
        && line.len() <= SIZE_LIMIT
        && !input.classes.control
        && !text.contains_str("</")
        && (starts_with_directive(text) || (is_comment(text) && line.len() >= all.len()))
        && has(Key::is_rule)
        && has(|key| key == Key::UserAgent);
    is_joined.then_some(line)
}

/// Where the keys start that are too common as words for [`key_offsets`], such as `Host`, and those
/// that nobody knows.
fn other_key_offsets(bytes: &[u8], line: Span) -> impl Iterator<Item = usize> {
    let text = line.of(bytes);
    memchr_iter(b':', text).filter_map(move |colon| {
        let (before, after) = (until(text, colon), from(text, colon + 1));
        let word_len =
            before.iter().rev().take(MAX_KEY_LEN).take_while(|&&byte| is_token_byte(byte)).count();
        let (lead, word) = before.split_at(colon - word_len);
        let known = KNOWN_KEYS
            .iter()
            .find(|it| !it.is_distinctive && word.ends_with(it.spelling.as_bytes()));
        // After another key, a word is its value, glued to the next key.
        let stands_alone = lead.last().is_some_and(u8::is_ascii_whitespace)
            && !lead.trim_ascii_end().ends_with(b":")
            && closing_key(before).is_none();
        let len = if stands_alone && word.len() > 2 && !after.starts_with(b"//") {
            word.len()
        } else {
            known.filter(|_| after.starts_with(b" "))?.spelling.len()
        };
        Some(line.start + colon - len)
    })
}

fn has_words_after_path(text: &[u8]) -> bool {
    let mut records = GOOGLE.lines(text).filter_map(|line| line.record);
    records.any(|record| record.key.is_rule() && record.value.of(text).contains(&b' '))
}
