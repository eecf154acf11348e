//! The logs of AWS Application and Classic Load Balancers.

use memchr::memchr;

use super::quoted::{next_field, unescape};
use super::{host_name, status_code, target_of, to_ascii};
use crate::http::urls::{split_authority, split_scheme};
use crate::jobs::replay::{Address, Entry, Time, UserAgent};

/// Parses `[type] time balancer client target 3×duration status status 2×size "request" ["agent"]`.
/// Only an Application Load Balancer writes the type.
pub fn parse(line: &[u8]) -> Option<Entry<'_>> {
    let (head, rest) = line.split_at(memchr(b'"', line)?);
    let head: Vec<_> = str::from_utf8(head).ok()?.split_ascii_whitespace().take(13).collect();
    let ([time, _, client, _, _, _, _, status, _, _, _]
    | [_, time, _, client, _, _, _, _, status, _, _, _]) = *head
    else {
        return None;
    };
    let (request, rest) = next_field(rest)?;
    let user_agent = match rest {
        b"" => UserAgent::NotLogged,
        _ => UserAgent::Logged(unescape(next_field(rest)?.0)),
    };
    // The request has a whole URL, made from the Host header and the listener's port.
    let url = to_ascii(unescape(target_of(request)));
    let parts = split_scheme(&url).and_then(|(_, rest)| split_authority(rest));
    let (authority, target) = parts.unwrap_or_default();
    // The port is always there, and an IPv6 address has no brackets.
    let address = client.rsplit_once(':').map_or(client, |(address, _)| address);
    Some(Entry {
        host: host_name(authority.as_bytes()).map(|host| host.into_owned().into()),
        address: Address::parse(address.trim_matches(['[', ']'])),
        time: Time::parse(time.as_bytes())?,
        target: target.to_owned().into(),
        may_omit_query: false,
        status: status_code(status.as_bytes()),
        user_agent,
    })
}
