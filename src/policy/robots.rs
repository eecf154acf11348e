//! What a crawler keeps of a robots.txt.

use std::time::Duration;

use percent_encoding::{CONTROLS, percent_encode};

use super::crawlers::product_token;
use super::index::Index;
use super::url::NotAUrl;
use super::visit::decide_as_crawler;
use super::{Circumstances, Decision, Policy, Rule, Verdict, Visit};
use crate::bytes::until;
use crate::parser::{GOOGLE, GOOGLE_WITH_DELAYS, Key, Line, Reach, SIZE_LIMIT};

/// One byte past the size limit shows whether the last line goes on.
const READ_BYTES: usize = SIZE_LIMIT + 1;

/// Longer delays are shortened to this, so that adding one to the current time cannot overflow.
const MAX_DELAY: Duration = Duration::from_secs(u32::MAX as u64);

/// The rules of one robots.txt for one crawler, indexed for many lookups.
///
/// It borrows nothing, and is `Send`, `Sync` and `Clone`. Its verdicts are those of
/// `robotscope check`: Google's parser reads the first 500 KiB and ignores the rest, so even a huge
/// body takes little memory. A rule in which that limit falls counts as far as it was read. Unlike
/// that command, it uses Google's parser for `CCBot` too.
///
/// ```
/// use robotscope::Robots;
///
/// let body = "User-agent: *\nDisallow: /\n\nUser-agent: ExampleBot\nDisallow: /*.pdf$\n";
/// let robots = Robots::parse(body, "ExampleBot/2.1 (+https://example.com/bot)");
/// assert!(robots.is_allowed("https://example.com/report.html"));
/// assert!(!robots.is_allowed("https://example.com/report.pdf"));
/// ```
#[derive(Clone, Debug)]
pub struct Robots {
    /// Only the rules that apply to the crawler.
    policy: Policy<'static>,
    index: Index,
    blanket: Option<Decision<'static>>,
    crawl_delay: Option<Duration>,
    sitemaps: Vec<String>,
}

impl Robots {
    /// Reads a file for `agent`, which is a product token or a whole `User-Agent` header.
    ///
    /// Any bytes are accepted. An empty agent follows the group for `*`. A
    /// [known crawler](super::crawlers) is treated as its operator documents it: for example,
    /// `Googlebot-Image` falls back to the group for `Googlebot`.
    pub fn parse(body: impl AsRef<[u8]>, agent: &str) -> Self {
        Self::from_response(200, body, agent)
    }

    /// Like [`parse`](Self::parse), given the final HTTP status after any redirects.
    ///
    /// Only the body of a 2xx is read. As for Google, 429 and 5xx disallow every URL but
    /// `/robots.txt`, and any other status allows every URL. If no response came, pass 503.
    pub fn from_response(status: u16, body: impl AsRef<[u8]>, agent: &str) -> Self {
        let is_file = GOOGLE.client.statuses.verdict(status).is_none();
        let body = if is_file { body.as_ref() } else { &[] };
        let agent = if product_token(agent).is_empty() { "*" } else { agent };

        let whole_policy = Policy::parse(&GOOGLE, body);
        let circumstances = Circumstances { status: Some(status), ..Circumstances::of(body, None) };
        let visit = Visit::new(&whole_policy, agent, circumstances);
        let rules = visit.selection.rules().map(Rule::to_static).collect();
        let policy = Policy::with_rules(&GOOGLE, rules);
        Self {
            index: Index::new(&policy, 0..policy.rules.len()),
            policy,
            blanket: visit.blanket,
            crawl_delay: crawl_delay(body, agent),
            sitemaps: records(body, Key::Sitemap).map(|(_, value)| sitemap_url(value)).collect(),
        }
    }

