//! A WAV file that still plays, with rules inside. It is for teaching: the result never conforms.

use crate::encoding::Bom;
use crate::limits::DEFAULT_MAX_SIZE;
use crate::parser::GOOGLE;
use crate::payload;
use crate::policy::Policy;

/// Comment lines that keep binary bytes off the lines of the first and the last rule.
const OPENING_GUARD: &[u8] = b"\n# This file is also a sound. Play it.\n";
const CLOSING_GUARD: &[u8] = b"# End of the rules.\n";

/// The mistakes to make on purpose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Leave out the guard lines, so that binary bytes touch the rules.
    pub no_guards: bool,
    /// Put the rules after the audio, where a long sound pushes them past 500 KiB.
    pub after_audio: bool,
}

/// Why there is no polyglot.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// The media is something else.
    #[error("MEDIA is not a plain WAV file; `ffmpeg -i MEDIA sound.wav` makes one")]
    NotWav,
    /// It is a WAV file whose sizes cannot be trusted.
    #[error("MEDIA is a damaged WAV file: {0}")]
    Damaged(String),
    /// Its own directives would mix with the new ones.
    #[error("MEDIA already holds a directive, on line {0}; start from a plain sound")]
    HasDirectives(usize),
    /// There is nothing to embed.
    #[error("RULES has no group that a crawler would read; `robotscope scan RULES` says why")]
    NoRules,
    /// RIFF sizes have 32 bits.
    #[error("the result would be too large for a WAV file")]
    TooLarge,
}

/// `media` with `rules` in a `JUNK` chunk, which players skip. The samples stay as they are.
pub fn embed(media: &[u8], rules: &[u8], options: Options) -> Result<Vec<u8>, Refusal> {
    let inventory = payload::find(media, DEFAULT_MAX_SIZE);
    let is_wav = |found: &&payload::Payload| found.format.name == "wav" && found.span.start == 0;
    let wav = inventory.payloads.first().filter(is_wav).filter(|_| media.starts_with(b"RIFF"));
    let wav = wav.ok_or(Refusal::NotWav)?;
    if let Some(damage) = &wav.damage {
        return Err(Refusal::Damaged(damage.clone()));
    }
    if let Some(line) = GOOGLE.lines(media).find(|line| line.key().is_some()) {
        return Err(Refusal::HasDirectives(line.number));
    }
    // No parser skips a BOM in the middle of a file.
    let rules = rules.strip_prefix(Bom::UTF8.bytes).unwrap_or(rules);
    if Policy::parse(&GOOGLE, rules).groups.is_empty() {
        return Err(Refusal::NoRules);
    }

    let format = wav.chunks.iter().find(|chunk| chunk.path == "fmt").ok_or(Refusal::NotWav)?;
    let place = if options.after_audio { wav.span.end } else { format.span.end };
    let (before, after) = media.split_at(place);
    let text = text(rules, options);
    let mut file = before.to_vec();
    // Chunks start at even offsets, and some writers leave out the last padding byte.
    file.resize(place.next_multiple_of(2), 0);
    file.extend([b"JUNK", &size_field(text.len())?[..], &text].concat());
    file.resize(file.len().next_multiple_of(2), 0);
    let riff_size = size_field(file.len() + (wav.span.end - place) - 8)?;
    file.splice(4..8, riff_size);
    file.extend(after);
    Ok(file)
}

fn text(rules: &[u8], options: Options) -> Vec<u8> {
    if options.no_guards {
        return rules.trim_ascii().to_vec();
    }
    let mut text = [OPENING_GUARD, rules.trim_ascii_end(), b"\n", CLOSING_GUARD].concat();
    text.resize(text.len().next_multiple_of(2), b'\n');
    text
}

fn size_field(size: usize) -> Result<[u8; 4], Refusal> {
    u32::try_from(size).map(u32::to_le_bytes).map_err(|_| Refusal::TooLarge)
}
