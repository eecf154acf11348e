//! What changed between two files, by meaning and in their text. Order, comments and spelling
//! change no verdict.
//!
//! ```
//! use robotscope::jobs::diff::{LIMITS, diff};
//! use robotscope::Report;
//!
//! let old = Report::new(b"User-agent: *\nDisallow: /drafts/\n", None, LIMITS);
//! let new = Report::new(b"User-agent: *\nDisallow: /drafts/\nAllow: /*index$\n", None, LIMITS);
//! assert_eq!(diff(&old, &new).raw.equivalent(), Some(false));
//! ```

mod affected;
mod directives;
pub(super) mod findings;
mod other_parsers;
mod records;
mod search;
mod served;
mod text;
mod unmasked;
mod urls;
mod verdicts;

use std::collections::HashSet;

pub use other_parsers::ParserChanges;
pub(crate) use records::SITE_WIDE;
pub use records::{Delta, Record};
pub(crate) use served::Served;
pub use text::{TextDelta, TextLine, TextLines};
pub use urls::{BadProbe, Flip, Flips, Probe, flips};
pub use verdicts::{Change, Outcome, Shift, Verdicts};

use self::unmasked::{Unmasked, hide_secrets};
use crate::Report;
use crate::checks::{Finding, Severity};
use crate::document::Document;
use crate::limits::{DEFAULT_MAX_SIZE, Limits};
use crate::payload::Payload;

/// The limits for reports that are to be compared or repaired: they keep far more findings than a
/// reader wants to see.
pub const LIMITS: Limits =
    Limits { max_size: DEFAULT_MAX_SIZE, findings_per_code: 2000, groups_repeats: true };

/// How a new file differs from an old one.
#[derive(Clone, Debug)]
pub struct Diff<'r> {
    /// Whether the bodies are the same, byte for byte.
    pub is_identical: bool,
    /// The verdicts of Google's parser, for `*` and every agent that either file names.
    pub raw: Verdicts,
    /// What only shows for a crawler: through its fallbacks, its whole token, or the status.
    pub crawlers: Verdicts,
    /// The verdicts of each other real parser. They have no part in [`is_different`](Self::is_different).
    pub other_parsers: Vec<ParserChanges>,
    /// The sitemaps that crawlers are told of.
    pub sitemaps: Delta,
    /// All other records, such as `Crawl-delay`.
    pub records: Delta,
    /// The directives that were added or removed, except for those that the other fields show.
    pub directives: TextDelta,
    /// Comments, and all other text that is no directive.
    pub text: TextDelta,
    /// The findings that the old file does not have, worst first.
    pub new_findings: Vec<&'r Finding>,
    /// The embedded files that the old file does not hold.
    pub new_payloads: Vec<&'r Payload>,
}

/// Compares two files.
pub fn diff<'r>(old: &Report<'_>, new: &'r Report<'_>) -> Diff<'r> {
    let AllVerdicts { raw, crawlers, other_parsers } =
        AllVerdicts::between([&old.document, &new.document]);
    let (sitemaps, records) = records::compare(&old.document, &new.document);
    let known: HashSet<_> =
        old.document.inventory.all().map(|p| p.bytes(old.document.body)).collect();
    let payloads = new.document.inventory.payloads.iter();
    let new_payloads = payloads.filter(|p| !known.contains(p.bytes(new.document.body))).collect();
    let new_findings = findings::new(old, new);
    let text = text::compare(&old.document, &new.document);
    let mut diff = Diff {
        is_identical: old.document.unmasked_body() == new.document.unmasked_body(),
        raw,
        crawlers,
        other_parsers,
        sitemaps,
        records,
        directives: TextDelta::default(),
        text,
        new_findings,
        new_payloads,
    };
    diff.directives = directives::compare(&old.document, &new.document, &diff);
    diff
}

impl Diff<'_> {
    /// Whether a verdict of Google's parser or of a crawler changed, or a sitemap did, or there is a new error.
    pub fn is_different(&self) -> bool {
        !(self.raw.shifts.is_empty() && self.crawlers.shifts.is_empty() && self.sitemaps.is_empty())
            || self.new_findings.iter().any(|finding| finding.severity == Severity::Error)
    }

    /// Whether the searches behind [`raw`](Self::raw) and [`crawlers`](Self::crawlers) finished.
    pub fn is_complete(&self) -> bool {
        self.raw.complete && self.crawlers.complete
    }
}

/// The changed verdicts of every parser and crawler.
struct AllVerdicts {
    raw: Verdicts,
    crawlers: Verdicts,
    other_parsers: Vec<ParserChanges>,
}

impl AllVerdicts {
    fn between(documents: [&Document<'_>; 2]) -> Self {
        let mut real = Self::search(Unmasked::of(documents).files());
        if documents.iter().any(|document| document.is_masked()) {
            let masked = Self::search(documents.map(Served::masked));
            hide_secrets(&mut real.raw, &masked.raw);
            hide_secrets(&mut real.crawlers, &masked.crawlers);
            for (real, masked) in real.other_parsers.iter_mut().zip(&masked.other_parsers) {
                hide_secrets(&mut real.verdicts, &masked.verdicts);
            }
        }
        real
    }

    fn search(files: [Served<'_>; 2]) -> Self {
        let mut raw = Verdicts::raw(files);
        let crawlers = Verdicts::of_crawlers(files, &mut raw);
        Self { raw, crawlers, other_parsers: other_parsers::compare(files) }
    }
}
