//! RTF: one group in braces, which ends where they balance.

use nom::bytes::complete::tag;
use nom::character::complete::usize as number;

use super::{Format, Kind, Magic};
use crate::payload::Role;
use crate::payload::read::{self, ENDLESS, require};
use crate::payload::walk::{Frame, Walk};

pub static RTF: Format = Format {
    article: "an",
    noun: "RTF document",
    media_type: "application/rtf",
    magics: &[Magic::text(br"{\rtf")],
    ..Format::new("rtf", Kind::Document, walk)
};

fn walk(walk: &mut Walk) -> Option<()> {
    let start = read::until(walk.input, 512);
    let version = read::from(start, 5).trim_ascii_start();
    require(matches!(version, [b'1', b'\\' | b'{' | b' ' | b'\r' | b'\n', ..]))?;
    let has = |word: &[u8]| memchr::memmem::find(start, word).is_some();
    let has_fonts = has(br"{\fonttbl");
    require(has_fonts || has(br"\ansi") || has(br"\deff") || has(br"\mac") || has(br"\pc"))?;
    let len = group_len(walk.input);
    walk.spend(len.unwrap_or(walk.input.len()));
    // A comment may quote a small RTF file, but only within one line.
    let has_lines = |len| memchr::memchr2(b'\n', b'\r', read::until(walk.input, len)).is_some();
    require(has_fonts || len.is_some_and(|len| has_lines(len) || has(br"\par")))?;
    walk.prove();
    walk.chunk(Frame::new(1, len.map_or(ENDLESS, |len| len - 1), 0), Role::Metadata, "text")
        .map(drop)
}

fn group_len(input: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (1, 1_usize);
    while depth > 0 {
        at += memchr::memchr3(b'{', b'}', b'\\', input.get(at..)?)?;
        match read::from(input, at) {
            [b'{', ..] => depth += 1,
            [b'}', ..] => depth -= 1,
            control => at += escaped_len(control),
        }
        at += 1;
    }
    Some(at)
}

/// How many bytes after a backslash are not to be read as braces.
fn escaped_len(control: &[u8]) -> usize {
    let binary = nom::combinator::consumed((tag("bin"), number, tag(" ")));
    read::at(read::until(control, 32), 1, binary)
        .map_or(1, |(word, (_, len, _))| word.len() + len.min(ENDLESS))
}
