//! The nom parsers that every walker shares.

use nom::combinator::map;
use nom::number::{Endianness, complete as number};
use nom::{IResult, Parser};

pub(super) use crate::bytes::{from, until};
pub(super) use nom::number::complete::{be_u32, le_u32};

pub type Parsed<'a, T> = IResult<&'a [u8], T, ()>;

/// Stands for any size that no body can reach. A few of these can be added without overflow.
pub const ENDLESS: usize = usize::MAX / 16;

/// What `parser` reads at `offset`.
pub fn at<'a, T>(
    input: &'a [u8],
    offset: usize,
    mut parser: impl Parser<&'a [u8], Output = T, Error = ()>,
) -> Option<T> {
    parser.parse(input.get(offset..)?).ok().map(|(_, value)| value)
}

/// The bytes before the first NUL.
pub fn c_string(input: &[u8]) -> &[u8] {
    until(input, memchr::memchr(0, input).unwrap_or(input.len()))
}

/// The checksum of PNG, xz and 7z.
pub fn crc32(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}

/// Ends a walk, through `?`, unless the condition holds.
pub fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// A number from a file as a size, which is never above [`ENDLESS`].
///
/// In WebAssembly that leaves 28 bits, so read checksums and bit fields with [`be_u32`] or [`le_u32`].
pub fn size(number: impl Into<u64>) -> usize {
    usize::try_from(number.into()).map_or(ENDLESS, |size| size.min(ENDLESS))
}

/// The size of `count` items of `each` bytes.
pub fn times(count: usize, each: usize) -> usize {
    count.saturating_mul(each).min(ENDLESS)
}

/// Defines parsers that read a number as a [`size`].
macro_rules! sizes {
    ($($name:ident: $parser:ident),*) => {$(
        pub fn $name(input: &[u8]) -> Parsed<'_, usize> {
            map(number::$parser, size).parse(input)
        }
    )*};
}

sizes!(byte: u8, le16: le_u16, le24: le_u24, le32: le_u32, le64: le_u64);
sizes!(be16: be_u16, be24: be_u24, be32: be_u32, be64: be_u64);

pub fn word16<'a>(order: Endianness) -> impl Parser<&'a [u8], Output = usize, Error = ()> {
    map(number::u16(order), size)
}

pub fn word32<'a>(order: Endianness) -> impl Parser<&'a [u8], Output = usize, Error = ()> {
    map(number::u32(order), size)
}

pub fn array<const N: usize>(input: &[u8]) -> Parsed<'_, &[u8; N]> {
    input.split_first_chunk().map(|(array, rest)| (rest, array)).ok_or(nom::Err::Error(()))
}
