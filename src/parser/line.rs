//! What a parser made of one line.

use super::Key;
use crate::span::Span;

/// One line, as a parser reads it. All spans count bytes of the original body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    /// Counted from 1, by this parser's idea of a line.
    pub number: usize,
    /// All its bytes, without the ending.
    pub span: Span,
    /// What ends it.
    pub ending: Ending,
    /// Where it lies relative to the parser's size limit.
    pub reach: Reach,
    /// What the parser sees: [`span`](Self::span) after a skipped BOM, and before any [`cut`](Self::cut).
    pub seen: Span,
    /// Why the parser does not see the end of the line.
    pub cut: Option<Cut>,
    /// Where the `#` of a comment is.
    pub comment_start: Option<usize>,
    /// What it sees, without the comment and the white space around.
    pub content: Span,
    /// The key and value, if the parser can split the content.
    pub record: Option<Record>,
    /// The group that is open after this line, counted from 0.
    pub group: Option<usize>,
    /// What the parser does with it, or would do if the line were within its [`reach`](Self::reach).
    pub kind: LineKind,
    /// Whether the fast path read it. Then it is empty, or a well-spelt `User-agent` or rule in
    /// a group, with an ordinary value and no comment.
    pub(crate) is_routine: bool,
}

impl Line {
    /// Where the next line starts.
    pub const fn next_start(&self) -> usize {
        self.span.end + self.ending.width()
    }

    /// The comment, from its `#` to the end of what the parser sees.
    pub fn comment(&self) -> Option<Span> {
        self.comment_start.map(|start| Span::new(start, self.seen.end))
    }

    /// The key, if the line has one that this parser knows.
    pub fn key(&self) -> Option<Key> {
        self.record.map(|record| record.key).filter(|&key| key != Key::Other)
    }

    /// Whether the parser acts on the line.
    pub fn is_live(&self) -> bool {
        use LineKind::{EmptyRule, Extension, JoinsGroup, OpensGroup, Rule};
        self.reach != Reach::Past
            && matches!(self.kind, OpensGroup | JoinsGroup | Rule | EmptyRule | Extension)
    }
}

/// A line split into key and value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    /// What the parser takes the key for.
    pub key: Key,
    /// The key as it is written.
    pub spelling: Span,
    /// Whether a colon separates the two, rather than white space.
    pub has_colon: bool,
    /// The value, without the white space around it.
    pub value: Span,
}

impl Record {
    /// From the start of the key to the end of the value.
    pub const fn span(&self) -> Span {
        Span::new(self.spelling.start, self.value.end)
    }

    /// Whether it is a known key, properly spelt and followed by a colon.
    pub fn is_well_spelt(&self, body: &[u8]) -> bool {
        self.has_colon && self.spelling.of(body).eq_ignore_ascii_case(self.key.name().as_bytes())
    }
}

/// What ends a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// A line feed.
    Lf,
    /// A carriage return and a line feed.
    CrLf,
    /// A carriage return alone.
    Cr,
    /// One of the further characters at which Python splits lines.
    Other(char),
    /// A line feed in UTF-16.
    WideLf,
    /// A carriage return and a line feed in UTF-16.
    WideCrLf,
    /// Any other line break in UTF-16.
    WideOther,
    /// The body ends.
    EndOfFile,
}

impl Ending {
    /// Its length in bytes.
    pub const fn width(self) -> usize {
        match self {
            Self::Lf | Self::Cr => 1,
            Self::CrLf | Self::WideLf | Self::WideOther => 2,
            Self::WideCrLf => 4,
            Self::Other(c) => c.len_utf8(),
            Self::EndOfFile => 0,
        }
    }

    /// Its usual abbreviation.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Lf | Self::WideLf => "LF",
            Self::CrLf | Self::WideCrLf => "CRLF",
            Self::WideOther => "EOL",
            Self::Cr => "CR",
            Self::Other('\x0b') => "VT",
            Self::Other('\x0c') => "FF",
            Self::Other('\x1c') => "FS",
            Self::Other('\x1d') => "GS",
            Self::Other('\x1e') => "RS",
            Self::Other('\u{85}') => "NEL",
            Self::Other('\u{2028}') => "LS",
            Self::Other(_) => "PS",
            Self::EndOfFile => "EOF",
        }
    }
}

/// Where a line lies relative to the parser's size limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Wholly before it.
    Within,
    /// The limit falls inside the line.
    Across,
    /// The parser never gets here.
    Past,
}

/// Why a parser does not see the end of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    /// It stops reading the file.
    SizeLimit,
    /// The line does not fit its buffer.
    LineLimit,
    /// A NUL ends the string.
    Nul,
}

/// What a parser does with a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// It sees only white space.
    Blank,
    /// It sees only a comment.
    Comment,
    /// An empty line, which this parser takes for the end of the group.
    EndsGroup,
    /// A `User-agent` line that starts a group.
    OpensGroup,
    /// A `User-agent` line that adds a name to the open group.
    JoinsGroup,
    /// An `Allow` or `Disallow` in a group.
    Rule,
    /// The same, with no path.
    EmptyRule,
    /// Another record that it knows, such as `Sitemap`.
    Extension,
    /// Dropped: a rule outside any group.
    Orphan,
    /// Dropped: a key that it does not know.
    UnknownKey,
    /// Dropped: it finds no key and value.
    NoRecord,
    /// Dropped: the grammar of RFC 9309 does not admit the line.
    OffGrammar,
    /// Dropped: the parser takes the whole body for a web page.
    InPage,
    /// It raises this exception, and so gives no verdict at all.
    Raises(&'static str),
}
