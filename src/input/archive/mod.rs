//! What the archive formats share: choosing the responses, and following their redirects.

pub(super) mod har;
mod redirects;
mod stream;
pub(super) mod warc;

use std::ops::{AddAssign, ControlFlow};

use anyhow::Result;

use self::redirects::PendingRedirects;
use super::{Failure, LoadedInput, Loader, Place, Sink};
use crate::http::{Head, MAX_REDIRECTS, Message, Provenance, Redirect, Response, urls};
use crate::words;

/// An archive that is being read, and where its documents go.
pub(super) struct Archive<'a> {
    name: &'a str,
    max_size: usize,
    all_records: bool,
    takes_revisits: bool,
    pending: PendingRedirects,
    pub skipped: Skipped,
    sink: &'a mut Sink<'a>,
}

impl<'a> Archive<'a> {
    pub fn new(name: &'a str, loader: &Loader, sink: &'a mut Sink<'a>) -> Self {
        let (max_size, all_records) = (loader.max_size(), loader.all_records);
        Self {
            name,
            max_size,
            all_records,
            takes_revisits: loader.revisits,
            pending: PendingRedirects::default(),
            skipped: Skipped::default(),
            sink,
        }
    }

    fn wants(&self, url: &str) -> bool {
        urls::is_http(url)
            && (self.all_records || urls::is_robots_txt(url) || self.pending.lead_to(url))
    }

    /// The response for `url`, with the redirects that led to it from a robots.txt URL.
    fn response(&mut self, url: &str, head: Head) -> Response {
        let redirects = self.pending.take(url);
        let started_at_robots_txt = !redirects.is_empty() || urls::is_robots_txt(url);
        let url = urls::redact(url);
        if started_at_robots_txt
            && redirects.len() <= 2 * MAX_REDIRECTS
            && let Some(next) = Redirect::new(Some(&url), &head)
        {
            self.pending.insert(&redirects, next);
        }
        Response { url: Some(url), redirects, ..Response::new(head, Provenance::Archived) }
    }

    fn add(&mut self, place: Place, url: &str, message: Result<Message>) -> ControlFlow<()> {
        match message {
            Ok(message) => (self.sink)(Ok(LoadedInput {
                place: Some(place),
                ..LoadedInput::served(urls::redact(url), message)
            })),
            Err(error) => self.fail(place.offset, url, &error),
        }
    }

    /// Reports a record that cannot be read, under its URL if that much is known.
    fn fail(&mut self, offset: u64, url: &str, error: &anyhow::Error) -> ControlFlow<()> {
        let source = if url.is_empty() { self.name.to_owned() } else { urls::redact(url) };
        let place = Some(self.place(offset));
        (self.sink)(Err(Failure { place, ..Failure::new(source, error) }))
    }

    fn place(&self, offset: u64) -> Place {
        Place { archive: self.name.to_owned(), offset, digest: None, is_revisit: false }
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
