//! What the client around a parser hands to it, given the response that we have.

use super::failure::{Failure, end_of_redirects};
use super::refresh::refreshes;
use super::{Circumstances, Verdict};
use crate::bytes::from;
use crate::decompress::{Codec, Ending, decompress};
use crate::http::{Access, Decoding, Provenance, Response};
use crate::limits::DEFAULT_MAX_SIZE;
use crate::parser::{Codings, Profile, Statuses};

/// What one parser gets from a response.
#[derive(Clone, Copy, Debug)]
pub struct Delivery<'r> {
    /// The parser, as the media type sets it up.
    pub parser: &'static Profile,
    /// What it parses in place of the body: compressed bytes, or the answer to another request.
    pub other_bytes: Option<&'r [u8]>,
    /// The status that its client ends with, and whether it gives up.
    pub circumstances: Circumstances,
    /// What the evidence does not show.
    pub gap: Option<Gap>,
}

/// What the evidence does not show about a client's fetch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// The client goes on to a response that we do not have, so there is no verdict.
    Elsewhere,
    /// The client cannot undo the coding. It is taken to get the body without one, as it does from
    /// a server that heeds `Accept-Encoding`.
    Negotiation,
    /// The body is not coded as its label says, and it is not known what the client then does. It
    /// is taken to ignore the label.
    Mislabelled,
}

impl<'r> Delivery<'r> {
    /// What `parser` gets. `body` is the decoded body of `response`.
    pub fn to(parser: &'static Profile, body: &[u8], response: Option<&'r Response>) -> Self {
        let circumstances = Circumstances { size: body.len(), ..Circumstances::default() };
        let mut delivery = Self { parser, other_bytes: None, circumstances, gap: None };
        if let Some(response) = response {
            delivery.parser = parser.for_media_type(response.header("content-type"));
            delivery.follow(response);
            if delivery.is_read() {
                delivery.decode(response);
            }
            if delivery.is_read() && parser.client.follows_refresh && refreshes(body, response) {
                delivery.gap = Some(Gap::Elsewhere);
            }
        }
        delivery
    }

    /// Whether the parser gets bytes to read.
    pub fn is_read(&self) -> bool {
        self.gap != Some(Gap::Elsewhere) && self.circumstances.blanket(self.parser).is_none()
    }

    /// What a report may quote rules from: `body`, or nothing if the parser gets other bytes, which
    /// were not searched for secrets.
    pub fn quotable<'b>(&self, body: &'b [u8]) -> &'b [u8] {
        if self.other_bytes.is_some() { &[] } else { body }
    }

    fn follow(&mut self, response: &Response) {
        let (status, failure) = end_of_redirects(&self.parser.client, response);
        (self.circumstances.status, self.circumstances.failure) = (Some(status), failure);
        let goes_on = response.next_url().is_some() || response.access() == Access::Elsewhere;
        let is_described = response.provenance == Provenance::Described;
        if failure.is_none() && (goes_on || status == 304 || (is_described && status / 100 == 3)) {
            self.gap = Some(Gap::Elsewhere);
        }
    }

    fn decode(&mut self, response: &'r Response) {
        if response.decoding == Decoding::Identity {
            return;
        }
        let codings = self.parser.client.codings;
        if let (Codings::None, Some(second)) = (codings, &response.unnegotiated) {
            self.circumstances.status = Some(second.status);
            self.gap = self.parser.client.follows(second.status).then_some(Gap::Elsewhere);
            self.other_bytes = second.other_body.as_deref().filter(|_| self.is_read());
            return;
        }
        let labels = labels(response);
        let count_last = |names: &[&str]| {
            let is_named =
                |label: &&&[u8]| names.iter().any(|it| label.eq_ignore_ascii_case(it.as_bytes()));
            labels.iter().rev().take_while(is_named).count()
        };
        let undone = match codings {
            Codings::Assumed => {
                self.gap = response.is_mislabelled().then_some(Gap::Mislabelled);
                return;
            }
            Codings::None => 0,
            Codings::Sole(names) => usize::from(labels.len() == 1 && count_last(names) == 1),
            Codings::Last(names) => count_last(names),
        };
        // We ask for what the clients that decode ask for, and no server negotiates a list.
        let gets_the_same = codings != Codings::None
            && (response.provenance == Provenance::Fetched || labels.len() > 1);
        let minds_junk = matches!(codings, Codings::Sole(_));
        match (undone, response.coded_body.as_deref()) {
            (0, Some(coded)) if gets_the_same => self.other_bytes = Some(coded),
            (0, Some(_)) => self.gap = Some(Gap::Negotiation),
            (0, None) => {}
            (1, Some(coded)) if !(minds_junk && has_junk(coded)) => {}
            // The program that saved the response decoded it, and kept the label.
            (1, None) if !response.is_mislabelled() => {}
            _ => self.circumstances.failure = Some(Failure::Undecodable),
        }
    }
}

/// The items of `Content-Encoding`. To these clients, an empty one is an unknown coding.
fn labels(response: &Response) -> Vec<&[u8]> {
    let fields = response.headers.iter().filter(|header| header.is("content-encoding"));
    fields.flat_map(|it| it.value.split(|&byte| byte == b',')).map(<[u8]>::trim_ascii).collect()
}

/// Whether `coded` is gzip, followed by what Node.js takes for a bad header.
fn has_junk(coded: &[u8]) -> bool {
    let stream = decompress(Codec::Gzip, coded, DEFAULT_MAX_SIZE);
    stream.ending == Ending::Complete && matches!(from(coded, stream.consumed), [1..=255, _, ..])
}

impl Statuses {
    /// The verdict on every URL that a final `status` leads to; `None` if the rules are read.
    pub(crate) const fn verdict(self, status: u16) -> Option<Verdict> {
        match (self, status) {
            (Self::Ignored, _) | (Self::Wget, 300) | (_, 200..=299) => None,
            (Self::Urllib, ..=399 | 401 | 403 | 500..)
            | (Self::Google, 429 | 500..)
            | (Self::Rfc9309, 500..) => Some(Verdict::Disallow),
            _ => Some(Verdict::Allow),
        }
    }
}
