//! The evidence of a fetch, and the file in which `--save` keeps it.
//!
//! A live report is made from a [`Capture`] too, so a saved one gives the same findings. The file
//! starts with a line that no server can produce and counts the bytes of every response, so a
//! body can never be mistaken for another response. `docs/inputs.md` describes the format.

use std::net::IpAddr;

use url::Url;

use super::head::{self, take_line};
use super::{
    Error, Fields, Head, Loss, Message, Provenance, Redirect, Response, Unnegotiated, Variant,
    number, urls,
};

/// How a saved capture starts; the version follows.
const MARKER: &str = "robotscope-capture/";
const VERSION: u32 = 1;

/// Far more than `--cloaking` makes, and few enough to keep a forged file cheap.
const MAX_EXCHANGES: usize = 256;

/// The most redirects that a fetch follows: as many as Scrapy and Wget, which follow the most.
pub(crate) const MAX_FOLLOWED: usize = 20;

/// Where the fetches of release 0.1.0 stopped, whose captures are whole all the same.
const FORMER_MAX_FOLLOWED: usize = 10;

/// The [variant](Exchange::variant) that repeats the last request, and accepts no content coding.
pub const UNNEGOTIATED: &str = "Accept-Encoding: identity";

/// Every request of a fetch: the main one and its redirects, then the same for each variant.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Capture {
    /// The requests, in the order in which they were made.
    pub exchanges: Vec<Exchange>,
}

/// One request and its answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exchange {
    /// The URL, without credentials.
    pub url: String,
    /// When the request was made, in RFC 3339 form.
    pub time: String,
    /// The server that answered. It is not known behind a proxy.
    pub address: Option<IpAddr>,
    /// The `User-Agent` that was sent.
    pub user_agent: String,
    /// The crawler or browser that was imitated to test for cloaking, or [`UNNEGOTIATED`]; `None`
    /// in the main fetch.
    pub variant: Option<String>,
    /// The head as it was sent and the body without its chunk framing, or why there is none.
    pub answer: Result<Vec<u8>, String>,
    /// Why the body in `answer` ends early, if it does.
    pub interruption: Option<String>,
}

/// Whether the file is a saved capture, of any version.
pub fn is_capture(file: &[u8]) -> bool {
    file.starts_with(MARKER.as_bytes())
}

impl Capture {
    /// The URL that was first asked for.
    pub fn url(&self) -> &str {
        self.exchanges.first().map_or("", |first| &first.url)
    }

    /// The contents of the file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = format!("{MARKER}{VERSION}\r\n\r\n").into_bytes();
        for exchange in &self.exchanges {
            let answer = exchange.answer.as_deref().unwrap_or_default();
            let address = exchange.address.map(|address| address.to_string());
            let fields = [
                ("URL", Some(&exchange.url)),
                ("Time", Some(&exchange.time)),
                ("Address", address.as_ref()),
                ("User-Agent", Some(&exchange.user_agent)),
                ("Variant", exchange.variant.as_ref()),
                ("Error", exchange.answer.as_ref().err()),
                ("Incomplete", exchange.interruption.as_ref()),
                ("Length", Some(&answer.len().to_string())),
            ];
            for (name, value) in fields {
                if let Some(value) = value {
                    file.extend(format!("{name}: {}\r\n", crate::escape::text(value)).bytes());
                }
            }
            file.extend([b"\r\n", answer, b"\r\n\r\n"].concat());
        }
        file
    }

    /// Reads what [`Capture::to_bytes`] wrote. Fields that it does not know are skipped.
    pub fn parse(file: &[u8]) -> Result<Self, Error> {
        let mut rest = file;
        match take_line(&mut rest).strip_prefix(MARKER.as_bytes()).and_then(number) {
            Some(VERSION) => {}
            Some(_) => return Err(Error::NewerCapture),
            None => return Err(Error::DamagedCapture(0)),
        }
        let mut exchanges = Vec::new();
        while let start @ [_, ..] = rest.trim_ascii_start() {
            let (exchange, after) = Exchange::parse(start)
                .filter(|_| exchanges.len() < MAX_EXCHANGES)
                .ok_or(Error::DamagedCapture(file.len() - start.len()))?;
            exchanges.push(exchange);
            rest = after;
        }
        Ok(Self { exchanges })
    }

    /// The final response of the main fetch, with its redirects and variants.
    pub fn to_message(&self, max_size: usize) -> Result<Message, Error> {
        let mut fetches = self.exchanges.chunk_by(|a, b| a.variant == b.variant);
        let mut message = follow(fetches.next().unwrap_or_default(), max_size)?;
        // All variants together may take another `max_size` bytes.
        let mut room = max_size;
        for fetch in fetches {
            let Some(last) = fetch.last() else { continue };
            if last.variant.as_deref() == Some(UNNEGOTIATED) {
                message.response.unnegotiated = last.unnegotiated(&message.body);
                continue;
            }
            let outcome = match &last.answer {
                Ok(_) => follow(fetch, room).map_err(|error| error.to_string()),
                Err(error) => Err(error.clone()),
            };
            room = room.saturating_sub(outcome.as_ref().map_or(0, |other| other.body.len()));
            let name = last.variant.clone().unwrap_or_default();
            message.response.variants.push(Variant { name, outcome });
        }
        Ok(message)
    }
}

