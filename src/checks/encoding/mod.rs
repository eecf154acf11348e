//! Bytes that are not the plain UTF-8 text that they appear to be.

mod bom;
mod confusable;
mod control_character;
mod cyrillic_text;
mod escaped_text;
mod foreign_encoding;
mod invalid_utf8;
mod invisible_character;
mod line_separator;
mod mojibake;
mod nul_byte;
mod stray_bom;
mod wide_encoding;

pub(super) static CHECKS: &[&super::Check] = &[
    &bom::CHECK,
    &stray_bom::CHECK,
    &wide_encoding::CHECK,
    &foreign_encoding::CHECK,
    &invalid_utf8::CHECK,
    &mojibake::CHECK,
    &escaped_text::CHECK,
    &nul_byte::CHECK,
    &control_character::CHECK,
    &invisible_character::CHECK,
    &confusable::CHECK,
    &line_separator::CHECK,
    &cyrillic_text::CHECK,
];
