//! Data in characters that have no width.

use bstr::ByteSlice;

use super::{Covert, MAX_SYMBOLS, Removal, as_text, decode_bits};
use crate::byte_set::ByteSet;
use crate::bytes::from;
use crate::escape::is_hidden;
use crate::signatures::untagged;
use crate::span::Span;
use crate::words;

/// Fewer characters than this are left over from copying, unless they spell something.
const MIN_SYMBOLS: usize = 24;
/// Characters that are further apart belong to different messages.
const MAX_DISTANCE: usize = 40;

/// Invisible characters that lie close together.
#[derive(Default)]
struct Cluster {
    span: Span,
    count: usize,
    symbols: Vec<char>,
    runs: Vec<Span>,
}

pub(super) fn find(text: &[u8], each: &mut impl FnMut(Covert)) {
    let (mut cluster, mut previous, mut at) = (Cluster::default(), ' ', 0);
    while at < text.len() {
        if text[at].is_ascii() {
            at += ByteSet::NON_ASCII.complement().run_len(from(text, at));
            previous = ' ';
            continue;
        }
        let (c, len) = bstr::decode_utf8(from(text, at));
        let (c, span) = (c.unwrap_or(char::REPLACEMENT_CHARACTER), Span::at(at, len));
        let after = from(text, span.end);
        at = span.end;
        // The flags of England, Scotland and Wales are spelt in six tag characters.
        if c == '🏴'
            && let Some((_, end, '\u{e007f}')) = after.char_indices().nth(5)
        {
            at += end;
        }
        // Emoji and many scripts need one such character after one of their own.
        let is_needed = || {
            let opens_run = after.chars().take(2).all(is_symbol);
            !previous.is_ascii() && !is_symbol(previous) && !opens_run
        };
        let is_bom = span.start == 0 && c == '\u{feff}';
        if is_symbol(c) && !is_bom && !is_needed() {
            if span.start > cluster.span.end + MAX_DISTANCE {
                std::mem::take(&mut cluster).judge().into_iter().for_each(&mut *each);
            }
            cluster.add(c, span);
        }
        previous = c;
    }
    if cluster.count > 0 {
        cluster.judge().into_iter().for_each(each);
    }
}

/// Spaces have a width, and icon fonts use the private characters.
fn is_symbol(c: char) -> bool {
    is_hidden(c) && !c.is_control() && !c.is_whitespace() && !matches!(c, '\u{e000}'..='\u{f8ff}')
}

impl Cluster {
    fn add(&mut self, symbol: char, span: Span) {
        self.span = if self.count == 0 { span } else { self.span.join(span) };
        self.count += 1;
        if self.count <= MAX_SYMBOLS {
            self.symbols.push(symbol);
            self.runs.push(span);
        }
    }

    fn judge(self) -> Option<Covert> {
        let decoded = self.decode();
        let is_varied = self.symbols.windows(2).filter(|pair| pair[0] != pair[1]).count() >= 8;
        let is_data = decoded.is_some() || (self.count >= MIN_SYMBOLS && is_varied);
        is_data.then(|| Covert {
            span: self.span,
            message: format!("{} carry data", words::count(self.count, "invisible character")),
            decoded,
            removal: Removal::Parts(Span::coalesce(self.runs, |_| false)),
        })
    }

    fn decode(&self) -> Option<String> {
        let byte = |&symbol: &char| match u32::from(symbol) {
            selector @ 0xfe00..=0xfe0f => u8::try_from(selector - 0xfe00).ok(),
            selector @ 0xe_0100..=0xe_01ef => u8::try_from(selector - 0xe_0100 + 16).ok(),
            _ => u8::try_from(untagged(symbol)).ok().filter(u8::is_ascii),
        };
        as_text(self.symbols.iter().filter_map(byte).collect())
            .or_else(|| decode_bits(&self.symbols))
    }
}
