//! Finds, in one pass, which kinds of unusual byte a body holds.

use memchr::memchr;

use crate::byte_set::{ByteSet, find_sequence};
use crate::bytes::{CONTROLS, from};

/// Which kinds of unusual byte a body holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts, not a state")]
pub struct ByteClasses {
    /// A byte of 0x80 or more.
    pub non_ascii: bool,
    /// Bytes that are not UTF-8.
    pub invalid_utf8: bool,
    /// A C0 control other than TAB, LF and CR, or DEL. NUL is one.
    pub control: bool,
    /// A NUL.
    pub nul: bool,
    /// A CR that no LF follows.
    pub lone_cr: bool,
    /// A `<`.
    pub angle: bool,
}

const RETURN: ByteSet = ByteSet::of(b"\r");
const ANGLE: ByteSet = ByteSet::of(b"<");

impl ByteClasses {
    /// That of a body which has every kind.
    pub const ALL: Self = Self {
        non_ascii: true,
        invalid_utf8: true,
        control: true,
        nul: true,
        lone_cr: true,
        angle: true,
    };

    /// Classifies the bytes of `body`.
    pub fn of(body: &[u8]) -> Self {
        let mut byte_classes = Self::default();
        let mut unseen = const { CONTROLS.or(ByteSet::NON_ASCII).or(RETURN).or(ANGLE) };
        let mut rest = body;
        while let Some(at) = unseen.find(rest) {
            rest = from(rest, at);
            unseen = unseen.minus(byte_classes.record(rest));
        }
        byte_classes
    }

    /// Records the kind of byte that `rest` starts with, and returns all bytes of that kind.
    fn record(&mut self, rest: &[u8]) -> ByteSet {
        match rest {
            [b'<', ..] => {
                self.angle = true;
                ANGLE
            }
            [b'\r', ..] => {
                let not_feed = const { ByteSet::of(b"\n").complement() };
                self.lone_cr =
                    rest.ends_with(b"\r") || find_sequence(rest, [&RETURN, &not_feed]).is_some();
                RETURN
            }
            [0x80..=0xff, ..] => {
                self.non_ascii = true;
                self.invalid_utf8 = simdutf8::compat::from_utf8(rest).is_err();
                ByteSet::NON_ASCII
            }
            _ => {
                self.control = true;
                self.nul = memchr(0, rest).is_some();
                CONTROLS
            }
        }
    }
}
