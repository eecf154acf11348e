//! The frames of a `.warc.zst` file, by the IIPC's "Zstandard Compression for WARC Files 1.0".

use std::io::{self, BufRead, ErrorKind, Read};

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, Dictionary, FrameDecoder};

use super::source::Source;
use crate::decompress::{self, Codec, Ending, decompress};
use crate::words;

/// The magic number of the skippable frame that holds the dictionary for the frames after it.
const DICTIONARY_FRAME: u32 = 0x184d_2a5d;

const MAX_DICTIONARY_SIZE: u32 = 16 << 20;

/// Whether the bytes start with a frame of user data (RFC 8878 §3.1.2).
pub fn is_skippable_frame(bytes: &[u8]) -> bool {
    matches!(bytes, [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..])
}

#[derive(Clone, Copy)]
enum State {
    Header,
    Blocks,
    /// The file ended inside the frame, which is reported after the blocks before that.
    CutShort,
}

/// Reads one frame after each [`start`](Self::start).
pub struct ZstdDecoder<'a> {
    pub source: Source<'a>,
    decoder: FrameDecoder,
    dictionary: Option<u32>,
    state: State,
}

impl<'a> ZstdDecoder<'a> {
    pub fn new(source: Source<'a>) -> Self {
        Self { source, decoder: FrameDecoder::new(), dictionary: None, state: State::Header }
    }

    pub fn start(&mut self) {
        self.state = State::Header;
    }

    /// Reads a frame's header, or the whole of a skippable frame. False for the latter.
    fn read_header(&mut self) -> io::Result<bool> {
        let unsupported = |why: String| Err(io::Error::new(ErrorKind::Unsupported, why));
        match self.decoder.reset(&mut self.source) {
            Ok(()) => {
                // A frame need not name its dictionary.
                let forced = self.dictionary.map_or(Ok(()), |id| self.decoder.force_dict(id));
                forced.map(|()| true).map_err(io::Error::other)
            }
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                magic_number,
                length,
            })) => self.read_skippable_frame(magic_number, length).map(|()| false),
            Err(FrameDecoderError::DictNotProvided { .. }) => {
                unsupported("the zstd data needs a dictionary that is missing or damaged".into())
            }
            Err(FrameDecoderError::WindowSizeTooBig { max, .. }) => unsupported(format!(
                "the zstd data needs a window of more than {}; unpack it with `zstd -d --long=31`",
                words::size(usize::try_from(max).unwrap_or(usize::MAX))
            )),
            Err(_) if self.source.fill_buf()?.is_empty() => Err(ErrorKind::UnexpectedEof.into()),
            Err(error) => Err(io::Error::other(error)),
        }
    }

    fn read_skippable_frame(&mut self, magic: u32, length: u32) -> io::Result<()> {
        let mut frame = (&mut self.source).take(length.into());
        let mut bytes = Vec::new();
        if magic == DICTIONARY_FRAME && length <= MAX_DICTIONARY_SIZE {
            frame.read_to_end(&mut bytes)?;
        }
        io::copy(&mut frame, &mut io::sink())?;
        if frame.limit() > 0 {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        // Without a sound dictionary, the first frame that needs one says so.
        if let Some(dictionary) = dictionary(&bytes) {
            let id = dictionary.id;
            // A new decoder holds no earlier dictionary, so memory stays bounded.
            self.decoder = FrameDecoder::new();
            self.dictionary = self.decoder.add_dict(dictionary).ok().map(|()| id);
        }
        Ok(())
    }

    fn read_block(&mut self) -> io::Result<()> {
        let one = BlockDecodingStrategy::UptoBlocks(1);
        let Err(error) = self.decoder.decode_blocks(&mut self.source, one) else { return Ok(()) };
        if !self.source.fill_buf()?.is_empty() {
            return Err(io::Error::other(error));
        }
        decompress::end_zstd_frame(&mut self.decoder);
        self.state = State::CutShort;
        Ok(())
    }
}

impl Read for ZstdDecoder<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.state {
                State::Header => {
                    if !self.read_header()? {
                        return Ok(0);
                    }
                    self.state = State::Blocks;
                }
                _ if self.decoder.can_collect() > 0 => return self.decoder.read(out),
                State::CutShort => return Err(ErrorKind::UnexpectedEof.into()),
                State::Blocks if !self.decoder.is_finished() => self.read_block()?,
                State::Blocks if decompress::is_zstd_frame_intact(&self.decoder) => return Ok(0),
                State::Blocks => return Err(ErrorKind::InvalidData.into()),
            }
        }
    }
}

/// The dictionary in a dictionary frame, where it may itself be compressed.
fn dictionary(bytes: &[u8]) -> Option<Dictionary> {
    Dictionary::decode_dict(bytes).ok().or_else(|| {
        let unpacked = decompress(Codec::Zstd, bytes, MAX_DICTIONARY_SIZE as usize);
        Dictionary::decode_dict(&unpacked.bytes)
            .ok()
            .filter(|_| unpacked.ending == Ending::Complete)
    })
}
