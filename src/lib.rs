//! Byte-level forensics for robots.txt: what is in the bytes, whether they conform to RFC 9309,
//! and what real parsers recover from them.
//!
//! [`Robots`] is what a crawler keeps for each site. It owns its data, and threads can share it:
//!
//! ```
//! use std::time::Duration;
//!
//! use robotscope::Robots;
//!
//! let body = "User-agent: *\nDisallow: /cart\nCrawl-delay: 1.5\nSitemap: https://example.com/s.xml";
//! let robots = Robots::parse(body, "ExampleBot");
//! assert!(robots.is_allowed("https://example.com/shop"));
//! assert!(!robots.is_allowed("/cart?item=1"));
//! assert_eq!(robots.crawl_delay(), Some(Duration::from_millis(1500)));
//! assert_eq!(robots.sitemaps(), ["https://example.com/s.xml"]);
//! ```
//!
//! [`analyze`] takes any bytes, and never fails:
//!
//! ```
//! let report = robotscope::analyze(b"User-agent: *\nDisallow: /a\0Allow: /a/b\n", None);
//! assert!(!report.conforms());
//! assert_eq!(report.findings[0].code.name, "nul-byte");
//! assert_eq!(report.summary().crawlers, "Google recovers 1 of the 2 rules");
//! ```
//!
//! A [`Policy`](policy::Policy) holds the rules that one parser finds, and a
//! [`Visit`](policy::Visit) is a crawler that acts on them. Both name the rule that decides:
//!
//! ```
//! use robotscope::parser::GOOGLE;
//! use robotscope::policy::{Circumstances, Policy, Verdict, Visit};
//!
//! let policy = Policy::parse(&GOOGLE, b"User-agent: Googlebot\nDisallow: /drafts/\n");
//! assert_eq!(policy.decide("Googlebot-Image", "/drafts/a.png").verdict, Verdict::Allow);
//!
//! // The parser alone does not know that this crawler falls back to the Googlebot group.
//! let visit = Visit::new(&policy, "Googlebot-Image", Circumstances::default());
//! assert_eq!(visit.ask("/drafts/a.png")?.verdict, Verdict::Disallow);
//! # Ok::<(), robotscope::policy::url::NotAUrl>(())
//! ```
//!
//! [`jobs`] compares, diffs and repairs. Nothing in the core does I/O.
//!
//! | Feature | Adds |
//! |---|---|
//! | `report` | The renderers |
//! | `web` | Those, and what the analyser's page needs |
//! | `cli` (default) | Those, the command line, the network and the server |

#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports, reason = "the command line alone uses some private items")
)]

pub mod analysis;
pub mod checks;
pub mod decode;
pub mod document;
pub mod edit;
pub mod escape;
pub mod http;
pub mod jobs;
pub mod limits;
pub mod parser;
pub mod payload;
pub mod policy;
#[cfg(feature = "report")]
pub mod report;
pub mod signatures;
pub mod span;
pub mod view;

mod ascii;
mod byte_set;
mod bytes;
mod finder;
mod keys;
mod script;
mod severity;
mod terminal;

// Not part of the API: these are public for the binary, the tests and the fuzzers.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod decompress;
#[doc(hidden)]
pub mod digest;
#[doc(hidden)]
pub mod encoding;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod input;
#[doc(hidden)]
pub mod lessons;
#[doc(hidden)]
pub mod markup;
#[cfg(feature = "web")]
#[doc(hidden)]
pub mod web;
#[doc(hidden)]
pub mod words;

pub use analysis::{Report, analyze};
#[doc(inline)]
pub use policy::Robots;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryManual;
