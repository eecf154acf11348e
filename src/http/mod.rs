//! The response that carried a body, and what it means to crawlers and browsers.

mod access;
mod body;
mod browser;
#[doc(hidden)]
pub mod capture;
mod coding;
mod container;
mod error;
mod head;
mod loss;
mod media_type;
mod message;
mod overrides;
mod saved;
mod scripts;
pub(crate) mod urls;

use std::net::IpAddr;

use jiff::Timestamp;

pub use access::{Access, Refusal};
pub(crate) use access::{MAX_REDIRECTS, is_challenge_page};
pub(crate) use body::chunk_size;
pub use browser::{Action, Browser};
#[doc(hidden)]
pub use container::Container;
pub use error::Error;
pub use head::{Fields, Head, Header};
pub(crate) use head::{MAX_HEAD_SIZE, number, take_line};
pub use loss::Loss;
pub(crate) use media_type::MediaType;
pub use message::Message;
pub use overrides::{Override, Overrides};
pub use scripts::{Script, Trigger};

/// What is known about the response that carried a body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Response {
    /// The status of the final response.
    pub status: u16,
    /// Its header fields, in order.
    pub headers: Vec<Header>,
    /// The lines of its head that are not fields.
    pub malformed: Vec<Vec<u8>>,
    /// Where the evidence comes from.
    pub provenance: Provenance,
    /// What the user set in it.
    pub overrides: Overrides,
    /// The URL that gave the final response, without credentials.
    pub url: Option<String>,
    /// When it was asked for, by the clock of whoever captured it.
    pub captured: Option<Timestamp>,
    /// The address of the server that gave it.
    pub address: Option<IpAddr>,
    /// The redirects that led to it, in order.
    pub redirects: Vec<Redirect>,
    /// The result of decoding `Content-Encoding`.
    pub decoding: Decoding,
    /// The body as it came, if decoding changed it.
    pub coded_body: Option<Vec<u8>>,
    /// What a second request got, which accepted no content coding.
    pub unnegotiated: Option<Unnegotiated>,
    /// What was lost in the transfer or in storage. [`cut`](Self::cut) adds what the head shows.
    pub loss: Option<Loss>,
    /// What other user agents were sent. Empty if that was not tested.
    pub variants: Vec<Variant>,
}

/// The result of decoding `Content-Encoding`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decoding {
    /// No coding was named, or there was no body.
    Identity,
    /// The body was decoded from this many bytes.
    Decoded(usize),
    /// The bytes are not in the coding named, and were left alone.
    NotEncoded,
    /// The stream stops early or is damaged. The body is what came out before that.
    Broken,
    /// The coding is none that crawlers know, and the bytes were left alone.
    Unknown,
}

/// Where the evidence comes from, which decides what can be concluded from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provenance {
    /// The user named a status or some fields; the others are unknown rather than missing.
    Described,
    /// Another program saved it, and may have decoded the body on the way.
    Saved,
    /// The same, from an archive: it was sent to that archive's crawler.
    Archived,
    /// We fetched it, now or for a [`capture`], so the bytes are those on the wire.
    Fetched,
}

/// A redirect that was followed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Redirect {
    /// The URL that was asked for. `curl -iL` does not record the first one.
    pub from: Option<String>,
    /// The status that it answered with.
    pub status: u16,
    /// Where it pointed: an absolute URL if that can be worked out, without credentials.
    pub to: String,
}

/// The answer to a request for the same URL that accepted no content coding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unnegotiated {
    /// Its status.
    pub status: u16,
    /// Its body, undecoded; `None` if that is the decoded body of the first.
    pub other_body: Option<Vec<u8>>,
}

/// The same URL, fetched under another name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variant {
    /// Whose `User-Agent` was sent, such as `Googlebot`.
    pub name: String,
    /// What came back, or why nothing did.
    pub outcome: Result<Message, String>,
}

impl Response {
    /// A response of which only the head is known.
    pub fn new(head: Head, provenance: Provenance) -> Self {
        let Head { status, fields: Fields { mut headers, malformed } } = head;
        let is_url = |header: &&mut Header| header.is("location") || header.is("content-location");
        for header in headers.iter_mut().filter(is_url) {
            if header.value.contains(&b'@') {
                header.value = urls::redact(&String::from_utf8_lossy(&header.value)).into_bytes();
            }
        }
        Self {
            status,
            headers,
            malformed,
            provenance,
            overrides: Overrides::default(),
            url: None,
            captured: None,
            address: None,
            redirects: Vec::new(),
            decoding: Decoding::Identity,
            coded_body: None,
            unnegotiated: None,
            loss: None,
            variants: Vec::new(),
        }
    }

    /// A response of which only what the user says is known.
    pub fn described(status: u16, fields: Fields) -> Self {
        let parts = fields.headers.iter().map(|header| {
            if header.is("content-type") { Override::ContentType } else { Override::Headers }
        });
        let parts = parts.chain(fields.malformed.iter().map(|_| Override::Headers));
        let overrides = parts.chain([Override::Status]).fold(Overrides::default(), Overrides::with);
        Self { overrides, ..Self::new(Head { status, fields }, Provenance::Described) }
    }

    /// The value of the last field with this name, in any case.
    pub fn header(&self, name: &str) -> Option<&[u8]> {
        head::last(&self.headers, name)
    }

    /// The items of a field that holds a comma-separated list, across all its lines.
    pub fn list<'a>(&'a self, name: &'a str) -> impl DoubleEndedIterator<Item = &'a [u8]> {
        head::list(&self.headers, name)
    }

    /// The URL that was first asked for, whose origin the rules govern.
    pub fn requested_url(&self) -> Option<&str> {
        self.redirects.first().map_or(&self.url, |redirect| &redirect.from).as_deref()
    }

    /// Whether the server sent a body that cannot be decoded as `Content-Encoding` says.
    pub fn is_mislabelled(&self) -> bool {
        match self.decoding {
            Decoding::Unknown => true,
            Decoding::NotEncoded => self.provenance == Provenance::Fetched,
            Decoding::Identity | Decoding::Decoded(_) | Decoding::Broken => false,
        }
    }

    /// Whether the status is 2xx. Any other body is a page about the status, not a robots.txt.
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }
}
