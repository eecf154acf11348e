//! Sets of bytes that are searched for 32 at a time, with the widest vectors that the CPU has.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x32};

/// How many bytes are tested at once.
pub(crate) const LANES: usize = 32;

/// Some ASCII bytes, and either all other bytes or none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ByteSet {
    /// The ASCII bytes whose membership differs from `has_non_ascii`: for each low nibble, a bit
    /// for each high nibble.
    exceptions: [u8; 16],
    has_non_ascii: bool,
}

impl ByteSet {
    const NONE: Self = Self { exceptions: [0; 16], has_non_ascii: false };
    pub const NON_ASCII: Self = Self::range(0, 0x7f).complement();
    pub const LETTERS: Self = Self::range(b'A', b'Z').or(Self::range(b'a', b'z'));
    pub const ALPHANUMERIC: Self = Self::LETTERS.or(Self::range(b'0', b'9'));
    pub const BREAKS: Self = Self::of(b"\r\n");
    pub const PRINTABLE: Self = Self::range(b' ', b'~');
    pub const NOT_NUL: Self = Self::of(b"\0").complement();

    /// These ASCII bytes.
    pub const fn of(mut bytes: &[u8]) -> Self {
        let mut set = Self::NONE;
        while let [byte, rest @ ..] = bytes {
            set.exceptions[(*byte % 16) as usize] |= 1 << (*byte / 16);
            bytes = rest;
        }
        set
    }

    /// The ASCII bytes from `first` to `last`.
    pub const fn range(mut first: u8, last: u8) -> Self {
        let mut set = Self::NONE;
        while first <= last {
            set = set.with(&[first]);
            first += 1;
        }
        set
    }

    pub const fn complement(self) -> Self {
        Self { has_non_ascii: !self.has_non_ascii, ..self }
    }

    pub const fn or(self, other: Self) -> Self {
        let has_non_ascii = self.has_non_ascii | other.has_non_ascii;
        let ascii = self.ascii() | other.ascii();
        let exceptions = if has_non_ascii { !ascii } else { ascii };
        Self { exceptions: exceptions.to_ne_bytes(), has_non_ascii }
    }

    pub const fn minus(self, other: Self) -> Self {
        self.complement().or(other).complement()
    }

    pub const fn with(self, bytes: &[u8]) -> Self {
        self.or(Self::of(bytes))
    }

    pub const fn without(self, bytes: &[u8]) -> Self {
        self.minus(Self::of(bytes))
    }

    const fn ascii(self) -> u128 {
        let exceptions = u128::from_ne_bytes(self.exceptions);
        if self.has_non_ascii { !exceptions } else { exceptions }
    }

    #[inline]
    pub const fn has(&self, byte: u8) -> bool {
        let row = self.exceptions[(byte % 16) as usize] as u32;
        (row >> (byte / 16) & 1 == 1) != self.has_non_ascii
    }

    /// The offset of the first byte that is in the set.
    #[inline]
    pub fn find(&self, bytes: &[u8]) -> Option<usize> {
        // Most searches are in short values, where padding a block would cost more than the search.
        if bytes.len() < LANES / 2 {
            return bytes.iter().position(|&byte| self.has(byte));
        }
        self.find_in_blocks(bytes)
    }

    /// [`find`](Self::find) in half a block or more. Blocks overlap, so that none needs padding.
    #[inline(never)]
    fn find_in_blocks(&self, bytes: &[u8]) -> Option<usize> {
        const HALF: usize = LANES / 2;
        dispatch!(Level::new(), simd => {
            let Some(last) = bytes.last_chunk() else {
                let mut block = [0; LANES];
                block[..HALF].copy_from_slice(bytes.first_chunk::<HALF>()?);
                block[HALF..].copy_from_slice(bytes.last_chunk::<HALF>()?);
                let lane = first_bit(self.members(simd, &block))?;
                return Some(if lane < HALF { lane } else { bytes.len() + lane - LANES });
            };
            for (index, block) in bytes.as_chunks().0.iter().enumerate() {
                if let Some(lane) = first_bit(self.members(simd, block)) {
                    return Some(index * LANES + lane);
                }
            }
            Some(bytes.len() - LANES + first_bit(self.members(simd, last))?)
        })
    }

