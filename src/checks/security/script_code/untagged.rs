//! Code with no tags around it, which only its syntax tells from a remark about code.

use std::mem;

use memchr::memchr;

use super::{OPENING, describe, is_in_pattern};
use crate::checks::security::codes::SCRIPT_CODE;
use crate::checks::security::passage::{Passage, is_comment, mentions, uncommented};
use crate::checks::security::server_error;
use crate::checks::{Confidence, Results, Severity};
use crate::encoding::text::{first_line, from, opens_directive, opens_with, until};
use crate::script::{self, Mark, Power};
use crate::span::Span;

/// This many calls and statements are code, whatever they do. Jokes are shorter.
const MANY: usize = 5;

/// Reports each run of lines in `area` that reads as code and either does something or is long.
pub(super) fn check(passage: &Passage<'_>, area: Span, findings: &mut Results) {
    let mut follows_frame = false;
    let mut is_code = |span: Span| {
        let line = span.of(passage.text);
        // A stack trace quotes calls, and Python's has source lines under its frames.
        let is_quoted = mem::replace(&mut follows_frame, server_error::is_trace(line));
        let is_rule = is_in_pattern(passage.lead(span.start)) || is_commented_rule(line);
        let is_spared = is_quoted || follows_frame || is_rule || passage.is_in_page(span);
        !is_spared
            && is_code_line(line)
            && !is_only_quoted(passage, span)
            && !server_error::is_message(line)
    };
    let mut lines = passage.lines(area).map(|line| (line, is_code(line))).peekable();
    while let Some((mut span, _)) = lines.find(|&(_, is_code)| is_code) {
        while let Some((line, _)) = lines.next_if(|&(_, is_code)| is_code) {
            span.end = line.end;
        }
        let span = passage.without_directives(span);
        let code = span.of(passage.text);
        let (severity, confidence) = match is_armed(code) {
            true if remark_before(passage, span).is_some() && !hides_or_obeys(code) => {
                (Severity::Warning, Confidence::Possible)
            }
            true => (Severity::Error, Confidence::Likely),
            false if is_long(code) => (Severity::Warning, Confidence::Possible),
            false => continue,
        };
        findings.add(&SCRIPT_CODE, severity, span, || {
            describe("code", is_comment(code), uncommented(code)).confidence(confidence)
        });
    }
}

/// Where the code on these lines starts, if the words of a comment lead up to it.
fn remark_before(passage: &Passage<'_>, lines: Span) -> Option<usize> {
    let first = script::marks(lines.of(passage.text)).next()?;
    Some(lines.start + first.span.start).filter(|&start| passage.is_in_remark(start))
}

/// A remark may quote a call or a hostile URL. No words excuse a backdoor or a pipe to a shell.
fn is_only_quoted(passage: &Passage<'_>, line: Span) -> bool {
    let code = line.of(passage.text);
    let pipes = || script::marks(code).any(|mark| mark.span.of(code).starts_with(b"|"));
    remark_before(passage, line).is_some_and(|start| {
        is_in_pattern(passage.lead(start)) || !(hides_or_obeys(code) || pipes())
    })
}

/// Whether the code decodes hidden text, or takes orders from a request.
fn hides_or_obeys(code: &[u8]) -> bool {
    script::marks(code).any(|mark| {
        matches!(mark.power, Some(Power::Decodes | Power::TakesInput)) && is_in_use(code, mark)
    })
}

/// Whether a line has a call, a variable, or a statement that ends in a string.
pub(super) fn has_syntax(line: &[u8]) -> bool {
    line.windows(3).any(|three| match three {
        [_, b'(', b's'] | [b'(', b's', b')'] => false,
        [name, b'(', _] => name.is_ascii_alphanumeric() || b"_])".contains(name),
        [b'$', name, _] | [_, b'$', name] => name.is_ascii_alphabetic() || b"_{".contains(name),
        [_, b'"' | b'\'' | b')' | b']', b';'] | [b'=', b' ', b'"' | b'\'' | b'[' | b'{'] => true,
        _ => false,
    })
}

pub(super) fn is_code_line(line: &[u8]) -> bool {
    let code = uncommented(line);
    has_syntax(code)
        || matches!(code, [.., b'{' | b'}' | b';'] | [b'!', b'/', ..])
        || script::marks(code).any(|mark| mark.span.start == 0 || is_in_use(code, mark))
}

/// Whether the text puts a power to use, where a remark would only name it.
pub(super) fn is_armed(code: &[u8]) -> bool {
    let mut marks = script::marks(code).filter(|mark| mark.power.is_some());
    marks.any(|mark| is_in_use(code, mark))
}

fn is_in_use(code: &[u8], mark: Mark) -> bool {
    let (name, after) = (mark.span.of(code), first_line(until(from(code, mark.span.end), OPENING)));
    let before = Span::new(mark.span.start.saturating_sub(OPENING), mark.span.start).of(code);
    let is_operand = before.trim_ascii_end().last().is_some_and(|byte| b"(=@+`{".contains(byte));
    match name {
        [.., b'('] => has_argument(after),
        [.., b'['] => is_operand || mentions(after, "]("),
        [b'|', ..] => mentions(before, "curl |wget |base64 |echo |iwr "),
        _ if mentions(name, "curl|wget") => mentions(after, "chmod |/tmp/|$(|; sh|&& sh"),
        _ if mentions(name, "/dev/tcp") => mentions(before, "<|>"),
        _ if mentions(name, "/bin/") => before.ends_with(b"-e ") || after.starts_with(b" -"),
        _ if mentions(name, "powershell") => opens_with(after, b"e") || mentions(after, " -"),
        _ => {
            let member = after.iter().take_while(|&&b| b == b'.' || b.is_ascii_alphabetic());
            let after = from(after, member.count());
            is_operand || after.starts_with(b"(") || after.trim_ascii_start().starts_with(b"=")
        }
    }
}

/// Whether a call is given something, unlike `eval()`, `eval(...)` and "our system(since 2019)".
fn has_argument(after: &[u8]) -> bool {
    let (argument, rest) = after.split_at(memchr(b')', after).unwrap_or(after.len()));
    !matches!(argument, [] | [.., b'(' | b'.'] | b"s")
        && (rest.starts_with(b");") || argument.iter().any(|byte| b"\"'`$([".contains(byte)))
}

fn is_commented_rule(line: &[u8]) -> bool {
    let line = uncommented(line);
    opens_directive(line) && line.split(|&byte| byte == b' ').count() <= 2
}

fn is_long(code: &[u8]) -> bool {
    let count =
        |test: fn(&[u8]) -> bool| code.windows(3).filter(|three| test(three)).take(MANY).count();
    count(|three| matches!(three, [b'a'..=b'z' | b']', b'(', _] | [b'a'..=b'z', b'a'..=b'z', b'[']))
        == MANY
        && count(|three| matches!(three, [_, b')' | b']', b';' | b'{' | b'}'] | [b')', b' ', b'{']))
            == MANY
}
