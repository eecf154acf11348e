//! What damaged a file, and the text that its author wrote.
//!
//! A [`Layer`] is one thing that was done to the text, such as saving it as UTF-16 or sending it as
//! a JSON string. Each has a small decoder in `layers`, which knows it by its signs. `search` tries
//! them, also stacked, and accepts a chain that ends in a robots.txt. Verdicts always come from the
//! bytes as they are; the decoded text is what was meant.
//!
//! ```
//! let report = robotscope::analyze(br#""User-agent: *\nDisallow: /drafts/\n""#, None);
//! let decoded = &report.document.decoded[0];
//! assert_eq!(decoded.layers()[0].kind(), "json-string");
//! assert_eq!(decoded.text(), b"User-agent: *\nDisallow: /drafts/\n");
//! ```

mod backslash;
mod chain;
mod input;
mod layer;
mod layers;
mod line_counts;
mod map;
mod origin;
mod output;
mod search;
mod xml;

pub use chain::Decoded;
pub(crate) use chain::Excerpt;
pub(crate) use input::Input;
pub(crate) use layer::Family;
pub use layer::Layer;
pub(crate) use layers::entities::references;
pub(crate) use layers::written_breaks::WRITTEN_BREAKS;
pub(crate) use origin::Origin;
pub(crate) use search::find;
