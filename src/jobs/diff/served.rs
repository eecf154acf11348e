//! The two files of a diff, as one parser reads them.

use super::verdicts::Outcome;
use crate::document::Document;
use crate::http::Response;
use crate::jobs::check::ExplainedVerdict;
use crate::parser::Profile;
use crate::policy::memory_estimate::fits_beside_another;
use crate::policy::{Circumstances, Decision, Delivery, Policy, Selection, Visit};

/// A file as one parser reads it.
#[derive(Clone, Copy)]
pub(crate) struct Served<'p> {
    pub policy: &'p Policy<'p>,
    pub body: &'p [u8],
    /// What reasons quote: the body, in which secrets may be masked.
    pub shown: &'p [u8],
    pub circumstances: Circumstances,
    pub response: Option<&'p Response>,
}

impl<'p> Served<'p> {
    /// A body without a response.
    pub(crate) fn plain(policy: &'p Policy<'p>, body: &'p [u8]) -> Self {
        let circumstances = Circumstances::of(body, None);
        Self { policy, body, shown: body, circumstances, response: None }
    }

    /// The file as a report shows it, with its secrets masked.
    pub(super) fn masked(document: &'p Document<'_>) -> Self {
        let (body, response) = (document.body, document.response);
        let circumstances = Circumstances::of(body, response);
        Self { policy: &document.policy, body, shown: body, circumstances, response }
    }

    pub(super) fn visit(self, agent: &str) -> Visit<'p> {
        Visit::new(self.policy, agent, self.circumstances)
    }

    pub(super) fn outcome(self, decision: Decision<'_>, selection: &Selection<'_>) -> Outcome {
        let ExplainedVerdict { verdict, line, reason, .. } =
            ExplainedVerdict::new(String::new(), decision, selection, self.shown);
        Outcome { verdict, line, reason }
    }
}

/// Both files, read again by a parser that decodes every content coding.
pub(super) struct Reparsed<'p> {
    policies: [Policy<'p>; 2],
    deliveries: [Delivery<'p>; 2],
    originals: [Served<'p>; 2],
}

impl<'p> Reparsed<'p> {
    /// `None` if they do not fit in memory.
    pub fn by(parser: &'static Profile, originals: [Served<'p>; 2]) -> Option<Self> {
        let deliveries = originals.map(|file| Delivery::to(parser, file.body, file.response));
        let fits = |side: usize| fits_beside_another(deliveries[side].parser, originals[side].body);
        let parse = |side: usize| Policy::parse(deliveries[side].parser, originals[side].body);
        (fits(0) && fits(1)).then(|| Self { policies: [0, 1].map(parse), deliveries, originals })
    }

    pub fn files(&self) -> [Served<'_>; 2] {
        [0, 1].map(|side| Served {
            policy: &self.policies[side],
            circumstances: self.deliveries[side].circumstances,
            ..self.originals[side]
        })
    }
}
