//! Reverse, then forward DNS: the way in which operators ask that their crawlers be verified.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use anyhow::{Context, Result};
use hickory_resolver::TokioResolver;
use hickory_resolver::config::{NameServerConfig, ResolveHosts, ResolverConfig};
use hickory_resolver::net::runtime::TokioRuntimeProvider;
use hickory_resolver::net::{DnsError, NetError};
use hickory_resolver::proto::rr::{Name, RData, RecordType};
use tokio::task::JoinSet;

use crate::jobs::replay::{Claim, Evidence};

const CONCURRENT_LOOKUPS: usize = 32;

/// The timeout for one query, which is tried twice.
const TIMEOUT: Duration = Duration::from_secs(3);

/// After this many failures and no answer at all, the resolver is taken to be out of reach.
const MAX_INITIAL_FAILURES: usize = 4 * CONCURRENT_LOOKUPS;

/// How many of the names of an address are resolved. Whoever holds the address chooses them.
const MAX_NAMES: usize = 4;

/// Tests each claim with `server`, or with the system's resolvers.
pub fn look_up(claims: &[Claim], server: Option<SocketAddr>) -> Result<Vec<Evidence>> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        let resolver = resolver(server).context("cannot set up DNS; name a --resolver")?;
        let mut answers = vec![Evidence::LookupFailed; claims.len()];
        let (mut waiting, mut running) = (claims.iter().copied().enumerate(), JoinSet::new());
        let (mut finished, mut is_reachable) = (0, false);
        while is_reachable || finished < MAX_INITIAL_FAILURES {
            for (place, claim) in waiting.by_ref().take(CONCURRENT_LOOKUPS - running.len()) {
                let resolver = resolver.clone();
                running.spawn(async move { (place, test(&resolver, claim).await) });
            }
            let Some(done) = running.join_next().await else { break };
            if let (place, Some(evidence)) = done? {
                (answers[place], is_reachable) = (evidence, true);
            }
            finished += 1;
        }
        Ok(answers)
    })
}

fn resolver(server: Option<SocketAddr>) -> Result<TokioResolver, NetError> {
    let mut builder = match server {
        Some(server) => {
            let mut only = NameServerConfig::udp_and_tcp(server.ip());
            for connection in &mut only.connections {
                connection.port = server.port();
            }
            let config = ResolverConfig::from_name_servers(vec![only]);
            TokioResolver::builder_with_config(config, TokioRuntimeProvider::default())
        }
        None => TokioResolver::builder_tokio()?,
    };
    let options = builder.options_mut();
    (options.timeout, options.attempts) = (TIMEOUT, 1);
    options.use_hosts_file = ResolveHosts::Never;
    builder.build()
}

/// `None` if a lookup that mattered failed.
async fn test(resolver: &TokioResolver, (address, domains): Claim) -> Option<Evidence> {
    let records = ask(resolver, address.into(), RecordType::PTR).await?;
    let names = records.into_iter().filter_map(|record| match record {
        RData::PTR(name) => Some(name.0),
        _ => None,
    });
    let is_operators = |name: &Name| {
        domains.iter().any(|domain| Name::from_ascii(domain).is_ok_and(|zone| zone.zone_of(name)))
    };
    let (mut claimed, foreign): (Vec<_>, Vec<_>) = names.partition(is_operators);
    claimed.sort();
    let Some(first) = claimed.first() else {
        return Some(foreign.iter().min().map(plain).map_or(Evidence::Nameless, Evidence::Foreign));
    };
    let mut otherwise = (claimed.len() <= MAX_NAMES).then(|| Evidence::Forged(plain(first)));
    for name in claimed.iter().take(MAX_NAMES) {
        match resolves_to(resolver, name, address).await {
            Some(true) => return Some(Evidence::Confirmed(plain(name))),
            Some(false) => {}
            None => otherwise = None,
        }
    }
    otherwise
}

async fn resolves_to(resolver: &TokioResolver, name: &Name, address: IpAddr) -> Option<bool> {
    let kind = if address.is_ipv4() { RecordType::A } else { RecordType::AAAA };
    let records = ask(resolver, name.clone(), kind).await?;
    Some(records.iter().any(|record| record.ip_addr() == Some(address)))
}

/// The records, of which there may be none. `None` is no answer: a timeout, an error or a referral.
async fn ask(resolver: &TokioResolver, name: Name, kind: RecordType) -> Option<Vec<RData>> {
    match resolver.lookup(name, kind).await {
        Ok(found) => Some(found.answers().iter().map(|record| record.data.clone()).collect()),
        Err(error) if error.is_nx_domain() => Some(Vec::new()),
        Err(NetError::Dns(DnsError::NoRecordsFound(empty))) => {
            (empty.soa.is_some() || empty.ns.is_none()).then(Vec::new)
        }
        Err(_) => None,
    }
}

fn plain(name: &Name) -> String {
    name.to_lowercase().to_ascii().trim_end_matches('.').to_owned()
}
