//! Source code. It has no structure to prove, so it counts only where it is encoded.

use super::{Format, Kind};
use crate::bytes::{from, is_plain, until};
use crate::payload::Role;
use crate::payload::walk::Walk;
use crate::{escape, script};

/// Code that was found in base64 or hex.
pub static SCRIPT: Format = Format {
    noun: "script",
    extension: "txt",
    media_type: "text/plain",
    ..Format::new("script", Kind::Document, walk)
};

/// Random bytes sometimes contain a short mark of code, but not within this much text.
const MIN_TEXT: usize = 20;

/// Where the text begins that holds the first mark of code in `bytes`.
pub fn start(bytes: &[u8]) -> Option<usize> {
    script::marks(bytes).find_map(|mark| {
        let before = until(bytes, mark.span.start).iter().rev().take_while(|&&byte| is_plain(byte));
        let start = mark.span.start - before.count();
        let text = from(bytes, start).first_chunk::<MIN_TEXT>()?;
        text.iter().copied().all(is_plain).then_some(start)
    })
}

fn walk(walk: &mut Walk) -> Option<()> {
    walk.prove();
    walk.fact(format_args!("starts with {}", escape::quoted(walk.input.trim_ascii())));
    walk.up_to(walk.input.len(), Role::Data, "code")
}
