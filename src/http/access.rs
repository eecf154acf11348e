//! What the status and the redirects tell a crawler, before it reads a byte of the body.

use std::fmt;

use memchr::memmem;

use super::{Provenance, Response, head, urls};

/// The redirects that a crawler must follow (RFC 9309 §2.3.1.2). Google follows no more.
pub const MAX_REDIRECTS: usize = 5;

/// The result of asking for a robots.txt (RFC 9309 §2.3.1).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// The rules in the body apply.
    Success,
    /// There is no file, so everything is allowed.
    Unavailable,
    /// The server failed, so nothing is allowed for the time being.
    Unreachable,
    /// The file is somewhere that the evidence does not reach: behind a redirect that was not
    /// followed, or in a cache (304).
    Elsewhere,
}

/// An answer that may be meant for us alone, so that it says nothing of what crawlers get.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// 401, 403 or 429.
    Status(u16),
    /// A page that tests for a browser, whatever its status.
    Challenge,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Status(status) => write!(f, "status {status}"),
            Self::Challenge => f.write_str("a challenge page"),
        }
    }
}

/// The statuses with which a server turns a client away.
const REFUSALS: [u16; 3] = [401, 403, 429];

/// Fields that firewalls add to a challenge, and to nothing else.
const CHALLENGE_FIELDS: [&str; 3] = ["cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated"];

/// How much of a page is searched for the strings that identify a challenge.
const CHALLENGE_SIZE: usize = 64 << 10;

/// Strings in challenge pages that the same vendors' scripts on ordinary pages do not have.
const CHALLENGE_MARKS: [&str; 9] = [
    "_cf_chl_opt",
    "<title>Just a moment...</title>",
    "cf-browser-verification",
    "Checking your browser before accessing",
    "Incapsula incident ID",
    "captcha-delivery.com",
    "px-captcha",
    "/.well-known/sgcaptcha",
    "anubis_challenge",
];

/// Whether the body is the page of a well-known bot challenge.
pub(crate) fn is_challenge_page(body: &[u8]) -> bool {
    let body = body.get(..CHALLENGE_SIZE).unwrap_or(body);
    body.trim_ascii_start().starts_with(b"<")
        && CHALLENGE_MARKS.iter().any(|mark| memmem::find(body, mark.as_bytes()).is_some())
}

impl Response {
    /// The result as Google takes it. That follows the RFC, except for 429, which the RFC
    /// leaves among the 4xx and Google counts as a server error.
    pub fn access(&self) -> Access {
        match self.status {
            _ if self.redirects.len() > MAX_REDIRECTS => Access::Unavailable,
            200..300 => Access::Success,
            304 => Access::Elsewhere,
            300..400 if self.may_lead_to_a_file() => Access::Elsewhere,
            300..=428 | 430..=499 => Access::Unavailable,
            _ => Access::Unreachable,
        }
    }

    /// Whether a crawler could get further along this redirect than the evidence does.
    fn may_lead_to_a_file(&self) -> bool {
        match self.provenance {
            Provenance::Described => true,
            Provenance::Fetched => false,
            Provenance::Saved | Provenance::Archived => {
                self.location().is_some() && self.redirects.len() < MAX_REDIRECTS && !self.is_loop()
            }
        }
    }

    /// Where the final response redirects to, if it does.
    pub fn next_url(&self) -> Option<String> {
        Some(urls::target(self.url.as_deref(), self.location()?))
    }

    fn location(&self) -> Option<&[u8]> {
        head::redirect(self.status, &self.headers)
    }

    /// Whether the final response redirects to a URL that has been asked for already.
    pub fn is_loop(&self) -> bool {
        let mut asked = self.redirects.iter().map(|hop| &hop.from).chain([&self.url]).flatten();
        self.next_url().is_some_and(|next| asked.any(|url| *url == next))
    }

    /// Whether an archive's crawler was turned away, which says little of what Google gets.
    pub(crate) fn is_refusal_of_another_client(&self) -> bool {
        self.provenance == Provenance::Archived && REFUSALS.contains(&self.status)
    }

    /// Whether the response does not show what crawlers get: the rules are elsewhere, or the answer
    /// may have been meant for one client alone.
    pub(crate) fn is_inconclusive(&self, body: &[u8]) -> bool {
        self.access() == Access::Elsewhere
            || self.refusal(body).is_some()
            || self.is_refusal_of_another_client()
    }

    /// Whether our own fetch was turned away.
    pub fn refusal(&self, body: &[u8]) -> Option<Refusal> {
        if self.provenance != Provenance::Fetched {
            return None;
        }
        if is_challenge_page(body)
            || CHALLENGE_FIELDS.iter().any(|name| self.header(name).is_some())
        {
            return Some(Refusal::Challenge);
        }
        REFUSALS.contains(&self.status).then_some(Refusal::Status(self.status))
    }
}
