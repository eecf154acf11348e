//! How much of a text is robots.txt.

use crate::bytes::{CONTROLS, until};
use crate::parser::{Cut, GOOGLE, SIZE_LIMIT, grammar, key_offsets};

/// The lines that Google reads of a text. Comments and other records are in neither count.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LineCounts {
    /// Those with a key that it knows, and one value of plain text.
    pub directives: usize,
    /// Those that a robots.txt may not have.
    pub faults: usize,
}

impl LineCounts {
    pub fn of(text: &[u8]) -> Self {
        let text = until(text, SIZE_LIMIT);
        let mut counts = Self::default();
        for line in GOOGLE.lines(text) {
            let content = line.content.of(text);
            let is_plain = line.cut != Some(Cut::Nul) && CONTROLS.find(content).is_none();
            match line.key().and(line.record) {
                Some(record) if is_plain && key_offsets(text, record.value).next().is_none() => {
                    counts.directives += 1;
                }
                None if is_plain && grammar::admits(content) => {}
                _ => counts.faults += 1,
            }
        }
        counts
    }

    /// Whether the text is a robots.txt. Real ones have faults of their own.
    pub const fn is_robots_txt(self) -> bool {
        self.directives > 0 && self.faults <= self.directives
    }
}
