//! Which hosts and subjects are the site's own, as far as the file shows.

use std::cell::OnceCell;

use bstr::ByteSlice;

use super::hosts::{site_name, throwaway_signs};
use crate::checks::Severity;
use crate::document::Document;
use crate::http::urls::Parts;
use crate::parser::Key;
use crate::signatures::{Place, Searcher, Signatures};

/// The site that serves a file. Each fact is worked out when it is first asked for.
pub struct Site<'d> {
    document: &'d Document<'d>,
    hosts: OnceCell<Vec<String>>,
    trades: OnceCell<Vec<&'static str>>,
}

impl<'d> Site<'d> {
    pub const fn of(document: &'d Document<'d>) -> Self {
        Self { document, hosts: OnceCell::new(), trades: OnceCell::new() }
    }

    /// The host that served the file, and that of its first sitemap, in lower case.
    pub fn hosts(&self) -> &[String] {
        self.hosts.get_or_init(|| {
            let document = self.document;
            let served = document.response.and_then(|response| response.url.as_deref());
            let sitemaps = document.sitemap_lines().filter_map(|line| line.record);
            let sitemaps =
                sitemaps.filter_map(|record| record.value.of(document.body).to_str().ok());
            let host = |url| Some(Parts::of(url).host).filter(|host| !host.is_empty());
            let mut listed = sitemaps.filter_map(host);
            let first = listed.next();
            // An intruder may have put a sitemap above the site's own.
            let next = listed.find(|&other| Some(other) != first);
            let next = next.filter(|next| first.is_some_and(|first| is_less_likely(first, next)));
            let hosts = served.and_then(host).into_iter().chain(next.or(first));
            hosts.map(str::to_lowercase).collect()
        })
    }

    /// Whether a host, in lower case, is known to be the site's or a relative's. `example.de`,
    /// `example-shop.com` and `example.cdn.net` are all related to `example.com`.
    pub fn is_related(&self, host: &str) -> bool {
        // A short name occurs in other hosts by chance.
        let has_name = |host: &str, name: &str| {
            name.len() > 3 && host.rsplit_once('.').is_some_and(|(labels, _)| labels.contains(name))
        };
        self.hosts().iter().any(|own| {
            own == host || {
                let (ours, theirs) = (site_name(own), site_name(host));
                ours == theirs || has_name(host, ours) || has_name(own, theirs)
            }
        })
    }

    /// Whether the site's own host or folders name this [trade](trades_in). A casino's words are
    /// no spam to a casino.
    pub fn is_in_trade(&self, trade: &str) -> bool {
        let trades = self.trades.get_or_init(|| {
            let mut trades: Vec<_> = self.hosts().iter().flat_map(trades_in).collect();
            self.document.for_each_written_rule(|key, _, path| {
                // A rule that applies anywhere is there to block spam.
                if key == Key::Disallow && !path.starts_with(b"/*") && path.starts_with(b"/") {
                    trades.extend(trades_in(path));
                    trades.sort_unstable();
                    trades.dedup();
                }
            });
            trades
        });
        trades.contains(&trade)
    }
}

/// Whether `host` is less likely than `other` to be the site's own.
fn is_less_likely(host: &str, other: &str) -> bool {
    let (host, other) = (host.to_lowercase(), other.to_lowercase());
    let is_doubtful = |host: &str| !trades_in(host).is_empty() || !throwaway_signs(host).is_empty();
    let starts_as_other = site_name(&host) != site_name(&other)
        && host.contains(&format!("{}.", other.trim_start_matches("www.")));
    (starts_as_other || is_doubtful(&host)) && !is_doubtful(&other)
}

/// The trades that spam advertises, such as "gambling", whose words are in a URL or path.
pub fn trades_in(url: impl AsRef<[u8]>) -> Vec<&'static str> {
    let mut trades = Vec::new();
    Searcher::new(Signatures::built_in()).search(Place::Allow, url.as_ref(), |found| {
        if found.signature.code == "spam" && found.signature.severity == Severity::Warning {
            trades.push(found.signature.message.as_str());
        }
    });
    trades
}
