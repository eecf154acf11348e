//! One request, whatever the format of its log.

use std::borrow::Cow;
use std::fmt;
use std::net::{IpAddr, SocketAddr};

use super::Time;

/// A request, as the log has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry<'l> {
    /// The virtual host without its port, if the line names one.
    pub host: Option<Cow<'l, str>>,
    /// Where the request came from.
    pub address: Address,
    /// When it came.
    pub time: Time,
    /// What it asked for, in ASCII. This need not be a URL: scanners send anything.
    pub target: Cow<'l, str>,
    /// Whether `target` comes from a field that may hold only the path.
    pub may_omit_query: bool,
    /// How the server answered, if the log says.
    pub status: Option<u16>,
    /// Its `User-Agent`.
    pub user_agent: UserAgent<'l>,
}

/// What a line says about the `User-Agent` header.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum UserAgent<'l> {
    /// Its value. Empty or `-` if the client sent none.
    Logged(Cow<'l, [u8]>),
    /// A bare word in its usual place. That may be another field, such as a cache's `HIT`.
    Assumed(Cow<'l, [u8]>),
    /// The line has no field for it.
    NotLogged,
    /// The line does not show which of its fields it is.
    Ambiguous,
}

/// The content of the address field.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Address {
    /// An address. One that is IPv4 inside IPv6 is held as IPv4.
    Ip(IpAddr),
    /// A host name, or a list of forwarded addresses. A client can choose either.
    Name(Box<str>),
}

impl Entry<'_> {
    pub(super) fn into_owned(self) -> Entry<'static> {
        Entry {
            host: self.host.map(|host| host.into_owned().into()),
            address: self.address,
            time: self.time,
            target: self.target.into_owned().into(),
            may_omit_query: self.may_omit_query,
            status: self.status,
            user_agent: match self.user_agent {
                UserAgent::Logged(value) => UserAgent::Logged(value.into_owned().into()),
                UserAgent::Assumed(value) => UserAgent::Assumed(value.into_owned().into()),
                UserAgent::NotLogged => UserAgent::NotLogged,
                UserAgent::Ambiguous => UserAgent::Ambiguous,
            },
        }
    }
}

impl UserAgent<'_> {
    /// The header, or nothing if it is not known.
    pub fn as_bytes(&self) -> &[u8] {
        match self {
            Self::Logged(value) | Self::Assumed(value) => value,
            Self::NotLogged | Self::Ambiguous => b"",
        }
    }
}

impl Address {
    pub(super) fn parse(field: &str) -> Self {
        let with_port = || field.parse().ok().map(|socket: SocketAddr| socket.ip());
        let ip = field.parse().ok().or_else(with_port);
        ip.map_or_else(|| Self::Name(field.into()), |ip| Self::Ip(ip.to_canonical()))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ip(ip) => ip.fmt(f),
            Self::Name(name) => name.fmt(f),
        }
    }
}
