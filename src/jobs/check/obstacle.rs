//! Responses that do not say which rules crawlers have.

use url::Url;

use crate::http::{Loss, Provenance, Refusal, Response, urls};
use crate::parser::Profile;
use crate::policy::{Delivery, Failure, Gap};

/// Why a response does not say what a crawler would do about a URL.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    /// The answer may be meant for us alone.
    #[error("we were refused ({0}), and crawlers may see something else")]
    Refused(Refusal),
    /// It is a redirect, with this status, that was not followed.
    #[error("status {0} points elsewhere, so the rules are not in this response")]
    Elsewhere(u16),
    /// It is a web page that sends this client on to another URL.
    #[error(
        "the page refreshes to another URL, which {0} follows, so its rules are not in this response"
    )]
    Refresh(&'static str),
    /// It had a body, and the evidence has none of it.
    #[error("the body is missing from this response; `curl -I` saves none, and `curl -i` does")]
    NoBody,
    /// The evidence has only a part of the body.
    #[error("the body is incomplete: {0} [incomplete-body]")]
    Incomplete(Loss),
    /// The URL is on another site.
    #[error("{url} is outside {site}, the only origin that this file governs")]
    Foreign {
        /// The URL, without credentials.
        url: String,
        /// The origin of the file.
        site: String,
    },
}

impl Obstacle {
    /// The first obstacle to a verdict of `parser` on the URLs that are `asked` about. A refusal is
    /// none if the caller `trusts_status`.
    pub fn first(
        parser: &'static Profile,
        response: &Response,
        body: &[u8],
        asked: &[String],
        trusts_status: bool,
    ) -> Option<Self> {
        obstacles(parser, response, body, asked)
            .find(|it| !(trusts_status && matches!(it, Self::Refused(_))))
    }

    /// The obstacle, if the body is incomplete.
    pub fn incomplete(response: &Response, body: &[u8]) -> Option<Self> {
        let is_saved = matches!(response.provenance, Provenance::Saved | Provenance::Archived);
        Some(match response.cut()? {
            Loss::Short { received: 0, .. } if is_saved && body.is_empty() => Self::NoBody,
            loss => Self::Incomplete(loss),
        })
    }

    /// The obstacle, if one of the URLs that are `asked` about is on another site.
    pub fn foreign(response: &Response, asked: &[String]) -> Option<Self> {
        let origin = |url: &str| Url::parse(url).ok().map(|url| url.origin());
        let site = origin(response.requested_url()?)?;
        let url = asked.iter().find(|url| origin(url).is_some_and(|other| other != site))?;
        Some(Self::Foreign { url: urls::redact(url), site: site.ascii_serialization() })
    }
}

/// All that stands in the way of a verdict on the URLs that are `asked` about.
fn obstacles(
    parser: &'static Profile,
    response: &Response,
    body: &[u8],
    asked: &[String],
) -> impl Iterator<Item = Obstacle> {
    let refused = response.refusal(body).map(Obstacle::Refused);
    let delivery = Delivery::to(parser, body, Some(response));
    let elsewhere =
        (delivery.gap == Some(Gap::Elsewhere)).then_some(match delivery.circumstances.status {
            Some(status @ 300..400) => Obstacle::Elsewhere(status),
            _ => Obstacle::Refresh(parser.name),
        });
    let reads_body =
        delivery.is_read() || delivery.circumstances.failure == Some(Failure::Undecodable);
    // A broken stream that arrived whole is all there for a client that does not decode it.
    let has_all_bytes =
        delivery.other_bytes.is_some() && response.cut() == Some(Loss::BrokenStream);
    let needs_body = reads_body && !has_all_bytes;
    refused
        .into_iter()
        .chain(elsewhere)
        .chain(Obstacle::incomplete(response, body).filter(|_| needs_body))
        .chain(Obstacle::foreign(response, asked))
}
