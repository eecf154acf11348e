//! What the bytes of a body are when they are not plain UTF-8: wide text, legacy text or noise.

mod binary;
mod bom;
mod byte_classes;
mod code_page;
mod guess;
mod oddness;
mod wide;

pub use binary::entropy;
pub use bom::Bom;
pub use byte_classes::ByteClasses;
pub use code_page::CodePage;
pub(crate) use code_page::is_ebcdic_text;
pub use guess::{Evidence, Guess};
pub(crate) use oddness::{is_cyrillic, oddness};
pub use wide::{Wide, WideEncoding};

use crate::limits::Truncation;
use crate::span::Span;

/// The most stretches of each kind that a scan lists.
const MAX_STRETCHES: usize = 1024;

/// The stretches of a body that are not text in UTF-8 or any other superset of ASCII.
///
/// Both lists are sorted, and disjoint from each other and from what the scan skipped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EncodingScan {
    /// Text in UTF-16 or UTF-32.
    pub wide: Vec<Wide>,
    /// Bytes that are no text at all.
    pub binary: Vec<Span>,
    /// The lists that were cut short.
    pub truncated: Vec<Truncation>,
}

/// Finds the wide text and the noise outside `skip`, which must be sorted.
pub fn scan(body: &[u8], byte_classes: ByteClasses, skip: &[Span]) -> EncodingScan {
    let mut scan = EncodingScan::default();
    if !byte_classes.control && !byte_classes.invalid_utf8 {
        return scan;
    }
    let whole = Span::new(0, body.len());
    let wide = whole.without(skip.iter().copied()).flat_map(|gap| wide::find(body, gap));
    scan.wide = capped(wide, "wide text", &mut scan.truncated);
    if byte_classes.control {
        let mut explained: Vec<Span> = scan.wide.iter().map(|wide| wide.span).collect();
        explained.extend(skip);
        explained.sort_unstable();
        let binary = whole.without(explained).flat_map(|gap| binary::find(body, gap));
        scan.binary = capped(binary, "binary stretches", &mut scan.truncated);
    }
    scan
}

fn capped<T>(mut found: impl Iterator<Item = T>, what: &str, cut: &mut Vec<Truncation>) -> Vec<T> {
    let kept = found.by_ref().take(MAX_STRETCHES).collect();
    let omitted = found.take(MAX_STRETCHES).count();
    if omitted > 0 {
        cut.push(Truncation { what: what.to_owned(), omitted });
    }
    kept
}
