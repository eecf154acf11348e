//! Sorts snapshots by site, and those of a site by time.

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::Timestamp;
use url::Url;

use super::Snapshot;
use crate::http::{Fields, Response, urls};

/// The snapshots of one site, in order.
#[derive(Debug)]
pub struct Series<'a> {
    /// The origin whose robots.txt was asked for, or any other URL in full. Files have none.
    pub site: Option<String>,
    pub snapshots: Vec<&'a Snapshot>,
    pub order: Order,
}

/// How far the order of a series rests on that of the inputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Order {
    /// How many snapshots have no time, and so keep their place.
    pub untimed: usize,
    /// How many have the same time as the one before.
    pub tied: usize,
}

impl<'a> Series<'a> {
    /// A series for each site, by name. Snapshots that name no site join the only one that there
    /// is, or else have a series of their own.
    pub fn all(snapshots: &'a [Snapshot]) -> Vec<Self> {
        let snapshots = without_followed_redirects(snapshots);
        let sites: Vec<Option<String>> = snapshots.iter().map(|it| it.site()).collect();
        let known: HashSet<&String> = sites.iter().flatten().collect();
        let only = known.iter().copied().next().filter(|_| known.len() == 1);
        let mut by_site: BTreeMap<Option<String>, Vec<&Snapshot>> = BTreeMap::new();
        for (snapshot, site) in snapshots.into_iter().zip(&sites) {
            by_site.entry(site.as_ref().or(only).cloned()).or_default().push(snapshot);
            // What a redirect leads to is a snapshot of that site as well.
            let target = snapshot.response.as_ref().and_then(|it| it.url.as_deref()).map(site_of);
            if site.is_some() && target != *site && target.iter().any(|it| known.contains(it)) {
                by_site.entry(target).or_default().push(snapshot);
            }
        }
        by_site.into_iter().map(|(site, snapshots)| Self::new(site, snapshots)).collect()
    }

    /// For each snapshot that lacks the URL that others have, a response with that URL. Without
    /// it, a finding such as a sitemap on another host would seem to come and go.
    pub(super) fn assumed_responses(&self) -> Vec<Option<Response>> {
        let url = self.snapshots.iter().find_map(|it| it.response.as_ref()?.requested_url());
        let assume = |snapshot: &&Snapshot| {
            let url = url?.to_owned();
            let response = match &snapshot.response {
                Some(response) if response.url.is_some() => return None,
                Some(response) => response.clone(),
                None => Response::described(200, Fields::default()),
            };
            Some(Response { url: Some(url), ..response })
        };
        self.snapshots.iter().map(assume).collect()
    }

    fn new(site: Option<String>, mut snapshots: Vec<&'a Snapshot>) -> Self {
        let mut timed = snapshots.clone();
        timed.retain(|it| it.time().is_some());
        timed.sort_by_key(|it| it.time());
        let order = Order {
            untimed: snapshots.len() - timed.len(),
            tied: timed.array_windows().filter(|[a, b]| a.time() == b.time()).count(),
        };
        let places = snapshots.iter_mut().filter(|it| it.time().is_some());
        places.zip(timed).for_each(|(place, snapshot)| *place = snapshot);
        Self { site, snapshots, order }
    }
}

impl Snapshot {
    pub fn time(&self) -> Option<Timestamp> {
        self.response.as_ref()?.captured
    }

    fn site(&self) -> Option<String> {
        let source = urls::is_http(&self.source).then_some(self.source.as_str());
        self.response.as_ref()?.requested_url().or(source).map(site_of)
    }
}

pub(super) fn site_of(url: &str) -> String {
    let parsed = Url::parse(url).ok().filter(|_| urls::is_robots_txt(url));
    parsed.map_or_else(|| url.to_owned(), |url| url.origin().ascii_serialization())
}

/// An archive has a record for each hop of a fetch, and the last one stands for them all.
fn without_followed_redirects(snapshots: &[Snapshot]) -> Vec<&Snapshot> {
    let (mut unfollowed, mut followed) = (HashMap::new(), HashSet::new());
    for (index, snapshot) in snapshots.iter().enumerate() {
        let (Some((archive, _)), Some(response)) = (&snapshot.archive, &snapshot.response) else {
            continue;
        };
        // An archive joins a hop only to the latest fetch that began at the same URL.
        let Some(start) = response.requested_url() else { continue };
        let hops = response.redirects.len();
        if let Some(before) = hops.checked_sub(1) {
            followed.extend(unfollowed.remove(&(archive, start, before)));
        }
        if response.next_url().is_some() {
            unfollowed.insert((archive, start, hops), index);
        }
    }
    let kept = snapshots.iter().enumerate().filter(|(index, _)| !followed.contains(index));
    kept.map(|(_, snapshot)| snapshot).collect()
}
