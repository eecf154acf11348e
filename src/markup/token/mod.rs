//! Tags, comments and doctypes, exactly as a browser's tokenizer reads them.

mod emitter;

use std::borrow::Cow;
use std::iter;

use bstr::ByteSlice;
use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{State, Tokenizer};

use self::emitter::{Event, events};
use super::element::Element;
use crate::bytes::{starts_with_ignore_case, until};
use crate::span::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    StartTag {
        self_closing: bool,
    },
    EndTag,
    /// Also whatever else a browser skips, such as `<?xml …?>`.
    Comment,
    Doctype,
    /// A tag that the end of the page cuts short. A browser drops it.
    Unclosed,
}

/// A piece of markup. What lies between two tokens is text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: TokenKind,
    pub span: Span,
    /// The element, or the root element that a doctype names.
    pub name: Span,
}

impl Token {
    /// The first token at or after `start`, which must be outside any tag, comment or raw text.
    pub fn next(page: &[u8], start: usize) -> Option<Self> {
        first_token(events(page, start, None))
    }

    /// Where the element ends that this tag opens, if it holds raw text, as `<script>` does.
    pub fn raw_text(&self, page: &[u8]) -> Option<RawText> {
        let name = self.name.of(page);
        let (TokenKind::StartTag { .. }, Element::Raw(state)) = (self.kind, Element::named(name))
        else {
            return None;
        };
        let end_tag = first_token(events(page, self.span.end, Some((state, name))));
        Some(RawText {
            text: Span::new(self.span.end, end_tag.map_or(page.len(), |tag| tag.span.start)),
            end: end_tag.filter(|tag| tag.kind == TokenKind::EndTag).map(|tag| tag.span.end),
        })
    }

    /// The name and value of each attribute as written, without the quotes.
    pub fn attributes<'a>(
        &self,
        page: &'a [u8],
    ) -> impl Iterator<Item = (&'a [u8], &'a [u8])> + use<'a> {
        events(until(page, self.span.end), self.span.start, None).map_while(|event| match event {
            Event::Attribute { name, value } => Some((name.of(page), value.of(page))),
            Event::Token(_) => None,
        })
    }
}

/// Each tag or comment with its bytes, which for `<style>` and `<title>` include the content.
pub(crate) fn tags(page: &[u8]) -> impl Iterator<Item = (Token, Span)> {
    let mut next = 0;
    iter::from_fn(move || {
        let token = Token::next(page, next)?;
        next = token.raw_text(page).map_or(token.span.end, |raw| raw.end.unwrap_or(page.len()));
        Some((token, Span::new(token.span.start, next)))
    })
}

/// The content of an element in which nothing is markup but its own end tag.
pub(crate) struct RawText {
    pub text: Span,
    /// One past the end tag, if there is one.
    pub end: Option<usize>,
}

fn first_token(mut events: impl Iterator<Item = Event>) -> Option<Token> {
    events.find_map(|event| match event {
        Event::Token(token) => Some(token),
        Event::Attribute { .. } => None,
    })
}

/// Whether an attribute is an event handler, such as `onclick="go()"`.
pub(crate) fn is_event_handler(name: &[u8], value: &[u8]) -> bool {
    starts_with_ignore_case(name, b"on") && !value.trim_ascii().is_empty()
}

/// Replaces character references, such as `&amp;`, with their characters in UTF-8.
pub(crate) fn decode_references(text: &[u8]) -> Vec<u8> {
    let emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: html5gum::Span<()>| {
        if let CallbackEvent::String { value } = event { Some(value.to_vec()) } else { None }
    });
    let mut tokenizer = Tokenizer::new_with_emitter(text, emitter);
    tokenizer.set_state(State::RcData);
    tokenizer.map(|Ok(text)| text).collect::<Vec<_>>().concat()
}

/// The same for the value of an attribute, where `&copy=1` stays as it is.
pub(crate) fn decode_attribute(value: &[u8]) -> Cow<'_, [u8]> {
    if !value.contains(&b'&') {
        return value.into();
    }
    let tag = [b"<a a=\"", &*value.replace("\"", "&quot;"), b"\">"].concat();
    let Some(Ok(html5gum::Token::StartTag(tag))) = Tokenizer::new(&tag[..]).next() else {
        return value.into();
    };
    tag.attributes.into_values().next().map_or(value.into(), |decoded| decoded.to_vec().into())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const PIECES: [&str; 28] = [
        "<",
        "<a",
        "<B ",
        "</",
        "</a",
        ">",
        "/",
        " ",
        "\r",
        "\n",
        "\r\n",
        "x",
        "Y",
        "=",
        " k=",
        "\"",
        "'",
        "&",
        "&amp",
        "&#65",
        ";",
        "\0",
        "é",
        "<!--",
        "-->",
        "<!doctype",
        "<?",
        "-",
    ];

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(3000))]

        /// The crate's default emitter copies names and values, and so needs no offsets for them.
        #[test]
        fn spans_hold_what_the_default_emitter_copies(
            pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..24),
        ) {
            let text = pieces.concat();
            let page = text.as_bytes();
            let tokens = std::iter::successors(Token::next(page, 0), |it| Token::next(page, it.span.end));
            let mut ours = tokens.filter(|it| matches!(it.kind, TokenKind::StartTag { .. }));
            let name = |written: &[u8]| decode_nul(written).to_ascii_lowercase();
            for Ok(token) in Tokenizer::new(page) {
                let html5gum::Token::StartTag(theirs) = token else { continue };
                let tag = ours.next().expect("the same number of tags");
                prop_assert!(matches!(tag.span.of(page), [b'<', .., b'>']));
                prop_assert_eq!(&name(tag.name.of(page)), &*theirs.name);
                for (key, value) in &theirs.attributes {
                    let (_, written) = tag.attributes(page).find(|it| name(it.0) == **key).expect("it");
                    // A value differs from text only where `=`, a letter or a digit follows `&amp`.
                    prop_assert!(text.contains("&amp") || decode_references(written) == ***value);
                }
            }
            prop_assert!(ours.next().is_none());
        }
    }

    fn decode_nul(bytes: &[u8]) -> Vec<u8> {
        String::from_utf8_lossy(bytes).replace('\0', "\u{fffd}").into_bytes()
    }
}
