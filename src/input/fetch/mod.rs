//! Live URLs, fetched so that every hop and every undecoded byte is kept.

mod dial;
mod network;
mod tap;
mod tls;
mod trust;

use std::io::{ErrorKind, Read};
use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use ureq::http::{HeaderValue, Uri};
use ureq::unversioned::transport::{ConnectProxyConnector, Connector};
use ureq::{Agent, Proxy};
use url::Url;

pub use network::{Network, bypasses_proxy};

use self::dial::Dial;
use self::network::{Guard, Pinned, System};
use self::tap::Tap;
use self::tls::Tls;
use crate::escape;
use crate::http::capture::{self, Capture, Exchange};
use crate::http::{self, Head, MAX_HEAD_SIZE, urls};
use crate::limits::DEFAULT_MAX_SIZE;

/// The name under which we fetch unless told otherwise.
pub(crate) const USER_AGENT: &str = concat!("robotscope/", env!("CARGO_PKG_VERSION"));

/// The clients that are imitated to test for cloaking, with the strings that their owners publish.
const IMITATED_CLIENTS: [(&str, &str); 4] = [
    ("Googlebot", "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"),
    ("bingbot", "Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)"),
    (
        "GPTBot",
        "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko); compatible; GPTBot/1.1; \
         +https://openai.com/gptbot",
    ),
    (
        "Chrome",
        "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) \
         Chrome/140.0.0.0 Safari/537.36",
    ),
];

/// The content codings that a fetch accepts, as Scrapy and Crawlee do too.
const CODINGS: &str = "gzip, deflate, br";

const CLOSED_EARLY: &str = "the connection closed before the answer ended";

/// How URLs are fetched.
#[derive(Clone, Debug)]
pub struct Fetcher {
    /// The `User-Agent` of the main fetch.
    pub user_agent: String,
    /// The time allowed for one fetch, with its redirects.
    pub timeout: Duration,
    /// The largest body.
    pub max_size: usize,
    /// Whether to fetch again under the names of crawlers and a browser.
    pub cloaking: bool,
    /// Whether loopback, private and link-local addresses are refused from the first hop, as
    /// they must be for a URL that a stranger typed. After a public hop they always are.
    pub public_only: bool,
    /// PEM certificates to trust in place of the system's.
    pub ca_file: Option<PathBuf>,
    /// The resolver and the proxies.
    pub network: Arc<dyn Network>,
}

impl Default for Fetcher {
    fn default() -> Self {
        Self {
            user_agent: USER_AGENT.to_owned(),
            timeout: Duration::from_secs(30),
            max_size: DEFAULT_MAX_SIZE,
            cloaking: false,
            public_only: false,
            ca_file: trust::ca_file(),
            network: Arc::new(System),
        }
    }
}

/// The state of one fetch while it follows redirects.
struct Trip<'a> {
    /// The URL as it was given, with any credentials.
    start: &'a Url,
    user_agent: &'a str,
    accept_encoding: &'static str,
    started: Instant,
    guard: Guard,
}

/// An answer whose head has arrived.
struct Received {
    /// The head as it was sent, and the body.
    bytes: Vec<u8>,
    /// What ended the body early.
    error: Option<anyhow::Error>,
    /// The server that sent it, unless a proxy is in between.
    address: Option<IpAddr>,
}

impl Fetcher {
    /// Fetches a URL; a bare origin means its `/robots.txt`. Any response is a success, whatever
    /// its status, and even if its body ends early.
    /// [`Capture::to_message`] gives the response and the decoded body.
    pub fn fetch(&self, url: &str) -> Result<Capture> {
        // ureq would panic on it.
        let is_sendable = HeaderValue::from_str(&self.user_agent).is_ok();
        ensure!(is_sendable, "--user-agent holds a line break or another control character");
        let mut url = Url::parse(url.trim()).context("not a valid URL")?;
        if url.path() == "/" && url.query().is_none() {
            url.set_path(urls::ROBOTS_PATH);
        }
        let mut exchanges = self.follow(&url, &self.user_agent, None);
        let last = exchanges.iter().rfind(|exchange| exchange.variant.is_none());
        if let Some(Exchange { answer: Err(error), url, .. }) = last {
            return Err(match exchanges.len() {
                1 => anyhow!("could not fetch it: {error}"),
                _ => anyhow!("could not follow its redirect to {}: {error}", escape::text(url)),
            });
        }
        for (name, user_agent) in IMITATED_CLIENTS.into_iter().filter(|_| self.cloaking) {
            exchanges.extend(self.follow(&url, user_agent, Some(name)));
        }
        Ok(Capture { exchanges })
    }

    /// Requests `start`, and each URL that it redirects to.
    fn follow(&self, start: &Url, user_agent: &str, variant: Option<&str>) -> Vec<Exchange> {
        let guard = Guard { public_only: self.public_only };
        let mut trip =
            Trip { start, user_agent, accept_encoding: CODINGS, started: Instant::now(), guard };
        let mut exchanges = Vec::new();
        let mut next = Some(urls::public(start.clone()));
        while let Some(url) = next {
            exchanges.push(self.exchange(url, &mut trip, variant));
            next = capture::next_url(&exchanges);
        }
        if let Some(url) = capture::url_to_repeat(&exchanges).filter(|_| variant.is_none()) {
            trip.accept_encoding = "identity";
            exchanges.push(self.exchange(url, &mut trip, Some(capture::UNNEGOTIATED)));
        }
        exchanges
    }

