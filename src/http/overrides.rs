//! What the user has put in place of the evidence. Every report names it.

use std::fmt;

use serde::{Serialize, Serializer};

use super::{Decoding, Header, Provenance, Response, urls};
use crate::words;

/// A part of the evidence that the user set, and that no server was seen to send.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Override {
    /// The body was edited.
    Body,
    /// The status.
    Status,
    /// The `Content-Type` field.
    ContentType,
    /// Other header fields.
    Headers,
    /// The URL of the file.
    Url,
}

impl Override {
    const ALL: [Self; 5] = [Self::Body, Self::Status, Self::ContentType, Self::Headers, Self::Url];

    /// Its name in JSON, SARIF and CSV.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Body => "body",
            Self::Status => "status",
            Self::ContentType => "content-type",
            Self::Headers => "headers",
            Self::Url => "url",
        }
    }

    const fn noun(self) -> &'static str {
        match self {
            Self::ContentType => "Content-Type",
            Self::Url => "URL",
            _ => self.name(),
        }
    }
}

/// A set of [`Override`]s. It serialises as a list of their names, and displays as a clause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overrides([bool; Override::ALL.len()]);

impl Overrides {
    /// The set with `part` in it.
    pub const fn with(mut self, part: Override) -> Self {
        self.0[part as usize] = true;
        self
    }

    /// Whether the user set `part`.
    pub const fn contains(&self, part: Override) -> bool {
        self.0[part as usize]
    }

    /// Whether all the evidence is as it was observed.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The parts that the user set.
    pub fn iter(self) -> impl Iterator<Item = Override> {
        Override::ALL.into_iter().filter(move |&part| self.contains(part))
    }

    /// What a report says about them, unless there are none.
    pub fn sentence(self) -> Option<String> {
        (!self.is_empty()).then(|| format!("Not as observed: {self}."))
    }
}

impl fmt::Display for Overrides {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let set = words::list(self.iter().filter(|&it| it != Override::Body).map(Override::noun));
        match (self.contains(Override::Body), set.is_empty()) {
            (false, true) => Ok(()),
            (false, false) => write!(f, "the user set the {set}"),
            (true, true) => write!(f, "the user edited the body"),
            (true, false) => write!(f, "the user edited the body and set the {set}"),
        }
    }
}

impl Serialize for Overrides {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(Override::name))
    }
}

impl Response {
    /// Makes it carry a body that the user has edited.
    pub fn override_body(&mut self) {
        // What happened in transit was about the old body.
        (self.loss, self.decoding) = (None, Decoding::Identity);
        self.headers.retain(|it| !it.is("content-length") && !it.is("content-encoding"));
        self.mark(Override::Body);
    }

    /// Replaces the status with the user's.
    ///
    /// ```
    /// use robotscope::http::Message;
    ///
    /// let Message { mut response, body } = Message::from_saved(b"HTTP/2 200\r\n\r\n", 1024)?;
    /// response.override_status(503);
    /// let report = robotscope::analyze(&body, Some(&response));
    /// assert_eq!(report.document.overrides().to_string(), "the user set the status");
    /// # Ok::<(), robotscope::http::Error>(())
    /// ```
    pub fn override_status(&mut self, status: u16) {
        // A 403 that the user asks about is not one that was meant for us alone.
        (self.status, self.provenance) = (status, Provenance::Described);
        self.mark(Override::Status);
    }

    /// Replaces the `Content-Type` with the user's.
    pub fn override_content_type(&mut self, value: &str) {
        self.headers.retain(|header| !header.is("content-type"));
        self.headers.push(Header::new("Content-Type", value));
        self.mark(Override::ContentType);
    }

    /// Replaces the URL with the user's, and forgets the redirects that led to the old one.
    pub fn override_url(&mut self, url: &str) {
        self.url = Some(urls::redact(url));
        self.redirects.clear();
        self.mark(Override::Url);
    }

    /// No server sent the result, so it has no time or address, and no variants to compare with.
    fn mark(&mut self, part: Override) {
        self.overrides = self.overrides.with(part);
        (self.captured, self.address) = (None, None);
        self.variants.clear();
    }

    /// A clause that gives the status. It names the server only if the server sent it.
    pub(crate) fn status_clause(&self) -> String {
        let status = self.status;
        if self.overrides.contains(Override::Status) {
            format!("the status is set to {status}")
        } else {
            format!("the server answered {status}")
        }
    }
}
