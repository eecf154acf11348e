//! The one place that decompresses: bounded output, and an exact account of how the stream ended.

use std::io::{self, ErrorKind, Read};

use brotli_decompressor::{BrotliDecompressStream, BrotliResult, BrotliState, StandardAlloc};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

/// What setting up a decoder costs, in bytes of output, even if its member turns out to be empty.
pub(crate) const MEMBER_COST: usize = 2048;

/// A compression format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Codec {
    /// RFC 1952.
    Gzip,
    /// RFC 1950, which HTTP calls `deflate`.
    Zlib,
    /// RFC 1951, with no wrapper.
    Deflate,
    /// RFC 7932.
    Brotli,
    /// RFC 8878.
    Zstd,
    /// The format of `bzip2`.
    Bzip2,
    /// The format of `xz`.
    Xz,
}

/// How a compressed stream ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Where it should, with the right checksum if it has one.
    Complete,
    /// The input ran out first.
    CutShort,
    /// It broke the format's rules, or failed its checksum.
    Damaged,
    /// It holds more than the limit allows.
    OverLimit,
}

/// What came out of a compressed stream.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decompressed {
    /// Everything that was decoded before the stream ended, however it ended.
    pub bytes: Vec<u8>,
    /// How much input was read. For a complete stream this is exactly its length.
    pub consumed: usize,
    /// How the stream ended.
    pub ending: Ending,
    /// How many members were begun.
    pub members: usize,
}

impl Codec {
    /// The bytes that begin every stream, in the formats whose streams may be concatenated.
    pub const fn magic(self) -> Option<&'static [u8]> {
        match self {
            Self::Gzip => Some(b"\x1f\x8b\x08"),
            Self::Zstd => Some(b"\x28\xb5\x2f\xfd"),
            Self::Bzip2 => Some(b"BZh"),
            Self::Xz => Some(b"\xfd7zXZ\0"),
            Self::Zlib | Self::Deflate | Self::Brotli => None,
        }
    }
}

/// Decodes the stream at the start of `input` into at most `limit` bytes.
///
/// Members that follow one another count as one stream; anything else after it is left unread.
/// Windows grow with the output, so `limit` bounds memory too, whatever a header asks for.
pub fn decompress(codec: Codec, input: &[u8], limit: usize) -> Decompressed {
    let mut members = 0;
    let mut rest = input;
    let mut bytes = Vec::new();
    let ending = loop {
        // One byte past the limit tells a stream that is too long from one that just fits.
        let room = (limit - bytes.len()).saturating_add(1);
        let ending = member(codec, &mut rest, room, &mut bytes);
        members += 1;
        if bytes.len() > limit || members > 16 + limit / MEMBER_COST {
            break Ending::OverLimit;
        }
        let another = codec.magic().is_some_and(|magic| rest.starts_with(magic))
            || (codec == Codec::Zstd && after_skippable_frame(rest).is_some());
        if ending != Ending::Complete || !another {
            break ending;
        }
    };
    bytes.truncate(limit);
    Decompressed { bytes, consumed: input.len() - rest.len(), ending, members }
}

/// Decodes one member, stopping once it has added `room` bytes to `out`.
fn member(codec: Codec, input: &mut &[u8], room: usize, out: &mut Vec<u8>) -> Ending {
    match codec {
        Codec::Gzip => drain(flate2::bufread::GzDecoder::new(input), room, out),
        Codec::Zlib => drain(flate2::bufread::ZlibDecoder::new(input), room, out),
        Codec::Deflate => drain(flate2::bufread::DeflateDecoder::new(input), room, out),
        Codec::Bzip2 => drain(bzip2::bufread::BzDecoder::new(input), room, out),
        Codec::Xz => drain(lzma_rust2::XzReader::new(input, false), room, out),
        Codec::Brotli => brotli(input, room, out),
        Codec::Zstd => zstd(input, room, out),
    }
}

