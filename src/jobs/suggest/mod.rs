//! The fixes of findings, each tried on the file before it is suggested.
//!
//! ```
//! use robotscope::edit::Applicability;
//! use robotscope::jobs::suggest::Suggester;
//!
//! let report = robotscope::analyze(b"User-agent: *\nDisallow: admin/\n", None);
//! let fixes = Suggester::new(&report).fixes(&report.findings[0]);
//! assert_eq!(fixes[0].title, "write `Disallow: /admin/`");
//! assert_eq!(fixes[0].applicability, Applicability::Intended);
//! assert_eq!(fixes[0].effect.to_string(), "closes `/admin/` to `*`");
//! ```

mod effect;

pub use effect::Effect;

use crate::Report;
use crate::bytes::is_blank;
use crate::checks::Finding;
use crate::document::Document;
use crate::edit::{self, Applicability, Edit, Fix};
use crate::parser::{GOOGLE, SIZE_LIMIT};
use crate::policy::Policy;
use crate::policy::witness::Budget;

/// About two seconds of work, for all the fixes of a report together.
const MAX_STEPS: usize = 800_000_000;

/// What parsing one byte costs.
const STEPS_PER_BYTE: usize = 4;

/// A fix that has been tried on the file.
#[derive(Clone, Debug)]
pub struct Suggestion<'f> {
    /// What it does, as an order: ``write `Disallow: /admin/` ``. Evidence in it is escaped.
    pub title: &'f str,
    /// When it may be applied.
    pub applicability: Applicability,
    /// What it changes, in file order and without overlap. There are none if they would write the
    /// mask of a secret into the file.
    pub edits: &'f [Edit],
    /// The verdicts of Google's parser that it changes.
    pub effect: Effect,
}

/// Tries fixes on one file, within one bound on the work.
#[derive(Debug)]
pub struct Suggester<'r> {
    document: &'r Document<'r>,
    budget: Budget,
    untried: usize,
}

impl<'r> Suggester<'r> {
    /// For the findings of `report`.
    pub fn new(report: &'r Report<'r>) -> Self {
        Self { document: &report.document, budget: Budget::new(MAX_STEPS), untried: 0 }
    }

    /// The ways to deal with a finding, the best first. There are none for a body that is not the
    /// site's whole file.
    pub fn fixes<'f>(&mut self, finding: &'f Finding) -> Vec<Suggestion<'f>> {
        if !self.document.is_served() || self.document.cut.is_some() {
            return Vec::new();
        }
        finding.fixes.iter().filter_map(|fix| self.try_fix(fix)).collect()
    }

    /// How many fixes were left out because the bound was reached before their effect was known.
    pub const fn untried(&self) -> usize {
        self.untried
    }

    fn try_fix<'f>(&mut self, fix: &'f Fix) -> Option<Suggestion<'f>> {
        let Document { body, policy, .. } = self.document;
        if !self.budget.spend(body.len().min(SIZE_LIMIT) * STEPS_PER_BYTE) {
            self.untried += 1;
            return None;
        }
        let edited = edit::apply_up_to(body, &fix.edits, SIZE_LIMIT + 1);
        // An empty file allows everything, and is no repair of one that holds something else.
        if is_blank(&edited) {
            return None;
        }
        let effect = Effect::between(
            (policy, body),
            (&Policy::parse(&GOOGLE, &edited), &edited),
            &mut self.budget,
        );
        if !effect.verdicts.complete {
            self.untried += 1;
            return None;
        }
        let applicability = fix.applicability.max(effect.applicability(fix.is_verbatim));
        let writes_mask = fix.edits.iter().any(|edit| self.document.may_hold_mask(&edit.text));
        let edits = if writes_mask { &[][..] } else { &fix.edits };
        Some(Suggestion { title: &fix.title, applicability, edits, effect })
    }
}
