//! One pass over a text that finds any of many literals, ignoring ASCII case. The build script
//! reads this file too.
//!
//! An Aho-Corasick automaton takes longer to build than a usual file takes to scan, and cannot be
//! built at compile time. This is a hash table of each literal's rarest four bytes in a row.

use std::borrow::Cow;
use std::fmt;
use std::ops::{ControlFlow, Deref, Range};
use std::sync::OnceLock;

/// At either end of a literal, says that a word starts or ends there.
pub const BOUNDARY: u8 = 1;

/// The bits of a byte that are hashed. They leave out the one that tells its case.
const HASHED_BITS: u8 = 0x1f;

/// A search for literals of two bytes or more.
#[derive(Clone, Debug)]
pub struct Finder {
    /// For each hash of three bytes, a [bit](fourth_bit) for each byte that follows them in a literal.
    pub fourth_bytes: Array<u16>,
    /// For each hash, one more than the index of its latest link, or 0.
    pub latest_links: Array<u32>,
    pub links: Array<Link>,
    pub literals: Array<Literal>,
    pub bytes: Array<u8>,
}

/// A literal, in the chain of those with the same hash.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// Its [`head`] from the hashed bytes on, and the bits of a text's head that must be the same.
    pub head: u64,
    pub mask: u64,
    pub literal: usize,
    /// The link before it, counted as in [`Finder::latest_links`].
    pub previous: u32,
}

#[derive(Clone, Debug)]
pub struct Literal {
    /// Where it is in [`Finder::bytes`].
    pub range: Range<usize>,
    /// Where its hashed bytes start in it.
    pub offset: usize,
    pub starts_word: bool,
    pub ends_word: bool,
}

/// A literal in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    /// Its position among those that the finder was made from.
    pub literal: usize,
    pub range: Range<usize>,
}

impl Finder {
    pub fn new(marked: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut bytes = Vec::new();
        let literals: Vec<_> =
            marked.into_iter().map(|it| Literal::store(it.as_ref(), &mut bytes)).collect();
        // A literal of two bytes takes the hash of every third.
        let hashes = literals.iter().map(|it| if it.range.len() > 2 { 1 } else { 32 });
        let size = (hashes.sum::<usize>() * 16).next_power_of_two().min(1 << 15);
        let (mut fourth_bytes, mut latest_links, mut links) =
            (vec![0; size], vec![0; size], Vec::new());

        // A chain is followed from its end, so that a longer literal comes before one within it.
        let mut by_length: Vec<_> = literals.iter().enumerate().collect();
        by_length.sort_by_key(|(_, it)| it.range.len());
        for (literal, Literal { range, offset, .. }) in by_length {
            let rest = &bytes[range.start + offset..range.end];
            let (head, mask) = (head(rest), u64::MAX >> (8 * 8_usize.saturating_sub(rest.len())));
            let thirds = rest.get(2).map_or(0..=HASHED_BITS, |&third| third..=third);
            for third in thirds {
                let hash = hash(u32::from_le_bytes([rest[0], rest[1], third, 0])) & (size - 1);
                fourth_bytes[hash] |= rest.get(3).map_or(u16::MAX, |&fourth| fourth_bit(fourth));
                links.push(Link { head, mask, literal, previous: latest_links[hash] });
                latest_links[hash] = u32::try_from(links.len()).unwrap_or(u32::MAX);
            }
        }
        Self {
            fourth_bytes: Array::new(fourth_bytes),
            latest_links: Array::new(latest_links),
            links: Array::new(links),
            literals: Array::new(literals),
            bytes: Array::new(bytes),
        }
    }

    /// Calls `each` with every literal in `text`, also those that overlap.
    #[inline]
    pub fn for_each(&self, text: &[u8], mut each: impl FnMut(Found)) {
        let _ = self.search(text, |found| {
            each(found);
            ControlFlow::Continue(())
        });
    }

    /// The literals in `text`, in order. Of two that overlap, only one is found.
    pub fn find_iter(&self, text: &[u8]) -> impl Iterator<Item = Found> {
        let mut done = 0;
        std::iter::from_fn(move || {
            let Found { literal, range } =
                self.search(&text[done..], ControlFlow::Break).break_value()?;
            let range = done + range.start..done + range.end;
            done = range.end;
            Some(Found { literal, range })
        })
    }

    #[inline]
    fn search(
        &self,
        text: &[u8],
        mut each: impl FnMut(Found) -> ControlFlow<Found>,
    ) -> ControlFlow<Found> {
        // Sliced so, the table needs no further check of its bounds.
        let last = self.fourth_bytes.len() - 1;
        let fourth_bytes = &self.fourth_bytes[..=last];
        let mut try_window = |at: usize, window: u32| {
            let hash = hash(window) & last;
            if fourth_bytes[hash] & fourth_bit(window.to_le_bytes()[3]) == 0 {
                return ControlFlow::Continue(());
            }
            self.confirm(self.latest_links[hash], text, at, &mut each)
        };
        for (at, &window) in text.array_windows().enumerate() {
            try_window(at, u32::from_le_bytes(window))?;
        }
        // A short literal may end the text.
        if let [.., a, b, c] = *text {
            try_window(text.len() - 3, u32::from_le_bytes([a, b, c, 0]))?;
        }
        if let [.., b, c] = *text {
            try_window(text.len() - 2, u32::from_le_bytes([b, c, 0, 0]))?;
        }
        ControlFlow::Continue(())
    }

