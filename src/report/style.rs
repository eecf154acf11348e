//! Colour and columns for a terminal. Colour only repeats what the words say.

use std::fmt::{self, Display};

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::checks::Severity;
use crate::policy::Verdict;

/// Whether to colour, and how.
#[derive(Clone, Copy, Debug, Default)]
pub struct Palette {
    /// False gives plain text.
    pub colour: bool,
}

/// What a piece of text is to the reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// Nothing special.
    Plain,
    /// A heading.
    Strong,
    /// Offsets and other scaffolding.
    Faint,
    /// Allowed, or sound.
    Good,
    /// Disallowed, or an error.
    Bad,
    /// A warning.
    Caution,
    /// A note.
    Info,
}

impl Palette {
    /// `text` in the given tone.
    pub fn paint(self, tone: Tone, text: impl Display) -> impl Display {
        let style = match tone {
            _ if !self.colour => Style::new(),
            Tone::Plain => Style::new(),
            Tone::Strong => Style::new().bold(),
            Tone::Faint => Style::new().dimmed(),
            Tone::Good => AnsiColor::Green.on_default(),
            Tone::Bad => AnsiColor::Red.on_default().bold(),
            Tone::Caution => AnsiColor::Yellow.on_default().bold(),
            Tone::Info => AnsiColor::Cyan.on_default(),
        };
        fmt::from_fn(move |f| write!(f, "{style}{text}{style:#}"))
    }
}

impl From<Severity> for Tone {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Note => Self::Info,
            Severity::Warning => Self::Caution,
            Severity::Error => Self::Bad,
        }
    }
}

impl From<Verdict> for Tone {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Allow => Self::Good,
            Verdict::Disallow => Self::Bad,
            Verdict::Error => Self::Caution,
        }
    }
}

/// `text` followed by spaces up to `columns` on a terminal, where some characters take two.
pub(super) fn padded(text: impl Display, columns: usize) -> String {
    let mut text = text.to_string();
    text.extend(std::iter::repeat_n(' ', columns.saturating_sub(text.width())));
    text
}

/// `text` broken at spaces into lines of at most `columns`, where its words allow that.
pub(super) fn wrapped(text: &str, columns: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.width() + 1 + word.width() <= columns => line.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// A function that writes offsets into a body of `size` bytes in hex, all equally wide.
pub(super) fn offsets(size: usize) -> impl Fn(usize) -> String + Copy {
    let width = format!("{size:#06x}").len();
    move |offset| format!("{offset:#0width$x}")
}

/// As much of the line as fits `columns` once it is escaped.
pub(super) fn fitted(line: &[u8], columns: usize) -> String {
    let mut chars = columns;
    loop {
        let text = crate::escape::excerpt(line, chars).to_string();
        match text.width().checked_sub(columns + 1) {
            None => return text,
            // No character takes more than 10 columns.
            Some(excess) => chars = chars.min(line.len()).saturating_sub(excess / 10 + 1),
        }
    }
}
