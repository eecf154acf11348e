//! Tells code from prose about code, and from URLs that contain some.

use bstr::ByteSlice;
use regex::bytes::regex;

use crate::bytes::{first_line, from, is_break, starts_with_ignore_case, until};
use crate::document::free_text::uncommented;
use crate::script::{self, Mark, Power};
use crate::span::Span;

/// How many bytes beside a tag or a mark are read to tell code from prose.
pub const MAX_OPENING: usize = 256;

/// Whether a line, which may be a comment, reads as code.
pub fn is_code(line: &[u8]) -> bool {
    let code = uncommented(line);
    has_syntax(code)
        || matches!(code, [.., b'{' | b'}' | b';'] | [b'!', b'/', ..])
        || script::marks(code).any(|mark| mark.span.start == 0 || is_in_use(code, mark))
}

/// Whether what follows an opening tag is code, and not the rest of a sentence about the tag.
pub fn starts_as_code(inside: &[u8]) -> bool {
    let inside = until(inside, MAX_OPENING).trim_ascii_start();
    let inside = inside.strip_prefix(b"<!--").unwrap_or(inside);
    let inside = until(inside, inside.find_byte(b'<').unwrap_or(MAX_OPENING));
    let mut lines = inside.split(|&byte| is_break(byte)).map(uncommented);
    let Some(first) = lines.find(|line| !line.is_empty()) else { return false };
    let is_word = |word: &&[u8]| word.iter().all(u8::is_ascii_alphabetic);
    let is_prose = first.split(|&byte| byte == b' ').take(3).filter(is_word).count() == 3;
    let is_statement = regex!(r#"^[@/(!]|;$|=|;\?>|[;'"] \?>"#).is_match(first);
    !is_prose && (is_statement || has_syntax(first))
}

/// Whether the text uses a dangerous function or variable, where prose would only name it.
pub fn uses_power(code: &[u8]) -> bool {
    script::marks(code).any(|mark| mark.power.is_some() && is_in_use(code, mark))
}

/// Whether the code decodes hidden text, or takes commands from a request.
pub fn is_backdoor(code: &[u8]) -> bool {
    script::marks(code).any(|mark| {
        matches!(mark.power, Some(Power::Decodes | Power::TakesInput)) && is_in_use(code, mark)
    })
}

/// Whether there are so many calls and statements that it is code, whatever it does. Jokes are
/// shorter.
pub fn is_long(code: &[u8]) -> bool {
    const MANY: usize = 5;
    if memchr::memchr2_iter(b'(', b'[', code).nth(MANY - 1).is_none() {
        return false;
    }
    let calls = code.windows(3).filter(|three| {
        matches!(three, [b'a'..=b'z' | b']', b'(', _] | [b'a'..=b'z', b'a'..=b'z', b'['])
    });
    let statements = code
        .windows(3)
        .filter(|three| matches!(three, [_, b')' | b']', b';' | b'{' | b'}'] | [b')', b' ', b'{']));
    calls.count() >= MANY && statements.count() >= MANY
}

/// Whether a URL or a pattern goes on after this text, as in `Disallow: /search?q=<script>`.
pub fn ends_in_url_pattern(text: &[u8]) -> bool {
    let word = text.rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
    let is_rule = || text.to_ascii_lowercase().contains_str("allow");
    let is_path = word.starts_with(b"/") || (word.starts_with(b"*") && is_rule());
    is_path
        && matches!(word, [.., b'*' | b'=' | b'?' | b'&' | b'"' | b'\''] | [.., b'"' | b'\'', b'>'])
}

/// Whether a line has a call, a variable, or a statement that ends in a string.
fn has_syntax(line: &[u8]) -> bool {
    line.windows(3).any(|three| match three {
        // A plural, as in "file(s)".
        [_, b'(', b's'] | [b'(', b's', b')'] => false,
        [name, b'(', _] => name.is_ascii_alphanumeric() || b"_])".contains(name),
        [b'$', name, _] | [_, b'$', name] => name.is_ascii_alphabetic() || b"_{".contains(name),
        [_, b'"' | b'\'' | b')' | b']', b';'] | [b'=', b' ', b'"' | b'\'' | b'[' | b'{'] => true,
        _ => false,
    })
}

/// Whether the text around a mark puts it to use.
fn is_in_use(code: &[u8], mark: Mark) -> bool {
    let name = mark.span.of(code).to_ascii_lowercase();
    let before = Span::new(mark.span.start.saturating_sub(MAX_OPENING), mark.span.start).of(code);
    let after = first_line(until(from(code, mark.span.end), MAX_OPENING));
    let is_operand = before.trim_ascii_end().last().is_some_and(|byte| b"(=@+`{".contains(byte));
    match &name[..] {
        [.., b'('] => has_argument(after),
        [.., b'['] => is_operand || after.contains_str("]("),
        [b'|', ..] => regex!("(?i-u)(curl|wget|base64|echo|iwr) ").is_match(before),
        _ if name.starts_with(b"curl") || name.starts_with(b"wget") => {
            regex!(r"(?i-u)chmod |/tmp/|\$\(|; sh|&& sh").is_match(after)
        }
        b"/dev/tcp/" => before.find_byteset("<>").is_some(),
        _ if name.contains_str("/bin/") => before.ends_with(b"-e ") || after.starts_with(b" -"),
        b"powershell -" => starts_with_ignore_case(after, b"e") || after.contains_str(" -"),
        // An object, such as `document.cookie`, whose member is called or assigned to.
        _ => {
            let member = after.iter().take_while(|&&b| b == b'.' || b.is_ascii_alphabetic());
            let after = from(after, member.count());
            is_operand || after.starts_with(b"(") || after.trim_ascii_start().starts_with(b"=")
        }
    }
}

/// Whether a call is given something, unlike `eval()`, `eval(...)` and "our system(since 2019)".
fn has_argument(after: &[u8]) -> bool {
    let (argument, rest) = after.split_at(after.find_byte(b')').unwrap_or(after.len()));
    !matches!(argument, [] | [.., b'(' | b'.'] | b"s")
        && (rest.starts_with(b");") || argument.iter().any(|byte| b"\"'`$([".contains(byte)))
}
