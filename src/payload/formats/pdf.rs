//! PDF: a header line, numbered objects, and one or more trailers that end in `%%EOF`.

use std::borrow::Cow;

use bstr::ByteSlice;
use memchr::memmem;
use nom::bytes::complete::{tag, take_while};
use nom::character::complete::{one_of, space0, u32 as number};
use nom::combinator::recognize;
use percent_encoding::percent_decode;

use super::{Format, Kind, Magic, facts};
use crate::byte_set::ByteSet;
use crate::bytes::{first_line, is_break};
use crate::decompress::Codec;
use crate::payload::Role;
use crate::payload::read::{self, require};
use crate::payload::walk::{Frame, Walk};
use crate::span::Span;
use crate::words;

pub static PDF: Format = Format {
    noun: "PDF document",
    media_type: "application/pdf",
    magics: &[Magic::text(b"%PDF-")],
    ..Format::new("pdf", Kind::Document, walk)
};

/// White space (ISO 32000-1 §7.2.2), and the part of it that ends no line.
const SPACE: &[u8] = b" \t\0\x0c\r\n";
const INDENT: ByteSet = ByteSet::of(b" \t\0\x0c");

const END: &[u8] = b"%%EOF";
/// How far past its start a keyword is looked for, where only white space can come between.
const NEARBY: usize = 64;

fn walk(walk: &mut Walk) -> Option<()> {
    let version = recognize((one_of("12"), tag("."), one_of("0123456789")));
    let (version, _, _) =
        read::at(read::until(walk.input, NEARBY), 5, (version, space0, one_of("\r\n%")))?;
    walk.fact(format_args!("version {}", facts::name(version)));
    walk.header(8, "header")?;
    let mut contents = Contents::default();
    let ended = sections(walk, &mut contents);
    walk.fact(words::count(contents.objects, "object"));
    if contents.has_script {
        walk.fact("with JavaScript");
    }
    ended
}

#[derive(Default)]
struct Contents {
    objects: usize,
    has_script: bool,
}

/// Steps over the objects and the trailer, and over those of each update.
fn sections(walk: &mut Walk, contents: &mut Contents) -> Option<()> {
    loop {
        between_objects(walk)?;
        if let Some(id) = object_number(walk.rest()) {
            let dictionary = object(walk, id)?;
            contents.has_script |= memmem::find(&plain_names(dictionary), b"/JavaScript").is_some();
            contents.objects += 1;
            continue;
        }
        require(walk.proved)?;
        let end = walk.find(walk.at, END)? + END.len();
        walk.up_to(end, Role::Structure, "trailer")?;
        if !update_follows(walk) {
            walk.extend(last_line_end(walk.rest()));
            return Some(());
        }
    }
}

/// Whether more objects or another table come next, after any white space and comments.
fn update_follows(walk: &mut Walk) -> bool {
    let mut next = skip_space(walk.rest());
    while next.starts_with(b"%") && !next.starts_with(b"%PDF-") {
        next = skip_space(read::from(next, first_line(next).len()));
    }
    walk.spend(walk.rest().len() - next.len());
    object_number(next).is_some() || next.starts_with(b"xref")
}

/// Some writers end with a line break and some do not. One that has more bytes right after it is
/// taken to separate the file from them.
fn last_line_end(rest: &[u8]) -> usize {
    let len = match rest {
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    };
    if rest.get(len).is_none_or(|&byte| is_break(byte)) { len } else { 0 }
}

/// The number of the object that starts here, as in `12 0 obj`.
fn object_number(input: &[u8]) -> Option<u32> {
    let space = || take_while(|byte| SPACE.contains(&byte));
    let header = (number, space(), number, space(), tag("obj"));
    read::at(read::until(input, NEARBY), 0, header).map(|(id, ..)| id)
}

