//! Receives the calls of the `html5gum` tokenizer and keeps only offsets. The crate's own emitters
//! copy all text, which for a body of NULs takes several times its size.

use std::collections::VecDeque;

use html5gum::{Emitter, Error, State, Tokenizer};

use super::{Token, TokenKind};
use crate::span::Span;

/// Something that the tokenizer has finished reading. A tag comes after its attributes.
pub(super) enum Event {
    Attribute { name: Span, value: Span },
    Token(Token),
}

/// Tokenizes `page` from `start`. With `raw_text`, it starts in that state, inside the element of
/// that name.
pub(super) fn events<'a>(
    page: &'a [u8],
    start: usize,
    raw_text: Option<(State, &'a [u8])>,
) -> impl Iterator<Item = Event> {
    let (state, open_element) = raw_text.unwrap_or((State::Data, b""));
    let emitter = SpanEmitter { page, open_element, position: start, ..SpanEmitter::default() };
    let mut tokenizer = Tokenizer::new_with_emitter(page.get(start..).unwrap_or_default(), emitter);
    tokenizer.set_state(state);
    tokenizer.map(|Ok(event)| event)
}

#[derive(Default)]
struct SpanEmitter<'a> {
    page: &'a [u8],
    /// The element whose end tag ends the raw text.
    open_element: &'a [u8],
    /// One past the last byte that the tokenizer has read.
    position: usize,
    /// Where the latest `<` is.
    start: usize,
    /// The token that is being read, if any.
    kind: Option<TokenKind>,
    name: Option<Span>,
    attribute: Option<(Span, Span)>,
    finished: VecDeque<Event>,
}

impl SpanEmitter<'_> {
    fn begin(&mut self, kind: TokenKind) {
        (self.kind, self.name) = (Some(kind), None);
    }

    /// The tokenizer passes the first byte of a name on its own, just after it reads that byte.
    fn extend_name(&mut self) {
        self.name.get_or_insert(Span::at(self.position - 1, 0)).end = self.position;
    }

    fn finish_attribute(&mut self) {
        if let Some((name, value)) = self.attribute.take() {
            self.finished.push_back(Event::Attribute { name, value });
        }
    }

    fn finish_token(&mut self) {
        if let Some(kind) = self.kind.take() {
            let span = Span::new(self.start, self.position);
            let name = self.name.unwrap_or_default();
            self.finished.push_back(Event::Token(Token { kind, span, name }));
        }
    }
}

impl Emitter for SpanEmitter<'_> {
    type Token = Event;

    fn pop_token(&mut self) -> Option<Event> {
        self.finished.pop_front()
    }

    fn move_position(&mut self, offset: isize) {
        self.position = self.position.saturating_add_signed(offset);
    }

    fn start_open_tag(&mut self) {
        self.start = self.position - 1;
    }

    fn emit_string(&mut self, _: &[u8]) {
        // In raw text, what began like an end tag may turn out to be text.
        self.kind = None;
    }

    fn emit_eof(&mut self) {
        self.kind = self.kind.and(Some(TokenKind::Unclosed));
        self.finish_token();
    }

    fn init_start_tag(&mut self) {
        self.begin(TokenKind::StartTag { self_closing: false });
    }

    fn init_end_tag(&mut self) {
        self.begin(TokenKind::EndTag);
    }

    fn push_tag_name(&mut self, _: &[u8]) {
        self.extend_name();
    }

    fn set_self_closing(&mut self) {
        if let Some(TokenKind::StartTag { self_closing }) = &mut self.kind {
            *self_closing = true;
        }
    }

    fn current_is_appropriate_end_tag_token(&mut self) -> bool {
        self.name.is_some_and(|name| name.of(self.page).eq_ignore_ascii_case(self.open_element))
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        self.finish_attribute();
        self.finish_token();
        None
    }

    fn init_attribute(&mut self) {
        self.finish_attribute();
        self.attribute = Some((Span::at(self.position - 1, 1), Span::default()));
    }

    fn push_attribute_name(&mut self, _: &[u8]) {
        if let Some((name, _)) = &mut self.attribute {
            name.end = self.position;
        }
    }

    fn init_attribute_value(&mut self) {
        if let Some((_, value)) = &mut self.attribute {
            *value = Span::at(self.position, 0);
        }
    }

    fn push_attribute_value(&mut self, _: &[u8]) {
        if let Some((_, value)) = &mut self.attribute {
            value.end = self.position;
        }
    }

    fn init_comment(&mut self) {
        self.begin(TokenKind::Comment);
    }

    fn emit_current_comment(&mut self) {
        self.finish_token();
    }

    fn init_processing_instruction(&mut self) {
        self.begin(TokenKind::Comment);
    }

    fn emit_current_processing_instruction(&mut self) {
        self.finish_token();
    }

    fn init_doctype(&mut self) {
        self.begin(TokenKind::Doctype);
    }

    fn push_doctype_name(&mut self, _: &[u8]) {
        self.extend_name();
    }

    fn emit_current_doctype(&mut self) {
        self.finish_token();
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }

    fn emit_error(&mut self, _: Error) {}
    fn set_last_start_tag(&mut self, _: Option<&[u8]>) {}
    fn set_force_quirks(&mut self) {}
    fn push_comment(&mut self, _: &[u8]) {}
    fn set_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn set_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn push_processing_instruction_target(&mut self, _: &[u8]) {}
    fn push_processing_instruction_data(&mut self, _: &[u8]) {}
}
