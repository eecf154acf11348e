//! Known crawlers, as their operators describe them. None of this was observed.

mod caller;
mod community;
mod crawler;
mod table;

use std::sync::LazyLock;

pub(crate) use caller::Caller;
#[doc(hidden)]
pub use caller::CallerKind;
pub use crawler::{Crawler, Obedience, Purpose};
pub use table::CRAWLERS;

use crate::parser::{GOOGLE, Profile};

/// Every known crawler and token, those of the major operators first.
pub fn known() -> impl Iterator<Item = &'static Crawler> + Clone {
    CRAWLERS.iter().chain(community::LISTED)
}

/// The known crawlers whose token may start as `name` does, in the order of [`known`].
pub(crate) fn with_initial_of(name: &str) -> impl Iterator<Item = &'static Crawler> + use<> {
    const fn slot(name: &str) -> usize {
        if let [initial, ..] = name.as_bytes() { *initial as usize % 32 } else { 0 }
    }
    static BY_INITIAL: LazyLock<[Vec<&Crawler>; 32]> = LazyLock::new(|| {
        let mut slots = [const { Vec::new() }; 32];
        known().for_each(|crawler| slots[slot(crawler.token)].push(crawler));
        slots
    });
    BY_INITIAL[slot(name)].iter().copied()
}

impl Crawler {
    /// The crawler with exactly this token, in any case.
    pub fn by_token(token: &str) -> Option<&'static Self> {
        with_initial_of(token).find(|crawler| crawler.token.eq_ignore_ascii_case(token))
    }

    /// The crawler that a token or a whole `User-Agent` header names.
    ///
    /// The longest token wins, and of two products the one that is not merely mentioned:
    /// `TelegramBot (like Googlebot)` is no Googlebot.
    pub fn identify(header: &str) -> Option<&'static Self> {
        let known = products(header).filter_map(Self::by_token);
        known.min_by_key(|crawler| std::cmp::Reverse(crawler.token.len()))
    }

    /// The crawler with this token, or the one that it is an unlisted variant of, as
    /// `Googlebot-Mobile` is of `Googlebot`.
    pub(crate) fn by_family(token: &str) -> Option<&'static Self> {
        Self::by_token(token).or_else(|| Self::by_token(token.rsplit_once('-')?.0))
    }

    /// What is documented for this token: its own row, or what holds for all of Yandex's robots.
    pub(super) fn governing(token: &str) -> Option<&'static Self> {
        let is_yandexs = token.get(..6).is_some_and(|start| start.eq_ignore_ascii_case("yandex"));
        Self::by_token(token).or(is_yandexs.then_some(&table::OTHER_YANDEX))
    }

    /// The parser that answers for a token or a whole `User-Agent` header: the crawler's own if
    /// that is known, or else Google's.
    pub fn parser_for(agent: &str) -> &'static Profile {
        Self::by_token(product_token(agent)).and_then(|crawler| crawler.parser).unwrap_or(&GOOGLE)
    }

    /// Whether it is one of [`CRAWLERS`]. A report shows another only if the file names it.
    pub(crate) fn is_major(&self) -> bool {
        self.table == crawler::Table::Major
    }

    /// Whether it gathers pages for a search engine or for AI, and so is one that reports list.
    pub(crate) fn is_search_or_ai(&self) -> bool {
        use Purpose::{AiSearch, AiTraining, AiUser, Search};
        matches!(self.purpose, Search | AiTraining | AiSearch | AiUser)
            && self.obedience != Obedience::Ignores
    }

    /// Whether Google runs it, and so reads the file with Google's parser.
    pub(crate) fn is_googles(&self) -> bool {
        self.operator == "Google"
    }

    /// Whether Yandex runs it, and so applies Yandex's rules on size and status.
    pub(crate) fn is_yandexs(&self) -> bool {
        self.operator == "Yandex"
    }
}

/// The token to look for in the file, given a token or a whole `User-Agent` header.
///
/// ```
/// use robotscope::policy::crawlers::product_token;
///
/// assert_eq!(product_token("Mozilla/5.0 (compatible; MJ12bot/v1.4.8; http://mj12bot.com/)"), "MJ12bot");
/// assert_eq!(product_token("Sogou web spider"), "Sogou web spider");
/// ```
pub fn product_token(header: &str) -> &str {
    let header = without_field_name(header).trim();
    if !header.contains(['/', '(', ';']) {
        return header;
    }
    let known = Crawler::identify(header).map(|crawler| crawler.token);
    let named = known.or_else(|| robot_name(header)).or_else(|| after_compatible(header));
    named.or_else(|| products(header).next()).unwrap_or(header)
}

/// What follows `User-Agent:`, which comes along when a header or a line of the file is copied.
fn without_field_name(header: &str) -> &str {
    let field =
        header.split_once(':').filter(|(name, _)| name.trim().eq_ignore_ascii_case("user-agent"));
    field.map_or(header, |(_, value)| value)
}

/// The product in a header that calls itself a robot: `AhrefsBot`, `360Spider`.
fn robot_name(header: &str) -> Option<&str> {
    const WORDS: [&str; 9] = [
        "spider", "crawl", "slurp", "archiver", "scraper", "scrapy", "nutch", "heritrix", "httrack",
    ];
    let sounds_like_one = |name: &&str| {
        let name = name.to_ascii_lowercase();
        // Cubot makes phones.
        let is_bot = |word: &str| word.ends_with("bot") && word != "cubot";
        name.split(|c: char| !c.is_ascii_alphabetic()).any(is_bot)
            || WORDS.iter().any(|word| name.contains(word))
    };
    let name = products(header).find(sounds_like_one)?;
    // A name such as `Sogou web spider` is addressed by its first word.
    if ["bot", "robot", "spider", "crawler"].iter().any(|word| name.eq_ignore_ascii_case(word)) {
        return after_compatible(header).or_else(|| first_product(header));
    }
    Some(name)
}

/// The name in `Mozilla/5.0 (compatible; Name/1.0)`, unless it is a browser's or a system's.
fn after_compatible(header: &str) -> Option<&str> {
    const NOT_NAMES: [&str; 6] = ["MSIE", "Konqueror", "Windows", "Win32", "Linux", "Macintosh"];
    let name = products(header.split_once("compatible;")?.1).next()?;
    (!NOT_NAMES.iter().any(|word| name.starts_with(word))).then_some(name)
}

/// The product that a header starts with, unless browsers start with it.
fn first_product(header: &str) -> Option<&str> {
    const BROWSERS: [&str; 11] = [
        "Mozilla",
        "Opera",
        "Safari",
        "MobileSafari",
        "Lynx",
        "Links",
        "ELinks",
        "w3m",
        "Midori",
        "Dillo",
        "NetSurf",
    ];
    let name = products(without_field_name(header)).next()?;
    (!BROWSERS.iter().any(|browser| name.eq_ignore_ascii_case(browser))).then_some(name)
}

/// The product names in a header, without versions, addresses, and what it only claims to be like.
fn products(header: &str) -> impl Iterator<Item = &str> {
    let mut previous = "";
    header
        .split([' ', ';', '(', ')', ',', '\t'])
        .filter(|word| !word.is_empty())
        .filter(move |word| !std::mem::replace(&mut previous, word).eq_ignore_ascii_case("like"))
        .filter(|word| !word.contains("://") && !word.contains('@') && !word.starts_with("www."))
        .filter_map(|word| word.split(['/', '+']).next().filter(|name| !name.is_empty()))
}
