//! Whether an address belongs to the operator whose name it uses.

use std::net::IpAddr;

use ipnet::IpNet;
use serde_json::Value;

use super::{Address, Agent, Client, Evidence, Identity};
use crate::escape;
use crate::http::urls::is_internal_address;
use crate::policy::crawlers::Crawler;

/// A list of address ranges.
#[derive(Clone, Debug, Default)]
pub struct Ranges(Vec<IpNet>);

/// Why a list of ranges cannot be used. With a range missing, honest crawlers would be impostors.
#[derive(Debug, thiserror::Error)]
pub enum RangesError {
    /// It starts like JSON, and is not.
    #[error("it is not valid JSON")]
    Json(#[from] serde_json::Error),
    /// This entry is no range.
    #[error("{} is not an address or a range such as 192.0.2.0/24", escape::quoted(.0))]
    Entry(String),
    /// It has no entries.
    #[error("it lists no address ranges")]
    Empty,
}

impl Ranges {
    /// Reads an operator's JSON, or a range on each line.
    pub fn parse(text: &str) -> Result<Self, RangesError> {
        let mut ranges = Self::default();
        if text.trim_start().starts_with(['{', '[']) {
            ranges.collect("", &serde_json::from_str(text)?)?;
        } else {
            let lines = text.lines().filter_map(|line| line.split('#').next());
            lines.flat_map(str::split_whitespace).try_for_each(|entry| ranges.add(entry))?;
        }
        if ranges.0.is_empty() { Err(RangesError::Empty) } else { Ok(ranges) }
    }

    /// Collects ranges at any depth, since layouts differ. The JSON parser bounds the depth.
    fn collect(&mut self, key: &str, value: &Value) -> Result<(), RangesError> {
        match value {
            Value::Object(fields) => fields.iter().try_for_each(|(key, it)| self.collect(key, it)),
            Value::Array(items) => items.iter().try_for_each(|item| self.collect(key, item)),
            Value::String(entry) if !entry.is_empty() => {
                let must_be_one = key.to_ascii_lowercase().contains("prefix");
                self.add(entry.trim())
                    .or_else(|error| if must_be_one { Err(error) } else { Ok(()) })
            }
            _ => Ok(()),
        }
    }

    fn add(&mut self, entry: &str) -> Result<(), RangesError> {
        let range = entry.parse().or_else(|_| entry.parse::<IpAddr>().map(IpNet::from));
        self.0.push(range.map_err(|_| RangesError::Entry(entry.to_owned()))?);
        Ok(())
    }

    fn contains(&self, address: IpAddr) -> bool {
        self.0.iter().any(|range| range.contains(&address))
    }
}

/// An address, and the domains under which its name should be.
pub type Claim = (IpAddr, &'static [&'static str]);

/// What identities are checked against.
#[derive(Clone, Debug, Default)]
pub struct Verifier {
    /// Lists by crawler. That of a known crawler also serves its variants, such as `Googlebot-Image`.
    pub lists: Vec<(String, Ranges)>,
    /// The addresses of the site's own proxies.
    pub proxies: Vec<Ranges>,
    /// Whether DNS may be asked.
    pub uses_dns: bool,
}

impl Verifier {
    /// Sets the evidence of every client that can be checked. `look_up` is given what only DNS can
    /// settle, if anything, and answers in the same order.
    pub fn verify<E>(
        &self,
        clients: &mut [Client<'_>],
        look_up: impl FnOnce(&[Claim]) -> Result<Vec<Evidence>, E>,
    ) -> Result<(), E> {
        let mut pending = Vec::new();
        for client in clients {
            client.evidence = self.check_offline(client);
            // A list may be stale, so DNS overrides it.
            if let (Address::Ip(address), Some(crawler)) = (&client.address, client.agent.crawler)
                && matches!(client.evidence, Some(Evidence::Unlisted | Evidence::NoMethod))
                && self.uses_dns
                && !crawler.domains.is_empty()
            {
                pending.push(((*address, crawler.domains), crawler, &mut client.evidence));
            }
        }
        let mut claims: Vec<Claim> = pending.iter().map(|(claim, ..)| *claim).collect();
        claims.sort_unstable();
        claims.dedup();
        let answers = if claims.is_empty() { Vec::new() } else { look_up(&claims)? };
        for (claim, crawler, evidence) in pending {
            let answer = claims.binary_search(&claim).ok().and_then(|at| answers.get(at));
            let found = answer.map_or(Evidence::LookupFailed, |a| {
                a.clone().allowing_for_operator(crawler, claim.0)
            });
            if found.identity() != Identity::Unchecked || *evidence == Some(Evidence::NoMethod) {
                *evidence = Some(found);
            }
        }
        Ok(())
    }

    /// The names given to lists that apply to none of the clients.
    pub fn unused_lists(&self, clients: &[Client<'_>]) -> Vec<&str> {
        let names = self.lists.iter().map(|(name, _)| name.as_str());
        names.filter(|name| !clients.iter().any(|client| client.agent.has_name(name))).collect()
    }

    fn check_offline(&self, Client { agent, address, .. }: &Client<'_>) -> Option<Evidence> {
        let mut lists = self.lists.iter().filter(|(name, _)| agent.has_name(name)).peekable();
        let has_list = lists.peek().is_some();
        let is_requested = has_list || self.uses_dns && agent.crawler.is_some();
        let is_proxy = |ip| is_internal_address(ip) || self.proxies.iter().any(|p| p.contains(ip));
        is_requested.then(|| match *address {
            Address::Name(_) => Evidence::NoAddress,
            Address::Ip(ip) if is_proxy(ip) => Evidence::Proxy,
            Address::Ip(ip) if lists.any(|(_, ranges)| ranges.contains(ip)) => Evidence::Listed,
            Address::Ip(_) if has_list => Evidence::Unlisted,
            Address::Ip(_) => Evidence::NoMethod,
        })
    }
}

impl Agent {
    fn has_name(&self, name: &str) -> bool {
        let stem = self.name.rsplit_once('-').map(|(stem, _)| stem);
        self.name.eq_ignore_ascii_case(name)
            || stem.is_some_and(|s| s.eq_ignore_ascii_case(name) && Crawler::by_token(s).is_some())
    }
}
