//! The redirects in an archive whose targets have not come yet.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use crate::http::Redirect;

/// The bytes of URLs that are kept: some twenty thousand redirects.
const MAX_CHAIN_BYTES: usize = 2 << 20;

/// Every target is remembered by its hash. Many never come, so the URLs that led to one are kept
/// only while there is room.
#[derive(Default)]
pub struct PendingRedirects {
    hasher: RandomState,
    /// The status of the last redirect to each target.
    targets: HashMap<u64, u16>,
    chains: HashMap<u64, Vec<Redirect>>,
    chain_bytes: usize,
}

impl PendingRedirects {
    pub fn lead_to(&self, url: &str) -> bool {
        self.targets.contains_key(&self.hasher.hash_one(url))
    }

    /// Removes the redirects that lead to `url`. Where the URLs were not kept, only the last
    /// redirect is known.
    pub fn take(&mut self, url: &str) -> Vec<Redirect> {
        let key = self.hasher.hash_one(url);
        let Some(status) = self.targets.remove(&key) else { return Vec::new() };
        match self.chains.remove(&key) {
            Some(chain) => {
                self.chain_bytes -= url_bytes(&chain);
                chain
            }
            None => vec![Redirect { from: None, status, to: url.to_owned() }],
        }
    }

    /// Remembers a redirect, and those `before` it.
    pub fn insert(&mut self, before: &[Redirect], last: Redirect) {
        self.take(&last.to);
        let key = self.hasher.hash_one(last.to.as_str());
        self.targets.insert(key, last.status);
        if self.chain_bytes < MAX_CHAIN_BYTES {
            let chain = [before, &[last]].concat();
            self.chain_bytes += url_bytes(&chain);
            self.chains.insert(key, chain);
        }
    }
}

fn url_bytes(chain: &[Redirect]) -> usize {
    chain.iter().map(|hop| hop.to.len() + hop.from.as_ref().map_or(0, String::len)).sum()
}
