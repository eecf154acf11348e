//! The parsers, each as a table of choices. `docs/parsers.md` says how they were verified.

use super::{
    AgentMatch, Bom, Breaks, Client, Comments, Decoding, Escapes, Key, KeyMatch, Keys, Precedence,
    Profile, Separator, Stripping, Whitespace, python,
};
use crate::bytes::starts_with_ignore_case;
use crate::{escape, words};

/// The 500 KiB that Google's crawler reads, and the least that RFC 9309 §2.5 allows.
pub const SIZE_LIMIT: usize = 512_000;

/// The bytes of a line that Google's parser keeps.
pub const LINE_LIMIT: usize = 16_663;

/// Every profile, the default first.
pub static PROFILES: [&Profile; 8] =
    [&GOOGLE, &RFC9309, &URLLIB, &URLLIB_LEGACY, &PROTEGO, &ROBOTS_PARSER, &WGET, &CRAWLER_COMMONS];

/// The profiles of software that people run.
pub static REAL_PARSERS: [&Profile; 7] =
    [&GOOGLE, &URLLIB, &URLLIB_LEGACY, &PROTEGO, &ROBOTS_PARSER, &WGET, &CRAWLER_COMMONS];

impl Profile {
    /// The profile that `--parser NAME` means.
    pub fn named(name: &str) -> Result<&'static Self, UnknownParser> {
        let found = PROFILES.into_iter().find(|profile| profile.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| UnknownParser(name.to_owned()))
    }

    /// Whether it can be asked under this name. Wget has no way to ask under another than its own.
    pub fn can_ask_as(&self, agent: &str) -> bool {
        self.agent_match != AgentMatch::Wget || agent.eq_ignore_ascii_case("wget")
    }

    /// The parser as it reads a body that came with this `Content-Type`.
    pub(crate) fn for_media_type(&'static self, content_type: Option<&[u8]>) -> &'static Self {
        static FOR_HTML: Profile = Profile { stripping: Stripping::Always, ..CRAWLER_COMMONS };
        let is_html = content_type.is_some_and(|it| starts_with_ignore_case(it, b"text/html"));
        if is_html && *self == FOR_HTML { &FOR_HTML } else { self }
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

const COMMONS_SPELLINGS: &[(&str, Key)] = &[
    AGENT,
    ALLOW,
    DISALLOW,
    SITEMAP,
    DELAY,
    ("useragent", Key::UserAgent),
    ("user agent", Key::UserAgent),
    ("user-agents", Key::UserAgent),
    ("users-agent", Key::UserAgent),
    ("user-agnet", Key::UserAgent),
    ("useg-agent", Key::UserAgent),
    ("ser-agent", Key::UserAgent),
    ("disallows", Key::Disallow),
    ("dissallow", Key::Disallow),
    ("dissalow", Key::Disallow),
    ("disalow", Key::Disallow),
    ("diasllow", Key::Disallow),
    ("disallaw", Key::Disallow),
    ("desallow", Key::Disallow),
    ("diallow", Key::Disallow),
    ("disllow", Key::Disallow),
    ("dsallow", Key::Disallow),
    ("dssalow", Key::Disallow),
    ("crawl delay", Key::CrawlDelay),
    ("crawl-deley", Key::CrawlDelay),
    ("craw-delay", Key::CrawlDelay),
    ("clawl-delay", Key::CrawlDelay),
    ("sitemaps", Key::Sitemap),
];

/// The default choices. Each parser below lists only those in which it differs.
const PLAIN: Profile = Profile {
    name: "",
    models: "",
    size_limit: usize::MAX,
    line_limit: usize::MAX,
    decoding: Decoding::Keep,
    bom: Bom::Keep,
    reads_utf16: false,
    stripping: Stripping::Never,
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
    max_delay: None,
    agent_match: AgentMatch::LettersOnly,
    escapes: Escapes::Rfc9309,
    precedence: Precedence::LongestPattern,
    backtracks: true,
    allows_robots_txt: false,
    client: Client::RFC9309,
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
    client: Client::GOOGLE,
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
    client: Client::URLLIB,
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
    client: Client::SCRAPY,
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
    client: Client::CRAWLEE,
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
    client: Client::WGET,
    ..PLAIN
};

/// The Java library behind Nutch, `StormCrawler` and Common Crawl, with its default settings.
pub static CRAWLER_COMMONS: Profile = Profile {
    name: "crawler-commons",
    models: "crawler-commons 1.6, behind Nutch's fetcher",
    decoding: Decoding::Replace,
    bom: Bom::Skip,
    reads_utf16: true,
    stripping: Stripping::FromHtml,
    breaks: Breaks::Java,
    whitespace: Whitespace::Java,
    separator: Separator::AfterKnownKey,
    spellings: COMMONS_SPELLINGS,
    max_delay: Some(300),
    agent_match: AgentMatch::WholeOrLetters,
    escapes: Escapes::CrawlerCommons,
    backtracks: false,
    allows_robots_txt: true,
    client: Client::NUTCH,
    ..PLAIN
};
