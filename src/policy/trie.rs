//! A radix trie that is built once and stored in flat lists, and a prefilter for its keys.

use std::collections::VecDeque;
use std::ops::Range;

/// Values filed under byte strings. A key may have several.
#[derive(Clone, Debug)]
pub(super) struct Trie<T> {
    /// The root first. Siblings are adjacent.
    nodes: Vec<Node>,
    /// The byte that leads to each node, apart from the nodes so that siblings share a cache line.
    leads: Vec<u8>,
    /// The labels of all nodes, one after another.
    labels: Vec<u8>,
    values: Vec<T>,
}

#[derive(Clone, Debug)]
struct Node {
    /// What must follow the byte that led here.
    label: Slots,
    children: Slots,
    values: Slots,
}

/// A range of 32-bit indices, to save memory. No list within the memory limit is longer.
#[derive(Clone, Copy, Debug)]
struct Slots(u32, u32);

impl Slots {
    fn of(range: Range<usize>) -> Self {
        let narrow = |index| u32::try_from(index).unwrap_or(u32::MAX);
        Self(narrow(range.start), narrow(range.end))
    }

    fn range(self) -> Range<usize> {
        self.0 as usize..self.1 as usize
    }
}

impl<T> Trie<T> {
    pub fn new(mut entries: Vec<(&[u8], T)>) -> Self {
        entries.sort_by_key(|&(key, _)| key);
        let (mut nodes, mut leads, mut labels) = (Vec::new(), vec![0], Vec::new());
        // Each item is a run of entries, and how many bytes they are already known to share.
        let mut pending = VecDeque::from([(0..entries.len(), 0)]);
        while let Some((run, depth)) = pending.pop_front() {
            let members = &entries[run.clone()];
            let (Some((first, _)), Some((last, _))) = (members.first(), members.last()) else {
                continue;
            };
            let shared = first[depth..].iter().zip(&last[depth..]).take_while(|(a, b)| a == b);
            let end = depth + shared.count();
            let ending_here = members.partition_point(|(key, _)| key.len() == end);
            let values = run.start..run.start + ending_here;
            let (first_child, mut next) = (leads.len(), values.end);
            for child in members[ending_here..].chunk_by(|a, b| a.0[end] == b.0[end]) {
                leads.push(child[0].0[end]);
                pending.push_back((next..next + child.len(), end + 1));
                next += child.len();
            }
            let (children, values) = (Slots::of(first_child..leads.len()), Slots::of(values));
            let label = Slots::of(labels.len()..labels.len() + end - depth);
            labels.extend_from_slice(&first[depth..end]);
            nodes.push(Node { label, children, values });
        }
        Self { nodes, leads, labels, values: entries.into_iter().map(|(_, value)| value).collect() }
    }

    /// For each key that `text` starts with, a number that identifies it, and its values.
    #[inline]
    pub fn prefixes_of<'t>(&'t self, mut text: &'t [u8]) -> impl Iterator<Item = (usize, &'t [T])> {
        let mut next = Some(0);
        std::iter::from_fn(move || {
            loop {
                let at = next.take()?;
                let node = self.nodes.get(at)?;
                let label = &self.labels[node.label.range()];
                let (head, rest) = text.split_at_checked(label.len())?;
                // Labels are short, and calling `memcmp` costs more than the comparison.
                if !head.iter().eq(label) {
                    return None;
                }
                let (children, values) = (node.children.range(), node.values.range());
                if let Some((byte, rest)) = rest.split_first() {
                    let child = self.leads[children.clone()].iter().position(|b| b == byte);
                    (next, text) = (child.map(|child| children.start + child), rest);
                }
                if !values.is_empty() {
                    return Some((at, &self.values[values]));
                }
            }
        })
    }
}

/// Rules out most texts that start with none of some keys, at a cost that their number does not
/// change. Without it, a search from every offset walks deeper as the trie fills.
#[derive(Clone, Debug)]
pub(super) struct Prefilter {
    /// The first bytes of the keys that are shorter than four bytes.
    short: Box<[bool; 256]>,
    /// A slot for the hash of the first four bytes of each other key. Its length is a power of two.
    long: Vec<bool>,
}

impl Prefilter {
    const SLOTS_PER_KEY: usize = 16;

    pub fn new<'k>(keys: impl ExactSizeIterator<Item = &'k [u8]>) -> Self {
        let slots = (keys.len().min(1 << 16) * Self::SLOTS_PER_KEY).next_power_of_two();
        let mut prefilter = Self { short: Box::new([false; 256]), long: vec![false; slots] };
        for key in keys {
            match (prefilter.slot(key), key.first()) {
                (Some(slot), _) => prefilter.long[slot] = true,
                (None, Some(&first)) => prefilter.short[usize::from(first)] = true,
                (None, None) => prefilter.short.fill(true),
            }
        }
        prefilter
    }

    #[inline]
    pub fn passes(&self, text: &[u8]) -> bool {
        text.first().is_some_and(|&first| self.short[usize::from(first)])
            || self.slot(text).is_some_and(|slot| self.long[slot])
    }

    #[inline]
    fn slot(&self, text: &[u8]) -> Option<usize> {
        // Fibonacci hashing: the middle bits of the product depend on all four bytes.
        let word = u64::from(u32::from_le_bytes(*text.first_chunk()?));
        let hash = (word.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize;
        Some(hash & (self.long.len() - 1))
    }
}
