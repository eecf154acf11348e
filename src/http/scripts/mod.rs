//! Which markup runs code when Chromium renders a body.
//!
//! No tree is built and no code is parsed. Where that leaves a doubt, the answer is "may run".

mod element;
mod html;
mod policy;
mod script;
mod xml;

use std::borrow::Cow;

use bstr::ByteSlice;
use encoding_rs::{Encoding, ISO_2022_JP, UTF_8, UTF_16BE, UTF_16LE};

pub(super) use policy::Policies;
pub use script::{Script, Trigger};

use crate::bytes::{from, until};
use crate::span::Span;

/// The script that counts in a body that is rendered as HTML.
pub(super) fn in_html(
    body: &[u8],
    charset: Option<&'static Encoding>,
    policies: &Policies,
) -> Option<Script> {
    if policies.is_sandboxed() {
        return None;
    }
    let (declared, bom) = declared_encoding(body, charset);
    let read_as = |encoding: &'static Encoding| {
        // In the others, the bytes of markup never occur inside another character.
        if encoding.is_ascii_compatible() {
            return Some(html::find(from(body, bom), policies.clone(), 0)?.shift(bom));
        }
        let (text, _) = encoding.decode_without_bom_handling(from(body, bom));
        let script = html::find(text.as_bytes(), policies.clone(), 0)?;
        Some(in_bytes(script, from(body, bom), encoding).shift(bom))
    };
    let plain = read_as(declared.unwrap_or(UTF_8));
    // A `<meta>` can name ISO-2022-JP, whose escapes both hide and join markup.
    if declared.is_none() && body.contains(&0x1b) && body.contains_str("2022") {
        let japanese = read_as(ISO_2022_JP);
        return if japanese == plain { plain } else { japanese.or(plain).map(Script::in_doubt) };
    }
    plain
}

/// The same for XML.
pub(super) fn in_xml(
    body: &[u8],
    charset: Option<&'static Encoding>,
    policies: Policies,
) -> Option<Script> {
    if policies.is_sandboxed() {
        return None;
    }
    let (declared, bom) = declared_encoding(body, charset);
    let bytes = from(body, bom);
    let encoding = declared.or_else(|| xml_encoding(bytes)).unwrap_or(UTF_8);
    let text = if encoding == UTF_8 {
        // The first bad byte ends the document.
        Cow::Borrowed(bytes.utf8_chunks().next()?.valid())
    } else {
        encoding.decode_without_bom_handling(bytes).0
    };
    let script = xml::find(&text, policies)?;
    Some(if encoding == UTF_8 { script } else { in_bytes(script, bytes, encoding) }.shift(bom))
}

/// The same for a body whose structure is not modelled.
pub(super) fn in_unread(body: &[u8], policies: &Policies) -> Option<Script> {
    Script::suspected(body, 0).filter(|_| !policies.is_sandboxed())
}

/// The encoding that a BOM, the head or the width of `<?xml` gives, and the length of the BOM.
fn declared_encoding(
    body: &[u8],
    charset: Option<&'static Encoding>,
) -> (Option<&'static Encoding>, usize) {
    if let Some((encoding, length)) = Encoding::for_bom(body) {
        return (Some(encoding), length);
    }
    let wide = match body {
        [b'<', 0, b'?', 0, b'x', 0, ..] => Some(UTF_16LE),
        [0, b'<', 0, b'?', 0, b'x', ..] => Some(UTF_16BE),
        _ => None,
    };
    (charset.or(wide), 0)
}

fn xml_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let (declaration, _) = bytes.strip_prefix(b"<?xml")?.split_once_str(">")?;
    let (_, rest) = declaration.split_once_str("encoding")?;
    let label = rest.split(|byte| matches!(byte, b'"' | b'\'')).nth(1)?;
    // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    Some(Encoding::for_label(label)?.output_encoding())
}

/// Moves a script from its place in the decoded text to its place in the bytes.
fn in_bytes(script: Script, bytes: &[u8], encoding: &'static Encoding) -> Script {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let (mut read, mut written) = (0, 0);
    let mut offset_of = |decoded: usize| {
        while written < decoded && read < bytes.len() {
            written += decoder.decode_to_utf8(until(from(bytes, read), 1), &mut [0; 32], false).2;
            read += 1;
        }
        read
    };
    Script { span: Span::new(offset_of(script.span.start), offset_of(script.span.end)), ..script }
}