fn drain(decoder: impl Read, room: usize, out: &mut Vec<u8>) -> Ending {
    match decoder.take(room as u64).read_to_end(out) {
        Ok(_) => Ending::Complete,
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => Ending::CutShort,
        Err(_) => Ending::Damaged,
    }
}

/// The crate's reader buffers its input, which would hide where the stream ends.
fn brotli(input: &mut &[u8], room: usize, out: &mut Vec<u8>) -> Ending {
    let alloc = StandardAlloc::default;
    // Strict means the RFC's window of at most 16 MiB, not the extension's 1 GiB.
    let mut state = BrotliState::new_strict(alloc(), alloc(), alloc());
    let (mut unread, mut read, mut total) = (input.len(), 0, 0);
    let mut buffer = [0; 4096];
    let start = out.len();
    let ending = loop {
        let (mut free, mut written) = (buffer.len(), 0);
        let result = BrotliDecompressStream(
            &mut unread,
            &mut read,
            input,
            &mut free,
            &mut written,
            &mut buffer,
            &mut total,
            &mut state,
        );
        out.extend(buffer.iter().take(written));
        match result {
            _ if out.len() - start >= room => break Ending::OverLimit,
            BrotliResult::ResultSuccess => break Ending::Complete,
            BrotliResult::ResultFailure => break Ending::Damaged,
            BrotliResult::NeedsMoreInput if written == 0 => break Ending::CutShort,
            BrotliResult::NeedsMoreInput | BrotliResult::NeedsMoreOutput => {}
        }
    };
    *input = input.get(read..).unwrap_or_default();
    ending
}

/// The crate's reader holds back a whole window, which would hide both a bomb and the start of a
/// broken frame.
fn zstd(input: &mut &[u8], room: usize, out: &mut Vec<u8>) -> Ending {
    if let Some(rest) = after_skippable_frame(input) {
        *input = rest;
        return Ending::Complete;
    }
    let mut decoder = FrameDecoder::new();
    // A new decoder reserves nothing, so the window that a frame asks for costs nothing.
    decoder.set_max_window_size(1 << 31);
    let finished = decoder
        .init(&mut *input)
        .and_then(|()| decoder.decode_blocks(&mut *input, BlockDecodingStrategy::UptoBytes(room)));
    if !matches!(finished, Ok(true)) {
        end_zstd_frame(&mut decoder);
    }
    let copied = io::copy(&mut (&mut decoder).take(room as u64), out);
    match finished {
        Ok(true) if copied.is_ok() && is_zstd_frame_intact(&decoder) => Ending::Complete,
        Ok(false) => Ending::OverLimit,
        Err(_) if input.is_empty() => Ending::CutShort,
        _ => Ending::Damaged,
    }
}

/// Makes the decoder give up what it holds of an unfinished frame.
pub(crate) fn end_zstd_frame(decoder: &mut FrameDecoder) {
    /// An empty last block and a checksum.
    const FORCED_END: &[u8] = &[1, 0, 0, 0, 0, 0, 0];

    // This fails only if there was no frame header, and so nothing to give up.
    decoder.decode_blocks(FORCED_END, BlockDecodingStrategy::All).ok();
}

/// Whether a frame that has been read to its end has the right checksum, or none.
pub(crate) fn is_zstd_frame_intact(decoder: &FrameDecoder) -> bool {
    let checksum = decoder.get_checksum_from_data();
    checksum.is_none() || checksum == decoder.get_calculated_checksum()
}

/// What follows a frame of user data (RFC 8878 §3.1.2), if `input` starts with a whole one.
fn after_skippable_frame(input: &[u8]) -> Option<&[u8]> {
    let [0x50..=0x5f, 0x2a, 0x4d, 0x18, rest @ ..] = input else { return None };
    let (size, rest) = rest.split_first_chunk()?;
    rest.get(usize::try_from(u32::from_le_bytes(*size)).ok()?..)
}
