//! What ties a report to its evidence.

use std::fmt;
use std::net::IpAddr;

use serde::Serialize;

use super::Document;
use crate::digest::sha256;
use crate::http::Response;

/// The version of this program, which every report names.
pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Which bytes a report is about, and when and from where they came.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Stamp {
    pub sha256: String,
    /// In RFC 3339 form, in UTC.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub captured: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address: Option<IpAddr>,
}

impl Stamp {
    pub fn new(body: &[u8], response: Option<&Response>) -> Self {
        Self {
            sha256: sha256(body),
            captured: response.and_then(|it| it.captured).map(|time| time.to_string()),
            address: response.and_then(|it| it.address),
        }
    }

    /// `captured TIME from ADDRESS`, as far as either is known.
    pub fn capture(&self) -> Option<String> {
        match (&self.captured, self.address) {
            (Some(time), Some(address)) => Some(format!("captured {time} from {address}")),
            (Some(time), None) => Some(format!("captured {time}")),
            (None, Some(address)) => Some(format!("captured from {address}")),
            (None, None) => None,
        }
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SHA-256 {}", self.sha256)?;
        self.capture().map_or(Ok(()), |capture| write!(f, " · {capture}"))
    }
}

impl Document<'_> {
    pub(crate) fn stamp(&self) -> Stamp {
        Stamp::new(self.unmasked_body(), self.response)
    }
}