    /// How many of the first bytes are in the set.
    #[inline]
    pub fn run_len(&self, bytes: &[u8]) -> usize {
        self.complement().find(bytes).unwrap_or(bytes.len())
    }

    /// A bit for each byte of `block` that is in the set.
    #[inline(always)]
    pub fn members<S: Simd>(&self, simd: S, block: &[u8; LANES]) -> u32 {
        const BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
        let bytes = u8x32::load_array_ref(simd, block);
        let rows = u8x32::block_splat(u8x16::load_array(simd, self.exceptions));
        let bits = u8x32::block_splat(u8x16::load_array(simd, BITS));
        let exceptions = rows.swizzle_dyn_within_blocks(bytes & 0xf)
            & bits.swizzle_dyn_within_blocks(bytes >> 4);
        #[expect(clippy::cast_possible_truncation, reason = "there are 32 lanes")]
        let usual = exceptions.simd_eq(0).to_bitmask() as u32;
        if self.has_non_ascii { usual } else { !usual }
    }
}

#[inline(always)]
const fn first_bit(bits: u32) -> Option<usize> {
    if bits == 0 { None } else { Some(bits.trailing_zeros() as usize) }
}

/// The offset of the first `N` bytes in a row that are in these sets, in this order.
#[inline]
pub(crate) fn find_sequence<const N: usize>(bytes: &[u8], sets: [&ByteSet; N]) -> Option<usize> {
    let found = find_by(bytes, LANES + 1 - N, sets, |members| {
        (0..N).fold(u32::MAX, |all, index| all & members[index] >> index)
    });
    found.filter(|start| start + N <= bytes.len())
}

/// Takes a block every `step` bytes, and passes `pick` a mask of its members for each set. Returns
/// the offset of the first bit that `pick` sets. The last blocks are padded with line feeds.
#[inline]
pub(crate) fn find_by<const N: usize>(
    bytes: &[u8],
    step: usize,
    sets: [&ByteSet; N],
    pick: impl FnMut([u32; N]) -> u32,
) -> Option<usize> {
    dispatch!(Level::new(), simd => search(simd, bytes, step, sets, pick))
}

#[inline(always)]
fn search<S: Simd, const N: usize>(
    simd: S,
    bytes: &[u8],
    step: usize,
    sets: [&ByteSet; N],
    mut pick: impl FnMut([u32; N]) -> u32,
) -> Option<usize> {
    let mut rest = bytes;
    let mut filled;
    while !rest.is_empty() {
        let block = if let Some(block) = rest.first_chunk() {
            block
        } else {
            filled = [b'\n'; LANES];
            filled[..rest.len()].copy_from_slice(rest);
            &filled
        };
        // `array::map` would not be inlined, and so lose the wide vectors.
        let mut members = [0; N];
        for index in 0..N {
            members[index] = sets[index].members(simd, block);
        }

        if let Some(lane) = first_bit(pick(members)) {
            return Some(bytes.len() - rest.len() + lane);
        }
        rest = rest.get(step..)?;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_agrees_with_the_members() {
        let set = ByteSet::NON_ASCII.or(ByteSet::range(b'a', b'f')).with(b"\0~").without(b"c");
        for byte in 0..=u8::MAX {
            let expected = !byte.is_ascii() || b"abdef\0~".contains(&byte);
            assert_eq!(set.has(byte), expected, "{byte:#x}");
            assert_eq!(set.find(&[byte]), expected.then_some(0), "{byte:#x}");
            assert_eq!(set.run_len(&[byte; 40]), if expected { 40 } else { 0 }, "{byte:#x}");
        }
    }

    #[test]
    fn a_byte_and_a_sequence_are_found_at_every_offset_of_every_length() {
        let (a, not_dot) = (ByteSet::of(b"a"), ByteSet::of(b".").complement());
        for len in 0..100 {
            assert_eq!(a.find(&vec![b'.'; len]), None);
            for at in 0..len {
                let mut bytes = vec![b'.'; len];
                bytes[at..].iter_mut().zip(b"abab").for_each(|(byte, new)| *byte = *new);
                let found = find_sequence(&bytes, [&a, &not_dot]);
                assert_eq!(found, (at + 2 <= len).then_some(at), "{at} of {len}");
                assert_eq!(a.find(&bytes), Some(at), "{at} of {len}");
            }
        }
    }
}
