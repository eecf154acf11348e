//! Other files in the file, and what they do to its rules.

mod accidental_directive;
mod compressed_body;
mod embedded_executable;
mod embedded_payload;
mod encoded_payload;
mod glued_directive;
mod polyglot;
mod unknown_binary;
mod word_processor;

pub(super) static CHECKS: &[&super::Check] = &[
    &embedded_payload::CHECK,
    &embedded_executable::CHECK,
    &polyglot::CHECK,
    &glued_directive::CHECK,
    &accidental_directive::CHECK,
    &encoded_payload::CHECK,
    &compressed_body::CHECK,
    &word_processor::CHECK,
    &unknown_binary::CHECK,
];
