//! What ties a report to its evidence.

use std::fmt;
use std::net::IpAddr;

use serde::Serialize;

use super::Document;
use crate::digest::sha256;
use crate::http::{Override, Overrides, Response};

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
    #[serde(skip_serializing_if = "Overrides::is_empty")]
    pub overrides: Overrides,
}

impl Stamp {
    pub fn new(body: &[u8], response: Option<&Response>) -> Self {
        Self {
            sha256: sha256(body),
            captured: response.and_then(|it| it.captured).map(|time| time.to_string()),
            address: response.and_then(|it| it.address),
            overrides: response.map(|it| it.overrides).unwrap_or_default(),
        }
    }

    /// `captured TIME from ADDRESS`, as far as either is known, or else what the user set.
    pub fn remark(&self) -> Option<String> {
        match (&self.captured, self.address) {
            (Some(time), Some(address)) => Some(format!("captured {time} from {address}")),
            (Some(time), None) => Some(format!("captured {time}")),
            (None, Some(address)) => Some(format!("captured from {address}")),
            (None, None) => (!self.overrides.is_empty()).then(|| self.overrides.to_string()),
        }
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SHA-256 {}", self.sha256)?;
        self.remark().map_or(Ok(()), |remark| write!(f, " · {remark}"))
    }
}

impl Document<'_> {
    /// What the user set in the body and in its response.
    pub fn overrides(&self) -> Overrides {
        let of_response = self.response.map(|it| it.overrides).unwrap_or_default();
        if self.is_edited { of_response.with(Override::Body) } else { of_response }
    }

    pub(crate) fn stamp(&self) -> Stamp {
        Stamp { overrides: self.overrides(), ..Stamp::new(self.unmasked_body(), self.response) }
    }
}
