//! The reasons for which parsers disagree, in the order of the steps from bytes to verdict.

use crate::span::Span;

/// A cause, and the bytes responsible.
#[derive(Clone, Copy, Debug)]
pub(super) struct Diagnosis {
    pub cause: Cause,
    pub span: Span,
}

/// Why two parsers give different verdicts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "`summary` and `explanation` describe each")]
pub enum Cause {
    Redirects,
    Status,
    ContentCoding,
    MediaType,
    // Those in the body.
    DecodingRaises,
    ValueRaises,
    SizeLimit,
    Utf16,
    Markup,
    Bom,
    LoneCr,
    UnusualBreak,
    LineLimit,
    Nul,
    DeletedBytes,
    ReplacedBytes,
    Whitespace,
    GluedComment,
    MissingColon,
    MisspeltKey,
    EmptyLine,
    RecordEndsGroup,
    EmptyGroup,
    OddName,
    LongDelay,
    NoLeadingSlash,
    InnerDollar,
    EmptyPart,
    DoubleSlash,
    Escape,
    Unescaped,
    EmptyRule,
    // The known limitations.
    NoWildcards,
    FirstMatch,
    LongestMatch,
    PatternLength,
    RepeatedGroup,
    PartialName,
    SharedWithStar,
    NoQuery,
    QueryMarks,
    IndexPage,
    LiteralDollar,
    NoBacktracking,
    InvalidUri,
    RobotsTxt,
}

impl Cause {
    /// Whether it shows on well-formed files too, rather than coming from a fault in this one.
    pub fn is_known_limitation(self) -> bool {
        self >= Self::NoWildcards
    }

    /// Whether it lies in the response, and so in no bytes of the body.
    pub fn is_in_response(self) -> bool {
        self <= Self::MediaType
    }

