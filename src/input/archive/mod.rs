//! What the archive formats share: choosing the responses, and following their redirects.

pub(super) mod har;
mod members;
mod redirects;
mod source;
mod stream;
pub(super) mod wacz;
pub(super) mod warc;
mod zstd;

use std::ops::AddAssign;

use anyhow::Result;
use jiff::Timestamp;

use self::redirects::PendingRedirects;
use super::{Failure, Item, LoadedInput, Loader, Place, Sink};
use crate::http::capture::MAX_FOLLOWED;
use crate::http::{Head, Message, Provenance, Redirect, Response, urls};
use crate::{escape, words};

/// When an archive says that a response was captured.
#[derive(Default)]
enum Date {
    #[default]
    Missing,
    Known(Timestamp),
    Unreadable(String),
}

impl Date {
    fn parse(text: &str) -> Self {
        text.parse().map_or_else(|_| Self::Unreadable(text.to_owned()), Self::Known)
    }

    const fn time(&self) -> Option<Timestamp> {
        if let Self::Known(time) = self { Some(*time) } else { None }
    }

    fn hint(&self) -> Option<String> {
        let Self::Unreadable(text) = self else { return None };
        let text = escape::quoted(text);
        Some(format!("its date, {text}, is not like 2026-01-31T12:00:00Z, so it has no time"))
    }
}

/// An archive that is being read, and where its documents go.
pub(super) struct Archive<'a> {
    /// The file's path. Inside a WACZ file, the member's path follows it.
    name: String,
    max_size: usize,
    all_records: bool,
    takes_revisits: bool,
    pending: PendingRedirects,
    pub skipped: Skipped,
    sink: &'a mut Sink<'a>,
    /// Whether the sink wants no more.
    is_stopped: bool,
}

impl<'a> Archive<'a> {
    pub fn new(name: String, loader: &Loader, sink: &'a mut Sink<'a>) -> Self {
        let (max_size, all_records) = (loader.max_size(), loader.all_records);
        Self {
            name,
            max_size,
            all_records,
            takes_revisits: loader.revisits,
            pending: PendingRedirects::default(),
            skipped: Skipped::default(),
            sink,
            is_stopped: false,
        }
    }

    fn wants(&mut self, url: &str, date: &Date) -> bool {
        urls::is_http(url)
            && (self.all_records
                || urls::is_robots_txt(url)
                || self.pending.lead_to(url, date.time()))
    }

    /// The response for `url`, with the redirects that led to it from a robots.txt URL.
    fn response(&mut self, url: &str, date: &Date, head: Head) -> Response {
        let captured = date.time();
        let redirects = self.pending.take(url, captured);
        let started_at_robots_txt = !redirects.is_empty() || urls::is_robots_txt(url);
        let url = urls::redact(url);
        if redirects.is_empty() {
            self.pending.end_fetch_of(&url);
        }
        if started_at_robots_txt
            && redirects.len() < MAX_FOLLOWED
            && let Some(next) = Redirect::new(Some(&url), &head)
        {
            self.pending.insert(&redirects, next, captured);
        }
        Response {
            url: Some(url),
            captured,
            redirects,
            ..Response::new(head, Provenance::Archived)
        }
    }

    fn add(&mut self, place: Place, url: &str, date: &Date, message: Result<Message>) {
        match message {
            Ok(message) => self.send(Ok(LoadedInput {
                place: Some(place),
                hint: date.hint(),
                ..LoadedInput::served(urls::redact(url), message)
            })),
            Err(error) => self.fail(place.offset, url, &error),
        }
    }

    /// Reports a record that cannot be read, under its URL if that much is known.
    fn fail(&mut self, offset: u64, url: &str, error: &anyhow::Error) {
        let source = if url.is_empty() { self.name.clone() } else { urls::redact(url) };
        let place = Some(self.place(offset));
        self.send(Err(Failure { place, ..Failure::new(source, error) }));
    }

    /// Reports a fault of the current file that is in no one record.
    fn fail_as_a_whole(&mut self, error: &anyhow::Error) {
        self.send(Err(Failure::new(self.name.clone(), error)));
    }

    fn send(&mut self, item: Item) {
        self.is_stopped = self.is_stopped || (self.sink)(item).is_break();
    }

    fn place(&self, offset: u64) -> Place {
        Place { archive: self.name.clone(), offset, digest: None, is_revisit: false }
    }
}

/// The records of archives that gave no report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Skipped {
    /// The responses for other URLs, and those to `HEAD` and `OPTIONS` requests.
    pub responses: usize,
    /// The WARC `revisit` records, which refer to an earlier capture in place of a body.
    pub revisits: usize,
    /// The WARC `resource` records for a URL that counts. They hold a body without its response.
    pub resources: usize,
}

impl AddAssign for Skipped {
    fn add_assign(&mut self, other: Self) {
        self.responses += other.responses;
        self.revisits += other.revisits;
        self.resources += other.resources;
    }
}

impl Skipped {
    /// A sentence for each count that is not zero.
    pub fn notes(self) -> impl Iterator<Item = String> {
        let counts = [
            (self.responses, "response", "with no robots.txt; --all-records takes other URLs too"),
            (self.revisits, "`revisit` record", "with no body"),
            (self.resources, "`resource` record", "with no HTTP response"),
        ];
        let counts = counts.into_iter().filter(|&(count, ..)| count > 0);
        counts.map(|(count, noun, why)| format!("skipped {} {why}", words::count(count, noun)))
    }
}
