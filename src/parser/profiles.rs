//! The parsers, each as a table of choices. `docs/parsers.md` says how they were verified.

use super::{
    AgentMatch, Bom, Breaks, Comments, Decoding, Escapes, Key, KeyMatch, Keys, Precedence, Profile,
    Separator, Statuses, Whitespace, python,
};
use crate::{escape, words};

/// The 500 KiB that Google's crawler reads, and the least that RFC 9309 §2.5 allows.
pub const SIZE_LIMIT: usize = 512_000;

/// The bytes of a line that Google's parser keeps.
pub const LINE_LIMIT: usize = 16_663;

/// Every profile, the default first.
pub static PROFILES: [&Profile; 7] =
    [&GOOGLE, &RFC9309, &URLLIB, &URLLIB_LEGACY, &PROTEGO, &ROBOTS_PARSER, &WGET];

/// The profiles of software that people run.
pub static REAL_PARSERS: [&Profile; 6] =
    [&GOOGLE, &URLLIB, &URLLIB_LEGACY, &PROTEGO, &ROBOTS_PARSER, &WGET];

impl Profile {
    /// The profile that `--parser NAME` means.
    pub fn named(name: &str) -> Result<&'static Self, UnknownParser> {
        let found = PROFILES.into_iter().find(|profile| profile.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| UnknownParser(name.to_owned()))
    }
}

/// A name that no [`Profile`] has.
#[derive(Debug, thiserror::Error)]
#[error("no parser is called {}; there are {}", escape::quoted(.0), words::list(PROFILES.map(|p| p.name)))]
pub struct UnknownParser(String);

/// A key with its correct spelling.
const fn standard(key: Key) -> (&'static str, Key) {
    (key.name(), key)
}

const AGENT: (&str, Key) = standard(Key::UserAgent);
const ALLOW: (&str, Key) = standard(Key::Allow);
const DISALLOW: (&str, Key) = standard(Key::Disallow);
const SITEMAP: (&str, Key) = standard(Key::Sitemap);
const DELAY: (&str, Key) = standard(Key::CrawlDelay);
const RATE: (&str, Key) = standard(Key::RequestRate);
const HOST: (&str, Key) = standard(Key::Host);

/// Protego takes all of these; Google takes the first [`GOOGLE_SPELLINGS`].
const LENIENT: &[(&str, Key)] = &[
    AGENT,
    ALLOW,
    DISALLOW,
    SITEMAP,
    ("useragent", Key::UserAgent),
    ("user agent", Key::UserAgent),
    ("dissallow", Key::Disallow),
    ("dissalow", Key::Disallow),
    ("disalow", Key::Disallow),
    ("diasllow", Key::Disallow),
    ("disallaw", Key::Disallow),
    ("site-map", Key::Sitemap),
    ("sitemaps", Key::Sitemap),
    DELAY,
    ("crawl delay", Key::CrawlDelay),
    RATE,
    ("request rate", Key::RequestRate),
    standard(Key::VisitTime),
    ("visit time", Key::VisitTime),
    HOST,
];
const GOOGLE_SPELLINGS: usize = 12;

/// The default choices. Each parser below lists only those in which it differs.
const PLAIN: Profile = Profile {
    name: "",
    models: "",
    size_limit: usize::MAX,
    line_limit: usize::MAX,
    decoding: Decoding::Keep,
    bom: Bom::Keep,
    breaks: Breaks::CrOrLf,
    nul_ends_line: false,
    whitespace: Whitespace::Ascii,
    comments: Comments::Anywhere,
    grammar_only: false,
    separator: Separator::Colon,
    spellings: &[AGENT, ALLOW, DISALLOW, SITEMAP],
    key_match: KeyMatch::Exact,
    group_enders: Keys::RULES,
    empty_line_ends_group: false,
    number_guard: None,
    agent_match: AgentMatch::LettersOnly,
    escapes: Escapes::Rfc9309,
    precedence: Precedence::LongestPattern,
    allows_robots_txt: false,
    statuses: Statuses::Rfc9309,
};