    /// Its public name.
    pub const fn name(self) -> &'static str {
        self.texts()[0]
    }

    /// What it is, in a line.
    pub const fn summary(self) -> &'static str {
        self.texts()[1]
    }

    /// What each parser does.
    pub const fn explanation(self) -> &'static str {
        self.texts()[2]
    }

    pub(super) const fn at(self, span: Span) -> Diagnosis {
        Diagnosis { cause: self, span }
    }

    #[rustfmt::skip]
    const fn texts(self) -> [&'static str; 3] {
        match self {
            Self::Redirects => ["redirects", "only some clients follow these redirects to the end",
                "Google and Nutch follow 5, urllib and Crawlee 10, and Scrapy and Wget 20. After that, urllib disallows every URL, and the others allow every URL."],
            Self::Status => ["status", "clients act on this status in different ways",
                "Scrapy and Crawlee parse the body whatever the status. urllib disallows every URL after a 401 or 403, and Wget does not after any status."],
            Self::ContentCoding => ["content-encoding", "some clients cannot decompress this body",
                "urllib and Wget ask for no compression, and parse whatever bytes come. Scrapy and Crawlee decompress once, and allow every URL if that fails."],
            Self::MediaType => ["content-type", "crawler-commons treats a `text/html` body as a web page",
                "It strips the tags, and reads nothing unless it finds `user-agent:`. The others ignore the media type."],
            Self::Utf16 => ["wide-encoding", "only crawler-commons reads UTF-16",
                "It decodes a file that starts with this byte order mark. The others read the bytes as they are."],
            Self::Markup => ["html-tags", "crawler-commons strips HTML tags",
                "It does so in a file with a bare `<html>`, `<head>` or `<body>`, and reads nothing of one that lacks `user-agent:`. To the others a tag is text."],
            Self::LongDelay => ["long-delay", "a `Crawl-delay` over 300 closes the site for crawler-commons",
                "With its default settings it disallows every URL rather than wait that long. No other parser lets the delay change a verdict."],
            Self::NoBacktracking => ["no-backtracking", "crawler-commons tries only the first occurrence of the text after a `*`",
                "So `/*.pdf$` misses `/a.pdf.pdf`, and `/*/$` misses `/a/b/`."],
            Self::InvalidUri => ["invalid-uri", "crawler-commons treats a URL that Java rejects as `/`",
                "That is one with a stray `%`, or with a character such as `|` that the crawler has not escaped."],
            Self::DecodingRaises => ["invalid-utf8-raises", "a byte that is not UTF-8 makes urllib-legacy raise an exception",
                "It decodes the whole file strictly, comments included, and so gives no verdict on any URL."],
            Self::ValueRaises => ["value-raises", "a value makes Python's parser raise an exception",
                "It hands the value to `int` or `urlparse` and does not catch the ValueError, so it gives no verdict on any URL."],
            Self::SizeLimit => ["size-limit", "Google stops reading at 500 KiB",
                "The others read on. That Google keeps the first part of a line that the limit cuts is an assumption."],
            Self::Bom => ["bom", "some parsers ignore a line that starts with a byte order mark",
                "Google, Protego and crawler-commons skip one at the start of the file, and robots-parser skips them all. To the others it is part of the text."],
            Self::LoneCr => ["lone-cr", "a lone CR does not end a line for Wget",
                "It splits lines at LF only, and so reads two lines as one."],
            Self::UnusualBreak => ["line-separator", "only some parsers end a line here",
                "urllib and Protego also split lines at VT, FF, FS, GS, RS, NEL, U+2028 and U+2029, even in a comment. crawler-commons does so at the last three."],
            Self::LineLimit => ["long-line", "Google keeps only 16,663 bytes of a line",
                "The others read the whole line."],
            Self::Nul => ["nul-byte", "a NUL cuts the line short for some parsers",
                "Google drops the rest of the line, and Wget the rest of a path. To the others it is an ordinary character."],
            Self::DeletedBytes => ["invalid-utf8-deleted", "Scrapy deletes bytes that are not UTF-8",
                "Protego gets what is left, so a rule gets shorter and a damaged key may become valid."],
            Self::ReplacedBytes => ["invalid-utf8-replaced", "robots-parser and crawler-commons get U+FFFD for bytes that are not UTF-8",
                "The rule then no longer matches the URL that holds those bytes."],
            Self::Whitespace => ["white-space", "only some parsers treat this character as white space",
                "Google and Wget trim ASCII white space alone. Python and JavaScript also trim Unicode's, each by its own list, and Java every control character."],
            Self::GluedComment => ["glued-comment", "Wget sees no comment here",
                "For it, a `#` starts a comment only at the start of a line or after white space."],
            Self::MissingColon => ["missing-colon", "only some parsers accept a directive without a colon",
                "Google takes a line of exactly two words, and Protego and crawler-commons a known key and all that follows. The others drop the line."],
            Self::MisspeltKey => ["misspelt-key", "only some parsers know this key",
                "Google, Protego and crawler-commons each forgive a few typos, and Google takes any key that starts with a known one."],
            Self::EmptyLine => ["empty-line", "an empty line ends the group for urllib-legacy",
                "It drops the rules from there to the next `User-agent` line."],
            Self::RecordEndsGroup => ["record-between-agents", "some parsers start a new group after this line",
                "For Google, Wget and crawler-commons only a rule ends a list of agents, so those above this line share the rules that follow."],
            Self::EmptyGroup => ["empty-group", "a group without rules counts for only some parsers",
                "urllib-legacy and robots-parser ignore it and follow `*`. For the others it allows everything."],
            Self::OddName => ["invalid-agent", "parsers read this name in different ways",
                "It is not a product token. Google cuts it at the first character outside letters, `-` and `_`; the others compare all of it, or all up to a `/`, and crawler-commons both the whole and the cut name."],
            Self::NoLeadingSlash => ["invalid-path", "the path does not start with `/`",
                "Wget supplies the slash, and Protego does for a whole URL. For the others the rule matches nothing."],
            Self::InnerDollar => ["inner-dollar", "some parsers drop or shorten a rule with a `$` inside",
                "urllib drops or shortens it, and crawler-commons never matches it. To the others a `$` that is not last is an ordinary character."],
            Self::EmptyPart => ["empty-url-part", "some parsers remove an empty part of a URL",
                "urllib-legacy drops a final `?` or `;` and an empty `//`, so the rule matches more. Scrapy and robots-parser drop a final `?` from the URL."],
            Self::DoubleSlash => ["double-slash", "urllib cannot match a path that starts with `//`",
                "It puts two more slashes before such a URL, and none before the rule."],
            Self::Escape => ["percent-escape", "parsers differ on decoding this escape",
                "Google and robots-parser compare escapes as they are written. Python's parsers and Wget decode most of them first, and crawler-commons those of letters, digits and `-._~`."],
            Self::Unescaped => ["unescaped-character", "parsers differ on escaping this character",
                "Some escape it in the rule, some in the URL, and some in both or neither."],
            Self::EmptyRule => ["empty-rule", "an empty rule opens everything where the first match wins",
                "urllib-legacy and Wget never get to the rules below it. The others skip it."],
            Self::NoWildcards => ["no-wildcards", "urllib-legacy and Wget have no wildcards",
                "They treat `*` and `$` as ordinary characters."],
            Self::FirstMatch => ["first-match", "urllib-legacy and Wget take the first rule that matches",
                "The others take the longest, and `Allow` in a tie."],
            Self::LongestMatch => ["longest-match", "urllib ranks a rule by how much of the URL it matches",
                "The others rank it by its own length."],
            Self::PatternLength => ["pattern-length", "parsers measure a rule after their own rewriting",
                "The longer rule wins, but to Protego a `?` is three characters, and to Google `%41` is."],
            Self::RepeatedGroup => ["repeated-group", "urllib-legacy reads only the first group for a name",
                "The others merge them."],
            Self::PartialName => ["partial-name", "Python's parsers find a name inside a longer agent",
                "Google wants the whole agent to be the name, and robots-parser all of it up to a `/`."],
            Self::SharedWithStar => ["shared-with-star", "urllib-legacy and Wget overlook a name that shares a group with `*`",
                "They use the group only as a fallback; Wget does so if the `*` comes first."],
            Self::NoQuery => ["no-query", "Wget does not look at the query",
                "A rule with a `?` never matches."],
            Self::QueryMarks => ["query-marks", "urllib's wildcards do not match reliably inside a query",
                "It escapes `=` and `&` before the first `?` and every later `?`, so `/*sort=` misses `/?sort=`."],
            Self::IndexPage => ["index-page", "only some parsers apply a rule for an index page to its directory",
                "Google does so for `index.htm` and `index.html`, Protego for `index.html`, if the rule allows. crawler-commons does so for both, also if it disallows."],
            Self::LiteralDollar => ["literal-dollar", "Protego also tries a final `$` as an ordinary character",
                "To the other parsers with wildcards it is only the end of the URL."],
            Self::RobotsTxt => ["robots-txt", "only urllib, Protego and crawler-commons always allow `/robots.txt`",
                "The other libraries leave that to the crawler, which fetches the file regardless."],
        }
    }
}
