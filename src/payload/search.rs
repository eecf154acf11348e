//! The vectorised pass that finds magic numbers. Each match must still be validated.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use memchr::memmem::Finder;

use super::formats::Magic;
use super::read::from;
use super::{FORMATS, Kind};

/// A magic number, and the format that it suggests.
#[derive(Clone, Copy)]
pub struct Signature {
    /// The index in [`FORMATS`].
    pub format: usize,
    pub magic: &'static Magic,
}

fn signatures() -> impl Iterator<Item = Signature> {
    (FORMATS.iter().enumerate()).flat_map(|(format, found)| {
        found.magics.iter().map(move |magic| Signature { format, magic })
    })
}

/// The first magic number in `haystack`, and where it is.
pub fn first(haystack: &[u8]) -> Option<(usize, Signature)> {
    static ALL: LazyLock<(Vec<Signature>, AhoCorasick)> = LazyLock::new(|| {
        let searcher = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostFirst)
            .kind(Some(AhoCorasickKind::DFA))
            .build(signatures().map(|signature| signature.magic.bytes))
            .expect("a few short patterns fit any automaton");
        (signatures().collect(), searcher)
    });
    let (signatures, searcher) = &*ALL;
    let hit = searcher.find(haystack)?;
    Some((hit.start(), *signatures.get(hit.pattern().as_usize())?))
}

/// Whether `text` has the magic number of a format that can be written with no control byte.
pub fn any_in_text(text: &[u8]) -> bool {
    static FINDERS: LazyLock<Vec<Finder>> = LazyLock::new(|| {
        let magics = signatures().map(|signature| signature.magic).filter(|magic| magic.in_text);
        magics.map(|magic| Finder::new(magic.bytes)).collect()
    });
    FINDERS.iter().any(|finder| finder.find(text).is_some())
}

/// Whether `start` could be the first bytes of a file of a `wanted` kind.
pub fn starts_file(start: &[u8], wanted: impl Fn(Kind) -> bool) -> bool {
    /// For each byte, a bit for each early offset at which a magic number starts with it.
    static OFFSETS: LazyLock<[u16; 256]> = LazyLock::new(|| {
        let mut offsets = [0; 256];
        for &Magic { bytes, offset, .. } in
            signatures().map(|signature| signature.magic).filter(|it| it.offset < 16)
        {
            offsets[usize::from(bytes[0])] |= 1 << offset;
        }
        offsets
    });
    let hints =
        (0..16).zip(start).fold(0, |all, (at, &byte)| all | (OFFSETS[usize::from(byte)] & 1 << at));
    let mut magics = FORMATS.iter().filter(|it| wanted(it.kind)).flat_map(|format| format.magics);
    hints != 0 && magics.any(|magic| from(start, magic.offset).starts_with(magic.bytes))
}