    /// Whether the crawler may fetch `url`, which is an absolute URL or a path that starts with `/`.
    ///
    /// Any other text, such as `example.com/page`, is not allowed, because the rules cannot be
    /// applied to it; [`try_is_allowed`](Self::try_is_allowed) gives an error for it. The scheme
    /// and host are ignored, so ask only about URLs of the site that served the file.
    pub fn is_allowed(&self, url: &str) -> bool {
        self.try_is_allowed(url).unwrap_or(false)
    }

    /// Like [`is_allowed`](Self::is_allowed), but text that is neither a URL nor a path is an error.
    pub fn try_is_allowed(&self, url: &str) -> Result<bool, NotAUrl> {
        let ask_parser = |url: &str| self.index.decide(&self.policy, url, |_| {});
        let decision = decide_as_crawler(&self.policy, self.blanket, url, ask_parser)?;
        Ok(decision.verdict == Verdict::Allow)
    }

    /// How long the file asks the crawler to wait between requests.
    ///
    /// RFC 9309 does not define `Crawl-delay`, so these choices are this crate's own:
    ///
    /// - A delay is for the nearest run of `User-agent` lines above it. It does not reach a
    ///   `User-agent` line below it, even if the two share their rules. Above the first group, it
    ///   is ignored.
    /// - A crawler that the file names does not take the delay for `*`.
    /// - The value is a number of seconds, such as `10` or `0.5`. Any other, such as `-1`, `1e3`,
    ///   `1,5` or `10s`, is ignored, as is a line that a limit or a NUL cuts short.
    /// - If several delays apply, the longest counts.
    ///
    /// A site can ask for up to `u32::MAX` seconds, so set a limit of your own.
    pub const fn crawl_delay(&self) -> Option<Duration> {
        self.crawl_delay
    }

    /// The values of the `Sitemap` lines, in file order. They are the same for every crawler.
    ///
    /// They are not validated: one may be relative, or name another site. A value that is not UTF-8
    /// is percent-encoded. One that is empty, or that a limit or a NUL cuts short, is left out.
    pub fn sitemaps(&self) -> &[String] {
        &self.sitemaps
    }
}

/// The lines with this key and a whole value, each with that value.
fn records(body: &[u8], key: Key) -> impl Iterator<Item = (Line, &[u8])> {
    let lines = GOOGLE_WITH_DELAYS.lines(until(body, READ_BYTES));
    let lines = lines.take_while(|line| line.reach != Reach::Past);
    lines.filter_map(move |line| {
        let record = line.record.filter(|record| record.key == key && !record.value.is_empty())?;
        // A cut inside the comment leaves the value whole.
        let is_whole = line.cut.is_none() || line.comment_start.is_some();
        is_whole.then(|| (line, record.value.of(body)))
    })
}

fn crawl_delay(body: &[u8], agent: &str) -> Option<Duration> {
    let mut delays = records(body, Key::CrawlDelay).peekable();
    // Most files have none, and need not be parsed again.
    delays.peek()?;
    let policy = Policy::parse(&GOOGLE_WITH_DELAYS, body);
    let groups = Visit::new(&policy, agent, Circumstances::default()).selection.groups;
    // They are in file order, so the indices are sorted.
    let indices: Vec<_> = groups.iter().filter_map(|it| policy.groups.element_offset(it)).collect();
    let applies = |line: &Line| line.group.is_some_and(|it| indices.binary_search(&it).is_ok());
    delays.filter(|(line, _)| applies(line)).filter_map(|(_, value)| seconds(value)).max()
}

fn seconds(value: &[u8]) -> Option<Duration> {
    // `f64` also accepts signs, exponents, `inf` and `NaN`.
    if !value.iter().all(|&byte| byte.is_ascii_digit() || byte == b'.') {
        return None;
    }
    let seconds: f64 = str::from_utf8(value).ok()?.parse().ok()?;
    Duration::try_from_secs_f64(seconds.min(MAX_DELAY.as_secs_f64())).ok()
}

fn sitemap_url(value: &[u8]) -> String {
    str::from_utf8(value).map_or_else(|_| percent_encode(value, CONTROLS).collect(), str::to_owned)
}
