//! Seeded files that tempt parsers to differ, and questions that are likely to show it.

use fastrand::Rng;
use robotscope::parser::{GOOGLE, Key, LINE_LIMIT, SIZE_LIMIT, URLLIB};
use robotscope::policy::url::request_target;

// Each list is split at `|`. `\x7c` would be that character too, so `¦` stands for it.
const NAMES: &str = "*|*|*|*|Wget|Wget|wget|FooBot|FooBot|foobot|BarBot|FooBot-News";
const ODD_NAMES: &str = "|bot|Bot|get|W|Foo|FooBot/1.0|Wget/1.21|Wget2|MJ12bot|MJ|Foo Bot|Foo  Bot|\
    Foo\tBot|Foo*|*Bot|**|* FooBot|*/1|/1|Foo%42ot|%2A|FooBot, BarBot|Foo_Bot|Foo.Bot|Яндекс|яндекс|\
    Duc\u{212a}Bot|İbot|ΟΔΟΣ|Straße|🤖|__proto__|FooBot;|FooBot /2|Mozilla/5.0|compatible|a:b";
const AGENTS: &str = "Wget|Wget|Wget|FooBot|FooBot|BarBot|FooBot-News|OtherCrawler|foobot|MJ12bot|\
    FooBot/2.1|Mozilla/5.0 (compatible; FooBot/2.1)|Foo Bot|DuckBot|ЯНДЕКС|i\u{307}bot|οδος|*|| Wget |\
    Foo|My.BarBot|Foo_Bot|/1";
const ODD_AGENT_KEYS: &str =
    "useragent|User agent|USER-AGENT|User  agent|User\tagent|User-agents|User_agent|Uſer-agent";
const ODD_RULE_KEYS: &str = "DISALLOW|allow|Dissallow|dissalow|Disalow|diasllow|Disallaw|Disallowed|\
    Allowed|Allow me|Dis allow|Disаllow|Alow|Disallow.|-Allow|DİSALLOW";
const OTHER_KEYS: &str = "Crawl-delay|Crawl-delay|crawl delay|Request-rate|request rate|Sitemap|\
    Sitemaps|site-map|Host|Visit-time|Noindex|Content-Signal|Clean-param||http";
const NUMBERS: &str = "5|5|0.5|-1||²|1²|٣|①|½|Ⅷ|五|1/5|1/²|1 / 5|1\x1f/5|1/2/3|%B2|%C2%B2|%1F5|%205|\
    1_0|²½|²\u{11f50}|1/5m|http://example.com/s.xml";
const SEPARATORS: &str = ":|: |:\t| : | |\t|  |::|:\u{a0}|\u{a0}:|\u{a0}|：|： |=|:\x0b|\x1f:";
const SPACES: &str =
    " |\t|  |\u{a0}|\u{feff}|\u{200b}|\u{3000}|\u{2003}|\u{1680}|\u{180e}|\x1f|\x0c";
const BREAKS: &str = "\r\n|\r\n|\r|\n\n|\r\n\r\n|\n \n|\n\r|\r\r\n|\x0b|\x0c|\x1c|\x1d|\x1e|\u{85}|\u{2028}|\u{2029}| ";
const COMMENTS: &str = " # note|#note|\t#|# Disallow: /a|#: x|\u{a0}#x";
const PIECES: &str = "a|a|a|b|b|ab|/|/|/|*|*|.x|?|q=";
const ODD_PIECES: &str = "$|$|**|$$|*$|$*|//|?|;|&|=|:|@|+|,|~|%7E|%7e|%61|%2F|%2f|%2A|%24|%25|%3F|%3D|\
    %26|%23|%3B|%20|%09|%0A|%00|%|%2|%zz|%252F|%2E|%2e%2e|é|%C3%A9|%c3%a9|%E9|%C3|%EF%BF%BD|\u{fffd}|ツ|\
    😀| |  |\t|\u{a0}|\"|<|>|\\|^|`|{|}|¦|[|]|'|(|!|.|..|/./|/../|/.x/../|/%2e/|index.html|/index.html|/index.htm|\
    robots.txt|A|\x7f|\x01|#";
