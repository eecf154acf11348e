//! Where a request goes, and whether it may.

use std::env;
use std::fmt::Debug;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use ipnet::IpNet;
use ureq::config::Config;
use ureq::http::Uri;
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::NextTimeout;
use ureq::{Proxy, ProxyProtocol, Timeout};

use crate::http::urls::{is_public_address, is_under};

/// Name resolution and the choice of proxy. Tests replace them.
pub trait Network: Debug + Send + Sync {
    /// The addresses of a URL's host.
    fn resolve(&self, uri: &Uri, timeout: Duration) -> Result<Vec<SocketAddr>>;

    /// The proxy through which a URL is fetched, if any.
    fn proxy(&self, uri: &Uri) -> Result<Option<Proxy>>;
}

/// The system's resolver, and the proxy variables as curl reads them.
#[derive(Debug)]
pub struct System;

impl Network for System {
    fn resolve(&self, uri: &Uri, timeout: Duration) -> Result<Vec<SocketAddr>> {
        let timeout = NextTimeout {
            after: timeout.into(),
            reason: Timeout::Resolve,
            per_read: None,
            per_write: None,
        };
        Ok(DefaultResolver::default().resolve(uri, &Config::default(), timeout)?.to_vec())
    }

    fn proxy(&self, uri: &Uri) -> Result<Option<Proxy>> {
        let set = |name| Some((name, env::var(name).ok().filter(|value| !value.is_empty())?));
        let exceptions = set("no_proxy").or_else(|| set("NO_PROXY"));
        if exceptions.is_some_and(|(_, list)| bypasses_proxy(&list, uri.host().unwrap_or_default()))
        {
            return Ok(None);
        }
        let own = format!("{}_proxy", uri.scheme_str().unwrap_or_default());
        let names = [&own, &own.to_uppercase(), "all_proxy", "ALL_PROXY"];
        let Some((name, value)) = names.into_iter().find_map(set) else { return Ok(None) };
        let proxy =
            Proxy::new(&value).ok().with_context(|| format!("{name} is not a proxy URL"))?;
        let is_http = matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https);
        ensure!(is_http, "{name} names a SOCKS proxy, and only HTTP proxies are supported");
        Ok(Some(proxy))
    }
}

/// Whether a value of `no_proxy` covers a host, as curl reads it. A name covers its subdomains, and
/// an address or a range covers the hosts that are written as addresses.
pub fn bypasses_proxy(no_proxy: &str, host: &str) -> bool {
    let host = host.trim_matches(['[', ']']).to_ascii_lowercase();
    let covers = |entry: &str| {
        let Ok(address) = host.parse::<IpAddr>() else {
            let domain = entry.strip_prefix('.').unwrap_or(entry);
            let [host, domain] = [&host, domain].map(|it| it.strip_suffix('.').unwrap_or(it));
            return !domain.is_empty() && is_under(host, &[domain]);
        };
        match entry.parse::<IpNet>() {
            // curl takes a length of 0 for none.
            Ok(range) if range.prefix_len() == 0 => range.addr() == address,
            Ok(range) => range.contains(&address),
            Err(_) => entry.parse() == Ok(address),
        }
    };
    no_proxy == "*" || no_proxy.to_ascii_lowercase().split([',', ' ', '\t']).any(covers)
}

/// Refuses a redirect from a public address to a private one.
#[derive(Clone, Copy, Debug)]
pub struct Guard {
    pub public_only: bool,
}

impl Guard {
    /// Checks the addresses of the next hop. There are none if only a proxy can resolve the name,
    /// and the host then counts as public.
    pub fn admit(&mut self, addresses: &[SocketAddr]) -> Result<()> {
        let addresses = || addresses.iter().map(SocketAddr::ip);
        let private: Option<IpAddr> = addresses().find(|&address| !is_public_address(address));
        if let Some(address) = private.filter(|_| self.public_only) {
            bail!("refused to connect to {address}, which is not a public address");
        }
        self.public_only = private.is_none() || addresses().any(is_public_address);
        Ok(())
    }
}

/// Gives ureq the addresses that the guard checked, so that a second look-up cannot give others.
#[derive(Debug)]
pub struct Pinned(pub Vec<SocketAddr>);

impl Resolver for Pinned {
    fn resolve(
        &self,
        _: &Uri,
        _: &Config,
        _: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let mut addresses = self.empty();
        self.0.iter().take(16).for_each(|&address| addresses.push(address));
        if addresses.is_empty() { Err(ureq::Error::HostNotFound) } else { Ok(addresses) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether each hop of a chain is admitted. Nothing is connected to.
    fn admitted(hops: &[&[&str]]) -> bool {
        let mut guard = Guard { public_only: false };
        let address = |ip: &&str| SocketAddr::new(ip.parse().unwrap(), 80);
        hops.iter().all(|hop| guard.admit(&hop.iter().map(address).collect::<Vec<_>>()).is_ok())
    }

    #[test]
    fn a_public_host_cannot_lead_to_a_private_one() {
        let (public, private) = ("93.184.215.14", "10.0.0.1");
        assert!(admitted(&[&[private], &["127.0.0.1"], &[public], &[public]]));
        assert!(!admitted(&[&[public], &[private]]));
        assert!(!admitted(&[&[public], &[public, "::1"]]));
        assert!(!admitted(&[&[private], &[public], &[private]]));
        assert!(!admitted(&[&[private, public], &[private]]));
        assert!(!admitted(&[&[], &["169.254.0.1"]]));
    }
}
