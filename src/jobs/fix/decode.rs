//! A file that is wholly compressed, wide or rich text is its author's, so it is decoded and not
//! withheld.

use std::borrow::Cow;

use super::Refusal;
use crate::document::Document;
use crate::edit::rtf;
use crate::encoding::ByteClasses;
use crate::limits::Limits;
use crate::span::Span;

const MAX_LAYERS: usize = 4;

/// The text inside all layers, and their names.
pub(super) fn unwrap(
    body: &[u8],
    limits: Limits,
) -> Result<(Cow<'_, [u8]>, Vec<&'static str>), Refusal> {
    let (mut text, mut layers) = (Cow::Borrowed(body), Vec::new());
    while layers.len() < MAX_LAYERS
        && may_be_wrapped(&text)
        && let Some((name, inner)) = peel(&Document::new(&text, None, limits))?
    {
        text = inner.into();
        layers.push(name);
    }
    Ok((text, layers))
}

fn may_be_wrapped(text: &[u8]) -> bool {
    let byte_classes = ByteClasses::of(text);
    byte_classes.control
        || byte_classes.invalid_utf8
        || text.trim_ascii_start().starts_with(br"{\rtf")
}

fn peel(document: &Document<'_>) -> Result<Option<(&'static str, Vec<u8>)>, Refusal> {
    // Editors and servers add a line break, and block devices pad.
    let is_all = |span: Span| {
        let mut outside = Span::at(0, document.body.len()).without([span]);
        outside
            .all(|rest| rest.of(document.body).iter().all(|&b| b == 0 || b.is_ascii_whitespace()))
    };
    if let [wide] = document.encoding.wide.as_slice()
        && is_all(wide.span)
    {
        return Ok(Some((wide.encoding.name(), wide.text.clone().into_bytes())));
    }
    let Some(stream) = document.inventory.payloads.first() else { return Ok(None) };
    if stream.format.name == "rtf" && is_all(stream.span) {
        return Ok(rtf::typed_rules(document, stream.span).map(|text| ("RTF", text.into_bytes())));
    }
    match stream.content().filter(|_| stream.encoding.is_none()) {
        Some(_) if stream.span.start == 0 && !stream.complete => Err(Refusal::Incomplete),
        Some(content) if is_all(stream.span) => Ok(Some((stream.format.name, content.to_vec()))),
        _ => Ok(None),
    }
}
