//! The `payload` family: other files in the file, and what they do to its rules.

mod files;
mod glued;
mod inside;

use super::{Checks, Code, Family, Results};
use crate::parser::{GOOGLE, Line, Reach, Record};
use crate::reading::Reading;

pub(super) static CHECKS: Checks = Checks {
    codes: &[
        &EMBEDDED_PAYLOAD,
        &EMBEDDED_EXECUTABLE,
        &POLYGLOT,
        &GLUED_DIRECTIVE,
        &ACCIDENTAL_DIRECTIVE,
        &ENCODED_PAYLOAD,
        &COMPRESSED_BODY,
        &UNKNOWN_BINARY,
    ],
    run,
    judges_error_pages: true,
};

fn run(reading: &Reading<'_>, findings: &mut Results) {
    if reading.inventory.payloads.is_empty() && reading.survey.binary.is_empty() {
        return;
    }
    let mut polyglots = Vec::new();
    if reading.is_served() {
        let live: Vec<Record> = live_records(reading.body).collect();
        polyglots = inside::run(reading, &live, findings);
        glued::run(reading, &live, findings);
    }
    files::payloads(reading, &polyglots, findings);
    files::unexplained(reading, findings);
}

/// The directives in `text` that Google uses.
fn live_records(text: &[u8]) -> impl Iterator<Item = Record> {
    let lines = GOOGLE.lines(text).take_while(|line| line.reach != Reach::Past);
    lines.filter(Line::is_live).filter_map(|line| line.record)
}

pub(super) static POLYGLOT: Code = Code {
    name: "polyglot",
    family: Family::Payload,
    summary: "Live rules inside another kind of file, or inside HTML or XML",
    explanation: "Tolerant parsers skip the lines that they do not understand, so they find rules \
        inside a sound, a picture or a page. The file then works only as long as nothing \
        re-encodes it, and stricter parsers lose the rules or fail.",
    source: "RFC 9309 §2.3 requires UTF-8 plain text.",
    help: "`robotscope fix` writes the rules as a plain file",
};

pub(super) static GLUED_DIRECTIVE: Code = Code {
    name: "glued-directive",
    family: Family::Payload,
    summary: "A directive that is lost or altered because it shares a line with foreign bytes",
    explanation: "Parsers read whole lines. Bytes in front of a key hide it, and bytes behind a \
        path become part of it. A lost `User-agent` line takes the rules of its group with it.",
    source: "RFC 9309 §2.2 gives each directive a line of its own.",
    help: "put a line break on each side of the directive",
};

pub(super) static ACCIDENTAL_DIRECTIVE: Code = Code {
    name: "accidental-directive",
    family: Family::Payload,
    summary: "Media data or a quoted example that a parser takes for a rule",
    explanation: "A parser cannot tell a rule from bytes that happen to look like one, so it obeys \
        sample data and the examples on a help page alike.",
    source: "RFC 9309 §2.3.1.5: crawlers must use every parseable rule.",
    help: "serve a plain file that holds only the rules you mean",
};

static EMBEDDED_PAYLOAD: Code = Code {
    name: "embedded-payload",
    family: Family::Payload,
    summary: "A sound, picture, document or archive whose structure was walked and proved",
    explanation: "Tolerant parsers skip its bytes, but they count towards the size limit, and a \
        parser that decodes the body as text may give up on all of it. It is an error if it is \
        binary or holds rules as rich text, and otherwise a warning. It is a note if `polyglot` \
        already reports it, or if the status makes crawlers ignore the body.",
    source: "RFC 9309 §2.3 requires UTF-8 plain text.",
    help: "`robotscope extract` carves it out, and `robotscope fix` writes the rules without it",
};

pub(super) static EMBEDDED_EXECUTABLE: Code = Code {
    name: "embedded-executable",
    family: Family::Payload,
    summary: "An ELF, Windows, Mach-O or WebAssembly program, wherever it sits",
    explanation: "No crawler runs it, but a robots.txt is a file that anyone may fetch without \
        raising suspicion, which makes it a place to stage a program. It is an error also inside \
        an archive, a compressed stream or base64.",
    source: "RFC 9309 §2.3 requires UTF-8 plain text.",
    help: "find out who wrote it there; `robotscope extract` keeps it as evidence, without running it",
};

pub(super) static ENCODED_PAYLOAD: Code = Code {
    name: "encoded-payload",
    family: Family::Payload,
    summary: "base64, hex or a `data:` URI that hides a file or code",
    explanation: "Encoded bytes pass for a comment or a path. They are reported only if they decode \
        to a proved file or to code: an error for code and programs, and a warning for anything \
        else. Pictures and scripts inside a web page are not reported.",
    source: "RFC 4648 defines base64 and hex, and RFC 2397 the `data:` URI.",
    help: "`robotscope extract` writes out the decoded file; remove it unless you put it there",
};

static COMPRESSED_BODY: Code = Code {
    name: "compressed-body",
    family: Family::Payload,
    summary: "gzip, zlib, bzip2, xz or zstd that is left in the body",
    explanation: "Crawlers undo only the compression that `Content-Encoding` announces. If the \
        header is missing, or the file was compressed twice, they see noise and no rule.",
    source: "RFC 9110 §8.4: a sender must list every coding that it applied.",
    help: "store the file uncompressed, or send a `Content-Encoding` header that matches",
};

static UNKNOWN_BINARY: Code = Code {
    name: "unknown-binary",
    family: Family::Payload,
    summary: "Bytes that are no text and no known file",
    explanation: "Their entropy hints at what they are: close to the most that their length allows \
        for compressed or encrypted data, and lower for raw samples, tables or machine code. It is \
        an error, unless the status makes crawlers ignore the body.",
    source: "RFC 9309 §2.3 requires UTF-8 plain text.",
    help: "`robotscope hex` shows the bytes, and `robotscope fix` writes the rules without them",
};
