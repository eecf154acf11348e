//! Recognises the lines that a program prints about its own failure.
//!
//! People write "Warning:" too. A diagnostic also says where: a source file and a line.

use std::borrow::Cow;

use bstr::ByteSlice;
use memchr::memchr_iter;

use super::free_text::uncommented;
use crate::byte_set::{ByteSet, find_sequence};
use crate::bytes::{from, is_comment, starts_with_ignore_case, until};
use crate::finder::Words;

/// The length of the shortest error message.
pub const MIN_MESSAGE: usize = 10;
/// How much of a line is read.
const MAX_LINE: usize = 4096;

/// The words that say that something failed, in lower case.
pub const LABELS: &[&str] = &[
    "warning",
    "error",
    "notice",
    "deprecated",
    "exception",
    "strict standards",
    "failed",
    "can't ",
    "died",
];
const SOURCE_EXTENSIONS: &[&str] = &[
    "php", "phtml", "inc", "module", "py", "rb", "erb", "pl", "pm", "cgi", "java", "jsp", "kt",
    "cs", "vb", "asp", "aspx", "cfm", "js", "mjs", "ts", "go", "rs", "lua",
];
/// What only a runtime or a database says, in lower case.
pub const SIGNATURES: &[&str] = &[
    "traceback (most recent call",
    "stack trace:",
    "sqlstate[",
    "[odbc ",
    "wordpress database error",
    "error in your sql syntax",
    "error establishing a database",
    "error '800",
    "server error in '",
    "in unknown on line",
    "access denied for user '",
    "liquid error",
    "exception in thread",
    "a php error was encountered",
    "panic: runtime error",
    "goroutine 1 [",
    "error: enoent",
];

/// Whether the line says that something failed.
pub fn is_message(line: &[u8]) -> bool {
    if line.len() < MIN_MESSAGE || starts_with_ignore_case(line, b"<script") {
        return false;
    }
    if is_comment(line) {
        return is_message_in_comment(line);
    }
    let text = without_tags(line);
    (source_file(&text).is_some() && (has_label(&text) || has_perls_form(&text)))
        || has_signature(&text)
        || names_exception(&text)
}

fn has_perls_form(text: &[u8]) -> bool {
    let lower = text.to_ascii_lowercase();
    lower.contains_str(" at /") && lower.contains_str(" line ")
}

fn has_signature(text: &[u8]) -> bool {
    static WORDS: Words = Words::new(SIGNATURES);
    WORDS.any_in(text)
}

/// People write about errors too, so a comment must have the exact form of one: a label, a colon
/// and an absolute path.
fn is_message_in_comment(line: &[u8]) -> bool {
    let Some(colon) = line.find_byte(b':') else { return false };
    let label = until(line, colon);
    let names_source = || {
        let text = without_tags(line);
        matches!(source_file(&text), Some([b'/', ..] | [_, b':', ..])) && !is_cross_reference(&text)
    };
    (has_label(&without_tags(label)) && names_source())
        || starts_with_ignore_case(uncommented(line), b"Traceback (most recent call last):")
}

pub fn has_label(text: &[u8]) -> bool {
    static WORDS: Words = Words::new(LABELS);
    WORDS.any_in(text)
}

/// Whether a person points to a file, as in "see routes.php line 40".
fn is_cross_reference(text: &[u8]) -> bool {
    text.to_ascii_lowercase().contains_str(" see ")
}

/// Whether the text starts with the likes of `java.io.IOException` or `TypeError:`.
pub fn names_exception(text: &[u8]) -> bool {
    let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"._\\".contains(byte);
    let text = text.strip_prefix(b"[").unwrap_or(text);
    let (name, rest) = text.split_at(text.iter().take_while(is_name).count());
    let class = name.rsplit(|byte| b".\\".contains(byte)).next().unwrap_or_default();
    let stem = class.strip_suffix(b"Exception").or_else(|| class.strip_suffix(b"Error"));
    // `.PageError {` and `div.FormError,` are selectors in a style sheet.
    let is_selector =
        name.starts_with(b".") || matches!(rest.trim_ascii(), [b'{' | b',', ..] | [.., b'{']);
    matches!(stem, Some([b'A'..=b'Z', ..]))
        && !is_selector
        && (class.len() < name.len() || rest.starts_with(b": ") || rest.starts_with(b" ("))
}

/// The first source file in `text` that a line number follows.
pub fn source_file(text: &[u8]) -> Option<&[u8]> {
    let up_to_extension = memchr_iter(b'.', text).find_map(|dot| {
        let letters = from(text, dot + 1).iter().take(6).take_while(|b| b.is_ascii_alphabetic());
        let extension = until(from(text, dot + 1), letters.count());
        let (before, after) = text.split_at_checked(dot + 1 + extension.len())?;
        let before_number = until(after, until(after, 12).iter().position(u8::is_ascii_digit)?);
        let has_line = matches!(before_number, b":" | b"(") || before_number.ends_with(b"line ");
        let is_source = |known: &&str| extension.eq_ignore_ascii_case(known.as_bytes());
        (has_line && SOURCE_EXTENSIONS.iter().any(is_source)).then_some(before)
    })?;
    let path = up_to_extension.rsplit(|byte| b" \t\"'(".contains(byte)).next()?;
    (!starts_with_ignore_case(path, b"http")).then_some(path)
}

/// Whether the line is one frame of a stack trace.
pub fn is_stack_frame(line: &[u8]) -> bool {
    let text = without_tags(line);
    match &text[..] {
        [b'#', b'0'..=b'9', ..] => {
            ["{main}", "): ", "[internal"].iter().any(|part| text.contains_str(part))
        }
        _ if starts_with_ignore_case(uncommented(&text), b"at ") => {
            (text.ends_with(b")") && text.contains(&b'(')) || source_file(&text).is_some()
        }
        _ => source_file(&text).is_some() && !is_cross_reference(&text),
    }
}

/// The start of a line as a browser would show it.
pub fn without_tags(line: &[u8]) -> Cow<'_, [u8]> {
    const ANGLE: ByteSet = ByteSet::of(b"<");
    const SPACE: ByteSet = ByteSet::of(b" ");
    let line = until(line, MAX_LINE).trim_ascii();
    if ANGLE.find(line).is_none() && find_sequence(line, [&SPACE, &SPACE]).is_none() {
        return line.into();
    }
    let mut pieces = line.split(|&byte| byte == b'<');
    let mut text = pieces.next().unwrap_or_default().to_vec();
    for piece in pieces {
        text.extend(from(piece, memchr::memchr(b'>', piece).map_or(0, |end| end + 1)));
    }
    text.dedup_by(|a, b| *a == b' ' && *b == b' ');
    text.trim_ascii().to_vec().into()
}
