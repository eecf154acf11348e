//! The XML inside the ZIP archive of an office document.

use std::iter;

use crate::markup::{Token, TokenKind};
use crate::payload::{Payload, Role};
use crate::span::Span;

/// What comes next in an XML document. An empty element opens and then closes.
#[derive(Clone, Copy)]
pub(super) enum Event<'a> {
    /// The start of an element, with its name less any prefix.
    Open(&'a [u8], Token),
    Close(&'a [u8]),
    /// Text, with its character references as they are written.
    Text(&'a [u8]),
}

/// The content of the member of a ZIP archive that has this name.
pub(super) fn member<'a>(archive: &'a Payload, bytes: &'a [u8], name: &str) -> Option<&'a [u8]> {
    let chunk = archive.chunks.iter().find(|chunk| chunk.path == name)?;
    if chunk.role == Role::Member {
        return Some(chunk.data.of(bytes));
    }
    archive.unpacked().find(|(part, _)| *part == chunk.data).map(|(_, content)| content)
}

fn events(xml: &[u8]) -> impl Iterator<Item = Event<'_>> {
    let mut at = 0;
    let steps = iter::from_fn(move || {
        let token = Token::next(xml, at)?;
        let text = Span::new(at, token.span.start).of(xml);
        at = token.span.end;
        let name = local_name(token.name.of(xml));
        let (opens, closes) = match token.kind {
            TokenKind::StartTag { self_closing } => (true, self_closing),
            kind => (false, kind == TokenKind::EndTag),
        };
        Some([
            (!text.is_empty()).then_some(Event::Text(text)),
            opens.then_some(Event::Open(name, token)),
            closes.then_some(Event::Close(name)),
        ])
    });
    steps.flatten().flatten()
}

/// The events of a document, without the elements of these names and all that they hold.
pub(super) fn events_outside<'a>(
    xml: &'a [u8],
    skipped: &'a [&[u8]],
) -> impl Iterator<Item = Event<'a>> {
    let mut depth = 0_usize;
    events(xml).filter(move |event| match event {
        Event::Open(name, _) if skipped.contains(name) => {
            depth += 1;
            false
        }
        Event::Close(name) if skipped.contains(name) => {
            depth = depth.saturating_sub(1);
            false
        }
        _ => depth == 0,
    })
}

/// The value of the attribute that has this name, less any prefix.
pub(super) fn attribute<'a>(xml: &'a [u8], tag: Token, name: &[u8]) -> Option<&'a [u8]> {
    tag.attributes(xml).find(|(written, _)| local_name(written) == name).map(|(_, value)| value)
}

fn local_name(name: &[u8]) -> &[u8] {
    name.rsplit(|&byte| byte == b':').next().unwrap_or(name)
}
