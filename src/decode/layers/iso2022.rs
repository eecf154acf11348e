//! ISO-2022-JP, -KR and -CN (RFC 1468, 1554, 1557 and 1922), which switch between sets of
//! characters with escape sequences. With its high bits set, each set is part of an EUC encoding.

use encoding_rs::{EUC_JP, EUC_KR, Encoding, GBK};

use crate::byte_set::ByteSet;
use crate::bytes::{from, until};
use crate::decode::input::Input;
use crate::decode::layer::{Family, Layer, Traits};
use crate::decode::output::Output;
use crate::span::Span;
use crate::terminal::ESC;

static TRAITS: Traits = Traits {
    family: Family::Foreign,
    is_wrapper: false,
    undo: "write the text as UTF-8",
    remedy: "save the file as UTF-8",
};

const SHIFT_OUT: u8 = 0x0e;
const SHIFT_IN: u8 = 0x0f;
const SWITCHES: ByteSet = ByteSet::of(&[ESC, SHIFT_OUT, SHIFT_IN]);

/// A set of characters beyond ASCII.
#[derive(Clone, Copy)]
struct Set {
    encoding: &'static Encoding,
    /// What comes before each character in that encoding.
    prefix: &'static [u8],
    /// The bytes in a character.
    width: usize,
}

/// What an escape sequence does.
enum Switch {
    /// The text goes on in this set, or in ASCII.
    Now(Option<Set>),
    /// This set is the one that each later shift-out selects.
    OnShift(Set, &'static str),
}

pub(super) fn decode(input: Input<'_>) -> Option<Layer> {
    let bytes = input.bytes;
    if !input.classes.control || input.classes.invalid_utf8 || input.classes.nul {
        return None;
    }
    let mut output = Output::new(input);
    let (mut name, mut shifted, mut has_text) = ("ISO-2022-JP", None, false);
    let mut next = 0;
    while let Some(at) = SWITCHES.find(from(bytes, next)).map(|distance| next + distance) {
        let (len, set) = match from(bytes, at) {
            [SHIFT_OUT, ..] if shifted.is_some() => (1, shifted),
            [SHIFT_IN, ..] if shifted.is_some() => (1, None),
            [ESC, rest @ ..] if let Some((len, switch)) = switch(rest) => match switch {
                Switch::Now(set) => (1 + len, set),
                Switch::OnShift(set, variant) => {
                    (shifted, name) = (Some(set), variant);
                    (1 + len, None)
                }
            },
            // It is meant for a terminal.
            _ => {
                next = at + 1;
                continue;
            }
        };
        let run = Span::at(
            at + len,
            set.map_or(0, |_| ByteSet::PRINTABLE.run_len(from(bytes, at + len))),
        );
        has_text |= !run.is_empty();
        output.replace(
            Span::new(at, run.end),
            set.map(|set| set.decode(run.of(bytes))).unwrap_or_default(),
        );
        next = run.end;
    }
    // Terminals use the switch to ASCII too.
    (has_text || shifted.is_some())
        .then(|| output.finish(&TRAITS, name, format!("saved as {name}")))?
}

/// The sequence that follows an escape character, and its length.
fn switch(text: &[u8]) -> Option<(usize, Switch)> {
    let pairs = |encoding| Set { encoding, prefix: b"", width: 2 };
    Some(match until(text, 3) {
        [b'(', b'B' | b'J', ..] => (2, Switch::Now(None)),
        [b'(', b'I', ..] => {
            (2, Switch::Now(Some(Set { encoding: EUC_JP, prefix: b"\x8e", width: 1 })))
        }
        [b'$', b'@' | b'B', ..] => (2, Switch::Now(Some(pairs(EUC_JP)))),
        [b'$', b'A', ..] => (2, Switch::Now(Some(pairs(GBK)))),
        b"$(A" => (3, Switch::Now(Some(pairs(GBK)))),
        b"$(B" | b"$(O" | b"$(Q" => (3, Switch::Now(Some(pairs(EUC_JP)))),
        b"$(C" => (3, Switch::Now(Some(pairs(EUC_KR)))),
        b"$(D" => (3, Switch::Now(Some(Set { prefix: b"\x8f", ..pairs(EUC_JP) }))),
        b"$)A" => (3, Switch::OnShift(pairs(GBK), "ISO-2022-CN")),
        b"$)C" => (3, Switch::OnShift(pairs(EUC_KR), "ISO-2022-KR")),
        _ => return None,
    })
}

impl Set {
    /// A space is the same in every set.
    fn decode(self, run: &[u8]) -> String {
        let mut euc = Vec::new();
        for word in run.split(|&byte| byte == b' ') {
            for character in word.chunks(self.width) {
                euc.extend(self.prefix);
                euc.extend(character.iter().map(|byte| byte | 0x80));
            }
            euc.push(b' ');
        }
        euc.pop();
        self.encoding.decode_without_bom_handling(&euc).0.into_owned()
    }
}
