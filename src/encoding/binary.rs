//! Bytes that are no text in any encoding.
//!
//! No text encoding that extends ASCII uses the control bytes, but one random byte in nine is a
//! control. So binary data (noise) is found as a cluster of controls: from the first to the last
//! before the next line of a robots.txt. The cluster is then widened to the text on either side.

use std::iter;

use memchr::{memchr, memchr2_iter};

use crate::byte_set::ByteSet;
use crate::bytes::{self, CONTROLS, from, is_break, is_control, is_plain, until};
use crate::span::Span;

/// A block this long with a line break and no control byte ends a cluster. Shorter texts are
/// common inside programs and fonts.
const TEXT_BLOCK: usize = 4096;
/// This many printable bytes in a row are text: noise has them once in 100,000 tries.
const MIN_TEXT_RUN: usize = 12;
/// How far past its controls noise may reach, in lines.
const MAX_EDGE_LINES: usize = 6;

/// Shannon entropy in bits per byte: near 8 for compressed or encrypted data, 4 to 5 for text.
pub fn entropy(bytes: &[u8]) -> f64 {
    let mut counts = [0_usize; 256];
    for &byte in bytes {
        counts[usize::from(byte)] += 1;
    }
    let shares = counts.iter().filter(|&&count| count > 0).map(|&n| n as f64 / bytes.len() as f64);
    shares.fold(0.0, |bits, share| bits - share * share.log2())
}

/// The stretches of noise within `gap`, in order.
pub(super) fn find(body: &[u8], gap: Span) -> impl Iterator<Item = Span> {
    let bytes = gap.of(body);
    let (mut earliest, mut resume, mut limit) = (0, 0, 0);
    iter::from_fn(move || {
        loop {
            let first = resume + CONTROLS.find(from(bytes, resume))?;
            if limit <= first {
                limit = first + next_robots_line(from(bytes, first));
            }
            let cluster = Span::at(first, cluster_len(Span::new(first, limit).of(bytes)));
            resume = cluster.end.max(first + 1);
            if cluster.of(bytes).chunks(1024).any(is_noise) {
                let start = first - noise_before(Span::new(earliest, first).of(bytes));
                let end = cluster.end + noise_after(Span::new(cluster.end, limit).of(bytes));
                (earliest, resume) = (end, end);
                return Some(Span::new(start, end).shift(gap.start));
            }
        }
    })
}

/// Where the next directive or line of comment starts; else the length.
fn next_robots_line(bytes: &[u8]) -> usize {
    let start = memchr2_iter(b':', b'#', bytes).find_map(|at| {
        let (before, after) = bytes.split_at_checked(at)?;
        if after.starts_with(b":") {
            return bytes::closing_key(before);
        }
        (before.ends_with(b"\n") && plain_len(until(after, MIN_TEXT_RUN).iter()) == MIN_TEXT_RUN)
            .then_some(at)
    });
    start.unwrap_or(bytes.len())
}

/// The length up to the last control byte that comes before a block of text.
fn cluster_len(bytes: &[u8]) -> usize {
    let has_control = |block: &[u8]| CONTROLS.find(block).is_some();
    let mut len = 0;
    for (index, block) in bytes.chunks(TEXT_BLOCK).enumerate() {
        if has_control(block) {
            len = (index + 1) * TEXT_BLOCK;
        } else if memchr(b'\n', block).is_some() {
            break;
        }
    }
    until(bytes, len).iter().rposition(|&byte| is_control(byte)).map_or(0, |last| last + 1)
}

/// Padding, a terminal's escape sequences and a few stray controls are not noise, which has many
/// different bytes.
fn is_noise(bytes: &[u8]) -> bool {
    if bytes.len() < 8 || ByteSet::NOT_NUL.find(bytes).is_none() {
        return false;
    }
    let controls = bytes.iter().filter(|&&byte| is_control(byte) && byte != 0x1b);
    let (count, kinds) = controls.fold((0, 0_u32), |(n, set), b| (n + 1, set | 1 << (b % 32)));
    if count < 4 || count * 32 < bytes.len() {
        return false;
    }
    let invalid: usize = bytes.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
    match kinds.count_ones() {
        0..3 => count >= 16 && invalid >= 16 && !bytes.contains(&b' '),
        _ => invalid >= 2 || count >= 16,
    }
}

fn plain_len<'a>(bytes: impl Iterator<Item = &'a u8>) -> usize {
    bytes.take_while(|&&byte| is_plain(byte)).count()
}

/// How many of the bytes that precede a cluster belong to it.
fn noise_before(bytes: &[u8]) -> usize {
    let line_start = bytes::line_start(bytes, bytes.len());
    let line = from(bytes, line_start);
    let plain = plain_len(line.iter());
    if plain >= MIN_TEXT_RUN || bytes::starts_with_directive(line) || line.starts_with(b"# ") {
        return line.len() - plain;
    }
    let earlier = until(bytes, line_start).rsplit(|&byte| is_break(byte)).skip(1);
    line.len() + garbage_len(earlier)
}

/// How many of the bytes that follow a cluster belong to it.
fn noise_after(bytes: &[u8]) -> usize {
    let line = bytes::first_line(bytes);
    let plain = plain_len(line.iter().rev());
    if plain >= MIN_TEXT_RUN {
        return line.len() - plain;
    }
    line.len() + garbage_len(from(bytes, line.len()).split(|&byte| is_break(byte)).skip(1))
}

/// The bytes, with a break for each line, as far as the last line of garbage before real text.
fn garbage_len<'a>(lines: impl Iterator<Item = &'a [u8]>) -> usize {
    let (mut seen, mut garbage) = (0, 0);
    for line in lines.take(MAX_EDGE_LINES) {
        let is_text = line.len() > 4 && str::from_utf8(line).is_ok();
        if is_text || line.starts_with(b"#") || bytes::starts_with_directive(line) {
            break;
        }
        seen += line.len() + 1;
        if !line.is_empty() {
            garbage = seen;
        }
    }
    garbage
}
