//! The choices in which real parsers differ.

use super::{Client, Key, Keys};

/// How one parser reads a file: a choice for each step from bytes to verdict.
#[derive(Clone, Debug)]
#[expect(clippy::struct_excessive_bools, reason = "a table of independent choices")]
pub struct Profile {
    /// The name that `--parser` takes.
    pub name: &'static str,
    /// The software and version that it models.
    pub models: &'static str,
    /// How many bytes of the body it reads.
    pub size_limit: usize,
    /// How many bytes of a line it keeps.
    pub line_limit: usize,
    /// What it does with bytes that are not UTF-8.
    pub(crate) decoding: Decoding,
    /// What it does with a UTF-8 BOM at the start.
    pub(crate) bom: Bom,
    /// Whether it decodes UTF-16 that starts with a BOM.
    pub(crate) reads_utf16: bool,
    /// When it strips HTML tags.
    pub(crate) stripping: Stripping,
    /// What ends a line.
    pub(crate) breaks: Breaks,
    /// Whether a NUL hides the rest of its line.
    pub(crate) nul_ends_line: bool,
    /// What it trims.
    pub(crate) whitespace: Whitespace,
    /// Which `#` starts a comment.
    pub(crate) comments: Comments,
    /// Whether it drops the lines that RFC 9309's grammar does not admit.
    pub(crate) grammar_only: bool,
    /// What separates key and value.
    pub(crate) separator: Separator,
    /// The keys that it knows, in lower case.
    pub(crate) spellings: &'static [(&'static str, Key)],
    /// How a key is compared with them.
    pub(crate) key_match: KeyMatch,
    /// The keys after which a `User-agent` line opens a new group.
    pub(crate) group_enders: Keys,
    /// Whether an empty line ends the group at once.
    pub(crate) empty_line_ends_group: bool,
    /// For a parser that hands `Crawl-delay` to Python's `int`: which characters pass its guard.
    pub(crate) number_guard: Option<fn(char) -> bool>,
    /// The longest `Crawl-delay` that it accepts, in seconds. A longer one closes the site.
    pub(crate) max_delay: Option<i32>,
    /// How it picks the groups for an agent.
    pub(crate) agent_match: AgentMatch,
    /// How it rewrites rules and URLs before comparing them.
    pub(crate) escapes: Escapes,
    /// Which of several matching rules decides.
    pub(crate) precedence: Precedence,
    /// Whether `/*.pdf$` looks beyond the first `.pdf` in a path.
    pub(crate) backtracks: bool,
    /// Whether `/robots.txt` is allowed whatever the rules say.
    pub(crate) allows_robots_txt: bool,
    /// How the program around it fetches the file.
    pub(crate) client: Client,
}

impl PartialEq for Profile {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Profile {}

/// What a parser does with bytes that are not UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decoding {
    /// They stay as they are.
    Keep,
    /// One anywhere raises an exception.
    Raise,
    /// They vanish, so a rule gets shorter and a damaged key may become valid.
    Delete,
    /// They turn into U+FFFD.
    Replace,
}

/// What a parser does with a UTF-8 BOM at the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bom {
    /// It is part of line 1.
    Keep,
    /// It is skipped.
    Skip,
    /// It is skipped, even if only its first bytes are there.
    SkipPartial,
}

/// When a parser strips HTML tags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stripping {
    Never,
    /// If the body has a bare `<html>`, `<head>` or `<body>`, or came as `text/html`.
    FromHtml,
    /// The same, for a body that did come as `text/html`.
    Always,
}

/// What ends a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Breaks {
    /// LF alone.
    Lf,
    /// LF, CR or CRLF.
    CrOrLf,
    /// All that Python's `str.splitlines` takes.
    Python,
    /// LF, CR, CRLF, NEL, U+2028 and U+2029, as in Java's patterns.
    Java,
}

/// What counts as white space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Whitespace {
    /// C's `isspace`.
    Ascii,
    /// Python's `str.isspace`.
    Python,
    /// JavaScript's `trim`, which takes U+FEFF too.
    JavaScript,
    /// Java's `trim`: the space and all characters below it.
    Java,
}

/// Which `#` starts a comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comments {
    /// Any.
    Anywhere,
    /// One at the start of the line or after white space.
    AfterSpace,
}

/// What separates key and value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Separator {
    /// The first colon.
    Colon,
    /// The first colon; without one, the gap between exactly two words.
    ColonOrTwoWords,
    /// The first colon, or white space after a known key.
    ColonOrKnownKey,
    /// A colon, spaces or tabs, right after a known key.
    AfterKnownKey,
}

/// How a key is compared with the known ones. Case never matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum KeyMatch {
    /// It must be one of them.
    Exact,
    /// It need only start with one: `Allowing nobody into` is `Allow`.
    Prefix,
}

/// How a parser picks the groups for an agent. Without any, it takes those for `*`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AgentMatch {
    /// All whose name, cut at the first character outside letters, `-` and `_`, is the agent.
    LettersOnly,
    /// All whose name starts with the agent's whole token, digits and dots included.
    WholeToken,
    /// The first with a name that occurs in the agent. A group that holds `*` is only a fallback.
    FirstSubstring,
    /// All with the agent's exact name, or else those of the first name that occurs in it.
    ExactThenSubstring,
    /// All with the longest name that begins at a word of the agent.
    LongestAtWordStart,
    /// All whose name is the agent, with both cut at `/`.
    BeforeSlash,
    /// All whose name is the agent, whole or cut at the first character outside letters, `-` and `_`.
    WholeOrLetters,
    /// All that list `wget` before any `*`, whatever the agent.
    Wget,
}

/// How a parser rewrites rules and URLs before comparing them, wildcards included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Escapes {
    /// Rules only: high bytes are escaped and hex is upper-cased.
    Google,
    /// Both sides, as in RFC 9309 §2.2.2 and §2.2.3.
    Rfc9309,
    /// Both sides are decoded and parsed as URLs. No wildcards.
    UrllibLegacy,
    /// Both sides are decoded, but `?`, `=` and `&` keep their roles.
    Urllib,
    /// Both sides are decoded, except `%2F` and `%25`.
    Protego,
    /// Rules go through `encodeURI`, and URLs through the WHATWG parser.
    RobotsParser,
    /// Both sides are decoded, except `%2F`. No wildcards, and no query.
    Wget,
    /// Unreserved characters are decoded on both sides, and unsafe ones escaped.
    CrawlerCommons,
}

/// Which of several matching rules decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Precedence {
    /// The longest pattern; `Allow` wins a tie.
    LongestPattern,
    /// The one that matches the longest stretch of the URL; `Allow` wins a tie.
    LongestMatch,
    /// The first in the file.
    FirstMatch,
}
