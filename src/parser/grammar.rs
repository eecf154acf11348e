//! The grammar of RFC 9309 §2.2, one line at a time.
//!
//! It also admits the other records of §2.2.4, and a path that starts with `*`, which the RFC's
//! own example in §5.1 uses (erratum 7995).

use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case, take_while1};
use nom::character::complete::{char, one_of, space0};
use nom::combinator::{eof, not, opt, recognize, verify};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use crate::byte_set::ByteSet;

pub(crate) const TOKEN_BYTES: ByteSet = ByteSet::LETTERS.with(b"-_");
/// `UTF8-char-noctl`, in text already known to be UTF-8. DEL is grammatical.
const PATH_BYTES: ByteSet = ByteSet::range(0, b' ').with(b"#").complement();
const VALUE_BYTES: ByteSet = PATH_BYTES.with(b" \t");
const COMMENT_BYTES: ByteSet = VALUE_BYTES.with(b"#");

type Parsed<'a> = IResult<&'a [u8], &'a [u8], ()>;

/// Whether the grammar admits this line, given without its ending.
pub fn admits(line: &[u8]) -> bool {
    let record = alt((start_group_line, rule, other_record));
    let is_utf8 = line.is_ascii() || str::from_utf8(line).is_ok();
    is_utf8 && (space0, alt((end_of_line, preceded(record, end_of_line)))).parse(line).is_ok()
}

/// Why the grammar refuses a line, as it goes on after "line 4".
pub fn why_refused(line: &[u8]) -> &'static str {
    let content = line.split(|&byte| byte == b'#').next().unwrap_or_default().trim_ascii();
    let key_length = TOKEN_BYTES.run_len(content);
    let (key, rest) = content.split_at(key_length);
    let is = |name: &str| key.eq_ignore_ascii_case(name.as_bytes());
    let value = rest.trim_ascii_start().strip_prefix(b":").map(<[u8]>::trim_ascii);
    match value {
        _ if COMMENT_BYTES.run_len(line) < line.len() => "has a control character",
        Some(b"") if is("user-agent") => "has no name after `User-agent`",
        Some(name) if is("user-agent") => match name.iter().find(|&&byte| !is_token_byte(byte)) {
            Some(b'0'..=b'9') => "has a digit in a crawler's name",
            Some(b' ' | b'\t') => "has a space in a crawler's name",
            Some(b'/') => "has a version after a crawler's name",
            _ => "has more than letters, `-` and `_` in a crawler's name",
        },
        Some([b'/' | b'*', ..]) if is("allow") || is("disallow") => "has a space in its path",
        Some(_) if is("allow") || is("disallow") => "has a path that does not start with `/`",
        None if ["user-agent", "allow", "disallow", "sitemap"].into_iter().any(is) => {
            "has no colon after its key"
        }
        _ => "is not a directive or a comment",
    }
}

/// Whether `name` is a product token: `*`, or letters, `-` and `_` (§2.2.1).
pub fn is_product_token(name: &[u8]) -> bool {
    (product_token, eof).parse(name).is_ok()
}

/// Whether a product token may hold this byte.
pub const fn is_token_byte(byte: u8) -> bool {
    TOKEN_BYTES.has(byte)
}

fn start_group_line(input: &[u8]) -> Parsed<'_> {
    recognize((tag_no_case("user-agent"), colon, product_token)).parse(input)
}

fn product_token(input: &[u8]) -> Parsed<'_> {
    alt((take_while1(is_token_byte), tag("*"))).parse(input)
}

fn rule(input: &[u8]) -> Parsed<'_> {
    let key = alt((tag_no_case("allow"), tag_no_case("disallow")));
    let path_pattern = (one_of("/*"), run_of(&PATH_BYTES));
    recognize((key, colon, opt(path_pattern))).parse(input)
}

fn other_record(input: &[u8]) -> Parsed<'_> {
    let name = take_while1(|byte: u8| is_token_byte(byte) || byte.is_ascii_digit());
    let key = verify(name, |key: &[u8]| {
        let is = |defined: &[u8]| key.eq_ignore_ascii_case(defined);
        key.first().is_some_and(u8::is_ascii_alphabetic)
            && !(is(b"user-agent") || is(b"allow") || is(b"disallow"))
    });
    let value = run_of(&VALUE_BYTES);
    // A bare URL is stray text, not a record called `https`.
    recognize((key, not(tag("://")), colon, value)).parse(input)
}

fn colon(input: &[u8]) -> Parsed<'_> {
    recognize((space0, char(':'), space0)).parse(input)
}

fn end_of_line(input: &[u8]) -> Parsed<'_> {
    let text = run_of(&COMMENT_BYTES);
    recognize((space0, opt((char('#'), text)), eof)).parse(input)
}

/// nom's `take_while`, many bytes at a time.
fn run_of(set: &'static ByteSet) -> impl Fn(&[u8]) -> Parsed<'_> {
    move |input| {
        let (run, rest) = input.split_at(set.run_len(input));
        Ok((rest, run))
    }
}

#[cfg(test)]
mod tests {
    use super::{admits, why_refused};

    #[test]
    fn admits_the_lines_of_the_rfc() {
        for line in [
            "",
            " \t# a comment # with\tall of it",
            "User-Agent: *",
            "user-agent : foo_bar-bot # us",
            "Disallow:",
            "Disallow: *.gif$",
            "Allow:/example/page.html",
            "Disallow: /foo/bar/ツ\x7f",
            "Sitemap: https://example.com/a b.xml",
        ] {
            assert!(admits(line.as_bytes()), "{line:?}");
        }
    }

    #[test]
    fn says_why_it_refuses() {
        for (line, reason) in [
            ("User-agent: MJ12bot", "has a digit in a crawler's name"),
            ("User-agent: Googlebot/2.1 # old", "has a version after a crawler's name"),
            ("User-agent: # nobody", "has no name after `User-agent`"),
            ("Disallow: /a b", "has a space in its path"),
            ("Disallow: admin", "has a path that does not start with `/`"),
            ("Disallow /admin", "has no colon after its key"),
            ("# bell \x07", "has a control character"),
            ("<p>Tides", "is not a directive or a comment"),
        ] {
            assert_eq!(why_refused(line.as_bytes()), reason, "{line:?}");
        }
    }

    #[test]
    fn refuses_the_rest() {
        for line in [
            &b"\xef\xbb\xbfUser-agent: *"[..],
            b"User-agent: MJ12bot",
            b"User-agent: two words",
            b"User-agent:",
            b"Disallow: /a b",
            b"Disallow: admin",
            b"Disallow /admin",
            b"# caf\xe9",
            b"# bell \x07",
            b"https://example.com/sitemap.xml",
            b"Tides come and go",
        ] {
            assert!(!admits(line), "{:?}", line.escape_ascii());
        }
    }
}