const ODD_STARTS: &str = "||*|*|//|///|?|;|$|%2F|%20/|http://example.com/|https://|HTTP://a|http:|git:|\
    tel:|a:|//[|//[::1]|//[v1.a]|//[::1%25a]|//[1.2.3.4]|//]a[::1|//a℀|./";
const JUNK: [&[u8]; 12] = [
    b"\0",
    b"\0",
    b"\xff",
    b"\xe9",
    b"\xc3",
    b"\xe2\x80",
    b"\xed\xa0\x80",
    b"\xc0\xaf",
    b"\xa0",
    b"\x85",
    b"\xef\xbb\xbf",
    b"\x1b",
];
const BOMS: [&[u8]; 6] = [
    b"\xef\xbb\xbf",
    b"\xef\xbb\xbf",
    b"\xef\xbb",
    b"\xef",
    b"\xef\xbb\xbf\xef\xbb\xbf",
    b"\xff\xfe",
];

/// Whether to run the counts that `docs/parsers.md` reports, rather than a sample of them.
pub fn is_full() -> bool {
    std::env::var("ROBOTSCOPE_DIFFERENTIAL").is_ok_and(|scale| scale == "full")
}

/// An agent and a path.
pub type Query = (String, String);

/// A source of choices, each of which is odd now and then.
pub struct Dice {
    rng: Rng,
    /// One choice in this many is odd. Mild files matter too: one oddity can hide another.
    calm: u32,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let calm = [4, 10, 25, 60][rng.usize(..4)];
        Self { rng, calm }
    }

    pub fn file(&mut self) -> Vec<u8> {
        let mut body = Vec::new();
        if self.is_odd() {
            body.extend(BOMS[self.rng.usize(..BOMS.len())]);
        }
        for _ in 0..self.rng.usize(1..5) {
            for _ in 0..self.rng.usize(1..3) {
                let key = self.usual_or("User-agent", ODD_AGENT_KEYS);
                let name = self.usual_or(NAMES, ODD_NAMES);
                self.add_line(&mut body, &key, &name);
            }
            for _ in 0..self.rng.usize(0..5) {
                let key = self.usual_or("Disallow|Disallow|Allow", ODD_RULE_KEYS);
                let path = if self.is_odd() { String::new() } else { self.pattern() };
                self.add_line(&mut body, &key, &path);
            }
        }
        if self.rng.u32(..400) == 0 {
            let kept = self.rng.usize(..body.len());
            let padding = [&b"#".repeat(SIZE_LIMIT - kept - 1), &b"\n"[..]].concat();
            body.splice(..0, padding);
        }
        body
    }

    fn add_line(&mut self, body: &mut Vec<u8>, key: &str, value: &str) {
        if self.is_odd() {
            let (key, mut value) = (self.pick(OTHER_KEYS), self.pick(NUMBERS));
            if self.rng.u32(..50) == 0 {
                value += &"0".repeat(self.rng.usize(4298..4302));
            }
            self.add_line(body, &key, &value);
        }
        let mut line = [
            &self.usual_or("", SPACES),
            key,
            &self.usual_or(": ", SEPARATORS),
            value,
            &self.usual_or("", SPACES),
            &self.usual_or("", COMMENTS),
        ]
        .concat()
        .into_bytes();
        if self.is_odd() && self.rng.bool() {
            let at = self.rng.usize(..=line.len());
            line.splice(at..at, JUNK[self.rng.usize(..JUNK.len())].iter().copied());
        }
        if self.rng.u32(..500) == 0 {
            body.extend(b" ".repeat(LINE_LIMIT - self.rng.usize(..=line.len().min(LINE_LIMIT))));
        }
        body.extend(line);
        body.extend(self.usual_or("\n", BREAKS).bytes());
    }

    fn pattern(&mut self) -> String {
        let mut pattern = self.usual_or("/", ODD_STARTS);
        for _ in 0..self.rng.usize(0..4) {
            let pieces = if self.is_odd() || self.is_odd() { ODD_PIECES } else { PIECES };
            pattern += &self.pick(pieces);
        }
        pattern + &self.pick("|||||$")
    }

    /// Questions about the names and rules of `body`, in every spelling.
    pub fn queries(&mut self, body: &[u8], count: usize) -> Vec<Query> {
        let (names, rules) =
            (values(body, |key| key == Key::UserAgent), values(body, Key::is_rule));
        let query = |_| {
            let name = self.rng.choice(&names).filter(|_| self.rng.u32(..3) == 0);
            let agent = name.map_or_else(|| self.pick(AGENTS), |name| lossy(name));
            let mut path = self.path_near(&rules);
            match self.rng.u32(..12) {
                0 => path = percent_encoding::percent_decode_str(&path).decode_utf8_lossy().into(),
                1 => path = path.to_lowercase(),
                2 => path = path.replacen('a', "%61", 1).replace('?', "%3F"),
                3 | 4 => path += &self.pick(ODD_PIECES),
                5 => path = self.pick("/robots.txt|/robots.txt?a|/robots.txt;a|/%72obots.txt|/"),
                _ => {}
            }
            // No link holds these, and each client has its own way of getting rid of them.
            (agent, path.replace(|c: char| c.is_ascii_control(), "").trim_end().to_owned())
        };
        (0..count).map(query).collect()
    }

    /// Questions as a crawler would put them: with a sendable path, spelt as the file spells it.
    pub fn plain_queries(&mut self, body: &[u8], count: usize) -> Vec<Query> {
        let rules = values(body, Key::is_rule);
        let queries = (0..count).map(|_| (self.pick(AGENTS), self.path_near(&rules)));
        let ends_in_escape = |path: &str| path.chars().rev().take(2).any(|c| c == '%');
        queries.filter(|(_, path)| is_sendable(path) && !ends_in_escape(path)).collect()
    }

    fn path_near(&mut self, rules: &[&[u8]]) -> String {
        let mut path = String::new();
        for &byte in self.rng.choice(rules).copied().unwrap_or_default().iter().take(200) {
            match byte {
                b'*' => path += &self.pick("|x|x|a|b/|?"),
                b'$' if self.rng.u32(..4) > 0 => {}
                b'#' | ..=b' ' | 0x7f.. => path += percent_encoding::percent_encode_byte(byte),
                _ => path.push(char::from(byte)),
            }
        }
        match self.rng.u32(..6) {
            0 => drop(path.pop()),
            1 | 2 => path += &self.pick(PIECES).replace('*', "x"),
            _ => {}
        }
        if path.starts_with('/') { path } else { format!("/{path}") }
    }

    fn is_odd(&mut self) -> bool {
        self.rng.u32(..self.calm) == 0
    }

    fn usual_or(&mut self, usual: &str, odd: &str) -> String {
        let list = if self.is_odd() { odd } else { usual };
        self.pick(list)
    }

    fn pick(&mut self, list: &str) -> String {
        let items: Vec<_> = list.split('|').collect();
        items[self.rng.usize(..items.len())].replace('¦', "|")
    }
}

/// Whether a crawler would send `path` as it is.
pub fn is_sendable(path: &str) -> bool {
    request_target(path).is_ok_and(|target| target.eq_ignore_ascii_case(path))
}

/// The values of some keys, in two readings that between them see nearly every line.
fn values(body: &[u8], wanted: impl Fn(Key) -> bool) -> Vec<&[u8]> {
    let records = GOOGLE.lines(body).chain(URLLIB.lines(body)).filter_map(|line| line.record);
    records.filter(|record| wanted(record.key)).map(|record| record.value.of(body)).collect()
}

fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
