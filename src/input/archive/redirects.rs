//! The redirects in an archive whose targets have not come yet.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, RandomState};

use jiff::{SignedDuration, Timestamp};

use crate::http::Redirect;

/// The bytes of URLs that are kept: some twenty thousand redirects.
const MAX_CHAIN_BYTES: usize = 2 << 20;

/// A record that is further than this from a redirect belongs to another fetch.
const MAX_DELAY: SignedDuration = SignedDuration::from_mins(5);

/// The hash of a redirect's target, and its number among all redirects.
type Key = (u64, u64);

/// Every target is remembered by its hash. Many never come, so the URLs that led to one are kept
/// only while there is room.
#[derive(Default)]
pub struct PendingRedirects {
    hasher: RandomState,
    by_target: BTreeMap<Key, Pending>,
    by_source: HashMap<u64, Key>,
    inserted: u64,
    chain_bytes: usize,
}

struct Pending {
    /// The hash of the URL at which the fetch began.
    source: Option<u64>,
    time: Option<Timestamp>,
    status: u16,
    /// Empty if there was no room.
    chain: Box<[Redirect]>,
}

impl PendingRedirects {
    /// Whether a record of `url` from this `time` is the target of a redirect.
    pub fn lead_to(&mut self, url: &str, time: Option<Timestamp>) -> bool {
        self.oldest(url, time).is_some()
    }

    /// Removes the redirects that led to this record. Where the URLs were not kept, only the last
    /// redirect is known.
    pub fn take(&mut self, url: &str, time: Option<Timestamp>) -> Vec<Redirect> {
        match self.oldest(url, time).and_then(|key| self.remove(key)) {
            None => Vec::new(),
            Some(Pending { status, chain, .. }) if chain.is_empty() => {
                vec![Redirect { from: None, status, to: url.to_owned() }]
            }
            Some(pending) => pending.chain.into(),
        }
    }

    /// Forgets the fetch that began at `url`, since another has begun there.
    pub fn end_fetch_of(&mut self, url: &str) {
        if let Some(&key) = self.by_source.get(&self.hasher.hash_one(url)) {
            self.remove(key);
        }
    }

    /// Remembers a redirect, and those `before` it.
    pub fn insert(&mut self, before: &[Redirect], last: Redirect, time: Option<Timestamp>) {
        self.inserted += 1;
        let key = (self.hasher.hash_one(last.to.as_str()), self.inserted);
        let source = before.first().unwrap_or(&last).from.as_deref();
        let (source, status) = (source.map(|url| self.hasher.hash_one(url)), last.status);
        let has_room = self.chain_bytes < MAX_CHAIN_BYTES;
        let chain = if has_room { [before, &[last]].concat() } else { Vec::new() };
        self.chain_bytes += url_bytes(&chain);
        self.by_source.extend(source.map(|source| (source, key)));
        self.by_target.insert(key, Pending { source, time, status, chain: chain.into() });
    }

    /// The redirect that has waited longest for `url`. Those that have waited too long are dropped.
    fn oldest(&mut self, url: &str, time: Option<Timestamp>) -> Option<Key> {
        let target = self.hasher.hash_one(url);
        loop {
            let (&key, pending) = self.by_target.range((target, 0)..=(target, u64::MAX)).next()?;
            let delay = time.zip(pending.time).map(|(now, then)| now.duration_since(then).abs());
            if delay.is_none_or(|delay| delay <= MAX_DELAY) {
                return Some(key);
            }
            self.remove(key);
        }
    }

    fn remove(&mut self, key: Key) -> Option<Pending> {
        let pending = self.by_target.remove(&key)?;
        self.chain_bytes -= url_bytes(&pending.chain);
        if let Some(source) = pending.source {
            self.by_source.remove(&source);
        }
        Some(pending)
    }
}

fn url_bytes(chain: &[Redirect]) -> usize {
    chain.iter().map(|hop| hop.to.len() + hop.from.as_ref().map_or(0, String::len)).sum()
}
