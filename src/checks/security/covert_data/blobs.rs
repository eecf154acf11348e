//! Long runs of base64 or hex that look random, and decode to no known file or text.

use bstr::ByteSlice;
use regex::bytes::regex;

use super::{Covert, Removal, as_text};
use crate::byte_set::ByteSet;
use crate::bytes::{from, is_blank, until};
use crate::document::free_text::uncommented;
use crate::document::{Document, FreeText, Place, View};
use crate::encoding::entropy;
use crate::span::Span;
use crate::{escape, words};

const DIGITS: ByteSet = ByteSet::ALPHANUMERIC.with(b"+/-_=");

/// The shortest line of a wrapped blob.
const MIN_LINE: usize = 32;
/// The digits of the longest hashes are fewer: 128 in hex, and 88 in base64.
const MIN_HEX: usize = 160;
const MIN_BASE64: usize = 120;
/// How much of a blob is measured.
const SAMPLE: usize = 4096;

pub(super) fn find(document: &Document<'_>, text: &FreeText<'_>, each: &mut impl FnMut(Covert)) {
    if text.span.len() < MIN_BASE64 {
        return;
    }
    let (bytes, mut at) = (text.up_to_end(), text.span.start);
    let run_at = |at: usize| Span::at(at, DIGITS.run_len(from(bytes, at)));
    while at < bytes.len() {
        let mut blob = run_at(at);
        blob.start -= text
            .get(Span::new(text.span.start, at))
            .iter()
            .rev()
            .take_while(|&&it| DIGITS.has(it))
            .count();
        while blob.len() >= MIN_LINE
            && let Some(line) = text.lines(Span::new(blob.end, text.span.end)).next()
            && line.start > blob.end
            && let digits = uncommented(text.get(line))
            && digits.iter().all(|&byte| DIGITS.has(byte))
            && (digits.len() >= MIN_LINE || digits.ends_with(b"="))
        {
            blob.end = line.end;
        }
        if blob.len() >= MIN_BASE64
            && is_random(text.get(blob))
            && !is_explained(document, text, blob)
        {
            let message =
                format!("{} of encoded data that is no known file", words::size(blob.len()));
            let span = text.with_comment_mark(blob);
            each(Covert { span, message, decoded: None, removal: Removal::Whole });
        }
        // Every line that is long enough holds one of these samples.
        at = blob.end + MIN_LINE;
    }
}

/// Finds a blob that is cut into the paths of rules.
pub(super) fn find_in_rules(document: &Document<'_>, each: &mut impl FnMut(Covert)) {
    /// Sites do list a few pages whose names are random.
    const MIN_TOTAL: usize = 480;
    const MIN_PIECE: usize = 60;
    let (mut first, mut rules, mut len) = (None, 0, 0);
    document.for_each_written_rule(|_, rule, path| {
        if path.len() < MIN_PIECE || path.find_byteset("?&*%").is_some() {
            return;
        }
        let pieces = path.split(|&byte| !DIGITS.has(byte));
        let longest = pieces.max_by_key(|piece| piece.len()).unwrap_or_default();
        let is_mixed = |pair: &&[u8]| pair[0].is_ascii_lowercase() != pair[1].is_ascii_lowercase();
        let switches = longest.windows(2).filter(is_mixed).count();
        if longest.len() >= MIN_PIECE && switches * 3 > longest.len() && entropy(longest) > 4.8 {
            (first, rules, len) = (first.or(Some(rule)), rules + 1, len + longest.len());
        }
    });
    if let Some(span) = first.filter(|_| len >= MIN_TOTAL) {
        let (size, rules) = (words::size(len), words::count(rules, "rule"));
        let message = format!("{size} of encoded data is spread over {rules}");
        each(Covert { span, message, decoded: None, removal: Removal::None });
    }
}

/// Finds a blob in place of a crawler's name.
pub(super) fn find_in_agents(document: &Document<'_>, each: &mut impl FnMut(Covert)) {
    for agent in document.policy.agents.iter().filter(|agent| agent.span.len() >= MIN_BASE64) {
        let mut words = agent.span.of(document.body).split(|&byte| !DIGITS.has(byte));
        if let Some(blob) = words.find(|word| word.len() >= MIN_BASE64 && is_random(word)) {
            let message =
                format!("{} of encoded data in a crawler's name", words::size(blob.len()));
            each(Covert { span: agent.span, message, decoded: None, removal: Removal::None });
        }
    }
}