    /// Tries each literal of a chain, with its hashed bytes at `at`.
    #[inline(never)]
    fn confirm(
        &self,
        mut next: u32,
        text: &[u8],
        at: usize,
        each: &mut impl FnMut(Found) -> ControlFlow<Found>,
    ) -> ControlFlow<Found> {
        let text_head = head(&text[at..]);
        while let Some(link) = self.links.get((next as usize).wrapping_sub(1)) {
            if (text_head ^ link.head) & link.mask == 0
                && let Some(range) = self.place(&self.literals[link.literal], text, at)
            {
                each(Found { literal: link.literal, range })?;
            }
            next = link.previous;
        }
        ControlFlow::Continue(())
    }

    /// Where `literal` lies in `text`, if it has its hashed bytes at `at`.
    fn place(&self, literal: &Literal, text: &[u8], at: usize) -> Option<Range<usize>> {
        let is_word = |at| text.get(at).is_some_and(|&byte| is_word_byte(byte));
        let start = at.checked_sub(literal.offset)?;
        let end = start + literal.range.len();
        let splits_word = (literal.starts_word && is_word(start.wrapping_sub(1)))
            || (literal.ends_word && is_word(end));
        let wanted = &self.bytes[literal.range.clone()];
        (!splits_word && text.get(start..end)?.eq_ignore_ascii_case(wanted)).then_some(start..end)
    }
}

impl Literal {
    /// Appends a literal to `bytes`, without its [boundaries](BOUNDARY).
    fn store(marked: &[u8], bytes: &mut Vec<u8>) -> Self {
        let text = marked.strip_prefix(&[BOUNDARY]).unwrap_or(marked);
        let text = text.strip_suffix(&[BOUNDARY]).unwrap_or(text);
        bytes.extend(text);
        Self {
            range: bytes.len() - text.len()..bytes.len(),
            offset: rarest_window(text),
            starts_word: marked.starts_with(&[BOUNDARY]),
            ends_word: marked.ends_with(&[BOUNDARY]),
        }
    }
}

/// Whether a regular expression takes the byte for part of a word.
pub const fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Where the four bytes of `literal` start that ordinary text is least likely to have.
fn rarest_window(literal: &[u8]) -> usize {
    let rarity = |byte: &u8| match byte.to_ascii_lowercase() {
        b' ' | b'/' | b'e' | b't' | 0xc0.. => 0,
        b'a' | b'i' | b'n' | b'o' | b'r' | b's' => 1,
        b'c' | b'd' | b'h' | b'l' | b'm' | b'p' | b'u' | b'-' | b'.' => 2,
        b'a'..=b'z' | b'0'..=b'9' => 3,
        _ => 4,
    };
    let windows = literal.windows(4).map(|window| window.iter().map(rarity).sum::<u8>());
    windows.enumerate().rev().max_by_key(|&(_, rarity)| rarity).map_or(0, |(at, _)| at)
}

/// The first eight bytes without their case. One comparison of these rules out most literals.
#[inline]
fn head(text: &[u8]) -> u64 {
    let padded = || text.iter().rev().fold(0, |head, &byte| head << 8 | u64::from(byte));
    text.first_chunk().map_or_else(padded, |&bytes| u64::from_le_bytes(bytes))
        | u64::from_le_bytes([0x20; 8])
}

/// A hash of the first three bytes of `window`.
#[inline]
const fn hash(window: u32) -> usize {
    let hashed = window & u32::from_le_bytes([HASHED_BITS, HASHED_BITS, HASHED_BITS, 0]);
    (hashed.wrapping_mul(0x9e37_79b1) >> 17) as usize
}

#[inline]
const fn fourth_bit(byte: u8) -> u16 {
    1 << (byte % 16)
}

/// A fixed list of literals, whose finder is built when it is first needed.
pub struct Words {
    list: &'static [&'static str],
    finder: OnceLock<Finder>,
}

impl Words {
    pub const fn new(list: &'static [&'static str]) -> Self {
        Self { list, finder: OnceLock::new() }
    }

    /// Whether `text` holds one of them, in any case.
    pub fn any_in(&self, text: impl AsRef<[u8]>) -> bool {
        self.finder.get_or_init(|| Finder::new(self.list)).find_iter(text.as_ref()).next().is_some()
    }
}

/// Items that are either made at run time or compiled in. The `Debug` form is the Rust code for
/// the latter, which is how the build script writes its tables.
#[derive(Clone)]
pub struct Array<T: Clone + 'static>(Cow<'static, [T]>);

impl<T: Clone> Array<T> {
    pub const fn new(items: Vec<T>) -> Self {
        Self(Cow::Owned(items))
    }

    pub const fn compiled(items: &'static [T]) -> Self {
        Self(Cow::Borrowed(items))
    }
}

impl<T: Clone> Deref for Array<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Clone + fmt::Debug> fmt::Debug for Array<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Array::compiled(&{:?})", self.0)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_longer_literal_is_found_in_place_of_one_within_it() {
        let finder = Finder::new(["exec(", "curl_exec("]);
        let found: Vec<_> = finder.find_iter(b"CURL_EXEC(exec(").map(|it| it.range).collect();
        assert_eq!(found, [0..10, 10..15]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(9309), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn it_finds_what_a_plain_search_finds(
            literals in prop::collection::vec("[aB@ é]{2,10}|[aB@ ]{2,4}", 0..6),
            text in "[aAbB@ `é]{0,40}",
        ) {
            let (text, mut found, mut expected) = (text.as_bytes(), Vec::new(), Vec::new());
            Finder::new(&literals).for_each(text, |it| found.push((it.literal, it.range.start)));
            found.sort_unstable();
            for (index, literal) in literals.iter().map(String::as_bytes).enumerate() {
                let windows = text.windows(literal.len()).enumerate();
                let same = windows.filter(|(_, it)| it.eq_ignore_ascii_case(literal));
                expected.extend(same.map(|(at, _)| (index, at)));
            }
            prop_assert_eq!(found, expected);
        }
    }
}
