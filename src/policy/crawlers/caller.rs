//! What kind of client sent a `User-Agent` header, according to that header.

use super::{Crawler, Obedience, Purpose, after_compatible, first_product, products, robot_name};

/// Parts of the names of feed readers, link previews and monitors, many of which end in `bot`.
const FETCHER_WORDS: &str = "feed rss reader subscriber miniflux preview embed slack discord \
                             telegram whatsapp mastodon uptime pingdom monitor validat";

/// Whether robots.txt applies to a client.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum CallerKind {
    /// It is in the table, or calls itself a robot. The rules apply.
    Crawler,
    /// It fetches what a person asked for, or is documented to ignore the file.
    Fetcher,
    /// A tool or a library, which a person or a crawler may be driving.
    Program,
    /// It looks like a person's browser.
    Browser,
    /// It sent no header, or the log does not keep it.
    Unknown,
}

impl CallerKind {
    /// The name in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Crawler => "crawler",
            Self::Fetcher => "fetcher",
            Self::Program => "program",
            Self::Browser => "browser",
            Self::Unknown => "unknown",
        }
    }
}

/// Who a `User-Agent` header says is calling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caller<'h> {
    /// Its token. The names of browsers and of unknown clients are in parentheses.
    pub name: &'h str,
    /// Whether robots.txt applies to it.
    pub kind: CallerKind,
}

impl<'h> Caller<'h> {
    /// Reads a whole header. In doubt, a client is no crawler.
    pub fn of(header: &'h str) -> Self {
        if let Some(crawler) = Crawler::identify(header).filter(|crawler| crawler.fetches) {
            let kind = match crawler.obedience {
                _ if !crawler.is_major() && crawler.purpose == Purpose::AiUser => {
                    CallerKind::Fetcher
                }
                Obedience::Obeys | Obedience::Unstated => CallerKind::Crawler,
                Obedience::MayIgnore | Obedience::Ignores => CallerKind::Fetcher,
            };
            return Self { name: crawler.token, kind };
        }
        if products(header).all(|name| name == "-") {
            return Self { name: "(none)", kind: CallerKind::Unknown };
        }
        let gives_contact = header.contains("://") || header.contains('@');
        let compatible = after_compatible(header);
        let robot = robot_name(header).or(compatible.filter(|_| gives_contact));
        let Some(name) = robot.or(compatible).or_else(|| first_product(header)) else {
            return Self { name: "(browser)", kind: CallerKind::Browser };
        };
        let kind = match robot {
            _ if sounds_like_a_fetcher(header) => CallerKind::Fetcher,
            Some(name) if !may_be_exempt(name) => CallerKind::Crawler,
            _ => CallerKind::Program,
        };
        Self { name, kind }
    }
}

fn sounds_like_a_fetcher(header: &str) -> bool {
    let mut names = products(header).map(str::to_ascii_lowercase);
    names.any(|name| FETCHER_WORDS.split(' ').any(|word| name.contains(word)))
}

/// Google and Yandex run more robots than the table has, and say that some of them ignore the group for `*`.
fn may_be_exempt(name: &str) -> bool {
    (name.starts_with("Google") || name.starts_with("Yandex"))
        && !name.to_ascii_lowercase().starts_with("googlebot")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A kind, a name and a header on each line.
    const CASES: &str = "\
crawler Googlebot Mozilla/5.0 (iPhone) Safari/8536.25 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)
crawler Googlebot-Mobile DoCoMo/2.0 N905i(c100;TB;W24H16) (compatible; Googlebot-Mobile/2.1; +http://www.google.com/bot.html)
crawler Baiduspider-image Baiduspider-image+(+http://www.baidu.com/search/spider.htm)
crawler Mail.RU_Bot Mozilla/5.0 (compatible; Linux x86_64; Mail.RU_Bot/2.0; +http://go.mail.ru/help/robots)
crawler Slurp Mozilla/5.0 (compatible; Yahoo! Slurp; http://help.yahoo.com/help/us/ysearch/slurp)
crawler Sogou Sogou web spider/4.0(+http://www.sogou.com/docs/help/webmasters.htm#07)
crawler Ezooms Mozilla/5.0 (compatible; Ezooms/1.0; contact@example.com)
crawler Scrapy Scrapy/2.11.0 (+https://scrapy.org)
fetcher FeedFetcher-Google Feedfetcher-Google; (+http://www.google.com/feedfetcher.html; 3 subscribers)
fetcher ChatGPT-User Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko); compatible; ChatGPT-User/1.0; +https://openai.com/bot
fetcher Feedly Feedly/1.0 (+http://www.feedly.com/fetcher.html; like FeedFetcher-Google)
fetcher Miniflux Mozilla/5.0 (compatible; Miniflux/2.2.0; +https://miniflux.app)
fetcher Slackbot-LinkExpanding Slackbot-LinkExpanding 1.0 (+https://api.slack.com/robots)
fetcher UptimeRobot Mozilla/5.0+(compatible; UptimeRobot/2.0; http://www.uptimerobot.com/)
program YandexScreenshotBot Mozilla/5.0 (compatible; YandexScreenshotBot/3.0; +http://yandex.com/bots)
program ms-office Mozilla/4.0 (compatible; ms-office; MSOffice 16)
program curl curl/8.5.0
browser (browser) Mozilla/5.0 (Linux; Android 10; CUBOT_X30) AppleWebKit/537.36 Chrome/90.0 Mobile Safari/537.36
browser (browser) Mozilla/5.0 (Linux; Android 9; POWER BOT) AppleWebKit/537.36 Chrome/90.0 Mobile Safari/537.36
browser (browser) Mozilla/5.0 (Linux; Android 9; Yandex Station) AppleWebKit/537.36 YaBrowser/21.2 Safari/537.36
browser (browser) Mozilla/4.0 (compatible; MSIE8.0; Windows NT 6.1; Abbott; http://example.com)
browser (browser) Mozilla/4.0 (compatible;)
unknown (none) -";

    #[test]
    fn tells_crawlers_from_what_people_use() {
        for case in CASES.lines() {
            let [kind, name, header] = case.splitn(3, ' ').collect::<Vec<_>>()[..] else {
                panic!("{case}")
            };
            let caller = Caller::of(header);
            assert_eq!((caller.kind.name(), caller.name), (kind, name), "{header}");
        }
    }
}
