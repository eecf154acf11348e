//! Enough of a terminal (ECMA-48) to say what one line looks like once it is printed.

use crate::bytes::{self, first_line, from, until};
use crate::terminal::{BACKSPACE, ESC, sequence_len};

/// The columns that are kept.
const WIDTH: usize = 256;

/// What a sequence does, from the mildest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Effect {
    /// Switches to or from Japanese, as ISO-2022-JP does.
    #[default]
    Shift,
    Colour,
    Unknown,
    Command,
    Link,
    Conceal,
    Overwrite,
    Erase,
    OtherLines,
    Clipboard,
}

impl Effect {
    pub const fn describe(self) -> &'static str {
        match self {
            Self::Shift => "switches the character set, as ISO-2022-JP text does",
            Self::Colour => "colours the text",
            Self::Unknown => "gives the terminal an unusual command",
            Self::Command => "changes the terminal's title or settings, or makes it answer",
            Self::Link => "hides the target of a link",
            Self::Conceal => "makes text invisible",
            Self::Overwrite => "moves the cursor to print over the line",
            Self::Erase => "erases text on the line",
            Self::OtherLines => "erases or prints over other lines",
            Self::Clipboard => "writes to the clipboard",
        }
    }
}

/// One line of a terminal.
#[derive(Default)]
pub(super) struct Screen {
    cells: Vec<char>,
    column: usize,
    is_concealed: bool,
    /// The colours of the text and of its background, if they were set.
    colours: [Option<usize>; 2],
    /// The worst that any sequence did.
    pub effect: Effect,
}

impl Screen {
    /// Prints `line`, which may hold carriage returns but no line feed.
    pub fn print(line: &[u8]) -> Self {
        let mut screen = Self::default();
        let mut rest = line;
        while !rest.is_empty() {
            let len = sequence_len(rest).inspect(|&len| {
                let effect = screen.obey(until(rest, len));
                screen.effect = screen.effect.max(effect);
            });
            rest = from(rest, len.unwrap_or_else(|| screen.put(bytes::first_char(rest))));
        }
        screen
    }

    pub fn shown(&self) -> String {
        self.cells.iter().collect::<String>().trim_end().to_owned()
    }

    /// Prints a character, and returns its length.
    fn put(&mut self, c: Option<char>) -> usize {
        match c.unwrap_or('?') {
            '\r' => self.column = 0,
            '\x08' => self.column = self.column.saturating_sub(1),
            c if c.is_control() && c != '\t' => {}
            c => {
                if self.column < WIDTH {
                    self.cells.resize(self.cells.len().max(self.column + 1), ' ');
                }
                if let Some(cell) = self.cells.get_mut(self.column) {
                    *cell = if self.is_concealed || c == '\t' { ' ' } else { c };
                }
                self.column = self.column.saturating_add(1);
            }
        }
        c.map_or(1, char::len_utf8)
    }

    fn obey(&mut self, sequence: &[u8]) -> Effect {
        match sequence {
            [BACKSPACE, ..] => self.move_to(self.column.saturating_sub(sequence.len())),
            [ESC, b'[', parameters @ .., last] | [0xc2, 0x9b, parameters @ .., last] => {
                self.control(parameters, *last)
            }
            [_, b']' | 0x9d, b'5', b'2', b';', ..] => Effect::Clipboard,
            [_, b']' | 0x9d, b'8', b';', ..] => Effect::Link,
            [_, b']' | 0x9d, b'0'..=b'9', ..] | [_, b'Z'] => Effect::Command,
            [_, b']' | b'P' | b'X' | b'^' | b'_', ..] | [_, b'(', b'0'] => Effect::Conceal,
            [_, b'c' | b'M' | b'8'] => Effect::OtherLines,
            [_, b'$' | b'(', ..] => Effect::Shift,
            _ => Effect::Unknown,
        }
    }

    fn move_to(&mut self, column: usize) -> Effect {
        self.column = column;
        Effect::Overwrite
    }

    fn control(&mut self, parameters: &[u8], command: u8) -> Effect {
        let number = |digits| str::from_utf8(digits).ok().and_then(|n| n.parse().ok()).unwrap_or(0);
        let mut numbers = first_line(parameters).split(|byte| b";:".contains(byte)).map(number);
        if command == b'm' {
            return self.style(numbers);
        }
        let first: usize = numbers.next().unwrap_or(0);
        let count = first.max(1);
        match command {
            b'G' | b'`' => self.move_to(count - 1),
            b'D' => self.move_to(self.column.saturating_sub(count)),
            b'C' => self.move_to(self.column.saturating_add(count)),
            b'K' | b'X' | b'P' | b'M' => {
                let to_cursor = self.column.saturating_add(1);
                match (command, first) {
                    (b'K', 1) => self.cells.iter_mut().take(to_cursor).for_each(|c| *c = ' '),
                    (b'K', 2) | (b'M', _) => self.cells.clear(),
                    _ => self.cells.truncate(self.column),
                }
                // `grep` and `ls` end their colours with an erasure of nothing.
                let is_idle = command == b'K'
                    && first == 0
                    && self.effect <= Effect::Colour
                    && self.cells.len() == self.column.min(WIDTH)
                    && self.column > 0;
                if is_idle { Effect::Colour } else { Effect::Erase }
            }
            b'A' | b'F' | b'H' | b'f' | b'd' | b'J' | b'L' | b'S' | b'T' | b'u' => {
                Effect::OtherLines
            }
            b'h' | b'l' | b'n' | b'c' | b't' => Effect::Command,
            _ => Effect::Unknown,
        }
    }

    fn style(&mut self, mut numbers: impl Iterator<Item = usize>) -> Effect {
        let mut is_concealed = self.is_concealed;
        while let Some(number) = numbers.next() {
            let [text, background] = &mut self.colours;
            match number {
                0 => (is_concealed, *text, *background) = (false, None, None),
                8 | 28 => is_concealed = number == 8,
                39 => *text = None,
                49 => *background = None,
                30..=37 | 90..=97 => *text = Some(number - 30),
                40..=47 | 100..=107 => *background = Some(number - 40),
                38 | 48 => {
                    // An index into a palette, or red, green and blue.
                    let parts = if numbers.next() == Some(2) { 3 } else { 1 };
                    let colour = numbers.by_ref().take(parts).fold(0, |all, n| all << 8 | n & 0xff);
                    *(if number == 38 { text } else { background }) = Some(colour);
                }
                _ => {}
            }
        }
        self.is_concealed = is_concealed || matches!(self.colours, [Some(a), Some(b)] if a == b);
        if self.is_concealed { Effect::Conceal } else { Effect::Colour }
    }
}