/// Where a fetch goes after these exchanges. It does not go round a loop.
pub fn next_url(fetch: &[Exchange]) -> Option<Url> {
    let last = fetch.last().filter(|_| fetch.len() <= MAX_FOLLOWED)?;
    let next = urls::resolve(Some(&last.url), last.response()?.0.redirect()?)?;
    let is_new = fetch.iter().all(|exchange| exchange.url != next.as_str());
    (is_new && urls::is_http(next.as_str())).then_some(next)
}

/// The URL to ask again, accepting no content coding, if the fetch ended in a coded body. Only that
/// shows what the clients get that cannot decode one.
pub fn url_to_repeat(fetch: &[Exchange]) -> Option<Url> {
    let last = fetch.last()?;
    let (Head { status, fields }, body) = last.response()?;
    let mut codings = head::list(&fields.headers, "content-encoding");
    let is_coded = codings.any(|name| !name.eq_ignore_ascii_case(b"identity"));
    (is_coded && status / 100 == 2 && !body.is_empty()).then(|| last.url.parse().ok()).flatten()
}

fn follow(fetch: &[Exchange], max_size: usize) -> Result<Message, Error> {
    if next_url(fetch).is_some() && fetch.len() != FORMER_MAX_FOLLOWED + 1 {
        return Err(Error::UnfinishedCapture);
    }
    let (last, hops) = fetch.split_last().ok_or(Error::NoHead)?;
    let (head, body) = last.response().ok_or(Error::NoHead)?;
    let redirect = |hop: &Exchange| Redirect::new(Some(&hop.url), &hop.response()?.0);
    let response = Response {
        url: Some(last.url.clone()),
        captured: last.time.parse().ok(),
        address: last.address,
        redirects: hops.iter().filter_map(redirect).collect(),
        loss: last.interruption.clone().map(Loss::Interrupted),
        ..Response::new(head, Provenance::Fetched)
    };
    Message::new(response, body.to_vec(), max_size)
}

impl Exchange {
    /// The head and the undecoded body.
    pub fn response(&self) -> Option<(Head, &[u8])> {
        Head::parse(self.answer.as_ref().ok()?)
    }

    /// `None` if it was cut, or turned away for coming so soon after the first request.
    fn unnegotiated(&self, decoded: &[u8]) -> Option<Unnegotiated> {
        let (Head { status, .. }, body) =
            self.response().filter(|_| self.interruption.is_none())?;
        (status != 429)
            .then(|| Unnegotiated { status, other_body: (body != decoded).then(|| body.to_vec()) })
    }

    fn parse(bytes: &[u8]) -> Option<(Self, &[u8])> {
        let (fields, rest) = Fields::parse(bytes)?;
        let text = |name| fields.get(name).map(|value| String::from_utf8_lossy(value).into_owned());
        let (answer, rest, interruption) =
            match rest.split_at_checked(number(fields.get("length")?)?) {
                Some((answer, rest)) => (answer, rest, text("incomplete")),
                None if fields.get("variant").is_none() && stops_in_body(bytes, rest) => {
                    (rest, &[][..], Some("the saved fetch is cut short".to_owned()))
                }
                None => return None,
            };
        let exchange = Self {
            url: urls::redact(&text("url")?),
            time: text("time")?,
            address: text("address").and_then(|address| urls::address_of(&address)),
            user_agent: text("user-agent")?,
            variant: text("variant"),
            answer: text("error").map_or_else(|| Ok(answer.to_vec()), Err),
            interruption,
        };
        Some((exchange, rest))
    }
}

/// Whether a `record` that is too short has the whole head of its `answer`. One whose line ends
/// were changed is too short as well, but is no part of what was sent.
fn stops_in_body(record: &[u8], answer: &[u8]) -> bool {
    record.strip_suffix(answer).is_some_and(|fields| fields.ends_with(b"\r\n\r\n"))
        && Head::parse(answer).is_some_and(|(_, body)| head::is_ended(answer, body))
}