/// Steps over the lines before the next object or trailer. Readers skip whatever they hold.
fn between_objects(walk: &mut Walk) -> Option<()> {
    let rest = walk.rest();
    let line_starts = memchr::memchr2_iter(b'\n', b'\r', rest).map(|line_end| line_end + 1);
    let keywords: [&[u8]; 4] = [b"xref", b"trailer", b"startxref", b"%PDF-"];
    let found = std::iter::once(0).chain(line_starts).find_map(|start| {
        let indent = INDENT.run_len(read::from(rest, start));
        let line = read::from(rest, start + indent);
        let starts =
            object_number(line).is_some() || keywords.iter().any(|word| line.starts_with(word));
        starts.then_some(start + indent)
    });
    walk.spend(found.unwrap_or(rest.len()));
    let gap = read::until(rest, found?);
    require(memmem::find(read::until(rest, gap.len() + 5), b"%PDF-").is_none())?;
    if skip_space(gap).is_empty() {
        walk.extend(gap.len());
        return Some(());
    }
    walk.up_to(walk.at + gap.len(), Role::Metadata, "between objects")
}

/// Steps over an object, and returns the part of it before any stream.
fn object<'a>(walk: &mut Walk<'a>, id: u32) -> Option<&'a [u8]> {
    let start = walk.at;
    let end = walk.find(start, b"endobj");
    let plain = Span::new(start, end.unwrap_or(walk.input.len())).of(walk.input);
    let Some(data) = stream_start(plain) else {
        end?;
        walk.prove();
        let frame = Frame::new(0, plain.len(), 6);
        return walk.chunk(frame, Role::Metadata, format_args!("object {id}"));
    };
    walk.prove();
    let (dictionary, data) = (read::until(plain, data), start + data);
    let path = format!("object {id}/stream");
    let Some(data_end) = stream_end(walk, dictionary, data) else {
        walk.header(dictionary.len(), format_args!("object {id}"))?;
        return walk.stop_in_chunk(&path, "a stream in it has no end").map(|()| dictionary);
    };
    let end = walk.find(data_end, b"endobj")? + 6;
    let names = plain_names(dictionary);
    let has = |name: &[u8]| memmem::find(&names, name).is_some();
    let role = if has(b"/Filter") { Role::Data } else { Role::Metadata };
    walk.chunk(Frame::new(dictionary.len(), data_end - data, end - data_end), role, path)?;
    if has(b"/EmbeddedFile") && has(b"/FlateDecode") {
        walk.unpack(Codec::Zlib, Span::new(data, data_end));
    }
    Some(dictionary)
}

/// Where the data begins, after a dictionary and the line `stream`.
fn stream_start(object: &[u8]) -> Option<usize> {
    memmem::find_iter(object, b"stream").find_map(|keyword| {
        require(read::until(object, keyword).trim_ascii_end().ends_with(b">>"))?;
        match read::from(object, keyword + 6) {
            [b'\r', b'\n', ..] => Some(keyword + 8),
            [b'\r' | b'\n', ..] => Some(keyword + 7),
            _ => None,
        }
    })
}

/// The stated length is tried first, since the data may be another PDF with streams of its own.
fn stream_end(walk: &mut Walk, dictionary: &[u8], data: usize) -> Option<usize> {
    let stated = memmem::find(dictionary, b"/Length ")
        .and_then(|key| read::at(dictionary, key + 8, number).map(|len| data + read::size(len)));
    let ends_there = |&end: &usize| {
        skip_space(read::until(read::from(walk.input, end), NEARBY)).starts_with(b"endstream")
    };
    stated.filter(ends_there).or_else(|| walk.find(data, b"endstream"))
}

fn skip_space(bytes: &[u8]) -> &[u8] {
    read::from(bytes, const { ByteSet::of(SPACE) }.run_len(bytes))
}

/// A dictionary without its escapes: any byte of a name may be written as `#` and two hex digits
/// (ISO 32000-1 §7.3.5).
fn plain_names(dictionary: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr(b'#', dictionary).is_none() {
        return dictionary.into();
    }
    percent_decode(&dictionary.replace("#", "%")).collect()
}
