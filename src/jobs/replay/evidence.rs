//! What a check of a client's identity can find.

use std::fmt;
use std::net::IpAddr;

use crate::escape;
use crate::policy::crawlers::{Crawler, Obedience};

/// Whether a client is who it says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Identity {
    /// The address is the operator's.
    Verified,
    /// It is not.
    Impostor,
    /// It is not known.
    Unchecked,
}

impl Identity {
    /// `verified`, `impostor` or `unchecked`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Verified => "verified",
            Self::Impostor => "impostor",
            Self::Unchecked => "unchecked",
        }
    }
}

/// What a check of one client found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// The operator's list has the address.
    Listed,
    /// Its name is the operator's, and resolves to it.
    Confirmed(String),
    /// The list does not have it.
    Unlisted,
    /// DNS says that it has no name.
    Nameless,
    /// Its name is someone else's.
    Foreign(String),
    /// Its name is the operator's, but does not resolve to it.
    Forged(String),
    /// DNS gave no answer.
    LookupFailed,
    /// The operator does not name all its addresses, or shares this one with its customers.
    Inconclusive,
    /// The operator documents no names, and no list was given.
    NoMethod,
    /// The address is private, or a known proxy's.
    Proxy,
    /// The log has no single address.
    NoAddress,
}

impl Evidence {
    /// The identity that this evidence shows.
    pub const fn identity(&self) -> Identity {
        match self {
            Self::Listed | Self::Confirmed(_) => Identity::Verified,
            Self::Unlisted | Self::Nameless | Self::Foreign(_) | Self::Forged(_) => {
                Identity::Impostor
            }
            _ => Identity::Unchecked,
        }
    }

    /// Turns a failed check into `Inconclusive` where the operator's DNS names are incomplete.
    pub(super) fn allowing_for_operator(self, crawler: &Crawler, address: IpAddr) -> Self {
        let is_doubtful = match (&self, crawler.operator) {
            // Some of Google's fetchers run beside its customers' apps.
            (Self::Foreign(name), "Google") => {
                crawler.obedience == Obedience::Ignores
                    && name.ends_with(".gae.googleusercontent.com")
            }
            // Amazon now publishes lists instead, and Common Crawl names only its IPv4 addresses.
            (Self::Nameless | Self::Foreign(_), "Amazon") => true,
            (Self::Nameless | Self::Foreign(_), "Common Crawl") => address.is_ipv6(),
            _ => false,
        };
        if is_doubtful { Self::Inconclusive } else { self }
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Listed => f.write_str("in the list of ranges"),
            Self::Confirmed(name) => write!(f, "{} resolves to it", escape::text(name)),
            Self::Unlisted => f.write_str("not in the list of ranges"),
            Self::Nameless => f.write_str("it has no reverse DNS name"),
            Self::Foreign(name) => write!(f, "{} is not the operator's", escape::text(name)),
            Self::Forged(name) => write!(f, "{} does not resolve to it", escape::text(name)),
            Self::LookupFailed => f.write_str("the DNS lookup failed"),
            Self::Inconclusive => f.write_str("DNS does not settle it; give --ranges"),
            Self::NoMethod => f.write_str("no DNS names are known for this crawler; give --ranges"),
            Self::Proxy => f.write_str("the address is private, or a proxy's"),
            Self::NoAddress => f.write_str("the log gives no single address"),
        }
    }
}