    fn exchange(&self, url: Url, trip: &mut Trip, variant: Option<&str>) -> Exchange {
        let time = format!("{:.3}", jiff::Timestamp::now());
        let (answer, interruption, address) = match self.request(&url, trip) {
            Ok(Received { bytes, error, address }) => {
                (Ok(bytes), error.map(|it| self.explain(&it)), address)
            }
            Err(error) => (Err(self.explain(&error) + &self.proxy_remark(&url)), None, None),
        };
        Exchange {
            url: url.into(),
            time,
            address,
            user_agent: trip.user_agent.to_owned(),
            variant: variant.map(str::to_owned),
            answer,
            interruption,
        }
    }

    fn request(&self, url: &Url, trip: &mut Trip) -> Result<Received> {
        ensure!(urls::is_http(url.as_str()), "only http:// and https:// URLs are fetched");
        let uri: Uri = url.as_str().parse().context("not a valid URL")?;
        let (tap, dial) = (Tap::new(uri.clone()), Dial::default());
        let agent = self.agent(&uri, dial.clone(), tap.clone(), trip)?;
        let mut request = agent.get(uri);
        if let Some(value) = credentials(trip.start).filter(|_| url.origin() == trip.start.origin())
        {
            request = request.header("Authorization", value);
        }
        let body = request.call()?.into_body();
        let address = dial.peer().filter(|_| agent.config().proxy().is_none());
        let mut bytes = tap.head().to_vec();
        if Head::parse(&bytes).is_some_and(|(head, _)| head.redirect().is_some()) {
            return Ok(Received { bytes, error: None, address });
        }
        let (limit, too_large) = (self.max_size as u64, http::Error::TooLarge(self.max_size));
        ensure!(body.content_length().is_none_or(|length| length <= limit), too_large);
        let outcome = body.into_reader().take(limit.saturating_add(1)).read_to_end(&mut bytes);
        ensure!(bytes.len() - tap.head().len() <= self.max_size, too_large);
        let error = outcome.err().map(|error| ureq::Error::from(error).into());
        Ok(Received { bytes, error, address })
    }

    /// A client that can reach this URL's checked addresses, or its proxy, and nothing else.
    fn agent(&self, uri: &Uri, dial: Dial, tap: Tap, trip: &mut Trip) -> Result<Agent> {
        let time_left = || self.timeout.saturating_sub(trip.started.elapsed());
        let resolve = |uri: &Uri| {
            let host = uri.host().unwrap_or_default();
            self.network.resolve(uri, time_left()).map_err(|error| match error.downcast_ref() {
                Some(ureq::Error::Timeout(_)) => error,
                _ => anyhow!("{host} has no address in the DNS"),
            })
        };
        let proxy = self.network.proxy(uri)?;
        let (target, next_hop) = match proxy.as_ref().map(Proxy::uri) {
            Some(proxy) => (resolve(uri).unwrap_or_default(), resolve(proxy)?),
            None => resolve(uri).map(|addresses| (addresses.clone(), addresses))?,
        };
        let timeout = time_left();
        trip.guard.admit(&target)?;
        let config = Agent::config_builder()
            .user_agent(trip.user_agent)
            .accept_encoding(trip.accept_encoding)
            .proxy(proxy)
            .timeout_global(Some(timeout))
            .input_buffer_size(2 * MAX_HEAD_SIZE)
            .max_redirects(0)
            .http_status_as_error(false)
            .build();
        let connector = ().chain(ConnectProxyConnector::default()).chain(dial);
        let tls = Tls { ca_file: self.ca_file.clone(), started: Instant::now() };
        let connector = connector.chain(tls).chain(tap);
        Ok(Agent::with_parts(config, connector, Pinned(next_hop)))
    }

    /// Names the proxy for `url`, if there is one, since a failure may be its own.
    fn proxy_remark(&self, url: &Url) -> String {
        let proxy = url.as_str().parse().ok().and_then(|uri| self.network.proxy(&uri).ok()?);
        proxy.map_or_else(String::new, |it| {
            format!(" (through the proxy {}:{})", it.host(), it.port())
        })
    }

    fn explain(&self, error: &anyhow::Error) -> String {
        let text = match error.downcast_ref() {
            Some(ureq::Error::Timeout(_)) => {
                format!("timed out after {:?}; raise --timeout to wait longer", self.timeout)
            }
            Some(ureq::Error::BodyStalled) => CLOSED_EARLY.into(),
            Some(ureq::Error::Io(error)) => match error.kind() {
                ErrorKind::UnexpectedEof => CLOSED_EARLY.into(),
                ErrorKind::ConnectionRefused => "connection refused".into(),
                _ => tls::explain(error).unwrap_or_else(|| error.to_string()),
            },
            _ => format!("{error:#}"),
        };
        escape::text(&text).to_string()
    }
}

/// The `Authorization` value for the user name and password in a URL.
fn credentials(url: &Url) -> Option<String> {
    let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    let bytes: Vec<u8> = percent_decode_str(&pair).collect();
    (pair != ":").then(|| format!("Basic {}", BASE64_STANDARD.encode(bytes)))
}
