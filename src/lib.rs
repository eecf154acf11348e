//! Byte-level forensics for robots.txt: what is in the bytes, whether they conform to RFC 9309,
//! and what real parsers recover from them.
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
//! A [`Policy`](policy::Policy) is one parser's reading, and a [`Visit`](policy::Visit) is a
//! crawler that acts on it:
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
//! | `cli` (default) | Those, the command line, the network and the server |

pub mod analysis;
pub mod checks;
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
pub mod span;
pub mod view;

mod byte_set;
mod keys;
mod script;
#[cfg(feature = "cli")]
mod web;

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
#[doc(hidden)]
pub mod words;

pub use analysis::{Report, analyze};
