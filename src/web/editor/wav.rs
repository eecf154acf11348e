//! Keeping a sound playable when the text in it is edited.

use crate::bytes::{from, until};
use crate::payload::{Chunk, Inventory, Kind, Payload};
use crate::span::Span;

/// A chunk's name and size.
const HEADER: usize = 8;

pub struct Resized {
    pub body: Vec<u8>,
    /// Where the edited chunk's data ends. Its padding may have moved all that follows.
    pub tail: usize,
}

/// `new` with the right sizes and padding, if it differs from `old` within one chunk of a WAV file.
pub fn resize(old: &[u8], inventory: &Inventory, new: &[u8]) -> Option<Resized> {
    if old.len() == new.len() {
        return None;
    }
    let wav = playable(inventory).filter(|it| it.span.of(old).starts_with(b"RIFF"))?;
    let (chunk, tail) = wav.chunks.iter().find_map(|it| Some((it, edited_end(old, it, new)?)))?;

    let mut body = until(new, tail).to_vec();
    let size = tail - chunk.data.start;
    set_size(&mut body, chunk.span.start, size)?;
    body.resize(tail + size % 2, 0);
    body.extend(from(old, chunk.span.end));
    // The file's own header, and that of each list around the chunk.
    for outer in wav.chunks.iter().take_while(|it| it.span.start < chunk.span.start) {
        let is_list = [b"RIFF", b"LIST"].iter().any(|id| outer.span.of(old).starts_with(*id));
        let start = outer.span.start;
        let holds_chunk = |size: &usize| is_list && start + HEADER + size > chunk.span.start;
        if let Some(size) = size_at(old, start).filter(holds_chunk) {
            let size = (size + body.len()).checked_sub(old.len())?;
            set_size(&mut body, start, size)?;
        }
    }
    Some(Resized { body, tail })
}

/// The sounds in a body, whole or not.
pub fn sounds(inventory: &Inventory) -> impl Iterator<Item = &Payload> {
    inventory.all().filter(|payload| payload.format.kind == Kind::Sound)
}

/// The first sound whose structure is whole.
pub fn playable(inventory: &Inventory) -> Option<&Payload> {
    sounds(inventory).find(|sound| sound.complete)
}

/// Where the data of `chunk` ends in `new`, if nothing else has changed.
fn edited_end(old: &[u8], chunk: &Chunk, new: &[u8]) -> Option<usize> {
    let Chunk { span, data, .. } = *chunk;
    let is_own = data.start == span.start + HEADER && size_at(old, span.start)? == data.len();
    is_own.then_some(())?;
    let edited = new.strip_prefix(until(old, data.start))?.strip_suffix(from(old, data.end))?;
    Some(data.start + edited.len())
}

fn size_field(header: usize) -> Span {
    Span::at(header + 4, 4)
}

fn size_at(body: &[u8], header: usize) -> Option<usize> {
    u32::from_le_bytes(*size_field(header).of(body).first_chunk()?).try_into().ok()
}

fn set_size(body: &mut [u8], header: usize, size: usize) -> Option<()> {
    let field = body.get_mut(size_field(header).start..)?.first_chunk_mut()?;
    *field = u32::try_from(size).ok()?.to_le_bytes();
    Some(())
}
