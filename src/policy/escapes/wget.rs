//! Wget compares decoded prefixes of the path alone.

use crate::ascii::before;
use crate::byte_set::ByteSet;
use crate::policy::percent;
use crate::policy::url::{rooted, without_dot_segments};

pub fn pattern(value: &[u8]) -> Vec<u8> {
    let value = value.split(|&byte| byte == 0).next().unwrap_or_default();
    literal(&[b"/", value.strip_prefix(b"/").unwrap_or(value)].concat())
}

pub fn path(url: &str) -> Vec<u8> {
    literal(without_dot_segments(rooted(before(before(super::target(url), b'#'), b'?'))).as_bytes())
}

/// Decodes all but `%2F`, whose case it keeps, and spells the result without wildcards.
fn literal(text: &[u8]) -> Vec<u8> {
    static SPELT_OUT: ByteSet = percent::NOT_GRAPHIC.with(b"*$%");
    let mut decoded = Vec::with_capacity(text.len());
    let mut rest = text;
    for octet in percent::octets(text) {
        let written = rest.split_off(..if octet.escaped { 3 } else { 1 }).unwrap_or_default();
        decoded.extend_from_slice(if octet.byte == b'/' {
            written
        } else {
            std::slice::from_ref(&octet.byte)
        });
    }
    percent::encode(&decoded, &SPELT_OUT)
}