/// Google's open-source parser, behind the size limit that Google documents for its crawler.
pub static GOOGLE: Profile = Profile {
    name: "google",
    models: "Google's robotstxt library of April 2026, fed the first 500 KiB",
    size_limit: SIZE_LIMIT,
    line_limit: LINE_LIMIT,
    bom: Bom::SkipPartial,
    nul_ends_line: true,
    separator: Separator::ColonOrTwoWords,
    spellings: LENIENT.split_at(GOOGLE_SPELLINGS).0,
    key_match: KeyMatch::Prefix,
    escapes: Escapes::Google,
    statuses: Statuses::Google,
    ..PLAIN
};

/// Google's parser with no size limit: what it would read if the file were short enough.
pub(crate) static GOOGLE_UNLIMITED: Profile = Profile { size_limit: usize::MAX, ..GOOGLE };

/// Google's parser, if it knew `Crawl-delay` and a `User-agent` line after one opened a new group.
pub(crate) static GOOGLE_WITH_DELAYS: Profile =
    Profile { spellings: LENIENT, group_enders: Keys::RULES.with(Key::CrawlDelay), ..GOOGLE };

/// Only the lines that the grammar of RFC 9309 admits.
pub static RFC9309: Profile = Profile {
    name: "rfc9309",
    models: "the grammar and matching of RFC 9309",
    grammar_only: true,
    allows_robots_txt: true,
    ..PLAIN
};

/// Python's `urllib.robotparser` since 3.13.14 and 3.14.5.
pub static URLLIB: Profile = Profile {
    name: "urllib",
    models: "urllib.robotparser of CPython 3.15.1",
    breaks: Breaks::Python,
    whitespace: Whitespace::Python,
    spellings: &[AGENT, ALLOW, DISALLOW, SITEMAP, DELAY, RATE],
    group_enders: Keys::RULES.with(Key::CrawlDelay).with(Key::RequestRate),
    number_guard: Some(python::is_decimal),
    agent_match: AgentMatch::ExactThenSubstring,
    escapes: Escapes::Urllib,
    precedence: Precedence::LongestMatch,
    allows_robots_txt: true,
    statuses: Statuses::Urllib,
    ..PLAIN
};

/// Python's `urllib.robotparser` before its rewrite.
pub static URLLIB_LEGACY: Profile = Profile {
    name: "urllib-legacy",
    models: "urllib.robotparser of CPython 3.11.7",
    decoding: Decoding::Raise,
    empty_line_ends_group: true,
    number_guard: Some(python::is_digit),
    agent_match: AgentMatch::FirstSubstring,
    escapes: Escapes::UrllibLegacy,
    precedence: Precedence::FirstMatch,
    allows_robots_txt: false,
    ..URLLIB
};

/// Protego, behind Scrapy's decoding.
pub static PROTEGO: Profile = Profile {
    name: "protego",
    models: "Protego 0.7.0 in Scrapy 2.20.0",
    decoding: Decoding::Delete,
    bom: Bom::Skip,
    breaks: Breaks::Python,
    whitespace: Whitespace::Python,
    separator: Separator::ColonOrKnownKey,
    spellings: LENIENT,
    group_enders: Keys::ALL.without(Key::Sitemap).without(Key::Host),
    agent_match: AgentMatch::LongestAtWordStart,
    escapes: Escapes::Protego,
    allows_robots_txt: true,
    statuses: Statuses::Ignored,
    ..PLAIN
};

/// The npm package, as Crawlee calls it.
pub static ROBOTS_PARSER: Profile = Profile {
    name: "robots-parser",
    models: "robots-parser 3.0.1 on Node.js 20, as Crawlee calls it",
    decoding: Decoding::Replace,
    whitespace: Whitespace::JavaScript,
    spellings: &[AGENT, ALLOW, DISALLOW, SITEMAP, DELAY, HOST],
    group_enders: Keys::ALL,
    agent_match: AgentMatch::BeforeSlash,
    escapes: Escapes::RobotsParser,
    statuses: Statuses::Ignored,
    ..PLAIN
};

/// GNU Wget, which only ever asks as `Wget`.
pub static WGET: Profile = Profile {
    name: "wget",
    models: "GNU Wget 1.21.3",
    breaks: Breaks::Lf,
    comments: Comments::AfterSpace,
    spellings: &[AGENT, ALLOW, DISALLOW],
    agent_match: AgentMatch::Wget,
    escapes: Escapes::Wget,
    precedence: Precedence::FirstMatch,
    statuses: Statuses::AlwaysOpen,
    ..PLAIN
};
