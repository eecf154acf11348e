//! The names of content codings.

use crate::decompress::Codec;

/// The codec that a `Content-Encoding` names for this body.
pub(super) fn codec(name: &[u8], body: &[u8]) -> Option<Codec> {
    match name.to_ascii_lowercase().as_slice() {
        b"gzip" | b"x-gzip" => Some(Codec::Gzip),
        b"br" => Some(Codec::Brotli),
        b"zstd" => Some(Codec::Zstd),
        // Some servers leave out the zlib wrapper, and every client copes.
        b"deflate" | b"x-deflate" => {
            Some(if has_zlib_header(body) { Codec::Zlib } else { Codec::Deflate })
        }
        _ => None,
    }
}

fn has_zlib_header(body: &[u8]) -> bool {
    body.first_chunk().is_some_and(|&[method, flags]| {
        method & 0x0f == 8 && u16::from_be_bytes([method, flags]).is_multiple_of(31)
    })
}
