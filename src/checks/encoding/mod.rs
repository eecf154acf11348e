//! The `encoding` family: bytes that are not the plain UTF-8 text that they appear to be.

mod carriage_return;
mod characters;
mod codes;
mod confusable;
mod cyrillic;
mod effect;
mod invalid;
mod oddity;
mod wide;

pub(crate) use confusable::Disguise;
pub(super) use confusable::imitates;
pub(crate) use invalid::legacy_encoding;
pub(super) use oddity::{GARBLED_BOMS, false_bom_len};

use super::{Checks, Results};
use crate::reading::Reading;
use crate::span::Span;

pub(super) static CHECKS: Checks = Checks { codes: codes::ALL, run, judges_error_pages: false };

fn run(reading: &Reading<'_>, findings: &mut Results) {
    let census = reading.census;
    wide::check(reading, findings);
    if census.invalid_utf8 {
        invalid::check(reading, findings);
    }
    if reading.is_bare_page() {
        return;
    }
    // The mark of UTF-7 is the only oddity that is printable ASCII.
    if census.non_ascii || census.control || reading.body.starts_with(b"+") {
        characters::check(reading, findings);
    }
    if census.non_ascii {
        cyrillic::check(reading, findings);
    }
    if census.lone_cr {
        carriage_return::check(reading, findings);
    }
}

/// Whether a payload, wide text or noise has a part in the line, and so explains its faults.
pub(super) fn is_explained(reading: &Reading<'_>, line: Span) -> bool {
    reading.foreign_in(line).any(|region| region.kind.is_opaque())
}
