//! The vectorised pass that finds magic numbers. Each match must still be validated.

use std::collections::BTreeMap;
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
    /// The magic numbers near the start of a file, by their offset and then by their first byte.
    static EARLY: LazyLock<Vec<(usize, Vec<Vec<Signature>>)>> = LazyLock::new(|| {
        let mut by_offset = BTreeMap::new();
        for signature in signatures().filter(|it| it.magic.offset < 16) {
            let Magic { bytes, offset, .. } = signature.magic;
            let by_byte = by_offset.entry(*offset).or_insert_with(|| vec![Vec::new(); 256]);
            by_byte[usize::from(bytes[0])].push(signature);
        }
        by_offset.into_iter().collect()
    });
    EARLY.iter().any(|(offset, by_byte)| {
        let rest = from(start, *offset);
        let mut alike = rest.first().into_iter().flat_map(|&byte| &by_byte[usize::from(byte)]);
        alike.any(|it| rest.starts_with(it.magic.bytes) && wanted(FORMATS[it.format].kind))
    })
}
