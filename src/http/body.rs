//! From the bytes on the wire to the bytes that a crawler parses.

use super::browser::is_text;
use super::coding::codec;
use super::head::take_line;
use super::{Decoding, Error, Fields, Loss, Response};
use crate::bytes::is_break;
use crate::decompress::{Codec, Decompressed, Ending, decompress};

/// The most codings that are undone, one inside another.
const MAX_CODINGS: usize = 4;

/// The decoded body, unless no coding could be undone, and how that went.
pub(super) fn decode(
    response: &Response,
    wire: &[u8],
    max_size: usize,
) -> Result<(Option<Vec<u8>>, Decoding), Error> {
    let (mut body, mut decoding) = (None::<Vec<u8>>, Decoding::Identity);
    let codings = response.list("content-encoding").rev();
    let codings =
        codings.filter(|name| !wire.is_empty() && !name.eq_ignore_ascii_case(b"identity"));
    for (depth, name) in codings.enumerate() {
        let input = body.as_deref().unwrap_or(wire);
        let Some(codec) = codec(name, input).filter(|_| depth < MAX_CODINGS) else {
            return Ok((body, Decoding::Unknown));
        };
        let Some(decoded) = undo(codec, input, max_size) else {
            return Ok((body, Decoding::NotEncoded));
        };
        match decoded.ending {
            Ending::Complete => {
                (body, decoding) = (Some(decoded.bytes), Decoding::Decoded(wire.len()));
            }
            Ending::OverLimit => return Err(Error::TooLarge(max_size)),
            Ending::Damaged if decoded.bytes.is_empty() => return Ok((body, Decoding::Broken)),
            _ => return Ok((Some(decoded.bytes), Decoding::Broken)),
        }
    }
    Ok((body, decoding))
}

/// Decodes the body, unless it is plainly not in this coding.
fn undo(codec: Codec, body: &[u8], max_size: usize) -> Option<Decompressed> {
    let mut decoded = decompress(codec, body, max_size);
    let rest = body.get(decoded.consumed..).unwrap_or_default();
    let is_part_of_magic =
        |bytes: &[u8]| !bytes.is_empty() && codec.magic().is_some_and(|it| it.starts_with(bytes));
    if is_part_of_magic(body) || decoded.ending == Ending::Complete && is_part_of_magic(rest) {
        decoded.ending = Ending::CutShort;
        return Some(decoded);
    }
    let whole = decoded.ending == Ending::Complete && rest.trim_ascii().is_empty();
    // Without a magic number, a decoder can get some way into plain text by chance.
    let plausible = match codec.magic() {
        Some(magic) => body.starts_with(magic),
        None if decoded.ending == Ending::CutShort => !starts_as_text(body),
        None => !is_text(body) && !decoded.bytes.is_empty(),
    };
    (whole || plausible).then_some(decoded)
}

/// Stricter than [`is_text`], which a few compressed bytes can pass, as can a stored Brotli block.
fn starts_as_text(body: &[u8]) -> bool {
    let is_printable = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let starts_well = match body {
        [b'#', ..] => true,
        [_, _, _, _, ..] => body.iter().take(4).all(is_printable),
        _ => body.trim_ascii().is_empty(),
    };
    encoding_rs::Encoding::for_bom(body).is_some() || starts_well && is_text(body)
}

/// The body without its chunk framing; `None` if it has none. curl removes the framing and keeps
/// the field, so a body counts as framed only if every byte of it fits. If it stops fitting after
/// a whole chunk, it is framed and incomplete.
pub(super) fn unchunk(response: &mut Response, framed: &[u8]) -> Option<Vec<u8>> {
    if !response.is_chunked() {
        return None;
    }
    // A plain body may start with a number too, so it counts as a chunk size only before a CR.
    let has_cr = framed.iter().find(|&&byte| is_break(byte)) == Some(&b'\r');
    let (mut rest, mut body) = (framed, Vec::new());
    let is_framed = loop {
        let is_last_line = !rest.contains(&b'\n');
        let follows_chunk = has_cr && !body.is_empty();
        let Some(size) = chunk_size(&mut rest) else { break follows_chunk };
        if size == 0 {
            // A size may have leading zeros, so `0` is the last chunk only once its line ends.
            let stops_in_trailer = response.header("trailer").is_some() && !rest.ends_with(b"\n");
            if !body.is_empty() && (is_last_line || stops_in_trailer) {
                break true;
            }
            if is_trailer(response, rest) {
                return Some(body);
            }
            break follows_chunk;
        }
        let (chunk, after) = rest.split_at(size.min(rest.len()));
        body.extend(chunk);
        rest = after;
        if !take_line(&mut rest).is_empty() {
            break follows_chunk;
        }
        if rest.is_empty() {
            break has_cr || body.len() > chunk.len() || response.loss.is_some();
        }
    };
    is_framed.then(|| {
        response.loss.get_or_insert(Loss::Unfinished);
        body
    })
}

/// Takes the line that starts a chunk, and returns the size that it gives.
pub(crate) fn chunk_size(rest: &mut &[u8]) -> Option<usize> {
    let digits = take_line(rest).split(|&byte| byte == b';').next()?.trim_ascii_end();
    usize::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

/// Whether this can follow the last chunk. Rules look like fields, so each must be announced.
fn is_trailer(response: &Response, bytes: &[u8]) -> bool {
    let announced: Vec<&[u8]> = response.list("trailer").take(64).collect();
    Fields::parse(bytes).is_some_and(|(fields, rest)| {
        let is_announced =
            |name: &str| announced.iter().any(|known| known.eq_ignore_ascii_case(name.as_bytes()));
        rest.trim_ascii().is_empty()
            && fields.malformed.is_empty()
            && fields.headers.iter().all(|header| is_announced(&header.name))
    })
}
