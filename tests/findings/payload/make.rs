//! Files to hide, and containers to hide them in.

use std::io::Write;

use robotscope::payload::FORMATS;

use crate::common::in_package;

/// The tiny file that a real encoder wrote in this format.
pub fn tiny(format: &str) -> Vec<u8> {
    std::fs::read(in_package(&format!("tests/data/payloads/{format}.tiny")))
        .expect("every format has a fixture")
}

pub fn every_format() -> impl Iterator<Item = (&'static str, Vec<u8>)> {
    FORMATS.iter().map(|format| (format.name, tiny(format.name)))
}

pub fn riff_chunk(id: &str, data: &[u8]) -> Vec<u8> {
    let size = u32::try_from(data.len()).expect("a small chunk").to_le_bytes();
    [id.as_bytes(), &size, data, &[0][..data.len() % 2]].concat()
}

/// A WAV file with `chunks` between its format and its samples.
pub fn wav(chunks: &[u8], samples: &[u8]) -> Vec<u8> {
    let format = &tiny("wav")[12..36];
    riff_chunk("RIFF", &[b"WAVE", format, chunks, &riff_chunk("data", samples)].concat())
}

/// A WAV file with `junk` in a JUNK chunk.
pub fn wav_with(junk: &[u8]) -> Vec<u8> {
    wav(&riff_chunk("JUNK", junk), &[0; 64])
}

/// A GIF image with a comment, split into blocks of `block_len` bytes.
pub fn gif_with(comment: &[u8], block_len: u8) -> Vec<u8> {
    let mut gif = tiny("gif");
    gif.pop();
    gif.extend(b"!\xfe");
    for block in comment.chunks(block_len.into()) {
        gif.push(block.len().try_into().expect("at most `block_len`"));
        gif.extend(block);
    }
    gif.extend(b"\0;");
    gif
}

pub fn gzip(content: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(content).expect("a vector takes any bytes");
    encoder.finish().expect("a vector takes any bytes")
}

pub fn noise(len: usize, seed: u64) -> Vec<u8> {
    let mut bytes = vec![0; len];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}