/// Finds letters that are written as escapes, which only hides them.
pub(super) fn find_escapes(text: &FreeText<'_>, each: &mut impl FnMut(Covert)) {
    const MIN_ESCAPES: usize = 16;
    if memchr::memchr2_iter(b'%', b'\\', text.bytes()).nth(MIN_ESCAPES - 1).is_none() {
        return;
    }
    let escapes = regex!(r"(?i-u)(?:(?:%|\\x|\\u00)[2-7][0-9a-f]){16,}");
    for run in escapes.find_iter(text.bytes()) {
        let pieces = until(run.as_bytes(), SAMPLE).split(|byte| b"%\\".contains(byte));
        let bytes = pieces.filter_map(|it| {
            u8::from_str_radix(str::from_utf8(it.last_chunk::<2>()?).ok()?, 16).ok()
        });
        if let decoded @ Some(_) = as_text(bytes.collect()) {
            let span = text.with_comment_mark(Span::from(run.range()).shift(text.span.start));
            let message = "plain letters are written as escapes".to_owned();
            each(Covert { span, message, decoded, removal: Removal::Whole });
        }
    }
}

/// Finds base64 or hex of what is meant for a program. A riddle or a job advert has sentences.
pub(super) fn find_encoded_settings(view: &View<'_>, each: &mut impl FnMut(Covert)) {
    let (Place::Encoded(encoding), text) = (view.place, view.bytes) else { return };
    let settings = regex!(
        r#"(?ix-u) (?:\w=[^=]+[;&|,\n]\s*\w+){2}= | (?:"\w+"\s*:[^:]+){2} | \b\d{1,3}(?:\.\d{1,3}){3}\b
        | \.onion\b | ^\w+://\S+$"#
    );
    if settings.is_match(text) && !regex!(r"(?i-u)\bjobs?\b|career|hiring|youtu").is_match(text) {
        let message = format!("{encoding} hides settings or an address: {}", escape::quoted(text));
        let span = Span::at(0, text.len());
        each(Covert { span, message, decoded: None, removal: Removal::Whole });
    }
}

/// Random digits use their whole alphabet evenly, and art, slugs and rulers do not.
fn is_random(blob: &[u8]) -> bool {
    let digits: Vec<u8> =
        until(blob, SAMPLE).iter().copied().filter(|&it| DIGITS.has(it)).collect();
    let doubled = digits.windows(2).filter(|pair| pair[0] == pair[1]).count();
    let (min_len, min_bits) = match &digits {
        _ if digits.iter().all(u8::is_ascii_hexdigit) => (MIN_HEX, 3.7),
        // Base32.
        _ if !digits.iter().any(|byte| byte.is_ascii_lowercase() || *byte == b'-') => {
            (MIN_HEX, 4.6)
        }
        _ => (MIN_BASE64, 5.3),
    };
    digits.len() >= min_len && entropy(&digits) >= min_bits && doubled * 8 < digits.len()
}

/// Whether the words say what the data beside them is.
pub(super) fn has_label(words: &[u8]) -> bool {
    let label = regex!(
        r"(?ix-u) signature | public\x20key | certificate | ssh- | ecdsa- | dkim | verif | \bsha-?\d | md5
        | checksum | fingerprint | commit | donat | \bbtc\b"
    );
    label.is_match(words)
}

/// Whether it is a file or text that other checks read, part of a URL, or says what it is.
pub(super) fn is_explained(document: &Document<'_>, text: &FreeText<'_>, blob: Span) -> bool {
    let source = text.view.to_body(blob);
    let texts = document.inventory.encoded_texts();
    let next_text = texts.get(texts.partition_point(|(run, _)| run.span.end <= source.start));
    let before = text.get(Span::new(blob.start.saturating_sub(120), blob.start).clip(text.span));
    let word = before.rsplit(|&byte| is_blank(&[byte])).next().unwrap_or_default();
    document.inventory.holders(source.start + source.len() / 2).next().is_some()
        || next_text.is_some_and(|(run, _)| run.span.overlaps(source))
        || word.contains_str("://")
        || has_label(before)
}
